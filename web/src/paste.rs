//! What a paste into the schedule's input does, where it is more than one line's text.

use chrono::{DateTime, Utc};
use cronvoy_core::builder::read_command;
use cronvoy_core::schedule::Service;
use cronvoy_core::schedule::parse::{DepartureKind, parse};

use crate::state::Step;

const MOST_LINES: usize = 1000;

/// `None` leaves the text to the input.
pub fn step_for(text: &str, service: Service, now: DateTime<Utc>) -> Option<Step> {
    if let Some(command) = read_command(text, now) {
        return Some(command.map_or_else(Step::Refusal, Step::Paste));
    }
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty()).take(MOST_LINES + 1).collect();
    if lines.len() < 2 {
        return None;
    }
    let code = || lines.iter().copied().filter(|line| !line.starts_with('#') && !line.starts_with("//"));
    let schedules: Vec<&str> = code().filter_map(|line| schedule_in(line, service)).collect();
    let zones: Vec<&str> = code().filter_map(zone_in).collect();
    Some(match (&schedules[..], &zones[..]) {
        _ if lines.len() > MOST_LINES => Step::Refusal(format!("it has more than {MOST_LINES} lines")),
        // Perhaps one schedule, wrapped.
        ([], _) => return None,
        ([schedule], [] | [_]) => {
            Step::Schedule((*schedule).into(), zones.first().map(|zone| (*zone).into()))
        }
        _ => Step::Refusal("it has several schedules or zones, so paste one job at a time".into()),
    })
}

/// Words count only under a key that names a schedule, since a description may read as one too.
fn schedule_in(line: &str, service: Service) -> Option<&str> {
    let parsed = parse(line, service).ok()?;
    let key = line[..parsed.body.start].to_ascii_lowercase();
    let is_named = key.contains("schedule") || key.contains("cron");
    let is_entry =
        !parsed.format.is_words() && (key.is_empty() || parsed.find(DepartureKind::ExtraText).is_some());
    (is_named || is_entry)
        .then(|| &line[parsed.body.start..parsed.zone.map_or(0, |zone| zone.end).max(parsed.body.end)])
}

fn zone_in(line: &str) -> Option<&str> {
    const AROUND: [char; 6] = [' ', '"', '\'', ',', '-', '\\'];
    let (key, value) = line.split_once([':', '='])?;
    let key = key.trim_matches(AROUND).to_ascii_lowercase().replace(['_', '-'], "");
    ["timezone", "crontz"]
        .contains(&key.as_str())
        .then(|| value.split('#').next().unwrap_or(value).trim_matches(AROUND))
        .map(|value| value.split([' ', '\t']).next().unwrap_or(value))
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn a_few_lines_give_their_one_schedule_and_zone() {
        let step = |text| step_for(text, Service::Scheduler, DateTime::UNIX_EPOCH).unwrap();
        let table = [
            ("# m h dom mon dow\nCRON_TZ=Asia/Tokyo\n0 3 * * * /bin/x", "0 3 * * *", Some("Asia/Tokyo")),
            ("schedule:\r\n  - cron: \"0 3 * * *\"", "0 3 * * *", None),
            (
                "schedule  = \"0 3 * * *\"\ntime_zone = \"Europe/Rome\" # here",
                "0 3 * * *",
                Some("Europe/Rome"),
            ),
            (
                "- description: \"daily\"\n  schedule: every 24 hours\n  timezone: UTC",
                "every 24 hours",
                Some("UTC"),
            ),
        ];
        for (text, schedule, zone) in table {
            assert_eq!(step(text), Step::Schedule(schedule.into(), zone.map(String::from)));
        }
        assert!(matches!(step("0 3 * * * /bin/a\n30 4 * * * /bin/b"), Step::Refusal(_)));
    }
}
