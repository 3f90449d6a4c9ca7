//! Terraform's syntax, in its native form and as JSON, and the values of its expressions.

pub mod evaluate;
pub mod functions;
pub mod parser;
pub mod syntax;

use std::path::Path;

use cronvoy_core::job::formats::terraform::{SCHEDULER_JOB, TRANSFER_CONFIG};

pub const JOB_RESOURCES: [&str; 2] = [SCHEDULER_JOB, TRANSFER_CONFIG];

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn is_variables_file(path: &Path) -> bool {
    file_name(path).trim_end_matches(".json").ends_with(".tfvars")
}
