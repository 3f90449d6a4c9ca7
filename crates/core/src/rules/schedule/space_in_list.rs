use crate::parse::DepartureKind;
use crate::rules::departures::ruled_out;
use crate::rules::prelude::*;

pub static RULE: RuleDoc = RuleDoc {
    id: "space-in-list",
    severity: Severity::Error,
    summary: "A list has a space in it",
    details: "Spaces separate cron's fields, so a space after a comma makes one field too many.",
    bad: "cronvoy explain '4, 34 * * * *'",
    good: "cronvoy explain '4,34 * * * *'",
};

pub fn check(context: &Context<'_>) -> Option<Finding> {
    let finding = ruled_out(context, &RULE, |kind, _, verdict| {
        (kind == DepartureKind::SpaceInList)
            .then(|| format!("this space makes an extra field, and {verdict} more than five"))
    })?;
    Some(context.offer_respelling(finding))
}
