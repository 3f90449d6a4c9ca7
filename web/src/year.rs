//! Which days of the next twelve months have runs.

use chrono::{Datelike, NaiveDate};
use cronvoy_core::schedule::{DAY, Run, Schedule, Timing};

pub struct Month {
    pub first: NaiveDate,
    /// Bit 0 is the 1st.
    pub days_with_runs: u32,
}

pub fn day_number(run: Run) -> i32 {
    run.wall().div_euclid(DAY) as i32
}

/// A date input reports years such as 0002 while 2027 is being typed.
pub fn is_in_reach(day: &NaiveDate) -> bool {
    (1970..=2200).contains(&day.year())
}

/// This month and the eleven after it, with the runs after `now`.
pub fn months(timing: Timing<'_>, now: i64) -> Vec<Month> {
    let today = NaiveDate::from_epoch_days(day_number(timing.zone.at(now)));
    let firsts = std::iter::successors(today.and_then(|today| today.with_day(1)), |first| {
        NaiveDate::from_epoch_days(first.to_epoch_days() + i32::from(first.num_days_in_month()))
    });
    let mut days = run_days(timing, now).peekable();
    let month = |first: NaiveDate| {
        let start = first.to_epoch_days();
        let mut days_with_runs = 0;
        while let Some(day) = days.next_if(|day| *day < start + i32::from(first.num_days_in_month())) {
            days_with_runs |= 1 << (day - start).max(0);
        }
        Month { first, days_with_runs }
    };
    firsts.take(12).map(month).collect()
}

/// Jumps from each day's first run to its end, so a dense schedule costs no more than a daily one.
fn run_days(timing: Timing<'_>, now: i64) -> impl Iterator<Item = i32> {
    let first_on_later_day = move |run: &Run| {
        let day_end = timing.zone.first_instant_at(i64::from(day_number(*run) + 1) * DAY) - 1;
        let to_day_end = (day_end - run.timestamp).max(0);
        let jump = match timing.schedule {
            // An interval counts from where the search starts, so that has to be one of its steps.
            Schedule::Interval(interval) => to_day_end - to_day_end % interval.seconds(),
            _ => to_day_end,
        };
        timing.runs_after(run.timestamp + jump).next()
    };
    std::iter::successors(timing.runs_after(now).next(), first_on_later_day).map(day_number)
}

#[cfg(test)]
mod tests {
    use cronvoy_core::schedule::parse::parse;
    use cronvoy_core::schedule::{Service, Zone};
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn jumping_finds_the_days_that_listing_every_run_finds() {
        let now = 1_800_000_030;
        let schedules = [
            "*/30 * * * 1",
            "0 0 * * 0",
            "30 2 * * *",
            "0 0 31 * *",
            "every 31 hours",
            "every 7 hours on mon,wed",
        ];
        for zone in ["UTC", "America/New_York", "America/Santiago"].map(|name| Zone::get(name).unwrap()) {
            for text in schedules {
                let parsed = parse(text, Service::Scheduler).unwrap();
                let months = months(parsed.timing(&zone), now);
                let drawn = months.iter().flat_map(|month| {
                    let days = (0..31).filter(|day| month.days_with_runs >> day & 1 == 1);
                    days.map(|day| month.first.to_epoch_days() + day)
                });
                let end = NaiveDate::from_ymd_opt(2028, 1, 1).unwrap().to_epoch_days();
                let mut listed: Vec<_> = parsed
                    .timing(&zone)
                    .runs_after(now)
                    .map(day_number)
                    .take_while(|day| *day < end)
                    .collect();
                listed.dedup();
                assert_eq!(drawn.collect::<Vec<_>>(), listed, "{text} in {}", zone.name());
            }
        }
    }
}
