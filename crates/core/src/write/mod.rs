//! A [`Job`](crate::job::Job) as a gcloud or bq command, or as Terraform.

pub mod bq;
pub mod gcloud;
mod hcl;
mod shell;
pub mod terraform;
pub mod variables;

pub use shell::{Command, quote};

use crate::finding::{Finding, RuleDoc, Severity};
use crate::job::Field;

pub static UNWRITABLE: RuleDoc = RuleDoc {
    id: "unwritable",
    severity: Severity::Error,
    summary: "No command would create exactly this job",
    details: "A value is missing or malformed, two settings exclude each other, or the client would drop or mangle \
        something. cronvoy then prints no command. Terraform can carry some things that gcloud and bq cannot.",
    bad: "cronvoy scheduler http sync --schedule='0 9 * * *' --location=us-central1 \\\n  \
        --uri=https://example.com/sync --http-method=patch",
    good: "cronvoy scheduler http sync --schedule='0 9 * * *' --location=us-central1 \\\n  \
        --uri=https://example.com/sync --http-method=patch --as=terraform",
};

/// Why something cannot be written. Boxed, since it is rare and large.
pub type Refusal = Box<Finding>;

pub fn refuse<T>(field: Field, message: impl Into<String>, help: impl Into<String>) -> Result<T, Refusal> {
    let help = Some(help.into()).filter(|help| !help.is_empty());
    Err(Box::new(Finding { help, ..UNWRITABLE.finding(field, message) }))
}

const USE_TERRAFORM: &str = "use `--as terraform`";
