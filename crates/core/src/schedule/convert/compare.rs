//! Whether two schedules, each in its own zone, run at the same instants.

use crate::schedule::cadence::CYCLE_YEARS;
use crate::schedule::zone::Period;
use crate::schedule::{ALL_WEEKDAYS, ClockPolicy, DAY, Run, Schedule, Timing, Zone, words};

pub fn horizon(now: i64) -> i64 {
    now + i64::from(CYCLE_YEARS) * 366 * DAY
}

/// A run that only one of two schedules has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub timestamp: i64,
    pub only_in_first: bool,
}

impl Difference {
    pub fn describe(self, zone: &Zone) -> String {
        let which = if self.only_in_first { "original" } else { "converted schedule" };
        format!("only the {which} runs on {} {}", words::stamp(zone.at(self.timestamp)), zone.name())
    }
}

/// How far another zone's clock is ahead at some of a schedule's runs.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub minutes: i32,
    pub first_run: Run,
    /// For how many seconds of the cycle it holds.
    pub held: i64,
}

/// The stretches until the horizon in which neither zone changes, as (after, until, periods).
fn stretches<'a>(zones: [&'a Zone; 2], now: i64) -> impl Iterator<Item = (i64, i64, [Period; 2])> + 'a {
    let mut start = now + 1;
    std::iter::from_fn(move || {
        let periods = zones.map(|zone| zone.period_at(start));
        let (after, until) = (start - 1, periods[0].end.min(periods[1].end).min(horizon(now)));
        start = until;
        (after + 1 < until).then_some((after, until, periods))
    })
}

/// Each offset between the zones that holds at a run before the horizon, in order of first use.
pub fn shifts(source: Timing<'_>, to_zone: &Zone, now: i64) -> Vec<Shift> {
    let Some(mut run) = source.next_after(now) else {
        return Vec::new();
    };
    let mut shifts: Vec<Shift> = Vec::new();
    if source.zone.name() != to_zone.name() {
        for (after, until, [from, to]) in stretches([source.zone, to_zone], now) {
            if run.timestamp <= after {
                let Some(later) = source.next_after(after) else { break };
                run = later;
            }
            let minutes = (to.offset - from.offset) / 60;
            match shifts.iter_mut().find(|shift| shift.minutes == minutes) {
                _ if run.timestamp >= until => {}
                Some(shift) => shift.held += until - after,
                None => shifts.push(Shift { minutes, first_run: run, held: until - after }),
            }
        }
    }
    if shifts.is_empty() {
        shifts.push(Shift {
            minutes: (to_zone.at(run.timestamp).offset - run.offset) / 60,
            first_run: run,
            held: 0,
        });
    }
    shifts
}

/// The first run before the horizon that only one of the two has. Between clock changes that is decided
/// from the model; runs are listed only around the changes, or to find a difference that must exist.
pub fn first_difference(first: Timing<'_>, second: Timing<'_>, now: i64) -> Option<Difference> {
    let same_zone =
        || first.zone.name() == second.zone.name() || first.zone.agrees_with(second.zone, now, horizon(now));
    let needs_no_zone =
        matches!(first.schedule, Schedule::Interval(interval) if interval.weekdays == ALL_WEEKDAYS);
    if first.schedule == second.schedule && first.policy == second.policy && (needs_no_zone || same_zone()) {
        return None;
    }
    let (Some(ours), Some(theirs)) = (first.schedule.wall_clock(), second.schedule.wall_clock()) else {
        return listed_difference(first, second, now, horizon(now));
    };
    let theirs = Schedule::Calendars(theirs);
    // How long after a change of the clocks either may still depart from its wall-clock times.
    let unsettled = |timing: Timing<'_>| match timing.schedule {
        Schedule::Window(_) => DAY + 3 * 3600,
        _ if timing.policy == ClockPolicy::default() => 0,
        _ => 3 * 3600,
    };
    let margin = unsettled(first).max(unsettled(second));
    let both_daily = first.schedule.is_daily() && second.schedule.is_daily();

    let mut agreement: Vec<(i32, bool)> = Vec::new();
    let mut changes_seen = Vec::new();
    for (after, until, [from, to]) in stretches([first.zone, second.zone], now) {
        let minutes = (to.offset - from.offset) / 60;
        let agrees =
            agreement.iter().find(|(known, _)| *known == minutes).map(|(_, agrees)| *agrees).unwrap_or_else(
                || {
                    let (moved, exact) = super::shifted(&ours, minutes);
                    agreement.push((minutes, exact && moved == theirs));
                    exact && moved == theirs
                },
            );
        // To daily schedules, one spring's change is like another's.
        let change = (
            after.rem_euclid(DAY),
            [from, to].map(|period| (period.offset, period.offset_before, period.start > after)),
        );
        let is_new_change = margin > 0 && !(both_daily && changes_seen.contains(&change));
        if is_new_change {
            changes_seen.push(change);
        }
        let listed_until = if agrees { after + margin } else { until.max(after + margin) };
        if (!agrees || is_new_change)
            && let Some(difference) = listed_difference(first, second, after, listed_until)
        {
            return Some(difference);
        }
    }
    None
}

fn listed_difference(first: Timing<'_>, second: Timing<'_>, after: i64, until: i64) -> Option<Difference> {
    let [mut ours, mut theirs] = [first, second].map(|timing| timing.runs_after(after));
    loop {
        let [our, their] =
            [&mut ours, &mut theirs].map(|runs| runs.next().map_or(until, |run| run.timestamp.min(until)));
        if our != their {
            return Some(Difference { timestamp: our.min(their), only_in_first: our < their });
        }
        if our == until {
            return None;
        }
    }
}
