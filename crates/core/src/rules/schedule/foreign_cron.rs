use crate::rules::departures::ruled_out;
use crate::rules::prelude::*;
use crate::schedule::parse::DepartureKind;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The schedule uses cron syntax from another scheduler",
    details: "Macros such as `@daily`, `?`, `MON#2`, full weekday names, and the six or seven fields of Quartz \
        and EventBridge each belong to some schedulers and not to others. Quartz and EventBridge also \
        number Sunday 1, so their weekdays cannot be copied as they are.",
    bad: "cronvoy explain '0 0 9 ? * 2-6'",
    good: "cronvoy explain '0 9 * * 1-5'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let dialect = context.parsed()?.format.title();
    let finding = ruled_out(context, Rule::ForeignCron, |kind, text, verdict| match kind {
        // croniter takes a sixth field, as seconds.
        DepartureKind::ExtraFields if context.service == Service::Composer => None,
        DepartureKind::ExtraFields => Some(format!("this is {dialect}; {verdict} more than five fields")),
        DepartureKind::Macro(_) => Some(format!("{verdict} the macro `{text}`")),
        DepartureKind::QuestionMark => Some(format!("{verdict} `?`, which is Quartz's way to write `*`")),
        DepartureKind::NthWeekday => {
            Some(format!("{verdict} `#`, which is Quartz's way to name the nth weekday"))
        }
        DepartureKind::LongName => Some(format!("{verdict} `{text}`: names have three letters")),
        DepartureKind::Seven => Some(format!("{verdict} 7 for Sunday")),
        _ => None,
    })?;
    Some(context.offer_respelling(finding))
}
