//! What a person asked a builder for, as text, from the command line or the page.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::flags::{Flag, Input, Prominence};
use super::refusal::{Refusal, ask_for, refuse};
use super::tables;
use crate::job::formats::{Command, gcloud};
use crate::job::{Body, Field, Job, Pair, Setting, Target, Text, Type, Value};
use crate::rules::explain::rfc3339_utc;
use crate::schedule::parse::parse;
use crate::schedule::{Service, duration, instant};

/// Which builder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builder {
    /// A Cloud Scheduler job that calls a URL.
    Http,
    /// One that publishes a message.
    PubSub,
    /// One that calls App Engine.
    AppEngine,
    /// One that starts a Cloud Run job.
    RunJob,
    /// One that starts a workflow.
    Workflow,
    /// One that starts a BigQuery query.
    SchedulerQuery,
    /// A scheduled query.
    Query,
    /// A dataset copy.
    Copy,
    /// A Cloud Tasks task, which runs once.
    Task,
}

impl Builder {
    /// Every builder.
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

    /// Whether it makes a Cloud Scheduler job.
    pub fn is_scheduler(self) -> bool {
        self.subcommand().starts_with("scheduler")
    }

    /// Its settings, without the choice of output.
    pub fn settings(self) -> impl Iterator<Item = &'static Flag> {
        tables::settings(self).iter()
    }

    /// Every flag that it takes.
    pub fn flags(self) -> impl Iterator<Item = &'static Flag> {
        self.settings()
            .chain((self != Self::Task).then_some(&tables::AS))
            .chain(self.is_scheduler().then_some(&tables::UPSERT))
    }

    /// Its flag of a name.
    pub fn flag(self, name: &str) -> Option<&'static Flag> {
        self.flags().find(|flag| flag.name == name)
    }
}

/// What was asked for, as text. [`build`](crate::build) judges it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    /// The builder.
    pub kind: Builder,
    /// The job's name.
    pub name: Text,
    /// By flag name, in order. A switch that is on has an empty value.
    pub values: Vec<(&'static str, Text)>,
    /// The contents of the file that the form's one [`Input::File`] flag names.
    pub file: Option<File>,
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    bytes: Vec<u8>,
    /// In UTF-8, or in what its byte-order mark says.
    pub(super) text: String,
}

impl From<Vec<u8>> for File {
    fn from(bytes: Vec<u8>) -> Self {
        Self { text: encoding_rs::UTF_8.decode(&bytes).0.into(), bytes }
    }
}

impl Form {
    /// A form with no flags yet.
    pub fn new(kind: Builder, name: impl Into<Text>) -> Self {
        Self { kind, name: name.into(), values: Vec::new(), file: None }
    }

    /// Sets a flag, by its name without dashes or by an alias. A switch takes the empty value. The value
    /// replaces any earlier one, unless the flag is one that repeats.
    pub fn with(mut self, flag: &'static str, value: impl Into<Text>) -> Self {
        let known = self.kind.flags().find(|known| known.name == flag || known.aliases.contains(&flag));
        let flag = known.map_or(flag, |known| known.name);
        self.values
            .retain(|(name, _)| *name != flag || known.is_some_and(|known| known.input == Input::Repeated));
        self.values.push((flag, value.into()));
        self
    }

    /// With other SQL, wherever its own came from.
    pub(super) fn with_sql(mut self, sql: &str) -> Self {
        self.values.retain(|(flag, _)| *flag != "sql-file");
        self.with("sql", sql)
    }

    pub(super) fn value(&self, flag: &str) -> Option<&Text> {
        self.values.iter().rfind(|(name, _)| *name == flag).map(|(_, value)| value)
    }

    /// A flag's last value, as it was typed.
    pub fn raw(&self, flag: &str) -> Option<&str> {
        self.value(flag).map(Text::shown)
    }

    /// Whether a flag is given.
    pub fn has(&self, flag: &str) -> bool {
        self.raw(flag).is_some()
    }

    /// The `cronvoy` command that asks for this.
    pub fn to_command(&self) -> Command {
        let mut command =
            Command::new(format!("cronvoy {}", self.kind.subcommand())).named(self.name.clone());
        for (name, value) in &self.values {
            match self.kind.flag(name).map(|flag| flag.input) {
                Some(Input::Switch) => command.switch(name),
                _ => command.flag(name, value.clone()),
            }
        }
        command
    }

