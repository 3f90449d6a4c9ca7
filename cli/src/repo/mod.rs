//! The commands that read a repository.

use chrono::{DateTime, Utc};

use crate::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _now: DateTime<Utc>) -> anyhow::Result<Outcome> {
    match command {}
}
