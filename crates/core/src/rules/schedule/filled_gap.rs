use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Note,
    summary: "cronvoy filled a gap in the text, or left something out",
    details: "Where plain English gives no time, no day or no am or pm, cronvoy fills the gap in the usual way, \
        and says so. It also says which zone it took a city for, and what it left out of a pasted line.",
    bad: "cronvoy explain 'on mondays'",
    good: "cronvoy explain 'on mondays at 9am'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let assumptions = &context.parsed()?.assumptions;
    (!assumptions.is_empty()).then(|| Rule::FilledGap.finding(Field::Schedule, assumptions.join("; ")))
}
