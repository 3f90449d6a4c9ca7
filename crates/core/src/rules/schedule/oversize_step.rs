use crate::rules::departures::steady_interval;
use crate::rules::prelude::*;
use crate::schedule::parse::{DepartureKind, Stance};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A step is larger than its field",
    details: "A step starts afresh each time its field does, so `*/90` in the minutes is minute 0 of every hour, \
        not every 90 minutes. Cloud Scheduler's docs rule such a step out; other schedulers run it at the \
        field's first value.",
    bad: "cronvoy explain '*/90 * * * *'",
    good: "cronvoy explain 'every 90 minutes synchronized'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let parsed = context.parsed()?;
    let (one_turn, span) = parsed.departures.iter().find_map(|departure| match departure.kind {
        DepartureKind::OversizeStep { one_turn } => Some((one_turn, departure.span.clone())),
        _ => None,
    })?;
    let is_accepted = DepartureKind::OversizeStep { one_turn }.stance(context.service) < Stance::Excluded;
    let written = &context.text[span.clone()];
    if one_turn {
        let message = format!(
            "{}'s docs rule out `{written}`: a step may not exceed its field's top value",
            context.service
        );
        let applies = !is_accepted && parsed.format_suits(context.service);
        return applies.then(|| {
            context.offer_respelling(Rule::OversizeStep.finding(Field::Schedule, message).at(span))
        });
    }
    let message = format!(
        "the step in `{written}` is larger than its field, so it matches only the field's first value"
    );
    let finding = Rule::OversizeStep.finding(Field::Schedule, message).at(span.clone());
    let finding = finding.severity(if is_accepted { Severity::Warning } else { Severity::Error });
    Some(steady_interval(context, finding, &span))
}
