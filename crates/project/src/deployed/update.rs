//! What updating a deployed job with gcloud or bq would change, and what it cannot.

use chrono::{DateTime, Utc};
use cronvoy_core::job::compare::{Change, compare};
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::job::{Field, Job, Target};

use super::Difference;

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
