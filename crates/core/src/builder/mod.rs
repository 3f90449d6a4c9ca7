//! From a form to a command that creates exactly the job asked for, or to the reasons why not.

mod choices;
pub mod flags;
mod form;
mod google_api;
pub(crate) mod refusal;
pub(crate) mod run_date;
mod scheduler_job;
#[doc(hidden)]
mod summary;
mod tables;
mod task;
mod transfer_job;

use chrono::{DateTime, Utc};
pub use form::{Builder, File, Form};
use refusal::{Refusal, ask_for, refuse};
#[doc(hidden)]
pub use summary::{Summary, TWICE_MAKES_TWO, Timeline};

use crate::job::formats::{Command, bq, gcloud, terraform};
use crate::job::{Field, Job, Text, Value};
use crate::rules;
use crate::rules::schedule::too_frequent;
use crate::rules::{Context, Finding, Remedy, Rule, Severity};
use crate::schedule::convert::{Conversion, Fidelity, Side, To};
use crate::schedule::parse::{DepartureKind, Format, Stance};
use crate::schedule::{convert, words};

/// What [`build`] made of a form.
#[derive(Clone, Debug, Default)]
pub struct Built {
    /// What to paste. `None` if any finding is an error, or the form leaves a part of the job unknown.
    pub text: Option<String>,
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
    is_reshaped: bool,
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
    let is_about_timing = |finding: &&mut Finding| finding.is_error() && finding.field == Field::Schedule;
    if built.asked.is_transfer()
        && let Some(finding) = built.findings.iter_mut().find(is_about_timing)
        && let Some(zone) = Context::new(&built.asked, now).timing().map(|timing| timing.zone.clone())
    {
        built.choices = choices::approximations(form, &zone, now);
        match choices::through_scheduler(form, now) {
            Ok(choice) => built.choices.push(choice),
            Err(obstacle) if form.kind == Builder::Query => {
                let help =
                    format!("`cronvoy scheduler bigquery` has no such limit on its schedule, but {obstacle}");
                if finding.help.is_none() || matches!(finding.remedy, Some(Remedy::ThroughScheduler(_))) {
                    *finding = finding.clone().help(help);
                }
            }
            Err(_) => {}
        }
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
    built.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));

    if built.findings.iter().any(Finding::is_error) {
        built = Built { asked: built.asked, findings: built.findings, ..Built::default() };
    }
    built
}

