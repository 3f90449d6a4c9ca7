//! One row for each setting of a job. Readers, writers, forms and comparisons all loop over these.

use serde::Serialize;

use super::Target::{AppEngine, Command, Http, PubSub, Transfer, Unknown};
use super::value::Stored;
use super::{Body, Job, Setting, Target, Text, Value};
use crate::schedule::{duration, words};

/// All that is known of one setting.
#[derive(Debug)]
#[non_exhaustive]
pub struct Row {
    /// Which setting it is.
    pub field: Field,
    /// What a sentence calls it.
    pub label: &'static str,
    /// What it holds.
    pub holds: Type,
    /// What the service takes an absent value for. Empty for nothing.
    pub default: &'static str,
    /// Where in it a secret may be.
    pub secrecy: Secrecy,
    /// Its form field's label, an example and its help, if the builders offer it under the client's flag.
    pub(crate) offer: Option<[&'static str; 3]>,
    spellings: &'static [Spelling],
    /// Where the REST API has it, if not only at Terraform's path in camel case. The first one set counts.
    rest: Option<&'static [&'static str]>,
}

/// What a setting is called for some targets. An empty name means that there is none.
#[derive(Debug)]
pub struct Spelling {
    targets: &'static [Target],
    /// The flag of `gcloud scheduler jobs create` or, for a transfer, of `bq mk`.
    pub flag: &'static str,
    /// The path in Terraform's resource, with dots between its blocks.
    pub terraform: &'static str,
}

/// The type of a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// Any text.
    Text,
    /// One of some words, kept in capitals.
    Keyword(&'static [&'static str]),
    /// A time in RFC 3339, kept as text.
    Time,
    /// Text or bytes, which Terraform and the API write in base64.
    Body,
    /// A whole number.
    Count,
    /// A length of time.
    Duration,
    /// On or off.
    Switch,
    /// Names with values.
    Pairs,
}

/// Where in a setting a secret may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrecy {
    /// Nowhere.
    Public,
    /// It names something. It is shown, but for a secret that is known from elsewhere.
    Name,
    /// In its user-info, path or query.
    Address,
    /// In any pair's value.
    Pairs,
    /// In free text that is shown.
    Prose,
    /// In free text that listings and differences never show.
    Payload,
}

const ACCOUNT: &str = "scheduler@my-project.iam.gserviceaccount.com";
const ALL: &[Target] = &[Http, AppEngine, PubSub, Unknown, Transfer, Command];
const SCHEDULER: &[Target] = &[Http, AppEngine, PubSub, Unknown];
/// App Engine takes the first five.
pub(crate) const METHODS: &[&str] = &["POST", "GET", "HEAD", "PUT", "DELETE", "PATCH", "OPTIONS"];

