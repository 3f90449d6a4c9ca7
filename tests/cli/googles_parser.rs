//! cronvoy against the parser and evaluator in Google's Cloud SDK.

use cronvoy_core::schedule::convert::{Request, To, convert};
use cronvoy_core::schedule::parse::{DepartureKind, Format, parse};
use cronvoy_core::schedule::{Schedule, Service, Zone};
use proptest::prelude::*;

use crate::samples::{DAY, anchored, draw, groc_calendar, groc_window, now, read, zone_and_start};
use crate::support::Sandbox;

type Case = (String, (&'static str, i64));

/// The next runs, up to where Google's evaluator goes wrong: 24 hours into a window that a 25-hour day stretches.
fn comparable_runs((text, (zone, after)): &Case) -> Vec<i64> {
    let (parsed, zone) = (read(text), Zone::get(zone).unwrap());
    let mut until = i64::MAX;
    if let Schedule::Window(window) = parsed.schedule {
        let first_day = zone.at(*after).wall() / DAY - 1;
        let opens = |day: i64| zone.first_instant_at(day * DAY + i64::from(window.opens_at()) * 60);
        let stretched = (first_day..first_day + 40)
            .find(|day| opens(day + 1) - opens(*day) > DAY && opens(day + 1) > *after);
        until = stretched.map_or(until, |day| opens(day) + DAY);
    }
    // pytz knows the zones' rules only until 2037.
    let runs = parsed
        .timing(&zone)
        .runs_after(*after)
        .map(|run| run.timestamp)
        .take_while(|run| *run < until.min(2_114_380_800));
    runs.take(25).collect()
}

fn ask_google(lines: impl Iterator<Item = (Case, usize)>) -> Vec<String> {
    let input: String =
        lines.map(|((text, (zone, after)), count)| format!("{text}\t{zone}\t{after}\t{count}\n")).collect();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/googles_parser.py");
    Sandbox::new().run(&["python3", script], &input).ok().out.lines().map(String::from).collect()
}

fn assert_google_agrees(cases: Vec<Case>) {
    let ours: Vec<Vec<i64>> = cases.iter().map(comparable_runs).collect();
    let theirs = ask_google(cases.iter().cloned().zip(ours.iter().map(Vec::len)));
    assert!(theirs.len() == cases.len() && ours.iter().map(Vec::len).sum::<usize>() > 10 * cases.len());
    for ((case, ours), theirs) in cases.iter().zip(ours).zip(theirs) {
        let never_runs = read(&case.0).schedule.never_runs() && theirs == "refused";
        assert!(
            never_runs || ours.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") == theirs,
            "{case:?}\n{ours:?}\n{theirs}"
        );
    }
}

#[test]
#[ignore = "needs the Cloud SDK and pytz; scripts/test runs it"]
fn runs_agree() {
    let intervals = (1..3000u32, prop::sample::select(&["minutes", "mins", "hours"][..]))
        .prop_map(|(count, unit)| format!("every {count} {unit}"));
    let texts = prop_oneof![3 => groc_calendar().prop_map(|sample| sample.text), 3 => groc_window().prop_map(|sample| sample.text), 1 => intervals];
    assert_google_agrees(draw((texts, zone_and_start()), 1500));
}

#[test]
#[ignore = "needs the Cloud SDK and pytz; scripts/test runs it"]
fn every_printed_line_is_accepted_and_agrees() {
    let printed = draw((anchored(), zone_and_start()), 600).into_iter().flat_map(|(sample, start)| {
        let (parsed, zone) = (read(&sample.text), Zone::get(start.0).unwrap());
        let request = Request {
            source: parsed.timing(&zone),
            to: To::Groc,
            to_zone: &zone,
            service: Service::Scheduler,
            now: now().timestamp(),
        };
        convert(request).into_iter().flat_map(|conversion| conversion.lines).map(move |line| (line, start))
    });
    assert_google_agrees(printed.collect());
}

#[test]
#[ignore = "needs the Cloud SDK and pytz; scripts/test runs it"]
fn the_same_texts_fit_the_grammar() {
    let word = prop::sample::select(
        &[
            "every",
            "every",
            "of",
            "of",
            "day",
            "month",
            "quarter",
            "mon",
            "monday",
            "tues",
            "jan",
            "may",
            "sept",
            "1st",
            "second",
            "6th",
            "1",
            "5",
            "31",
            "007",
            "minutes",
            "hours",
            "from",
            "to",
            "synchronized",
            "09:00",
            "9:00",
            "24:00",
            "9:0",
            ",",
        ][..],
    );
    // Valid schedules with one word changed, and perhaps without spaces.
    let text = (
        prop_oneof![groc_calendar(), groc_window()],
        any::<prop::sample::Index>(),
        word,
        prop::bool::weighted(0.2),
    )
        .prop_map(|(sample, place, word, joined)| {
            let mut words: Vec<&str> = sample.text.split(' ').collect();
            *place.get_mut(&mut words) = word;
            words.join(if joined { "" } else { " " })
        });
    let texts = draw(text, 3000);
    let theirs = ask_google(texts.iter().map(|text| ((text.clone(), ("UTC", 0)), 0)));
    for (text, theirs) in texts.iter().zip(theirs) {
        let is_plain = |parsed: cronvoy_core::schedule::parse::Parsed| {
            let departs =
                parsed.departures.iter().any(|departure| departure.kind != DepartureKind::AcrossMidnight);
            parsed.format == Format::Groc && !departs && !parsed.schedule.never_runs()
        };
        assert_eq!(parse(text, Service::Scheduler).is_ok_and(is_plain), theirs != "refused", "{text}");
    }
}
