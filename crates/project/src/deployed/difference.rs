//! A change between two jobs, as it may be shown.

use cronvoy_core::job::compare::Change;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::job::{Field, Secrecy, Setting};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    pub field: Field,
    pub label: String,
    pub wanted: String,
    pub deployed: String,
}

impl Difference {
    /// A header's value, a body or a query is never shown.
    pub fn new(change: &Change, secrets: &Secrets) -> Self {
        let is_shown = !matches!(change.field.row().secrecy, Secrecy::Pairs | Secrecy::Payload);
        let show = |setting: &Option<Setting>| match (setting, setting.as_ref().and_then(Setting::to_text)) {
            (None, _) => "not set".into(),
            (Some(Setting::Switch(is_on)), _) => if *is_on { "`yes`" } else { "`no`" }.into(),
            (_, Some(text)) if is_shown => format!("`{}`", secrets.hide_in(change.field, text.shown())),
            _ => "a value".to_owned(),
        };
        let (wanted, deployed) = (show(&change.wanted), show(&change.found));
        let wanted = if wanted == deployed { "another value".into() } else { wanted };
        Self { field: change.field, label: secrets.hide(&change.label()), wanted, deployed }
    }
}
