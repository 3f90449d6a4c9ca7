use crate::job::sql;
use crate::rules::prelude::*;
use crate::schedule::convert::To;
use crate::schedule::{Calendar, Schedule, convert};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A scheduled query on the hour may run twice",
    details: "Google says that a run at exactly HH:00 can be started more than once, and suggests a time such as \
        09:03. This is a warning where a second run would add the same rows again, and otherwise a note.",
    bad: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:00' \
  --append_table --destination_table=sales.daily "SELECT 1""#,
    good: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  --append_table --destination_table=sales.daily "SELECT 1""#,
};

const SUGGESTED_DELAY: i32 = 3;

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    if !context.is_query() {
        return None;
    }
    let timing = context.timing()?;
    let calendars = timing.schedule.wall_clock()?;
    let offset = timing.zone.at(context.now).offset / 60;
    calendars.iter().flat_map(|part| part.times.iter()).find(|time| (*time as i32 - offset) % 60 == 0)?;
    let duplicates = context.of_query(&context.job.write_mode) == Some("WRITE_APPEND")
        || context.of_query(&context.job.sql).is_some_and(sql::only_inserts);
    let finding = if duplicates {
        Rule::OnTheHour.finding(
            Field::Schedule,
            "BigQuery may start a run on the hour twice, which would add the same rows twice",
        )
    } else {
        Rule::OnTheHour
            .finding(Field::Schedule, "BigQuery may start a run on the hour twice")
            .severity(Severity::Note)
    };
    let later = Schedule::from_calendars(
        calendars.iter().flat_map(|part: &Calendar| part.shifted(SUGGESTED_DELAY).0),
    );
    let lines = context.is_in_utc().then(|| {
        convert::for_service(later.in_zone(timing.zone), Service::BigQuery, To::Groc, context.now).ok()
    });
    Some(match lines.flatten().as_ref().map(|conversion| &conversion.lines[..]) {
        Some([line]) => finding.help(format!("run a few minutes later: `{line}`")).suggest(line),
        _ => finding.help("run a few minutes before or after the hour"),
    })
}
