use crate::rules::departures::steady_interval;
use crate::rules::prelude::*;
use crate::schedule::parse::CronField;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A step does not divide its field, so the gaps are uneven",
    details: "A step starts afresh each hour, day or month. `*/45` runs at :00 and :45, which is 45 and then 15 \
        minutes apart. Google's format has true intervals. For days and months, where nobody expects even \
        gaps, this is a note.",
    bad: "cronvoy explain '*/45 * * * *'",
    good: "cronvoy explain 'every 45 minutes synchronized'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let (field, step) = uneven_field(context)?;
    let span = context.parsed()?.field(field)?;
    let written = &context.text[span.clone()];
    let (unit, cycle) =
        [("minute", "hour"), ("hour", "day"), ("day", "month"), ("month", "year")][field as usize];
    let remainder = field.size() % step;
    let gaps = match field {
        CronField::Date => format!("the last gap of a month is not always {step} days"),
        _ => format!("the gaps are {} and then {remainder}", words::count(step, unit)),
    };
    let finding = Rule::UnevenStep
        .finding(Field::Schedule, format!("`{written}` starts afresh each {cycle}, so {gaps}"))
        .at(span.clone());
    Some(match field {
        CronField::Minute | CronField::Hour => steady_interval(context, finding, &span),
        _ => finding.severity(Severity::Note),
    })
}

/// A field that steps over its whole range without dividing it, and the step.
pub(crate) fn uneven_field(context: &Context<'_>) -> Option<(CronField, u32)> {
    CronField::ALL[..4].iter().find_map(|&field| {
        let (range, step) = context.field(field)?.split_once('/')?;
        let step =
            step.parse().ok().filter(|step| (2..field.size()).contains(step) && field.size() % step != 0)?;
        let is_whole =
            range == "*" || range == format!("{}-{}", field.first(), field.first() + field.size() - 1);
        // Within one hour, minutes have no turn to be uneven across.
        let turns = field != CronField::Minute || context.field(CronField::Hour)?.parse::<u32>().is_err();
        (is_whole && turns).then_some((field, step))
    })
}
