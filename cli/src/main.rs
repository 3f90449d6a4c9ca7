//! The command line: arguments, files, subprocesses and terminal output.

mod agenda;
mod builders;
mod deployed;
mod diff;
mod export;
mod findings;
mod manual;
mod repo;
mod schedule;
mod suggesting;
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::LazyLock;

use chrono::{DateTime, Datelike, Utc};
use clap::{Parser, Subcommand};
use cronvoy_core::zone::Zone;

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
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Take this as the current time (RFC 3339, such as 2027-01-02T09:00:00Z)
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_time, display_order = 900)]
    now: Option<DateTime<Utc>>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    #[command(flatten)]
    Schedule(schedule::Command),
    #[command(flatten)]
    Build(builders::Command),
    #[command(flatten)]
    Repo(repo::Command),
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

fn main() -> ExitCode {
    let cli = Cli::parse();
    let now = cli.now.unwrap_or_else(Utc::now);
    let result = match cli.command {
        Command::Schedule(command) => schedule::run(command, now),
        Command::Build(command) => builders::run(command, now),
        Command::Repo(command) => repo::run(command, now),
        Command::Agenda(args) => agenda::run(&args, now),
        Command::Diff(args) => diff::run(&args, now),
        Command::Export(args) => export::run(&args, now),
        Command::Manual(command) => manual::run(command),
    };
    match result {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|io| io.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::error(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
