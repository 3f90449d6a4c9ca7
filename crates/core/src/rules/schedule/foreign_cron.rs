use crate::rules::departures::ruled_out;
use crate::rules::prelude::*;
use crate::schedule::parse::DepartureKind;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The schedule uses cron syntax from another scheduler",
    details: "Macros such as `@daily`, `?`, `MON#2`, `L`, `W`, full weekday names, and the six or seven fields of Quartz \
        and EventBridge each belong to some schedulers and not to others. Quartz and EventBridge also \
        number Sunday 1, so their weekdays cannot be copied as they are.",
    bad: "cronvoy explain '0 0 9 ? * 2-6'",
    good: "cronvoy explain '0 9 * * 1-5'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let parsed = context.parsed()?;
    let dialect = parsed.format.title();
    let finding = ruled_out(context, Rule::ForeignCron, |kind, text, verdict| match kind {
        DepartureKind::ExtraFields if context.service.dialect().has_seconds_last => {
            Some(format!("this is {dialect}; {} wants a sixth field to be the seconds", context.service))
        }
        DepartureKind::ExtraFields => Some(format!("this is {dialect}; {verdict} more than five fields")),
        DepartureKind::Macro(_) => Some(format!("{verdict} the macro `{text}`")),
        DepartureKind::MacroCapitals => Some(format!("{verdict} `{text}`: a macro is in lower case")),
        DepartureKind::Last | DepartureKind::QuartzDay | DepartureKind::NearestWeekday => {
            Some(format!("{verdict} `{text}`, which belongs to Quartz and a few other schedulers"))
        }
        DepartureKind::NthInPlainList => {
            Some(format!("{verdict} `{text}`: a list has plain weekdays or nth ones, not both"))
        }
        DepartureKind::EmptyItem => Some(format!("{verdict} a comma with no value beside it")),
        DepartureKind::RangeToSeven => Some(format!("{verdict} `{text}`: Sunday is 0, not 7")),
        DepartureKind::StepFromValue if !context.service.is_google() => {
            Some(format!("{verdict} `{text}`: a step follows a range or `*`"))
        }
        DepartureKind::NthWeekday if context.service == Service::Crontab => Some(format!(
            "cronie refuses `{text}`, and Debian's cron stops reading at the `#` and runs it every week"
        )),
        DepartureKind::OddQuestionMark => {
            Some(format!("{verdict} `?` here; it can only be a whole day field"))
        }
        DepartureKind::QuestionMark => Some(format!("{verdict} `?`, which is Quartz's way to write `*`")),
        DepartureKind::NthWeekday => {
            Some(format!("{verdict} `#`, which is Quartz's way to name the nth weekday"))
        }
        DepartureKind::LongName => Some(format!("{verdict} `{text}`: names have three letters")),
        DepartureKind::Seven => Some(format!("{verdict} 7 for Sunday")),
        _ => None,
    });
    finding.map(|finding| context.offer_respelling(finding)).or_else(|| seconds_last(context))
}

/// Quartz's six fields can be valid to Airflow too, and mean something else.
fn seconds_last(context: &Context<'_>) -> Option<Finding> {
    let runs = context.parsed()?.schedule.refinement()?.seconds.count_ones();
    let message = format!(
        "to {} the sixth field is the seconds, so it runs {runs} times in each of its minutes",
        context.service
    );
    let finding = Rule::ForeignCron.finding(Field::Schedule, message).severity(Severity::Warning);
    (runs > 1).then(|| finding.help("keep five fields: minute, hour, day of month, month and weekday"))
}
