use cronvoy_core::job::{Field, Job, Value};
use cronvoy_core::rules::{Finding, Rule};

use super::Policy;

pub fn check(job: &Job, policy: &Policy) -> Option<Finding> {
    let in_force = match &job.time_zone {
        _ if job.service.is_utc_only() => return None,
        Value::Given(zone) => zone.literal()?,
        Value::Absent if policy.require_time_zone => {
            return Some(
                Rule::PolicyTimeZone
                    .finding(Field::TimeZone, "this job sets no time zone, and cronvoy.toml requires one"),
            );
        }
        Value::Absent => job.implied_zone.or(job.service.defaults_to_utc().then_some("UTC"))?,
        Value::Unresolved => return None,
    };
    let same = |allowed: &String| allowed.trim_start_matches("Etc/") == in_force.trim_start_matches("Etc/");
    (!policy.time_zones.is_empty() && !policy.time_zones.iter().any(same)).then(|| {
        let message = format!("this job runs in {in_force}, which cronvoy.toml does not allow");
        Rule::PolicyTimeZone
            .finding(Field::TimeZone, message)
            .help(format!("allowed: {}", policy.time_zones.join(", ")))
    })
}
