use crate::rules::prelude::*;
use crate::schedule::duration::compact;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A scheduled function's timeout is longer than any attempt",
    details: "Cloud Scheduler waits 30 minutes at most, so Firebase refuses to deploy a scheduled function whose \
        timeout is above that.",
    bad: "onSchedule({ schedule: 'every day 09:00', timeoutSeconds: 3600 }, sync);",
    good: "onSchedule({ schedule: 'every day 09:00', timeoutSeconds: 1800 }, sync);",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let timeout = *context.job.handler_timeout.given()?;
    let longest = *context.job.deadline.given()?;
    (timeout > longest).then(|| {
        let message =
            format!("the timeout is {}, and the deploy fails above {}", compact(timeout), compact(longest));
        Rule::HandlerOutlivesDeadline
            .finding(Field::HandlerTimeout, message)
            .help(format!("keep it at or below {} seconds", longest.as_secs()))
    })
}
