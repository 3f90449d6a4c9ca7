//! Conversions and zone moves: exact by brute force, or refused with the reason.

mod support;

use cronvoy_core::schedule::convert::{
    Conversion, Fidelity, NoEquivalent, Request, Side, To, approximate, convert,
};
use cronvoy_core::schedule::parse::{Format, Stance};
use cronvoy_core::schedule::{Service, Zone};
use proptest::prelude::*;
use proptest::sample::select;
use support::*;

fn converted(
    text: &str,
    to: To,
    [zone, to_zone]: [&str; 2],
    side: Option<Side>,
) -> Result<Conversion, NoEquivalent> {
    let (parsed, zone, to_zone) = (read(text), Zone::get(zone).unwrap(), Zone::get(to_zone).unwrap());
    let request = Request {
        source: parsed.timing(&zone),
        to,
        to_zone: &to_zone,
        service: Service::Scheduler,
        now: now().timestamp(),
    };
    side.map_or_else(|| convert(request), |side| approximate(request, side))
}

const UTC: [&str; 2] = ["UTC"; 2];
const NEW_YORK: [&str; 2] = ["America/New_York"; 2];
const FROM_TOKYO: [&str; 2] = ["Asia/Tokyo", "UTC"];
const FROM_BERLIN: [&str; 2] = ["Europe/Berlin", "UTC"];

#[test]
fn exact() {
    let table = [
        ("every 90 minutes synchronized", To::Cron, UTC, "0 */3 * * * | 30 1-22/3 * * *"),
        (
            "every 5 minutes from 09:30 to 15:30",
            To::Cron,
            NEW_YORK,
            "30-55/5 9 * * * | */5 10-14 * * * | 0-30/5 15 * * *",
        ),
        ("1 of quarter 09:45", To::Cron, UTC, "45 9 1 1,4,7,10 *"),
        ("05 22-5 * * *", To::Cron, UTC, "5 0-5,22-23 * * *"),
        ("0 9,17 * * *", To::Groc, NEW_YORK, "every 8 hours from 09:00 to 17:00"),
        ("*/15 * * * *", To::Groc, NEW_YORK, "every 15 minutes synchronized"),
        ("0 */6 * * *", To::Groc, UTC, "every 6 hours synchronized"),
        ("0 */6 * * *", To::Groc, NEW_YORK, "every day 00:00 | every 6 hours from 06:00 to 18:00"),
        ("0 9 * * 1-5", To::Groc, UTC, "every mon,tue,wed,thu,fri 09:00"),
        ("0 9 * * MON#2", To::Groc, UTC, "2nd monday of month 09:00"),
        ("0 12 1,15 * *", To::Groc, UTC, "1,15 of month 12:00"),
        ("every 2 weeks", To::Groc, UTC, "every 336 hours"),
        (
            "every 2 hours from 22:00 to 03:00",
            To::Groc,
            UTC,
            "every 2 hours from 00:00 to 02:00 | every day 22:00",
        ),
        ("0 9 * * *", To::Cron, ["America/New_York", "America/Chicago"], "0 8 * * *"),
        ("0 8,20 * * 1", To::Groc, FROM_TOKYO, "every monday 11:00 | every sunday 23:00"),
        ("0 8,20 * * 1-5", To::Cron, FROM_TOKYO, "0 11 * * 1-5 | 0 23 * * 0-4"),
        ("0 6 1 1 *", To::Cron, FROM_TOKYO, "0 21 31 12 *"),
        ("0 9 * 1 *", To::Cron, FROM_BERLIN, "0 8 * 1 *"),
        ("5 * * * *", To::Cron, FROM_BERLIN, "5 * * * *"),
        ("every 5 minutes", To::Groc, FROM_BERLIN, "every 5 minutes"),
    ];
    for (text, to, zones, lines) in table {
        let conversion =
            converted(text, to, zones, None).unwrap_or_else(|failure| panic!("{text}: {}", failure.reason));
        assert_eq!(
            (conversion.lines.join(" | ").as_str(), conversion.fidelity),
            (lines, Fidelity::Exact),
            "{text}"
        );
    }
}

#[test]
fn same_cadence() {
    let table = [
        ("every 5 minutes", "*/5 * * * *"),
        ("every 90 minutes", "0 */3 * * * | 30 1-22/3 * * *"),
        ("every hour on mon,wed", "0 * * * 1,3"),
    ];
    for (text, lines) in table {
        let conversion = converted(text, To::Cron, UTC, None).unwrap();
        assert_eq!(
            (conversion.lines.join(" | ").as_str(), conversion.fidelity),
            (lines, Fidelity::SameCadence)
        );
        assert!(conversion.difference.unwrap().contains("created"));
    }
}

