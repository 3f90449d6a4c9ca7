//! `explain`, `next`, `convert` and `rule`: streams and exit statuses.

use crate::support::{Sandbox, sh};

#[test]
fn next_prints_times_with_the_zones_offset() {
    assert_eq!(
        sh("cronvoy next '0 9 * * *' --time-zone America/Vancouver -n 1").ok().out,
        "2027-01-02T09:00:00-07:00\n"
    );
    let until = sh("cronvoy next 'daily at noon Asia/Tokyo' --until 2027-01-03T03:00:00Z").ok();
    assert_eq!(
        (until.out.as_str(), until.err.as_str()),
        ("2027-01-02T12:00:00+09:00\n2027-01-03T12:00:00+09:00\n", "")
    );
    assert!(sh("cronvoy next 'every 5 minutes'").ok().err.contains("depend on when the job is created"));
}

#[test]
fn no_result_is_exit_1_and_wrong_usage_is_exit_2() {
    sh("cronvoy next '0 0 31 2 *'").fails(1, "February has no 31st");
    sh("cronvoy explain '0 25 * * *'").fails(1, "0 25 * * *\n  |   ^^");
    sh("cronvoy explain '0 9 * * *' --time-zone Mumbai").fails(1, "Asia/Kolkata");
    sh("cronvoy next @reboot --for crontab").fails(1, "when the machine starts");
    sh("cronvoy next '0 9 * * *' --until tomorrow").fails(2, "is not a time");
    sh("touch notes.txt; cronvoy explain 0 9 * * *").fails(2, "put the schedule in quotes");
    sh("cronvoy rule wraped-range").fails(2, "wrapped-range");
}

#[test]
fn explain_as_json() {
    let report = sh("cronvoy explain '30 1 * * *' --time-zone America/New_York --format json").ok().json();
    assert_eq!(report["sentence"], "At 01:30 every day");
    assert_eq!(report["next_runs"][0]["utc"], "2027-01-02T06:30:00Z");
    assert_eq!(report["cadence"]["runs_a_year"]["max"], 366);
    assert_eq!(report["findings"][0]["rule"], "repeated-by-dst");
    let failed = sh("cronvoy explain 'every blue moon' --format json");
    assert!(
        failed.code == 1
            && failed.json()["sentence"].is_null()
            && failed.json()["findings"][0]["severity"] == "error"
    );
}

#[test]
fn the_second_of_a_repeated_time_is_marked() {
    let binary = env!("CARGO_BIN_EXE_cronvoy");
    let ran = Sandbox::new().run(
        &[binary, "explain", "30 1 * * *", "--time-zone=America/New_York", "--now=2027-11-07T00:00:00Z"],
        "",
    );
    let marked: Vec<&str> = ran.out.lines().filter(|line| line.ends_with("undocumented")).collect();
    assert!(matches!(marked[..], [line] if line.contains("01:30 -05:00")), "{}", ran.out);
}

#[test]
fn converts_three_ways() {
    let exact = sh("cronvoy convert '0 8 * * 1' --to english --time-zone Asia/Tokyo --to-zone UTC").ok();
    assert_eq!((exact.out.as_str(), exact.err.as_str()), ("every sunday 23:00\n", ""));
    let pinned = sh("cronvoy convert 'every 5 minutes' --to cron").ok();
    assert!(pinned.out == "*/5 * * * *\n" && pinned.err.contains("same cadence"));
    sh("cronvoy convert '1st monday of month 09:00' --to cron").fails(1, "nth weekday");
    assert!(
        sh("cronvoy convert '1st monday of month 09:00' --to cron --approximate")
            .ok()
            .err
            .contains("First difference")
    );
    sh("cronvoy convert '5/15 * * * *' --to english").fails(1, "5-59/15");
    sh("cronvoy convert '*/2 * * * *' --to english --for bigquery").fails(1, "at least 5 minutes");
    sh("cronvoy convert '0 0 9 * * *' --to cron").fails(1, "write `0 9 * * *` or");
    assert_eq!(sh("cronvoy convert '0 0 9 * * 2' --to cron --from quartz").ok().out, "0 9 * * 1\n");
}

#[test]
fn a_closed_pipe_is_quiet() {
    for command in ["next '* * * * *' -n 100000000", "completions bash"] {
        let ran = sh(&format!("(cronvoy {command}; echo \"status $?\" >&2) | head -n 1")).ok();
        assert_eq!(ran.err, "status 0\n");
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let ran = Sandbox::new()
        .cronvoy("explain", &["0 9 * * \u{1b}[2J", "--time-zone", "\u{1b}]0;x\u{7}"])
        .fails(1, "unexpected");
    assert!(!ran.err.contains(['\u{1b}', '\u{7}']));
}

#[test]
fn help_has_examples_that_work() {
    let sandbox = Sandbox::new();
    let builders = cronvoy_core::Builder::ALL.map(|kind| kind.subcommand());
    for command in ["explain", "next", "convert", "rule"].into_iter().chain(builders) {
        let help = sandbox.cronvoy(command, &["--help"]).ok().out.replace("\\\n", "");
        let examples: Vec<&str> = help.lines().filter(|line| line.starts_with("  cronvoy ")).collect();
        assert!(!examples.is_empty(), "{command}");
        examples.into_iter().for_each(|example| drop(sandbox.sh(example).ok()));
    }
}

#[test]
fn completions_and_the_man_page_cover_everything() {
    let script = sh("cronvoy completions bash").ok().out;
    assert!(
        ["America/New_York", "wrapped-range", "--max-retry-attempts"]
            .iter()
            .all(|word| script.contains(word))
    );
    let page = sh("cronvoy man").ok().out;
    assert!(page.contains("CRONVOY SCHEDULER HTTP") && page.contains("max\\-retry\\-attempts"));
    assert!(sh("cronvoy --version").ok().out.contains(cronvoy_core::schedule::Zone::data_release()));
}

#[test]
fn a_part_of_a_timedelta_may_be_negative() {
    assert!(
        sh("cronvoy explain 'timedelta(days=1, hours=-1)' --for composer")
            .ok()
            .out
            .starts_with("Every 23 hours")
    );
}
