//! The nearest schedule, where there is no equivalent.

use chrono::Datelike;

use super::compare::{first_difference, shifts};
use super::{Conversion, Fidelity, NoEquivalent, Request, To, convert, lands_on_month_end, shifted, spell};
use crate::schedule::parse::parse;
use crate::schedule::sentence::describe;
use crate::schedule::{
    ALL_MONTHS, Calendar, Count, DayRule, Days, Interval, MINUTES_A_DAY, Schedule, Term, Times, Timing, Unit,
    Window, Zone, bits, week_dates,
};

/// Which way the runs may be off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    /// Right for as much of the time as can be.
    #[default]
    Nearest,
    Earlier,
    Later,
}

/// An exact conversion if there is one; else the nearest, with the first run that differs.
pub fn approximate(request: Request<'_>, side: Side) -> Result<Conversion, NoEquivalent> {
    let failure = match convert(request) {
        Err(failure) => failure,
        done => return done,
    };
    let Request { source, to_zone, now, .. } = request;
    let (calendars, shift, keeps_dates) = match source.schedule {
        Schedule::Interval(interval) => (vec![nearest_calendar(*interval)], 0, false),
        schedule => {
            let shifts = shifts(source, to_zone, now).into_iter();
            let shift = match side {
                Side::Nearest => shifts.max_by_key(|shift| shift.held),
                Side::Earlier => shifts.min_by_key(|shift| shift.minutes),
                Side::Later => shifts.max_by_key(|shift| shift.minutes),
            };
            let (calendars, minutes) =
                (nearest_calendars(schedule, request.to), shift.ok_or(failure.clone())?.minutes);
            let (moved, dates_fit) = shifted(&calendars, minutes);
            let dates_fit = dates_fit && !lands_on_month_end(&calendars, &moved);
            match kept_on_their_dates(&calendars, minutes, side) {
                Some(kept) if !dates_fit => (kept.wall_clock().unwrap_or_default(), 0, false),
                _ => (moved.wall_clock().unwrap_or_default(), minutes, dates_fit),
            }
        }
    };

    // Each attempt gives up more than the last. UTC stands in for the zone, so that any window will do.
    let utc = Zone::utc();
    let loosened = |times: &dyn Fn(&Times) -> Times, days: &dyn Fn(&Days) -> Days| {
        Schedule::from_calendars(
            calendars.iter().map(|part| Calendar { times: times(&part.times), days: days(&part.days) }),
        )
    };
    let all_times = Calendar::all_times(&calendars);
    let spellable = |days: &Days| {
        let distance = |other: &Days| other.without(days).size() + days.without(other).size();
        let [close, plain] = [days, &plainer(days)].map(|days| spellable_days(days, request.to, side));
        if side == Side::Nearest && distance(&plain) < distance(&close) { plain } else { close }
    };
    let even = |_: &Times| evenly_spaced(&all_times, request.to);
    let attempts = [
        (loosened(&Times::clone, &Days::clone), to_zone),
        (loosened(&Times::clone, &Days::clone), &utc),
        (loosened(&Times::clone, &spellable), &utc),
        (loosened(&even, &spellable), &utc),
        (loosened(&Times::clone, &|_| Days::all()), &utc),
        (loosened(&even, &|_| Days::all()), &utc),
    ];
    let lines =
        attempts.iter().find_map(|(schedule, to_zone)| spell(schedule, Request { to_zone, ..request }).ok());
    let lines = lines.ok_or(failure.clone())?;

    let results: Vec<Schedule> =
        lines.iter().filter_map(|line| Some(parse(line, request.service).ok()?.schedule)).collect();
    let result = Schedule::union(&results);
    let first = first_difference(source, Timing { schedule: &result, zone: to_zone, ..source }, now);
    let first =
        first.map_or("around a change of the clocks".into(), |difference| difference.describe(source.zone));
    let is_reshaped = !keeps_dates
        || source.schedule.refinement().is_some()
        || Schedule::from_calendars(result.wall_clock().unwrap_or_default()) != attempts[0].0;
    let mut difference = format!("{}. First difference: {first}", failure.reason);
    if is_reshaped {
        difference +=
            &format!(". The days or the gaps differ too. In {} it is: {}", to_zone.name(), describe(&result));
    }
    Ok(Conversion {
        lines,
        fidelity: Fidelity::Approximate,
        difference: Some(difference),
        shift,
        is_reshaped,
    })
}

/// Where a move would land on a month's end, the nearest runs on the right side that stay on their dates.
fn kept_on_their_dates(calendars: &[Calendar], minutes: i32, side: Side) -> Option<Schedule> {
    let is_wrong_side = side == if minutes < 0 { Side::Earlier } else { Side::Later };
    let clamped = |time: u32| (time as i32 + minutes).clamp(0, MINUTES_A_DAY as i32 - 1) as u32;
    let held = |part: &Calendar| Calendar {
        times: part.times.iter().map(clamped).collect(),
        days: part.days.clone(),
    };
    (!is_wrong_side).then(|| Schedule::from_calendars(calendars.iter().map(held)))
}

fn nearest_calendar(Interval { minutes, weekdays }: Interval) -> Calendar {
    let days = match (minutes + MINUTES_A_DAY / 2) / MINUTES_A_DAY {
        0..=1 => Days::new(Term::weekdays(weekdays), ALL_MONTHS),
        days => about_every(days),
    };
    Calendar { times: Window::synchronized(cron_step(minutes)).times(), days }
}

