//! The commands that read a repository.

mod annotations;
mod config;
mod files;
mod lint;
mod list;

mod snippets;
mod workspace;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use cronvoy_scan::Found;
pub use lint::{name_skipped, require_all_read};
pub use workspace::Workspace;

use crate::Outcome;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Check every schedule in a repository
    #[command(after_help = lint::EXAMPLES)]
    Lint(lint::Args),
    /// List the jobs in a repository, and say when each runs
    #[command(after_help = list::EXAMPLES)]
    List(list::Args),
}

// Which files to read.
#[derive(clap::Args, Default)]
pub struct Inputs {
    /// Files and folders to read, or the JSON of deployed jobs (- for standard input) [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Evaluate Terraform with this .tfvars file, rather than with each in turn (repeatable)
    #[arg(long, value_name = "FILE")]
    pub var_file: Vec<PathBuf>,
    /// Take settings from this file [default: the nearest cronvoy.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

pub fn run(command: Command, now: DateTime<Utc>) -> anyhow::Result<Outcome> {
    match command {
        Command::Lint(args) => lint::run(&args, now),
        Command::List(args) => list::run(&args, now),
    }
}

/// `file:line`
pub fn source_of(found: &Found) -> String {
    format!("{}:{}", files::shown(found.place.path()), found.place.start().line)
}

/// Streams a long result to standard output. A closed pipe ends it without hiding the outcome.
fn write_out(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes a JSON array with one item a line.
fn write_array(out: &mut dyn Write, items: impl Iterator<Item = impl serde::Serialize>) -> io::Result<()> {
    let mut is_empty = true;
    for item in items {
        out.write_all(if std::mem::take(&mut is_empty) { b"[\n" } else { b",\n" })?;
        out.write_all(crate::terminal::safe_json(&serde_json::to_string(&item)?).as_bytes())?;
    }
    out.write_all(if is_empty { b"[]\n" } else { b"\n]\n" })
}

/// Users' text, unable to act on a terminal or to start a line that a CI runner would obey.
fn one_line(text: &str) -> String {
    crate::terminal::printable(text).replace(['\n', '\t'], " ")
}

fn count(number: usize, noun: &str) -> String {
    cronvoy_core::words::count(number as u64, noun)
}
