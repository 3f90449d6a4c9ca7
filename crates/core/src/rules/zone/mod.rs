//! Time zones and daylight saving.

pub(crate) mod default_zone;
pub(crate) mod ignored_zone;
pub(crate) mod misleading_zone;
pub(crate) mod repeated_by_dst;
pub(crate) mod shifted_by_dst;
pub(crate) mod skipped_by_dst;
pub(crate) mod unknown_zone;
pub(crate) mod utc_only;
pub(crate) mod zone_in_schedule;

use crate::rules::prelude::*;
use crate::schedule::clock_changes::ClockChange;
use crate::schedule::{MINUTES_A_DAY, Schedule, Timing, convert, parse};

/// A finding about a clock change, with the same schedule in the first hour that no change touches.
fn offer_safe_time(context: &Context<'_>, rule: Rule, change: &ClockChange) -> Finding {
    let finding = rule.finding(Field::Schedule, &change.text);
    match safe_time(context, change) {
        Some(line) => context.offer_line(finding, &line, |line| {
            format!("choose a time that the clocks never touch, as in {line}, or run it in UTC")
        }),
        None => finding.help("choose a time that the clocks never touch, or run it in UTC"),
    }
}

fn safe_time(context: &Context<'_>, change: &ClockChange) -> Option<String> {
    let (parsed, timing) = (context.parsed()?, context.timing()?);
    let [calendar] = &timing.schedule.wall_clock()?[..] else {
        return None;
    };
    let to = if parsed.format == parse::Format::Cron { convert::To::Cron } else { convert::To::Groc };
    [60, 120, -60, -120].into_iter().find_map(|by: i32| {
        let moved = |time: u32| {
            if change.times.contains(&time) {
                time.checked_add_signed(by).filter(|time| *time < MINUTES_A_DAY)
            } else {
                Some(time)
            }
        };
        let schedule = Schedule::calendar(
            calendar.times.iter().map(moved).collect::<Option<_>>()?,
            calendar.days.clone(),
        );
        let timing = Timing { schedule: &schedule, ..timing };
        crate::schedule::clock_changes::in_coming_year(timing, context.now)
            .iter()
            .all(|change| change.times.is_empty())
            .then_some(())?;
        let [line] =
            convert::for_service(timing, context.service, to, context.now).ok()?.lines.try_into().ok()?;
        (!context.service.is_utc_only()).then_some(line)
    })
}
