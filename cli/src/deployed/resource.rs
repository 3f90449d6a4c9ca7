//! The APIs' JSON for one job or transfer, as a [`Job`].

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use chrono::DateTime;
use cronvoy_core::duration;
use cronvoy_core::job::{Http, Job, Pairs, PubSub, Retry, Target, Token, Transfer, Value};
use cronvoy_core::service::Service;
use serde_json::Value as Json;

use super::Deployed;

/// A resource name's project, location, collection and id.
pub fn name_parts(json: &Json) -> Option<[&str; 4]> {
    match json["name"].as_str()?.split('/').collect::<Vec<_>>()[..] {
        ["projects", project, "locations", location, kind @ ("jobs" | "transferConfigs"), id] => {
            Some([project, location, kind, id])
        }
        ["projects", project, kind @ "transferConfigs", id] => Some([project, "us", kind, id]),
        _ => None,
    }
}

pub fn read(json: &Json) -> Result<Deployed> {
    let [project, location, kind, id] =
        name_parts(json).context("an entry is neither a Cloud Scheduler job nor a transfer")?;
    let resource = json["name"].as_str().unwrap_or_default().to_owned();
    let mut extras = Vec::new();
    let job = if kind == "jobs" { scheduler_job(json, id) } else { Ok(transfer(json, &mut extras)) };
    let job = Job {
        project: project.into(),
        location: location.into(),
        ..job.with_context(|| format!("cannot read {resource}"))?
    };
    let next_run = json["scheduleTime"]
        .as_str()
        .or(json["nextRunTime"].as_str())
        .and_then(|time| DateTime::parse_from_rfc3339(time).ok());
    Ok(Deployed { job, resource, next_run: next_run.map(|time| time.timestamp()), extras })
}

fn text(json: &Json) -> Value<String> {
    json.as_str().filter(|text| !text.is_empty()).map(String::from).into()
}

fn switch(json: &Json) -> Value<bool> {
    json.as_bool().filter(|on| *on).into()
}

fn seconds(json: &Json) -> Result<Value<Duration>> {
    Ok(json.as_str().map(duration::parse).transpose().map_err(|cause| anyhow!(cause))?.into())
}

/// Protocol buffers' JSON allows either base64 alphabet, with or without padding.
fn bytes(json: &Json) -> Result<Value<Vec<u8>>> {
    let decode = |text: &str| {
        BASE64_STANDARD_NO_PAD.decode(text.trim_end_matches('=').replace('-', "+").replace('_', "/"))
    };
    Ok(text(json).text().map(decode).transpose().context("its body is not base64")?.into())
}

fn pairs(json: &Json) -> Pairs {
    let pair = |(key, value): (&String, &Json)| {
        (key.clone(), Value::Known(value.as_str().map_or_else(|| value.to_string(), String::from)))
    };
    json.as_object().filter(|map| !map.is_empty()).map(|map| map.iter().map(pair).collect()).into()
}

fn scheduler_job(json: &Json, id: &str) -> Result<Job> {
    let (http, app_engine, pubsub) =
        (&json["httpTarget"], &json["appEngineHttpTarget"], &json["pubsubTarget"]);
    let target = if http.is_object() {
        Target::Http(Box::new(request(http, "uri")?))
    } else if app_engine.is_object() {
        Target::AppEngine(Box::new(request(app_engine, "relativeUri")?))
    } else if pubsub.is_object() {
        Target::PubSub(Box::new(PubSub {
            topic: text(&pubsub["topicName"]),
            body: bytes(&pubsub["data"])?,
            attributes: pairs(&pubsub["attributes"]),
        }))
    } else {
        bail!("it has no target; list the jobs with `--format=json` and no projection");
    };
    let retry = &json["retryConfig"];
    Ok(Job {
        service: Service::Scheduler,
        name: id.into(),
        description: text(&json["description"]),
        schedule: text(&json["schedule"]),
        time_zone: text(&json["timeZone"]),
        paused: Value::Known(matches!(json["state"].as_str(), Some("PAUSED" | "DISABLED"))),
        deadline: seconds(&json["attemptDeadline"])?
            .known()
            .copied()
            .filter(|deadline| !deadline.is_zero() && !pubsub.is_object())
            .into(),
        retry: Retry {
            count: retry["retryCount"].as_i64().into(),
            duration: seconds(&retry["maxRetryDuration"])?,
            min_backoff: seconds(&retry["minBackoffDuration"])?,
            max_backoff: seconds(&retry["maxBackoffDuration"])?,
            max_doublings: retry["maxDoublings"].as_i64().into(),
        },
        target,
        ..Job::default()
    })
}

