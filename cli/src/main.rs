//! The command line: arguments, files, subprocesses and terminal output.

mod repo;
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;

use chrono::{DateTime, Utc};
use clap::Parser;

/// How a command that did its work ended. An `Err` from a command is exit 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// No result can be given, `lint` found an error, or `diff` found drift: exit 1.
    Failed,
}

#[derive(Parser)]
#[command(name = "cronvoy")]
struct Cli {
    #[command(subcommand)]
    command: repo::Command,
    /// Take this as the current time (RFC 3339, such as 2027-01-02T09:00:00Z)
    #[arg(long, global = true, value_name = "TIME")]
    now: Option<DateTime<Utc>>,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    match repo::run(cli.command, cli.now.unwrap_or_else(Utc::now)) {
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
