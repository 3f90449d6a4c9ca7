//! Random schedules with a meaning that is written down apart from cronvoy's parsers, and a brute force
//! that tries every minute with `chrono-tz`.
#![allow(dead_code)]

pub mod recurrence;
pub mod wishes;

use chrono::{DateTime, Datelike, NaiveDateTime, TimeZone, Timelike, Utc};
use chrono_tz::Tz;
use cronvoy_core::schedule::parse::{Parsed, parse};
use cronvoy_core::schedule::{Service, Zone};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub const DAY: i64 = 86_400;
const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Set `CRONVOY_TEST_SCALE` to run that many times more cases.
pub fn config(cases: u32) -> Config {
    let scale = std::env::var("CRONVOY_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    Config {
        cases: cases * scale,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        max_global_rejects: u32::MAX,
        ..Config::default()
    }
}

/// Seeded values, for a test that asks another program about all of them at once.
pub fn draw<T: std::fmt::Debug>(strategy: impl Strategy<Value = T>, count: u32) -> Vec<T> {
    let config = config(count);
    prop::collection::vec(strategy, config.cases as usize)
        .new_tree(&mut TestRunner::new(config))
        .unwrap()
        .current()
}

pub fn time(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}

pub fn now() -> DateTime<Utc> {
    time("2027-01-02T00:00:00Z")
}

