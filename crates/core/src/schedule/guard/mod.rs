//! A test of a run's time that lets through only a schedule's own runs, as one tree for every language.

mod languages;

use chrono::{Datelike, NaiveDate};
pub use languages::Language;

use super::days::{Group, Wording};
use super::{ALL_MONTHS, ALL_WEEKDAYS, Calendar, Days, Refinement, Term, Times, Unit, bits};

/// A test of a run's scheduled time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    condition: Condition,
    zone: &'static str,
    /// What it lets through, in English.
    meaning: String,
    checks_time_of_day: bool,
}

/// A number that is read off the local clock and calendar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Quantity {
    Year,
    Month,
    Day,
    /// Sunday is 0.
    Weekday,
    Hour,
    Minute,
    /// Such as 20271225.
    Date,
    MonthLength,
    /// 0 on the last day of the month.
    DaysLeft,
    /// The days since a date, less whole cycles of some length.
    DayOfCycle(NaiveDate, u32),
    MonthOfCycle(NaiveDate, u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Condition {
    /// With no parts it always holds.
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    /// The quantity is one of some numbers, which are in order.
    Among(Quantity, Vec<u32>),
    AtLeast(Quantity, u32),
}

use Condition::{All, Among, Any, AtLeast, Not};

const ALWAYS: Condition = All(Vec::new());

impl Guard {
    /// Without `checks_time_of_day`, the calendars have to share their times.
    pub(super) fn new(
        calendars: &[Calendar],
        refinement: Option<&Refinement>,
        checks_time_of_day: bool,
        zone: &'static str,
        meaning: String,
    ) -> Self {
        let of_calendar = |part: &Calendar| {
            all([on_days(&part.days), if checks_time_of_day { at_times(&part.times) } else { ALWAYS }])
        };
        let condition = all([
            any(Calendar::fewest(calendars).iter().map(of_calendar)),
            refinement.map_or(ALWAYS, kept_by),
        ]);
        Self { condition, zone, meaning, checks_time_of_day }
    }

    /// Whether it needs the scheduled time to the minute, and not only its day.
    pub fn checks_time_of_day(&self) -> bool {
        self.checks_time_of_day
    }

    /// What it lets through, in English.
    pub fn meaning(&self) -> &str {
        &self.meaning
    }
}

fn all(parts: impl IntoIterator<Item = Condition>) -> Condition {
    let mut parts: Vec<_> =
        parts.into_iter().flat_map(|part| if let All(inner) = part { inner } else { vec![part] }).collect();
    if parts.len() == 1 { parts.remove(0) } else { All(parts) }
}

fn any(parts: impl IntoIterator<Item = Condition>) -> Condition {
    let mut parts: Vec<_> =
        parts.into_iter().flat_map(|part| if let Any(inner) = part { inner } else { vec![part] }).collect();
    match parts.len() {
        _ if parts.contains(&ALWAYS) => ALWAYS,
        1 => parts.remove(0),
        _ => Any(parts),
    }
}

/// The quantity is a member of a mask whose bit 0 stands for `first`, unless that is `every` value.
fn in_mask(quantity: Quantity, mask: impl Into<u64>, first: u32, every: impl Into<u64>) -> Condition {
    let (mask, every) = (mask.into(), every.into());
    let among = |mask: u64| Among(quantity, bits::members(mask).map(|member| member + first).collect());
    match every & !mask {
        0 => ALWAYS,
        others if others.count_ones() == 1 && mask.count_ones() > 1 => Not(Box::new(among(others))),
        _ => among(mask),
    }
}

fn at_times(times: &Times) -> Condition {
    any(times.products().into_iter().map(|(hours, minutes)| {
        all([
            in_mask(Quantity::Hour, hours, 0, Times::ALL_HOURS),
            in_mask(Quantity::Minute, minutes, 0, Times::ALL_MINUTES),
        ])
    }))
}

fn on_days(days: &Days) -> Condition {
    let Wording { groups, exceptions } = days.wording_without_late_nearest_weekdays();
    let excepted = exceptions.iter().map(|group| Not(Box::new(in_group(group))));
    all([any(groups.iter().map(in_group))].into_iter().chain(excepted))
}

fn in_group(group: &Group) -> Condition {
    let in_its_years =
        group.leap.map_or(ALWAYS, |is_leap| Among(Quantity::MonthLength, vec![28 + u32::from(is_leap)]));
    all([
        in_mask(Quantity::Month, group.months, 1, ALL_MONTHS),
        in_its_years,
        any(group.terms.iter().map(of_term)),
    ])
}

fn of_term(term: &Term) -> Condition {
    let (quantity, first) = if term.from_end { (Quantity::DaysLeft, 0) } else { (Quantity::Day, 1) };
    any(term.as_dates_on_weekdays().into_iter().map(|(dates, weekdays)| {
        all([
            in_mask(Quantity::Weekday, weekdays, 0, ALL_WEEKDAYS),
            in_mask(quantity, dates, first, super::ALL_DATES),
        ])
    }))
}

fn kept_by(refinement: &Refinement) -> Condition {
    let number = |day: NaiveDate| day.year() as u32 * 10_000 + day.month() * 100 + day.day();
    let in_its_turn = refinement.start.zip(refinement.every).map(|(start, (count, unit))| match unit {
        Unit::Day => Among(Quantity::DayOfCycle(start, count), vec![0]),
        Unit::Week => Among(Quantity::DayOfCycle(unit.opening(start), 7 * count), (0..7).collect()),
        Unit::Month => Among(Quantity::MonthOfCycle(start, count), vec![0]),
    });
    let years = refinement.years.iter().map(|year| *year as u32).collect::<Vec<_>>();
    let skipped = refinement.skipped.iter().copied().map(number).collect::<Vec<_>>();
    let parts = [
        refinement.start.map(|start| AtLeast(Quantity::Date, number(start))),
        in_its_turn,
        (!years.is_empty()).then_some(Among(Quantity::Year, years)),
        (!skipped.is_empty()).then(|| Not(Box::new(Among(Quantity::Date, skipped)))),
    ];
    all(parts.into_iter().flatten())
}

impl Condition {
    fn quantities(&self) -> Vec<Quantity> {
        match self {
            All(parts) | Any(parts) => parts.iter().flat_map(Self::quantities).collect(),
            Not(inner) => inner.quantities(),
            Among(quantity, _) | AtLeast(quantity, _) => vec![*quantity],
        }
    }
}
