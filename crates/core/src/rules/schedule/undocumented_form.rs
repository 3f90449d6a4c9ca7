use crate::rules::prelude::*;
use crate::schedule::parse::{DepartureKind, Stance};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Note,
    summary: "Whether the service takes this form is not known",
    details: "Capital letters in Google's format, `every hour`, `daily 00:00`, a window across midnight, `5-5` \
        and a range that ends on `SUN` are neither documented nor recorded as refused. Where a documented \
        form has the same runs, it is the safer one.",
    bad: "cronvoy explain 'every Monday 09:00'",
    good: "cronvoy explain 'every monday 09:00'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let (parsed, service) = (context.parsed()?, context.service);
    if !parsed.format_suits(service) || parsed.stance(service) != Stance::Unknown {
        return None;
    }
    let departure =
        parsed.departures.iter().find(|departure| departure.kind.stance(service) == Stance::Unknown)?;
    let form = match departure.kind {
        DepartureKind::Capitals => "capital letters".into(),
        DepartureKind::AcrossMidnight => "a window across midnight".into(),

        DepartureKind::EveryHour | DepartureKind::EveryMinute => "a unit without a number".into(),
        _ => words::quoted(&context.text[departure.span.clone()]),
    };
    let message = format!("whether {service} takes {form} is not documented");
    Some(context.offer_respelling(
        Rule::UndocumentedForm.finding(Field::Schedule, message).at(departure.span.clone()),
    ))
}
