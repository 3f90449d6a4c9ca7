use std::time::Duration;

use crate::job::retry::Policy;
use crate::rules::prelude::*;
use crate::schedule::duration::compact;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A retry count and a retry duration do not cap each other",
    details: "With both set, retries go on until both are used up. This is a warning where the duration adds \
        retries to the count, and otherwise a note.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --max-retry-attempts=2 --max-retry-duration=10m"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --max-retry-attempts=2"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let policy = Policy::of(context.job).filter(|policy| {
        policy.count > 0 && !policy.window.is_zero() && context.service == Service::Scheduler
    })?;
    let message = format!(
        "retries go on until both the count ({}) and the duration ({}) are used up: they come after {}",
        policy.count,
        compact(policy.window),
        policy.starts_in_words()
    );
    let finding =
        Rule::RetryCountAndDuration.finding(Field::RetryDuration, message).help("set one of the two");
    Some(if policy.starts(Duration::ZERO).len() > policy.count as usize {
        finding
    } else {
        finding.severity(Severity::Note)
    })
}
