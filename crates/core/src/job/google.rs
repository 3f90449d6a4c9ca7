//! Facts about Google's services that several readers, rules and writers need.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// The data source of a scheduled query.
pub const SCHEDULED_QUERY: &str = "scheduled_query";
/// The data source of a dataset copy.
pub const DATASET_COPY: &str = "cross_region_copy";

/// The regions known to have Cloud Scheduler.
pub const REGIONS: [&str; 34] = [
    "asia-east1",
    "asia-east2",
    "asia-northeast1",
    "asia-northeast2",
    "asia-northeast3",
    "asia-south1",
    "asia-south2",
    "asia-southeast1",
    "asia-southeast2",
    "asia-southeast3",
    "australia-southeast1",
    "europe-central2",
    "europe-west1",
    "europe-west2",
    "europe-west3",
    "europe-west4",
    "europe-west6",
    "europe-west8",
    "europe-west9",
    "europe-west12",
    "me-central1",
    "me-central2",
    "me-west1",
    "northamerica-northeast1",
    "northamerica-northeast2",
    "southamerica-east1",
    "us-central1",
    "us-east1",
    "us-east4",
    "us-south1",
    "us-west1",
    "us-west2",
    "us-west3",
    "us-west4",
];

/// A location as it is asked for. Transfers' names say `europe` for the location `EU`.
pub fn plain_location(location: &str) -> String {
    if location.eq_ignore_ascii_case("europe") { "eu".into() } else { location.trim().to_ascii_lowercase() }
}

/// Whether two names are of one project. A project's number cannot be told from its id, so that is `None`.
pub fn is_same_project(one: &str, other: &str) -> Option<bool> {
    let is_number = |project: &str| project.bytes().all(|byte| byte.is_ascii_digit());
    (is_number(one) == is_number(other)).then_some(one == other)
}

/// The project and the id in `projects/P/topics/T`, or a bare id.
pub(crate) fn split_topic(topic: &str) -> (Option<&str>, &str) {
    let parts = topic.strip_prefix("projects/").and_then(|rest| rest.split_once("/topics/"));
    parts.map_or((None, topic), |(project, id)| (Some(project), id))
}

/// Whether Cloud Scheduler ignores or overwrites a header.
pub(crate) fn is_reserved_header(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    is_computed_header(&name)
        || matches!(name.as_str(), "host" | "user-agent")
        || name.starts_with("x-cloudscheduler")
}

/// The reserved headers that Terraform's provider refuses.
pub(crate) fn is_computed_header(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "content-length" || name.starts_with("x-google-") || name.starts_with("x-appengine-")
}

/// Whether a deployed job would have this header without anyone having set it.
pub(crate) fn is_added_header(name: &str, value: &str) -> bool {
    match name.to_ascii_lowercase().as_str() {
        "content-type" => value == "application/octet-stream",
        "user-agent" => value == "Google-Cloud-Scheduler" || value.starts_with("AppEngine-Google;"),
        name => is_computed_header(name),
    }
}

/// Google's JSON APIs take base64 in either alphabet, with or without padding.
pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let standard = text.replace('-', "+").replace('_', "/").replace(['\r', '\n'], "");
    GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(standard).ok()
}
