//! A calendar as five-field cron, in forms that every cron service documents.

use super::{To, unnameable};
use crate::schedule::parse::{CronField, DepartureKind, Stance};
use crate::schedule::{ALL_WEEKDAYS, Calendar, Count, DayRule, Days, Service, bits};

pub(super) fn lines(calendar: &Calendar, service: Service) -> Result<Vec<String>, String> {
    let rules = calendar.days.rules();
    let plain = rules.iter().map(|rule| day_fields(rule, rules.len() == 1)).collect::<Result<Vec<_>, _>>();
    let days = plain
        .or_else(|usual| with_extensions(&calendar.days, service).map(|fields| vec![fields]).ok_or(usual))
        .map_err(|usual| unnameable(&calendar.days, To::Cron, usual))?;
    let times = calendar.times.products().into_iter();
    let times = times.map(|(hours, minutes)| {
        format!("{} {}", field(minutes, CronField::Minute), field(hours, CronField::Hour))
    });
    Ok(times.flat_map(|times| days.iter().map(move |days| format!("{times} {days}"))).collect())
}

fn day_fields(rule: &DayRule, stands_alone: bool) -> Result<String, &'static str> {
    if !rule.coinciding.is_empty() || rule.leap.is_some() {
        return Err("cron runs when the date or the weekday matches, and cannot ask for both");
    }
    if !rule.nth.is_empty() {
        return Err(
            "cron cannot name the nth weekday of a month: given dates and a weekday, it runs when either matches",
        );
    }
    let or_any = |mask: u64, which| if mask == 0 { "*".into() } else { field(mask, which) };
    let weekdays = if rule.weekdays == ALL_WEEKDAYS { 0 } else { rule.weekdays.into() };
    let months = if stands_alone { rule.written_months() } else { rule.months };
    Ok(format!(
        "{} {} {}",
        or_any(rule.dates.into(), CronField::Date),
        field(months.into(), CronField::Month),
        or_any(weekdays, CronField::Weekday)
    ))
}

/// The day fields with `L` and `#`, for a service that takes them.
fn with_extensions(days: &Days, service: Service) -> Option<String> {
    let wording = days.wording();
    let ([group], [], Stance::Accepted) =
        (&wording.groups[..], &wording.exceptions[..], DepartureKind::Last.stance(service))
    else {
        return None;
    };
    let (mut dates, mut weekdays) = (Vec::new(), Vec::new());
    for term in &group.terms {
        let each_weekday = bits::members(term.weekdays);
        match (term.count, term.from_end, term.numbers, term.weekdays) {
            (Count::Dates, false, numbers, ALL_WEEKDAYS) => {
                dates.push(field(numbers.into(), CronField::Date))
            }
            (Count::Dates, true, 1, ALL_WEEKDAYS) => dates.push("L".into()),
            (Count::Weeks, true, 1, _) => weekdays.extend(each_weekday.map(|day| format!("L{day}"))),
            (Count::Weeks, false, numbers, _) => weekdays.extend(
                each_weekday
                    .flat_map(|day| bits::members(numbers).map(move |nth| format!("{day}#{}", nth + 1))),
            ),
            _ => return None,
        }
    }
    let months = field(group.months.into(), CronField::Month);
    match (dates.is_empty(), weekdays.is_empty(), group.leap) {
        (false, true, None) => Some(format!("{} {months} *", dates.join(","))),
        (true, false, None) => Some(format!("* {months} {}", weekdays.join(","))),
        _ => None,
    }
}

fn field(mask: u64, which: CronField) -> String {
    let base = which.first();
    let is_time = matches!(which, CronField::Minute | CronField::Hour);
    match bits::progression(mask) {
        _ if mask == which.every_value() => "*".into(),
        Some((0, last, step)) if is_time && last + step == which.size() => format!("*/{step}"),
        Some((first, last, step @ 2..)) if mask.count_ones() > 4 => {
            format!("{}-{}/{step}", first + base, last + base)
        }
        _ => {
            let stretch = |(first, last)| {
                if first == last {
                    format!("{}", first + base)
                } else {
                    format!("{}-{}", first + base, last + base)
                }
            };
            bits::stretches(mask).map(stretch).collect::<Vec<_>>().join(",")
        }
    }
}
