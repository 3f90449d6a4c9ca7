use crate::rules::prelude::*;
use crate::schedule::Zone;
use crate::schedule::zone::names;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The time zone is not a name from the tz database",
    details: "A zone is `UTC` or a name such as `America/New_York`. Offsets such as `UTC+9`, cities that the \
        database does not list and most abbreviations are refused, with a message that names no cause. \
        `EST` is in the database, as a fixed offset without daylight saving, but Cloud Scheduler has been \
        recorded to refuse it.",
    bad: "cronvoy explain '0 9 * * *' --time-zone Asia/Mumbai",
    good: "cronvoy explain '0 9 * * *' --time-zone Asia/Kolkata",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let is_wrong = |name: &str| Zone::get(name).is_none() || context.refuses_zone(name);
    if let Some(name) = context.zone_setting().filter(|name| is_wrong(name)) {
        let (finding, best) = describe(name, Field::TimeZone);
        return Some(best.into_iter().fold(finding, Finding::suggest));
    }
    let (name, span) = context.zone_in_text().filter(|(name, _)| is_wrong(name))?;
    let (finding, best) = describe(name, Field::Schedule);
    let fixed = best.map(|zone| context.with_replaced(span.clone(), zone));
    Some(fixed.into_iter().fold(finding.at(span), Finding::suggest))
}

/// The finding for a wrong name, and the zone that is meant if only one can be.
pub(crate) fn describe(name: &str, field: Field) -> (Finding, Option<&'static str>) {
    let zones = names::suggest(name);
    let choices = words::join(zones.iter().map(words::quoted), "or");
    let (problem, help) = match &zones[..] {
        [zone] if names::as_offset(name).is_some() && zone.starts_with("Etc/GMT") => (
            "is an offset, not a time zone",
            format!("name a city's zone, or write {choices} for that fixed offset (its sign is reversed)"),
        ),
        [] => ("is not a time zone", "write `UTC`, or a tz database name such as `Europe/Berlin`".into()),
        _ if names::is_abbreviation(name) => {
            ("is an abbreviation, not a time zone's name", format!("write {choices}"))
        }
        _ => ("is not a time zone", format!("did you mean {choices}?")),
    };
    let finding = Rule::UnknownZone.finding(field, format!("`{name}` {problem}")).help(help);
    (finding, if let [only] = zones[..] { Some(only) } else { None })
}

/// The zone of a name that a person gave, or what is wrong with the name.
pub fn find_zone(name: &str) -> Result<crate::schedule::Zone, Box<Finding>> {
    let zone = crate::schedule::Zone::get(name.trim()).filter(|zone| zone.name() != "EST");
    zone.ok_or_else(|| Box::new(describe(name, Field::TimeZone).0))
}
