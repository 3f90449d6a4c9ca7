//! The one description of a scheduled job that every reader produces and every rule and writer takes.

mod address;
pub mod compare;
pub mod formats;
pub mod google;
#[doc(hidden)]
pub mod retry;
mod schema;
pub mod secrets;
#[doc(hidden)]
pub mod sql;
#[doc(hidden)]
pub mod table_template;
mod text;
mod value;

use std::time::Duration;

pub use address::Address;
use chrono::{DateTime, Utc};
pub(crate) use schema::METHODS;
pub use schema::{Field, Row, Secrecy, Spelling, Type};
pub use text::{Part, Text};
pub use value::{Body, Pair, Setting, Value};

use crate::schedule::Service;

/// A job as someone wrote it, right or wrong: the rules judge it. Each setting has a [`Row`] in the schema,
/// which says which targets it belongs to; on any other it means nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Job {
    /// Who runs it.
    pub service: Service,
    /// What kind of thing a run does.
    pub target: Target,
    /// The job id without its project and location, or a transfer's display name.
    pub name: Value<Text>,
    /// The project's id or number.
    pub project: Value<Text>,
    /// A Cloud Scheduler region or a BigQuery location.
    pub location: Value<Text>,
    /// One line about it.
    pub description: Value<Text>,
    /// When it runs, as written.
    pub schedule: Value<Text>,
    /// The zone's name, as written.
    pub time_zone: Value<Text>,
    /// The zone that a front end supplies when none is set, as first-generation Firebase does.
    pub implied_zone: Option<&'static str>,
    /// Paused, or for a transfer disabled.
    pub paused: Value<bool>,
    /// Why the service has stopped a deployed job by itself, such as `UPDATE_FAILED`.
    pub fault: Value<Text>,
    /// The address that it calls; a path on App Engine.
    pub uri: Value<Text>,
    /// In capitals.
    pub method: Value<Text>,
    /// The request's headers.
    pub headers: Value<Vec<Pair>>,
    /// A topic's id, or `projects/P/topics/T`.
    pub topic: Value<Text>,
    /// The request's body, or the message's data.
    pub body: Value<Body>,
    /// The message's attributes.
    pub attributes: Value<Vec<Pair>>,
    /// The account of an OIDC token.
    pub oidc_account: Value<Text>,
    /// The audience of an OIDC token.
    pub audience: Value<Text>,
    /// The account of an OAuth token.
    pub oauth_account: Value<Text>,
    /// The scope of an OAuth token.
    pub scope: Value<Text>,
    /// The App Engine service.
    pub app_service: Value<Text>,
    /// The App Engine version.
    pub app_version: Value<Text>,
    /// The App Engine instance.
    pub app_instance: Value<Text>,
    /// How long one attempt may take.
    pub deadline: Value<Duration>,
    /// How long the function that the job calls may run, where the source says.
    pub handler_timeout: Value<Duration>,
    /// Retries after the first attempt.
    pub retry_count: Value<i64>,
    /// How long retries go on.
    pub retry_duration: Value<Duration>,
    /// The wait before the first retry.
    pub min_backoff: Value<Duration>,
    /// The longest wait between retries.
    pub max_backoff: Value<Duration>,
    /// How many times the wait doubles.
    pub max_doublings: Value<i64>,
    /// What a transfer reads, such as [`google::SCHEDULED_QUERY`].
    pub data_source: Value<Text>,
    /// The dataset that a transfer writes to.
    pub dataset: Value<Text>,
    /// A project written in front of the destination. The API has no place for one.
    pub dataset_project: Value<Text>,
    /// The query.
    pub sql: Value<Text>,
    /// The destination table's template.
    pub table: Value<Text>,
    /// Such as `WRITE_TRUNCATE`.
    pub write_mode: Value<Text>,
    /// The column that partitions the destination.
    pub partition_column: Value<Text>,
    /// The size of a partition, such as `DAY`.
    pub partition_size: Value<Text>,
    /// A transfer's other parameters.
    pub params: Value<Vec<Pair>>,
    /// The account that a transfer runs as.
    pub account: Value<Text>,
    /// The destination's encryption key.
    pub kms_key: Value<Text>,
    /// No run comes before this. RFC 3339, as written.
    pub start_time: Value<Text>,
    /// No run comes at or after this.
    pub end_time: Value<Text>,
    /// Where each run's outcome is published.
    pub notification_topic: Value<Text>,
    /// Whether the owner is told of a failure.
    pub failure_email: Value<bool>,
    /// Runs only when started by hand.
    pub manual_only: Value<bool>,
    /// How many days back each run of a transfer reads again.
    pub refresh_window: Value<i64>,
    /// A crontab's command, as cron hands it to the shell.
    pub command: Value<Text>,
    /// The variables set above a crontab's command.
    pub environment: Value<Vec<Pair>>,
    /// What a reader met and has no row for, each as a noun phrase.
    pub extras: Vec<String>,
}

