use crate::rules::prelude::*;
use crate::schedule::zone::names;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "The time zone exists, but may not be what its name suggests",
    details: "`MST` and `EST` never change for daylight saving. `Etc/GMT+9` is nine hours behind UTC, not ahead. \
        Names are case-sensitive on some services. Old names such as `CET` and `PST8PDT` are in the tz \
        database, but whether Google takes them is not documented.",
    bad: "cronvoy explain '0 9 * * *' --time-zone MST",
    good: "cronvoy explain '0 9 * * *' --time-zone America/Denver",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let (written, zone) = (context.job.time_zone.text()?, context.zone.as_ref()?);
    let name = context.zone_setting().map(|_| zone.name())?;
    let finding = |message: String| Rule::MisleadingZone.finding(Field::TimeZone, message);
    let offer = |finding: Finding, zone: &str| finding.help(format!("write `{zone}`")).suggest(zone);
    if matches!(name, "EST" | "MST") {
        let message =
            format!("`{name}` is a fixed offset, so the runs are an hour off while daylight saving lasts");
        return Some(offer(finding(message), names::suggest(name).first()?));
    }
    if written != name {
        let message = format!(
            "the tz database spells this zone `{name}`, and {} may not take another spelling",
            context.service
        );
        return Some(offer(finding(message), name));
    }
    if name.strip_prefix("Etc/").and_then(names::as_offset).is_some_and(|minutes| minutes != 0) {
        let message = format!(
            "the sign in `{name}` is reversed: it is UTC{}",
            words::offset(zone.at(context.now).offset)
        );
        return Some(finding(message).severity(Severity::Note));
    }
    let is_old_name = !name.contains('/') && name == name.to_ascii_uppercase() && !zone.is_utc(context.now);
    if !is_old_name || !context.service.is_google() {
        return None;
    }
    let modern = names::suggest(name.get(..3).filter(|start| names::is_abbreviation(start))?);
    let message = format!("whether {} takes the old zone name `{name}` is not documented", context.service);
    Some(offer(finding(message).severity(Severity::Note), modern.first()?))
}
