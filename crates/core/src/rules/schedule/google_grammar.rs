use crate::rules::departures::ruled_out;
use crate::rules::prelude::*;
use crate::schedule::parse::DepartureKind;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The schedule is English, but not Google's English-like format",
    details: "Google's format is a small, strict grammar. It has no `at`, `weekday`, `am` or `pm`, and no units \
        but `minutes` and `hours`, which stay plural after 1. A schedule of days needs a 24-hour time. \
        `explain` and the builders translate such text; a service that finds it in a file refuses it.",
    bad: "gcloud scheduler jobs update http report --schedule='every Monday at 7am'",
    good: "gcloud scheduler jobs update http report --schedule='every monday 07:00'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let finding = ruled_out(context, Rule::GoogleGrammar, |kind, text, verdict| match kind {
        DepartureKind::SingularUnit => {
            Some(format!("{verdict} `{text}` after a number: the unit is plural, even for 1"))
        }
        DepartureKind::PlainEnglish { expected } if text.is_empty() => {
            Some(format!("Google's format needs {expected} here"))
        }
        DepartureKind::PlainEnglish { expected } => {
            Some(format!("Google's format has no `{text}` here; it expects {expected}"))
        }
        DepartureKind::Daily => Some(format!("{verdict} `daily`")),
        _ => None,
    })?;
    Some(context.offer_respelling(finding))
}
