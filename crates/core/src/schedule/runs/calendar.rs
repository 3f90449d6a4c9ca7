//! The runs of calendars, also where the clocks change.

use super::Run;
use crate::schedule::month::{FIRST_DAY, LAST_DAY};
use crate::schedule::zone::Period;
use crate::schedule::{Calendar, ClockPolicy, DAY, Month, Repeated, Skipped, Times, Zone};

/// Any date that recurs does so within 40 years, so a longer search means that the clocks skip every run.
const LONGEST_WAIT: i64 = 50 * 366 * DAY;

/// The wall-clock times that calendars match, in order. Each mask holds what is still to come.
struct WallTimes<'a> {
    calendars: &'a [Calendar],
    month: Month,
    dates: u32,
    times: &'a Times,
    midnight: i64,
    hours: u32,
    hour_start: i64,
    minutes: u64,
}

impl<'a> WallTimes<'a> {
    /// Starts at the first whole minute at or after `wall`.
    #[inline]
    fn starting_at(calendars: &'a [Calendar], wall: i64) -> Option<Self> {
        // Counting from the first day keeps the divisions unsigned, which is quicker.
        let minutes = u64::try_from(wall + 59 - FIRST_DAY * DAY).ok()? / 60;
        let (day, minute) = ((minutes / 1440) as i64 + FIRST_DAY, (minutes % 1440) as u32);
        let month = Month::containing(day)?;
        let date = (day - month.first_day) as u32;
        let dates = month.dates(calendars);
        let (midnight, hour) = (day * DAY, minute / 60);
        let (times, hours, minutes) = if dates >> date & 1 == 1 {
            let times = &calendars[month.owner(date, calendars)].times;
            (times, times.hours() & !1 << hour, times.minutes_in(hour) & !0 << (minute % 60))
        } else {
            (&calendars.first()?.times, 0, 0)
        };
        let hour_start = midnight + i64::from(hour) * 3600;
        Some(Self {
            calendars,
            month,
            dates: dates & !1 << date,
            times,
            midnight,
            hours,
            hour_start,
            minutes,
        })
    }

    #[inline]
    fn next(&mut self) -> Option<i64> {
        if self.minutes == 0 {
            if self.hours == 0 {
                while self.dates == 0 {
                    self.month = Some(self.month.next()).filter(|month| month.first_day <= LAST_DAY)?;
                    self.dates = self.month.dates(self.calendars);
                }
                let date = self.dates.trailing_zeros();
                self.dates &= self.dates - 1;
                self.times = &self.calendars[self.month.owner(date, self.calendars)].times;
                self.midnight = (self.month.first_day + i64::from(date)) * DAY;
                self.hours = self.times.hours();
            }
            let hour = self.hours.trailing_zeros();
            self.hours &= self.hours - 1;
            self.hour_start = self.midnight + i64::from(hour) * 3600;
            self.minutes = self.times.minutes_in(hour);
        }
        let minute = self.minutes.trailing_zeros();
        self.minutes &= self.minutes - 1;
        Some(self.hour_start + i64::from(minute) * 60)
    }
}

/// Within a period of one offset the wall clock only moves forward, so the search starts afresh at each
/// change of the clocks.
pub(super) struct CalendarRuns<'a> {
    calendars: &'a [Calendar],
    zone: &'a Zone,
    policy: ClockPolicy,
    period: Period,
    /// A run in place of one that the change into this period skipped.
    made_up: Option<i64>,
    walls: Option<WallTimes<'a>>,
    /// Where the period's runs end.
    until: i64,
}

impl<'a> CalendarRuns<'a> {
    #[inline]
    pub(super) fn new(calendars: &'a [Calendar], zone: &'a Zone, policy: ClockPolicy, after: i64) -> Self {
        let period = zone.period_at(after + 1);
        let (start, offset, offset_before) =
            (period.start, i64::from(period.offset), i64::from(period.offset_before));
        let first_skipped = || {
            WallTimes::starting_at(calendars, start + offset_before)?
                .next()
                .filter(|wall| *wall < start + offset)
        };
        let made_up = match policy.skipped {
            Skipped::Dropped => None,
            Skipped::AtTheChange => first_skipped().map(|_| start),
            Skipped::AsMuchLater => first_skipped().map(|wall| wall - offset_before),
        };
        let (from, until) = match policy.repeated {
            Repeated::Both => (start, period.end),
            Repeated::First => (start + offset_before - offset, period.end),
            Repeated::Second => (start, period.end + (i64::from(zone.at(period.end).offset) - offset).min(0)),
        };
        let from = from.max(made_up.unwrap_or(after).max(after) + 1);
        let walls = WallTimes::starting_at(calendars, from + offset);
        Self { calendars, zone, policy, period, made_up: made_up.filter(|run| *run > after), walls, until }
    }

    /// Goes on from another time.
    pub(super) fn restart(&mut self, after: i64) {
        *self = Self::new(self.calendars, self.zone, self.policy, after);
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<Run> {
        self.next_in_period().or_else(|| self.next_in_later_period())
    }

    #[inline]
    fn next_in_period(&mut self) -> Option<Run> {
        let offset = self.period.offset;
        let timestamp = match self.made_up.take() {
            Some(made_up) => made_up,
            None => self.walls.as_mut()?.next()? - i64::from(offset),
        };
        (timestamp < self.until).then_some(Run { timestamp, offset })
    }

    #[cold]
    fn next_in_later_period(&mut self) -> Option<Run> {
        let give_up = (self.period.end + LONGEST_WAIT).min(LAST_DAY * DAY);
        while self.period.end < give_up {
            self.restart(self.period.end - 1);
            if let Some(run) = self.next_in_period() {
                return Some(run);
            }
        }
        None
    }
}
