use crate::rules::departures::ruled_out;
use crate::rules::prelude::*;
use crate::schedule::parse::DepartureKind;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A list has a space in it",
    details: "Spaces separate cron's fields, so a space after a comma makes one field too many.",
    bad: "cronvoy explain '4, 34 * * * *'",
    good: "cronvoy explain '4,34 * * * *'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let finding = ruled_out(context, Rule::SpaceInList, |kind, _, verdict| {
        (kind == DepartureKind::SpaceInList)
            .then(|| format!("this space makes an extra field, and {verdict} more than five"))
    })?;
    Some(context.offer_respelling(finding))
}
