use crate::job::google::DATASET_COPY;
use crate::rules::prelude::*;
use crate::schedule::Schedule;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "Runs come closer together than the service allows",
    details: "Scheduled queries and GitHub Actions need 5 minutes between runs, and a dataset copy 12 hours. The \
        shortest gap over the whole cycle counts, not only the first. Whether BigQuery counts the gap at \
        which a window restarts is not known, so that case is a note. GitHub takes such a \
        schedule and runs it less often, which is a warning.",
    bad: "cronvoy explain 'every 2 minutes' --for bigquery",
    good: "cronvoy explain 'every 5 minutes' --for bigquery",
};

const COPY_MINIMUM: u32 = 12 * 60;

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let (minimum, subject) = match context.job.data_source.text() {
        Some(DATASET_COPY) => (COPY_MINIMUM, "a dataset copy".into()),
        // Every other data source has a minimum of its own.
        _ if context.job.is_transfer() && !context.is_query() => return None,
        _ => (context.service.dialect().minimum_gap, context.service.to_string()),
    };
    let gap = Some(minimum).filter(|minimum| *minimum > 1).and_then(|_| context.cadence())?.gap_minutes.min;
    if gap >= minimum {
        return None;
    }
    let message = format!(
        "runs come {} apart, and {subject} needs at least {}",
        words::minutes(gap),
        words::minutes(minimum)
    );
    let finding = Rule::TooFrequent.finding(Field::Schedule, message);
    Some(match &context.parsed()?.schedule {
        Schedule::Window(window) if window.step >= minimum => finding
            .severity(Severity::Note)
            .help("the short gap is where the window restarts, and whether that counts is not known"),
        _ if context.is_query() => finding.remedy(Remedy::ThroughScheduler("run a query more often")),
        // GitHub takes the workflow.
        _ if context.service == Service::GithubActions => finding
            .severity(Severity::Warning)
            .help("it runs less often than it asks to; leave 5 minutes or more"),
        _ if super::uneven_step::uneven_field(context).is_some_and(|(_, step)| step >= minimum) => {
            finding.severity(Severity::Warning)
        }
        _ => finding,
    })
}