    pub(super) fn field(&self, flag: &str) -> Field {
        self.kind.flag(flag).map_or(Field::Target, |flag| flag.field)
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        if self.name.shown().trim().is_empty() {
            return refuse(Field::Name, "the job needs a name", "");
        }
        self.values.iter().try_for_each(|(name, value)| self.check_value(name, value))?;
        let is_missing = |flag: &&Flag| {
            flag.prominence == Prominence::Required
                && self.raw(flag.name).is_none_or(|value| value.trim().is_empty())
        };
        match self.kind.flags().find(is_missing) {
            Some(flag) => ask_for(
                std::slice::from_ref(&flag.name),
                flag.field,
                format!("the {} needs a value, such as `{}`", flag.field.label(), flag.example),
            ),
            None => Ok(()),
        }
    }

    fn check_value(&self, name: &str, value: &Text) -> Result<(), Refusal> {
        let Some(flag) = self.kind.flag(name) else {
            return refuse(Field::Target, format!("`{}` has no flag `{name}`", self.kind.subcommand()), "");
        };
        // Left out, as by a variable that is not set, these would change who runs the job, or where.
        let is_vital =
            matches!(flag.field, Field::OidcAccount | Field::OauthAccount | Field::Account | Field::Project);
        let cause = match (flag.input, value.literal().map(str::trim)) {
            (_, Some("")) if is_vital => format!("the {} is empty", flag.field.label()),
            (_, Some("") | None) => return Ok(()),
            (Input::Switch, _) => format!("`{name}` is a switch, and takes no value"),
            (Input::Choice(words), Some(word))
                if !words.iter().any(|known| known.to_ascii_lowercase() == word || *known == word) =>
            {
                format!("`{name}` is one of {}", words.join(", "))
            }
            _ => return Ok(()),
        };
        refuse(flag.field, cause, "")
    }

    fn marked(&self, value: Text, takes_variables: bool) -> Text {
        if takes_variables && self.has("vars") { value.with_variables() } else { value }
    }

    pub(super) fn job_name(&self) -> Text {
        self.marked(self.name.piece(self.name.shown().trim()), true)
    }

    /// A one-line value without its padding, and with its variables if they were asked for.
    pub(super) fn line(&self, flag: &str) -> Value<Text> {
        let takes_variables = self.kind.flag(flag).is_some_and(|flag| flag.takes_variables);
        let trimmed = self.value(flag).map(|value| value.piece(value.shown().trim()));
        trimmed
            .filter(|value| !value.shown().is_empty())
            .map(|value| self.marked(value, takes_variables))
            .into()
    }

    /// A job with its name, and each setting that the form has under the client's own flag.
    pub(super) fn job(&self, target: Target) -> Result<Job, Refusal> {
        let mut job = Job { target, name: Value::Given(self.job_name()), ..Job::default() };
        for row in target.rows() {
            let flag = &row.spelling(target).flag.replace('_', "-");
            let (Some(value), Some(_)) = (self.value(flag), self.kind.flag(flag)) else { continue };
            let setting = match (row.holds, self.line(flag)) {
                (Type::Switch, _) => Value::Given(Setting::Switch(true)),
                (Type::Pairs, _) => self.pairs(flag)?.map(Setting::Pairs),
                (Type::Time, _) => self.time(flag)?.map(|time| Setting::Text(rfc3339_utc(time).into())),
                (_, Value::Absent | Value::Unresolved) => continue,
                (Type::Duration, Value::Given(ref line)) if let Some(text) = line.literal() => {
                    Value::Given(Setting::Duration(
                        duration::parse_typed(text).or_else(|cause| refuse(row.field, cause, ""))?,
                    ))
                }
                // Findings point into these as they were typed.
                _ if matches!(row.field, Field::Schedule | Field::Description) => {
                    Value::Given(Setting::Text(value.clone()))
                }
                (_, Value::Given(line)) => row.parse(&line).or_else(|cause| refuse(row.field, cause, ""))?,
            };
            job.set(row.field, setting);
        }
        Ok(job)
    }

    /// The zone setting, or else the zone that the schedule names.
    #[doc(hidden)]
    pub fn zone_name(&self) -> Option<&str> {
        let schedule = self.raw("schedule").unwrap_or_default();
        let setting =
            self.value("time-zone").and_then(Text::literal).map(str::trim).filter(|zone| !zone.is_empty());
        setting.or_else(|| parse(schedule, Service::BigQuery).ok()?.zone_name(schedule))
    }

