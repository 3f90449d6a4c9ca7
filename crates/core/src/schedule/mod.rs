//! The one model that cron, Google's format and plain English all become.

pub(crate) mod bits;
pub mod cadence;
pub mod clock_changes;
pub mod convert;
mod days;
pub mod duration;
pub(crate) mod few;
pub mod guard;
pub mod instant;
mod month;
pub mod on_day;
pub mod parse;
mod refinement;
mod runs;
pub mod sentence;
mod service;
mod times;
pub mod words;
pub mod zone;

use few::Few;
use std::borrow::Cow;
use std::collections::BTreeMap;

pub(crate) use days::{
    ALL_DATES, ALL_MONTHS, ALL_WEEKDAYS, Count, DayRule, Days, QUARTER_STARTS, Term, dates_in, week_dates,
};
pub(crate) use month::{Month, weekday};
pub(crate) use refinement::{Refinement, Unit};
pub use runs::{Run, Runs};
pub use service::Service;
pub(crate) use service::Wildcard;
pub use times::{Stride, Times};
pub use zone::Zone;

/// Byte offsets into a text.
pub type Span = std::ops::Range<usize>;

pub const MINUTES_A_DAY: u32 = 24 * 60;
pub const DAY: i64 = 86_400;

pub const WEEKDAY_NAMES: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
pub const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// Wall-clock times on chosen days. [`Schedule::from_calendars`] gives the canonical form, in which
    /// two schedules have the same wall-clock runs exactly when they are equal. Empty, it never runs.
    Calendars(Vec<Calendar>),
    /// Calendars, less the days that the refinement leaves out.
    Refined(Vec<Calendar>, Box<Refinement>),
    Window(Window),
    Interval(Interval),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Calendar {
    pub(crate) times: Times,
    pub(crate) days: Days,
}

/// Runs at `start` each day, then every `step` minutes of elapsed time up to and including `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub(crate) step: u32,
    /// Minutes after midnight. An `end` before `start` lies on the next day.
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// Runs every so many minutes, counted from the job's creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub(crate) minutes: u32,
    /// Runs that fall on other days are dropped. Bit 0 is Sunday.
    pub(crate) weekdays: u8,
}

/// What a scheduler does with a calendar time when the clocks change. The default follows the wall
/// clock: a skipped time does not run, and a repeated one runs twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClockPolicy {
    pub skipped: Skipped,
    pub repeated: Repeated,
}

/// When a time that the clocks jump over runs. Several such times make one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skipped {
    #[default]
    Dropped,
    AtTheChange,
    /// 02:30 becomes 03:30, and takes the place of any run before that.
    AsMuchLater,
}

/// Which occurrence of a repeated time runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeated {
    #[default]
    Both,
    First,
    Second,
}

/// All that decides when a job runs.
#[derive(Clone, Copy)]
pub struct Timing<'a> {
    pub schedule: &'a Schedule,
    pub zone: &'a Zone,
    pub policy: ClockPolicy,
}

impl Schedule {
    #[inline]
    pub(crate) fn calendar(times: Times, days: Days) -> Self {
        Self::Calendars(if days.is_empty() || times.is_empty() {
            Vec::new()
        } else {
            vec![Calendar { times, days }]
        })
    }

    /// The union of calendars, regrouped so that no two share a day or have the same times.
    pub fn from_calendars(calendars: impl IntoIterator<Item = Calendar>) -> Self {
        let mut parts: Vec<Calendar> = Vec::new();
        for new in calendars {
            let mut regrouped = Vec::new();
            let mut unshared = new.days.clone();
            for old in &parts {
                unshared = unshared.without(&old.days);
                add_part(&mut regrouped, old.times.clone(), old.days.without(&new.days));
                add_part(&mut regrouped, old.times.union(&new.times), old.days.intersection(&new.days));
            }
            add_part(&mut regrouped, new.times, unshared);
            parts = regrouped;
        }
        parts.order_by(|part| part.days.order());
        Self::Calendars(parts)
    }

    /// The same with a refinement, unless that changes nothing.
    pub(crate) fn refined(self, refinement: Refinement) -> Self {
        match self {
            Self::Calendars(parts) if !parts.is_empty() && refinement != Refinement::default() => {
                Self::Refined(parts, Box::new(refinement))
            }
            other => other,
        }
    }

    pub(crate) fn refinement(&self) -> Option<&Refinement> {
        if let Self::Refined(_, refinement) = self { Some(refinement) } else { None }
    }

    /// One schedule as it is, or the wall-clock runs of several together.
    pub fn union(schedules: &[Self]) -> Self {
        match schedules {
            [only] => only.clone(),
            _ => Self::from_calendars(schedules.iter().filter_map(Self::wall_clock).flatten()),
        }
    }

