//! From the schedule that was asked for to those of the jobs that deliver it.

use chrono::DateTime;

use super::refusal::{Refusal, ask_for, refuse};
use super::{Form, run_date};
use crate::job::{Field, Job, Text, Value};
use crate::rules::schedule::too_frequent;
use crate::rules::{Context, Finding, Rule};
use crate::schedule::convert::{self, Conversion, Delivery, Fidelity, Line, NoEquivalent, Side};
use crate::schedule::parse::{DepartureKind, Stance};
use crate::schedule::zone::UTC;
use crate::schedule::{sentence, words};

/// The most characters in a description.
const LONGEST_DESCRIPTION: usize = 499;

/// The schedule as its service will take it: as written if that is documented, else converted.
#[doc(hidden)]
pub fn fit(context: &Context<'_>) -> Result<Delivery, NoEquivalent> {
    let (Some(parsed), Some(order)) = (context.parsed(), context.order(context.service)) else {
        return Err("the schedule or its zone cannot be read".to_owned().into());
    };
    let service = context.service;
    let body = context.text[parsed.body.clone()].split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let is_around_body = |kind| {
        matches!(kind, DepartureKind::ZonePrefix | DepartureKind::ZoneSuffix | DepartureKind::ExtraText)
    };
    let is_taken = parsed.departures.iter().all(|departure| {
        is_around_body(departure.kind) || departure.kind.stance(service) == Stance::Accepted
    });
    let stays_in_zone = !service.is_utc_only() || context.is_in_utc();
    if parsed.format_suits(service) && stays_in_zone && is_taken {
        return Ok(Conversion::exact(vec![body]).in_zone(order.zone));
    }
    order.unguarded()
}

/// What may be done where no one job has a schedule's runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Leeway {
    pub split: bool,
    pub guard: bool,
    pub approximate: Option<Side>,
}

impl Leeway {
    pub fn of(form: &Form) -> Self {
        let approximate = match form.raw("approximate") {
            Some("earlier") => Some(Side::Earlier),
            Some("later") => Some(Side::Later),
            other => other.map(|_| Side::Nearest),
        };
        let guard =
            form.raw("guard").is_some_and(|language| !form.kind.is_scheduler() || !language.is_empty());
        Self { split: form.has("split"), guard, approximate }
    }

    /// The result may have several lines even without `split`.
    pub fn deliver(self, context: &Context<'_>) -> Result<Delivery, NoEquivalent> {
        match (fit(context), self.approximate, context.order(context.service)) {
            (Ok(delivery), ..) if delivery.lines.len() == 1 || self.split => Ok(delivery),
            // A guard reads the clock of a zone, which has to be known.
            (_, _, Some(order)) if self.guard && context.zone.is_some() => order.guarded(),
            (Err(_), Some(side), Some(order)) => convert::approximate(order.request(order.formats[0]), side)
                .map(|nearest| nearest.in_zone(order.zone)),
            (result, ..) => result,
        }
    }
}

pub(super) fn deliver(form: &Form, context: &Context<'_>) -> Result<Delivery, Refusal> {
    if form.has("approximate") && form.has("guard") {
        return refuse(Field::Target, "give `--guard` or `--approximate`, not both", "");
    }
    let delivery = match Leeway::of(form).deliver(context) {
        Ok(delivery) => delivery,
        Err(failure) if context.service.is_utc_only() && !context.is_in_utc() => {
            let message =
                format!("BigQuery runs in UTC, where this schedule has no equivalent: {}", failure.reason);
            return Err(Box::new(Rule::UtcOnly.finding(Field::Schedule, message)));
        }
        Err(failure) => {
            return refuse(
                Field::Schedule,
                format!("{} has no documented form for this schedule: {}", context.service, failure.reason),
                "",
            );
        }
    };
    if delivery.lines.len() > 1 && !form.has("split") {
        let spelled = delivery.spelled(context.zone.as_ref().unwrap_or(&UTC).name());
        return ask_for(
            &["split"],
            Field::Schedule,
            format!("this schedule needs {} jobs: {spelled}", delivery.lines.len()),
        );
    }
    Ok(delivery)
}

