//! From a form to a command that creates exactly the job asked for, or to the reasons why not.

mod choices;
pub mod flags;
mod form;
mod google_api;
mod guarded_query;
mod identifiers;
pub mod jobs_file;
mod of_job;
mod pasted;
pub(crate) mod refusal;
pub(crate) mod run_date;
mod scheduler_job;
#[doc(hidden)]
mod summary;
mod tables;
mod task;
mod timing;
mod transfer_job;

#[doc(hidden)]
pub use choices::{all_runs_of, describe_in_utc, for_scheduler};
use chrono::{DateTime, Utc};
pub use form::{Builder, File, Form, list_items};
#[doc(hidden)]
pub use identifiers::PLACEHOLDERS;
#[doc(hidden)]
pub use pasted::{Pasted, read_command};
use refusal::{Refusal, refuse};
#[doc(hidden)]
pub use summary::{Summary, TWICE_MAKES_TWO, Timeline};
#[doc(hidden)]
pub use timing::{Leeway, fit, is_part, meaning_of_whole, one_job_a_line};

use crate::job::formats::{Command, bq, gcloud, terraform};
use crate::job::{Field, Job, Value};
use crate::rules;
use crate::rules::{Context, Finding, Rule, Severity};
use crate::schedule::convert::Fidelity;
use crate::schedule::few::Few;
use crate::schedule::guard::Language;

/// What [`build`] made of a form.
#[derive(Clone, Debug, Default)]
pub struct Built {
    /// What to paste. `None` if any finding is an error, or the form leaves a part of the job unknown.
    pub text: Option<String>,
    /// The code that has to go into what a Cloud Scheduler job calls, where the job runs too often without it.
    pub guard: Option<String>,
    /// The jobs that it creates.
    pub jobs: Vec<Job>,
    /// The plain commands among the text, for running without a shell.
    pub commands: Vec<Command>,
    /// The job as it was asked for, which the findings' spans refer to.
    pub asked: Job,
    /// The gravest first.
    pub findings: Vec<Finding>,
    #[doc(hidden)]
    pub summary: Option<Summary>,
    /// Other `cronvoy` commands that would work, where this one does not.
    pub choices: Vec<Choice>,
    /// The jobs' runs are near to those that were asked for, and not the same.
    pub is_approximate: bool,
    is_reshaped: bool,
    /// The form with the dates put right that the move to UTC would make wrong.
    redated: Option<Choice>,
}

impl Built {
    #[doc(hidden)]
    pub fn refused(error: Finding) -> Self {
        Self { findings: vec![error], ..Self::default() }
    }
}

/// Another way to get the job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// What it would do.
    pub description: String,
    /// What to ask for.
    pub form: Form,
}

impl Choice {
    /// The `cronvoy` command that asks for it.
    pub fn command(&self) -> String {
        self.form.to_command().to_line()
    }
}

/// The command that creates exactly the job that a form asks for, or the findings that stand in its way.
///
/// ```
/// use cronvoy_core::{Form, Builder, build};
///
/// let form = Form::new(Builder::Http, "sync")
///     .with("schedule", "every weekday at 9am")
///     .with("location", "us-central1")
///     .with("uri", "https://example.com/sync");
/// let command = build(&form, "2027-01-02T00:00:00Z".parse()?).text.unwrap();
/// assert!(command.starts_with("gcloud scheduler jobs create http sync") && command.contains("'0 9 * * 1-5'"));
/// # Ok::<(), chrono::ParseError>(())
/// ```
pub fn build(form: &Form, now: DateTime<Utc>) -> Built {
    let mut built = attempt(form, now);
    if built.findings.iter().any(Finding::is_error) {
        choices::add_to(&mut built, form, now);
    }
    built
}

fn attempt(form: &Form, now: DateTime<Utc>) -> Built {
    let mut built = Built::default();
    let result = form.check().and_then(|()| match form.kind {
        Builder::Task => task::build(form, now, &mut built),
        _ => build_job(form, now, &mut built),
    });
    built.findings.extend(result.err().map(|refusal| *refusal));
    built.findings.order_by(|finding| std::cmp::Reverse(finding.severity));

    if built.findings.iter().any(Finding::is_error) {
        built = Built {
            asked: built.asked,
            findings: built.findings,
            redated: built.redated,
            ..Built::default()
        };
    }
    built
}

