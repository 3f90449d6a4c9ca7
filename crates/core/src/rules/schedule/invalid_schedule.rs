use crate::rules::prelude::*;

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
    Some(Finding { help: error.help.clone(), ..finding })
}