    /// A time with an offset, or a local one in the form's own zone.
    pub(super) fn time(&self, flag: &str) -> Result<Value<DateTime<Utc>>, Refusal> {
        let (written, zone) = (self.line(flag), self.line("time-zone"));
        if written.is_unresolved() || zone.is_unresolved() {
            return Ok(written.and_then(|_| Value::Unresolved));
        }
        match written.text().map(|text| instant::read(text, self.zone_name())).transpose() {
            Ok(time) => Ok(time.into()),
            Err(cause) => refuse(self.field(flag), cause, ""),
        }
    }

    /// The text of an inline flag, or the contents of its file flag.
    pub(super) fn body(&self, inline: &str, from_file: &str) -> Result<Value<Body>, Refusal> {
        match (self.value(inline), self.has(from_file)) {
            (Some(_), true) => {
                refuse(self.field(inline), format!("give `--{inline}` or `--{from_file}`, not both"), "")
            }
            (None, true) => {
                Ok(self.file.clone().map_or(Value::Unresolved, |file| Value::Given(file.bytes.into())))
            }
            (text, _) => Ok(text.filter(|text| !text.shown().is_empty()).cloned().map(Body::Text).into()),
        }
    }

    /// A body as text, without any byte-order mark.
    pub(super) fn decoded<'a>(&'a self, body: &'a [u8]) -> &'a str {
        self.file
            .as_ref()
            .filter(|file| file.bytes == body)
            .map_or(str::from_utf8(body).unwrap_or_default().trim_start_matches('\u{feff}'), |file| {
                &file.text
            })
    }

    /// The pairs of every use of a flag, in gcloud's `A=1,B=2` syntax or, for tasks, as one `A: 1` each.
    pub(super) fn pairs(&self, flag: &str) -> Result<Value<Vec<Pair>>, Refusal> {
        let field = self.field(flag);
        let link = if self.kind == Builder::Task { ':' } else { '=' };
        let (mut pairs, mut positions) = (Vec::<Pair>::new(), BTreeMap::new());
        for (_, argument) in
            self.values.iter().filter(|(name, value)| *name == flag && !value.shown().is_empty())
        {
            let items = if self.kind == Builder::Task {
                vec![argument.shown()]
            } else {
                list_items(argument.shown())
            };
            for item in items {
                let (key, value) = item.split_once(link).unwrap_or(("", item));
                if argument.piece(if key.is_empty() { item } else { key }).has_unknown() {
                    return Ok(Value::Unresolved);
                }
                let pair = match field {
                    _ if key.trim().is_empty() => {
                        Err(format!("each of the {} is written `KEY{link}VALUE`", field.label()))
                    }
                    Field::Headers => header(
                        key.trim(),
                        self.marked(argument.piece(value.trim_matches([' ', '\t'])), true),
                        link,
                    ),
                    _ => Ok(Pair::new(key.trim(), argument.piece(value))),
                };
                let pair = pair.or_else(|cause| refuse(field, cause, ""))?;
                let same_key =
                    if field == Field::Headers { pair.key.to_ascii_lowercase() } else { pair.key.clone() };
                match pairs.get(*positions.entry(same_key).or_insert(pairs.len())) {
                    None => pairs.push(pair),
                    Some(earlier) if earlier.value == pair.value => {}
                    Some(_) => {
                        return refuse(
                            field,
                            format!("`{}` is given twice, with different values", pair.key),
                            "",
                        );
                    }
                }
            }
        }
        Ok((!pairs.is_empty()).then_some(pairs).into())
    }
}

fn header(name: &str, value: Text, link: char) -> Result<Pair, String> {
    if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte)) {
        return Err(format!("a header's name has no spaces or colons; write `KEY{link}VALUE`"));
    }
    if value.shown().contains(['\r', '\n']) {
        return Err(format!("the `{name}` header has a line break, which HTTP does not allow"));
    }
    Ok(Pair::new(name, value))
}

/// The items of gcloud's list. What has no `=` cannot be a pair, so it belongs to the value before it.
#[doc(hidden)]
pub fn list_items(argument: &str) -> Vec<&str> {
    let (separator, list) = gcloud::split_separator(argument);
    let list = list.strip_suffix(separator).unwrap_or(list);
    let (mut items, mut start, mut at) = (Vec::new(), 0, 0);
    for piece in list.split(separator) {
        if at > 0 && piece.contains('=') {
            items.push(&list[start..at - separator.len()]);
            start = at;
        }
        at += piece.len() + separator.len();
    }
    items.push(&list[start..]);
    items
}
