//! What a person asked a builder for, as text, from the command line or the page.

use std::time::Duration;

use chrono::{DateTime, Utc};

use super::flags::{Flag, Input, Prominence};
use super::tables;
use crate::job::{Field, Pairs, Value};
use crate::parse::parse;
use crate::service::Service;
use crate::write::{Command, Refusal, refuse, variables};
use crate::zone::Zone;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Http,
    PubSub,
    AppEngine,
    RunJob,
    Workflow,
    SchedulerQuery,
    Query,
    Copy,
    Task,
}

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::Http,
        Self::PubSub,
        Self::AppEngine,
        Self::RunJob,
        Self::Workflow,
        Self::SchedulerQuery,
        Self::Query,
        Self::Copy,
        Self::Task,
    ];

    /// The words after `cronvoy`.
    pub fn subcommand(self) -> &'static str {
        match self {
            Self::Http => "scheduler http",
            Self::PubSub => "scheduler pubsub",
            Self::AppEngine => "scheduler app-engine",
            Self::RunJob => "scheduler run-job",
            Self::Workflow => "scheduler workflow",
            Self::SchedulerQuery => "scheduler bigquery",
            Self::Query => "bq query",
            Self::Copy => "bq copy",
            Self::Task => "task",
        }
    }

    pub fn is_scheduler(self) -> bool {
        self.subcommand().starts_with("scheduler")
    }

    /// Its settings, without the choice of output.
    pub fn settings(self) -> impl Iterator<Item = &'static Flag> {
        let groups = match self {
            Self::Http => tables::HTTP,
            Self::PubSub => tables::PUBSUB,
            Self::AppEngine => tables::APP_ENGINE,
            Self::RunJob => tables::RUN_JOB,
            Self::Workflow => tables::WORKFLOW,
            Self::SchedulerQuery => tables::SCHEDULER_QUERY,
            Self::Query => tables::QUERY,
            Self::Copy => tables::COPY,
            Self::Task => tables::TASK,
        };
        groups.iter().copied().flatten()
    }

    pub fn flags(self) -> impl Iterator<Item = &'static Flag> {
        self.settings()
            .chain((self != Self::Task).then_some(&tables::AS))
            .chain(self.is_scheduler().then_some(&tables::UPSERT))
    }

    pub fn flag(self, name: &str) -> Option<&'static Flag> {
        self.flags().find(|flag| flag.name == name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    pub kind: Kind,
    pub name: String,
    /// By flag name, in order. A switch that is on has an empty value.
    pub values: Vec<(&'static str, String)>,
    /// The contents of the file that the form's one [`Input::File`] flag names.
    pub file: Option<Vec<u8>>,
}

impl Form {
    pub fn new(kind: Kind, name: &str) -> Self {
        Self { kind, name: name.into(), values: Vec::new(), file: None }
    }

    /// Sets a flag, in place of any earlier value.
    pub fn with(mut self, flag: &'static str, value: &str) -> Self {
        self.values.retain(|(name, _)| *name != flag);
        self.values.push((flag, value.into()));
        self
    }

    pub fn raw(&self, flag: &str) -> Option<&str> {
        self.values.iter().rfind(|(name, _)| *name == flag).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, flag: &str) -> bool {
        self.raw(flag).is_some()
    }

    /// The `cronvoy` command that asks for this.
    pub fn to_command(&self) -> Command {
        let mut command = Command::new(format!("cronvoy {}", self.kind.subcommand())).named(&self.name);
        for (name, value) in &self.values {
            match self.kind.flag(name).map(|flag| flag.input) {
                Some(Input::Switch) => command.switch(name),
                _ => command.flag(name, value),
            }
        }
        command
    }

    pub(super) fn field(&self, flag: &str) -> Field {
        self.kind.flag(flag).map_or(Field::Target, |flag| flag.field)
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        if self.name.trim().is_empty() {
            return refuse(Field::Name, "the job needs a name", "");
        }
        let is_missing = |flag: &&Flag| {
            flag.prominence == Prominence::Required
                && self.raw(flag.name).is_none_or(|value| value.trim().is_empty())
        };
        if let Some(flag) = self.kind.flags().find(is_missing) {
            return refuse(
                flag.field,
                format!("`--{}` needs a value, such as `{}`", flag.name, flag.example),
                "",
            );
        }
        let values = self
            .values
            .iter()
            .map(|(flag, value)| (self.field(flag), value))
            .chain([(Field::Name, &self.name)]);
        match values.into_iter().find(|(_, value)| variables::has_any(value)) {
            Some((field, _)) => {
                refuse(field, "the value holds a Unicode noncharacter (U+FDD0 or U+FDD1)", "")
            }
            None => Ok(()),
        }
    }

    fn marked(&self, value: &str, takes_variables: bool) -> String {
        if takes_variables && self.has("vars") { variables::mark(value) } else { value.into() }
    }

    pub(super) fn job_name(&self) -> String {
        self.marked(self.name.trim(), true)
    }

    /// A one-line value without its padding, and with its variables if they were asked for.
    pub(super) fn line(&self, flag: &str) -> Value<String> {
        let takes_variables = self.kind.flag(flag).is_some_and(|flag| flag.takes_variables);
        self.raw(flag)
            .map(str::trim)
            .filter(|value| !value.is_empty())
            .map(|value| self.marked(value, takes_variables))
            .into()
    }

    fn parsed<T>(&self, flag: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Value<T>, Refusal> {
        match self.line(flag).text().map(parse).transpose() {
            Ok(value) => Ok(value.into()),
            Err(message) => refuse(self.field(flag), message, ""),
        }
    }

    pub(super) fn duration(&self, flag: &str) -> Result<Value<Duration>, Refusal> {
        self.parsed(flag, crate::duration::parse)
    }

    pub(super) fn integer(&self, flag: &str) -> Result<Value<i64>, Refusal> {
        self.parsed(flag, |text| text.parse().map_err(|_| format!("`{text}` is not a whole number")))
    }

    /// A time with an offset, or a local one in the form's own zone.
    pub(super) fn time(&self, flag: &str) -> Result<Value<DateTime<Utc>>, Refusal> {
        self.parsed(flag, |text| {
            let ending_with = |end: &str| DateTime::parse_from_rfc3339(&[text, end].concat()).ok();
            if let Some(time) = ending_with("") {
                return Ok(time.to_utc());
            }
            let wall = ["Z", ":00Z", "T00:00:00Z"]
                .into_iter()
                .find_map(ending_with)
                .ok_or(format!("`{text}` is not a time; expected a form such as `2027-03-01T09:00:00Z`"))?
                .timestamp();
            let (name, schedule) = (self.line("time-zone"), self.raw("schedule").unwrap_or_default());
            let in_schedule = || Some(&schedule[parse(schedule, Service::BigQuery).ok()?.zone?]);
            let name = name.text().or_else(in_schedule).ok_or(format!(
                "`{text}` has no offset; add one, such as `Z` or `+01:00`, or give `--time-zone`"
            ))?;
            let zone = Zone::get(name).ok_or(format!("`{name}` is not a time zone"))?;
            let first = zone.at(zone.first_instant_at(wall));
            let later = zone.period_at(zone.period_at(first.timestamp).end);
            match first {
                _ if first.wall() != wall => Err(format!("the clocks in {name} skip `{text}`")),
                _ if wall - i64::from(later.offset) >= later.start && later.start > first.timestamp => {
                    Err(format!("`{text}` happens twice in {name}; add its offset"))
                }
                _ => DateTime::from_timestamp(first.timestamp, 0).ok_or(format!("`{text}` is out of range")),
            }
        })
    }

    /// The text of an inline flag, or the contents of its file flag.
    pub(super) fn bytes(&self, inline: &str, from_file: &str) -> Result<Value<Vec<u8>>, Refusal> {
        match (self.raw(inline), self.has(from_file)) {
            (Some(_), true) => {
                refuse(self.field(inline), format!("give `--{inline}` or `--{from_file}`, not both"), "")
            }
            (None, true) => Ok(self.file.clone().into()),
            (text, _) => Ok(text.filter(|text| !text.is_empty()).map(|text| text.as_bytes().to_vec()).into()),
        }
    }

    /// The pairs of every use of a flag, in gcloud's `A=1,B=2` syntax or, for tasks, as one `A: 1` each.
    pub(super) fn pairs(&self, flag: &str) -> Result<Pairs, Refusal> {
        let field = self.field(flag);
        let is_header = field == Field::Headers;
        let mut pairs: Vec<(String, Value<String>)> = Vec::new();
        let mut positions = std::collections::BTreeMap::new();
        for (_, argument) in self.values.iter().filter(|(name, value)| *name == flag && !value.is_empty()) {
            let (items, link) = if self.kind == Kind::Task {
                (vec![argument.clone()], ':')
            } else {
                (list_items(argument), '=')
            };
            for item in items {
                let Some((key, value)) = item.split_once(link).filter(|(key, _)| !key.trim().is_empty())
                else {
                    return refuse(field, format!("each of `--{flag}` is written `KEY{link}VALUE`"), "");
                };
                let (key, value) =
                    if is_header { (key.trim(), value.trim_matches([' ', '\t'])) } else { (key, value) };
                if is_header
                    && !key
                        .bytes()
                        .all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
                {
                    return refuse(
                        field,
                        format!("a header's name has no spaces or colons; write `KEY{link}VALUE`"),
                        "",
                    );
                }
                if is_header && value.contains(['\r', '\n']) {
                    return refuse(
                        field,
                        format!("the `{key}` header has a line break, which HTTP does not allow"),
                        "",
                    );
                }
                let value = Value::Known(self.marked(value, is_header));
                let position = *positions
                    .entry(if is_header { key.to_ascii_lowercase() } else { key.into() })
                    .or_insert(pairs.len());
                match pairs.get(position) {
                    None => pairs.push((key.into(), value)),
                    Some((_, earlier)) if *earlier == value => {}
                    Some(_) => {
                        return refuse(field, format!("`{key}` is given twice, with different values"), "");
                    }
                }
            }
        }
        Ok((!pairs.is_empty()).then_some(pairs).into())
    }
}

/// Splits at commas, or at the separator that a leading `^SEP^` names. What has no `=` cannot be a pair,
/// so it belongs to the value before it.
fn list_items(argument: &str) -> Vec<String> {
    let named = argument
        .strip_prefix('^')
        .and_then(|rest| rest.split_once('^'))
        .filter(|(separator, _)| !separator.is_empty());
    let (separator, list) = named.unwrap_or((",", argument));
    let mut items: Vec<String> = Vec::new();
    for piece in list.strip_suffix(separator).unwrap_or(list).split(separator) {
        match items.last_mut() {
            Some(last) if !piece.contains('=') => last.extend([separator, piece]),
            _ => items.push(piece.into()),
        }
    }
    items
}
