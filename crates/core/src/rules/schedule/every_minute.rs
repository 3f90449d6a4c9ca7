use crate::rules::prelude::*;
use crate::schedule::parse::CronField;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A `*` in the minutes runs the job sixty times where one was meant",
    details: "`* */3 * * *` is every minute of every third hour: 480 runs a day, not 8. The rule leaves a range \
        of hours alone, and `*/1`, which says that every minute is meant.",
    bad: "cronvoy explain '* */3 * * *'",
    good: "cronvoy explain '0 */3 * * *'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    if context.field(CronField::Minute) != Some("*") {
        return None;
    }
    let parsed = context.parsed()?;
    let hours = parsed.schedule.wall_clock()?.first()?.times.hours();
    let minute = parsed.field(CronField::Minute)?;
    let fixed = if hours & hours << 1 == 0 {
        context.with_replaced(minute.clone(), "0")
    } else if context.field(CronField::Hour) == Some("*")
        && parsed.dates.as_ref().is_some_and(|written| written.dates.count_ones() <= 2)
    {
        context.with_replaced(minute.start..parsed.field(CronField::Hour)?.end, "0 0")
    } else {
        return None;
    };
    let meant = if hours.count_ones() == 24 { 1 } else { hours.count_ones() };
    let message = format!(
        "`*` in the minute field runs it every minute: {} a day, not {meant}",
        words::count(hours.count_ones() * 60, "run")
    );
    let help = format!("write `{}`, or `*/1` in the minute field if every minute is meant", fixed.trim());
    Some(Rule::EveryMinute.finding(Field::Schedule, message).at(minute).help(help).suggest(fixed))
}
