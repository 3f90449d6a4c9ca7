//! What a rule reports: plain data that the terminal, JSON and the page all render.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::job::Field;

/// Byte offsets into a text.
pub type Span = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, or resting on what is unknown.
    Note,
    /// Accepted, and probably not what was meant.
    Warning,
    /// Excluded by the service's docs or grammar, or recorded as refused or run wrongly.
    Error,
}

impl Severity {
    pub fn id(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    /// What is wrong, and what will really happen.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    pub field: Field,
    /// The part of the field's value at fault; the whole value if there is none.
    pub span: Option<Span>,
    pub fix: Option<Fix>,
}

/// A new value for the whole of the finding's field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    pub value: String,
    /// The text has one reading and the fix keeps it, so it can be applied without asking.
    pub safe: bool,
    /// The zone to set along with a schedule that no longer names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
}

/// A rule's documentation.
#[derive(Debug, Serialize)]
pub struct RuleDoc {
    pub id: &'static str,
    /// The highest severity that the rule gives.
    pub severity: Severity,
    pub summary: &'static str,
    /// Markdown.
    pub details: &'static str,
    pub bad: &'static str,
    pub good: &'static str,
}

impl RuleDoc {
    pub fn finding(&self, field: Field, message: impl Into<String>) -> Finding {
        Finding::new(self.id, self.severity, field, message.into())
    }
}

impl Finding {
    fn new(rule: &'static str, severity: Severity, field: Field, message: String) -> Self {
        Self { rule, severity, message, help: None, field, span: None, fix: None }
    }

    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers a value that may change what runs, so a person has to choose it.
    pub fn suggest(self, value: impl Into<String>) -> Self {
        Self { fix: Some(Fix { value: value.into(), safe: false, time_zone: None }), ..self }
    }

    pub fn safe_fix(self, value: impl Into<String>) -> Self {
        Self { fix: Some(Fix { value: value.into(), safe: true, time_zone: None }), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
