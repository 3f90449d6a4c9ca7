use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "The job starts a transfer run for one fixed time",
    details: "`startManualRuns` needs a time, and a job's body never changes, so every run gets the same \
        `@run_time`, `@run_date` and table name. Run the query through `cronvoy scheduler bigquery`, or \
        from a workflow that works out the time.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://bigquerydatatransfer.googleapis.com/v1/projects/p/transferConfigs/c:startManualRuns \
  --oauth-service-account-email=caller@example.iam.gserviceaccount.com --headers=Content-Type=application/json \
  --message-body='{"requestedRunTime":"2027-01-01T00:00:00Z"}'"#,
    good: r#"cronvoy scheduler bigquery daily --schedule='0 9 * * *' --location=us-central1 --project=example \
  --oauth-service-account-email=caller@example.iam.gserviceaccount.com --sql='CALL reports.refresh()'"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    context.job.uri.shown().filter(|uri| uri.contains(":startManualRuns"))?;
    let body = String::from_utf8_lossy(context.job.body.bytes()?).replace('_', "").to_ascii_lowercase();
    (body.contains("requestedruntime") || body.contains("requestedtimerange")).then(|| {
        Rule::FrozenRunTime
            .finding(
                Field::Body,
                "the body never changes, so every run gets this same `@run_time`, `@run_date` and table name",
            )
            .help("use `cronvoy scheduler bigquery`, or a workflow that works out the time")
    })
}
