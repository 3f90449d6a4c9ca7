//! What updating a deployed job with gcloud or bq would change, and what it cannot.

use chrono::{DateTime, Utc};
use cronvoy_core::job::compare::{Change, compare};
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::job::{Field, Job, Target, Value};

use super::Difference;

/// bq cannot disable a transfer, so one is paused by leaving it to manual runs.
pub fn is_paused(wanted: &Job, existing: &Job) -> bool {
    existing.paused.is_on() || existing.manual_only.is_on() && !wanted.manual_only.is_on()
}

/// The job as it is deployed when it is paused, or running.
pub fn in_state(wanted: &Job, is_paused: bool, existing: Option<&Job>) -> Job {
    let is_disabled = existing.is_some_and(|job| job.paused.is_on() && !job.manual_only.is_on());
    if !is_paused || !wanted.is_transfer() || is_disabled {
        return Job { paused: Value::Given(is_paused), ..wanted.clone() };
    }
    let (schedule, start_time, end_time) = Default::default();
    let paused = existing.map(|job| job.paused.is_on()).into();
    Job { paused, manual_only: Value::Given(true), schedule, start_time, end_time, ..wanted.clone() }
}

pub fn changes(wanted: &Job, existing: &Job, now: DateTime<Utc>) -> Vec<Change> {
    let mut changes = compare(wanted, existing, now).changes;
    // bq can neither set nor unset the email, and an update is what mends a failed one.
    changes.retain(|change| match change.field {
        Field::Fault => existing.fault.text() == Some("UPDATE_FAILED"),
        field => !matches!(field, Field::FailureEmail | Field::Paused),
    });
    changes
}

/// What an update would silently leave as it is.
pub fn obstacle(wanted: &Job, existing: &Job, change: &Change) -> Option<String> {
    match change.field {
        Field::Target => Some(format!(
            "gcloud cannot turn its {} target into {}",
            existing.target.title(),
            wanted.target.title()
        )),
        Field::Method if wanted.target == Target::AppEngine => {
            Some("gcloud cannot change an App Engine job's method".into())
        }
        Field::KmsKey if change.found.is_none() => Some("an encryption key cannot be added later".into()),
        Field::StartTime | Field::EndTime if wanted.manual_only.is_on() => None,
        Field::Dataset | Field::StartTime | Field::EndTime | Field::NotificationTopic | Field::KmsKey
            if change.wanted.is_none() =>
        {
            let Difference { label, deployed, .. } = Difference::new(change, &Secrets::default());
            Some(format!("bq cannot remove its {label} ({deployed})"))
        }
        _ => None,
    }
}
