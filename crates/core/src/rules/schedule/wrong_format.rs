use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The schedule is in a format that the service does not take",
    details: "BigQuery and App Engine take only Google's English-like format. Kubernetes, GitHub Actions, Cloud \
        Composer and crontab take only cron. Cloud Scheduler takes both.",
    bad: "cronvoy explain '0 19 * * *' --for bigquery",
    good: "cronvoy explain 'every day 19:00' --for bigquery",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let (parsed, service) = (context.parsed()?, context.service);
    if parsed.format_suits(service) {
        return None;
    }
    let taken = if service.takes(crate::schedule::convert::To::Cron) {
        "cron"
    } else {
        "Google's English-like format"
    };
    let message = format!("{service} takes {taken}, and this is {}", parsed.format.title());
    Some(
        context.offer_respelling(Rule::WrongFormat.finding(Field::Schedule, message).at(parsed.body.clone())),
    )
}
