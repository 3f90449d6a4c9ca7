//! One way to name days within a month.

use std::array::from_fn;

use super::{ALL_DATES, ALL_WEEKDAYS, MONDAY_TO_FRIDAY, week_dates};
use crate::schedule::bits;

/// What a term's numbers count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Count {
    Dates,
    /// The first, second, … of a weekday.
    Weeks,
    /// Only Monday to Friday.
    BusinessDays,
    /// Dates, each moved to the nearest of Monday to Friday within its month, as Quartz's `15W` is.
    NearestWeekday,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub count: Count,
    /// Bit 0 is the first, or the last.
    pub numbers: u32,
    pub from_end: bool,
    /// The only weekdays that count.
    pub weekdays: u8,
}

impl Term {
    pub(crate) const EVERY_DAY: Self = Self::weekdays(ALL_WEEKDAYS);

    pub(crate) const fn new(count: Count, numbers: u32) -> Self {
        Self { count, numbers, from_end: false, weekdays: ALL_WEEKDAYS }
    }

    pub(crate) const fn dates(dates: u32) -> Self {
        Self::new(Count::Dates, dates)
    }

    pub(crate) const fn weekdays(weekdays: u8) -> Self {
        Self::dates(ALL_DATES).on(weekdays)
    }

    pub(crate) const fn on(self, weekdays: u8) -> Self {
        Self { weekdays, ..self }
    }

    pub(crate) const fn backwards(self) -> Self {
        Self { from_end: true, ..self }
    }

    /// Whether it names weekdays alone.
    pub(crate) fn is_weekly(self) -> bool {
        self == Self::weekdays(self.weekdays)
    }

    /// The same days as (dates, weekdays) that have to coincide. The dates count from the end if the term does.
    pub(crate) fn as_dates_on_weekdays(self) -> Vec<(u32, u8)> {
        let mut groups = Vec::new();
        for (weekday, dates) in
            by_weekday(&self.in_months_of(31)).into_iter().enumerate().filter(|(_, dates)| *dates != 0)
        {
            add_weekday(&mut groups, if self.from_end { dates.reverse_bits() >> 1 } else { dates }, weekday);
        }
        groups
    }

    /// Its dates in a month of some length, for each weekday that the month can begin on.
    #[inline]
    pub(super) fn in_months_of(self, length: u32) -> [u32; 7] {
        let whole = (1 << length) - 1;
        // The month as it is counted.
        let turned = |dates: u32| if self.from_end { dates.reverse_bits() >> (32 - length) } else { dates };
        let business_days = |first: usize| falling_on(MONDAY_TO_FRIDAY, first) & whole;
        let dates: [u32; 7] = match self.count {
            Count::Dates => [turned(self.numbers); 7],
            Count::Weeks => [turned(week_dates(self.numbers as u8)); 7],
            Count::BusinessDays => {
                from_fn(|first| turned(chosen(turned(business_days(first)), self.numbers)))
            }
            Count::NearestWeekday => from_fn(|first| {
                let nearest = |date| bits::members(business_days(first)).min_by_key(|day| day.abs_diff(date));
                bits::members(turned(self.numbers) & whole)
                    .filter_map(nearest)
                    .fold(0, |dates, day| dates | 1 << day)
            }),
        };
        from_fn(|first| dates[first] & whole & falling_on(self.weekdays, first))
    }
}

/// The dates that fall on some weekdays, in a month that begins on weekday `first`.
#[inline]
fn falling_on(weekdays: u8, first: usize) -> u32 {
    const EVERY_SEVENTH: u32 = 0x1020_4081;
    let two_weeks = u32::from(weekdays) * 0x81;
    (two_weeks >> first & 0x7f).wrapping_mul(EVERY_SEVENTH)
}

/// Turns dates by the weekday of their month's 1st into dates by their own weekday.
pub(super) fn by_weekday(row: &[u32; 7]) -> [u32; 7] {
    from_fn(|weekday| (0..7).fold(0, |all, first| all | row[first] & falling_on(1 << weekday, first)))
}

pub(super) fn add_weekday<K: PartialEq>(groups: &mut Vec<(K, u8)>, key: K, weekday: usize) {
    match groups.iter_mut().find(|(existing, _)| *existing == key) {
        Some((_, weekdays)) => *weekdays |= 1 << weekday,
        None => groups.push((key, 1 << weekday)),
    }
}

/// The members of a mask whose places in it are among `ordinals`.
fn chosen(mask: u32, ordinals: u32) -> u32 {
    let kept = bits::members(mask).enumerate().filter(|(place, _)| ordinals >> place & 1 == 1);
    kept.fold(0, |kept, (_, member)| kept | 1 << member)
}
