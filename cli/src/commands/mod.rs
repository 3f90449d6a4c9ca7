//! The arguments, and one file for each subcommand.

mod agenda;
mod apply;
mod build;
mod convert;
mod diff;
mod explain;
mod export;
mod lint;
mod list;
mod manual;
mod next;
mod schedule;
mod sources;
mod suggesting;

use std::sync::LazyLock;

use chrono::{DateTime, Datelike, Utc};
use clap::{Parser, Subcommand};
use cronvoy_core::schedule::Zone;

/// How a command that did its work ended. An `Err` from a command is exit 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// No result can be given, `lint` found an error, or `diff` found drift: exit 1.
    Failed,
}

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} (tz data {})", env!("CARGO_PKG_VERSION"), Zone::data_release()));

const EXAMPLES: &str = "\
Examples:
  cronvoy explain '30 2 * * 1-5' --time-zone America/New_York
  cronvoy convert 'every weekday at 9am' --to cron
  cronvoy scheduler pubsub tick --schedule '*/15 * * * *' --location us-central1 --topic ticks --message-body tick
  cronvoy lint

Exit status: 0 done, 1 no result for this input or a check failed, 2 wrong usage or cronvoy could not work.";

/// Explain, convert and lint schedules, and print the gcloud and bq commands that create them
#[derive(Parser)]
#[command(name = "cronvoy", version = VERSION.as_str(), after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Take this as the current time (RFC 3339, such as 2027-01-02T09:00:00Z)
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_time, display_order = 900)]
    now: Option<DateTime<Utc>>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Say what a schedule will do: its runs, its cadence, who takes it, and its mistakes
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::Args),
    /// List the next runs, one RFC 3339 time a line
    #[command(after_help = next::EXAMPLES)]
    Next(next::Args),
    /// Convert between cron, Google's English-like format and time zones, exactly or not at all
    #[command(after_help = convert::EXAMPLES)]
    Convert(convert::Args),
    #[command(flatten)]
    Build(build::Command),
    /// Check every schedule in a repository
    #[command(after_help = lint::EXAMPLES)]
    Lint(lint::Args),
    /// List the jobs in a repository, and say when each runs
    #[command(after_help = list::EXAMPLES)]
    List(list::Args),
    /// Show every job's runs on one timeline, with the busiest minutes and the cost
    #[command(after_help = agenda::EXAMPLES)]
    Agenda(agenda::Args),
    /// Compare a repository's jobs with the deployed ones
    #[command(after_help = diff::EXAMPLES)]
    Diff(diff::Args),
    /// Print jobs from cron.yaml, a crontab or Google Cloud as commands or as Terraform
    #[command(after_help = export::EXAMPLES)]
    Export(export::Args),
    #[command(flatten)]
    Manual(manual::Command),
}

fn parse_time(text: &str) -> Result<DateTime<Utc>, String> {
    let time = DateTime::parse_from_rfc3339(text.trim())
        .map_err(|_| "expected RFC 3339, such as 2027-01-02T09:00:00Z")?
        .to_utc();
    if (1970..=9900).contains(&time.year()) {
        Ok(time)
    } else {
        Err("expected a year from 1970 to 9900".into())
    }
}

impl Cli {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let now = self.now.unwrap_or_else(Utc::now);
        match self.command {
            Command::Explain(args) => explain::run(&args, now),
            Command::Next(args) => next::run(&args, now),
            Command::Convert(args) => convert::run(&args, now),

            Command::Build(command) => build::run(command, now),
            Command::Lint(args) => lint::run(&args, now),
            Command::List(args) => list::run(&args, now),
            Command::Agenda(args) => agenda::run(&args, now),
            Command::Diff(args) => diff::run(&args, now),
            Command::Export(args) => export::run(&args, now),
            Command::Manual(command) => manual::run(command),
        }
    }
}