/// What a run does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// Out of cronvoy's sight, as with a bare schedule, a DAG or a Firebase function.
    #[default]
    Unknown,
    /// Calls a URL.
    Http,
    /// Calls an App Engine handler.
    AppEngine,
    /// Publishes a message.
    PubSub,
    /// Runs a scheduled query, a dataset copy or another BigQuery transfer.
    Transfer,
    /// Runs a crontab's command.
    Command,
}

impl Target {
    /// The targets of a Cloud Scheduler job, each with its word in gcloud and its block in Terraform.
    pub const OF_SCHEDULER: [(Self, &str, &str); 3] = [
        (Self::Http, "http", "http_target"),
        (Self::AppEngine, "app-engine", "app_engine_http_target"),
        (Self::PubSub, "pubsub", "pubsub_target"),
    ];

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Http => "HTTP",
            Self::AppEngine => "App Engine",
            Self::PubSub => "Pub/Sub",
            Self::Transfer => "BigQuery",
            Self::Command => "command",
        }
    }
}

impl Job {
    /// A job that is nothing but a schedule.
    pub fn bare(schedule: &str, time_zone: Option<&str>, service: Service) -> Self {
        Self {
            service,
            schedule: schedule.into(),
            time_zone: time_zone.map(Text::from).into(),
            ..Self::default()
        }
    }

    /// Whether it makes an HTTP request, to App Engine or elsewhere.
    pub fn is_request(&self) -> bool {
        matches!(self.target, Target::Http | Target::AppEngine)
    }

    /// Whether it is a BigQuery transfer of any kind.
    pub fn is_transfer(&self) -> bool {
        self.target == Target::Transfer
    }

    /// Whether it is a scheduled query.
    pub fn is_query(&self) -> bool {
        self.data_source.text() == Some(google::SCHEDULED_QUERY)
    }

    /// Whether its request certainly carries a token.
    pub fn has_token(&self) -> bool {
        self.oidc_account.given().or(self.oauth_account.given()).is_some()
    }

    /// The request's method, with the default filled in.
    pub fn method(&self) -> &str {
        self.method.text().unwrap_or("POST")
    }

    /// A transfer's start time and end time, where they are known.
    pub fn period(&self) -> [Option<DateTime<Utc>>; 2] {
        [&self.start_time, &self.end_time]
            .map(|time| Some(DateTime::parse_from_rfc3339(time.text()?).ok()?.to_utc()))
    }

    /// The settings that the source does not wholly give.
    pub fn unknown_fields(&self) -> impl Iterator<Item = Field> {
        let is_unknown = |field: &Field| match self.get(*field) {
            Value::Absent => false,
            Value::Unresolved => true,
            Value::Given(mut setting) => setting.texts().iter().any(|(_, text)| text.has_unknown()),
        };
        self.target.rows().map(|row| row.field).filter(is_unknown)
    }

    /// Splits a name such as `projects/P/locations/L/jobs/NAME` into the job's three settings.
    pub fn split_full_name(&mut self) {
        let Some(name) = self.name.given().cloned() else { return };
        if let ["projects", project, "locations", location, "jobs", id] =
            name.shown().split('/').collect::<Vec<_>>()[..]
        {
            [self.project, self.location, self.name] =
                [project, location, id].map(|part| Value::Given(name.piece(part)));
        }
    }
}
