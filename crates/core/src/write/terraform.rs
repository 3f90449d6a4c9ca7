//! Resources for Terraform's Google provider.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::hcl::{Body, string};
use super::variables::{self, Piece};
use super::{Refusal, gcloud, refuse};
use crate::duration::to_seconds;
use crate::job::{Field, Http, Job, PubSub, Target, Token, Transfer, Value};
use crate::rules::job::literal_credential::is_credential_header;

/// A Terraform file in the making.
#[derive(Default)]
pub struct File {
    body: Body,
    labels: BTreeSet<String>,
    needs_project: bool,
}

impl File {
    /// `import_id` names the deployed job that the resource takes over.
    pub fn add(&mut self, job: &Job, import_id: Option<&str>) -> Result<(), Refusal> {
        let kind = match &job.target {
            Target::Transfer(_) => "google_bigquery_data_transfer_config",
            Target::Http(request) | Target::AppEngine(request) => {
                check_headers(request).map(|()| "google_cloud_scheduler_job")?
            }
            Target::PubSub(_) => "google_cloud_scheduler_job",
            _ => return refuse(Field::Target, "the job has no target that Cloud Scheduler can call", ""),
        };
        let label = self.new_label(job.name.text().unwrap_or_default());
        if let Some(id) = import_id {
            self.body.block("import", |import| {
                import.expression("to", Some(format!("{kind}.{label}")));
                import.expression("id", Some(string(id)));
            });
        }
        self.body.block(&format!("resource \"{kind}\" \"{label}\""), |resource| match &job.target {
            Target::Transfer(transfer) => transfer_config(resource, job, transfer),
            _ => self.needs_project |= scheduler_job(resource, job),
        });
        Ok(())
    }

    fn new_label(&mut self, name: &str) -> String {
        let plain = variables::display(name).replace(['$', '{', '}'], "").to_ascii_lowercase();
        let plain = plain.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let base =
            if plain.starts_with(|c: char| c.is_ascii_alphabetic()) { plain } else { format!("job_{plain}") };
        let mut candidates =
            std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
        candidates.find(|label| self.labels.insert(label.clone())).unwrap_or_default()
    }

    /// The text, after a declaration of each variable that the jobs use.
    pub fn render<'a>(&self, jobs: impl IntoIterator<Item = &'a Job>) -> String {
        let pieces = jobs.into_iter().flat_map(variable_values).flat_map(variables::pieces);
        let names: BTreeSet<&str> = pieces
            .filter_map(|piece| if let Piece::Variable(name) = piece { Some(name) } else { None })
            .collect();
        let mut preamble = Body::default();
        for name in names {
            preamble.block(&format!("variable \"{name}\""), |variable| {
                variable.expression("type", Some("string"));
                variable.expression("sensitive", is_credential_header(name).then_some(true));
            });
        }
        let project = if self.needs_project { "data \"google_project\" \"current\" {}\n" } else { "" };
        let parts = [preamble.render(""), project.into(), self.body.render("")];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n").trim_end().into()
    }
}

/// The values that may hold variables.
fn variable_values(job: &Job) -> impl Iterator<Item = &str> {
    let mut values = vec![&job.name, &job.project, &job.location];
    let pairs = match &job.target {
        Target::Http(request) | Target::AppEngine(request) => {
            values.push(&request.uri);
            values.extend(
                request.token.known().into_iter().flat_map(gcloud::token_flags).map(|(_, value)| value),
            );
            request.headers.entries()
        }
        Target::PubSub(message) => {
            values.push(&message.topic);
            message.attributes.entries()
        }
        Target::Transfer(transfer) => {
            values.extend([&transfer.account, &transfer.notification_topic]);
            transfer.params.entries()
        }
        _ => &[],
    };
    let body = job.request().and_then(|request| std::str::from_utf8(request.body.known()?).ok());
    values.into_iter().chain(pairs.iter().map(|(_, value)| value)).filter_map(Value::text).chain(body)
}

fn check_headers(request: &Http) -> Result<(), Refusal> {
    let is_refused = |name: &str| {
        name == "content-length" || name.starts_with("x-google-") || name.starts_with("x-appengine-")
    };
    match request.headers.entries().iter().find(|(name, _)| is_refused(&name.to_ascii_lowercase())) {
        Some((name, _)) => refuse(
            Field::Headers,
            format!("Terraform's provider refuses the `{name}` header"),
            "remove it; Cloud Scheduler sets it",
        ),
        None => Ok(()),
    }
}

