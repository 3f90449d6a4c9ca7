//! The command line: arguments, subprocesses and terminal output.

mod clients;
mod commands;
mod output;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use commands::{Cli, Outcome};
use output::terminal;

/// A pasted line such as `- cron: '0 5 * * *'` would be taken for a flag, unless a space stands before it.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let is_pasted = |line: &&str| line.starts_with("- ") || line.starts_with("--schedule");
    let command = arguments
        .iter()
        .take(4)
        .position(|word| ["explain", "next", "convert"].iter().any(|command| word == command));
    if let Some(first) = command.and_then(|at| arguments.get_mut(at + 1))
        && let Some(line) = first.to_str().filter(is_pasted).filter(|line| line.contains(' '))
    {
        *first = format!(" {line}").into();
    }
    arguments
}

fn main() -> ExitCode {
    match Cli::parse_from(arguments()).run() {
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
