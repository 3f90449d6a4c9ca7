use crate::rules::departures::verdict;
use crate::rules::prelude::*;
use crate::schedule::parse::{DepartureKind, Stance};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The time zone is written inside the schedule",
    details: "Services take the zone as a setting of its own. Kubernetes refuses a `CRON_TZ=` prefix, and \
        BigQuery has no zone at all: its schedules are in UTC.",
    bad: "cronvoy explain '0 2 * * * Asia/Tokyo'",
    good: "cronvoy explain '0 2 * * *' --time-zone Asia/Tokyo",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let (parsed, service) = (context.parsed()?, context.service);
    let (name, span) = context.zone_in_text()?;
    if context.has_two_zones() {
        let message =
            format!("the schedule says `{name}` but the zone setting says `{}`", context.zone_setting()?);
        return Some(
            Rule::ZoneInSchedule.finding(Field::Schedule, message).at(span).help("keep one of them"),
        );
    }
    // A name that is no zone is `unknown-zone`'s to report first.
    context.zone.as_ref()?;
    let kind = [DepartureKind::ZonePrefix, DepartureKind::ZoneSuffix]
        .into_iter()
        .find(|kind| parsed.find(*kind).is_some())?;
    let stance = Some(kind.stance(service)).filter(|stance| *stance != Stance::Accepted)?;
    let message = format!("{} a zone inside the schedule", verdict(service, stance));
    let finding = Rule::ZoneInSchedule.finding(Field::Schedule, message).at(span);
    if service.is_utc_only() {
        return Some(context.offer_respelling(Finding {
            message: format!("{}, and has no zone setting: it runs in UTC", finding.message),
            ..finding
        }));
    }
    let body = &context.text[parsed.body.clone()];
    let mut finding =
        finding.help(format!("write `{body}`, and set the time zone to `{name}`")).suggest(body);
    finding.fix.as_mut()?.time_zone = Some(name.into());
    Some(finding)
}
