//! Terraform's syntax, in its native form and as JSON, and the values of its expressions.

pub mod evaluate;
pub mod files;
pub mod functions;
pub mod operators;
pub mod parser;
pub mod syntax;
pub mod types;

use std::path::Path;

use cronvoy_core::job::formats::terraform::{SCHEDULER_JOB, TRANSFER_CONFIG};

pub const JOB_RESOURCES: [&str; 2] = [SCHEDULER_JOB, TRANSFER_CONFIG];

/// The resources whose names a job's settings are followed to.
pub const NAMED_RESOURCES: [&str; 4] =
    ["google_service_account", "google_pubsub_topic", "google_bigquery_dataset", "google_cloud_run_v2_job"];

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn is_variables_file(path: &Path) -> bool {
    file_name(path).trim_end_matches(".json").ends_with(".tfvars")
}
