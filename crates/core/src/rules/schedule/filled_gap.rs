use super::invalid_schedule::with_next_start;
use crate::rules::prelude::*;
use crate::schedule::parse::Format;
use crate::schedule::{DAY, Schedule};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Note,
    summary: "cronvoy filled a gap in the text, or left something out",
    details: "Where plain English gives no time, no day or no am or pm, cronvoy fills the gap in the usual way, \
        and says so. It also says which zone it took a city for, and what it left out of a pasted line.",
    bad: "cronvoy explain 'on mondays'",
    good: "cronvoy explain 'on mondays at 9am'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let parsed = context.parsed()?;
    let finding = |message: String| Rule::FilledGap.finding(Field::Schedule, message);
    if !parsed.assumptions.is_empty() {
        return Some(finding(parsed.assumptions.join("; ")));
    }
    let is_of_days = matches!(parsed.schedule, Schedule::Interval(interval) if interval.seconds() > DAY && interval.seconds() % DAY == 0);
    let text = (is_of_days && parsed.format == Format::PlainEnglish).then(|| with_next_start(context))??;
    Some(
        finding("no first day was given, so it is counted from the job's creation".into())
            .help(format!("for fixed days, write `{text}`, with a time")),
    )
}
