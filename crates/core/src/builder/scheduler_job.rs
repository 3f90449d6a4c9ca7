//! A Cloud Scheduler job from a form.

use super::refusal::{Refusal, ask_for, refuse};
use super::{Builder, Form, google_api};
use crate::job::retry::{DEFAULT_DOUBLINGS, DEFAULT_MAX_BACKOFF, DEFAULT_MIN_BACKOFF};
use crate::job::{Address, Field, Job, Pair, Target, Text, Value};
use crate::rules::job::json_content_type::{is_json, is_untyped_json};

pub(super) fn read(form: &Form) -> Result<Job, Refusal> {
    let target = match form.kind {
        Builder::AppEngine => Target::AppEngine,
        Builder::PubSub => Target::PubSub,
        _ => Target::Http,
    };
    if target == Target::PubSub && form.has("attempt-deadline") {
        return refuse(
            Field::Deadline,
            "a Pub/Sub job has no attempt deadline, and gcloud refuses the flag",
            "",
        );
    }
    let mut job = form.job(target)?;
    job.location = job.location.map(lowercased_place);
    job.body = form.body("message-body", "message-body-from-file")?;
    if matches!(form.kind, Builder::RunJob | Builder::Workflow | Builder::SchedulerQuery) {
        google_api::aim(form, &mut job)?;
    }
    check_body(form, &job)?;
    complete_request(&mut job)?;
    spell_out_backoff(&mut job);
    Ok(job)
}

/// Regions are in lower case; variables keep theirs.
pub(super) fn lowercased_place(place: Text) -> Text {
    if place.shown().contains('$') { place } else { place.map_literals(str::to_ascii_lowercase) }
}

/// A body is sent byte for byte, and JSON parsers take neither a byte-order mark nor UTF-16.
pub(super) fn check_body(form: &Form, job: &Job) -> Result<(), Refusal> {
    let body = job.body.bytes().unwrap_or_default();
    if is_json(body) || !is_json(form.decoded(body).as_bytes()) || !matches!(body, [0xef | 0xfe | 0xff, ..]) {
        return Ok(());
    }
    let cause = if body.starts_with("\u{feff}".as_bytes()) {
        "starts with a byte-order mark"
    } else {
        "is in UTF-16"
    };
    let message = format!("the JSON body {cause}; it would be sent that way, and most receivers refuse it");
    refuse(Field::Body, message, "save it as UTF-8 without a byte-order mark")
}

/// Checks the token, and adds what the service's own defaults would get wrong.
pub(super) fn complete_request(job: &mut Job) -> Result<(), Refusal> {
    match (job.oidc_account.is_absent(), job.oauth_account.is_absent()) {
        (false, false) => {
            let help = "use OAuth for Google's APIs, and OIDC for everything else";
            return refuse(Field::OauthAccount, "a request has one token at most", help);
        }
        (true, _) if !job.audience.is_absent() => {
            return ask_for(&["oidc-service-account-email"], Field::Audience, "an audience needs an account");
        }
        (_, true) if !job.scope.is_absent() => {
            return ask_for(&["oauth-service-account-email"], Field::Scope, "a scope needs an account");
        }
        // The service's default would keep the query string, which the receiver then turns down.
        (false, _) if job.audience.is_absent() => {
            job.audience = job.uri.clone().map(|uri| uri.piece(Address::new(uri.shown()).base))
        }
        _ => {}
    }
    if is_untyped_json(job) {
        job.headers =
            Value::Given([job.headers.entries(), &[Pair::new("Content-Type", "application/json")]].concat());
    }
    Ok(())
}

/// Once retries are asked for, the command shows all that decides them.
fn spell_out_backoff(job: &mut Job) {
    fn fill<T>(value: &mut Value<T>, default: T) {
        if value.is_absent() {
            *value = Value::Given(default);
        }
    }
    let is_counted = job.retry_count.given().is_some_and(|count| *count != 0);
    if is_counted || job.retry_duration.given().is_some_and(|window| !window.is_zero()) {
        fill(&mut job.min_backoff, DEFAULT_MIN_BACKOFF);
        fill(&mut job.max_backoff, DEFAULT_MAX_BACKOFF);
        fill(&mut job.max_doublings, DEFAULT_DOUBLINGS);
    }
}
