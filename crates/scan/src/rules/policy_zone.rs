use cronvoy_core::finding::{Finding, RuleDoc, Severity};
use cronvoy_core::job::{Field, Job, Value};
use cronvoy_core::service::Service;

use crate::settings::Policy;

pub static DOC: RuleDoc = RuleDoc {
    id: "policy-time-zone",
    severity: Severity::Error,
    summary: "A job's time zone goes against the team's policy",
    details: "Runs only if `cronvoy.toml` sets `require-time-zone` or `time-zones` under `[policy]`. BigQuery \
        has no zone setting, so it is exempt.",
    bad: "gcloud scheduler jobs create http report --schedule='0 9 * * *'",
    good: "gcloud scheduler jobs create http report --schedule='0 9 * * *' --time-zone=Europe/Paris",
};

pub fn check(job: &Job, policy: &Policy) -> Option<Finding> {
    let in_force = match &job.time_zone {
        _ if job.service == Service::BigQuery => return None,
        Value::Given(zone) => zone.literal()?,
        Value::Absent if policy.require_time_zone => {
            return Some(
                DOC.finding(Field::TimeZone, "this job sets no time zone, and cronvoy.toml requires one"),
            );
        }
        Value::Absent => job.implied_zone.or(job.service.defaults_to_utc().then_some("UTC"))?,
        Value::Unresolved => return None,
    };
    let same = |allowed: &String| allowed.trim_start_matches("Etc/") == in_force.trim_start_matches("Etc/");
    (!policy.time_zones.is_empty() && !policy.time_zones.iter().any(same)).then(|| {
        let message = format!("this job runs in {in_force}, which cronvoy.toml does not allow");
        DOC.finding(Field::TimeZone, message).help(format!("allowed: {}", policy.time_zones.join(", ")))
    })
}
