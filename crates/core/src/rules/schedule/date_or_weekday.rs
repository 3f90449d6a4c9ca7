use crate::rules::prelude::*;
use crate::schedule::convert::To;
use crate::schedule::parse::{CronField, DepartureKind, parse};
use crate::schedule::{Schedule, convert};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A date and a weekday are both given, so either one runs the job",
    details: "When cron's day of month and weekday are both restricted, a day that matches either one counts. `0 \
        10 1-7 * 1` is not the first Monday: it runs on the first seven days and on every Monday. Google's \
        format can name the nth weekday.",
    bad: "cronvoy explain '0 10 1-7 * 1'",
    good: "cronvoy explain '1st monday of month 10:00'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let parsed = context
        .parsed()
        .filter(|parsed| parsed.takes_either_day && parsed.find(DepartureKind::DayStep).is_none())?;
    if context.field(CronField::Date)? == "*/1" && context.field(CronField::Weekday)? == "*/1" {
        return None;
    }
    let (dates, weekdays) = (parsed.field(CronField::Date)?, parsed.field(CronField::Weekday)?);
    let message = format!(
        "it runs when the date or the weekday matches, not only when both do: up to {} a month",
        words::count(context.cadence()?.runs_a_month.max, "run")
    );
    let finding = Rule::DateOrWeekday.finding(Field::Schedule, message).at(dates.start..weekdays.end);
    Some(match when_both_match(context, [dates, weekdays]) {
        Some(line) => {
            context.offer_line(finding, &line, |line| format!("for the days that match both, write {line}"))
        }
        None => {
            finding.help("for the days that match both, restrict one field and have the job check the other")
        }
    })
}

fn when_both_match(context: &Context<'_>, fields: [Span; 2]) -> Option<String> {
    let without = |field: Span| {
        parse(&context.with_replaced(field, "*"), context.service).ok()?.schedule.wall_clock()?.pop()
    };
    let [by_weekday, by_date] = fields.map(without);
    let (by_weekday, by_date) = (by_weekday?, by_date?);
    let both = Schedule::calendar(by_date.times, by_date.days.intersection(&by_weekday.days));
    let timing = both.in_zone(context.timing_or_utc()?.zone);
    let [line] =
        convert::for_service(timing, context.service, To::Cron, context.now).ok()?.lines.try_into().ok()?;
    Some(line)
}
