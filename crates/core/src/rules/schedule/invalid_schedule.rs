use crate::rules::prelude::*;
use crate::schedule::parse::parse;
use crate::schedule::zone::UTC;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The schedule cannot be read",
    details: "The text is not cron, Google's English-like format or plain English. Google answers every bad schedule with one \
        message that names no cause; this rule underlines the part at fault.",
    bad: "cronvoy explain '0 24 * * *'",
    good: "cronvoy explain '0 0 * * *'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let error = context.parse_result.as_ref()?.as_ref().err()?;
    let is_blank = context.text.trim().is_empty();
    // A transfer with no schedule gets its data source's default.
    if error.valid_on.contains(&context.service) || is_blank && context.job.is_transfer() {
        return None;
    }
    if context.service == Service::BigQuery && context.text == "None" && context.job.is_transfer() {
        let finding = Rule::InvalidSchedule.finding(
            Field::Schedule,
            "`None` appears in one of Google's guides, but is not documented as a schedule",
        );
        return Some(
            finding
                .severity(Severity::Note)
                .help("use `--no_auto_scheduling` for a transfer that runs only by hand"),
        );
    }
    let finding = Rule::InvalidSchedule.finding(Field::Schedule, &error.message).at(error.span.clone());
    let started = if error.lacks_start { with_next_start(context) } else { None };
    Some(match started {
        Some(text) => finding.help(format!("to begin with the next one, write `{text}`")).suggest(text),
        None => Finding { help: error.help.clone(), ..finding },
    })
}

/// The text with a start on the first day after today that it could run on.
pub(super) fn with_next_start(context: &Context<'_>) -> Option<String> {
    let zone = context.zone.as_ref().unwrap_or(&UTC);
    let started = |day| format!("{} starting {day}", context.text.trim().trim_end_matches('.'));
    let first_run = |day| parse(&started(day), context.service).ok()?.timing(zone).next_after(context.now);
    // Where a start in this week or month will do, its first run is the day to name.
    let first = zone.at(context.now).date().iter_days().skip(1).take(366).find_map(first_run)?;
    Some(started(first.date()))
}