fn about_every(days: u32) -> Days {
    match days {
        ..=22 => Days::new(Term::dates(stepped(0, 31 - days / 2, days)), ALL_MONTHS),
        _ => Days::new(Term::dates(1), about_every_months(0, (days + 15) / 30)),
    }
}

fn about_every_months(first: u32, months: u32) -> u16 {
    let step = nearest_divisor(12, months);
    stepped(first % step, 12, step) as u16
}

fn stepped(first: u32, size: u32, step: u32) -> u32 {
    (first..size).step_by(step as usize).fold(0, |mask, index| mask | 1 << index)
}

/// The schedule's calendars, with a count from a date turned into about as many places in the month or year.
fn nearest_calendars(schedule: &Schedule, to: To) -> Vec<Calendar> {
    let kept = match schedule.refinement().and_then(|refinement| refinement.every.zip(refinement.start)) {
        None => Days::all(),
        Some(((days, Unit::Day), _)) => about_every(days),
        // Cron would have to give up the weekday, which is further off than running each week.
        Some(((2, Unit::Week), _)) if to == To::Cron => Days::all(),
        Some(((weeks @ ..=3, Unit::Week), _)) => {
            Days::new(Term::new(Count::Weeks, stepped(0, 4, weeks)), ALL_MONTHS)
        }
        Some(((weeks, Unit::Week), start)) => {
            Days::new(Term::new(Count::Weeks, 1), about_every_months(start.month0(), (weeks + 2) / 4))
        }
        Some(((months, Unit::Month), start)) => {
            Days::new(Term::EVERY_DAY, about_every_months(start.month0(), months))
        }
    };
    let calendars = schedule.widened().unwrap_or_default().into_iter();
    let narrowed = calendars.map(|part| Calendar { days: part.days.intersection(&kept), ..part });
    narrowed.filter(|part| !part.days.is_empty()).collect()
}

fn nearest_divisor(of: u32, wanted: u32) -> u32 {
    (1..=of)
        .filter(|divisor| of.is_multiple_of(*divisor))
        .min_by_key(|divisor| divisor.abs_diff(wanted))
        .unwrap_or(1)
}

/// The nearest step that one cron line keeps all day.
fn cron_step(minutes: u32) -> u32 {
    if minutes <= 60 { nearest_divisor(60, minutes) } else { 60 * nearest_divisor(24, (minutes + 30) / 60) }
}

/// About as many times over the same part of the day, in a shape that one line can hold.
fn evenly_spaced(times: &Times, to: To) -> Times {
    let (first, last) = times.ends().unwrap_or_default();
    let step = ((last - first) / (times.count() - 1).max(1)).max(1);
    let step = if to == To::Cron { cron_step(step) } else { step };
    Window { step, start: first, end: last }.times()
}

/// The days without their exceptions, and with a date for each business day.
fn plainer(days: &Days) -> Days {
    let as_dates = |term: &Term| match term.count {
        Count::BusinessDays => Term {
            count: Count::Dates,
            numbers: bits::members(term.numbers).map(|index| 1 << (index * 7 / 5)).sum(),
            ..*term
        },
        Count::NearestWeekday => Term { count: Count::Dates, ..*term },
        _ => *term,
    };
    let groups = days.wording().groups.into_iter();
    groups.fold(Days::default(), |all, group| {
        all.union(&Days::any_of(&group.terms.iter().map(as_dates).collect::<Vec<_>>(), group.months))
    })
}

fn spellable_days(days: &Days, to: To, side: Side) -> Days {
    let loosen = |rule: DayRule| {
        let dates = rule.dates | stand_in_dates(&rule, side);
        // Google's format cannot have both, so it keeps the one with more runs.
        let (dates, weekdays) = match to {
            To::Groc if rule.weekdays != 0 && rule.weekdays.count_ones() * 4 >= dates.count_ones() => {
                (0, rule.weekdays)
            }
            To::Groc => (dates, 0),
            To::Cron => (dates, rule.weekdays),
        };
        Days::any_of(&[Term::dates(dates), Term::weekdays(weekdays)], rule.months)
    };
    // February is as common years have it.
    let rules = days.rules().into_iter().filter(|rule| rule.leap != Some(true));
    rules.map(loosen).fold(Days::default(), |all, days| all.union(&days))
}

/// Fixed dates for days that move with the weekday: as many in each week, at its start, middle or end.
fn stand_in_dates(rule: &DayRule, side: Side) -> u32 {
    let moving = rule
        .nth
        .iter()
        .map(|(ordinals, weekdays)| (week_dates(*ordinals), *weekdays))
        .chain(rule.coinciding.iter().copied());
    let mut chosen = 0;
    for (dates, weekdays) in moving {
        let all: Vec<u32> = bits::members(dates).collect();
        for week in all.chunks(7) {
            let wanted = (week.len() * weekdays.count_ones() as usize).div_ceil(7);
            let spare = week.len() - wanted;
            let skipped = match side {
                Side::Earlier => 0,
                Side::Nearest => spare / 2,
                Side::Later => spare,
            };
            chosen |= week[skipped..skipped + wanted].iter().fold(0, |mask, date| mask | 1 << date);
        }
    }
    chosen
}
