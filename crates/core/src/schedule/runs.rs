//! The instants at which a schedule runs in a zone.

use chrono::{DateTime, FixedOffset, Offset, Utc};

use super::month::{FIRST_DAY, LAST_DAY};
use super::zone::Period;
use super::{Calendar, ClockPolicy, DAY, Interval, Month, Schedule, Times, Timing, Window, Zone, weekday};

/// Any date that recurs does so within 40 years, so a longer search means that the clocks skip every run.
const LONGEST_WAIT: i64 = 50 * 366 * DAY;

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

    pub fn minute_of_day(self) -> u32 {
        (self.wall().rem_euclid(DAY) / 60) as u32
    }
}

/// Runs in order. It ends if the schedule never runs again.
pub struct Runs<'a>(Search<'a>);

enum Search<'a> {
    Calendar(CalendarRuns<'a>),
    Window(WindowRuns<'a>),
    Interval(IntervalRuns<'a>),
}

impl<'a> Timing<'a> {
    /// The first of [`Self::runs_after`], without setting up for the rest where it can.
    #[inline]
    pub fn next_after(self, after: i64) -> Option<Run> {
        if let Schedule::Calendars(calendars) = self.schedule {
            let period = self.zone.period_at(after);
            let timestamp =
                search(calendars, period, self.policy, after + 1)?.next()? - i64::from(period.offset);
            if timestamp < period.end {
                return Some(Run { timestamp, offset: period.offset });
            }
        }
        self.first_listed_run(after)
    }

    #[inline(never)]
    fn first_listed_run(self, after: i64) -> Option<Run> {
        self.runs_after(after).next()
    }

    /// The runs strictly after a Unix time. An interval is counted from that time, without its seconds.
    #[inline]
    pub fn runs_after(self, after: i64) -> Runs<'a> {
        let zone = self.zone;
        Runs(match self.schedule {
            Schedule::Calendars(calendars) => {
                Search::Calendar(CalendarRuns::new(calendars, zone, self.policy, after))
            }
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
            Search::Window(runs) => runs.next(),
            Search::Interval(runs) => runs.next(),
        }
    }
}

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
/// change of the clocks. That alone drops skipped times and repeats repeated ones.
struct CalendarRuns<'a> {
    calendars: &'a [Calendar],
    zone: &'a Zone,
    policy: ClockPolicy,
    period: Period,
    walls: Option<WallTimes<'a>>,
}

#[inline]
fn search(
    calendars: &[Calendar],
    period: Period,
    policy: ClockPolicy,
    instant: i64,
) -> Option<WallTimes<'_>> {
    let mut wall = instant + i64::from(period.offset);
    if policy.runs_repeated_once {
        wall = wall.max(period.start + i64::from(period.offset_before));
    }
    WallTimes::starting_at(calendars, wall)
}

impl<'a> CalendarRuns<'a> {
    #[inline]
    fn new(calendars: &'a [Calendar], zone: &'a Zone, policy: ClockPolicy, after: i64) -> Self {
        let period = zone.period_at(after);
        Self { calendars, zone, policy, period, walls: search(calendars, period, policy, after + 1) }
    }

    fn search_from(&mut self, instant: i64) {
        self.walls = search(self.calendars, self.period, self.policy, instant);
    }

    #[inline]
    fn next(&mut self) -> Option<Run> {
        let wall = self.walls.as_mut()?.next()?;
        let run = Run { timestamp: wall - i64::from(self.period.offset), offset: self.period.offset };
        if run.timestamp < self.period.end { Some(run) } else { self.next_in_later_period(wall) }
    }

    /// `wall` is the first match past the end of the current period.
    #[cold]
    fn next_in_later_period(&mut self, mut wall: i64) -> Option<Run> {
        let give_up = self.period.end + LONGEST_WAIT;
        while self.period.end < give_up {
            self.period = self.zone.period_at(self.period.end);
            let Period { start, end, offset, offset_before } = self.period;
            let opening = start + i64::from(offset);
            if self.policy.moves_skipped && wall < opening {
                self.search_from(start + 1);
                return Some(Run { timestamp: start, offset });
            }
            // The match stands unless the clocks skipped it, or went back over earlier ones.
            if wall < opening || offset < offset_before {
                self.search_from(start);
                wall = self.walls.as_mut()?.next()?;
            }
            if wall - i64::from(offset) < end {
                return Some(Run { timestamp: wall - i64::from(offset), offset });
            }
        }
        self.walls = None;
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
