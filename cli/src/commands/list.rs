//! `cronvoy list`.

use std::io;
use std::io::Write;

use anyhow::Result;
use chrono::{DateTime, Utc};
use cronvoy_core::builder::meaning_of_whole;
use cronvoy_core::job::formats::rest::Attempt;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::job::{Field, Job, Value};
use cronvoy_core::rules::Context;
use cronvoy_core::rules::explain::rfc3339_utc;
use cronvoy_core::schedule::{Service, sentence};
use cronvoy_project::deployed::{Deployed, health};
use cronvoy_project::files::{environment_name, shown};
use cronvoy_scan::{Action, PlacedJob};
use serde::Serialize;

use super::Outcome;
use super::sources::Sources;
use crate::output::terminal::{BOLD, DIM, Format, RED};
use crate::output::{count, name_skipped, one_line, terminal, write_array, write_out};

/// A longer cell is printed whole, but doesn't widen its column for every other row.
const MAX_COLUMN: usize = 40;

pub const EXAMPLES: &str = "\
Examples:
  cronvoy list infra --format json
  cronvoy list --deployed --location us-central1 --location US";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// How to print the jobs
    #[arg(long, default_value = "text")]
    format: Format,
}

/// A job, and its source if it has one.
#[derive(Clone, Copy)]
struct Entry<'a> {
    job: &'a Job,
    placed: Option<&'a PlacedJob>,
    deployed: Option<&'a Deployed>,
    secrets: &'a Secrets,
}

#[derive(Serialize)]
struct Record<'a> {
    file: Option<String>,
    line: Option<usize>,
    name: Option<String>,
    service: &'static str,
    location: Option<&'a str>,
    schedule: Option<String>,
    time_zone: Option<&'a str>,
    sentence: Option<String>,
    /// The schedule is set, but its value cannot be known.
    unresolved: bool,
    /// Where the schedule's literal is.
    schedule_file: Option<String>,
    schedule_line: Option<usize>,
    var_file: Option<String>,
    /// The `[env.NAME]` tables of its jobs file that give this job.
    environments: Vec<String>,
    last_attempt: Option<String>,
    /// `succeeded` or `failed`.
    last_result: Option<&'static str>,
    /// The name of a failure's code, such as `NOT_FOUND`.
    last_error: Option<&'static str>,
    paused: bool,
    example: bool,
    update: bool,
    inactive: bool,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    let loaded = args.sources.load_checked()?;
    let scan = loaded.scan_with(|workspace| workspace.jobs_and_unclaimed(now))?.as_written();
    let secrets = &scan.secrets;
    let placed = scan.jobs.iter().map(|placed| Entry {
        job: &placed.job,
        placed: Some(placed),
        deployed: None,
        secrets,
    });
    let entries: Vec<_> = placed
        .chain(loaded.deployed().iter().map(|deployed| Entry {
            job: &deployed.job,
            placed: None,
            deployed: Some(deployed),
            secrets,
        }))
        .collect();
    print(&entries, args.format, now)?;
    name_skipped(&scan.skipped);
    Ok(Outcome::Done)
}

fn print(entries: &[Entry], format: Format, now: DateTime<Utc>) -> Result<()> {
    write_out(|out| match format {
        Format::Text => table(out, entries, now),
        Format::Json => write_array(out, entries.iter().map(|entry| entry.record(now))),
    })?;
    let unresolved = entries.iter().filter(|entry| entry.is_unresolved()).count();
    terminal::remark(&match (entries.len(), unresolved) {
        (0, _) => "No jobs found.\n".to_owned(),
        (all, 0) => format!("{}.\n", count(all, "job")),
        (all, _) => format!("{}; the source doesn't give the schedule of {unresolved}.\n", count(all, "job")),
    });
    Ok(())
}

impl<'a> Entry<'a> {
    fn is(self, test: impl Fn(&PlacedJob) -> bool) -> bool {
        self.placed.is_some_and(test)
    }

