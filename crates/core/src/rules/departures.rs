//! What the rules about a schedule's spelling share.

use super::prelude::*;
use crate::schedule::parse::{CronField, DepartureKind, Stance};
use crate::schedule::{MINUTES_A_DAY, Schedule, Window, bits, convert};

/// The start of a message. It says "refuses" only where a refusal is on record.
pub(super) fn verdict(service: Service, stance: Stance) -> String {
    format!("{service} {}", if stance == Stance::Refused { "refuses" } else { "does not take" })
}

/// A finding for the first departure that the service rules out and that `message` has words for, given
/// its kind, its text and the verdict. A schedule in the wrong format altogether is another rule's.
pub(super) fn ruled_out(
    context: &Context<'_>,
    rule: Rule,
    message: impl Fn(DepartureKind, &str, &str) -> Option<String>,
) -> Option<Finding> {
    let (parsed, service) = (context.parsed()?, context.service);
    parsed.departures.iter().find_map(|departure| {
        let stance = Some(departure.kind.stance(service)).filter(|stance| *stance >= Stance::Excluded)?;
        (parsed.format_suits(service) || departure.kind.is_ambiguous(service)).then_some(())?;
        let message =
            message(departure.kind, &context.text[departure.span.clone()], &verdict(service, stance))?;
        Some(rule.finding(Field::Schedule, message).at(departure.span.clone()))
    })
}

/// Offers the even interval that a step in the minute or hour field was meant to be.
pub(super) fn steady_interval(context: &Context<'_>, finding: Finding, step: &Span) -> Finding {
    match meant_by_step(context, step).as_deref() {
        Some([line]) => context.offer_line(finding, line, |line| format!("for even gaps, write {line}")),
        Some(lines) => finding
            .help(format!("for even gaps, use {}", words::join(lines.iter().map(words::quoted), "and"))),
        None => finding.help("choose a step that divides the field evenly"),
    }
}

fn meant_by_step(context: &Context<'_>, span: &Span) -> Option<Vec<String>> {
    let (parsed, zone) = (context.parsed()?, context.timing_or_utc()?.zone);
    let count: u32 =
        context.text[span.clone()].split_once('/')?.1.parse().ok().filter(|count| *count < 100_000)?;
    let times = parsed.schedule.wall_clock()?.pop().filter(|calendar| calendar.days.is_all())?.times;
    let meant = if parsed.field(CronField::Minute)? == *span {
        let [(first, last)] = bits::stretches(times.hours()).collect::<Vec<_>>()[..] else {
            return None;
        };
        Window { step: count, start: first * 60, end: last * 60 + 59 }
    } else {
        (parsed.field(CronField::Hour)? == *span && times.shared_minutes()?.count_ones() == 1)
            .then_some(())?;
        Window { start: times.ends()?.0, ..Window::synchronized(count * 60) }
    };
    let is_all_day = meant.length() >= MINUTES_A_DAY - 60;
    let meant = if is_all_day && !MINUTES_A_DAY.is_multiple_of(meant.step) {
        Schedule::interval(meant.step, crate::schedule::ALL_WEEKDAYS)
    } else {
        Schedule::Window(meant)
    };
    Some(
        convert::for_service(meant.in_zone(zone), context.service, convert::To::Groc, context.now)
            .ok()?
            .lines,
    )
}