pub(super) fn findings(context: &Context<'_>, delivery: &Delivery) -> Vec<Finding> {
    let warning = |message: String| Rule::InexactCommand.finding(Field::Schedule, message);
    let mut findings = run_date::check(context, delivery);
    if delivery.lines.len() > 1 {
        findings.push(warning(format!(
            "these are {} separate jobs, so a slow run of one may overlap a run of another",
            delivery.lines.len()
        )));
    }
    if delivery.guard.is_some() && !context.job.is_transfer() {
        findings.push(warning("the job runs too often until the guard is in place in what it calls".into()));
    }
    if let (Fidelity::Approximate, Some(difference)) = (delivery.fidelity, &delivery.difference) {
        findings.push(warning(format!("this is an approximation: {difference}")));
        // It may also have come closer together than the service allows.
        let too_close = |line: &Line| {
            too_frequent::check(&Context::new(
                &Job { schedule: line.schedule.as_str().into(), ..context.job.clone() },
                DateTime::UNIX_EPOCH,
            ))
        };
        findings.extend(delivery.lines.iter().find_map(too_close));
    }
    findings
}

#[doc(hidden)]
pub fn one_job_a_line(job: &Job, context: &Context<'_>, lines: &[Line]) -> Vec<Job> {
    let names_zone =
        context.zone_setting().is_some() || context.zone_in_text().is_some() || job.implied_zone.is_some();
    let own_zone = context.zone.as_ref().unwrap_or(&UTC).name();
    let job_for = |(index, line): (usize, &Line)| Job {
        name: job.name.clone().map(|name| {
            if lines.len() == 1 { name } else { Text::format(&format!("{{}}-{}", index + 1), &[&name]) }
        }),
        schedule: line.schedule.as_str().into(),
        time_zone: match job.service {
            service if service.is_utc_only() => Value::Absent,
            _ if job.time_zone.is_unresolved() => job.time_zone.clone(),
            _ if !names_zone && line.time_zone == own_zone => "Etc/UTC".into(),
            _ => line.time_zone.into(),
        },
        ..job.clone()
    };
    lines.iter().enumerate().map(job_for).collect()
}

/// Whether a job's description marks it as one of a split.
#[doc(hidden)]
pub fn is_part(job: &Job) -> bool {
    let is_lead =
        |text: &str| matches!(text.split(' ').take(5).collect::<Vec<_>>()[..], ["Part", _, "of", _, "of:"]);
    job.description.text().is_some_and(|text| text.split(" | ").any(is_lead))
}

/// What a builder wrote about the whole, in a job that is a part of it or has a guard.
#[doc(hidden)]
pub fn meaning_of_whole(job: &Job) -> Option<String> {
    let script = job.sql.text().and_then(|sql| sql.strip_prefix("-- ")?.split_once('\n'));
    let guarded = script.filter(|(_, rest)| rest.starts_with("IF ") && rest.ends_with("END;\nEND IF;\n"));
    let last = job.description.text().and_then(|text| text.rsplit(" | ").next());
    let described = last.filter(|text| is_part(job) || text.starts_with("With its guard: "));
    described.map(String::from).or(guarded.map(|(meaning, _)| format!("With its guard: {meaning}")))
}

/// Has each job's description say what the whole means, where its own schedule does not show that.
pub(super) fn describe_the_whole(jobs: &mut [Job], context: &Context<'_>, delivery: &Delivery) {
    let Some(timing) = context.timing().filter(|_| !context.job.is_transfer()) else { return };
    let (count, zone) = (jobs.len(), timing.zone.name());
    for (index, (job, line)) in jobs.iter_mut().zip(&delivery.lines).enumerate() {
        let lead = match (count, &delivery.guard) {
            (1, None) if line.time_zone == zone => continue,
            (1, None) => "Runs".into(),
            (1, Some(_)) => "With its guard".into(),
            _ => format!("Part {} of {count} of", index + 1),
        };
        let own = job.description.given().map_or_else(Text::default, |own| Text::format("{} | ", &[own]));
        let room = LONGEST_DESCRIPTION.saturating_sub(own.shown().chars().count());
        let mut whole = format!("{lead}: {} ({zone})", sentence::describe(timing.schedule));
        if whole.len() > room {
            whole = words::shortened(&whole, room);
        }
        if !whole.is_empty() && !job.description.is_unresolved() {
            job.description = Value::Given(Text::format("{}{}", &[&own, &whole.as_str().into()]));
        }
    }
}
