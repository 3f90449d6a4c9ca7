//! A [`Job`] as a gcloud or bq command, as Terraform, and as the APIs' JSON.

pub mod bq;
mod command;
pub mod gcloud;
pub mod grant;
mod hcl;
pub mod rest;
pub mod terraform;

pub use command::{Command, quote};

use super::{Field, Job};
use crate::schedule::words;

/// Why no text would create exactly this job.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Unwritable {
    /// The setting at fault.
    pub field: Field,
    /// The cause.
    pub message: String,
    /// Terraform can carry what the client cannot.
    pub suits_terraform: bool,
    /// No argument can hold the value, and a file can.
    pub suits_file: bool,
}

impl Unwritable {
    /// A refusal that no other format gets round.
    pub fn new(field: Field, message: impl Into<String>) -> Self {
        Self { field, message: message.into(), suits_terraform: false, suits_file: false }
    }

    fn by_client(field: Field, message: impl Into<String>) -> Self {
        Self { suits_terraform: true, ..Self::new(field, message) }
    }
}

/// Refuses a job that has a setting which the source does not give.
pub fn check_known(job: &Job) -> Result<(), Unwritable> {
    let unknown: Vec<Field> = job.unknown_fields().collect();
    let Some(first) = unknown.first() else { return Ok(()) };
    let labels = words::join(unknown.iter().map(|field| field.label()), "and");
    Err(Unwritable::new(*first, format!("its {labels} cannot be known from the source")))
}

fn no_target() -> Unwritable {
    Unwritable::new(Field::Target, "the job has no target that Cloud Scheduler can call")
}
