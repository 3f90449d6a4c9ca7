//! How a job as it is meant differs from one that is deployed. Defaults are no difference.

use std::collections::BTreeSet;
use std::time::Duration;

use chrono::{DateTime, Utc};
use cronvoy_core::convert::compare::{first_difference, horizon};
use cronvoy_core::duration::to_seconds;
use cronvoy_core::job::{Field, Http, Job, Pairs, Target, Token, Transfer, Value};
use cronvoy_core::parse::parse;
use cronvoy_core::retry::{
    DEFAULT_DOUBLINGS, DEFAULT_HTTP_DEADLINE, DEFAULT_MAX_BACKOFF, DEFAULT_MIN_BACKOFF,
};
use cronvoy_core::rules::job::reserved_header::is_set_by_scheduler;
use cronvoy_core::write::gcloud::method;
use cronvoy_core::zone::Zone;
use serde::Serialize;

const DEFAULT_SCOPE: &str = "https://www.googleapis.com/auth/cloud-platform";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    pub field: Field,
    pub label: String,
    /// As it may be shown: a header's value, a body or a query never is.
    pub wanted: String,
    pub deployed: String,
    /// The deployed job has a value, and the wanted one has none.
    #[serde(skip)]
    pub clears: bool,
}

#[derive(Debug, Default)]
pub struct Comparison {
    pub differences: Vec<Difference>,
    /// The fields that are unresolved on either side.
    pub not_compared: Vec<String>,
}

pub fn is_added_by_server(name: &str, value: Option<&str>) -> bool {
    is_set_by_scheduler(name)
        || name.eq_ignore_ascii_case("content-type") && value == Some("application/octet-stream")
}

pub fn kind_of(job: &Job) -> &'static str {
    match job.target {
        Target::Http(_) => "HTTP",
        Target::AppEngine(_) => "App Engine",
        Target::PubSub(_) => "Pub/Sub",
        Target::Transfer(_) => "BigQuery",
        _ => "unknown",
    }
}

pub fn compare(wanted: &Job, deployed: &Job, now: DateTime<Utc>) -> Comparison {
    let mut out = Comparison::default();
    out.timing(wanted, deployed, now.timestamp());
    let jobs = [wanted, deployed];
    if !wanted.paused.is_absent() {
        out.shown(Field::Paused, "paused", jobs.map(|job| on_or_off(&job.paused)));
    }
    if wanted.transfer().is_none() {
        out.shown(Field::Description, "description", jobs.map(|job| or(&job.description, "")));
        out.retries(jobs);
    }
    match (&wanted.target, &deployed.target) {
        (Target::Http(ours), Target::Http(theirs)) | (Target::AppEngine(ours), Target::AppEngine(theirs)) => {
            let default = if matches!(wanted.target, Target::Http(_)) {
                to_seconds(DEFAULT_HTTP_DEADLINE)
            } else {
                String::new()
            };
            // An App Engine job's default depends on how its service scales.
            if !(default.is_empty() && wanted.deadline.is_absent()) {
                out.shown(
                    Field::Deadline,
                    "attempt deadline",
                    jobs.map(|job| or(&job.deadline.clone().map(to_seconds), &default)),
                );
            }
            out.request([ours, theirs]);
        }
        (Target::PubSub(ours), Target::PubSub(theirs)) => {
            let messages = [ours, theirs];
            out.shown(
                Field::Topic,
                "topic",
                messages.map(|message| or(&message.topic, "").map(last_segment)),
            );
            out.hidden(
                Field::Body,
                "body",
                messages.map(|message| message.body.clone().or_default_to(Vec::new())),
            );
            out.pairs(messages.map(|message| &message.attributes), false, |key| {
                (Field::Attributes, format!("attribute `{key}`"))
            });
        }
        (Target::Transfer(ours), Target::Transfer(theirs)) => out.transfer([ours, theirs], now),
        (Target::Unknown, _) => out.not_compared.push("target".into()),
        _ => out.shown(Field::Target, "kind of target", jobs.map(|job| Some(kind_of(job).to_owned()))),
    }
    out
}

fn or(value: &Value<String>, default: &str) -> Option<String> {
    value.clone().or_default_to(String::new()).map(|text| if text.is_empty() { default.into() } else { text })
}

fn on_or_off(value: &Value<bool>) -> Option<String> {
    value.clone().or_default_to(false).map(|on| if on { "yes" } else { "no" }.into())
}

fn last_segment(path: String) -> String {
    path.rsplit('/').next().unwrap_or_default().into()
}

