use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "Only some crons read `CRON_TZ`",
    details: "cronie, which Red Hat's systems have, runs the lines below `CRON_TZ` in that zone. The cron of Debian \
        and Ubuntu, and busybox's, take it for an ordinary variable and run them in the host's zone.",
    bad: "cronvoy explain 'CRON_TZ=Asia/Tokyo 0 9 * * *' --for crontab",
    good: "cronvoy explain '0 0 * * *' --for crontab",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    if !context.sets_cron_tz() {
        return None;
    }
    let message = format!(
        "cronie runs this in {}, as cronvoy lists it, but Debian's, Ubuntu's and busybox's cron ignore `CRON_TZ` and use the host's zone",
        context.zone.as_ref()?.name()
    );
    let finding = match context.zone_in_text() {
        Some((_, span)) => Rule::IgnoredZone.finding(Field::Schedule, message).at(span),
        None => Rule::IgnoredZone.finding(Field::TimeZone, message),
    };
    Some(finding.help("unless the host has cronie, write the times in the host's zone"))
}