macro_rules! schema {
    (
        settings { $($field:ident $label:literal $slot:ident: $row:expr, $([$targets:expr, $flag:literal, $path:literal])* $(=> $offer:expr)?;)* }
        places { $($(#[$doc:meta])* $place:ident,)* }
    ) => {
        /// Names a setting, so that a finding can be shown at its place in a file or a form.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Field {
            $(#[doc = concat!("[`Job::", stringify!($slot), "`](field@Job::", stringify!($slot), ").")] $field,)*
            $($(#[$doc])* $place,)*
        }

        static ROWS: &[Row] = &[$(Row {
            field: Field::$field,
            label: $label,
            $(offer: Some($offer),)?
            spellings: &[$(Spelling { targets: $targets, flag: $flag, terraform: $path }),*],
            ..$row
        }),*];

        impl Job {
            /// A setting's value. A field that has no row is absent.
            pub fn get(&self, field: Field) -> Value<Setting> {
                match field {
                    $(Field::$field => self.$slot.clone().map(Stored::into_setting),)*
                    $(Field::$place)|* => Value::Absent,
                }
            }

            /// Changes a setting. A value that is not of the row's type leaves it unresolved.
            pub fn set(&mut self, field: Field, value: Value<Setting>) {
                match field {
                    $(Field::$field => self.$slot = value.and_then(Stored::from_setting),)*
                    $(Field::$place)|* => {}
                }
            }
        }
    };
}

// Each row: the field, its label, its place in `Job`, its type, and then [targets, flag, Terraform's path].
// After `=>` come a form field's label, an example and the help, which make the builders offer it.
// Commands and resources are written in this order.
schema! {
    settings {
        Name "name" name: NAME, [SCHEDULER, "", "name"] [&[Transfer], "display_name", "display_name"];
        Project "project" project: NAME.rest(&[]), [SCHEDULER, "project", "project"] [&[Transfer], "project_id", "project"]
            => ["Project", "my-project", "The project [default: the client's]"];
        Location "location" location: TEXT.rest(&[]), [SCHEDULER, "location", "region"] [&[Transfer], "location", "location"]
            => ["Location", "us-central1", "The Cloud Scheduler region"];
        DataSource "data source" data_source: TEXT, [&[Transfer], "data_source", "data_source_id"];
        Schedule "schedule" schedule: TEXT.rest(&["scheduleOptionsV2.timeBasedSchedule.schedule", "schedule"]),
            [ALL, "schedule", "schedule"]
            => ["Schedule", "0 9 * * 1-5", "Cron, Google's format or plain English"];
        TimeZone "time zone" time_zone: TEXT.default("Etc/UTC"), [SCHEDULER, "time-zone", "time_zone"] [&[Command], "", ""]
            => ["Time zone", "Europe/Berlin", "The zone that the times are in [default: UTC]"];
        Description "description" description: TEXT.secrecy(Secrecy::Prose), [SCHEDULER, "description", "description"]
            => ["Description", "Nightly sync", "One line about the job"];
        Paused "paused" paused: SWITCH, [SCHEDULER, "", "paused"] [&[Transfer], "", "disabled"];
        Fault "state" fault: TEXT, [SCHEDULER, "", ""];

        Uri "address" uri: ADDRESS.default("/"),
            [&[Http], "uri", "http_target.uri"] [&[AppEngine], "relative-url", "app_engine_http_target.relative_uri"]
            => ["URL", "https://example.com/sync", "The address to call"];
        AppService "service" app_service: NAME.default("default"),
            [&[AppEngine], "service", "app_engine_http_target.app_engine_routing.service"]
            => ["Service", "worker", "The App Engine service"];
        AppVersion "version" app_version: NAME, [&[AppEngine], "version", "app_engine_http_target.app_engine_routing.version"]
            => ["Version", "v2", "The service's version"];
        AppInstance "instance" app_instance: NAME, [&[AppEngine], "", "app_engine_http_target.app_engine_routing.instance"];
        Method "method" method: holding(Type::Keyword(METHODS)).default("POST"),
            [&[Http], "http-method", "http_target.http_method"] [&[AppEngine], "http-method", "app_engine_http_target.http_method"]
            => ["Method", "post", "The HTTP method [default: post]"];
        Headers "header" headers: PAIRS,
            [&[Http], "headers", "http_target.headers"] [&[AppEngine], "headers", "app_engine_http_target.headers"]
            => ["Headers", "X-Source=scheduler", "KEY=VALUE pairs, separated by commas or given one by one"];
        Topic "topic" topic: NAME, [&[PubSub], "topic", "pubsub_target.topic_name"]
            => ["Topic", "ticks", "A topic in the job's project"];
        Body "body" body: holding(Type::Body).secrecy(Secrecy::Payload), [&[Http], "message-body", "http_target.body"]
            [&[AppEngine], "message-body", "app_engine_http_target.body"] [&[PubSub], "message-body", "pubsub_target.data"]
            => ["Body", "{\"full\":true}", "The body; JSON gets its Content-Type"];
        Attributes "attribute" attributes: PAIRS, [&[PubSub], "attributes", "pubsub_target.attributes"]
            => ["Attributes", "source=scheduler", "KEY=VALUE pairs, separated by commas or given one by one"];
        OidcAccount "OIDC service account" oidc_account: NAME,
            [&[Http], "oidc-service-account-email", "http_target.oidc_token.service_account_email"]
            => ["OIDC service account", ACCOUNT, "Send an OIDC token for this account: for Cloud Run and functions"];
        Audience "OIDC audience" audience: ADDRESS, [&[Http], "oidc-token-audience", "http_target.oidc_token.audience"]
            => ["OIDC audience", "https://example.com", "The token's audience [default: the address without its query]"];
        OauthAccount "OAuth service account" oauth_account: NAME,
            [&[Http], "oauth-service-account-email", "http_target.oauth_token.service_account_email"]
            => ["OAuth service account", ACCOUNT, "Send an OAuth token for this account: for Google's APIs"];
        Scope "OAuth scope" scope: TEXT.default("https://www.googleapis.com/auth/cloud-platform"),
            [&[Http], "oauth-token-scope", "http_target.oauth_token.scope"]
            => ["OAuth scope", "https://www.googleapis.com/auth/cloud-platform", "The token's scope"];

        Deadline "attempt deadline" deadline: DURATION.default("180s"),
            [&[Http, AppEngine, Unknown], "attempt-deadline", "attempt_deadline"] [&[PubSub], "", "attempt_deadline"]
            => ["Attempt deadline", "3m", "How long one attempt may take"];
        HandlerTimeout "timeout" handler_timeout: DURATION,;
        RetryCount "retries" retry_count: COUNT.default("0"), [SCHEDULER, "max-retry-attempts", "retry_config.retry_count"]
            => ["Retries", "3", "Retries after a failed run, 0 to 5 [default: 0]"];
        RetryDuration "retry duration" retry_duration: DURATION.default("0s"),
            [SCHEDULER, "max-retry-duration", "retry_config.max_retry_duration"]
            => ["Retry duration", "10m", "Keep retrying for this long"];
        MinBackoff "shortest backoff" min_backoff: DURATION.default("5s"),
            [SCHEDULER, "min-backoff", "retry_config.min_backoff_duration"]
            => ["Shortest backoff", "5s", "The wait before the first retry [default: 5s]"];
        MaxBackoff "longest backoff" max_backoff: DURATION.default("3600s"),
            [SCHEDULER, "max-backoff", "retry_config.max_backoff_duration"]
            => ["Longest backoff", "1h", "The longest wait between retries [default: 1h]"];
        MaxDoublings "doublings" max_doublings: COUNT.default("5"), [SCHEDULER, "max-doublings", "retry_config.max_doublings"]
            => ["Doublings", "5", "How many times the wait doubles [default: 5]"];

        ManualOnly "manual runs only" manual_only: SWITCH,
            [&[Transfer], "no_auto_scheduling", "schedule_options.disable_auto_scheduling"]
            => ["Run only by hand", "", "Run only when started by hand"];
        // The API reads fields under their protocol buffer names too, and bq sends two that way.
        KmsKey "encryption key" kms_key:
            NAME.rest(&["encryptionConfiguration.kmsKeyName", "encryption_configuration.kms_key_name.value"]),
            [&[Transfer], "destination_kms_key", "encryption_configuration.kms_key_name"]
            => ["Encryption key", "projects/…/cryptoKeys/key", "A Cloud KMS key for the destination"];
        StartTime "start time" start_time:
            TIME.rest(&["scheduleOptionsV2.timeBasedSchedule.startTime", "scheduleOptions.startTime"]),
            [&[Transfer], "schedule_start_time", "schedule_options.start_time"]
            => ["Start time", "2027-03-01T00:00:00Z", "No run before this time; needs an offset or --time-zone"];
        EndTime "end time" end_time: TIME.rest(&["scheduleOptionsV2.timeBasedSchedule.endTime", "scheduleOptions.endTime"]),
            [&[Transfer], "schedule_end_time", "schedule_options.end_time"]
            => ["End time", "2028-01-01T00:00:00Z", "No run at or after this time"];
        Account "service account" account: NAME.rest(&[]), [&[Transfer], "service_account_name", "service_account_name"]
            => ["Service account", ACCOUNT, "Run as this account, not as you"];
        NotificationTopic "notification topic" notification_topic:
            NAME.rest(&["notificationPubsubTopic", "notification_pubsub_topic"]),
            [&[Transfer], "notification_pubsub_topic", "notification_pubsub_topic"]
            => ["Notification topic", "projects/my-project/topics/runs", "Publish the outcome of each run here"];
        FailureEmail "failure email" failure_email: SWITCH, [&[Transfer], "", "email_preferences.enable_failure_email"];
        RefreshWindow "refresh window" refresh_window: COUNT.default("0"),
            [&[Transfer], "refresh_window_days", "data_refresh_window_days"];
        Dataset "dataset" dataset: NAME, [&[Transfer], "target_dataset", "destination_dataset_id"]
            => ["Target dataset", "reports", "The dataset of a DDL or DML statement"];
        DatasetProject "destination's project" dataset_project: NAME,;
        Sql "query" sql: TEXT.secrecy(Secrecy::Payload), [&[Transfer], "", "params.query"];
        Table "destination table" table: NAME, [&[Transfer], "", "params.destination_table_name_template"];
        WriteMode "write mode" write_mode: TEXT, [&[Transfer], "", "params.write_disposition"];
        PartitionColumn "partition column" partition_column: NAME, [&[Transfer], "", "params.partitioning_field"];
        PartitionSize "partition size" partition_size: TEXT, [&[Transfer], "", "params.partitioning_type"];
        Params "parameter" params: PAIRS, [&[Transfer], "", "params"];

        Command "command" command: TEXT.secrecy(Secrecy::Payload), [&[Command], "", ""];
        Environment "variable" environment: PAIRS, [&[Command], "", ""];
    }
    places {
        /// The target as a whole, or its kind.
        Target,
        /// Where the Cloud Run job, workflow or query that a job starts lives.
        TargetLocation,
        /// A task's queue.
        Queue,
    }
}

const TEXT: Row = holding(Type::Text);
const NAME: Row = TEXT.secrecy(Secrecy::Name);
const ADDRESS: Row = TEXT.secrecy(Secrecy::Address);
const TIME: Row = holding(Type::Time);
const COUNT: Row = holding(Type::Count);
const DURATION: Row = holding(Type::Duration);
const SWITCH: Row = holding(Type::Switch).default("false");
const PAIRS: Row = holding(Type::Pairs).secrecy(Secrecy::Pairs);

const fn holding(holds: Type) -> Row {
    Row {
        field: Field::Target,
        label: "target",
        holds,
        default: "",
        secrecy: Secrecy::Public,
        offer: None,
        spellings: &[],
        rest: None,
    }
}

impl Row {
    const fn default(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    const fn secrecy(self, secrecy: Secrecy) -> Self {
        Self { secrecy, ..self }
    }

    const fn rest(self, paths: &'static [&'static str]) -> Self {
        Self { rest: Some(paths), ..self }
    }

    /// Its names for a target; all empty if it does not belong to that target.
    pub fn spelling(&self, target: Target) -> &'static Spelling {
        let none = &Spelling { targets: &[], flag: "", terraform: "" };
        self.spellings.iter().find(|spelling| spelling.targets.contains(&target)).unwrap_or(none)
    }

    /// Its key among a transfer's parameters, if it is one of them.
    pub fn param(&self) -> Option<&'static str> {
        self.spelling(Transfer).terraform.strip_prefix("params.")
    }

    /// Its paths in the REST API's JSON, with dots between the keys.
    pub fn rest_paths(&self, target: Target) -> Vec<String> {
        match (self.rest, self.spelling(target).terraform) {
            (Some(paths), _) => paths.iter().map(|path| (*path).to_owned()).collect(),
            (None, "") => Vec::new(),
            (None, path) if self.param().is_some() => vec![path.to_owned()],
            (None, path) => vec![words::camel_case(path)],
        }
    }

    /// Reads a value as gcloud and bq take it. Pairs have a syntax of their own in each format.
    pub fn parse(&self, text: &Text) -> Result<Value<Setting>, String> {
        Ok(Value::Given(match (self.holds, text.literal()) {
            (Type::Text | Type::Time, _) => Setting::Text(text.clone()),
            (Type::Body, _) => Setting::Body(Body::Text(text.clone())),
            (Type::Pairs, _) | (_, None) => return Ok(Value::Unresolved),
            (Type::Keyword(_), Some(word)) => Setting::Text(word.to_ascii_uppercase().into()),
            (Type::Duration, Some(text)) => Setting::Duration(duration::parse(text)?),
            (Type::Count, Some(text)) => {
                Setting::Count(text.trim().parse().map_err(|_| format!("`{text}` is not a whole number"))?)
            }
            (Type::Switch, Some(word)) => match word.to_ascii_lowercase().as_str() {
                "true" | "yes" | "t" | "1" => Setting::Switch(true),
                "false" | "no" | "f" | "0" => Setting::Switch(false),
                _ => return Ok(Value::Unresolved),
            },
        }))
    }
}

impl Field {
    /// The setting's row. A field that is only a place for findings gets a plain one.
    pub fn row(self) -> &'static Row {
        ROWS.get(self as usize).unwrap_or(&TEXT)
    }

    /// What a sentence calls all of the setting: `headers`, where a row of pairs is labelled `header`.
    pub fn label(self) -> String {
        self.row().label.to_owned() + if self.row().holds == Type::Pairs { "s" } else { "" }
    }
}

impl Target {
    /// The rows of the settings that belong to it.
    pub fn rows(self) -> impl Iterator<Item = &'static Row> {
        ROWS.iter().filter(move |row| row.spelling(self).targets.contains(&self))
    }
}
