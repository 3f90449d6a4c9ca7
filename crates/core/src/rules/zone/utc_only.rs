use crate::rules::prelude::*;
use crate::schedule::Zone;
use crate::schedule::clock_changes::seen_from;
use crate::schedule::convert::compare::first_difference;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "BigQuery has no time zone",
    details: "A scheduled query runs in UTC. The console converts a local time once, on saving, so the job slips \
        by an hour when the clocks change. A zone without daylight saving can be moved to UTC exactly; for \
        the others, `cronvoy scheduler bigquery` runs a query on local time.",
    bad: "cronvoy explain 'every day 09:00' --for bigquery --time-zone Europe/Berlin",
    good: "cronvoy explain 'every day 08:00' --for bigquery",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    if !context.service.is_utc_only() || context.zone_in_text().is_some() {
        return None;
    }
    let (meant, utc) = (context.timing()?, Zone::utc());
    let as_run = meant.schedule.in_zone(&utc);
    first_difference(meant, as_run, context.now)?;
    let local = seen_from(as_run, meant.zone, context.now)
        .map(|(times, _)| format!(", which in {} is {times}", meant.zone.name()));
    let message = format!("BigQuery has no time zone: it would run this in UTC{}", local.unwrap_or_default());
    let finding = context.offer_respelling(Rule::UtcOnly.finding(Field::Schedule, message));
    Some(match finding.fix {
        Some(_) => finding,
        None => finding.remedy(Remedy::ThroughScheduler("keep local time")),
    })
}
