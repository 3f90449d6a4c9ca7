use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The job's name is not a valid id",
    details: "A Cloud Scheduler job id has up to 500 letters, digits, hyphens and underscores. A Kubernetes CronJob's name \
        has up to 52 characters.",
    bad: r#"gcloud scheduler jobs create http nightly.sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync"#,
    good: r#"gcloud scheduler jobs create http nightly-sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync"#,
};

const LONGEST: usize = 500;
const LONGEST_OF_CRON_JOB: usize = 52;

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let job = context.job;
    if job.service == Service::Kubernetes {
        let length = job.name.text().map(str::len).filter(|length| *length > LONGEST_OF_CRON_JOB)?;
        return Some(Rule::JobName.finding(
            Field::Name,
            format!("the name has {length} characters; a CronJob's has at most {LONGEST_OF_CRON_JOB}"),
        ));
    }
    if job.service != Service::Scheduler || job.target == Target::Unknown {
        return None;
    }
    let name = job.name.text()?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if let Some((at, wrong)) = name.char_indices().find(|(_, c)| !is_allowed(*c)) {
        let message =
            format!("a name cannot hold `{}`; it takes letters, digits, `-` and `_`", wrong.escape_debug());
        let finding = Rule::JobName.finding(Field::Name, message).at(at..at + wrong.len_utf8());
        return Some(finding.suggest(name.replace(|c| !is_allowed(c), "-")));
    }
    (name.is_empty() || name.len() > LONGEST).then(|| {
        Rule::JobName
            .finding(Field::Name, format!("the name has {} characters; it takes 1 to {LONGEST}", name.len()))
    })
}
