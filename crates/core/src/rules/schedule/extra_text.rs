use crate::rules::prelude::*;
use crate::schedule::parse::DepartureKind;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The schedule holds a key, a comment or a command",
    details: "`explain` takes the schedule from a pasted line. A service does not: its setting has to hold the \
        schedule alone.",
    bad: "gcloud scheduler jobs update http sync --schedule='0 5 * * * /bin/sync'",
    good: "gcloud scheduler jobs update http sync --schedule='0 5 * * *'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let span = context.parsed()?.find(DepartureKind::ExtraText)?;
    let finding = Rule::ExtraText
        .finding(Field::Schedule, format!("{} takes nothing but the schedule here", context.service));
    let mut finding = context.offer_respelling(finding.at(span));
    // What would go may be wanted somewhere else.
    finding.fix.iter_mut().for_each(|fix| fix.safe = false);
    Some(finding)
}
