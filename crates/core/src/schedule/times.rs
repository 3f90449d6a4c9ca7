//! A set of minutes in the day.

use super::{MINUTES_A_DAY, bits};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Times {
    /// The hours that have any minute.
    hours: u32,
    minutes: [u64; 24],
}

/// Evenly spaced times, in minutes after midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stride {
    pub first: u32,
    pub step: u32,
    pub count: u32,
}

impl Stride {
    pub fn last(self) -> u32 {
        self.first + self.step * (self.count - 1)
    }

    /// Whether the step also holds across midnight.
    pub fn fills_day(self) -> bool {
        self.step * self.count == MINUTES_A_DAY
    }

    pub fn iter(self) -> impl Iterator<Item = u32> {
        (0..self.count).map(move |index| self.first + index * self.step)
    }
}

impl Times {
    pub const ALL_HOURS: u32 = bits::range(0, 23) as u32;
    pub const ALL_MINUTES: u64 = bits::range(0, 59);

    pub fn all() -> Self {
        Self::product(Self::ALL_HOURS, Self::ALL_MINUTES)
    }

    /// Each of the minutes in each of the hours, as cron has it.
    pub fn product(hours: u32, minutes: u64) -> Self {
        let hours = if minutes == 0 { 0 } else { hours };
        Self { hours, minutes: std::array::from_fn(|hour| if hours >> hour & 1 == 1 { minutes } else { 0 }) }
    }

    pub fn hours(&self) -> u32 {
        self.hours
    }

    #[inline]
    pub fn minutes_in(&self, hour: u32) -> u64 {
        self.minutes[hour as usize]
    }

    pub fn insert(&mut self, time: u32) {
        self.hours |= 1 << (time / 60);
        self.minutes[time as usize / 60] |= 1 << (time % 60);
    }

    pub fn contains(&self, time: u32) -> bool {
        time < MINUTES_A_DAY && self.minutes_in(time / 60) >> (time % 60) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.hours == 0
    }

    pub fn count(&self) -> u32 {
        bits::members(self.hours).map(|hour| self.minutes_in(hour).count_ones()).sum()
    }

    /// How many come before a minute of the day.
    pub fn count_before(&self, time: u32) -> u32 {
        let whole: u32 =
            self.minutes.iter().take(time as usize / 60).map(|minutes| minutes.count_ones()).sum();
        whole
            + self
                .minutes
                .get(time as usize / 60)
                .map_or(0, |minutes| (minutes & !(!0 << (time % 60))).count_ones())
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        bits::members(self.hours)
            .flat_map(|hour| bits::members(self.minutes_in(hour)).map(move |minute| hour * 60 + minute))
    }

    /// The earliest and the latest time.
    pub fn ends(&self) -> Option<(u32, u32)> {
        let last_hour = self.hours.checked_ilog2()?;
        Some((self.iter().next()?, last_hour * 60 + self.minutes_in(last_hour).ilog2()))
    }

    pub fn union(&self, other: &Self) -> Self {
        let minutes = std::array::from_fn(|hour| self.minutes[hour] | other.minutes[hour]);
        Self { hours: self.hours | other.hours, minutes }
    }

    pub fn without(&self, other: &Self) -> Self {
        self.iter().filter(|time| !other.contains(*time)).collect()
    }

    /// The minutes, if every hour that has any has the same ones.
    pub fn shared_minutes(&self) -> Option<u64> {
        let mut each = bits::members(self.hours).map(|hour| self.minutes_in(hour));
        let first = each.next()?;
        each.all(|minutes| minutes == first).then_some(first)
    }

    /// Disjoint (hours, minutes) products that make up the times: by hour or by minute, whichever needs fewer.
    pub(crate) fn products(&self) -> Vec<(u64, u64)> {
        if let Some(minutes) = self.shared_minutes() {
            return vec![(self.hours().into(), minutes)];
        }
        let group = |rows: &mut dyn Iterator<Item = (u32, u64)>| {
            let mut groups: Vec<(u64, u64)> = Vec::new();
            for (index, row) in rows.filter(|(_, row)| *row != 0) {
                match groups.iter_mut().find(|(_, known)| *known == row) {
                    Some((indexes, _)) => *indexes |= 1 << index,
                    None => groups.push((1 << index, row)),
                }
            }
            groups
        };
        let hours_with = |minute: u32| {
            (0..24).fold(0, |hours, hour| hours | (self.minutes_in(hour) >> minute & 1) << hour)
        };
        let by_hour = group(&mut (0..24).map(|hour| (hour, self.minutes_in(hour))));
        let by_minute = group(&mut (0..60).map(|minute| (minute, hours_with(minute))));
        if by_hour.len() <= by_minute.len() {
            by_hour
        } else {
            by_minute.into_iter().map(|(minutes, hours)| (hours, minutes)).collect()
        }
    }

    /// The whole set as one stride, if it has two or more times and they are evenly spaced.
    pub fn as_stride(&self) -> Option<Stride> {
        let mut rest = self.iter();
        let (first, second) = (rest.next()?, rest.next()?);
        let step = second - first;
        let last = rest.try_fold(second, |last, next| (next - last == step).then_some(next))?;
        Some(Stride { first, step, count: (last - first) / step + 1 })
    }

    /// Every time moved later by less than a day: those still on the same day, and those on the next.
    pub fn advanced(&self, minutes: u32) -> (Self, Self) {
        let mut days = [Self::default(), Self::default()];
        for time in self.iter().map(|time| time + minutes) {
            days[(time / MINUTES_A_DAY) as usize].insert(time % MINUTES_A_DAY);
        }
        days.into()
    }
}

impl FromIterator<u32> for Times {
    fn from_iter<I: IntoIterator<Item = u32>>(times: I) -> Self {
        let mut set = Self::default();
        times.into_iter().for_each(|time| set.insert(time));
        set
    }
}
