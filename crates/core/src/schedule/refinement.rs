//! What a calendar of months and weekdays cannot hold: a count from a date, single dates, years and seconds.

use chrono::{Datelike, Months, NaiveDate, TimeDelta};

use super::cadence::CYCLE_YEARS;
use super::{Calendar, Month, Schedule, Zone};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refinement {
    /// There is no run before this day.
    pub(crate) start: Option<NaiveDate>,
    /// Only every nth day, week or month has runs, counted from the one that holds `start`.
    pub(crate) every: Option<(u32, Unit)>,
    /// Days without a run, in order.
    pub(crate) skipped: Vec<NaiveDate>,
    /// The only years with runs, in order. Empty for all.
    pub(crate) years: Vec<i32>,
    /// The seconds of each minute that have a run.
    pub(crate) seconds: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Day,
    /// From Monday to Sunday.
    Week,
    Month,
}

impl Unit {
    pub(crate) fn name(self) -> &'static str {
        ["day", "week", "month"][self as usize]
    }

    /// The first day of the one that holds a day.
    pub(crate) fn opening(self, day: NaiveDate) -> NaiveDate {
        let into = [0, day.weekday().num_days_from_monday(), day.day0()][self as usize];
        day - TimeDelta::days(into.into())
    }

    /// How many of them begin after one day, up to and including another.
    fn between(self, from: NaiveDate, to: NaiveDate) -> i64 {
        match self {
            Self::Day => (to - from).num_days(),
            Self::Week => (self.opening(to) - self.opening(from)).num_weeks(),
            Self::Month => {
                i64::from(to.year() - from.year()) * 12 + i64::from(to.month()) - i64::from(from.month())
            }
        }
    }

    /// The first day of the one that is `count` after that of a day.
    pub(crate) fn later(self, day: NaiveDate, count: u32) -> Option<NaiveDate> {
        match self {
            Self::Day => day.checked_add_signed(TimeDelta::days(count.into())),
            Self::Week => self.opening(day).checked_add_signed(TimeDelta::weeks(count.into())),
            Self::Month => self.opening(day).checked_add_months(Months::new(count)),
        }
    }
}

impl Default for Refinement {
    fn default() -> Self {
        Self { start: None, every: None, skipped: Vec::new(), years: Vec::new(), seconds: 1 }
    }
}

impl Refinement {
    /// The day itself if it may have runs. Else a later one, before which none may; `None` if no later one may.
    pub(crate) fn first_chance(&self, day: NaiveDate) -> Option<NaiveDate> {
        if let Some(start) = self.start.filter(|start| day < *start) {
            return Some(start);
        }
        if !self.years.is_empty() && self.years.binary_search(&day.year()).is_err() {
            return NaiveDate::from_yo_opt(*self.years.iter().find(|year| **year > day.year())?, 1);
        }
        if let (Some(start), Some((count, unit))) = (self.start, self.every) {
            let past = (unit.between(start, day) % i64::from(count)) as u32;
            if past != 0 {
                return unit.later(day, count - past);
            }
        }
        if self.skipped.binary_search(&day).is_ok() { day.succ_opt() } else { Some(day) }
    }

    pub(crate) fn keeps(&self, day: NaiveDate) -> bool {
        self.first_chance(day) == Some(day)
    }

    /// The first year that shows its usual pace.
    pub(crate) fn first_whole_year(&self) -> Option<i32> {
        let after_start = self.start.map(|start| start.year() + 1);
        self.years.first().copied().or(after_start).or(self.skipped.first().map(Datelike::year))
    }

    /// Passes if it takes none of the calendars' coming runs away; else says why no service can do the same.
    pub(crate) fn check_is_moot(&self, calendars: &[Calendar], zone: &Zone, now: i64) -> Result<(), String> {
        if self.has_seconds() {
            return Err("cron and Google's format run on whole minutes".into());
        }
        if !self.years.is_empty() {
            return Err("cron and Google's format repeat every year".into());
        }
        let first_run = Schedule::Calendars(calendars.to_vec()).in_zone(zone).next_after(now);
        let coming =
            first_run.into_iter().flat_map(|run| run.date().iter_days().take(CYCLE_YEARS as usize * 366));
        let mut left_out = coming.chain(
            self.skipped.iter().copied().filter(|day| first_run.is_some_and(|run| *day >= run.date())),
        );
        match (
            left_out.find(|day| !self.keeps(*day) && Month::has_run_on(*day, calendars)),
            self.start,
            self.every,
        ) {
            (None, ..) => Ok(()),
            (Some(day), ..) if self.skipped.contains(&day) => {
                Err(format!("cron and Google's format cannot leave out one date, such as {day}"))
            }
            (Some(day), Some(start), _) if day < start => {
                Err(format!("cron and Google's format have no first day, so they would also run on {day}"))
            }
            (.., every) => Err(format!(
                "cron and Google's format cannot count {}s from a date",
                every.map_or("day", |(_, unit)| unit.name())
            )),
        }
    }

    pub(crate) fn has_seconds(&self) -> bool {
        self.seconds != 1
    }
}
