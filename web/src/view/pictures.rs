//! When a schedule runs: the hours of a day, and the days of the next twelve months.

use chrono::{Datelike, NaiveDate};
use cronvoy_core::schedule::clock_changes::{ClockChange, Effect};
use cronvoy_core::schedule::{DAY, MONTH_NAMES, Run, Schedule, Times, Timing, clock, sentence, words};
use maud::{Markup, html};

use crate::year;
use crate::year::Month;

pub fn hours(timing: Timing<'_>, now: i64) -> Markup {
    let Some(calendars) = timing.schedule.widened() else {
        let start = timing.runs_after(now).next().map_or(now, |first| first.timestamp);
        let runs = timing.runs_after(now).take_while(|run| run.timestamp < start + DAY);
        return strip(
            &runs.map(Run::minute_of_day).collect(),
            Some("Its first 24 hours, if it were created now"),
        );
    };
    html! {
        @for part in &calendars {
            @let caption = (calendars.len() > 1).then(|| sentence::describe(&Schedule::Calendars(vec![part.clone()])));
            (strip(part.times(), caption.as_deref()))
        }
    }
}

/// One unit across is a minute.
fn strip(times: &Times, caption: Option<&str>) -> Markup {
    let (first, last) = times.ends().unwrap_or_default();
    let label = match times.count() {
        1 => format!("1 run in the day, at {}", clock(first)),
        count => {
            format!("{} in the day, from {} to {}", words::count(count, "run"), clock(first), clock(last))
        }
    };
    html! {
        @if let Some(caption) = caption { p.aside { (caption) } }
        div.strip.dense[times.count() > 100] role="img" aria-label=(label) {
            svg viewBox="0 0 1440 1" preserveAspectRatio="none" {
                path d={ @for minute in times.iter() { "M" (minute) " 0v1" } } {}
            }
            @for hour in 0..24 { span.busy[times.hours() >> hour & 1 == 1] { small { (clock(hour * 60)[..2]) } } }
        }
    }
}

pub fn class_of(change: &ClockChange) -> &'static str {
    if change.effect == Effect::None { "change" } else { "trouble" }
}

/// The dates of twelve months. They seldom change, so the days with runs are a layer of their own.
pub fn dates(months: &[Month], changes: &[ClockChange], today: Run, chosen: Option<NaiveDate>) -> Markup {
    // The day on which the skipped or repeated times begin.
    let day_of = |ClockChange { period, .. }: &ClockChange| {
        year::day_number(Run { timestamp: period.start, offset: period.offset.min(period.offset_before) })
    };
    html! {
        @for month in months {
            div.month {
                b { (title(month)) }
                @for initial in ["M", "T", "W", "T", "F", "S", "S"] { small { (initial) } }
                @for _ in 0..month.first.weekday().num_days_from_monday() { span {} }
                @for date in 0..i32::from(month.first.num_days_in_month()) {
                    @let day = month.first.to_epoch_days() + date;
                    @let change = changes.iter().find(|change| day_of(change) == day);
                    @let named = NaiveDate::from_epoch_days(day);
                    span.today[day == year::day_number(today)].chosen[named == chosen] data-clocks=[change.map(class_of)]
                        data-action="day" data-value=[named] { (date + 1) }
                }
            }
        }
    }
}

/// One shape a month, drawn under the dates. A day is 10 units square.
pub fn days_with_runs(months: &[Month]) -> Markup {
    html! {
        @for month in months {
            svg viewBox="0 -20 70 80" preserveAspectRatio="none" role="img"
                aria-label={ (title(month)) ": runs on " (words::count(month.days_with_runs.count_ones(), "day")) } {
                path d={
                    @for date in 0..31 {
                        @let cell = month.first.weekday().num_days_from_monday() + date;
                        @if month.days_with_runs >> date & 1 == 1 {
                            "M" (cell % 7 * 10 + 2) " " (cell / 7 * 10 + 2) "h6v6h-6z"
                        }
                    }
                } {}
            }
        }
    }
}

fn title(month: &Month) -> String {
    format!("{} {}", MONTH_NAMES[month.first.month0() as usize], month.first.year())
}