pub fn read(text: &str) -> Parsed {
    parse(text, Service::Scheduler).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// cronvoy's runs after `from`, up to and including `until`.
pub fn runs(text: &str, zone: &str, from: i64, until: i64) -> Vec<i64> {
    let (parsed, zone) = (read(text), Zone::get(zone).unwrap());
    parsed.timing(&zone).runs_after(from).map(|run| run.timestamp).take_while(|run| *run <= until).collect()
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub text: String,
    meaning: Meaning,
}

#[derive(Clone, Debug)]
enum Meaning {
    Cron {
        fields: [Vec<u32>; 5],
        either_day: bool,
    },
    /// `weeks` counts a weekday's place in the month from 1.
    Calendar {
        dates: Vec<u32>,
        weeks: Vec<u32>,
        weekdays: Vec<u32>,
        months: Vec<u32>,
        minute: u32,
    },
    Window {
        step: u32,
        start: u32,
        end: u32,
    },
}

impl Sample {
    /// The runs after `from`, up to and including `until`, found by looking at the clock every minute.
    pub fn brute_force(&self, zone: &str, from: i64, until: i64) -> Vec<i64> {
        let zone: Tz = zone.parse().unwrap();
        let wall = |instant: i64| zone.timestamp_opt(instant, 0).unwrap().naive_local();
        let minutes = |first: i64| (first / 60..=until / 60).map(|minute| minute * 60);
        let mut found: Vec<i64> = match self.meaning {
            Meaning::Window { step, start, end } => {
                // An edge is passed when the clock first shows it, or a later time.
                let mut highest = wall(from / 60 * 60 - 3 * DAY - 60).and_utc().timestamp() / 60;
                let mut opened = None;
                let is_run = |instant: &i64| {
                    let shown = wall(*instant).and_utc().timestamp() / 60;
                    let passes =
                        |edge: u32| (highest + 1..=shown).any(|minute| minute % 1440 == i64::from(edge));
                    if passes(start) {
                        opened = Some(*instant);
                    }
                    let is_run = opened.is_some_and(|opened| (instant - opened) / 60 % i64::from(step) == 0);
                    if passes(end) {
                        opened = None;
                    }
                    highest = highest.max(shown);
                    is_run
                };
                minutes(from - 3 * DAY).filter(is_run).collect()
            }
            _ => minutes(from).filter(|instant| self.matches(wall(*instant))).collect(),
        };
        found.retain(|run| *run > from);
        found
    }

    fn matches(&self, wall: NaiveDateTime) -> bool {
        let weekday = wall.weekday().num_days_from_sunday();
        match &self.meaning {
            Meaning::Cron { fields: [minutes, hours, dates, months, weekdays], either_day } => {
                let days = [
                    dates.contains(&wall.day()),
                    weekdays.contains(&weekday) || weekday == 0 && weekdays.contains(&7),
                ];
                minutes.contains(&wall.minute())
                    && hours.contains(&wall.hour())
                    && months.contains(&wall.month())
                    && if *either_day { days[0] || days[1] } else { days[0] && days[1] }
            }
            Meaning::Calendar { dates, weeks, weekdays, months, minute } => {
                wall.hour() * 60 + wall.minute() == *minute
                    && months.contains(&wall.month())
                    && (dates.contains(&wall.day())
                        || weekdays.contains(&weekday) && weeks.contains(&wall.day().div_ceil(7)))
            }
            Meaning::Window { .. } => unreachable!(),
        }
    }
}

/// A cron field and its values. `any` weighs how often it is `*`.
fn field(first: u32, last: u32, any: u32) -> impl Strategy<Value = (String, Vec<u32>)> {
    let range =
        move || (first..last, 1..=last).prop_map(move |(low, length)| (low, (low + length).min(last)));
    let item = prop_oneof![
        3 => (first..=last).prop_map(|value| (value.to_string(), vec![value])),
        2 => range().prop_map(|(low, high)| (format!("{low}-{high}"), (low..=high).collect())),
        1 => (range(), 1..=last / 2).prop_map(|((low, high), step)| (format!("{low}-{high}/{step}"), (low..=high).step_by(step as usize).collect())),
    ];
    let list = prop_oneof![3 => Just(1), 1 => 2..5usize]
        .prop_flat_map(move |length| prop::collection::vec(item.clone(), length));
    prop_oneof![
        any => Just(("*".to_owned(), (first..=last).collect())),
        1 => (2..=last / 2).prop_map(move |step| (format!("*/{step}"), (first..=last).step_by(step as usize).collect())),
        4 => list.prop_map(|items| {
            let (texts, values): (Vec<String>, Vec<Vec<u32>>) = items.into_iter().unzip();
            (texts.join(","), values.concat())
        }),
    ]
}

pub fn cron() -> impl Strategy<Value = Sample> {
    (field(0, 59, 1), field(0, 23, 2), field(1, 31, 10), field(1, 12, 14), field(0, 7, 7)).prop_map(
        |fields| {
            let fields: [_; 5] = fields.into();
            let text = fields.iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join(" ");
            let either_day = fields[2].0 != "*" && fields[4].0 != "*";
            Sample { text, meaning: Meaning::Cron { fields: fields.map(|(_, values)| values), either_day } }
        },
    )
}

/// Often in the small hours, when clocks change.
fn minute_of_day() -> impl Strategy<Value = u32> {
    prop_oneof![
        0..1440u32,
        (0..48u32).prop_map(|half| half * 30),
        (0..16u32).prop_map(|quarter| quarter * 15)
    ]
}

fn clock(minute: u32) -> String {
    format!("{}:{:02}", minute / 60, minute % 60)
}

fn joined(values: &[u32], name: impl Fn(u32) -> String) -> String {
    values.iter().map(|value| name(*value)).collect::<Vec<_>>().join(",")
}

pub fn groc_calendar() -> impl Strategy<Value = Sample> {
    let some = |first: u32, last: u32| subsequence((first..=last).collect::<Vec<_>>(), 1..4);
    let weekdays = |weekdays: &[u32]| joined(weekdays, |day| WEEKDAYS[day as usize].into());
    let ordinals = |weeks: &[u32]| {
        joined(weeks, |week| ["1st", "second", "3rd", "fourth", "5th"][week as usize - 1].into())
    };
    let every_week = || vec![1, 2, 3, 4, 5];
    let days = prop_oneof![
        Just(("every day".to_owned(), vec![], every_week(), (0..7).collect())),
        some(0, 6).prop_map(move |days| (format!("every {}", weekdays(&days)), vec![], every_week(), days)),
        (some(1, 5), some(0, 6)).prop_map(move |(weeks, days)| (
            format!("{} {}", ordinals(&weeks), weekdays(&days)),
            vec![],
            weeks,
            days
        )),
        some(1, 5).prop_map(move |dates| (format!("{} day", ordinals(&dates)), dates, vec![], vec![])),
        some(1, 31).prop_map(|dates| (joined(&dates, |date| date.to_string()), dates, vec![], vec![])),
    ];
    let scope = prop_oneof![
        4 => Just(("month".to_owned(), (1..=12).collect())),
        1 => Just(("quarter".to_owned(), vec![1, 4, 7, 10])),
        1 => Just(("2nd,3rd month of quarter".to_owned(), vec![2, 3, 5, 6, 8, 9, 11, 12])),
        2 => some(1, 12).prop_map(|months| (joined(&months, |month| MONTHS[month as usize - 1].into()), months)),
    ];
    (days, scope, minute_of_day()).prop_map(|((days, dates, weeks, weekdays), (scope, months), minute)| {
        Sample {
            text: format!("{days} of {scope} {}", clock(minute)),
            meaning: Meaning::Calendar { dates, weeks, weekdays, months, minute },
        }
    })
}

pub fn groc_window() -> impl Strategy<Value = Sample> {
    let every = |step: u32| {
        if step.is_multiple_of(60) {
            format!("every {} hours", step / 60)
        } else {
            format!("every {step} minutes")
        }
    };
    let divisor = || select((1..=1440).filter(|step| 1440 % step == 0).collect::<Vec<u32>>());
    let step = prop_oneof![divisor(), 1..200u32, (1..30u32).prop_map(|hours| hours * 60)];
    prop_oneof![
        1 => divisor().prop_map(move |step| Sample { text: format!("{} synchronized", every(step)), meaning: Meaning::Window { step, start: 0, end: 1439 } }),
        3 => (step, minute_of_day(), minute_of_day()).prop_map(move |(step, start, end)| Sample {
            text: format!("{} from {} to {}", every(step), clock(start), clock(end)),
            meaning: Meaning::Window { step, start, end },
        }),
    ]
}

pub fn anchored() -> impl Strategy<Value = Sample> {
    prop_oneof![3 => cron(), 2 => groc_calendar(), 2 => groc_window()]
}

/// Zones whose rules are the same in `chrono-tz`'s older data, with their clock changes of 2027.
pub const ZONES: [(&str, [&str; 2]); 8] = [
    ("UTC", ["2028-02-28", "2027-12-31"]),
    ("America/New_York", ["2027-03-14", "2027-11-07"]),
    ("America/Chicago", ["2027-03-14", "2027-11-07"]),
    ("Europe/Berlin", ["2027-03-28", "2027-10-31"]),
    ("Australia/Lord_Howe", ["2027-04-04", "2027-10-03"]),
    ("America/Santiago", ["2027-04-04", "2027-09-05"]),
    ("Asia/Tokyo", ["2028-02-29", "2027-07-01"]),
    ("Asia/Kolkata", ["2027-03-01", "2027-05-31"]),
];

/// A zone, and an instant that is usually shortly before one of its clock changes.
pub fn zone_and_start() -> impl Strategy<Value = (&'static str, i64)> {
    let before = prop_oneof![3 => -DAY / 3..2 * DAY, 1 => 0..300 * DAY];
    (select(&ZONES[..]), 0..2usize, before).prop_map(|((zone, days), which, before)| {
        (zone, time(&format!("{}T00:00:00Z", days[which])).timestamp() - before)
    })
}
