//! What daylight saving does to a schedule in the coming year.

use serde::Serialize;

use super::convert::compare::shifts;
use super::zone::Period;
use super::{Calendar, DAY, MINUTES_A_DAY, Repeated, Run, Schedule, Skipped, Timing, Zone, clock, words};

pub const YEAR: i64 = 366 * DAY;
/// Longer lists of times are cut to their ends.
const TIMES_LISTED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// The runs go on at their usual pace.
    None,
    Skipped,
    /// A skipped time runs when the clocks have changed.
    Moved,
    Repeated,
    /// Runs that step in elapsed time fall at other times on the clock.
    Shifted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ClockChange {
    /// The local date, as `2027-03-14`.
    pub date: String,
    pub effect: Effect,
    /// The change and what it does, as a sentence.
    pub text: String,
    /// The wall-clock times that are skipped or repeated, in minutes after midnight.
    #[serde(skip)]
    pub times: Vec<u32>,
    #[serde(skip)]
    pub period: Period,
}

pub fn in_coming_year(timing: Timing<'_>, now: i64) -> Vec<ClockChange> {
    let changes = timing.zone.changes_after(now).take_while(|period| period.start < now + YEAR);
    changes.map(|period| clock_change(timing, period)).collect()
}

/// Whether a run is the second at its wall-clock time, which Google does not document.
pub fn is_second_occurrence(zone: &Zone, run: Run) -> bool {
    zone.first_instant_at(run.wall()) < run.timestamp
}

fn clock_change(timing: Timing<'_>, period: Period) -> ClockChange {
    let [before, after] =
        [period.offset_before, period.offset].map(|offset| Run { timestamp: period.start, offset });
    let forward = after.wall() > before.wall();
    let (odd_start, odd_end) = (before.wall().min(after.wall()), before.wall().max(after.wall()));
    let utc = Zone::utc();
    // In UTC the instants are the wall-clock readings, with no change in the way.
    let walls = |from: i64, until: i64| -> Vec<u32> {
        let runs = timing.schedule.in_zone(&utc).runs_after(from - 1);
        let mut times: Vec<u32> =
            runs.take_while(|run| run.timestamp < until).map(Run::minute_of_day).collect();
        times.dedup();
        times
    };
    let mut times = Vec::new();
    let (effect, outcome) = match timing.schedule {
        Schedule::Interval(interval) if (odd_end - odd_start) / 60 % i64::from(interval.minutes) == 0 => {
            (Effect::None, String::new())
        }
        Schedule::Interval(_) => {
            let (by, way) = (
                words::minutes((odd_end - odd_start) as u64 / 60),
                if forward { "later" } else { "earlier" },
            );
            (Effect::Shifted, format!("from then on the runs fall {by} {way} on the clock"))
        }
        Schedule::Window(window) => {
            let day =
                timing.runs_after(period.start - 1).take_while(|run| run.timestamp < period.start + DAY);
            let usual = window.times();
            let unusual: Vec<u32> =
                day.map(Run::minute_of_day).filter(|time| !usual.contains(*time)).collect();
            if unusual.is_empty() {
                (Effect::None, String::new())
            } else {
                (Effect::Shifted, format!("that day it runs at {} instead", list(&unusual)))
            }
        }
        Schedule::Calendars(_) | Schedule::Refined(..) => {
            times = walls(odd_start, odd_end);
            let length = odd_end - odd_start;
            let is_dense = |from: i64| walls(from, from + length).len() >= times.len();
            let runs = format!("the {} at {}", if times.len() == 1 { "run" } else { "runs" }, list(&times));
            let (is, happens) = if times.len() == 1 { ("is", "happens") } else { ("are", "happen") };
            let is_steady = times.is_empty() || is_dense(odd_end) || is_dense(odd_start - length);
            let moved_to =
                |time: u32| (Effect::Moved, format!("{runs} {is} moved to {}", clock(time % MINUTES_A_DAY)));
            match (forward, timing.policy.skipped, timing.policy.repeated) {
                (false, _, Repeated::Second) if !times.is_empty() => {
                    (Effect::None, format!("{runs} {happens} once, after the change"))
                }
                _ if is_steady => (Effect::None, String::new()),
                (true, Skipped::Dropped, _) => (Effect::Skipped, format!("{runs} {is} skipped")),
                (true, Skipped::AtTheChange, _) => moved_to(after.minute_of_day()),
                (true, Skipped::AsMuchLater, _) => moved_to(times[0] + length as u32 / 60),
                (false, _, Repeated::Both) => (Effect::Repeated, format!("{runs} may happen twice")),
                (false, ..) => (Effect::None, format!("{runs} {happens} once")),
            }
        }
    };
    let outcome = match outcome.as_str() {
        "" if times.is_empty()
            && matches!(timing.schedule, Schedule::Calendars(_) | Schedule::Refined(..)) =>
        {
            "no run is skipped or repeated"
        }
        "" => "the runs keep their pace",
        outcome => outcome,
    };
    let text = format!(
        "on {} the clocks go {} from {} to {}: {outcome}",
        words::date(before),
        if forward { "forward" } else { "back" },
        clock(before.minute_of_day()),
        clock(after.minute_of_day()),
    );
    let affected_day = Run { timestamp: odd_start, offset: 0 };
    ClockChange { date: words::stamp(affected_day)[4..14].into(), effect, text, times, period }
}

fn list(times: &[u32]) -> String {
    match times {
        [first, .., last] if times.len() > TIMES_LISTED => format!("{} to {}", clock(*first), clock(*last)),
        _ => words::join(times.iter().map(|time| clock(*time)), "and"),
    }
}

/// A schedule's times of day, starting after the longest pause.
pub fn times_of_day(schedule: &Schedule, minutes_ahead: i32) -> Option<String> {
    let all = Calendar::all_times(&schedule.widened()?);
    let mut times: Vec<u32> =
        all.iter().map(|time| (time as i32 + minutes_ahead).rem_euclid(1440) as u32).collect();
    let pause_before =
        |index: &usize| (times[*index] + 1440 - times[(index + times.len() - 1) % times.len()]) % 1440;
    let first =
        (0..times.len()).max_by_key(|index| (pause_before(index), std::cmp::Reverse(times[*index])))?;
    times.rotate_left(first);
    Some(list(&times))
}

/// Those times on another zone's clock, and whether they vary over the year:
/// `10:00 in winter and 11:00 in summer (from 28 March 2027)`.
pub fn seen_from(timing: Timing<'_>, zone: &Zone, now: i64) -> Option<(String, bool)> {
    times_of_day(timing.schedule, 0)?;
    let shifts = shifts(timing, zone, now);
    let there = |index: usize| times_of_day(timing.schedule, shifts[index].minutes).unwrap_or_default();
    Some(match &shifts[..] {
        [] => return None,
        [first, second, ..] if second.first_run.timestamp < now + YEAR => {
            let change = words::date(zone.at(second.first_run.timestamp));
            let seasons =
                if first.minutes < second.minutes { ["winter", "summer"] } else { ["summer", "winter"] };
            if timing.zone.is_utc(now) {
                (
                    format!(
                        "{} in {} and {} in {} (from {change})",
                        there(0),
                        seasons[0],
                        there(1),
                        seasons[1]
                    ),
                    true,
                )
            } else {
                (format!("{} at the next run but {} on {change}", there(0), there(1)), true)
            }
        }
        _ => (there(0), false),
    })
}
