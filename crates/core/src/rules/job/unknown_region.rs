use crate::job::google::REGIONS;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "Cloud Scheduler is not known to run in the region",
    details: "Cloud Scheduler is missing from several regions that other services have, such as europe-north1. A \
        job may sit in another region than its target. Google adds regions often, so this is a warning.",
    bad: r#"gcloud scheduler jobs create http sync --location=europe-north1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync"#,
    good: r#"gcloud scheduler jobs create http sync --location=europe-west1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let region = context
        .job
        .location
        .text()
        .filter(|region| context.service == Service::Scheduler && !REGIONS.contains(region))?;
    let finding = Rule::UnknownRegion.finding(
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