fn build_job(form: &Form, now: DateTime<Utc>, built: &mut Built) -> Result<(), Refusal> {
    let job = if form.kind.is_scheduler() { scheduler_job::read(form)? } else { transfer_job::read(form)? };
    built.asked = job.clone();
    let context = Context::new(&built.asked, now);
    built.findings = context.findings();
    if !context.is_ambiguous() && !context.has_two_zones() {
        built.findings.retain(|finding| !is_settled_by_writing(finding, &context, form));
    }
    // An end time that has passed is only worth a note in a file, but a new job with one would never run.
    built
        .findings
        .iter_mut()
        .filter(|finding| finding.field == Field::EndTime)
        .for_each(|finding| finding.severity = Severity::Error);
    built.findings.extend(rules::job::json_content_type::check_nearly_json(&job));
    built.findings.extend(identifiers::check(&job)?);
    if built.findings.iter().any(Finding::is_error) {
        return Ok(());
    }

    // A transfer's times depend on the zone that they are moved from.
    if job.is_transfer() && job.time_zone.is_unresolved() {
        built.jobs = vec![Job {
            schedule: job.schedule.clone().and_then(|_| Value::Unresolved),
            time_zone: Value::Absent,
            ..job
        }];
        return Ok(());
    }
    let delivery = context.parsed().map(|_| timing::deliver(form, &context)).transpose()?;
    built.jobs = vec![job.clone()];
    if let Some(delivery) = &delivery {
        built.findings.extend(timing::findings(&context, delivery));
        built.redated = run_date::redate(form, &context, delivery);
        built.is_reshaped = delivery.is_reshaped;
        built.is_approximate = delivery.fidelity == Fidelity::Approximate;
        let mut each = job.clone();
        match (&delivery.guard, form.raw("guard").and_then(Language::from_id)) {
            (Some(guard), Some(language)) => built.guard = Some(guard.write(language)),
            (Some(guard), None) => each.sql = guarded_query::wrapped_sql(&job, guard)?,
            (None, _) => {}
        }
        built.jobs = one_job_a_line(&each, &context, &delivery.lines);
        timing::describe_the_whole(&mut built.jobs, &context, delivery);
        // The number of the last part may make the name too long.
        built
            .findings
            .extend(built.jobs.last().and_then(|last| rules::job::job_name::check(&Context::new(last, now))));
    }
    if job.unknown_fields().next().is_some() {
        return Ok(());
    }
    let body_file = form.raw("message-body-from-file");
    built.text = Some(match (form.raw("as") == Some("terraform"), form.has("upsert")) {
        (true, true) => return refuse(Field::Target, "give `--as terraform` or `--upsert`, not both", ""),
        (true, false) => {
            let mut file = terraform::File::default();
            built.jobs.iter().try_for_each(|job| file.add(job))?;
            file.render()
        }
        (false, true) => {
            let scripts = built.jobs.iter().map(|job| gcloud::upsert(job, body_file));
            scripts.collect::<Result<Vec<_>, _>>()?.join(" &&\n")
        }
        (false, false) => {
            let create = |job| {
                if form.kind.is_scheduler() { gcloud::create(job, body_file) } else { bq::create(job) }
            };
            built.commands = built.jobs.iter().map(create).collect::<Result<_, _>>()?;
            built.commands.iter().map(|command| command.to_lines("")).collect::<Vec<_>>().join("\n\n")
        }
    });
    built.summary = Some(summary::of(form, &context, delivery.as_ref(), &built.jobs));
    Ok(())
}

/// Findings that do not hold for the job as it will be written.
fn is_settled_by_writing(finding: &Finding, context: &Context<'_>, form: &Form) -> bool {
    let about_local_clocks = [Rule::SkippedByDst, Rule::RepeatedByDst, Rule::ShiftedByDst];
    let fixed_value = finding.fix.as_ref().map(|fix| fix.value.as_str());
    let is_zone_spelling = finding.field == Field::TimeZone
        && fixed_value.is_some()
        && fixed_value == context.zone.as_ref().map(|zone| zone.name());
    finding.rule.is_about_spelling()
        || is_zone_spelling
        || context.service.is_utc_only() && !form.has("guard") && about_local_clocks.contains(&finding.rule)
}
