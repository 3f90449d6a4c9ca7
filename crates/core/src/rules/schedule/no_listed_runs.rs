use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Note,
    summary: "The service takes the schedule, but cronvoy cannot list its runs",
    details: "`@reboot`, Airflow's `@once` and `@continuous`, and cronie's random `~` have no fixed times, and an \
        interval such as `@every 90s` is finer than the minutes that cronvoy counts in. No rule about the runs \
        is checked.",
    bad: "cronvoy explain '@reboot' --for crontab",
    good: "cronvoy explain '@daily' --for crontab",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let error = context
        .parse_result
        .as_ref()?
        .as_ref()
        .err()
        .filter(|error| error.valid_on.contains(&context.service))?;
    let written = &context.text[error.span.clone()];
    let (rule, message) = match written {
        "~" => (
            Rule::ImplementationsDiffer,
            "`~` is a random value to cronie; Debian's and Ubuntu's cron refuse it or read no further".into(),
        ),
        _ if written.contains([' ', '(']) => (
            Rule::NoListedRuns,
            format!(
                "{} takes `{written}`, but cronvoy lists only intervals of whole minutes",
                context.service
            ),
        ),
        _ => (Rule::NoListedRuns, error.message.clone()),
    };
    Some(rule.finding(Field::Schedule, message).at(error.span.clone()))
}
