//! `agenda`, and the times that users type.

use std::collections::BTreeMap;

use serde_json::json;

use crate::support::{Sandbox, listed_job, sh};

#[test]
fn agenda_names_the_busiest_minutes_and_the_cost() {
    let sandbox = Sandbox::new();
    let jobs = [
        listed_job("berlin", "0 10 * * *", json!({ "timeZone": "Europe/Berlin" })),
        listed_job("hourly", "0 * * * *", json!({})),
        listed_job("utc", "every day 09:00", json!({})),
        listed_job("drifting", "every 7 hours", json!({ "scheduleTime": "2027-01-02T02:00:00.123Z" })),
        listed_job("unknown", "every 7 hours", json!({})),
        listed_job("stopped", "0 9 * * *", json!({ "state": "PAUSED" })),
    ];
    sandbox.write("jobs.json", json!(jobs).to_string());
    let out = sandbox.sh("cronvoy agenda jobs.json --time-zone Asia/Tokyo").ok().out;
    for words in [
        "30 runs of 6 jobs",
        "Sat 2027-01-02 18:00   4 jobs: hourly, drifting, berlin and utc",
        "(paused)",
        "depend on its creation",
        "$0.60 a month",
        "$0.30 if",
    ] {
        assert!(out.contains(words), "{words}: {out}");
    }
}

#[test]
fn from_includes_a_run_at_that_instant_and_environments_are_labelled() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.cronvoy.toml",
        "[env.dev]\nAT = '9'\n[env.prod]\nAT = '10'\n[scheduler.http.sync]\nschedule = '0 ${AT} * * *'\n\
         time-zone = 'Europe/Berlin'\nlocation = 'us-central1'\nuri = 'https://example.com'\n",
    );
    let agenda = |flags: &str| sandbox.sh(&format!("cronvoy agenda --time-zone Europe/Berlin {flags}")).ok();
    assert_eq!(
        agenda("--from '2026-07-01 09:00' --format list").out,
        "Wed 2026-07-01 09:00 +02:00  sync [dev]\nWed 2026-07-01 10:00 +02:00  sync [prod]\n"
    );
    let run =
        |time| json!({ "time": time, "name": "sync", "environments": ["prod"], "service": "scheduler" });
    assert_eq!(
        agenda("--from 2027-03-27 --until 2027-03-28 --env prod --format json").json(),
        json!([run("2027-03-27T10:00:00+01:00"), run("2027-03-28T10:00:00+02:00")])
    );
    assert!(agenda("").out.contains("1 run from Sat 10:00 [prod]"));
    sandbox.sh("cronvoy agenda --time-zone Europe/Berlin --from '2027-03-28 02:30'").fails(2, "skip");
    sandbox.sh("cronvoy agenda --from 2027-03-28 --until 2027-03-01").fails(2, "end after it starts");
}

/// The timeline counts whole days at a time, and the list takes each run.
#[test]
fn the_timeline_s_counts_are_those_of_the_list() {
    let sandbox = Sandbox::new();
    let schedules = [
        "*/20 * * * 1-5",
        "30 1,2 * * *",
        "0 0,2 1,28 * 0",
        "every 7 hours from 01:00 to 23:00",
        "every 50 minutes",
    ];
    let zones = ["Etc/UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"];
    let job = |index: usize| {
        let more = json!({ "timeZone": zones[index / 5], "scheduleTime": "2027-01-02T00:10:00Z" });
        listed_job(&format!("j{index}"), schedules[index % 5], more)
    };
    sandbox.write("jobs.json", json!((0..25).map(job).collect::<Vec<_>>()).to_string());
    for period in
        ["--from 2027-03-20T07:31:20Z --period 21d", "--from 2027-09-01 --period 70d", "--period 5h"]
    {
        let list = sandbox.sh(&format!("cronvoy agenda jobs.json {period} --format list")).ok().out;
        let timeline = sandbox.sh(&format!("cronvoy agenda jobs.json {period}")).ok().out.replace(',', "");
        let (mut by_job, mut by_minute) = (BTreeMap::<_, u32>::new(), BTreeMap::<_, u32>::new());
        for line in list.lines() {
            *by_job.entry(line.rsplit(' ').next().unwrap()).or_default() += 1;
            *by_minute.entry(&line[4..20]).or_default() += 1;
        }
        for (name, runs) in by_job {
            let row = timeline.lines().find(|line| line.starts_with(&format!("{name} "))).unwrap();
            assert!(row.contains(&format!(" {runs} run")), "{runs}: {row}");
        }
        let mut busiest = Vec::from_iter(by_minute);
        busiest.sort_by_key(|(_, jobs)| std::cmp::Reverse(*jobs));
        for (minute, jobs) in &busiest[..5] {
            assert!(timeline.contains(&format!("{minute}   {jobs} jobs")), "{minute} {jobs}: {timeline}");
        }
    }
}

#[test]
fn a_time_may_be_a_date_or_local() {
    let next = |flags: &str| {
        let binary = env!("CARGO_BIN_EXE_cronvoy");
        sh(&format!("'{binary}' next '0 9 * * *' --time-zone Asia/Tokyo {flags}")).ok().out
    };
    assert_eq!(
        next("--now '2027-05-01 08:59' --until 2027-05-02"),
        "2027-05-01T09:00:00+09:00\n2027-05-02T09:00:00+09:00\n"
    );
    assert_eq!(next("--now 2027-05-01T09:00 -n 1"), "2027-05-02T09:00:00+09:00\n");
    sh("cronvoy next daily --until soon").fails(2, "`2027-03-01 09:00`");
}
