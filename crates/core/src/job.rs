//! The one description of a scheduled job that every reader produces and every rule and writer takes.

use std::time::Duration;

use serde::Serialize;

use crate::service::Service;

/// A setting of a job. An unresolved one is never guessed, and never treated as absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value<T> {
    /// Not set, so the service's default applies.
    #[default]
    Absent,
    /// Decided somewhere that cannot be seen: by a variable, or by the job that an `update` changes.
    Unresolved,
    Known(T),
}

impl<T> Value<T> {
    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Known(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub fn is_unresolved(&self) -> bool {
        matches!(self, Self::Unresolved)
    }

    pub fn as_ref(&self) -> Value<&T> {
        match self {
            Self::Absent => Value::Absent,
            Self::Unresolved => Value::Unresolved,
            Self::Known(value) => Value::Known(value),
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Value<U> {
        self.and_then(|value| Value::Known(change(value)))
    }

    pub fn and_then<U>(self, change: impl FnOnce(T) -> Value<U>) -> Value<U> {
        match self {
            Self::Absent => Value::Absent,
            Self::Unresolved => Value::Unresolved,
            Self::Known(value) => change(value),
        }
    }

    /// The value in force given the service's default, or `None` if it is unresolved.
    pub fn or_default_to(self, default: T) -> Option<T> {
        match self {
            Self::Absent => Some(default),
            Self::Unresolved => None,
            Self::Known(value) => Some(value),
        }
    }
}

impl Value<String> {
    pub fn text(&self) -> Option<&str> {
        self.known().map(String::as_str)
    }
}

impl<T> From<Option<T>> for Value<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Self::Known)
    }
}

impl From<&str> for Value<String> {
    fn from(text: &str) -> Self {
        Self::Known(text.to_owned())
    }
}

/// Headers, attributes or parameters. The whole list is unresolved unless every key is known.
pub type Pairs = Value<Vec<(String, Value<String>)>>;

impl Pairs {
    /// Looks a key up, ignoring case.
    pub fn get(&self, key: &str) -> Value<&str> {
        self.as_ref().and_then(|pairs| match pairs.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) {
            Some((_, value)) => value.as_ref().map(String::as_str),
            None => Value::Absent,
        })
    }

    pub fn entries(&self) -> &[(String, Value<String>)] {
        self.known().map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Job {
    pub service: Service,
    /// The job id without its project and location, or a transfer's display name.
    pub name: Value<String>,
    pub project: Value<String>,
    pub location: Value<String>,
    pub description: Value<String>,
    pub schedule: Value<String>,
    pub time_zone: Value<String>,
    /// The zone that a front end supplies when none is set, as first-generation Firebase does.
    pub implied_zone: Option<&'static str>,
    pub paused: Value<bool>,
    pub deadline: Value<Duration>,
    /// How long the function that the job calls may run, where the source says.
    pub handler_timeout: Value<Duration>,
    pub retry: Retry,
    pub target: Target,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Retry {
    pub count: Value<i64>,
    pub duration: Value<Duration>,
    pub min_backoff: Value<Duration>,
    pub max_backoff: Value<Duration>,
    pub max_doublings: Value<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// Out of cronvoy's sight, as with a bare schedule, a DAG or a Firebase function.
    #[default]
    Unknown,
    Http(Box<Http>),
    /// An App Engine handler: `uri` is relative, and there is no token.
    AppEngine(Box<Http>),
    PubSub(Box<PubSub>),
    Transfer(Box<Transfer>),
    /// A crontab's command as cron hands it to the shell, with the variables set above it.
    Command {
        line: String,
        environment: Vec<(String, String)>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Http {
    pub uri: Value<String>,
    /// In capitals. Absent means POST.
    pub method: Value<String>,
    pub headers: Pairs,
    pub body: Value<Vec<u8>>,
    pub token: Value<Token>,
    pub app_service: Value<String>,
    pub app_version: Value<String>,
    pub app_instance: Value<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Oidc { account: Value<String>, audience: Value<String> },
    OAuth { account: Value<String>, scope: Value<String> },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PubSub {
    /// A topic's id, or `projects/P/topics/T`.
    pub topic: Value<String>,
    pub body: Value<Vec<u8>>,
    pub attributes: Pairs,
}

/// A BigQuery transfer configuration: a scheduled query, a dataset copy or another source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transfer {
    pub data_source: Value<String>,
    /// Under the API's keys, such as `query` and `destination_table_name_template`.
    pub params: Pairs,
    pub dataset: Value<String>,
    /// A project written in front of the destination. The API has no place for one.
    pub dataset_project: Value<String>,
    pub account: Value<String>,
    pub kms_key: Value<String>,
    /// RFC 3339, as written.
    pub start_time: Value<String>,
    pub end_time: Value<String>,
    pub notification_topic: Value<String>,
    pub failure_email: Value<bool>,
    /// Runs only when started by hand (`--no_auto_scheduling`).
    pub manual_only: Value<bool>,
}

impl Transfer {
    pub const QUERY: &str = "scheduled_query";
    pub const COPY: &str = "cross_region_copy";

    // The keys of a scheduled query's parameters.
    pub const SQL: &str = "query";
    pub const TABLE: &str = "destination_table_name_template";
    pub const WRITE_MODE: &str = "write_disposition";
    pub const PARTITION_FIELD: &str = "partitioning_field";
    pub const PARTITION_TYPE: &str = "partitioning_type";

    pub fn is_query(&self) -> bool {
        self.data_source.text() == Some(Self::QUERY)
    }
}

impl Job {
    /// The request of an HTTP or App Engine job.
    pub fn request(&self) -> Option<&Http> {
        match &self.target {
            Target::Http(http) | Target::AppEngine(http) => Some(http),
            _ => None,
        }
    }

    pub fn transfer(&self) -> Option<&Transfer> {
        match &self.target {
            Target::Transfer(transfer) => Some(transfer),
            _ => None,
        }
    }
}

/// Names a setting, so that a finding can be shown at its place in a file or a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Name,
    Project,
    Location,
    Description,
    Schedule,
    TimeZone,
    Paused,
    Deadline,
    HandlerTimeout,
    RetryCount,
    RetryDuration,
    MinBackoff,
    MaxBackoff,
    MaxDoublings,
    /// The target as a whole, or its kind.
    Target,
    Uri,
    Method,
    Headers,
    Body,
    /// The token's service account, or a transfer's.
    Account,
    Audience,
    Scope,
    Topic,
    Attributes,
    AppService,
    AppVersion,
    DataSource,
    /// The parameters of a transfer other than the four that follow.
    Params,
    Sql,
    Table,
    WriteMode,
    Partitioning,
    Dataset,
    KmsKey,
    StartTime,
    EndTime,
    NotificationTopic,
    FailureEmail,
    ManualOnly,
    /// Where the Cloud Run job, workflow or query that a job starts lives.
    TargetLocation,
    Queue,
    /// A crontab's command.
    Command,
}