    fn service(self) -> &'static str {
        if self.is(|placed| placed.unclaimed) { "unknown" } else { self.job.service.id() }
    }

    /// The sentence, unless the service would not run the schedule as cronvoy reads it.
    fn runs(self, context: &Context) -> Option<String> {
        let is_refused = !self.is(|placed| placed.unclaimed) && has_error(context);
        Some(sentence::describe(&context.parsed().filter(|_| !is_refused)?.schedule))
    }

    fn is_unresolved(self) -> bool {
        self.placed.map_or(self.job.schedule.is_unresolved(), PlacedJob::is_unchecked)
    }

    fn name(self) -> Option<String> {
        self.placed.map_or(self.job.name.text(), PlacedJob::name).map(|name| self.secrets.hide(name))
    }

    fn schedule(self) -> Option<String> {
        self.job.schedule.text().map(|schedule| self.secrets.hide(schedule))
    }

    fn record(self, now: DateTime<Utc>) -> Record<'a> {
        let literal = self
            .placed
            .filter(|placed| placed.job.schedule.text().is_some())
            .and_then(|placed| placed.place_of(Field::Schedule, None));
        let environments = self.placed.into_iter().flat_map(|placed| &placed.environments);
        let result = self.deployed.and_then(|deployed| deployed.last_result.as_ref());
        Record {
            file: self.placed.map(|placed| shown(placed.place.path())),
            line: self.placed.map(|placed| placed.place.start().line),
            name: self.name(),
            service: self.service(),
            location: self.job.location.text(),
            schedule: self.schedule(),
            time_zone: self
                .job
                .time_zone
                .text()
                .or(self.job.implied_zone.filter(|_| self.job.time_zone.is_absent())),
            sentence: self.runs(&Context::new(self.job, now)),
            unresolved: self.is_unresolved(),
            schedule_file: literal.as_ref().map(|place| shown(place.path())),
            schedule_line: literal.map(|place| place.start().line),
            var_file: self.placed.and_then(PlacedJob::var_file).map(|file| shown(&file.path)),
            environments: environments.filter(|each| each.file().is_none()).map(environment_name).collect(),
            last_attempt: self.deployed.and_then(|deployed| deployed.last_attempt).map(rfc3339_utc),
            last_result: result
                .map(|result| if *result == Attempt::Succeeded { "succeeded" } else { "failed" }),
            last_error: if let Some(Attempt::Failed { code, .. }) = result {
                health::code_name(*code)
            } else {
                None
            },
            paused: self.job.paused.is_on(),
            example: self.is(|placed| placed.example),
            update: self.is(|placed| placed.action != Action::Defines),
            inactive: self.is(|placed| placed.inactive),
        }
    }

    /// The cells that are lined up: line, service, name and schedule.
    fn cells(self) -> [String; 4] {
        let line = self.placed.map(|placed| placed.place.start().line.to_string()).unwrap_or_default();
        let schedule = self.schedule().unwrap_or(if self.is_unresolved() { "?" } else { "-" }.into());
        let name = terminal::escaped(self.name().as_deref().unwrap_or("-").trim());
        [line, self.service().into(), name, one_line(schedule.trim())]
    }

    fn description(self, now: DateTime<Utc>) -> String {
        let context = Context::new(self.job, now);
        let when = match (self.runs(&context), &self.job.schedule) {
            (Some(sentence), _) => format!("{}{}", sentence.trim_end_matches('.'), zone(&context)),
            _ if self.is_unresolved() => "Not checked: the source doesn't give the value".to_owned(),
            _ if self.is(|placed| placed.unclaimed) => "Its runs depend on what reads it".to_owned(),
            (None, Value::Given(_)) if has_error(&context) => {
                "Not valid as written: see `cronvoy lint`".to_owned()
            }
            (None, Value::Given(_)) => "Valid there, but cronvoy cannot list its runs".to_owned(),
            (None, Value::Unresolved) => "Keeps its schedule".to_owned(),
            (None, Value::Absent) if self.job.manual_only.is_on() => "Only when started by hand".to_owned(),
            (None, Value::Absent) if self.job.is_query() => {
                "No schedule, so every 24 hours from its creation".to_owned()
            }
            (None, Value::Absent) => "No schedule".to_owned(),
        };
        let record = self.record(now);
        let flags = [
            (record.paused, "paused"),
            (record.schedule.is_some() && self.job.manual_only.is_on(), "automatic runs off"),
            (record.example, "example"),
            (record.update, "update"),
            (record.inactive, "not created with these variables"),
        ];
        let marks: Vec<_> = flags
            .into_iter()
            .filter(|flag| flag.0)
            .map(|flag| flag.1.to_owned())
            .chain(self.job.fault.text().map(|state| state.to_lowercase().replace('_', " ")))
            .chain(record.var_file)
            .chain(record.environments)
            .collect();
        let marks = if marks.is_empty() {
            String::new()
        } else {
            format!(" {DIM}[{}]{DIM:#}", one_line(&marks.join(", ")))
        };
        let style = if record.last_result == Some("failed") { RED } else { DIM };
        let attempt = self
            .deployed
            .and_then(health::last_attempt)
            .map(|attempt| format!("; {style}{attempt}{style:#}"));
        let whole = meaning_of_whole(self.job).map(|whole| format!(". {whole}")).unwrap_or_default();
        one_line(&(when + &whole)) + &marks + &attempt.unwrap_or_default()
    }
}

fn has_error(context: &Context) -> bool {
    context.findings().iter().any(|finding| finding.is_error() && finding.field == Field::Schedule)
}

fn zone(context: &Context) -> String {
    match &context.zone {
        Some(zone) if context.sets_cron_tz() => {
            format!(" ({} with cronie, else the host's zone)", zone.name())
        }
        Some(zone) => format!(" ({})", zone.name()),
        None if context.zone_is_wrong => " (zone not valid)".to_owned(),
        None if context.job.time_zone.is_unresolved() => " (zone not known)".to_owned(),
        None if context.service == Service::Composer => " (Airflow's default zone)".to_owned(),
        None => " (the host's zone)".to_owned(),
    }
}

fn table(out: &mut dyn Write, entries: &[Entry], now: DateTime<Utc>) -> io::Result<()> {
    // A job's file or, if it is deployed, its location.
    let group = |entry: &Entry| {
        entry.placed.map(|placed| placed.place.path().to_owned()).ok_or_else(|| entry.job.location.clone())
    };
    for (index, in_file) in entries.chunk_by(|a, b| group(a) == group(b)).enumerate() {
        let heading = one_line(&match group(&in_file[0]) {
            Ok(path) => shown(&path),
            Err(location) => format!("Deployed in {}", location.text().unwrap_or_default()),
        });
        writeln!(out, "{}{BOLD}{heading}{BOLD:#}", if index == 0 { "" } else { "\n" })?;
        let mut widths = [0; 4];
        for entry in in_file {
            for (width, cell) in widths.iter_mut().zip(entry.cells()) {
                *width = cell.chars().count().clamp(*width, MAX_COLUMN);
            }
        }
        for entry in in_file {
            let ([line, service, name, schedule], [a, b, c, d]) = (entry.cells(), widths);
            writeln!(
                out,
                "  {DIM}{line:>a$}  {service:b$}{DIM:#}  {name:c$}  {schedule:d$}  {}",
                entry.description(now)
            )?;
        }
    }
    Ok(())
}
