use chrono::{DateTime, Utc};
use cronvoy_core::job::{Field, Job};
use cronvoy_core::rules::{Context, Finding, Rule};
use cronvoy_core::schedule::duration::in_words;

use super::Policy;

pub fn check(job: &Job, policy: &Policy, now: DateTime<Utc>) -> Option<Finding> {
    let allowed = policy.minimum_interval?.as_secs();
    let shortest = u64::from(Context::new(job, now).cadence()?.gap_minutes.min) * 60;
    (shortest < allowed).then(|| {
        let (shortest, allowed) = (in_words(shortest), in_words(allowed));
        Rule::PolicyInterval.finding(
            Field::Schedule,
            format!("two runs can be {shortest} apart, and cronvoy.toml requires {allowed}"),
        )
    })
}
