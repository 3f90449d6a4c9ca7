use std::time::Duration;

use crate::job::retry::Policy;
use crate::rules::prelude::*;
use crate::schedule::duration::{compact, to_seconds};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "Retries can last until the next run is due",
    details: "A job has one attempt in flight at a time, so while it is retrying, its next run is delayed or \
        skipped. The worst case is every attempt lasting until its deadline, plus the waits between them.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='*/5 * * * *' \
  --uri=https://example.com/sync --max-retry-attempts=3"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='*/5 * * * *' \
  --uri=https://example.com/sync --max-retry-attempts=3 --attempt-deadline=60s"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let policy =
        Policy::of(context.job).filter(|policy| policy.retries() && context.service == Service::Scheduler)?;
    let gap = Duration::from_secs(u64::from(context.cadence()?.gap_minutes.min) * 60);
    let worst = Some(policy.worst_case()).filter(|worst| *worst >= gap)?;
    let message = format!(
        "retries can take {}, and the next run is due after {}: it may be delayed or skipped",
        compact(worst),
        compact(gap)
    );
    let without_window = if policy.window.is_zero() { "" } else { " and no retry duration" };
    let by_count = match policy.fitting_count(gap) {
        0 => "no retries, leaving the next run to make up for a failure".into(),
        1 => format!("1 retry{without_window}"),
        count => format!("{count} retries{without_window}"),
    };
    let by_deadline = policy
        .fitting_deadline(gap)
        .map(|deadline| format!("an attempt deadline of {}, or with ", to_seconds(deadline)));
    let field = if policy.count == 0 { Field::RetryDuration } else { Field::RetryCount };
    Some(
        Rule::RetriesReachNextRun
            .finding(field, message)
            .help(format!("it would fit with {}{by_count}", by_deadline.unwrap_or_default())),
    )
}
