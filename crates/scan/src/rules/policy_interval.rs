use chrono::{DateTime, Utc};
use cronvoy_core::duration::in_words;
use cronvoy_core::finding::{Finding, RuleDoc, Severity};
use cronvoy_core::job::{Field, Job};
use cronvoy_core::rules::Context;

use crate::settings::Policy;

pub static DOC: RuleDoc = RuleDoc {
    id: "policy-interval",
    severity: Severity::Error,
    summary: "A job runs more often than the team's policy allows",
    details: "Runs only if `cronvoy.toml` sets `minimum-interval` under `[policy]`. The shortest gap between \
        two runs counts, not the usual one.",
    bad: "0,5 * * * *",
    good: "0,30 * * * *",
};

pub fn check(job: &Job, policy: &Policy, now: DateTime<Utc>) -> Option<Finding> {
    let allowed = policy.minimum_interval?.as_secs();
    let shortest = u64::from(Context::new(job, now).cadence()?.gap_minutes.min) * 60;
    (shortest < allowed).then(|| {
        let (shortest, allowed) = (in_words(shortest), in_words(allowed));
        DOC.finding(
            Field::Schedule,
            format!("two runs can be {shortest} apart, and cronvoy.toml requires {allowed}"),
        )
    })
}
