use crate::clock_changes::Effect;
use crate::rules::prelude::*;
use crate::rules::zone::offer_safe_time;

pub static RULE: RuleDoc = RuleDoc {
    id: "repeated-by-dst",
    severity: Severity::Note,
    summary: "Daylight saving may repeat a run",
    details: "When the clocks go back, an hour happens twice. Cloud Scheduler has been recorded to run the first \
        occurrence. Google's own evaluator runs the second too; what the servers do then is not \
        documented.",
    bad: "cronvoy explain '30 1 * * *' --time-zone America/New_York",
    good: "cronvoy explain '30 3 * * *' --time-zone America/New_York",
};

pub fn check(context: &Context<'_>) -> Option<Finding> {
    let change = context.clock_changes().iter().find(|change| change.effect == Effect::Repeated)?;
    let mut finding = offer_safe_time(context, &RULE, change);
    finding.message += " (whether the second happens is not documented)";
    Some(finding)
}
