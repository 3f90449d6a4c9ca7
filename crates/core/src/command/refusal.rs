//! Why a builder prints no command.

use crate::finding::{Finding, RuleDoc, Severity};
use crate::job::Field;
use crate::job::formats::Unwritable;

pub(crate) static UNWRITABLE: RuleDoc = RuleDoc {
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

/// Boxed, since it is rare and large.
pub(super) type Refusal = Box<Finding>;

pub(super) fn refuse<T>(
    field: Field,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Result<T, Refusal> {
    let help = Some(help.into()).filter(|help| !help.is_empty());
    Err(Box::new(Finding { help, ..UNWRITABLE.finding(field, message) }))
}

impl From<Unwritable> for Refusal {
    fn from(Unwritable { field, message, suits_terraform }: Unwritable) -> Self {
        let help = match field {
            Field::Body if message.contains("argument") => {
                "use `--message-body-from-file`, or `--as terraform`"
            }
            _ => "use `--as terraform`",
        };
        Box::new(Finding { help: suits_terraform.then(|| help.into()), ..UNWRITABLE.finding(field, message) })
    }
}
