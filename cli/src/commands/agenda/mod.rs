//! `cronvoy agenda`: every job's runs in a period.

mod timeline;

use anyhow::{Result, anyhow, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::rules::explain::rfc3339;
use cronvoy_core::schedule::{DAY, Zone, duration, words};
use cronvoy_project::agenda::{self, Entry, Period};
use serde_json::json;

use super::Outcome;
use super::schedule::other_zone;
use super::sources::Sources;
use super::suggesting::ZONES;
use super::time::Time;
use crate::output::terminal::escaped;
use crate::output::{name_skipped, terminal, write_array, write_out};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy agenda --time-zone Europe/Berlin
  cronvoy agenda --from '2027-03-28 00:00' --period 6h --time-zone Europe/Berlin --format list
  cronvoy agenda --deployed --location us-central1 --period 7d";

const LONGEST_PERIOD: i64 = 366 * DAY;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// Show and read times in this zone
    #[arg(long, value_name = "ZONE", default_value = "UTC", value_parser = ZONES, hide_possible_values = true)]
    pub time_zone: String,
    /// Start at this time or date, in the past too [default: now]
    #[arg(long, value_name = "TIME")]
    from: Option<Time>,
    /// How far to look ahead, such as 6h or 7d
    #[arg(long, value_name = "DURATION", default_value = "24h")]
    period: String,
    /// Look ahead up to and including this time or date instead
    #[arg(long, value_name = "TIME", conflicts_with = "period")]
    until: Option<Time>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A timeline, with the busiest minutes and the cost
    #[default]
    Text,
    /// One run a line
    List,
    /// One record a run
    Json,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    let Some(zone) = other_zone(&args.time_zone) else {
        return Ok(Outcome::Failed);
    };
    let from = args.from.as_ref().map_or(Ok(now), |from| from.first(&zone))?.timestamp();
    let length = duration::parse(&args.period).map_err(|cause| anyhow!(cause))?.as_secs() as i64;
    let until = args
        .until
        .as_ref()
        .map_or(Ok(from + length - 1), |until| until.last(&zone).map(|time| time.timestamp()))?;
    ensure!(
        (0..=LONGEST_PERIOD).contains(&(until - from)),
        "the period must end after it starts, and within 366 days"
    );
    let period = from..=until;

    let loaded = args.sources.load_checked()?;
    let scan = loaded.scan(now)?.end_state();
    let entries = agenda::entries(&scan, loaded.deployed(), now);
    name_skipped(&scan.skipped);
    if entries.is_empty() {
        terminal::remark("No jobs found.\n");
    }
    match args.format {
        Format::Text if entries.is_empty() => {}
        Format::Text => terminal::print(&timeline::render(&entries, &period, &zone))?,
        format => list(&entries, &period, &zone, format)?,
    }
    Ok(Outcome::Done)
}

fn list(entries: &[Entry<'_>], period: &Period, zone: &Zone, format: Format) -> Result<()> {
    let mut runs = agenda::merged(entries, period).map(|(time, entry)| (zone.at(time), entry));
    let record = |(run, entry): (_, &Entry)| json!({ "time": rfc3339(run), "name": entry.name, "environments": entry.environments, "service": entry.context.service });
    write_out(|out| match format {
        Format::Json => write_array(out, runs.map(record)),
        _ => runs.try_for_each(|(run, entry)| {
            writeln!(out, "{} {}  {}", words::stamp(run), words::offset(run.offset), escaped(&entry.label()))
        }),
    })?;
    for (entry, reason) in entries.iter().filter_map(|entry| Some((entry, entry.runs(period).err()?))) {
        terminal::remark(&format!("Not listed: {} ({reason}).\n", escaped(&entry.label())));
    }
    Ok(())
}