/// The server encodes what needs it, and gives a bare host its `/`.
fn normal_uri(uri: String) -> String {
    let encoded: String = uri
        .bytes()
        .map(|byte| if byte.is_ascii_graphic() { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect();
    let (address, query) = encoded.split_at(encoded.find('?').unwrap_or(encoded.len()));
    if address.matches('/').count() == 2 && address.contains("://") {
        format!("{address}/{query}")
    } else {
        encoded
    }
}

impl Comparison {
    fn record<T: PartialEq + Default>(
        &mut self,
        field: Field,
        label: &str,
        values: [Option<T>; 2],
        show: impl Fn(&T, bool) -> String,
    ) {
        match values {
            [Some(wanted), Some(deployed)] if wanted == deployed => {}
            [Some(wanted), Some(deployed)] => {
                let clears = wanted == T::default();
                let show = |value: &T, other: bool| {
                    if *value == T::default() { "not set".into() } else { show(value, other) }
                };
                self.differences.push(Difference {
                    field,
                    label: label.into(),
                    wanted: show(&wanted, deployed != T::default()),
                    deployed: show(&deployed, false),
                    clears,
                });
            }
            _ => self.not_compared.push(label.into()),
        }
    }

    fn shown(&mut self, field: Field, label: &str, values: [Option<String>; 2]) {
        self.record(field, label, values, |value, _| format!("`{value}`"));
    }

    fn hidden<T: PartialEq + Default>(&mut self, field: Field, label: &str, values: [Option<T>; 2]) {
        self.record(field, label, values, |_, other| if other { "another value" } else { "a value" }.into());
    }

    /// A query string or a user name in an address may be a credential.
    fn address(&mut self, field: Field, label: &str, values: [Option<String>; 2]) {
        self.record(field, label, values.map(|uri| uri.map(normal_uri)), |uri, other| {
            match uri.split_once('?') {
                _ if uri.split('/').nth(2).is_some_and(|authority| authority.contains('@')) => {
                    "an address with a user name".into()
                }
                Some((address, _)) => {
                    format!("`{address}` with {} query", if other { "its own" } else { "a" })
                }
                None => format!("`{uri}`"),
            }
        });
    }

    fn timing(&mut self, wanted: &Job, deployed: &Job, now: i64) {
        let jobs = [wanted, deployed];
        let zones = jobs.map(|job| or(&job.time_zone, job.implied_zone.unwrap_or("Etc/UTC")));
        let [our_zone, their_zone] = zones.each_ref().map(|name| Zone::get(name.as_deref()?.trim()));
        if !our_zone
            .as_ref()
            .zip(their_zone.as_ref())
            .is_some_and(|(ours, theirs)| ours.agrees_with(theirs, now, horizon(now)))
        {
            self.shown(Field::TimeZone, "time zone", zones);
        }
        let is_timed_query = |job: &Job| {
            job.transfer()
                .is_some_and(|transfer| transfer.is_query() && transfer.manual_only != Value::Known(true))
        };
        let texts =
            jobs.map(|job| or(&job.schedule, if is_timed_query(job) { "every 24 hours" } else { "" }));
        let zone = our_zone.or(their_zone).unwrap_or(Zone::utc());
        let has_same_runs = || {
            let [ours, theirs] = texts.each_ref().map(|text| parse(text.as_deref()?, wanted.service).ok());
            Some(first_difference(ours?.timing(&zone), theirs?.timing(&zone), now).is_none())
        };
        if texts[0].is_none() || texts[0] != texts[1] && has_same_runs() != Some(true) {
            self.shown(Field::Schedule, "schedule", texts);
        }
    }

    fn retries(&mut self, jobs: [&Job; 2]) {
        // The service stores a zero as its default.
        let seconds = |value: &Value<Duration>, default| {
            value
                .clone()
                .or_default_to(default)
                .map(|given| to_seconds(if given.is_zero() { default } else { given }))
        };
        let number = |value: &Value<i64>, default| {
            value
                .clone()
                .or_default_to(default)
                .map(|given| if given == 0 { default } else { given }.to_string())
        };
        let retries = jobs.map(|job| &job.retry);
        self.shown(Field::RetryCount, "retries", retries.map(|retry| number(&retry.count, 0)));
        self.shown(
            Field::RetryDuration,
            "retry duration",
            retries.map(|retry| seconds(&retry.duration, Duration::ZERO)),
        );
        self.shown(
            Field::MinBackoff,
            "shortest backoff",
            retries.map(|retry| seconds(&retry.min_backoff, DEFAULT_MIN_BACKOFF)),
        );
        self.shown(
            Field::MaxBackoff,
            "longest backoff",
            retries.map(|retry| seconds(&retry.max_backoff, DEFAULT_MAX_BACKOFF)),
        );
        self.shown(
            Field::MaxDoublings,
            "doublings",
            retries.map(|retry| number(&retry.max_doublings, DEFAULT_DOUBLINGS)),
        );
    }

    fn request(&mut self, requests: [&Http; 2]) {
        self.address(Field::Uri, "address", requests.map(|request| or(&request.uri, "/")));
        self.shown(
            Field::Method,
            "method",
            requests.map(|request| (!request.method.is_unresolved()).then(|| method(request).into())),
        );
        self.pairs(requests.map(|request| &request.headers), true, |name| {
            (Field::Headers, format!("header `{name}`"))
        });
        self.hidden(
            Field::Body,
            "body",
            requests.map(|request| request.body.clone().or_default_to(Vec::new())),
        );
        self.shown(Field::AppService, "service", requests.map(|request| or(&request.app_service, "default")));
        self.shown(Field::AppVersion, "version", requests.map(|request| or(&request.app_version, "")));
        self.shown(Field::AppVersion, "instance", requests.map(|request| or(&request.app_instance, "")));
        let token = |request: &Http| match &request.token {
            Value::Known(Token::Oidc { account, .. }) => {
                or(account, "").map(|account| format!("OIDC for {account}"))
            }
            Value::Known(Token::OAuth { account, .. }) => {
                or(account, "").map(|account| format!("OAuth for {account}"))
            }
            other => other.is_absent().then(String::new),
        };
        self.shown(Field::Account, "token", requests.map(token));
        match requests.map(|request| request.token.known()) {
            [Some(Token::Oidc { audience: Value::Absent, .. }), Some(Token::Oidc { audience, .. })]
                if audience.is_absent() || *audience == requests[1].uri => {}
            [Some(Token::Oidc { audience: ours, .. }), Some(Token::Oidc { audience: theirs, .. })] => {
                let in_force = |audience: &Value<String>, request: &Http| {
                    or(if audience.is_absent() { &request.uri } else { audience }, "")
                };
                self.address(
                    Field::Audience,
                    "audience",
                    [in_force(ours, requests[0]), in_force(theirs, requests[1])],
                );
            }
            [Some(Token::OAuth { scope: ours, .. }), Some(Token::OAuth { scope: theirs, .. })] => {
                self.shown(Field::Scope, "scope", [ours, theirs].map(|scope| or(scope, DEFAULT_SCOPE)));
            }
            _ => {}
        }
    }

    fn pairs(&mut self, sides: [&Pairs; 2], are_headers: bool, describe: impl Fn(&str) -> (Field, String)) {
        if sides.iter().any(|pairs| pairs.is_unresolved()) {
            return self
                .not_compared
                .push(format!("{}s", describe("").1.split(' ').next().unwrap_or_default()));
        }
        let normal = |key: &str| if are_headers { key.to_ascii_lowercase() } else { key.to_owned() };
        let sides = sides.map(|pairs| {
            let own = pairs
                .entries()
                .iter()
                .filter(|(key, value)| !are_headers || !is_added_by_server(key, value.text()));
            own.map(|(key, value)| (normal(key), value)).collect::<std::collections::BTreeMap<_, _>>()
        });
        for key in sides.iter().flat_map(|side| side.keys()).collect::<BTreeSet<_>>() {
            let (field, label) = describe(key);
            // A transfer's empty parameter is as good as none; an empty header or attribute is sent.
            let value = |value: &Value<String>| {
                value.text().map(|text| {
                    Some(text.to_owned()).filter(|text| !text.is_empty() || field != Field::Params)
                })
            };
            self.hidden(
                field,
                &label,
                sides.each_ref().map(|side| side.get(key).map_or(Some(None), |found| value(found))),
            );
        }
    }

    fn transfer(&mut self, transfers: [&Transfer; 2], now: DateTime<Utc>) {
        let instant = |time: &Value<String>| {
            or(time, "").map(|text| {
                DateTime::parse_from_rfc3339(&text).map_or(text, |time| time.to_utc().to_rfc3339())
            })
        };
        self.shown(Field::DataSource, "data source", transfers.map(|transfer| or(&transfer.data_source, "")));
        self.shown(Field::Dataset, "dataset", transfers.map(|transfer| or(&transfer.dataset, "")));
        // Space around a query means nothing, and heredocs add some.
        let params = transfers.map(|transfer| {
            let tidy = |(key, value): &(String, Value<String>)| {
                (key.clone(), value.clone().map(|text| text.replace("\r\n", "\n").trim().to_owned()))
            };
            transfer.params.as_ref().map(|params| params.iter().map(tidy).collect())
        });
        self.pairs(params.each_ref(), false, |key| (Field::Params, format!("parameter `{key}`")));
        if !transfers[0].account.is_absent() {
            self.shown(
                Field::Account,
                "service account",
                transfers.map(|transfer| or(&transfer.account, "")),
            );
        }
        self.shown(Field::KmsKey, "encryption key", transfers.map(|transfer| or(&transfer.kms_key, "")));
        // A start time that has passed makes no difference to what runs.
        let is_ahead = |time: &Value<String>| {
            time.text()
                .and_then(|time| DateTime::parse_from_rfc3339(time).ok())
                .is_some_and(|time| time > now)
        };
        if !transfers[0].start_time.is_absent() || is_ahead(&transfers[1].start_time) {
            self.shown(
                Field::StartTime,
                "start time",
                transfers.map(|transfer| instant(&transfer.start_time)),
            );
        }
        self.shown(Field::EndTime, "end time", transfers.map(|transfer| instant(&transfer.end_time)));
        self.shown(
            Field::NotificationTopic,
            "notification topic",
            transfers.map(|transfer| or(&transfer.notification_topic, "")),
        );
        self.shown(
            Field::FailureEmail,
            "failure email",
            transfers.map(|transfer| on_or_off(&transfer.failure_email)),
        );
        self.shown(
            Field::ManualOnly,
            "manual runs only",
            transfers.map(|transfer| on_or_off(&transfer.manual_only)),
        );
    }
}
