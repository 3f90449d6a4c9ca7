//! A calendar as five-field cron, in forms that every cron service documents.

use crate::schedule::parse::{CronField, DepartureKind, Stance};
use crate::schedule::{ALL_WEEKDAYS, Calendar, DayRule, Service, Times, bits};

pub(super) fn lines(calendar: &Calendar, service: Service) -> Result<Vec<String>, String> {
    let rules = calendar.days.rules();
    let days: Vec<String> =
        rules.iter().map(|rule| day_fields(rule, rules.len() == 1, service)).collect::<Result<_, _>>()?;
    let times = products(&calendar.times).into_iter();
    let times = times.map(|(hours, minutes)| {
        format!("{} {}", field(minutes, CronField::Minute), field(hours, CronField::Hour))
    });
    Ok(times.flat_map(|times| days.iter().map(move |days| format!("{times} {days}"))).collect())
}

fn day_fields(rule: &DayRule, stands_alone: bool, service: Service) -> Result<String, String> {
    let or_any = |mask: u64, which| if mask == 0 { "*".into() } else { field(mask, which) };
    let weekdays = match &rule.nth[..] {
        _ if !rule.coinciding.is_empty() => {
            return Err("cron runs when the date or the weekday matches, and cannot ask for both".into());
        }
        [] => {
            or_any(if rule.weekdays == ALL_WEEKDAYS { 0 } else { rule.weekdays.into() }, CronField::Weekday)
        }
        &[(ordinals, weekdays)]
            if DepartureKind::NthWeekday.stance(service) == Stance::Accepted
                && rule.dates == 0
                && rule.weekdays == 0 =>
        {
            let each = bits::members(weekdays)
                .flat_map(|day| bits::members(ordinals).map(move |nth| format!("{day}#{}", nth + 1)));
            each.collect::<Vec<_>>().join(",")
        }
        _ => {
            return Err("cron cannot name the nth weekday of a month: given dates and a weekday, it runs when either matches".into());
        }
    };
    let months = if stands_alone { rule.written_months() } else { rule.months };
    Ok(format!(
        "{} {} {weekdays}",
        or_any(rule.dates.into(), CronField::Date),
        field(months.into(), CronField::Month)
    ))
}

/// Disjoint (hours, minutes) products that make up the times: by hour or by minute, whichever needs fewer.
fn products(times: &Times) -> Vec<(u64, u64)> {
    if let Some(minutes) = times.shared_minutes() {
        return vec![(times.hours().into(), minutes)];
    }
    let group = |rows: &mut dyn Iterator<Item = (u32, u64)>| {
        let mut groups: Vec<(u64, u64)> = Vec::new();
        for (index, row) in rows.filter(|(_, row)| *row != 0) {
            match groups.iter_mut().find(|(_, known)| *known == row) {
                Some((indexes, _)) => *indexes |= 1 << index,
                None => groups.push((1 << index, row)),
            }
        }
        groups
    };
    let hours_with =
        |minute: u32| (0..24).fold(0, |hours, hour| hours | (times.minutes_in(hour) >> minute & 1) << hour);
    let by_hour = group(&mut (0..24).map(|hour| (hour, times.minutes_in(hour))));
    let by_minute = group(&mut (0..60).map(|minute| (minute, hours_with(minute))));
    if by_hour.len() <= by_minute.len() {
        by_hour
    } else {
        by_minute.into_iter().map(|(minutes, hours)| (hours, minutes)).collect()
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