    /// Every minute needs no anchor, so it is a calendar.
    pub fn interval(minutes: u32, weekdays: u8) -> Self {
        match minutes {
            1 => Self::calendar(Times::all(), Days::new(Term::weekdays(weekdays), ALL_MONTHS)),
            _ => Self::Interval(Interval { minutes, weekdays }),
        }
    }

    pub fn never_runs(&self) -> bool {
        matches!(self, Self::Calendars(parts) if parts.is_empty())
    }

    /// The runs on days when the clocks do not change, if calendars can hold them.
    pub fn wall_clock(&self) -> Option<Vec<Calendar>> {
        if self.refinement().is_some() { None } else { self.widened() }
    }

    /// The same, with the days that a refinement leaves out. An interval has no fixed times.
    pub fn widened(&self) -> Option<Vec<Calendar>> {
        match self {
            Self::Calendars(parts) | Self::Refined(parts, _) => Some(parts.clone()),
            Self::Window(window) => Some(vec![Calendar { times: window.times(), days: Days::all() }]),
            Self::Interval(_) => None,
        }
    }

    /// Whether every day is like every other.
    pub fn is_daily(&self) -> bool {
        match self {
            Self::Calendars(parts) => matches!(&parts[..], [only] if only.days.is_all()),
            Self::Window(_) => true,
            Self::Refined(..) | Self::Interval(_) => false,
        }
    }

    pub fn in_zone<'a>(&'a self, zone: &'a Zone) -> Timing<'a> {
        Timing { schedule: self, zone, policy: ClockPolicy::default() }
    }
}

fn add_part(parts: &mut Vec<Calendar>, times: Times, days: Days) {
    if times.is_empty() || days.is_empty() {
        return;
    }
    match parts.iter_mut().find(|part| part.times == times) {
        Some(part) => part.days = part.days.union(&days),
        None => parts.push(Calendar { times, days }),
    }
}

impl Interval {
    pub fn seconds(self) -> i64 {
        i64::from(self.minutes) * 60
    }
}

impl Calendar {
    pub fn times(&self) -> &Times {
        &self.times
    }

    /// The times at which any of them runs, on whichever day.
    pub(crate) fn all_times(parts: &[Self]) -> Times {
        parts.iter().fold(Times::default(), |all, part| all.union(&part.times))
    }

    /// The same runs as calendars that may share days, if that takes fewer. "Mondays at 9 and month ends at 17" is two.
    pub(crate) fn fewest(parts: &[Self]) -> Cow<'_, [Self]> {
        if parts.len() < 3 {
            return parts.into();
        }
        let mut owners: BTreeMap<Vec<usize>, Times> = BTreeMap::new();
        for time in Self::all_times(parts).iter() {
            let holders = (0..parts.len()).filter(|index| parts[*index].times.contains(time));
            owners.entry(holders.collect()).or_default().insert(time);
        }
        let days = |holders: Vec<usize>| {
            holders.iter().fold(Days::default(), |days, index| days.union(&parts[*index].days))
        };
        if owners.len() < parts.len() {
            owners.into_iter().map(|(holders, times)| Self { times, days: days(holders) }).collect()
        } else {
            parts.into()
        }
    }
    /// The same runs, read on a clock that is `minutes` ahead, and whether that is exact in leap years too.
    pub fn shifted(&self, minutes: i32) -> (Vec<Self>, bool) {
        let day = MINUTES_A_DAY as i32;
        let (same_day, next_day) = self.times.advanced(minutes.rem_euclid(day) as u32);
        let mut exact = true;
        let mut parts = Vec::new();
        for (times, carry) in [(same_day, 0), (next_day, 1)] {
            if !times.is_empty() {
                let (days, days_exact) = self.days.shifted(minutes.div_euclid(day) + carry);
                exact &= days_exact;
                parts.push(Self { times, days });
            }
        }
        (parts, exact)
    }
}

impl Window {
    pub fn synchronized(step: u32) -> Self {
        Self { step, start: 0, end: MINUTES_A_DAY - 1 }
    }

    pub fn opens_at(self) -> u32 {
        self.start
    }

    pub fn is_synchronized(self) -> bool {
        self == Self::synchronized(self.step) && MINUTES_A_DAY.is_multiple_of(self.step)
    }

    /// Minutes from start to end.
    pub fn length(self) -> u32 {
        (self.end + MINUTES_A_DAY - self.start) % MINUTES_A_DAY
    }

    pub fn times(self) -> Times {
        (0..=self.length())
            .step_by(self.step as usize)
            .map(|past| (self.start + past) % MINUTES_A_DAY)
            .collect()
    }
}

/// `HH:MM` for a number of minutes after midnight.
pub fn clock(minute: u32) -> String {
    format!("{:02}:{:02}", minute / 60, minute % 60)
}
