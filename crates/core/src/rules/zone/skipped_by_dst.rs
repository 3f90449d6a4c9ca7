use crate::rules::prelude::*;
use crate::rules::zone::offer_safe_time;
use crate::schedule::clock_changes::Effect;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "Daylight saving skips a run",
    details: "When the clocks go forward, the times that they jump over do not happen. Cloud Scheduler drops \
        such a run rather than moving it. crontab, Airflow and GitHub Actions move it, which is a note, as is one \
        lost run of a job that has many in a day.",
    bad: "cronvoy explain '30 2 * * *' --time-zone America/New_York",
    good: "cronvoy explain '30 3 * * *' --time-zone America/New_York",
};

/// A job with more runs than this in a day soon makes up for a lost one.
const FEW_RUNS: u32 = 4;

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let change = context
        .clock_changes()
        .iter()
        .find(|change| matches!(change.effect, Effect::Skipped | Effect::Moved))?;
    context.timing()?.next_after(context.now)?;
    let finding = offer_safe_time(context, Rule::SkippedByDst, change);
    let matters = change.effect == Effect::Skipped && context.cadence()?.runs_a_day.max <= FEW_RUNS;
    Some(if matters { finding } else { finding.severity(Severity::Note) })
}
