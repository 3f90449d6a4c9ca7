//! cronvoy beside its peers, taking turns on the same schedules. Prints a Markdown table.
//! An argument seeds other schedules.

use std::hint::black_box;
use std::time::{Duration, Instant};

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::America::New_York;
use cronvoy_core::Schedule;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const SCHEDULES: usize = 200;
const ROUNDS: usize = 31;

/// The shapes that repositories hold, weighted as they are there, each with a start in 2027.
/// Weekdays go by name, since the peers number them differently.
fn ordinary_schedules(seed: u64) -> Vec<(String, DateTime<Utc>)> {
    let time = || {
        (prop_oneof![Just(0), Just(30), 0..60], 3..24).prop_map(|(minute, hour)| format!("{minute} {hour}"))
    };
    let step = || select(&[2, 5, 10, 15, 20, 30][..]);
    let weekdays = || select(&["MON", "TUE", "FRI", "SUN", "MON-FRI", "MON,THU", "SAT,SUN"][..]);
    let text = prop_oneof![
        8 => time().prop_map(|time| format!("{time} * * *")),
        4 => (time(), weekdays()).prop_map(|(time, days)| format!("{time} * * {days}")),
        2 => (time(), 1..29).prop_map(|(time, date)| format!("{time} {date} * *")),
        1 => time().prop_map(|time| format!("{time} 1,15 * *")),
        2 => step().prop_map(|step| format!("*/{step} * * * *")),
        2 => (0..60, select(&["*", "*/2", "*/6", "8,20"][..])).prop_map(|(minute, hours)| format!("{minute} {hours} * * *")),
        1 => (step(), 6..10, 16..22).prop_map(|(step, from, to)| format!("*/{step} {from}-{to} * * MON-FRI")),
        1 => (time(), 1..5, 8..13).prop_map(|(time, from, to)| format!("{time} * {from}-{to} *")),
    ];
    let start = (0..365 * 86_400i64).prop_map(|seconds| {
        "2027-01-01T00:00:00Z".parse::<DateTime<Utc>>().unwrap() + TimeDelta::seconds(seconds)
    });
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(seed), ..Config::default() });
    prop::collection::vec((text, start), SCHEDULES).new_tree(&mut runner).unwrap().current()
}

/// Times two ways of doing the same work in alternate rounds, and prints the medians for one schedule.
fn race<A, B>(work: &str, peer: &str, ours: impl Fn(usize) -> A, theirs: impl Fn(usize) -> B) {
    fn round<T>(work: impl Fn(usize) -> T) -> Duration {
        let (start, mut passes) = (Instant::now(), 0);
        while start.elapsed() < Duration::from_millis(4) {
            (0..SCHEDULES).for_each(|index| drop(black_box(work(black_box(index)))));
            passes += 1;
        }
        start.elapsed() / passes
    }
    let (mut our_times, mut their_times): (Vec<_>, Vec<_>) =
        (0..ROUNDS).map(|_| (round(&ours), round(&theirs))).unzip();
    let [ours, theirs] = [&mut our_times, &mut their_times].map(|times| {
        times.sort();
        times[ROUNDS / 2].as_nanos() as f64 / SCHEDULES as f64
    });
    println!("| {work} | {peer} | {ours:.0} ns | {theirs:.0} ns | {:.1}× |", theirs / ours);
}

/// Sees every run, so that none can be optimised away.
fn last_of_100<T>(runs: impl Iterator<Item = T>) -> Option<T> {
    runs.take(100).map(black_box).last()
}

fn main() {
    let seed = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    let (texts, starts): (Vec<String>, Vec<DateTime<Utc>>) = ordinary_schedules(seed).into_iter().unzip();
    let read = |index: usize| texts[index].parse::<Schedule>().unwrap();
    let ours: Vec<Schedule> = (0..SCHEDULES).map(read).collect();
    let saffron: Vec<saffron::Cron> = texts.iter().map(|text| text.parse().unwrap()).collect();
    let cron: Vec<cron::Schedule> = texts.iter().map(|text| format!("0 {text}").parse().unwrap()).collect();
    let local_starts: Vec<_> = starts.iter().map(|start| start.with_timezone(&New_York)).collect();
    let local: Vec<Schedule> =
        ours.iter().map(|schedule| schedule.clone().in_zone("America/New_York").unwrap()).collect();

    // Both sides take and give chrono's date-times.
    let in_utc = |index: usize| ours[index].runs_after(starts[index]);
    let in_new_york = |index: usize| local[index].runs_after(starts[index]);
    let saffron_runs = |index: usize| saffron[index].clone().iter_after(starts[index]);
    for index in 0..SCHEDULES {
        assert_eq!(
            in_utc(index).next().map(|run| run.to_utc()),
            saffron[index].next_after(starts[index]),
            "{}",
            texts[index]
        );
        assert_eq!(
            in_new_york(index).next().unwrap(),
            cron[index].after(&local_starts[index]).next().unwrap(),
            "{}",
            texts[index]
        );
    }

    println!("| Work | Peer | cronvoy | Peer's time | Ratio |\n|---|---|---|---|---|");
    race(
        "Next run, UTC",
        "`saffron`",
        |index| ours[index].next_after(starts[index]),
        |index| saffron[index].next_after(starts[index]),
    );
    race(
        "Next 100, UTC",
        "`saffron`",
        |index| last_of_100(in_utc(index)),
        |index| last_of_100(saffron_runs(index)),
    );
    let cron_runs = |index: usize| cron[index].after(&local_starts[index]);
    race(
        "Next run, New York",
        "`cron` with `chrono-tz`",
        |index| local[index].next_after(starts[index]),
        |index| cron_runs(index).next(),
    );
    race(
        "Next 100, New York",
        "`cron` with `chrono-tz`",
        |index| last_of_100(in_new_york(index)),
        |index| last_of_100(cron_runs(index)),
    );
    let croner = |index: usize| texts[index].parse::<croner::Cron>().unwrap();
    let described = |index: usize| read(index).sentence();
    race("Parse", "`croner`", read, croner);
    race("Parse and describe", "`croner`", described, |index| croner(index).describe());
    let zoned: Vec<String> = texts.iter().map(|text| format!("{text} UTC")).collect();
    race("Parse", "`cronexpr`", read, |index| cronexpr::parse_crontab(&zoned[index]).unwrap());
    race("Parse and describe", "`saffron`", described, |index| {
        texts[index]
            .parse::<saffron::parse::CronExpr>()
            .unwrap()
            .describe(saffron::parse::English::default())
            .to_string()
    });
}
