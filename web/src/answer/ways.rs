//! The ways to a schedule that no one line has, simplest first.

use chrono::DateTime;
use cronvoy_core::builder::{Builder, Leeway, all_runs_of, describe_in_utc, fit};
use cronvoy_core::rules::{Context, Finding};
use cronvoy_core::schedule::convert::{Delivery, Fidelity, NoEquivalent, Side};
use cronvoy_core::schedule::parse::parse;
use cronvoy_core::schedule::words::{self, capitalized};
use cronvoy_core::schedule::{Service, Zone, sentence};

use super::Offer;
use crate::state::{State, Step};

/// `split` are the jobs that have exactly the runs, or why none do.
pub(super) fn all(state: &State, context: &Context<'_>, split: Result<Delivery, NoEquivalent>) -> Vec<Offer> {
    let nearest = split.as_ref().err().map(|failure| nearest(context, failure.drifts)).unwrap_or_default();
    let split = split.ok().map(|jobs| Offer {
        title: format!("{} jobs", jobs.lines.len()),
        promise: format!("Together they have {}", runs_of(&jobs)),
        step: Step::Leeway(Leeway { split: true, ..Leeway::default() }),
    });
    let exact =
        [without_closing_run(state, context), split, guarded(state, context), to_scheduler(state, context)];
    exact.into_iter().flatten().chain(nearest).collect()
}

fn runs_of(delivery: &Delivery) -> &'static str {
    if delivery.fidelity == Fidelity::Exact {
        "exactly these runs"
    } else {
        "this cadence, pinned to the clock"
    }
}

/// The jobs that a step leads to, if nothing stands in their way.
fn jobs_after(step: &Step, state: &State, now: i64) -> Option<Delivery> {
    let (mut next, now) =
        (State { request: state.request.clone(), ..State::default() }, DateTime::from_timestamp(now, 0)?);
    next.take(step.clone(), now);
    let job = next.job();
    let context = Context::new(&job, now);
    let is_fatal = |finding: &Finding| finding.is_error() && !finding.rule.is_about_spelling();
    fit(&context).ok().filter(|_| !context.is_ambiguous() && !context.findings().iter().any(is_fatal))
}

/// A line names no zone, so one that the text names moves to the setting.
fn to_line(line: &str, context: &Context<'_>) -> Step {
    Step::Schedule(line.into(), context.zone_in_text().map(|(zone, _)| zone.into()))
}

fn without_closing_run(state: &State, context: &Context<'_>) -> Option<Offer> {
    let (line, description) = context.order(context.service)?.without_closing_run()?;
    let step = to_line(&line, context);
    jobs_after(&step, state, context.now).filter(|jobs| jobs.lines.len() == 1)?;
    Some(Offer { title: "The nearest single job".into(), promise: capitalized(&description), step })
}

fn guarded(state: &State, context: &Context<'_>) -> Option<Offer> {
    let leeway = Leeway { guard: true, ..Leeway::default() };
    let jobs = Some(leeway)
        .filter(|_| state.takes_guard())?
        .deliver(context)
        .ok()
        .filter(|jobs| jobs.guard.is_some())?;
    let place = if context.service.is_utc_only() { "around the SQL" } else { "in your code" };
    Some(Offer {
        title: format!("{} and a guard", capitalized(&words::count(jobs.lines.len() as u64, "job"))),
        promise: format!("It starts more often, and a test {place} lets through {}", runs_of(&jobs)),
        step: Step::Leeway(Leeway { split: jobs.lines.len() > 1, ..leeway }),
    })
}

/// Cloud Scheduler takes both formats and any zone, so no other service can do more.
pub(super) fn to_scheduler(state: &State, context: &Context<'_>) -> Option<Offer> {
    let has_twin =
        !(state.has_form() && state.forms.kind == Builder::Copy) && context.service != Service::Scheduler;
    let meant = context.timing_or_utc().filter(|_| has_twin)?;
    let there = parse(context.text, Service::Scheduler).ok()?;
    (there.schedule == *meant.schedule).then_some(())?;
    let jobs = jobs_after(&Step::Service(Service::Scheduler), state, context.now)?;
    let (count, zone) = (jobs.lines.len(), context.zone.as_ref().map_or("UTC", Zone::name));
    let work = if context.service.is_utc_only() { "starts the query" } else { "runs it" };
    let promise =
        format!("It {work} as {}, with {} in {zone}", words::count(count as u64, "job"), runs_of(&jobs));
    Some(Offer {
        title: "Cloud Scheduler".into(),
        promise,
        step: Step::ToScheduler(Leeway { split: count > 1, ..Leeway::default() }),
    })
}

fn nearest(context: &Context<'_>, drifts: bool) -> Vec<Offer> {
    let sides: &[_] = match drifts {
        true => &[(Side::Later, "Nearest, never early"), (Side::Earlier, "Nearest, never late")],
        false => &[(Side::Nearest, "The nearest schedule")],
    };
    let offer = |&(side, title): &(Side, &str)| {
        let leeway = Leeway { approximate: Some(side), ..Leeway::default() };
        let jobs = leeway.deliver(context).ok().filter(|jobs| !jobs.is_reshaped || side != Side::Earlier)?;
        let title = if jobs.is_reshaped { "The nearest schedule" } else { title };
        let lines: Vec<String> = jobs.lines.iter().map(|line| line.schedule.clone()).collect();
        let promise = match (drifts, &context.zone) {
            (true, Some(zone)) if !jobs.is_reshaped => {
                describe_in_utc(&lines, zone, DateTime::from_timestamp(context.now, 0)?)
            }
            _ => {
                let sentence = sentence::describe(&all_runs_of(&lines, context.service));
                let (spelled, zone) =
                    (words::join(lines.iter().map(words::quoted), "and"), jobs.lines[0].time_zone);
                let zone = context.zone.as_ref().map(|_| format!(" ({zone})")).unwrap_or_default();
                format!("Other runs than these. {sentence}{zone}: {spelled}")
            }
        };
        // A query's dates are checked against the local time that was meant, so that stays in the input.
        let step = match &lines[..] {
            _ if context.service.is_utc_only() => Step::Leeway(Leeway { split: lines.len() > 1, ..leeway }),
            [line] => to_line(line, context),
            _ => return None,
        };
        Some(Offer { title: title.into(), promise, step })
    };
    sides.iter().filter_map(offer).collect()
}
