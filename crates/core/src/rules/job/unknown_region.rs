use crate::rules::prelude::*;

pub static RULE: RuleDoc = RuleDoc {
    id: "unknown-region",
    severity: Severity::Warning,
    summary: "Cloud Scheduler is not known to run in the region",
    details: "Cloud Scheduler is missing from several regions that other services have, such as europe-north1. A \
        job may sit in another region than its target. Google adds regions often, so this is a warning.",
    bad: r#"gcloud scheduler jobs create http sync --location=europe-north1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync"#,
    good: r#"gcloud scheduler jobs create http sync --location=europe-west1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync"#,
};

pub const REGIONS: [&str; 34] = [
    "asia-east1",
    "asia-east2",
    "asia-northeast1",
    "asia-northeast2",
    "asia-northeast3",
    "asia-south1",
    "asia-south2",
    "asia-southeast1",
    "asia-southeast2",
    "asia-southeast3",
    "australia-southeast1",
    "europe-central2",
    "europe-west1",
    "europe-west2",
    "europe-west3",
    "europe-west4",
    "europe-west6",
    "europe-west8",
    "europe-west9",
    "europe-west12",
    "me-central1",
    "me-central2",
    "me-west1",
    "northamerica-northeast1",
    "northamerica-northeast2",
    "southamerica-east1",
    "us-central1",
    "us-east1",
    "us-east4",
    "us-south1",
    "us-west1",
    "us-west2",
    "us-west3",
    "us-west4",
];

pub fn check(context: &Context<'_>) -> Option<Finding> {
    let region = context
        .job
        .location
        .text()
        .filter(|region| context.service == Service::Scheduler && !REGIONS.contains(region))?;
    let finding = RULE.finding(
        Field::Location,
        format!("`{region}` is not among the regions known to have Cloud Scheduler"),
    );
    Some(match words::nearest(region, REGIONS) {
        _ if region.is_empty() => return None,
        Some(near) => finding.help(format!("did you mean `{near}`?")).suggest(near),
        None => finding.help(
            "`gcloud scheduler locations list` shows them; a job may be in another region than its target",
        ),
    })
}
