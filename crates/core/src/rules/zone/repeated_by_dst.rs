use crate::rules::prelude::*;
use crate::rules::zone::offer_safe_time;
use crate::schedule::clock_changes::Effect;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Note,
    summary: "Daylight saving may repeat a run",
    details: "When the clocks go back, an hour happens twice. Cloud Scheduler has been recorded to run the first \
        occurrence. Google's own evaluator runs the second too; what the servers do then is not \
        documented.",
    bad: "cronvoy explain '30 1 * * *' --time-zone America/New_York",
    good: "cronvoy explain '30 3 * * *' --time-zone America/New_York",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let change = context.clock_changes().iter().find(|change| change.effect == Effect::Repeated)?;
    let mut finding = offer_safe_time(context, Rule::RepeatedByDst, change);
    finding.message = match context.service.dialect().is_known_to_repeat {
        true => finding.message.replace("may happen", "will happen"),
        false => finding.message + " (whether the second happens is not documented)",
    };
    Some(finding)
}
