use crate::rules::prelude::*;
use crate::schedule::Schedule;
use crate::schedule::clock_changes::Effect;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Note,
    summary: "A window runs at other times on the days when the clocks change",
    details: "A window steps in elapsed time from its start. In New York, `every 6 hours synchronized` runs at \
        07:00, 13:00 and 19:00 on the day that the clocks go forward. Cron keeps to the wall clock.",
    bad: "cronvoy explain 'every 6 hours synchronized' --time-zone America/New_York",
    good: "cronvoy explain '0 */6 * * *' --time-zone America/New_York",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    context.parsed().filter(|parsed| matches!(parsed.schedule, Schedule::Window(_)))?;
    let change = context.clock_changes().iter().find(|change| change.effect == Effect::Shifted)?;
    Some(
        Rule::ShiftedByDst
            .finding(Field::Schedule, &change.text)
            .help("run it in UTC, or name the times one by one"),
    )
}
