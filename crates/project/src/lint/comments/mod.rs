//! `contradicts-comment`: holds a schedule against what its author wrote beside it.

mod beside;
mod claims;
mod truth;

use chrono::{DateTime, Utc};
use cronvoy_core::job::Field;
use cronvoy_core::rules::{Context, Finding, Rule};
use cronvoy_core::schedule::convert::{self, To};
use cronvoy_core::schedule::{parse, sentence};
use cronvoy_scan::PlacedJob;

/// What the jobs that were read together say about whom a text belongs to.
#[derive(Clone, Copy)]
pub(super) struct Company {
    is_alone: bool,
    has_environments: bool,
}

impl Company {
    pub(super) fn of(jobs: &[PlacedJob]) -> Self {
        Self {
            is_alone: jobs.len() == 1,
            has_environments: jobs.iter().any(|placed| placed.var_file().is_some()),
        }
    }
}

pub(super) fn check(placed: &PlacedJob, company: Company, now: DateTime<Utc>) -> Option<Finding> {
    // A builder's job is held against what it was asked for, whatever parts or guard deliver that.
    let job = placed.asked.as_deref().unwrap_or(&placed.job);
    job.schedule.text()?;
    beside::texts(placed, job, company).into_iter().find_map(|beside| {
        let mut claims = claims::of(&beside.text);
        truth::drop_times_of_no_zone(&mut claims, &beside.text);
        if claims.is_empty() {
            return None;
        }
        let context = Context::new(job, now);
        let timing = context.timing_or_utc().filter(|_| !context.is_ambiguous())?;
        // Whatever reads an unclaimed schedule may have a zone, unless its author counts in UTC.
        let has_hidden_zone =
            job.time_zone.is_unresolved() && !(placed.unclaimed && beside.text.contains("UTC"));
        let runs = truth::Runs::new(&context, &beside.text, &claims, has_hidden_zone)?;
        // "Hourly in production, daily elsewhere" is right if either is.
        let is_false = |claim: &&claims::Claim| {
            claims.iter().filter(|other| other.is_like(claim)).all(|other| !runs.bear_out(other))
        };
        let claim = claims.iter().find(is_false)?;
        let mut real = sentence::describe(timing.schedule);
        real[..1].make_ascii_lowercase();
        let zone = context.zone.as_ref().map(|zone| format!(" ({})", zone.name())).unwrap_or_default();
        let message = format!("{} says \"{}\", but it runs {real}{zone}", beside.name, claim.quote);
        let finding = Rule::ContradictsComment.finding(Field::Schedule, message);
        Some(match as_schedule(&beside.text, &context) {
            Some(line) => finding.help(format!("if the text is right, write `{line}`")).suggest(line),
            None => finding.help("change whichever is wrong"),
        })
    })
}

/// The line that the whole text stands for, if it leaves nothing open.
fn as_schedule(text: &str, context: &Context<'_>) -> Option<String> {
    let said = parse::parse(text.trim(), context.service).ok().filter(|said| said.assumptions.is_empty())?;
    let zone = context.timing_or_utc()?.zone;
    said.zone_name(text.trim()).is_none_or(|name| name.eq_ignore_ascii_case(zone.name())).then_some(())?;
    let format = if context.parsed()?.format.is_words() { To::Groc } else { To::Cron };
    let lines = convert::for_service(said.timing(zone), context.service, format, context.now).ok()?.lines;
    <[String; 1]>::try_from(lines).ok().map(|[line]| line)
}
