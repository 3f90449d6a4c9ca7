use crate::rules::prelude::*;
use crate::schedule::Schedule;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The schedule never runs",
    details: "The months have no such date, or daylight saving skips the time on every day that matches. Cloud \
        Scheduler refuses both, the first with a message that names no cause. Elsewhere such a schedule is \
        a known way to park a job, so it is a warning.",
    bad: "cronvoy explain '0 0 31 2 *'",
    good: "cronvoy explain '0 0 28 2 *'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let parsed = context.parsed()?;
    let finding = if parsed.schedule.never_runs() {
        let cause = parsed.dates.as_ref().filter(|written| written.months != 0).map(|written| {
            let have = if written.months.count_ones() == 1 { "has" } else { "have" };
            format!(
                "{} {have} no {}",
                words::months(written.months),
                words::ordinal(written.dates.trailing_zeros() + 1)
            )
        });
        let message =
            format!("it never runs: {}", cause.as_deref().unwrap_or("no day fits all that it asks for"));
        let help = match context.service {
            Service::Scheduler => {
                "to park a job, pause it instead (a paused job is still billed, and may run at once when it is resumed)"
            }
            _ => "choose a date that exists, or switch the job off",
        };
        Finding {
            span: parsed.dates.as_ref().map(|written| written.span.clone()),
            ..Rule::NeverRuns.finding(Field::Schedule, message).help(help)
        }
    } else {
        let timing = context.timing().filter(|timing| matches!(timing.schedule, Schedule::Calendars(_)))?;
        let utc = crate::schedule::Zone::utc();
        if timing.runs_after(context.now).next().is_some()
            || timing.schedule.in_zone(&utc).runs_after(context.now).next().is_none()
        {
            return None;
        }
        let message = format!(
            "it never runs: the clocks in {} skip this time on every day that matches",
            timing.zone.name()
        );
        Rule::NeverRuns.finding(Field::Schedule, message).help("choose another hour, or run it in UTC")
    };
    Some(if context.service.is_google() { finding } else { finding.severity(Severity::Warning) })
}
