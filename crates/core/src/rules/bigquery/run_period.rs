use crate::rules::prelude::*;
use crate::schedule::Schedule;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "No run falls between the start time and the end time",
    details: "The first run is the first match at or after the start time, and the end time is exclusive. bq \
        sends the two without checking them. An end time that has passed is a note.",
    bad: r#"bq mk --transfer_config --data_source=scheduled_query --display_name=daily \
  --schedule='every day 06:03' --schedule_start_time=2030-01-01T10:00:00Z --schedule_end_time=2030-01-02T00:00:00Z \
  --params='{"query":"CALL reports.refresh()"}'"#,
    good: r#"bq mk --transfer_config --data_source=scheduled_query --display_name=daily \
  --schedule='every day 06:03' --schedule_start_time=2030-01-01T00:00:00Z --schedule_end_time=2030-01-02T00:00:00Z \
  --params='{"query":"CALL reports.refresh()"}'"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let [start, end] = context.job.period().map(|time| time.map(|time| time.timestamp()));
    let end = end?;
    if start.is_some_and(|start| start >= end) {
        return Some(
            Rule::RunPeriod
                .finding(Field::EndTime, "the end time is not after the start time, so it never runs"),
        );
    }
    if end <= context.now {
        return Some(
            Rule::RunPeriod
                .finding(Field::EndTime, "the end time has passed, so it runs no more")
                .severity(Severity::Note),
        );
    }
    let timing = context.timing().filter(|timing| !matches!(timing.schedule, Schedule::Interval(_)))?;
    let first = timing.next_after(start? - 1).filter(|first| first.timestamp >= end)?;
    let message = format!(
        "no run falls between the start and the end: the first would be on {} {}",
        words::stamp(first),
        timing.zone.name()
    );
    Some(Rule::RunPeriod.finding(Field::EndTime, message))
}
