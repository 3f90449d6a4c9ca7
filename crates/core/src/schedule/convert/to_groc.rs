//! A calendar in Google's English-like format, in forms that its services document.

use super::compare::first_difference;
use super::{MAX_LINES, To, too_many_lines, unnameable};
use crate::schedule::few::Few;
use crate::schedule::{
    ALL_MONTHS, ALL_WEEKDAYS, Calendar, DayRule, Days, MONTH_NAMES, Schedule, Stride, Times, WEEKDAY_NAMES,
    Window, Zone, bits, clock, week_dates, words,
};

/// How many windows from one starting time are tried against a zone's clock changes.
const WINDOWS_TRIED: usize = 3;

pub(super) fn interval(minutes: u32) -> Result<String, String> {
    if !minutes.is_multiple_of(60) && minutes > 99_999 {
        return Err("Google's format counts at most 99999 minutes; use whole hours".into());
    }
    Ok(every(minutes))
}

fn every(minutes: u32) -> String {
    if minutes.is_multiple_of(60) {
        format!("every {} hours", minutes / 60)
    } else {
        format!("every {minutes} minutes")
    }
}

pub(super) fn window(window: Window) -> String {
    if window.is_synchronized() {
        format!("{} synchronized", every(window.step))
    } else {
        format!("{} from {} to {}", every(window.step), clock(window.start), clock(window.end))
    }
}

pub(super) fn lines(calendar: &Calendar, zone: &Zone, now: i64) -> Result<Vec<String>, String> {
    if calendar.days.is_all() && calendar.times == Times::all() {
        return Ok(vec![every(1)]);
    }
    if calendar.days.is_all() {
        return daily_lines(&calendar.times, zone, now);
    }
    let rules = calendar.days.rules();
    let mut days = Vec::new();
    for rule in &rules {
        let months = if rules.len() == 1 { rule.written_months() } else { rule.months };
        days.extend(day_phrases(rule, months).map_err(|usual| unnameable(&calendar.days, To::Groc, usual))?);
    }
    let needed = calendar.times.count() as usize * days.len();
    if needed > MAX_LINES {
        return Err(format!(
            "on chosen days Google's format takes one time a schedule, so this would need {needed} of them"
        ));
    }
    Ok(calendar
        .times
        .iter()
        .flat_map(|time| days.iter().map(move |days| format!("{days} {}", clock(time))))
        .collect())
}

/// Covers the times from the earliest on, each line with the longest window that is exact in the zone.
fn daily_lines(times: &Times, zone: &Zone, now: i64) -> Result<Vec<String>, String> {
    let mut lines = Vec::new();
    let mut left = times.clone();
    let mut refused_a_window = false;
    while let Some((first, _)) = left.ends() {
        if lines.len() == MAX_LINES {
            let cause = format!(
                "a window steps in elapsed time, which parts from the wall clock when {} changes its clocks, and ",
                zone.name()
            );
            return Err(if refused_a_window { cause } else { String::new() } + &too_many_lines(To::Groc));
        }
        let exact = strides_from(first, &left).into_iter().take(WINDOWS_TRIED).find_map(|stride| {
            let spelled = if stride.fills_day() && first == 0 {
                Window::synchronized(stride.step)
            } else {
                Window { step: stride.step, start: first, end: stride.last() }
            };
            let meant = Schedule::calendar(stride.iter().collect(), Days::all());
            let is_exact =
                first_difference(meant.in_zone(zone), Schedule::Window(spelled).in_zone(zone), now).is_none();
            refused_a_window |= !is_exact;
            is_exact.then(|| (window(spelled), spelled.times()))
        });
        let (line, covered) =
            exact.unwrap_or_else(|| (format!("every day {}", clock(first)), Times::from_iter([first])));
        lines.push(line);
        left = left.without(&covered);
    }
    Ok(lines)
}

/// The strides through the times that begin at `first`, longest first.
fn strides_from(first: u32, times: &Times) -> Vec<Stride> {
    let stride = |step: u32| Stride {
        first,
        step,
        count: (0..).take_while(|nth| times.contains(first + nth * step)).count() as u32,
    };
    let mut strides: Vec<Stride> = times.iter().skip(1).map(|second| stride(second - first)).collect();
    strides.order_by(|stride| std::cmp::Reverse(stride.count));
    strides
}

fn day_phrases(rule: &DayRule, months: u16) -> Result<Vec<String>, &'static str> {
    let scope = if months == ALL_MONTHS {
        "month".into()
    } else {
        list(months.into(), |month| short(MONTH_NAMES[month]))
    };
    let weekday_list = |weekdays: u8| match weekdays.count_ones() {
        1 => WEEKDAY_NAMES[weekdays.trailing_zeros() as usize].to_ascii_lowercase(),
        7 => "day".into(),
        _ => list((u64::from(weekdays) | u64::from(weekdays) << 7) & bits::range(1, 7), |day| {
            short(WEEKDAY_NAMES[day % 7])
        }),
    };
    if !rule.coinciding.is_empty() || rule.leap.is_some() {
        return Err(
            "Google's format cannot ask for a date and a weekday at once, other than the nth weekday",
        );
    }
    // Dates would overlap a weekday's runs, unless they are whole weeks that can go to the other weekdays.
    let touches = |week: &u32| rule.dates & week_dates(1 << week) != 0;
    let weeks = (0..5).filter(touches).fold(0, |weeks, week| weeks | 1 << week);
    let overlaps =
        rule.dates != 0 && (rule.weekdays != 0 || rule.nth.iter().any(|(ordinals, _)| ordinals & weeks != 0));
    let (mut dates, mut nth) = (rule.dates, rule.nth.clone());
    if overlaps {
        if week_dates(weeks) & rule.possible_dates() != dates {
            return Err(
                "Google's format takes dates or weekdays, and one schedule for each would run twice when they coincide",
            );
        }
        let plain = nth.iter().fold(ALL_WEEKDAYS & !rule.weekdays, |plain, (_, weekdays)| plain & !weekdays);
        nth.iter_mut().for_each(|(ordinals, _)| *ordinals |= weeks);
        nth.extend((plain != 0).then_some((weeks, plain)));
        dates = 0;
    }
    let mut phrases = Vec::new();
    if dates != 0 {
        phrases.push(format!("{} of {scope}", list(dates.into(), |date| (date + 1).to_string())));
    }
    for (ordinals, weekdays) in nth {
        let ordinals = list(ordinals.into(), |nth| words::ordinal(nth as u32 + 1));
        phrases.push(format!("{ordinals} {} of {scope}", weekday_list(weekdays)));
    }
    if rule.weekdays != 0 {
        let scope = if months == ALL_MONTHS { String::new() } else { format!(" of {scope}") };
        phrases.push(format!("every {}{scope}", weekday_list(rule.weekdays)));
    }
    Ok(phrases)
}

fn list(mask: u64, name: impl Fn(usize) -> String) -> String {
    bits::members(mask).map(|index| name(index as usize)).collect::<Vec<_>>().join(",")
}

fn short(name: &str) -> String {
    name[..3].to_ascii_lowercase()
}
