//! The rules about how a deployed job is doing. Their examples are parts of what gcloud lists.

use super::{RuleDoc, Severity};

pub(super) static FAILING_JOB: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A deployed job's last attempt failed",
    details: "Cloud Scheduler reports only a code, so the cause that is given is the likely one; the logs have \
        the target's reply. A paused job is not reported.",
    bad: r#""lastAttemptTime": "2027-01-01T09:00:00Z", "status": {"code": 7}"#,
    good: r#""lastAttemptTime": "2027-01-01T09:00:00Z", "status": {}"#,
};

pub(super) static OVERDUE_JOB: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A deployed job's next run is in the past",
    details: "The time that the service gives for the next run has passed, by 15 minutes more than the job's \
        attempts can take. A saved listing is judged as of the time when it was saved.",
    bad: r#""scheduleTime": "2026-12-30T09:00:00Z""#,
    good: r#""scheduleTime": "2027-01-02T09:00:00Z""#,
};

pub(super) static STOPPED_JOB: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A deployed job is disabled, or failed to update",
    details: "Cloud Scheduler disables a job by itself after an error; no user can. A job whose update failed \
        needs that update again. A disabled transfer is a warning, since a user may have done it.",
    bad: r#""state": "UPDATE_FAILED""#,
    good: r#""state": "PAUSED""#,
};
