//! The arguments of the commands that take one schedule.

use std::path::Path;

use anyhow::bail;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cronvoy_core::job::Job;
use cronvoy_core::job::formats::Command;
use cronvoy_core::rules::{Context, find_zone};
use cronvoy_core::schedule::parse::Format;
use cronvoy_core::schedule::{Service, Zone};

use super::suggesting::ZONES;
use crate::output::{findings, terminal};

#[derive(clap::Args)]
pub struct Input {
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
pub enum Dialect {
    Quartz,
    Eventbridge,
}

impl Input {
    pub fn job(&self) -> anyhow::Result<Job> {
        let is_file_name = |word: &String| word.contains(char::is_alphabetic) && Path::new(word).exists();
        if let Some(file) = self.words.iter().find(|word| self.words.len() > 1 && is_file_name(word)) {
            bail!(
                "`{file}` is a file here, so the shell has probably expanded a `*`; put the schedule in quotes"
            );
        }
        Ok(Job::bare(&self.words.join(" "), self.time_zone.as_deref(), self.service))
    }

    pub fn zone(&self) -> Option<Zone> {
        Context::with_dialect(&self.job().ok()?, Default::default(), self.dialect()).zone
    }

    /// Gives another command the same flags.
    pub fn add_flags(&self, command: &mut Command) {
        self.time_zone.iter().for_each(|zone| command.flag("time-zone", zone.as_str()));
        if self.service != Service::default() {
            command.flag("for", self.service.id());
        }
        self.from
            .iter()
            .for_each(|dialect| command.flag("from", ["quartz", "eventbridge"][*dialect as usize]));
    }

    pub fn dialect(&self) -> Option<Format> {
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
    find_zone(name)
        .inspect_err(|finding| terminal::remark(&findings::render([&**finding], &Job::default())))
        .ok()
}
