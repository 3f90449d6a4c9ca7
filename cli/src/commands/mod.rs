//! The arguments, and one file for each subcommand.

mod agenda;
mod apply;
mod backfill;
mod build;
mod changes;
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
mod time;

use std::sync::LazyLock;

use chrono::Utc;
use clap::{Parser, Subcommand};
use cronvoy_core::schedule::Zone;
use time::Time;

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
    /// Take this as the current time (a date, a time in the command's zone, or RFC 3339)
    #[arg(long, global = true, value_name = "TIME", display_order = 900)]
    now: Option<Time>,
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
    /// Say what a branch does to the schedules
    #[command(after_help = changes::EXAMPLES)]
    Changes(changes::Args),
    /// Create and update the jobs of a jobs file, with your own gcloud and bq
    #[command(after_help = apply::EXAMPLES)]
    Apply(apply::Args),
    /// Compare a repository's jobs with the deployed ones
    #[command(after_help = diff::EXAMPLES)]
    Diff(diff::Args),
    /// Print jobs from cron.yaml, a crontab or Google Cloud as commands, Terraform or a jobs file
    #[command(after_help = export::EXAMPLES)]
    Export(export::Args),
    #[command(flatten)]
    Manual(manual::Command),
}

impl Command {
    /// The zone in which it reads a time that has no offset. The command itself reports a wrong one.
    fn zone(&self) -> Option<Zone> {
        match self {
            Self::Explain(explain::Args { input, .. })
            | Self::Next(next::Args { input, .. })
            | Self::Convert(convert::Args { input, .. }) => input.zone(),
            Self::Build(command) => Zone::get(command.time_zone()?),
            Self::Agenda(args) => Zone::get(&args.time_zone),
            _ => None,
        }
    }
}

impl Cli {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let now = self
            .now
            .map_or(Ok(Utc::now()), |time| time.first(&self.command.zone().unwrap_or(Zone::utc())))?;
        match self.command {
            Command::Explain(args) => explain::run(&args, now),
            Command::Next(args) => next::run(&args, now),
            Command::Convert(args) => convert::run(&args, now),
            Command::Build(command) => build::run(command, now),
            Command::Lint(args) => lint::run(&args, now),
            Command::List(args) => list::run(&args, now),
            Command::Agenda(args) => agenda::run(&args, now),
            Command::Changes(args) => changes::run(&args, now),
            Command::Apply(args) => apply::run(&args, now),
            Command::Diff(args) => diff::run(&args, now),
            Command::Export(args) => export::run(&args, now),
            Command::Manual(command) => manual::run(command),
        }
    }
}
