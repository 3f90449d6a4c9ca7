//! The APIs' JSON for one job or transfer.

use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, Utc};
use serde_json::Value as Json;

use super::{Unwritable, check_known};
use crate::job::{Field, Job, Pair, Row, Setting, Target, Type, Value, google};
use crate::schedule::{Service, words};

/// What the services report about a job, as against what it is set to.
const REPORTED: [&str; 14] = [
    "name",
    "state",
    "status",
    "error",
    "scheduleTime",
    "nextRunTime",
    "lastAttemptTime",
    "userUpdateTime",
    "updateTime",
    "userId",
    "ownerInfo",
    "datasetRegion",
    "satisfiesPzs",
    "appEngineHttpTarget.appEngineRouting.host",
];

/// A job that exists in Google Cloud.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Deployed {
    /// Its settings.
    pub job: Job,
    /// Its full name, such as `projects/P/locations/L/jobs/J`.
    pub resource: String,
    /// When the service says that it runs next.
    pub next_run: Option<DateTime<Utc>>,
    /// When it last tried to run. BigQuery does not report that.
    pub last_attempt: Option<DateTime<Utc>>,
    /// How that attempt ended, if it has.
    pub last_result: Option<Attempt>,
    /// How long ago the service said all this.
    pub age: std::time::Duration,
}

/// The outcome of an attempt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// As far as the service can tell.
    Succeeded,
    /// It failed.
    Failed {
        /// The number of a `google.rpc.Code`, or 0 if none is given.
        code: i64,
        /// What the service says of it, if anything.
        message: String,
    },
}

/// Why some JSON is not a job.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotAJob(String);

/// The project, location, collection and id in an entry's name, if it is a job's or a transfer's.
pub fn name_parts(json: &Json) -> Option<[&str; 4]> {
    match json["name"].as_str()?.split('/').collect::<Vec<_>>()[..] {
        ["projects", project, "locations", location, kind @ ("jobs" | "transferConfigs"), id] => {
            Some([project, location, kind, id])
        }
        ["projects", project, kind @ "transferConfigs", id] => Some([project, "us", kind, id]),
        _ => None,
    }
}

/// Reads one entry of a listing. Keys that have no row are named in [`Job::extras`].
pub fn read(json: &Json) -> Result<Deployed, NotAJob> {
    let [project, location, collection, id] = name_parts(json)
        .ok_or_else(|| NotAJob("an entry is neither a Cloud Scheduler job nor a transfer".into()))?;
    let resource = json["name"].as_str().unwrap_or_default().to_owned();
    let fault = |cause: &str| NotAJob(format!("cannot read {resource}: {cause}"));
    let block =
        Target::OF_SCHEDULER.into_iter().find(|(_, _, block)| json[words::camel_case(block)].is_object());
    let (service, target) = match (collection, block) {
        ("jobs", Some((target, ..))) => (Service::Scheduler, target),
        ("jobs", None) => {
            return Err(fault("it has no target; list the jobs with `--format=json` and no projection"));
        }
        _ => (Service::BigQuery, Target::Transfer),
    };

    let mut job = Job { service, target, ..Job::default() };
    let mut unread = json.clone();
    for row in target.rows() {
        let values: Vec<Json> =
            row.rest_paths(target).iter().filter_map(|path| take(&mut unread, path)).collect();
        if let Some(value) = values.first() {
            job.set(row.field, setting(row, value).map_err(|cause| fault(&cause))?);
        }
    }
    (job.project, job.location) = (project.into(), location.into());
    if job.is_transfer() {
        finish_transfer(&mut job, json);
    } else {
        finish_scheduler_job(&mut job, json, id);
    }
    REPORTED.iter().for_each(|path| drop(take(&mut unread, path)));
    name_leftovers(&unread, "", &mut job.extras);

    let time = |key: &str| Some(DateTime::parse_from_rfc3339(json[key].as_str()?).ok()?.to_utc());
    let (next_run, last_attempt) = (time("scheduleTime").or(time("nextRunTime")), time("lastAttemptTime"));
    Ok(Deployed {
        job,
        resource,
        next_run,
        last_attempt,
        last_result: last_result(json),
        age: Default::default(),
    })
}

/// Cloud Scheduler reports a status, whose code is negative before any attempt has ended. BigQuery reports a state.
fn last_result(json: &Json) -> Option<Attempt> {
    let failed = |status: &Json| Attempt::Failed {
        code: status["code"].as_i64().unwrap_or_default(),
        message: status["message"].as_str().unwrap_or_default().into(),
    };
    match (json["state"].as_str(), json["status"]["code"].as_i64()) {
        (Some("FAILED"), _) => Some(failed(&json["error"])),
        (Some("SUCCEEDED"), _) => Some(Attempt::Succeeded),
        (_, Some(1..)) => Some(failed(&json["status"])),
        (_, None | Some(0)) if json["lastAttemptTime"].is_string() && json["status"].is_object() => {
            Some(Attempt::Succeeded)
        }
        _ => None,
    }
}

