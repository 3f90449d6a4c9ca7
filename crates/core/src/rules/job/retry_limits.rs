use std::time::Duration;

use crate::job::retry::{DEFAULT_MAX_BACKOFF, DEFAULT_MIN_BACKOFF, MAX_COUNT, Policy};
use crate::rules::prelude::*;
use crate::schedule::duration::compact;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A retry setting is out of range",
    details: "A job has 0 to 5 retries. The shortest backoff may not exceed the longest, and the retry duration \
        is whole seconds. Zero doublings is stored as 5, which is a warning where it changes a wait.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --max-retry-attempts=10"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --max-retry-attempts=5"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let (job, service) = (context.job, context.service);
    if !matches!(service, Service::Scheduler | Service::AppEngine) {
        return None;
    }
    if let Some(count) = job.retry_count.given().filter(|count| !(0..=MAX_COUNT).contains(count)) {
        return Some(Rule::RetryLimits.finding(
            Field::RetryCount,
            format!("{count} retries is out of range: {service} takes 0 to {MAX_COUNT}"),
        ));
    }
    if job.retry_duration.given().is_some_and(|duration| duration.subsec_nanos() != 0) {
        return Some(Rule::RetryLimits.finding(
            Field::RetryDuration,
            "Cloud Scheduler refuses a retry duration that is not whole seconds",
        ));
    }
    if job.max_doublings.given().is_some_and(|doublings| !(0..=i32::MAX.into()).contains(doublings)) {
        return Some(Rule::RetryLimits.finding(
            Field::MaxDoublings,
            "the number of doublings is out of range; expected a small number, such as 5",
        ));
    }
    let min = job.min_backoff.clone().or_default_to(DEFAULT_MIN_BACKOFF)?;
    let max = job.max_backoff.clone().or_default_to(DEFAULT_MAX_BACKOFF)?;
    // A zero on its own may be the service's way to say "not set".
    if min > max && !(max.is_zero() && job.min_backoff.is_absent()) {
        let field = if job.min_backoff.is_absent() { Field::MaxBackoff } else { Field::MinBackoff };
        let message =
            format!("the shortest backoff ({}) is above the longest ({})", compact(min), compact(max));
        return Some(Rule::RetryLimits.finding(field, message));
    }
    let asks_for_none = service == Service::Scheduler && job.max_doublings.given() == Some(&0);
    (asks_for_none && Policy::of(job)?.starts(Duration::ZERO).len() > 1 && min < max).then(|| {
        let finding = Rule::RetryLimits.finding(
            Field::MaxDoublings,
            "Cloud Scheduler stores 0 doublings as 5, so the waits still double",
        );
        finding
            .severity(Severity::Warning)
            .help("for a constant wait, give the shortest and the longest backoff the same value")
    })
}
