use crate::rules::prelude::*;

pub static RULE: RuleDoc = RuleDoc {
    id: "missing-schedule",
    severity: Severity::Error,
    summary: "A Cloud Scheduler or App Engine job has no schedule",
    details: "Terraform's schema makes `schedule` optional, but the API requires it.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 \
  --uri=https://example.com/sync"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync"#,
};

pub fn check(context: &Context<'_>) -> Option<Finding> {
    let job = context.job;
    (matches!(job.service, Service::Scheduler | Service::AppEngine)
        && job.schedule.is_absent()
        && job.target != Target::Unknown)
        .then(|| {
            RULE.finding(Field::Schedule, format!("the job has no schedule, which {} requires", job.service))
        })
}