/// The JSON that the API has for a job. A transfer's id, which the service chooses, is `-`.
pub fn write(job: &Job) -> Result<Json, Unwritable> {
    check_known(job)?;
    let [project, location, name] =
        [&job.project, &job.location, &job.name].map(|part| part.shown().unwrap_or("-"));
    let mut json = Json::Null;
    for row in job.target.rows() {
        let (Value::Given(setting), Some(path)) =
            (job.get(row.field), row.rest_paths(job.target).into_iter().next())
        else {
            continue;
        };
        let slot = path.split('.').fold(&mut json, |json, key| &mut json[key]);
        match setting {
            Setting::Pairs(pairs) => pairs.iter().for_each(|pair| slot[&pair.key] = pair.to_json()),
            Setting::Body(_) => *slot = BASE64_STANDARD.encode(job.body.bytes().unwrap_or_default()).into(),
            Setting::Count(count) => *slot = count.into(),
            Setting::Switch(is_on) if !job.is_transfer() && row.field == Field::Paused => {
                json["state"] = if is_on { "PAUSED" } else { "ENABLED" }.into()
            }
            Setting::Switch(is_on) => *slot = is_on.into(),
            other => *slot = other.to_text().unwrap_or_default().shown().into(),
        }
    }
    let id = if job.is_transfer() { "transferConfigs/-".into() } else { format!("jobs/{name}") };
    json["name"] = format!("projects/{project}/locations/{location}/{id}").into();
    json.as_object_mut().map(|keys| keys.remove("paused"));
    Ok(json)
}

fn take(json: &mut Json, path: &str) -> Option<Json> {
    match path.split_once('.') {
        Some((key, rest)) => take(json.get_mut(key)?, rest),
        None => json.as_object_mut()?.remove(path).filter(|value| !value.is_null()),
    }
}

fn setting(row: &Row, json: &Json) -> Result<Value<Setting>, String> {
    Ok(match (row.holds, json) {
        (Type::Pairs, Json::Object(map)) => {
            let pairs: Vec<Pair> = map.iter().map(|(key, value)| Pair::from_json(key, value)).collect();
            (!pairs.is_empty()).then_some(Setting::Pairs(pairs)).into()
        }
        // An empty parameter is stored, and Terraform would plan to remove it.
        (_, Json::String(text)) if text.is_empty() && row.param().is_none() => Value::Absent,
        (Type::Body, Json::String(text)) => {
            Value::Given(Setting::Body(google::decode_base64(text).ok_or("its body is not base64")?.into()))
        }
        (_, Json::String(text)) => row.parse(&text.as_str().into())?,
        (Type::Count | Type::Switch, Json::Number(_) | Json::Bool(_)) => {
            row.parse(&json.to_string().trim_end_matches(".0").into())?
        }
        _ => Value::Unresolved,
    })
}

fn finish_scheduler_job(job: &mut Job, json: &Json, id: &str) {
    let state = json["state"].as_str().unwrap_or("ENABLED");
    job.name = id.into();
    job.paused = Value::Given(matches!(state, "PAUSED" | "DISABLED"));
    if !matches!(state, "ENABLED" | "PAUSED" | "STATE_UNSPECIFIED") {
        job.fault = state.into();
    }
    if job.deadline.given().is_some_and(|deadline| deadline.is_zero()) {
        job.deadline = Value::Absent;
    }
    if let Value::Given(headers) = &mut job.headers {
        headers.retain(|header| !google::is_added_header(&header.key, header.value.shown()));
    }
    // The service reports a host even where nothing is routed, and Terraform would plan to remove that block.
    let is_routed =
        [&job.app_service, &job.app_version, &job.app_instance].iter().any(|part| !part.is_absent());
    if json["appEngineHttpTarget"]["appEngineRouting"].is_object() && !is_routed {
        job.app_service = "".into();
    }
}

fn finish_transfer(job: &mut Job, json: &Json) {
    job.paused = Value::Given(job.paused.is_on());
    if ["manualSchedule", "eventDrivenSchedule"].iter().any(|key| json["scheduleOptionsV2"][key].is_object())
    {
        job.manual_only = Value::Given(true);
    }
    // A listing leaves the owner out.
    job.account = match json["ownerInfo"]["email"].as_str() {
        Some(owner) if owner.ends_with(".gserviceaccount.com") => owner.into(),
        Some(_) => Value::Absent,
        None => Value::Unresolved,
    };
}

/// To the APIs, a zero or an empty value is the same as none.
fn name_leftovers(json: &Json, path: &str, names: &mut Vec<String>) {
    match json {
        Json::Object(map) => {
            map.iter().for_each(|(key, value)| name_leftovers(value, &format!("{path}.{key}"), names))
        }
        Json::Null | Json::Bool(false) => {}
        _ if *json == 0 || *json == "" || json.as_array().is_some_and(Vec::is_empty) => {}
        _ => names.push(words::quoted(&path[1..])),
    }
}
