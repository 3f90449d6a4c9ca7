//! Mistakes that people really make, each with its right answer, and look-alikes to leave alone.

mod support;

use std::time::Duration;

use cronvoy_core::job::Job;
use cronvoy_core::job::retry::Policy;
use cronvoy_core::rules::Severity::*;
use cronvoy_core::rules::{Context, Finding, Severity, check};
use cronvoy_core::schedule::Service::*;
use cronvoy_core::schedule::zone::names;
use cronvoy_core::schedule::{Service, Timing, Zone};
use proptest::prelude::*;
use support::*;

fn findings(text: &str, zone: &str, service: Service) -> Vec<Finding> {
    check(&Job::bare(text, Some(zone).filter(|zone| !zone.is_empty()), service), now())
}

enum Answer {
    /// A fix that can be applied without asking.
    Safe(&'static str),
    Offer(&'static str),
    Says(&'static str),
}
use Answer::*;

#[test]
fn mistakes() {
    const NEW_YORK: &str = "America/New_York";
    let table: &[(&str, &str, Service, &str, Severity, Answer)] = &[
        ("every 1 minute", "", AppEngine, "google-grammar", Error, Safe("every 1 minutes")),
        ("every 1 hour", "", Scheduler, "google-grammar", Error, Safe("every 1 hours")),
        ("every Monday at 07:00", "", Scheduler, "google-grammar", Error, Safe("every monday 07:00")),
        (
            "every weekday 08:00",
            "",
            BigQuery,
            "google-grammar",
            Error,
            Safe("every mon,tue,wed,thu,fri 08:00"),
        ),
        ("every day at 7am", "", Scheduler, "google-grammar", Error, Safe("every day 07:00")),
        ("every 7 days", "", Scheduler, "google-grammar", Error, Safe("every 168 hours")),
        ("every 2 weeks", "", BigQuery, "google-grammar", Error, Safe("every 336 hours")),
        ("every 3600 seconds", "", BigQuery, "google-grammar", Error, Safe("every 1 hours")),
        ("every sunday", "", Scheduler, "google-grammar", Error, Offer("every sunday 00:00")),
        ("weekly monday,friday 09:45", "", BigQuery, "google-grammar", Error, Safe("every mon,fri 09:45")),
        ("daily 00:00", "", BigQuery, "undocumented-form", Note, Safe("every day 00:00")),
        ("1 of January 00:00", "UTC", Scheduler, "undocumented-form", Note, Safe("1 of jan 00:00")),
        ("0 9 * * SAT-SUN", "UTC", Scheduler, "undocumented-form", Note, Safe("0 9 * * 0,6")),
        (
            "every day 02:00 America/New_York",
            "",
            Scheduler,
            "zone-in-schedule",
            Error,
            Offer("every day 02:00"),
        ),
        (
            "0 8 * * * America/New_York",
            "",
            Scheduler,
            "zone-in-schedule",
            Error,
            Says("set the time zone to `America/New_York`"),
        ),
        ("every day 14:00 Europe/London", "", BigQuery, "zone-in-schedule", Error, Says("no zone setting")),
        ("CRON_TZ=UTC 1 0 * * *", "", Kubernetes, "zone-in-schedule", Error, Says("refuses")),
        ("0 8 * * * Asia/Tokyo", "Europe/Rome", Scheduler, "zone-in-schedule", Error, Says("keep one")),
        ("0 19 * * *", "", BigQuery, "wrong-format", Error, Safe("every day 19:00")),
        ("0 19 * * *", NEW_YORK, AppEngine, "wrong-format", Error, Safe("every day 19:00")),
        ("every 5 minutes", "", Kubernetes, "wrong-format", Error, Offer("*/5 * * * *")),
        ("30 2 * * *", NEW_YORK, Scheduler, "skipped-by-dst", Warning, Says("14 March 2027")),
        ("30 2 * * *", NEW_YORK, Scheduler, "skipped-by-dst", Warning, Offer("30 3 * * *")),
        ("30 2 * * *", NEW_YORK, GithubActions, "skipped-by-dst", Note, Says("moved to 03:00")),
        ("30 1 * * *", NEW_YORK, Scheduler, "repeated-by-dst", Note, Says("7 November 2027")),
        (
            "every day 08:00",
            "Europe/Berlin",
            BigQuery,
            "utc-only",
            Error,
            Says("09:00 in winter and 10:00 in summer (from 28 March 2027)"),
        ),
        ("every day 08:00", "Asia/Tokyo", BigQuery, "utc-only", Error, Offer("every day 23:00")),
        ("4, 34 * * * *", "", Scheduler, "space-in-list", Error, Safe("4,34 * * * *")),
        ("05 22-5 * * *", "", Scheduler, "wrapped-range", Error, Safe("5 0-5,22-23 * * *")),
        ("0 10-18 * 10-6 *", "", Scheduler, "wrapped-range", Error, Safe("0 10-18 * 1-6,10-12 *")),
        (
            "0 11-5/2 * * *",
            "",
            Scheduler,
            "wrapped-range",
            Error,
            Offer("0 1,3,5,11,13,15,17,19,21,23 * * *"),
        ),
        ("0 0 31 2 *", "", Scheduler, "never-runs", Error, Says("still billed")),
        ("2nd sun of mar 2:30", NEW_YORK, Scheduler, "never-runs", Error, Says("skip this time")),
        (
            "0 9 31 * *",
            "UTC",
            Scheduler,
            "missing-date",
            Warning,
            Says("February, April, June, September and November"),
        ),
        ("* */3 * * *", "", Scheduler, "every-minute", Warning, Says("480 runs a day, not 8")),
        ("* 23 * * *", "", Scheduler, "every-minute", Warning, Offer("0 23 * * *")),
        ("0 10 1-7 * 1", "", Scheduler, "date-or-weekday", Warning, Offer("1st monday of month 10:00")),
        ("0 10 1-7 * 1", "", Composer, "date-or-weekday", Warning, Offer("0 10 * * 1#1")),
        ("0 14 */10 * 1-5", "", Scheduler, "day-step-with-weekday", Warning, Says("disagree")),
        ("*/45 * * * *", "", Scheduler, "uneven-step", Warning, Offer("every 45 minutes synchronized")),
        ("*/59 * * * *", "", Scheduler, "uneven-step", Warning, Says("59 minutes and then 1")),
        ("0 */7 * * *", "", Scheduler, "uneven-step", Warning, Offer("every 7 hours")),
        ("*/90 * * * *", "", Scheduler, "oversize-step", Error, Offer("every 90 minutes synchronized")),
        ("*/90 * * * *", "", Crontab, "oversize-step", Warning, Says("`0 */3 * * *` and `30 1-22/3 * * *`")),
        ("*/60 * * * *", "", Scheduler, "oversize-step", Error, Safe("0 * * * *")),
        ("5/15 * * * *", "", Scheduler, "step-without-range", Error, Offer("5-59/15 * * * *")),
        ("0 9 * * *", "EST", Scheduler, "unknown-zone", Error, Offer("America/New_York")),
        ("0 9 * * *", "Asia/Munbai", Scheduler, "unknown-zone", Error, Offer("Asia/Kolkata")),
        ("0 9 * * *", "America/New York", Scheduler, "unknown-zone", Error, Offer("America/New_York")),
        ("0 9 * * *", "UTC+9", Scheduler, "unknown-zone", Error, Offer("Etc/GMT-9")),
        (
            "0 9 * * *",
            "IST",
            Scheduler,
            "unknown-zone",
            Error,
            Says("`Asia/Kolkata`, `Asia/Jerusalem` or `Europe/Dublin`"),
        ),
        ("0 9 * * *", "europe/berlin", Scheduler, "misleading-zone", Warning, Offer("Europe/Berlin")),
        ("10 01 * * ? *", "", Scheduler, "foreign-cron", Error, Says("EventBridge")),
        ("0 0 9 * * ?", "", Scheduler, "foreign-cron", Error, Safe("0 9 * * *")),
        ("0 9 * * MON#2", "", Scheduler, "foreign-cron", Error, Safe("2nd monday of month 09:00")),
        ("@daily", "", GithubActions, "foreign-cron", Error, Safe("0 0 * * *")),
        ("0 0 L * *", "", Scheduler, "foreign-cron", Error, Says("end of a month")),
        ("0,30,33 * * * *", "", GithubActions, "too-frequent", Warning, Says("3 minutes apart")),
        ("every minute", "", BigQuery, "too-frequent", Error, Says("scheduler bigquery")),
        ("every 11 minutes from 00:00 to 23:59", "", BigQuery, "on-the-hour", Note, Says("twice")),
        ("every 479 minutes from 00:01 to 23:59", "", BigQuery, "too-frequent", Note, Says("not known")),
    ];
    for (text, zone, service, rule, severity, answer) in table {
        let all = findings(text, zone, *service);
        let finding = all
            .iter()
            .find(|finding| finding.rule.id() == *rule)
            .unwrap_or_else(|| panic!("{text}: {all:#?}"));
        let fix = finding.fix.as_ref().map(|fix| (fix.value.as_str(), fix.safe));
        let is_right = match answer {
            Safe(value) => fix == Some((value, true)),
            Offer(value) => fix == Some((value, false)),
            Says(words) => format!("{} {:?}", finding.message, finding.help).contains(words),
        };
        assert!(is_right && finding.severity == *severity, "{text}: {finding:#?}");
    }
}

#[test]
fn no_false_alarms() {
    let table = [
        ("0 9 * * *", "", Scheduler),
        ("0 9 * * *", "Etc/UTC", Scheduler),
        ("0 9 * * *", "US/Pacific", Scheduler),
        ("0 9 * * *", "CET", Scheduler),
        ("0 8 29 2 *", "UTC", Scheduler),
        ("0 0 28-31 * *", "UTC", Scheduler),
        ("* 9-17 * * 1-5", "UTC", Scheduler),
        ("*/7 3 * * *", "UTC", Scheduler),
        ("*/15 * * * *", "America/New_York", Scheduler),
        ("0 1-6 * * *", "America/New_York", Scheduler),
        ("every hour", "", BigQuery),
        ("30 2 * * *", "", Crontab),
        ("@reboot", "", Crontab),
        ("*/60 * * * *", "", Crontab),
        ("5/15 * ? * *", "", Kubernetes),
        ("@every 30s", "", Kubernetes),
        ("0 22 L * *", "", Composer),
        ("@once", "", Composer),
    ];
    for (text, zone, service) in table {
        let all = findings(text, zone, service);
        assert!(all.iter().all(|finding| finding.severity == Note), "{text}: {all:#?}");
    }
}

#[test]
fn first_generation_firebase_runs_on_los_angeles_time() {
    let job =
        Job { implied_zone: Some("America/Los_Angeles"), ..Job::bare("every day 09:00", None, Scheduler) };
    assert!(check(&job, now())[0].message.contains("America/Los_Angeles"));
}

#[test]
fn a_utc_schedule_shows_both_local_times() {
    let job = Job::bare("0 8 * * *", None, Scheduler);
    let report = cronvoy_core::rules::explain::explain(
        &Context::new(&job, now()),
        1,
        Zone::get("Europe/Berlin").as_ref(),
    );
    assert!(report.local_time.unwrap().ends_with("09:00 in winter and 10:00 in summer (from 28 March 2027)"));
}

#[test]
fn every_suggested_zone_exists() {
    let suggested: Vec<&str> = names::all().flat_map(names::aliases).flat_map(names::suggest).collect();
    assert!(suggested.len() > 100 && suggested.iter().all(|zone| Zone::get(zone).is_some()));
}

fn policy(count: u32, window: u64, [min, max]: [u64; 2], doublings: u32) -> Policy {
    let [window, min_backoff, max_backoff] = [window, min, max].map(Duration::from_secs);
    Policy { count, window, min_backoff, max_backoff, doublings, deadline: Duration::from_secs(180) }
}

#[test]
fn backoff_follows_googles_vectors() {
    let table: [([u64; 2], u32, &[u64]); 5] = [
        ([10, 300], 3, &[10, 20, 40, 80, 160, 240, 300, 300]),
        ([10, 120], 2, &[10, 20, 40, 80, 120]),
        ([5, 3600], 5, &[5, 10, 20, 40, 80]),
        // The doubling part of two recordings. After it they grow by 2 s, which the timeline points out.
        ([4, 3600], 2, &[4, 8, 16]),
        ([2, 3600], 3, &[2, 4, 8, 16]),
    ];
    for (backoff, doublings, waits) in table {
        let policy = policy(5, 0, backoff, doublings);
        assert_eq!(
            (1..=waits.len() as u32).map(|retry| policy.wait(retry).as_secs()).collect::<Vec<_>>(),
            waits
        );
    }
    assert!(
        policy(5, 0, [4, 3600], 1).departs_from_recordings()
            && policy(5, 0, [2, 3600], 3).departs_from_recordings()
    );
    assert!(!policy(5, 0, [5, 3600], 4).departs_from_recordings());
}

#[test]
fn retries_last_until_count_and_duration_are_both_used_up() {
    let retries = |count, window| policy(count, window, [5, 3600], 5).starts(Duration::ZERO).len();
    assert_eq!(
        [retries(0, 0), retries(3, 0), retries(0, 40), retries(0, 9999), retries(3, 20), retries(1, 400)],
        [0, 3, 3, 5, 3, 6]
    );
}

#[test]
fn the_named_deadline_and_count_fit() {
    let (policy, gap) = (policy(3, 0, [5, 3600], 5), Duration::from_secs(300));
    assert_eq!(policy.worst_case().as_secs(), 4 * 180 + 35);
    assert_eq!((policy.fitting_deadline(gap), policy.fitting_count(gap)), (Some(Duration::from_secs(66)), 0));
    assert_eq!(policy.fitting_count(2 * gap), 2);
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_safe_fix_keeps_the_runs_and_settles_the_finding(sample in anchored(), (zone, from) in zone_and_start(), service in prop::sample::select(&Service::ALL[..])) {
        let zone = if service == BigQuery { "UTC" } else { zone };
        for finding in findings(&sample.text, zone, service) {
            if let Some(fix) = finding.fix.filter(|fix| fix.safe) {
                let (zone_rules, from) = (Zone::get(zone).unwrap(), from.max(now().timestamp()));
                let read = |text: &str| cronvoy_core::schedule::parse::parse(text, service).unwrap();
                let policy = read(&sample.text).policy;
                let listed = |text: &str| {
                    let timing = Timing { schedule: &read(text).schedule, zone: &zone_rules, policy };
                    timing.runs_after(from).take(200).collect::<Vec<_>>()
                };
                prop_assert_eq!(listed(&fix.value), listed(&sample.text), "{}", fix.value);
                prop_assert!(findings(&fix.value, zone, service).iter().all(|after| after.rule.id() != finding.rule.id()));
            }
        }
    }
}
