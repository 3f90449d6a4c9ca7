use crate::rules::prelude::*;
use crate::schedule::parse::{CronField, DepartureKind};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A step follows a single value, as in `5/15`",
    details: "Kubernetes and GitHub Actions read `5/15` as 5, 20, 35 and 50. Cloud Scheduler does not document \
        the form, and has been recorded to accept it in the minute field and ignore the step, so that the \
        job runs once an hour. A range says it everywhere.",
    bad: "cronvoy explain '5/15 * * * *'",
    good: "cronvoy explain '5-59/15 * * * *'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    if !context.service.is_google() {
        return None;
    }
    let parsed = context.parsed()?;
    let span = parsed.find(DepartureKind::StepFromValue)?;
    let field = CronField::ALL
        .into_iter()
        .find(|field| parsed.field(*field).is_some_and(|whole| whole.contains(&span.start)))?;
    let written = &context.text[span.clone()];
    let (value, step) = written.split_once('/')?;
    let range = format!("{value}-{}/{step}", field.first() + field.size() - 1);
    let message = match (context.service, field) {
        (Service::Scheduler, CronField::Minute) => {
            format!("Cloud Scheduler ignores the step in `{written}`, and runs at minute {value} alone")
        }
        (Service::Scheduler, _) => format!(
            "`{written}` is not documented, and in the minute field Cloud Scheduler ignores such a step"
        ),
        _ => {
            format!("schedulers disagree on whether `{written}` steps on from {value} or means {value} alone")
        }
    };
    let finding = Rule::StepWithoutRange
        .finding(Field::Schedule, message)
        .help(format!("write `{range}` to step on from {value}"));
    Some(finding.suggest(context.with_replaced(span.clone(), &range)).at(span))
}
