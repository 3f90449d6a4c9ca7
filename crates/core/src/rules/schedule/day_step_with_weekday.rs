use crate::rules::prelude::*;
use crate::schedule::Wildcard;
use crate::schedule::parse::DepartureKind;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "Schedulers disagree on `*/n` in one day field beside the other",
    details: "With `*/10` as the day of month and `1-5` as the weekday, Vixie cron runs on the days that match \
        both, and other schedulers on the days that match either. Cloud Scheduler does not document its \
        choice. cronvoy lists either, and for crontab both.",
    bad: "cronvoy explain '0 14 */10 * 1-5'",
    good: "cronvoy explain '0 14 1,11,21 * *'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let (parsed, service) = (context.parsed()?, context.service);
    let span = parsed.find(DepartureKind::DayStep)?;
    let reading = match (service.dialect().wildcard, parsed.takes_either_day) {
        (Wildcard::Undocumented, _) => format!("{service} does not say which, and cronvoy lists either"),
        (_, true) => format!("{service} runs it when either matches"),
        (_, false) => format!("{service} runs it only when both match"),
    };
    let written = &context.text[span.clone()];
    let message = format!(
        "with `{written}`, schedulers disagree on whether a day must match both day fields or either; {reading}"
    );
    Some(
        Rule::DayStepWithWeekday
            .finding(Field::Schedule, message)
            .at(span)
            .help("restrict one day field, and have the job check the other"),
    )
}
