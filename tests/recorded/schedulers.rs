//! What Airflow, Kubernetes, GitHub and cron accept, and when they run it.

use std::collections::HashMap;

use chrono::DateTime;
use cronvoy_core::rules::Context;
use cronvoy_core::rules::explain::explain;
use cronvoy_core::{Job, Rule, Service};

use crate::{assert_agreement, recording};

const MOST_RUNS: usize = 300;
const REFUSED: &str = "refused";
const NO_RUNS: &str = "0";

struct Case {
    schedule: String,
    zone: String,
    /// One for each release.
    answers: Vec<String>,
    /// cronvoy's runs, in the form of an answer.
    runs: Option<String>,
    errors: Vec<Rule>,
    never_runs: bool,
    is_disputed: bool,
}

fn case(service: Service, row: &str) -> Case {
    let cells: Vec<&str> = row.split('\t').collect();
    let (schedule, zone): (String, _) = (serde_json::from_str(cells[0]).unwrap(), cells[1]);
    let [after, until] = [cells[2], cells[3]].map(|minutes| minutes.parse::<i64>().unwrap() * 60);
    let now = DateTime::from_timestamp(after, 0).unwrap();
    let mut job = Job::bare(&schedule, None, service);
    // For a crontab this is the host's zone, which no line sets.
    job.implied_zone = Some(cronvoy_core::schedule::Zone::get(zone).unwrap().name());

    let context = Context::new(&job, now);
    let findings = context.findings();
    let runs = context.timing().into_iter().flat_map(|timing| timing.runs_after(after)).take(MOST_RUNS);
    let waits: Vec<i64> =
        runs.take_while(|run| run.timestamp <= until).map(|run| run.timestamp - after).collect();
    let checksum = waits.iter().fold(0, |total, wait| (total * 31 + wait) % 1_000_003);
    let digest = waits.first().map_or(NO_RUNS.into(), |first| format!("{}:{first}:{checksum}", waits.len()));
    Case {
        schedule,
        zone: zone.into(),
        answers: cells[4..].iter().map(|answer| answer.to_string()).collect(),
        runs: context.timing().map(|_| digest),
        errors: findings.iter().filter(|finding| finding.is_error()).map(|finding| finding.rule).collect(),
        never_runs: findings.iter().any(|finding| finding.rule == Rule::NeverRuns),
        is_disputed: findings.iter().any(|finding| finding.rule == Rule::ImplementationsDiffer),
    }
}

impl Case {
    fn is_refused_by_all(&self) -> bool {
        self.answers.iter().all(|answer| answer == REFUSED)
    }

    /// An error where every release refuses, a warning where they differ, and else the same runs.
    fn agrees(&self) -> bool {
        if self.is_refused_by_all() {
            return !self.errors.is_empty() || self.never_runs;
        }
        let is_unanimous = self.answers.iter().all(|answer| *answer == self.answers[0]);
        let has_their_runs = self.runs.as_ref() == Some(&self.answers[0]);
        self.errors.is_empty()
            && if is_unanimous { has_their_runs && !self.is_disputed } else { self.is_disputed }
    }

    fn field(&self, index: usize) -> &str {
        self.schedule.split_whitespace().nth(index).unwrap_or_default()
    }

    fn warns_of_half_hour_change(&self) -> bool {
        self.is_disputed && self.errors.is_empty() && self.zone == "Australia/Lord_Howe"
    }
}

fn compare(service: Service, agrees: impl Fn(&Case) -> bool) {
    let text = recording(&format!("{}.tsv", service.id()));
    let cases: Vec<Case> = text.lines().skip(1).map(|row| case(service, row)).collect();
    let describe = |Case { schedule, zone, answers, runs, errors, is_disputed, .. }: &Case| {
        format!("{schedule:?} {zone}: {answers:?}; cronvoy: {runs:?} {errors:?} disputed={is_disputed}")
    };
    assert_agreement(
        cases.len(),
        &cases.iter().filter(|case| !agrees(case)).map(describe).collect::<Vec<_>>(),
    );
}

#[test]
fn composer() {
    compare(Service::Composer, |case| {
        // The releases differ on these forms, though not on every day that a case covers.
        let may_coincide = case.field(4).contains(['#', '/']) || case.field(2).starts_with("*/");
        case.agrees()
            || case.warns_of_half_hour_change()
            || may_coincide && case.is_disputed && case.errors.is_empty()
    });
}

#[test]
fn the_first_run_of_a_dag_and_its_date() {
    let rows: Vec<HashMap<String, String>> =
        recording("airflow-dates.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows.len(), 8);
    for row in rows {
        let job = Job::bare(&row["schedule"], Some(&row["zone"]), Service::Composer);
        let report = explain(&Context::new(&job, row["start"].parse().unwrap()), 1, None);
        let ours = report
            .run_dates
            .iter()
            .find(|text| text.contains(&format!("Airflow {}", row["release"])))
            .unwrap();
        assert!(ours.ends_with(&format!("{}, with `ds` {}", row["first_run"], row["ds"])), "{row:?}: {ours}");
    }
}

#[test]
fn kubernetes() {
    compare(Service::Kubernetes, |case| case.agrees() || case.warns_of_half_hour_change());
}

#[test]
fn crontab() {
    compare(Service::Crontab, |case| {
        // Debian's cron takes these, and runs them at other times than they say.
        let is_misread = case.errors.contains(&Rule::WrappedRange)
            || case.field(4).contains('#')
            || !case.field(5).is_empty();
        // cronie, which is not recorded, differs on these.
        let ends_on_sunday = ["-0", "-SUN"].iter().any(|end| case.field(4).to_uppercase().ends_with(end));
        case.agrees() || is_misread && !case.errors.is_empty() || ends_on_sunday && case.is_disputed
    });
}

/// Only the editor's parser can be asked, and it lists no runs.
#[test]
fn github_actions() {
    compare(Service::GithubActions, |case| {
        if case.is_refused_by_all() {
            !case.errors.is_empty() || case.is_disputed
        } else {
            case.errors.is_empty() && !case.is_disputed && case.runs.is_some()
        }
    });
}
