//! The instants at which a schedule runs in a zone.

mod by_day;
mod calendar;

use calendar::CalendarRuns;
use chrono::{DateTime, FixedOffset, NaiveDate, Offset, Utc};

use super::month::LAST_DAY;
use super::zone::Period;
use super::{DAY, Interval, Refinement, Schedule, Timing, Window, Zone, weekday};

/// An instant, and the zone's offset at that instant, both in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub timestamp: i64,
    pub offset: i32,
}

impl Run {
    #[inline]
    pub fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp(self.timestamp, 0).expect("runs end with the year 9999")
    }

    #[inline]
    pub fn local(self) -> DateTime<FixedOffset> {
        self.utc().with_timezone(&FixedOffset::east_opt(self.offset).unwrap_or(Utc.fix()))
    }

    /// The wall clock's reading, in seconds since 1970.
    pub fn wall(self) -> i64 {
        self.timestamp + i64::from(self.offset)
    }

    pub fn date(self) -> NaiveDate {
        self.local().date_naive()
    }

    pub fn minute_of_day(self) -> u32 {
        (self.wall().rem_euclid(DAY) / 60) as u32
    }
}

/// Runs in order. It ends if the schedule never runs again.
pub struct Runs<'a>(Search<'a>);

enum Search<'a> {
    Calendar(CalendarRuns<'a>),
    Refined(RefinedRuns<'a>),
    Window(WindowRuns<'a>),
    Interval(IntervalRuns<'a>),
}

impl<'a> Timing<'a> {
    #[inline]
    pub fn next_after(self, after: i64) -> Option<Run> {
        match self.schedule {
            Schedule::Calendars(calendars) => {
                CalendarRuns::new(calendars, self.zone, self.policy, after).next()
            }
            _ => self.runs_after(after).next(),
        }
    }

    /// The runs strictly after a Unix time. An interval is counted from that time, without its seconds.
    #[inline]
    pub fn runs_after(self, after: i64) -> Runs<'a> {
        let zone = self.zone;
        Runs(match self.schedule {
            Schedule::Calendars(calendars) => {
                Search::Calendar(CalendarRuns::new(calendars, zone, self.policy, after))
            }
            Schedule::Refined(calendars, refinement) => Search::Refined(RefinedRuns {
                // The minute under way may have seconds left.
                minutes: CalendarRuns::new(calendars, zone, self.policy, after - 59),
                refinement,
                zone,
                after,
                minute: Run { timestamp: 0, offset: 0 },
                seconds: 0,
            }),
            Schedule::Window(window) => Search::Window(WindowRuns::new(*window, zone, after)),
            Schedule::Interval(interval) => Search::Interval(IntervalRuns {
                interval: *interval,
                zone,
                last: after - after.rem_euclid(60),
            }),
        })
    }
}

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        match &mut self.0 {
            Search::Calendar(runs) => runs.next(),
            Search::Refined(runs) => runs.next(),
            Search::Window(runs) => runs.next(),
            Search::Interval(runs) => runs.next(),
        }
    }
}

struct RefinedRuns<'a> {
    minutes: CalendarRuns<'a>,
    refinement: &'a Refinement,
    zone: &'a Zone,
    after: i64,
    minute: Run,
    /// The seconds of `minute` that are still to come.
    seconds: u64,
}

impl RefinedRuns<'_> {
    /// A count of days that has missed the calendar this often will never meet it.
    const MOST_MISSES: usize = 20_000;

    fn next(&mut self) -> Option<Run> {
        loop {
            if self.seconds == 0 {
                (self.minute, self.seconds) = (self.next_minute()?, self.refinement.seconds);
            }
            let timestamp = self.minute.timestamp + i64::from(self.seconds.trailing_zeros());
            self.seconds &= self.seconds - 1;
            if timestamp > self.after {
                return Some(Run { timestamp, ..self.minute });
            }
        }
    }

    fn next_minute(&mut self) -> Option<Run> {
        for _ in 0..Self::MOST_MISSES {
            let run = self.minutes.next()?;
            let day = self.refinement.first_chance(run.date())?;
            if day == run.date() {
                return Some(run);
            }
            self.minutes.restart(run.timestamp.max(self.zone.start_of(day) - 1));
        }
        None
    }
}

struct WindowRuns<'a> {
    window: Window,
    zone: &'a Zone,
    period: Period,
    /// The local day on which the current window opened.
    day: i64,
    upcoming: i64,
    closes: i64,
}

impl<'a> WindowRuns<'a> {
    fn new(window: Window, zone: &'a Zone, after: i64) -> Self {
        let period = zone.period_at(after);
        let today = (after + i64::from(period.offset)).div_euclid(DAY);
        let mut runs = Self { window, zone, period, day: today, upcoming: 0, closes: 0 };
        runs.open(today - 1);
        while runs.closes <= after {
            runs.open(runs.day + 1);
        }
        if runs.upcoming <= after {
            runs.upcoming += ((after - runs.upcoming) / runs.step() + 1) * runs.step();
        }
        runs
    }

    fn step(&self) -> i64 {
        i64::from(self.window.step) * 60
    }

    fn open(&mut self, day: i64) {
        let edge = |day: i64, minute: u32| self.zone.first_instant_at(day * DAY + i64::from(minute) * 60);
        let opens = edge(day, self.window.start);
        let same_day = edge(day, self.window.end);
        let closes = if same_day >= opens { same_day } else { edge(day + 1, self.window.end) };
        (self.day, self.upcoming, self.closes) =
            (day, opens, closes.min(edge(day + 1, self.window.start) - 1));
    }

    fn next(&mut self) -> Option<Run> {
        while self.upcoming > self.closes {
            self.open(self.day + 1);
        }
        let timestamp = self.upcoming;
        self.upcoming += self.step();
        if timestamp >= self.period.end {
            self.period = self.zone.period_at(timestamp);
        }
        Some(Run { timestamp, offset: self.period.offset }).filter(|run| run.wall() / DAY <= LAST_DAY)
    }
}

struct IntervalRuns<'a> {
    interval: Interval,
    zone: &'a Zone,
    last: i64,
}

impl IntervalRuns<'_> {
    fn next(&mut self) -> Option<Run> {
        let step = self.interval.seconds();
        // A week has this many minutes, so by then the steps have met every weekday that they ever will.
        for _ in 0..=7 * super::MINUTES_A_DAY {
            self.last += step;
            if self.last / DAY >= LAST_DAY {
                break;
            }
            let run = self.zone.at(self.last);
            if self.interval.weekdays >> weekday(run.wall().div_euclid(DAY)) & 1 == 1 {
                return Some(run);
            }
            // The rest of this day is dropped too, unless the clocks change first.
            let until =
                (self.last + DAY - run.wall().rem_euclid(DAY)).min(self.zone.period_at(self.last).end);
            self.last += (until - 1 - self.last) / step * step;
        }
        None
    }
}
