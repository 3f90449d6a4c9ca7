use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A Cloud Scheduler or App Engine job has no schedule",
    details: "Terraform's schema makes `schedule` optional, but the API requires it.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 \
  --uri=https://example.com/sync"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let job = context.job;
    (matches!(job.service, Service::Scheduler | Service::AppEngine)
        && job.schedule.is_absent()
        && job.target != Target::Unknown)
        .then(|| {
            Rule::MissingSchedule
                .finding(Field::Schedule, format!("the job has no schedule, which {} requires", job.service))
        })
}
