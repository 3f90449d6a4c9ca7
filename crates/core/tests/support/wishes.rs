//! Random phrases for the days that cron cannot name, each with its meaning as iCalendar rules.

use chrono::{Datelike, NaiveDate, TimeDelta};
use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Debug)]
pub struct Wish {
    pub text: String,
    pub rules: String,
}

const WEEKDAYS: [(&str, &str); 7] = [
    ("monday", "MO"),
    ("tuesday", "TU"),
    ("wednesday", "WE"),
    ("thursday", "TH"),
    ("friday", "FR"),
    ("saturday", "SA"),
    ("sunday", "SU"),
];
const BUSINESS: &str = "BYDAY=MO,TU,WE,TH,FR";

/// A place in words and as a number, which is negative from the end.
fn place(most: i32) -> impl Strategy<Value = (String, i32)> {
    let ordinal = |nth: i32| cronvoy_core::schedule::words::ordinal(nth as u32);
    prop_oneof![
        2 => Just(("last".to_owned(), -1)),
        1 => (2..=most).prop_map(move |nth| (format!("{} to last", ordinal(nth)), -nth)),
        1 => (1..=most).prop_map(move |nth| (ordinal(nth), nth)),
    ]
}

fn counted_days() -> impl Strategy<Value = (String, String)> {
    let day = prop_oneof![
        place(28).prop_map(|(words, nth)| (format!("{words} day"), format!("BYMONTHDAY={nth}"), nth)),
        place(20).prop_map(|(words, nth)| (
            format!("{words} business day"),
            format!("{BUSINESS};BYSETPOS={nth}"),
            nth
        )),
        (place(4), select(&WEEKDAYS[..])).prop_map(|((words, nth), (name, code))| (
            format!("{words} {name}"),
            format!("BYDAY={code};BYSETPOS={nth}"),
            nth
        )),
    ];
    let scopes = [
        ("the month", "", ""),
        ("the month", "", ""),
        ("february", "2", "2"),
        ("the quarter", "1,4,7,10", "3,6,9,12"),
        ("the year", "1", "12"),
    ];
    (day, select(scopes.to_vec())).prop_map(|((words, rule, nth), (scope, opening, closing))| {
        let months = if nth > 0 { opening } else { closing };
        let months = if months.is_empty() { String::new() } else { format!(";BYMONTH={months}") };
        (format!("the {words} of {scope}"), format!("RRULE:FREQ=MONTHLY;{rule}{months}"))
    })
}

fn date() -> impl Strategy<Value = NaiveDate> {
    (3..700i64).prop_map(|days| NaiveDate::from_yo_opt(2027, 1).unwrap() + TimeDelta::days(days))
}

fn cycles() -> impl Strategy<Value = (String, String)> {
    (2..20u32, 0..3usize, date()).prop_map(|(count, unit, start)| {
        let weekday = WEEKDAYS[start.weekday().num_days_from_monday() as usize].0;
        let words = [
            format!("every {count} days"),
            format!("every {count} weeks on {weekday}"),
            format!("every {count} months"),
        ];
        let frequency = ["DAILY", "WEEKLY", "MONTHLY"][unit];
        let first = start.to_string().replace('-', "");
        (
            format!("{} starting {start}", words[unit]),
            format!("DTSTART:{first}T000000 RRULE:FREQ={frequency};INTERVAL={count}"),
        )
    })
}

pub fn wish() -> impl Strategy<Value = Wish> {
    let plain = select(vec![
        ("every day", "RRULE:FREQ=DAILY".to_owned()),
        ("weekdays", format!("RRULE:FREQ=WEEKLY;{BUSINESS}")),
    ]);
    let days = prop_oneof![6 => counted_days(), 3 => cycles(), 1 => plain.prop_map(|(words, rule)| (words.to_owned(), rule))];
    // Often in the small hours, when clocks change, or so late that UTC is on another day.
    let time = (select(vec![0, 1, 2, 2, 6, 9, 18, 23]), select(vec![0, 0, 30, 45]));
    (days, time, 0..6, date()).prop_map(|((words, rule), (hour, minute), exception, skipped)| {
        let at = format!("BYHOUR={hour};BYMINUTE={minute}");
        let (except, excluded) = match exception {
            0 => (
                " except december 25".to_owned(),
                format!(" EXRULE:FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=25;{at}"),
            ),
            1 => (
                format!(" except {skipped}"),
                format!(" EXDATE:{}T{hour:02}{minute:02}00", skipped.to_string().replace('-', "")),
            ),
            _ => Default::default(),
        };
        Wish {
            text: format!("{words} at {hour:02}:{minute:02}{except}"),
            rules: format!("{rule};{at}{excluded}"),
        }
    })
}
