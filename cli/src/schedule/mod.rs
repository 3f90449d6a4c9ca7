//! The commands that take one schedule.

mod convert;
mod explain;
mod next;

use std::path::Path;

use anyhow::bail;
use chrono::{DateTime, Utc};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cronvoy_core::job::{Field, Job};
use cronvoy_core::parse::Format;
use cronvoy_core::rules::zone::unknown_zone;
use cronvoy_core::service::Service;
use cronvoy_core::zone::Zone;
pub use explain::run_line;

use crate::suggesting::ZONES;
use crate::{Outcome, findings, terminal};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Say what a schedule will do: its runs, its cadence, who takes it, and its mistakes
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::Args),
    /// List the next runs, one RFC 3339 time a line
    #[command(after_help = next::EXAMPLES)]
    Next(next::Args),
    /// Convert between cron, Google's English-like format and time zones, exactly or not at all
    #[command(after_help = convert::EXAMPLES)]
    Convert(convert::Args),
}

pub fn run(command: Command, now: DateTime<Utc>) -> anyhow::Result<Outcome> {
    match command {
        Command::Explain(args) => explain::run(&args, now),
        Command::Next(args) => next::run(&args, now),
        Command::Convert(args) => convert::run(&args, now),
    }
}

#[derive(clap::Args)]
struct Input {
    /// Cron, Google's English-like format or plain English
    #[arg(required = true, value_name = "SCHEDULE")]
    words: Vec<String>,
    /// The zone that the times are in [default: UTC]
    #[arg(long, value_name = "ZONE", value_parser = ZONES, hide_possible_values = true)]
    time_zone: Option<String>,
    /// The service whose rules apply
    #[arg(long = "for", value_name = "SERVICE", default_value = "scheduler", ignore_case = true, value_parser = service())]
    service: Service,
    /// How to read cron with six fields
    #[arg(long, value_name = "DIALECT", ignore_case = true)]
    from: Option<Dialect>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Dialect {
    Quartz,
    Eventbridge,
}

impl Input {
    fn job(&self) -> anyhow::Result<Job> {
        let is_file_name = |word: &String| word.contains(char::is_alphabetic) && Path::new(word).exists();
        if let Some(file) = self.words.iter().find(|word| self.words.len() > 1 && is_file_name(word)) {
            bail!(
                "`{file}` is a file here, so the shell has probably expanded a `*`; put the schedule in quotes"
            );
        }
        Ok(Job::bare(&self.words.join(" "), self.time_zone.as_deref(), self.service))
    }

    fn dialect(&self) -> Option<Format> {
        self.from.map(|dialect| match dialect {
            Dialect::Quartz => Format::Quartz,
            Dialect::Eventbridge => Format::EventBridge,
        })
    }
}

fn service() -> impl TypedValueParser<Value = Service> {
    PossibleValuesParser::new(Service::ALL.map(Service::id))
        .map(|id| Service::from_id(&id).unwrap_or_default())
}

/// A zone that is not the job's own. Says what is wrong with a name that is none.
pub fn other_zone(name: &str) -> Option<Zone> {
    let zone = Zone::get(name.trim()).filter(|zone| zone.name() != "EST");
    if zone.is_none() {
        terminal::remark(&findings::render(
            [&unknown_zone::describe(name, Field::TimeZone).0],
            &Job::default(),
        ));
    }
    zone
}