fn request(json: &Json, uri_key: &str) -> Result<Http> {
    let (oidc, oauth, routing) = (&json["oidcToken"], &json["oauthToken"], &json["appEngineRouting"]);
    let token = match (text(&oidc["serviceAccountEmail"]), text(&oauth["serviceAccountEmail"])) {
        (account @ Value::Known(_), _) => Some(Token::Oidc { account, audience: text(&oidc["audience"]) }),
        (_, account @ Value::Known(_)) => Some(Token::OAuth { account, scope: text(&oauth["scope"]) }),
        _ => None,
    };
    let mut request = Http {
        uri: text(&json[uri_key]),
        method: text(&json["httpMethod"]),
        headers: pairs(&json["headers"]),
        body: bytes(&json["body"])?,
        token: token.into(),
        app_service: text(&routing["service"]),
        app_version: text(&routing["version"]),
        app_instance: text(&routing["instance"]),
    };
    if let Value::Known(headers) = &mut request.headers {
        headers.retain(|(name, value)| !super::compare::is_added_by_server(name, value.text()));
    }
    Ok(request)
}

/// bq sends the newer `scheduleOptionsV2`; the API also has the older fields.
fn transfer(json: &Json, extras: &mut Vec<String>) -> Job {
    let (new, old) = (&json["scheduleOptionsV2"], &json["scheduleOptions"]);
    let timed = &new["timeBasedSchedule"];
    let either = |one: &Json, other: &Json| text(if one.is_null() { other } else { one });
    extras.extend(new["eventDrivenSchedule"].is_object().then(|| "its event-driven schedule".into()));
    extras.extend(
        json["dataRefreshWindowDays"].as_i64().filter(|days| *days != 0).map(|_| "its refresh window".into()),
    );
    let is_manual = new["manualSchedule"].is_object()
        || new["eventDrivenSchedule"].is_object()
        || old["disableAutoScheduling"] == true;
    let transfer = Transfer {
        data_source: text(&json["dataSourceId"]),
        params: pairs(&json["params"]),
        dataset: text(&json["destinationDatasetId"]),
        // A listing leaves the owner out.
        account: match json["ownerInfo"]["email"].as_str() {
            Some(owner) => owner.ends_with(".gserviceaccount.com").then(|| owner.to_owned()).into(),
            None => Value::Unresolved,
        },
        // The API reads its fields under their protocol buffer names too, and bq sends two that way.
        kms_key: either(
            &json["encryptionConfiguration"]["kmsKeyName"],
            &json["encryption_configuration"]["kms_key_name"]["value"],
        ),
        notification_topic: either(&json["notificationPubsubTopic"], &json["notification_pubsub_topic"]),
        start_time: either(&timed["startTime"], &old["startTime"]),
        end_time: either(&timed["endTime"], &old["endTime"]),
        failure_email: switch(&json["emailPreferences"]["enableFailureEmail"]),
        manual_only: is_manual.then_some(true).into(),
        dataset_project: Value::Absent,
    };
    Job {
        service: Service::BigQuery,
        name: text(&json["displayName"]),
        schedule: either(&timed["schedule"], &json["schedule"]),
        paused: Value::Known(json["disabled"] == true),
        target: Target::Transfer(Box::new(transfer)),
        ..Job::default()
    }
}
