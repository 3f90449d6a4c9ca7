use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Note,
    summary: "Plain English left something out",
    details: "Where plain English gives no time, no day or no am or pm, cronvoy fills the gap in the usual way, \
        and says so.",
    bad: "cronvoy explain 'on mondays'",
    good: "cronvoy explain 'on mondays at 9am'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let assumptions = &context.parsed()?.assumptions;
    (!assumptions.is_empty()).then(|| Rule::FilledGap.finding(Field::Schedule, assumptions.join("; ")))
}
