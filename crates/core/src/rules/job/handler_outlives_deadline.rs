use crate::job::retry::Policy;
use crate::rules::prelude::*;
use crate::schedule::duration::compact;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "The function may still be running when its attempt is given up",
    details: "When a function's timeout is above the job's attempt deadline, Cloud Scheduler counts a slow run \
        as failed while it is still working, and a retry or the next run starts beside it. Firebase caps \
        the deadline at 30 minutes.",
    bad: "onSchedule({ schedule: 'every day 09:00', timeoutSeconds: 3600 }, sync);",
    good: "onSchedule({ schedule: 'every day 09:00', timeoutSeconds: 1800 }, sync);",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let timeout = *context.job.handler_timeout.given()?;
    let deadline = Policy::of(context.job)?.deadline;
    (!deadline.is_zero() && timeout > deadline).then(|| {
        let message = format!(
            "the function may run for {} but the job gives up after {}, so a retry or the next run can start beside it",
            compact(timeout),
            compact(deadline)
        );
        Rule::HandlerOutlivesDeadline.finding(Field::HandlerTimeout, message).help(format!("keep the timeout at or below {}", compact(deadline)))
    })
}
