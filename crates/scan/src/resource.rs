//! Jobs written in the shape of Google's APIs, as Terraform and Config Connector both have them.

use std::time::Duration;

use base64::Engine;
use cronvoy_core::duration;
use cronvoy_core::job::{Field, Http, Job, PubSub, Retry, Target, Token, Transfer, Value};
use cronvoy_core::service::Service;

use crate::data::Data;
use crate::draft::Draft;
use crate::placeholder::has_markup;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Terraform,
    /// Keys in camel case, and other resources named by references.
    ConfigConnector,
}

/// A block whose keys are asked for by their Terraform names.
#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub data: &'a Data,
    pub style: Style,
}

impl<'a> Resource<'a> {
    fn spelling(self, key: &str) -> String {
        let mut words = key.split('_');
        let first = words.next().unwrap_or_default().to_owned();
        match self.style {
            Style::Terraform => key.to_owned(),
            Style::ConfigConnector => {
                words.fold(first, |key, word| key + &word[..1].to_uppercase() + &word[1..])
            }
        }
    }

    fn get(self, key: &str) -> &'a Data {
        self.data.get(&self.spelling(key))
    }

    fn block(self, key: &str) -> Self {
        Self { data: self.get(key), ..self }
    }

    /// The block, if it is certainly there.
    fn present(self, key: &str) -> Option<Self> {
        Some(self.block(key)).filter(|block| matches!(block.data, Data::Map(_)))
    }

    /// Config Connector gives such a value under `external`, or else names another object.
    fn reference(self, key: &str, reference: &str) -> &'a Data {
        match (self.style, self.data.get(reference)) {
            (Style::Terraform, _) => self.get(key),
            (_, target) if target.is_null() || target.has("external") => target.get("external"),
            _ => &Data::Unknown,
        }
    }

    /// Everything but the name, project and location, which each style keeps somewhere else.
    pub fn scheduler_job(self, draft: &mut Draft) -> Job {
        let retry = self.block("retry_config");
        Job {
            description: draft.optional(Field::Description, self.get("description")),
            schedule: draft.text(Field::Schedule, self.get("schedule")),
            time_zone: draft.optional(Field::TimeZone, self.get("time_zone")),
            paused: draft.flag(Field::Paused, self.get("paused")),
            deadline: draft.duration(Field::Deadline, self.get("attempt_deadline"), api_duration),
            retry: Retry {
                count: draft.count(Field::RetryCount, retry.get("retry_count")),
                duration: draft.duration(Field::RetryDuration, retry.get("max_retry_duration"), api_duration),
                min_backoff: draft.duration(
                    Field::MinBackoff,
                    retry.get("min_backoff_duration"),
                    api_duration,
                ),
                max_backoff: draft.duration(
                    Field::MaxBackoff,
                    retry.get("max_backoff_duration"),
                    api_duration,
                ),
                max_doublings: draft.count(Field::MaxDoublings, retry.get("max_doublings")),
            },
            target: self.target(draft),
            ..Job::default()
        }
    }

    fn target(self, draft: &mut Draft) -> Target {
        if let Some(http) = self.present("http_target") {
            Target::Http(Box::new(Http { token: http.token(draft), ..http.request("uri", draft) }))
        } else if let Some(http) = self.present("app_engine_http_target") {
            let routing = http.block("app_engine_routing");
            Target::AppEngine(Box::new(Http {
                app_service: draft.optional(Field::AppService, routing.get("service")),
                app_version: draft.optional(Field::AppVersion, routing.get("version")),
                app_instance: draft.optional(Field::Target, routing.get("instance")),
                ..http.request("relative_uri", draft)
            }))
        } else if let Some(pubsub) = self.present("pubsub_target") {
            Target::PubSub(Box::new(PubSub {
                topic: draft.text(Field::Topic, pubsub.reference("topic_name", "topicRef")),
                body: body(pubsub.get("data"), draft),
                attributes: draft.pairs(Field::Attributes, pubsub.get("attributes")),
            }))
        } else {
            Target::Unknown
        }
    }

    fn request(self, uri: &str, draft: &mut Draft) -> Http {
        Http {
            uri: draft.text(Field::Uri, self.get(uri)),
            method: draft
                .optional(Field::Method, self.get("http_method"))
                .map(|method| method.to_uppercase()),
            headers: draft.pairs(Field::Headers, self.get("headers")),
            body: body(self.get("body"), draft),
            ..Http::default()
        }
    }

    fn token(self, draft: &mut Draft) -> Value<Token> {
        let mut account = |token: Self| {
            draft.text(Field::Account, token.reference("service_account_email", "serviceAccountRef"))
        };
        if let Some(token) = self.present("oidc_token") {
            let account = account(token);
            Value::Known(Token::Oidc {
                account,
                audience: draft.optional(Field::Audience, token.get("audience")),
            })
        } else if let Some(token) = self.present("oauth_token") {
            let account = account(token);
            Value::Known(Token::OAuth { account, scope: draft.optional(Field::Scope, token.get("scope")) })
        } else if self.get("oidc_token").is_null() && self.get("oauth_token").is_null() {
            Value::Absent
        } else {
            Value::Unresolved
        }
    }

    pub fn transfer_config(self, draft: &mut Draft) -> Job {
        let options = self.block("schedule_options");
        let either = |terraform, connector| {
            if self.style == Style::Terraform { self.get(terraform) } else { self.data.get(connector) }
        };
        let encryption = self.block("encryption_configuration");
        let transfer = Transfer {
            data_source: draft.text(Field::DataSource, either("data_source_id", "dataSourceID")),
            params: draft.params(self.get("params")),
            dataset: draft.optional(Field::Dataset, self.reference("destination_dataset_id", "datasetRef")),
            dataset_project: Value::Absent,
            account: draft
                .optional(Field::Account, self.reference("service_account_name", "serviceAccountRef")),
            kms_key: draft.optional(Field::KmsKey, encryption.reference("kms_key_name", "kmsKeyRef")),
            start_time: draft.optional(Field::StartTime, options.get("start_time")),
            end_time: draft.optional(Field::EndTime, options.get("end_time")),
            notification_topic: draft.optional(
                Field::NotificationTopic,
                self.reference("notification_pubsub_topic", "pubSubTopicRef"),
            ),
            failure_email: draft
                .flag(Field::FailureEmail, self.block("email_preferences").get("enable_failure_email")),
            manual_only: draft.flag(Field::ManualOnly, options.get("disable_auto_scheduling")),
        };
        Job {
            service: Service::BigQuery,
            name: draft.text(Field::Name, self.get("display_name")),
            project: draft.optional(Field::Project, self.reference("project", "projectRef")),
            location: draft.optional(Field::Location, self.get("location")),
            schedule: draft.optional(Field::Schedule, self.get("schedule")),
            paused: draft.flag(Field::Paused, self.get("disabled")),
            target: Target::Transfer(Box::new(transfer)),
            ..Job::default()
        }
    }
}

fn body(data: &Data, draft: &mut Draft) -> Value<Vec<u8>> {
    if data.known().is_some_and(|text| has_markup(text) && !text.contains('"')) {
        return Value::Unresolved;
    }
    draft.parsed(Field::Body, data, decode_base64)
}

/// Google's JSON APIs take either alphabet, with or without padding.
pub fn decode_base64(text: &str) -> Result<Vec<u8>, String> {
    use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let standard = text.replace('-', "+").replace('_', "/").replace(['\r', '\n'], "");
    GeneralPurpose::new(&base64::alphabet::STANDARD, config)
        .decode(standard)
        .map_err(|_| "the body is not in base64, which is how the API takes it".to_owned())
}

/// The APIs take seconds with an `s`, and no other unit.
fn api_duration(text: &str) -> Result<Duration, String> {
    let seconds =
        text.strip_suffix('s').and_then(|number| number.parse().ok()).and_then(duration::from_seconds);
    seconds.ok_or_else(|| {
        let meant = duration::parse(text).or_else(|_| duration::parse(&format!("{text}s")));
        let example = meant.map_or("30s".to_owned(), duration::to_seconds);
        format!("`{text}` is not a number of seconds followed by `s`, such as `{example}`")
    })
}
