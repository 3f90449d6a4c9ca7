use crate::rules::prelude::*;
use crate::schedule::ClockPolicy;
use crate::schedule::clock_changes::ClockChange;
use crate::schedule::parse::{DepartureKind, Stance};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "What happens depends on the scheduler's release or implementation",
    details: "Airflow reads cron with croniter, whose releases differ on `5-5`, wrapped ranges, `W` and more. cronie \
        and Debian's cron differ on `6-0`. GitHub's workflow editor refuses forms that its server may take. \
        The message says which does what, and which of them cronvoy lists.",
    bad: "cronvoy explain '0 5-5 * * *' --for composer",
    good: "cronvoy explain '0 5 * * *' --for composer",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let (parsed, service) = (context.parsed()?, context.service);
    if parsed.stance(service) > Stance::Disputed {
        return None;
    }
    let disputed =
        parsed.departures.iter().find_map(|departure| Some((departure, departure.kind.dispute(service)?)));
    let Some((departure, how)) = disputed else { return half_hour_change(context) };
    let form = match departure.kind {
        DepartureKind::Padding => "a tab, or a space around the schedule".into(),
        _ => words::quoted(&context.text[departure.span.clone()]),
    };
    let finding = Rule::ImplementationsDiffer
        .finding(Field::Schedule, format!("{form}: {how}"))
        .at(departure.span.clone());
    Some(match context.respelling() {
        _ if departure.kind == DepartureKind::DatesAroundFebruary => {
            finding.help("choose dates up to the 28th")
        }
        Some(Ok(respelled)) if respelled.lines != [context.text] => {
            let mut finding = context.offer_respelling(finding);
            // On some release the job runs otherwise today.
            finding.fix.iter_mut().for_each(|fix| fix.safe = false);
            finding
        }
        _ => finding,
    })
}

fn half_hour_change(context: &Context<'_>) -> Option<Finding> {
    let fault = context.service.dialect().half_hour_fault?;
    let is_odd = |change: &ClockChange| (change.period.offset - change.period.offset_before) % 3600 != 0;
    if context.parsed()?.policy != ClockPolicy::default() || !context.clock_changes().iter().any(is_odd) {
        return None;
    }
    let message = format!("the clocks in {} change by half an hour: {fault}", context.zone.as_ref()?.name());
    Some(Rule::ImplementationsDiffer.finding(Field::Schedule, message).help("run it in UTC"))
}
