//! `failing-job`, `overdue-job` and `stopped-job`: how a deployed job is doing.

use std::time::Duration;

use chrono::{DateTime, Utc};
use cronvoy_core::job::formats::rest::Attempt;
use cronvoy_core::job::formats::{Command, gcloud, grant};
use cronvoy_core::job::retry::Policy;
use cronvoy_core::job::{Field, Job, Target};
use cronvoy_core::rules::{Finding, Rule, Severity};
use cronvoy_core::schedule::{Zone, words};

use super::Deployed;

const GRACE: Duration = Duration::from_secs(15 * 60);

/// The names of `google.rpc.Code`, by number.
const CODES: &str = "OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED \
    RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED";

fn stamp(time: DateTime<Utc>) -> String {
    words::stamp(Zone::utc().at(time.timestamp())) + " UTC"
}

pub fn code_name(code: i64) -> Option<&'static str> {
    CODES.split_whitespace().nth(code.try_into().ok()?).filter(|_| code > 0)
}

/// Such as `last attempt failed (NOT_FOUND) on Fri 2027-01-01 09:00 UTC`.
pub fn last_attempt(deployed: &Deployed) -> Option<String> {
    let result = match (&deployed.last_result, deployed.last_attempt) {
        (None, None) => return None,
        (None, Some(_)) => "started".into(),
        (Some(Attempt::Succeeded), _) => "succeeded".into(),
        (Some(Attempt::Failed { code, .. }), _) => {
            code_name(*code).map_or("failed".into(), |name| format!("failed ({name})"))
        }
    };
    let when = deployed.last_attempt.map(|time| format!(" on {}", stamp(time))).unwrap_or_default();
    Some(format!("last attempt {result}{when}"))
}

pub fn check(deployed: &Deployed, now: DateTime<Utc>) -> Option<Finding> {
    let mut finding =
        stopped(&deployed.job).or_else(|| failing(deployed)).or_else(|| overdue(deployed, now))?;
    let advice = finding.help.take().map(|advice| advice + "\n").unwrap_or_default();
    Some(finding.help(format!("{advice}its logs: {}", logs(deployed).to_line())))
}

fn stopped(job: &Job) -> Option<Finding> {
    let finding = |message: &str| Rule::StoppedJob.finding(Field::Fault, message);
    Some(match job.fault.text() {
        Some("UPDATE_FAILED") => {
            finding("its last update failed, and it stays in that state until one succeeds")
                .help("update it again, as `cronvoy apply` does")
        }
        Some("DISABLED") => finding("Cloud Scheduler has disabled it after an error, so it does not run")
            .help("the likely cause is that what it calls is gone or switched off"),
        _ if job.is_transfer() && job.paused.is_on() => finding("it is disabled, so it does not run")
            .severity(Severity::Warning)
            .help("someone may have done that, or its runs may have kept failing; enable it in the console"),
        _ => return None,
    })
}

fn failing(deployed: &Deployed) -> Option<Finding> {
    let job = &deployed.job;
    let Some(Attempt::Failed { code, message }) =
        deployed.last_result.as_ref().filter(|_| !job.paused.is_on())
    else {
        return None;
    };
    let said = if message.is_empty() { String::new() } else { format!(": {message}") };
    let finding = Rule::FailingJob.finding(Field::Target, format!("its {}{said}", last_attempt(deployed)?));
    let name = code_name(*code).unwrap_or_default();
    let mut help = format!("the likely cause is that {}", likely_cause(job, name));
    if let Some(command) = grant::command(job).filter(|_| name == "PERMISSION_DENIED") {
        help += &format!("\nto give it access: {}", command.to_line());
    }
    Some(finding.help(help))
}

fn likely_cause(job: &Job, code: &str) -> &'static str {
    match (code, job.target) {
        ("PERMISSION_DENIED" | "UNAUTHENTICATED", Target::Transfer) => {
            "the account that it runs as has lost its access"
        }
        (_, Target::Transfer) => "its query or its source has an error, or a table or dataset is gone",
        ("NOT_FOUND", Target::PubSub) => "its topic does not exist",
        ("PERMISSION_DENIED", Target::PubSub) => {
            "Cloud Scheduler's service agent may not publish to the topic"
        }
        (_, Target::PubSub) => "Pub/Sub did not take the message",
        ("PERMISSION_DENIED" | "UNAUTHENTICATED", Target::AppEngine) => {
            "the app's firewall or login turns the request down"
        }
        ("PERMISSION_DENIED" | "UNAUTHENTICATED", _) if !job.has_token() => {
            "the target wants a token, and the job sends none"
        }
        ("PERMISSION_DENIED", _) => {
            "its service account lacks the role to call the target, such as roles/run.invoker"
        }
        ("UNAUTHENTICATED", _) => {
            "the target does not accept its token: check the audience, and OIDC against OAuth"
        }
        ("NOT_FOUND", _) => "nothing is at that address, or the target takes no traffic from outside",
        ("DEADLINE_EXCEEDED", _) => "the target took longer than the attempt deadline",
        ("INVALID_ARGUMENT", _) => "the target turns down the request's body or headers",
        ("RESOURCE_EXHAUSTED", _) => "the target is over a quota or a rate limit",
        ("UNAVAILABLE", _) => "the target is down, or cannot start",
        ("INTERNAL", _) => "the target's own code failed",
        _ => "the target cannot be reached, or replied with an error",
    }
}

fn overdue(deployed: &Deployed, now: DateTime<Utc>) -> Option<Finding> {
    let job = &deployed.job;
    let due = deployed.next_run.filter(|_| !job.paused.is_on() && !job.manual_only.is_on())?;
    let attempts = Policy::of(job).filter(|_| !job.is_transfer()).map(Policy::worst_case).unwrap_or_default();
    let is_late = (now - due).to_std().ok()? > GRACE + attempts + deployed.age;
    let finding = Rule::OverdueJob
        .finding(Field::Target, format!("it is overdue: its next run was due on {}", stamp(due)));
    is_late.then(|| finding.help("the likely cause is that an earlier run has not ended, or that the service's API is switched off"))
}

fn logs(Deployed { job, resource, .. }: &Deployed) -> Command {
    if job.is_transfer() {
        let mut command = Command::new("bq ls").ending_with(resource.as_str());
        command.switch("transfer_run");
        command.flag("run_attempt", "LATEST");
        return command;
    }
    gcloud::read_logs(job)
}
