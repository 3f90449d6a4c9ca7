use crate::rules::prelude::*;
use crate::schedule::Times;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "No time zone is set",
    details: "Without a zone, Google's services run on UTC, which is only a note. A \
        first-generation Firebase function runs on Los Angeles time, which is a warning where the time of \
        day matters.",
    bad: "cronvoy explain '0 9 * * *'",
    good: "cronvoy explain '0 9 * * *' --time-zone UTC",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let timing = context.timing()?;
    if context.zone_setting().is_some()
        || context.zone_in_text().is_some()
        || context.service.is_utc_only()
        || context.service == Service::GithubActions
    {
        return None;
    }
    // What runs every hour of every day is the same in nearly any zone.
    let calendars = timing.schedule.wall_clock()?;
    if calendars.iter().all(|part| part.times.hours() == Times::ALL_HOURS && part.days.is_all()) {
        return None;
    }
    Some(match context.job.implied_zone {
        Some(zone) if !context.is_in_utc() => Rule::DefaultZone
            .finding(
                Field::Schedule,
                format!("no time zone is set, so this function runs on {zone} time, not UTC"),
            )
            .help("add `.timeZone(…)`"),
        _ => Rule::DefaultZone
            .finding(Field::TimeZone, "no time zone is set, so the times are in UTC")
            .severity(Severity::Note),
    })
}
