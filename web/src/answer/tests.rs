//! Every button gives the runs that it states, for seeded schedules, zones and services.

use chrono::{DateTime, Utc};
use cronvoy_core::builder::build;
use cronvoy_core::schedule::{Run, Service, Zone, clock};
use wasm_bindgen_test::wasm_bindgen_test;

use super::*;
use crate::state::Request;

const NOW: i64 = 1_798_891_200;
/// Far enough for both changes of the clocks.
const END: i64 = NOW + 320 * 86_400;

fn now() -> DateTime<Utc> {
    DateTime::from_timestamp(NOW, 0).unwrap()
}

fn answer_to(state: &State) -> Answer {
    let job = state.job();
    let context = Context::new(&job, now());
    Answer::new(state, &context, &context.findings())
}

fn runs_in(text: &str, zone: &str, service: Service) -> Vec<Run> {
    let (parsed, zone) = (parse(text, service).unwrap(), Zone::get(zone).unwrap());
    parsed.timing(&zone).runs_after(NOW).take_while(|run| run.timestamp < END).collect()
}

fn instants(runs: impl IntoIterator<Item = Run>) -> Vec<i64> {
    let mut instants: Vec<i64> = runs.into_iter().map(|run| run.timestamp).collect();
    instants.sort();
    instants
}

/// The runs of what can be copied, as the service itself would make them: BigQuery knows no zone.
fn pasted_runs(state: &State) -> Vec<i64> {
    let (delivery, service) = (answer_to(state).delivery.unwrap(), state.link().service);
    if state.has_form() {
        let jobs = build(&state.form(), now()).jobs;
        let in_command: Vec<&str> = jobs.iter().map(|job| job.schedule.text().unwrap()).collect();
        assert_eq!(in_command, Vec::from_iter(delivery.lines.iter().map(|line| &line.schedule)), "{state:?}");
    }
    let zone = |line: &Line| if service.is_utc_only() { "UTC" } else { line.time_zone };
    instants(delivery.lines.iter().flat_map(|line| runs_in(&line.schedule, zone(line), service)))
}

fn cases() -> impl Iterator<Item = (State, &'static str)> {
    let mut seed = 7_u64;
    let mut below = move |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    (0..if cfg!(target_arch = "wasm32") { 100 } else { 300 }).map(move |_| {
        let (minute, hour, late) = (below(4) * 15, 4 + below(8), 13 + below(11));
        let (time, later) = (clock((hour * 60 + minute) as u32), clock((late * 60 + 10) as u32));
        let shapes = [
            format!("{minute} {late} 1-7 * {}", below(7)),
            format!("* {hour} * * 1-5"),
            format!("{minute} {late}-{hour} * * *"),
            format!("{minute} 2 * * *"),
            format!("0 {minute} {hour} ? * 2-6"),
            format!("0 {hour} {late} * * *"),
            format!("every 30 minutes between {hour}am and {late}:00 on weekdays"),
            format!("every monday at {time} and {later}"),
            format!("last business day of the month at {later}"),
            format!("2nd tuesday of month {time}"),
            format!("every day at {later}"),
        ];
        let zone = ["UTC", "Asia/Tokyo", "America/New_York", "Europe/Berlin", "Asia/Kolkata"][below(5)];
        let service = [Service::Scheduler, Service::BigQuery, Service::ALL[below(7)]][below(3)];
        let text = shapes[below(shapes.len())].clone();
        let (schedule, setting) = match below(4) {
            0 => (format!("{text} {zone}"), ""),
            1 if text.contains('*') => (format!("CRON_TZ={zone} {text}"), ""),
            _ => (text, zone),
        };
        let mut state = State::default();
        state.forms.set(state.forms.flag("description").unwrap(), "typed");
        state.arrive_at(Request {
            link: Link { schedule, zone: setting.into(), service },
            ..Request::default()
        });
        (state, zone)
    })
}

fn after(state: &State, offer: &Offer) -> State {
    let mut next = state.clone();
    next.take(offer.step.clone(), now());
    next
}

fn meant_runs(state: &State, zone: &str) -> Vec<Run> {
    let job = state.job();
    let context = Context::new(&job, now());
    assert_eq!(context.zone.as_ref().unwrap().name(), zone, "{state:?}");
    context.timing().unwrap().runs_after(NOW).take_while(|run| run.timestamp < END).collect()
}

fn is_within(some: &[i64], all: &[i64]) -> bool {
    !some.is_empty() && some.iter().all(|run| all.binary_search(run).is_ok())
}

#[wasm_bindgen_test(unsupported = test)]
fn the_line_and_each_way_give_the_runs_that_they_state() {
    let mut tried = 0;
    for (state, zone) in cases() {
        let answer = answer_to(&state);
        if answer.delivery.is_some() {
            assert_eq!(pasted_runs(&state), instants(meant_runs(&state, zone)), "{state:?}");
        }
        for way in &answer.ways {
            let (next, meant) = (after(&state, way), meant_runs(&state, zone));
            let (got, delivery) = (pasted_runs(&next), answer_to(&next).delivery.unwrap());
            let holds = match way.promise.split_once("without the run at ") {
                Some((_, last)) => {
                    got == instants(meant.into_iter().filter(|run| clock(run.minute_of_day()) != last))
                }
                None if let Some(guard) = &delivery.guard => {
                    is_within(&instants(meant), &got) && guard.meaning().contains(zone)
                }
                None if way.promise.contains("exactly these runs") => got == instants(meant),
                None if way.title.contains("never") && !delivery.is_reshaped => {
                    let shifts = if way.title.contains("early") { [0, 3600] } else { [0, -3600] };
                    meant[1..meant.len() - 1]
                        .iter()
                        .all(|run| shifts.iter().any(|shift| got.contains(&(run.timestamp + shift))))
                }
                None => {
                    delivery.lines.iter().all(|line| way.promise.contains(&words::quoted(&line.schedule)))
                }
            };
            assert!(holds, "{way:?} of {state:?}");
            tried += 1;
        }
    }
    assert!(tried > 30, "{tried}");
}

#[wasm_bindgen_test(unsupported = test)]
fn each_fix_keeps_the_zone_and_the_runs_that_it_is_not_about() {
    let mut tried = 0;
    for (state, zone) in cases() {
        for (finding, fix) in answer_to(&state)
            .findings
            .iter()
            .flat_map(|(finding, fixes)| fixes.iter().map(move |fix| (finding, fix)))
        {
            let next = after(&state, fix);
            let next_zone = if fix.title.ends_with(" in UTC") { "UTC" } else { zone };
            let got = instants(meant_runs(&next, next_zone));
            let holds = match finding.rule {
                Rule::InvalidSchedule => got == instants(runs_in(&fix.promise, zone, state.link().service)),
                Rule::DateOrWeekday | Rule::EveryMinute => {
                    is_within(&got, &instants(meant_runs(&state, zone)))
                }
                rule if rule.is_about_spelling() => got == instants(meant_runs(&state, zone)),
                rule => answer_to(&next).findings.iter().all(|(left, _)| left.rule != rule),
            };
            assert!(holds && next.forms == state.forms, "{fix:?} of {state:?}");
            tried += 1;
        }
    }
    assert!(tried > 30, "{tried}");
}
