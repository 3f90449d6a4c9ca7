//! Everyday phrases, each with its zone and its meaning as iCalendar rules, or `ASK` where it has no single one.
//! The phrases and their meanings are model-labelled.

mod support;

use cronvoy_core::schedule::parse::parse;
use cronvoy_core::schedule::sentence::describe;
use cronvoy_core::schedule::{Schedule, Service, Zone};
use support::{read, recurrence, time};

#[derive(Debug, PartialEq)]
enum Outcome {
    Right,
    Refused(String),
    Misread(String),
}

fn outcome(row: &str) -> Outcome {
    let [phrase, zone, meaning] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
    let parsed = match parse(phrase, Service::Scheduler) {
        Ok(parsed) if meaning == "ASK" => return Outcome::Misread(describe(&parsed.schedule)),
        Err(_) if meaning == "ASK" => return Outcome::Right,
        Err(error) => return Outcome::Refused(error.message),
        Ok(parsed) => parsed,
    };
    let (utc, start, until) =
        (Zone::utc(), time("2027-01-01T00:00:00Z").timestamp(), time("2033-01-01T00:00:00Z").naive_utc());
    let expected = recurrence::times(meaning, until, 20_000);
    // An interval is counted from the job's creation, so let that be one step before the first run.
    let before = if let Schedule::Interval(interval) = parsed.schedule { interval.seconds() } else { 1 };
    let runs = parsed.timing(&utc).runs_after(start - before).map(|run| run.utc().naive_utc());
    let runs: Vec<_> = runs.take(expected.len()).collect();
    let named = parsed.zone_name(phrase).map(|name| Zone::get(name).map_or("?", |zone| zone.name()));
    assert_eq!(read(&describe(&parsed.schedule)).schedule, parsed.schedule, "the sentence of {phrase}");
    match runs == expected && !runs.is_empty() && named.unwrap_or("-") == zone {
        true => Outcome::Right,
        false => Outcome::Misread(format!("{} {named:?}", describe(&parsed.schedule))),
    }
}

#[test]
fn everyday_phrases_have_their_meaning() {
    let text =
        std::fs::read_to_string(std::env::var("F").unwrap_or("tests/phrases/everyday.tsv".into())).unwrap();
    let wrong: Vec<String> = text
        .lines()
        .map(|row| (row, outcome(row)))
        .filter(|(_, outcome)| *outcome != Outcome::Right)
        .map(|(row, outcome)| format!("{}: {outcome:?}", row.split('\t').next().unwrap()))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
