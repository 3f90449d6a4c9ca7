//! Why a builder prints no command.

use crate::job::Field;
use crate::job::formats::Unwritable;
use crate::rules::{Finding, Remedy, Rule};

/// Boxed, since it is rare and large.
pub(super) type Refusal = Box<Finding>;

pub(super) fn refuse<T>(
    field: Field,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Result<T, Refusal> {
    let help = Some(help.into()).filter(|help| !help.is_empty());
    Err(Box::new(Finding { help, ..Rule::Unwritable.finding(field, message) }))
}

/// Refuses until one of some flags is given.
pub(super) fn ask_for<T>(
    flags: &'static [&'static str],
    field: Field,
    message: impl Into<String>,
) -> Result<T, Refusal> {
    Err(Box::new(Rule::Unwritable.finding(field, message).remedy(Remedy::Give(flags))))
}

impl From<Unwritable> for Refusal {
    fn from(Unwritable { field, message, suits_terraform, suits_file }: Unwritable) -> Self {
        let finding = Rule::Unwritable.finding(field, message);
        Box::new(match (suits_file && field == Field::Body, suits_terraform) {
            (true, _) => finding.remedy(Remedy::Give(&["message-body-from-file"])),
            (_, true) => finding.remedy(Remedy::Terraform),
            _ => finding,
        })
    }
}
