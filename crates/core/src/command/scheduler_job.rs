//! A Cloud Scheduler job from a form.

use super::{Form, Kind, google_api};
use crate::job::{Field, Http, Job, PubSub, Retry, Target, Token, Value};
use crate::retry::{DEFAULT_DOUBLINGS, DEFAULT_MAX_BACKOFF, DEFAULT_MIN_BACKOFF};
use crate::rules::job::json_content_type::is_untyped_json;
use crate::service::Service;
use crate::write::{Refusal, refuse};

pub fn read(form: &Form) -> Result<Job, Refusal> {
    let request = || {
        let names = RequestFlags {
            method: "http-method",
            headers: "headers",
            body: "message-body",
            body_file: "message-body-from-file",
        };
        read_request(form, form.line(if form.kind == Kind::Http { "uri" } else { "relative-url" }), &names)
    };
    let target = match form.kind {
        Kind::Http => Target::Http(Box::new(request()?)),
        Kind::AppEngine => Target::AppEngine(Box::new(Http {
            app_service: form.line("service"),
            app_version: form.line("version"),
            ..request()?
        })),
        Kind::PubSub if form.has("attempt-deadline") => {
            return refuse(
                Field::Deadline,
                "a Pub/Sub job has no attempt deadline, and gcloud refuses the flag",
                "",
            );
        }
        Kind::PubSub => {
            let body = form.bytes("message-body", "message-body-from-file")?;
            Target::PubSub(Box::new(PubSub {
                topic: form.line("topic"),
                body,
                attributes: form.pairs("attributes")?,
            }))
        }
        _ => Target::Http(Box::new(google_api::request(form)?)),
    };
    Ok(Job {
        service: Service::Scheduler,
        name: Value::Known(form.job_name()),
        project: form.line("project"),
        location: form.line("location").map(lowercased_place),
        description: form.raw("description").filter(|text| !text.is_empty()).map(String::from).into(),
        schedule: form.raw("schedule").map(String::from).into(),
        time_zone: form.line("time-zone"),
        deadline: form.duration("attempt-deadline")?,
        retry: read_retry(form)?,
        target,
        ..Job::default()
    })
}

/// Regions are in lower case; variables keep theirs.
pub fn lowercased_place(place: String) -> String {
    if crate::write::variables::has_any(&place) || place.contains('$') {
        place
    } else {
        place.to_ascii_lowercase()
    }
}

pub struct RequestFlags {
    pub method: &'static str,
    pub headers: &'static str,
    pub body: &'static str,
    pub body_file: &'static str,
}

pub fn read_request(form: &Form, uri: Value<String>, flags: &RequestFlags) -> Result<Http, Refusal> {
    let mut request = Http {
        method: Value::Known(form.line(flags.method).text().unwrap_or("post").to_ascii_uppercase()),
        headers: form.pairs(flags.headers)?,
        body: form.bytes(flags.body, flags.body_file)?,
        token: read_token(form, uri.text().unwrap_or_default())?,
        uri,
        ..Http::default()
    };
    add_content_type(&mut request);
    Ok(request)
}

pub fn add_content_type(request: &mut Http) {
    if is_untyped_json(request) {
        request.headers = Value::Known(
            [request.headers.entries(), &[("Content-Type".into(), "application/json".into())]].concat(),
        );
    }
}

fn read_token(form: &Form, uri: &str) -> Result<Value<Token>, Refusal> {
    let [oidc, audience, oauth, scope] = [
        "oidc-service-account-email",
        "oidc-token-audience",
        "oauth-service-account-email",
        "oauth-token-scope",
    ]
    .map(|flag| form.line(flag));
    match (oidc.is_absent(), oauth.is_absent()) {
        (false, false) => refuse(
            Field::Account,
            "a request has one token at most",
            "use OAuth for Google's APIs, and OIDC for everything else",
        ),
        (true, _) if !audience.is_absent() => {
            refuse(Field::Audience, "an audience needs `--oidc-service-account-email`", "")
        }
        (_, true) if !scope.is_absent() => {
            refuse(Field::Scope, "a scope needs `--oauth-service-account-email`", "")
        }
        (false, _) => {
            // The service's own default would keep the query string, which the receiver then turns down.
            let audience = audience.text().or(uri.split(['?', '#']).next()).map(String::from).into();
            Ok(Value::Known(Token::Oidc { account: oidc, audience }))
        }
        (_, false) => Ok(Value::Known(Token::OAuth { account: oauth, scope })),
        _ => Ok(Value::Absent),
    }
}

/// Once retries are asked for, the backoff is spelled out, so that the command shows all that decides them.
fn read_retry(form: &Form) -> Result<Retry, Refusal> {
    let retry = Retry {
        count: form.integer("max-retry-attempts")?,
        duration: form.duration("max-retry-duration")?,
        min_backoff: form.duration("min-backoff")?,
        max_backoff: form.duration("max-backoff")?,
        max_doublings: form.integer("max-doublings")?,
    };
    let is_asked_for = retry.count.known().is_some_and(|count| *count != 0)
        || retry.duration.known().is_some_and(|window| !window.is_zero());
    Ok(if is_asked_for {
        Retry {
            min_backoff: retry.min_backoff.or_default_to(DEFAULT_MIN_BACKOFF).into(),
            max_backoff: retry.max_backoff.or_default_to(DEFAULT_MAX_BACKOFF).into(),
            max_doublings: retry.max_doublings.or_default_to(DEFAULT_DOUBLINGS).into(),
            ..retry
        }
    } else {
        retry
    })
}