fn build_job(form: &Form, now: DateTime<Utc>, built: &mut Built) -> Result<(), Refusal> {
    let job = if form.kind.is_scheduler() { scheduler_job::read(form)? } else { transfer_job::read(form)? };
    built.asked = job.clone();
    let context = Context::new(&built.asked, now);
    built.findings = context.findings();
    if !context.is_ambiguous() && !context.zone_is_wrong {
        built.findings.retain(|finding| !is_settled_by_writing(finding, &context));
    }
    // An end time that has passed is only worth a note in a file, but a new job with one would never run.
    built
        .findings
        .iter_mut()
        .filter(|finding| finding.field == Field::EndTime)
        .for_each(|finding| finding.severity = Severity::Error);
    built.findings.extend(rules::job::json_content_type::check_nearly_json(&job));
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
    let conversion = context.parsed().map(|_| fit_schedule(form, &context)).transpose()?;
    built.jobs = vec![job.clone()];
    if let Some(conversion) = &conversion {
        built.findings.extend(conversion_findings(&context, conversion));
        built.is_reshaped = conversion.is_reshaped;
        built.jobs = one_job_a_line(&job, &context, &conversion.lines);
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
    built.summary = Some(summary::of(form, &context, conversion.as_ref(), &built.jobs));
    Ok(())
}

/// Findings that do not hold for the job as it will be written.
fn is_settled_by_writing(finding: &Finding, context: &Context<'_>) -> bool {
    let about_local_clocks = [Rule::SkippedByDst, Rule::RepeatedByDst, Rule::ShiftedByDst];
    let fixed_value = finding.fix.as_ref().map(|fix| fix.value.as_str());
    let is_zone_spelling = finding.field == Field::TimeZone
        && fixed_value.is_some()
        && fixed_value == context.zone.as_ref().map(|zone| zone.name());
    finding.rule.is_about_spelling()
        || is_zone_spelling
        || context.service.is_utc_only() && about_local_clocks.contains(&finding.rule)
}

/// The schedule as its service will take it: as written if that is documented, else converted.
#[doc(hidden)]
pub fn fit(context: &Context<'_>) -> Result<Conversion, convert::NoEquivalent> {
    let (Some(parsed), Some(timing)) = (context.parsed(), context.timing_or_utc()) else {
        return Err("the schedule or its zone cannot be read".to_owned().into());
    };
    let service = context.service;
    let body = context.text[parsed.body.clone()].split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let is_around_body = |kind| matches!(kind, DepartureKind::ZonePrefix | DepartureKind::ZoneSuffix);
    let stances = parsed
        .departures
        .iter()
        .filter(|departure| !is_around_body(departure.kind))
        .map(|departure| departure.kind.stance(service));
    let stays_in_zone = !service.is_utc_only() || context.is_in_utc();
    let stance = stances.max().unwrap_or(Stance::Accepted);
    if parsed.format_suits(service) && stays_in_zone && stance == Stance::Accepted {
        return Ok(Conversion::exact(vec![body]));
    }
    // Cloud Scheduler's console takes only cron.
    let preferred = if parsed.format == Format::Groc { To::Groc } else { To::Cron };
    convert::for_service(timing, service, preferred, context.now)
}

fn fit_schedule(form: &Form, context: &Context<'_>) -> Result<Conversion, Refusal> {
    let side = match form.raw("approximate") {
        Some("earlier") => Some(Side::Earlier),
        Some("later") => Some(Side::Later),
        other => other.map(|_| Side::Nearest),
    };
    let utc = crate::schedule::Zone::utc();
    let result = match (fit(context), side, context.timing()) {
        (Err(_), Some(side), Some(source)) => convert::approximate(
            convert::Request {
                source,
                to: To::Groc,
                to_zone: &utc,
                service: context.service,
                now: context.now,
            },
            side,
        ),
        (result, ..) => result,
    };
    let conversion = match result {
        Ok(conversion) => conversion,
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
    if conversion.lines.len() > 1 && !form.has("split") {
        let (count, spelled) =
            (conversion.lines.len(), words::join(conversion.lines.iter().map(words::quoted), "and"));
        return ask_for(&["split"], Field::Schedule, format!("this schedule needs {count} jobs: {spelled}"));
    }
    Ok(conversion)
}

fn conversion_findings(context: &Context<'_>, conversion: &Conversion) -> Vec<Finding> {
    let warning = |message: String| Rule::InexactCommand.finding(Field::Schedule, message);
    let mut findings =
        if context.service.is_utc_only() { run_date::check(context, conversion) } else { Vec::new() };
    if conversion.lines.len() > 1 {
        findings.push(warning(format!(
            "these are {} separate jobs, so a slow run of one may overlap a run of another",
            conversion.lines.len()
        )));
    }
    if let (Fidelity::Approximate, Some(difference)) = (conversion.fidelity, &conversion.difference) {
        findings.push(warning(format!("this is an approximation: {difference}")));
        // It may also have come closer together than the service allows.
        let too_close = |line: &String| {
            too_frequent::check(&Context::new(
                &Job { schedule: line.as_str().into(), ..context.job.clone() },
                DateTime::UNIX_EPOCH,
            ))
        };
        findings.extend(conversion.lines.iter().find_map(too_close));
    }
    findings
}

#[doc(hidden)]
pub fn one_job_a_line(job: &Job, context: &Context<'_>, lines: &[String]) -> Vec<Job> {
    let names_zone =
        context.zone_setting().is_some() || context.zone_in_text().is_some() || job.implied_zone.is_some();
    let zone = context.zone.as_ref().filter(|_| names_zone).map_or("Etc/UTC", |zone| zone.name());
    let job_for = |(index, line): (usize, &String)| Job {
        name: job.name.clone().map(|name| {
            if lines.len() == 1 { name } else { Text::format(&format!("{{}}-{}", index + 1), &[&name]) }
        }),
        schedule: line.as_str().into(),
        time_zone: match job.service {
            service if service.is_utc_only() => Value::Absent,
            _ if job.time_zone.is_unresolved() => job.time_zone.clone(),
            _ => zone.into(),
        },
        ..job.clone()
    };
    lines.iter().enumerate().map(job_for).collect()
}
