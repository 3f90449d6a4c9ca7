//! Runs by the `rrule` crate, which shares nothing with cronvoy.

use chrono::{NaiveDateTime, TimeZone};
use rrule::{RRuleSet, Tz};

/// The wall-clock times of iCalendar lines, which spaces separate. Without a start, it is 1 January 2027.
pub fn times(lines: &str, until: NaiveDateTime, limit: u16) -> Vec<NaiveDateTime> {
    let in_utc = |line: &str| match line.split_once(':') {
        Some((name @ ("DTSTART" | "EXDATE"), times)) => format!("{name}:{}Z", times.replace(',', "Z,")),
        _ => line.to_owned(),
    };
    let start = if lines.contains("DTSTART") { "" } else { "DTSTART:20270101T000000 " };
    let text = format!("{start}{lines}").split(' ').map(in_utc).collect::<Vec<_>>().join("\n");
    let set: RRuleSet = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
    let mut times: Vec<_> = set
        .before(Tz::UTC.from_utc_datetime(&until))
        .all(limit)
        .dates
        .iter()
        .map(|time| time.naive_utc())
        .collect();
    times.dedup();
    times
}