#[test]
fn no_equivalent_and_the_nearest() {
    let table = [
        ("1st monday of month 09:00", To::Cron, UTC, "nth weekday", Side::Nearest, "0 9 4 * *"),
        ("1st monday of month 09:00", To::Cron, UTC, "nth weekday", Side::Earlier, "0 9 1 * *"),
        ("every 7 minutes", To::Cron, UTC, "afresh", Side::Nearest, "*/6 * * * *"),
        ("every 6 hours synchronized", To::Cron, NEW_YORK, "elapsed time", Side::Nearest, "0 */6 * * *"),
        ("*/15 9-17 * * 1-5", To::Groc, UTC, "36", Side::Nearest, "every 15 minutes from 09:00 to 17:45"),
        ("0 9 1,15 * 1", To::Groc, UTC, "twice", Side::Nearest, "every monday 09:00"),
        (
            "0 6 * * *",
            To::Groc,
            FROM_BERLIN,
            "28 March 2027, so a schedule in UTC would drift by 1 hour",
            Side::Earlier,
            "every day 04:00",
        ),
        ("0 6 * * *", To::Groc, FROM_BERLIN, "drift", Side::Later, "every day 05:00"),
        ("0 6 1 * *", To::Cron, FROM_TOKYO, "last day of each month", Side::Later, "0 0 1 * *"),
        (
            "30 2 * * *",
            To::Cron,
            ["America/New_York", "America/Chicago"],
            "skip or repeat different times",
            Side::Nearest,
            "30 1 * * *",
        ),
    ];
    for (text, to, zones, reason, side, nearest) in table {
        let given = converted(text, to, zones, None).unwrap_err().reason;
        assert!(given.contains(reason), "{text}: {given}");
        let conversion = converted(text, to, zones, Some(side)).unwrap();
        assert_eq!(
            (conversion.lines.join(" | ").as_str(), conversion.fidelity),
            (nearest, Fidelity::Approximate),
            "{text}"
        );
        assert!(conversion.difference.unwrap().contains("First difference: only the"), "{text}");
    }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn exact_conversions_have_the_same_runs(
        sample in anchored(),
        to in select(&[To::Cron, To::Groc][..]),
        (zone, from) in zone_and_start(),
        moved_to in prop::option::of(select(&ZONES[..])),
    ) {
        let to_zone = moved_to.map_or(zone, |(name, _)| name);
        let result = converted(&sample.text, to, [zone, to_zone], None);
        // Cron can say any calendar that it gave, and Google's format any of its own schedules, in the same zone.
        let is_own_format = read(&sample.text).format == if to == To::Cron { Format::Cron } else { Format::Groc };
        let is_plain = read(&sample.text).departures.is_empty() && !read(&sample.text).schedule.never_runs();
        prop_assert!(result.is_ok() || !(is_own_format && is_plain && to_zone == zone), "{:?}", result);
        prop_assume!(result.is_ok());
        let conversion = result.unwrap();
        prop_assert!(conversion.fidelity == Fidelity::Exact && conversion.lines.len() <= 12);
        for line in &conversion.lines {
            prop_assert_eq!(read(line).stance(Service::Scheduler), Stance::Accepted, "{}", line);
            let is_plain = read(line).departures.iter().all(|departure| departure.kind.stance(Service::Crontab) == Stance::Accepted);
prop_assert!(is_plain && read(line).format.is_words() == (to == To::Groc), "{}", line);
        }
        let together = |from, until| {
            let mut all: Vec<i64> = conversion.lines.iter().flat_map(|line| runs(line, to_zone, from, until)).collect();
            all.sort_unstable();
            all
        };
        let from = from.max(now().timestamp());
        prop_assert_eq!(together(from, from + 4 * DAY), sample.brute_force(zone, from, from + 4 * DAY), "{:?}", conversion.lines);
        // Further out than brute force can go quickly, the listed runs stand in for it.
        let until = runs(&sample.text, zone, from, from + 40 * DAY).get(3000).copied().unwrap_or(from + 800 * DAY);
        prop_assert!(together(from, until) == runs(&sample.text, zone, from, until), "{:?}", conversion.lines);
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn whatever_runs_has_an_approximation(sample in anchored(), to in select(&[To::Cron, To::Groc][..]), zone in select(&ZONES[..]), to_zone in select(&ZONES[..])) {
        prop_assume!(read(&sample.text).timing(&Zone::get(zone.0).unwrap()).runs_after(now().timestamp()).next().is_some());
        let conversion = converted(&sample.text, to, [zone.0, to_zone.0], Some(Side::Nearest)).map_err(|failure| TestCaseError::fail(failure.reason))?;
        prop_assert!(!conversion.lines.is_empty() && conversion.lines.iter().all(|line| read(line).departures.is_empty()));
        prop_assert_eq!(conversion.difference.is_some(), conversion.fidelity == Fidelity::Approximate);
    }

    #[test]
    fn one_cron_line_stays_one_line(sample in cron()) {
        prop_assume!(!read(&sample.text).schedule.never_runs());
        let lines = converted(&sample.text, To::Cron, UTC, None).unwrap().lines;
        prop_assert!(lines.len() == 1 && read(&lines[0]).schedule == read(&sample.text).schedule, "{:?}", lines);
    }
}

#[test]
fn most_ordinary_schedules_convert() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let texts: Vec<String> =
        (0..400).map(|_| anchored().new_tree(&mut runner).unwrap().current().text).collect();
    let exact = |to, zones| texts.iter().filter(|text| converted(text, to, zones, None).is_ok()).count();
    let counts =
        [exact(To::Cron, UTC), exact(To::Groc, UTC), exact(To::Cron, FROM_TOKYO), exact(To::Groc, NEW_YORK)];
    assert!(counts.iter().zip([370, 295, 335, 270]).all(|(count, least)| *count >= least), "{counts:?}");
}
