//! `cronvoy bq backfill`: the command that runs a scheduled query again for past times.

use std::path::PathBuf;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use clap::Args as _;
use cronvoy_core::schedule::{Service, Zone, words};
use cronvoy_project::backfill::{self, Backfill};
use cronvoy_project::deployed::{Scope, saved};

use super::Outcome;
use super::schedule::other_zone;
use super::suggesting::ZONES;
use super::time::Time;
use crate::clients::google;
use crate::output::terminal::{self, BOLD, DIM, escaped, fold, section};

const RUNS_SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// The scheduled query's display name, or its resource name
    name: String,
    /// Look in this saved output of `bq ls --transfer_config --format=json` (- for standard input)
    #[arg(value_name = "FILE")]
    listing: Option<PathBuf>,
    /// The first time or date to run for
    #[arg(long, value_name = "TIME")]
    from: Time,
    /// The last time or date to run for; it is included
    #[arg(long, value_name = "TIME")]
    to: Time,
    /// The zone of those two
    #[arg(long, value_name = "ZONE", default_value = "UTC", value_parser = ZONES, hide_possible_values = true)]
    pub time_zone: String,
    /// Where to look (repeatable)
    #[arg(long, value_name = "LOCATION", default_values = ["US", "EU"])]
    location: Vec<String>,
    /// The project [default: bq's own]
    #[arg(long, visible_alias = "project-id", alias = "project_id", value_name = "PROJECT")]
    project: Option<String>,
}

pub fn command() -> clap::Command {
    Args::augment_args(clap::Command::new("backfill"))
        .about("Show the runs of a scheduled query for past days, and print the command that starts them")
        .after_help("Example:\n  cronvoy bq backfill rollup --from 2026-12-01 --to 2026-12-07 --location EU")
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    let Some(zone) = other_zone(&args.time_zone) else { return Ok(Outcome::Failed) };
    let (from, to) = (args.from.first(&zone)?, args.to.last(&zone)?);
    let scope = Scope { location: args.location.clone(), project: None, only: Some(Service::BigQuery) };
    let (transfers, place) = match &args.listing {
        Some(path) => (
            saved::read_saved(path)?.context("that file is not a listing of transfers")?,
            "this listing".into(),
        ),
        None => (
            google::list(&scope, args.project.as_deref())?,
            words::join(&args.location, "or") + " (see `--location`)",
        ),
    };
    let planned =
        backfill::find(&transfers, &args.name, &place).and_then(|found| Backfill::new(found, from, to, now));
    let Ok(planned) = planned.inspect_err(|cause| terminal::error(cause)) else { return Ok(Outcome::Failed) };
    terminal::remark(&render(&planned, &zone));
    terminal::print_exact(&(planned.command.to_lines("") + "\n"))?;
    Ok(Outcome::Done)
}

fn render(planned: &Backfill, zone: &Zone) -> String {
    let line = |(time, table): &(i64, Option<String>)| {
        let table = table.as_ref().map(|table| format!("   {}", escaped(table))).unwrap_or_default();
        format!("{} {}{table}", words::stamp(zone.at(*time)), zone.name())
    };
    let runs = &planned.runs;
    let mut lines: Vec<String> = runs.iter().take(RUNS_SHOWN).map(line).collect();
    if runs.len() > RUNS_SHOWN {
        lines.extend(
            (runs.len() > RUNS_SHOWN + 1)
                .then(|| format!("… {} more …", words::grouped((runs.len() - RUNS_SHOWN - 1) as u64))),
        );
        lines.extend(runs.last().map(line));
    }
    let label = if runs.is_empty() { String::new() } else { words::count(runs.len() as u64, "run") };
    let remarks = section("Know this", planned.remarks.iter().map(|remark| fold(remark, 87)));
    format!("{BOLD}{}{BOLD:#} {DIM}(UTC){DIM:#}\n{}{remarks}\n", planned.sentence, section(&label, lines))
}
