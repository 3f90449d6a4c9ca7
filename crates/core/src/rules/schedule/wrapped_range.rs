use crate::rules::departures::ruled_out;
use crate::rules::prelude::*;
use crate::schedule::parse::DepartureKind;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A range runs backwards",
    details: "A cron range goes from low to high. `22-2` does not wrap past midnight, nor `10-6` past December. \
        Write the two parts as a list. cron takes such a range without a word, and never matches it.",
    bad: "cronvoy explain '5 22-5 * * *'",
    good: "cronvoy explain '5 0-5,22-23 * * *'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let finding = ruled_out(context, Rule::WrappedRange, |kind, text, verdict| {
        let is_backwards =
            matches!(kind, DepartureKind::WrappedRange { .. } | DepartureKind::RangeToSunday { .. });
        let outcome = match context.service {
            Service::Crontab => format!("to cron `{text}` matches nothing"),
            _ => format!("{verdict} `{text}`"),
        };
        is_backwards.then(|| format!("{outcome}: a range goes from low to high, and does not wrap"))
    })?;
    Some(context.offer_respelling(finding))
}
