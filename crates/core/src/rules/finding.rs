//! What a rule reports: plain data that the terminal, JSON and the page all render.

use serde::{Deserialize, Serialize};

use super::Rule;
use crate::job::Field;
use crate::schedule::{Span, words};

/// How grave a finding is.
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
    /// Such as `warning`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One thing that is wrong with a job, or worth knowing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The rule that found it.
    pub rule: Rule,
    /// At most the rule's own.
    pub severity: Severity,
    /// What is wrong, and what will really happen.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The setting at fault.
    pub field: Field,
    /// The part of the field's value at fault; the whole value if there is none.
    pub span: Option<Span>,
    /// A value that would mend it.
    pub fix: Option<Fix>,
    /// The step that `help` describes for a terminal, where another front end may offer it in its own way.
    #[serde(skip)]
    pub remedy: Option<Remedy>,
}

/// A way out that is no new value for the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Give one of these flags of the builder.
    Give(&'static [&'static str]),
    /// Write the job as Terraform.
    Terraform,
    /// Have Cloud Scheduler start the query, in order to do what is said here.
    ThroughScheduler(&'static str),
}

/// A new value for the whole of the finding's field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    /// The new value.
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
    /// The highest severity that the rule gives.
    pub severity: Severity,
    /// One line.
    pub summary: &'static str,
    /// Markdown.
    pub details: &'static str,
    /// An example that the rule reports.
    pub bad: &'static str,
    /// The same, mended.
    pub good: &'static str,
}

impl Rule {
    /// A finding of this rule, at its highest severity.
    pub fn finding(self, field: Field, message: impl Into<String>) -> Finding {
        let (severity, message) = (self.highest_severity(), message.into());
        Finding { rule: self, severity, message, help: None, field, span: None, fix: None, remedy: None }
    }
}

impl Finding {
    /// Points at a part of the field's value.
    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    /// Changes its severity.
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Says what to do.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), remedy: None, ..self }
    }

    pub(crate) fn remedy(self, remedy: Remedy) -> Self {
        let help = match remedy {
            Remedy::Give(flags) => {
                format!("give {}", words::join(flags.iter().map(|flag| format!("`--{flag}`")), "or"))
            }
            Remedy::Terraform => "use `--as terraform`".into(),
            Remedy::ThroughScheduler(aim) => format!("to {aim}, use `cronvoy scheduler bigquery`"),
        };
        Self { remedy: Some(remedy), ..self.help(help) }
    }

    /// Offers a value that may change what runs, so a person has to choose it.
    pub fn suggest(self, value: impl Into<String>) -> Self {
        Self { fix: Some(Fix { value: value.into(), safe: false, time_zone: None }), ..self }
    }

    /// Offers a value that keeps what was meant.
    pub fn safe_fix(self, value: impl Into<String>) -> Self {
        Self { fix: Some(Fix { value: value.into(), safe: true, time_zone: None }), ..self }
    }

    /// Whether it stops a command, and fails a lint.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