/// Returns whether the resource refers to the provider's project.
fn scheduler_job(out: &mut Body, job: &Job) -> bool {
    out.text("name", &job.name);
    out.text("project", &job.project);
    out.text("region", &job.location);
    out.text("description", &job.description);
    out.text("schedule", &job.schedule);
    out.expression("time_zone", Some(string(job.time_zone.text().unwrap_or("Etc/UTC"))));
    out.expression("paused", job.paused.known().filter(|paused| **paused));
    if !matches!(job.target, Target::PubSub(_)) {
        out.text("attempt_deadline", &job.deadline.clone().map(to_seconds));
    }
    let retry = job.retry.clone();
    out.block("retry_config", |out| {
        out.expression("retry_count", retry.count.known());
        out.text("max_retry_duration", &retry.duration.map(to_seconds));
        out.text("min_backoff_duration", &retry.min_backoff.map(to_seconds));
        out.text("max_backoff_duration", &retry.max_backoff.map(to_seconds));
        out.expression("max_doublings", retry.max_doublings.known());
    });
    match &job.target {
        Target::Http(request) => out.block("http_target", |out| http_target(out, request, "uri")),
        Target::AppEngine(request) => {
            out.block("app_engine_http_target", |out| http_target(out, request, "relative_uri"))
        }
        Target::PubSub(message) => {
            let topic = full_topic(message, job);
            out.block("pubsub_target", |out| {
                out.expression("topic_name", Some(&topic));
                out.expression("data", base64(&message.body));
                out.map("attributes", message.attributes.entries());
            });
            return topic.starts_with(PROVIDER_TOPICS);
        }
        _ => {}
    }
    false
}

const PROVIDER_TOPICS: &str = "\"projects/${data.google_project.current.project_id}/topics/";

fn full_topic(message: &PubSub, job: &Job) -> String {
    match (message.topic.text().unwrap_or_default(), job.project.text()) {
        (topic, _) if topic.contains('/') => string(topic),
        (topic, Some(project)) => string(&format!("projects/{project}/topics/{topic}")),
        (topic, None) => format!("{PROVIDER_TOPICS}{}", &string(&format!("/{topic}"))[2..]),
    }
}

fn http_target(out: &mut Body, request: &Http, uri_key: &str) {
    out.expression(uri_key, Some(string(request.uri.text().unwrap_or("/"))));
    out.expression("http_method", Some(string(gcloud::method(request))));
    out.expression("body", base64(&request.body));
    out.map("headers", request.headers.entries());
    out.block("app_engine_routing", |out| {
        out.text("service", &request.app_service);
        out.text("version", &request.app_version);
        out.text("instance", &request.app_instance);
    });
    let (block, account, key, value) = match request.token.known() {
        Some(Token::Oidc { account, audience }) => ("oidc_token", account, "audience", audience),
        Some(Token::OAuth { account, scope }) => ("oauth_token", account, "scope", scope),
        None => return,
    };
    out.block(block, |out| {
        out.text("service_account_email", account);
        out.text(key, value);
    });
}

/// Terraform normalises the Unicode in its strings, so only ASCII is left for it to encode.
fn base64(body: &Value<Vec<u8>>) -> Option<String> {
    let body = body.known().filter(|body| !body.is_empty())?;
    Some(match std::str::from_utf8(body) {
        Ok(text) if text.is_ascii() && !text.contains('\0') || variables::has_any(text) => {
            format!("base64encode({})", string(text))
        }
        _ => string(&BASE64_STANDARD.encode(body)),
    })
}

fn transfer_config(out: &mut Body, job: &Job, transfer: &Transfer) {
    fn if_set(value: &Value<bool>) -> Option<bool> {
        value.known().copied().filter(|set| *set)
    }
    out.text("display_name", &job.name);
    out.text("project", &job.project);
    out.text("location", &job.location);
    out.text("data_source_id", &transfer.data_source);
    out.text("schedule", &job.schedule);
    out.expression("disabled", if_set(&job.paused));
    out.text("destination_dataset_id", &transfer.dataset);
    out.text("service_account_name", &transfer.account);
    out.text("notification_pubsub_topic", &transfer.notification_topic);
    out.map("params", transfer.params.entries());
    out.block("schedule_options", |out| {
        out.expression("disable_auto_scheduling", if_set(&transfer.manual_only));
        out.text("start_time", &transfer.start_time);
        out.text("end_time", &transfer.end_time);
    });
    out.block("email_preferences", |out| {
        out.expression("enable_failure_email", if_set(&transfer.failure_email))
    });
    out.block("encryption_configuration", |out| out.text("kms_key_name", &transfer.kms_key));
}
