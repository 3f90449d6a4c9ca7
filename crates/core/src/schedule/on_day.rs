//! Whether a schedule runs on a given day and, if it does not, why.

use std::cmp::Ordering;

use chrono::{Datelike, Months, NaiveDate, TimeDelta};
use serde::Serialize;

use super::cadence::CYCLE_YEARS;
use super::{
    Calendar, DAY, MONTH_NAMES, Month, Refinement, Run, Schedule, Timing, WEEKDAY_NAMES, clock, words,
};

const TIMES_NAMED: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct OnDay {
    /// `None` for an interval, whose runs depend on when its job was created.
    pub runs: Option<bool>,
    /// On the schedule's own clock.
    pub times: Vec<String>,
    /// Whole sentences.
    pub answer: String,
}

/// The day is one of the schedule's own zone.
pub fn ask(timing: Timing<'_>, day: NaiveDate) -> OnDay {
    let [start, end] = [day, day + TimeDelta::days(1)].map(|day| timing.zone.start_of(day));
    let (name, weekday) = (words::date(timing.zone.at(start)), day.weekday().num_days_from_sunday());
    let on_weekday = format!("it never runs on a {}", WEEKDAY_NAMES[weekday as usize]);
    if let Schedule::Interval(interval) = timing.schedule {
        let (runs, answer) = match (interval.weekdays >> weekday & 1 == 1, interval.seconds() < DAY) {
            (false, _) => (Some(false), format!("It does not run on {name}: {on_weekday}.")),
            (_, true) => {
                (Some(true), format!("It runs on {name}, at times that depend on when the job was created."))
            }
            _ => (None, format!("Whether and when it runs on {name} depends on when the job was created.")),
        };
        return OnDay { runs, times: Vec::new(), answer };
    }

    let runs = timing.runs_after(start - 1).take_while(|run| run.timestamp < end);
    let times: Vec<String> = runs.map(|run| clock(run.minute_of_day())).collect();
    let calendars = timing.schedule.widened().unwrap_or_default();
    let answer = match &times[..] {
        [] => {
            let neighbours = [("before", last_before(timing, start)), ("after", timing.next_after(end - 1))];
            let neighbours = neighbours
                .into_iter()
                .filter_map(|(side, run)| Some(format!(" The run {side} is on {}.", words::stamp(run?))));
            let cause = cause(&calendars, timing.schedule.refinement(), day, on_weekday);
            format!("It does not run on {name}: {cause}.{}", neighbours.collect::<String>())
        }
        [first, .., last] if times.len() > TIMES_NAMED => {
            format!("It runs {} on {name}, from {first} to {last}.", words::count(times.len() as u64, "time"))
        }
        _ => format!("It runs on {name} at {}.", words::join(&times, "and")),
    };
    let meant: u32 = calendars
        .iter()
        .filter(|part| Month::has_run_on(day, std::slice::from_ref(part)))
        .map(|part| part.times.count())
        .sum();
    let clocks = match (end - start).cmp(&DAY) {
        Ordering::Greater if times.windows(2).any(|pair| pair[1] <= pair[0]) => {
            " The clocks go back and repeat a time; not every service documents its second run."
        }
        Ordering::Less if (1..meant as usize).contains(&times.len()) => {
            " The clocks go forward that day, so it runs less often than usual."
        }
        _ => "",
    };
    let answer = answer + clocks;
    OnDay { runs: Some(!times.is_empty()), times, answer }
}

fn cause(
    calendars: &[Calendar],
    refinement: Option<&Refinement>,
    day: NaiveDate,
    on_weekday: String,
) -> String {
    let has_run = |day: NaiveDate| Month::has_run_on(day, calendars);
    if has_run(day) {
        return match refinement.filter(|refinement| !refinement.keeps(day)) {
            None => "the clocks skip its time that day".into(),
            Some(Refinement { start: Some(start), .. }) if day < *start => format!("it starts on {start}"),
            Some(refinement) if refinement.skipped.contains(&day) => "that date is left out".into(),
            Some(Refinement { every: Some((count, unit)), years, .. }) if years.is_empty() => {
                format!("it runs only one {} in {count}, and that is another", unit.name())
            }
            Some(_) => format!("it does not run in {}", day.year()),
        };
    }
    let mut same_weekday = day.iter_weeks().take(53 * CYCLE_YEARS as usize);
    let later_months = (0..12 * CYCLE_YEARS).filter_map(|months| day.checked_add_months(Months::new(months)));
    let mut same_date = later_months.filter(|other| other.day() == day.day());
    let (month, date) = (MONTH_NAMES[day.month0() as usize], words::ordinal(day.day()));
    match () {
        () if calendars.is_empty() => "it never runs at all".into(),
        () if calendars.iter().all(|part| part.days.months() >> day.month0() & 1 == 0) => {
            format!("it never runs in {month}")
        }
        () if !same_weekday.any(has_run) => on_weekday,
        () if !same_date.any(has_run) => format!("it never runs on the {date} of a month"),
        () => format!(
            "{} the {date} is not among its days in that month",
            WEEKDAY_NAMES[day.weekday().num_days_from_sunday() as usize]
        ),
    }
}

/// Runs are only listed forwards, so this looks ever further back.
fn last_before(timing: Timing<'_>, instant: i64) -> Option<Run> {
    let last_within =
        |days: i64| timing.runs_after(instant - days * DAY).take_while(|run| run.timestamp < instant).last();
    [2, 8, 40, 400, 3000].into_iter().find_map(last_within)
}
