//! The command builders, as far as they can be judged without Google's clients.

use cronvoy_core::job::Part;
use cronvoy_core::job::formats::quote;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::samples::config;
use crate::support::{Sandbox, sh};

const HTTP: &str = "cronvoy scheduler http sync --location us-central1 --uri https://example.com/sync";
const DAILY: &str = "--schedule '3 6 * * *'";
const QUERY: &str = "cronvoy bq query daily --sql 'SELECT 1'";
const THROUGH_SCHEDULER: &str =
    "cronvoy scheduler bigquery daily --location us-central1 --project p --service-account a@p";

fn assert_quoting_survives(shell: &str) {
    let mut runner = TestRunner::new(config(1));
    let piece = prop_oneof![4 => "[ -~]{0,6}", 2 => "['\"\\\\$`!^~=*{} \n\t\r-]{1,4}", 1 => "[\u{1}-\u{9f}é日\u{202e}]", 1 => Just("\0".to_owned())];
    let values = prop::collection::vec(prop::collection::vec(piece, 0..5), 2000)
        .new_tree(&mut runner)
        .unwrap()
        .current();
    // A NUL in a sample stands for a variable.
    let word = |pieces: &Vec<String>| {
        quote(
            &pieces
                .concat()
                .split('\0')
                .flat_map(|text| [Part::Variable("V"), Part::Literal(text)])
                .skip(1)
                .collect(),
        )
    };
    let script: String = values.iter().map(|pieces| format!("printf '%s\\0' {}\n", word(pieces))).collect();
    let ran = Sandbox::new().run(&[shell], &format!("V='a  * \"b'\n{script}")).ok();
    let expected: Vec<String> =
        values.iter().map(|pieces| pieces.concat().replace('\0', "a  * \"b")).collect();
    assert_eq!(ran.out.split_terminator('\0').collect::<Vec<_>>(), expected);
}

#[test]
fn quoting_survives_sh() {
    assert_quoting_survives("sh");
}

#[test]
#[ignore = "needs bash and zsh; scripts/test runs it"]
fn quoting_survives_bash_and_zsh() {
    ["bash", "zsh"].into_iter().for_each(assert_quoting_survives);
}

#[test]
fn an_error_prints_no_command() {
    let table = [
        (format!("{HTTP} --schedule '5/15 * * * *'"), "5-59/15"),
        (format!("{HTTP} --schedule '0 0 31 2 *'"), "never runs"),
        (format!("{HTTP} --schedule '0 9 * * * Asia/Tokyo' --time-zone UTC"), "keep one"),
        (format!("{HTTP} --schedule 'at 9:00 and 17:30 on mondays'"), "--split"),
        (format!("{HTTP} {DAILY} --time-zone EST"), "America/New_York"),
        (format!("{HTTP} {DAILY} --max-retry-attempts 6"), "0 to 5"),
        (format!("{HTTP} {DAILY} --max-retry-attempts -1"), "0 to 5"),
        (format!("{HTTP} {DAILY} --max-retry-duration 20.5s"), "whole seconds"),
        (format!("{HTTP} {DAILY} --max-retry-attempts 3 --max-backoff 0s"), "above the longest"),
(format!("{QUERY} {DAILY} --end-time 2026-01-01T00:00:00Z"), "has passed"),
(format!("{QUERY} {DAILY} --time-zone Asia/Tokyo --replace --destination-table 'd.t{{run_time-1h|\"%d\"}}'"), "t{run_time+8h|"),
(format!("{QUERY} --schedule 'every 6 hours Asia/Tokyo' --replace --destination-table 'd.t{{run_date}}'"), "wrong day's table"),
(format!("{HTTP} {DAILY} --min-backoff 2h"), "above the longest"),
        (format!("{HTTP} {DAILY} --attempt-deadline 90"), "write `90s`"),
        (format!("{HTTP} {DAILY} --http-method get --message-body x"), "cannot have a body"),
        (format!("{HTTP} {DAILY} --http-method patch"), "--as terraform"),
        (format!("{HTTP} {DAILY} --headers A=1 --headers a=2"), "given twice"),
        (format!("{HTTP} {DAILY} --headers 'Accept: text/html'"), "KEY=VALUE"),
        (format!("{HTTP} {DAILY} --oauth-service-account-email a@p"), "--oidc-service-account-email"),
        (format!("printf 'a\\0b' | {HTTP} {DAILY} --message-body-from-file -"), "NUL"),
        (format!("printf %0200000d 1 | {HTTP} {DAILY} --message-body-from-file -"), "--message-body-from-file"),
        (format!("printf %02000000d 1 > big; {HTTP} {DAILY} --message-body-from-file big"), "1 MB"),
        (format!("cronvoy scheduler pubsub tick {DAILY} --location us-central1 --topic t"), "needs a body"),
        (format!("{THROUGH_SCHEDULER} {DAILY} --time-zone Asia/Tokyo --sql 'SELECT @run_date'"), "CURRENT_DATE('Asia/Tokyo')"),
        (format!("{THROUGH_SCHEDULER} {DAILY} --sql 'SELECT 1' --destination-table d.t"), "no default"),
        (format!("{QUERY} {DAILY} --destination_table d.t"), "no default"),
        (format!("{QUERY} {DAILY} --max-retry-attempts 3"), "scheduler bigquery"),
        (format!("{QUERY} {DAILY} --failure-email"), "--as terraform"),
        (format!("{QUERY} {DAILY} --no-auto-scheduling"), "bq refuses"),
        (format!("{QUERY} {DAILY} --project-id a --destination-table b:d.t --replace"), "would be written in"),
        (format!("{QUERY} {DAILY} --start-time 2027-03-01T09:00"), "has no offset"),
        (format!("{QUERY} --schedule 'every 2 hours' --start-time '2027-03-28 02:30' --time-zone Europe/Berlin"), "skip"),
        (format!("{QUERY} --schedule 'every 2 hours' --start-time '2027-10-31 02:30' --time-zone Europe/Berlin"), "twice"),
        (format!("{QUERY} {DAILY} --start-time 2027-03-01T07:00:00Z --end-time 2027-03-02T06:03:00Z"), "no run falls"),
        (format!("{QUERY} {DAILY} --time-zone Asia/Tokyo --destination-table 'd.t_{{run_date}}' --replace"), "t_{run_time+9h|\"%Y%m%d\"}"),
        (format!("cronvoy bq query q {DAILY} --sql 'CALL d.p()' --destination-table d.t --replace"), "script"),
        (format!("printf 'SELECT %0200000d' 1 | cronvoy bq query q {DAILY}"), "--as terraform"),
        (format!("printf 'SELECT \\351' > q.sql; cronvoy bq query q {DAILY} --sql-file q.sql"), "not UTF-8"),
        ("cronvoy bq copy c --schedule 'every 6 hours' --source-dataset p:a --target-dataset b".into(), "12 hours"),
        ("cronvoy task t --at 2027-03-01T00:00:00Z --queue q --location us-central1 --url https://example.com".into(), "30 days"),
    ];
    let sandbox = Sandbox::new();
    for (command, cause) in table {
        sandbox.sh(&command).fails(1, cause);
    }
}

#[test]
fn schedules_become_a_form_that_google_takes() {
    let table = [
        ("every weekday at 9am Europe/Berlin", "'0 9 * * 1-5' \\\n  --time-zone=Europe/Berlin"),
        ("@daily", "'0 0 * * *' \\\n  --time-zone=Etc/UTC"),
        ("0 0 9 ? * 2#1", "'1st monday of month 09:00'"),
        ("0 22-2 * * *", "'0 0-2,22-23 * * *'"),
        ("Every 1 Hour", "'every 1 hours'"),
        ("  0 9  * * MON-FRI", "'0 9 * * MON-FRI'"),
    ];
    for (schedule, printed) in table {
        let out = sh(&format!("{HTTP} --schedule '{schedule}'")).ok().out;
        assert!(out.contains(&format!("--schedule={printed}")) && !out.contains("backoff"), "{out}");
    }
}

#[test]
fn split_prints_numbered_jobs() {
    let ran = sh(&format!("{HTTP} --schedule 'at 9:00 and 17:30 on mondays' --split")).ok();
    assert!(
        ran.out.contains("http sync-1 ")
            && ran.out.contains("http sync-2 ")
            && ran.err.contains("may overlap")
    );
    // Each of the two jobs alone would have a week between its runs.
    assert!(
        sh(&format!("{HTTP} --schedule 'at 9:59 and 10:01 on mondays' --split --max-retry-attempts 1"))
            .ok()
            .err
            .contains("due after 2m")
    );
}

#[test]
fn the_summary_goes_to_standard_error() {
    let command = format!("{HTTP} --schedule '*/5 * * * *' --time-zone UTC --max-retry-attempts 3");
    let ran = sh(&command).ok();
    for words in [
        "Every 5 minutes",
        "after 5s, 15s and 35s",
        "worst case 12m 35s",
        "deadline of 66s",
        "gcloud scheduler jobs run sync",
    ] {
        assert!(ran.err.contains(words), "{words}: {}", ran.err);
    }
    let quiet = sh(&format!("{command} --attempt-deadline 66s --quiet")).ok();
    assert!(quiet.err.is_empty() && quiet.out.contains("--max-doublings=5"));
}

#[test]
fn a_saved_sql_file_gives_the_same_command_as_a_clean_one() {
    let printed = |contents: &str| {
        sh(&format!("printf '{contents}' > q.sql; cronvoy bq query q {DAILY} --sql-file q.sql")).ok().out
    };
    assert_eq!(printed("\\357\\273\\277SELECT\\r\\n  1\\r\\n"), printed("SELECT\\n  1\\n"));
}

#[test]
fn the_first_runs_follow_the_start_time_and_name_their_tables() {
    let ran = sh(&format!("{QUERY} {DAILY} --start-time 2027-03-01T10:00:00+01:00 --destination-table 'd.t_{{run_date}}' --replace")).ok();
    assert!(ran.err.contains("First runs   Tue 2027-03-02 06:03 +00:00   t_20270302"), "{}", ran.err);
}

#[test]
fn every_choice_that_is_offered_works() {
    let sandbox = Sandbox::new();
    let table = [
        ("--schedule '0 6 * * *' --time-zone Europe/Berlin --sql 'DELETE d.t WHERE day < @run_date'", 4),
        // Two of them would move the run to another date. The parameter can be put right, and the function cannot.
        ("--schedule '30 1 * * *' --time-zone Europe/Berlin --sql 'DELETE d.t WHERE day < @run_date'", 4),
        (
            "--schedule '30 1 * * *' --time-zone Europe/Berlin --sql 'DELETE d.t WHERE day < CURRENT_DATE()'",
            2,
        ),
        ("--schedule '*/2 * * * *' --sql 'CALL d.p()'", 1),
        // Its approximations would run on other days.
        ("--schedule 'first monday at 8pm' --time-zone America/New_York --sql 'CALL d.p()'", 2),
        (
            "--schedule '0 6 * * *' --time-zone Europe/Berlin --sql 'SELECT 1' --destination-table 'd.t_{run_date}' --replace",
            2,
        ),
    ];
    for (flags, count) in table {
        let refused =
            sandbox.sh(&format!("cronvoy bq query 'daily roll-up' {flags}")).fails(1, "These would work");
        let choices: Vec<&str> = refused.err.lines().filter(|line| line.starts_with("  cronvoy ")).collect();
        assert_eq!(choices.len(), count, "{}", refused.err);
        choices.into_iter().for_each(|choice| drop(sandbox.sh(choice).ok()));
    }
}

#[test]
fn an_approximation_says_when_it_changes_the_days() {
    let ran =
        sh(&format!("{QUERY} --schedule '*/30 * * * 6,0' --time-zone America/New_York --approximate=later"))
            .ok();
    assert!(ran.err.contains("The days or the gaps differ too"), "{}", ran.err);
    let ran = sh(&format!("{QUERY} --schedule '3 9,21 * * *' --time-zone America/New_York"));
    assert!(ran.err.contains("09:03 and 21:03 in winter and 10:03 and 22:03 in summer"), "{}", ran.err);
    let month_end =
        sh("cronvoy convert '3 6 1 3 *' --time-zone Asia/Tokyo --to-zone UTC --approximate=earlier").ok();
    assert_eq!(month_end.out, "3 21 28 2 *\n");
}

#[test]
fn a_body_from_a_pipe_goes_into_the_command() {
    assert!(
        sh(&format!("echo piped | {HTTP} {DAILY} --message-body-from-file /dev/stdin"))
            .ok()
            .out
            .contains("--message-body='piped")
    );
    assert!(
        sh(&format!("{HTTP} {DAILY} --message-body '{{\"a\":1,}}' --quiet"))
            .ok()
            .err
            .contains("not valid JSON")
    );
}

#[test]
fn a_json_body_with_a_byte_order_mark_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let command = "scheduler http a --schedule hourly --location us-east1 --uri https://example.com --message-body-from-file body.json";
    for (bytes, cause) in [("\u{feff}{}".into(), "byte-order mark"), (crate::support::utf16("{}"), "UTF-16")]
    {
        sandbox.write("body.json", bytes);
        sandbox.cronvoy(command, &[]).fails(1, cause);
    }
}

#[test]
fn a_placeholder_in_a_quoted_table_name_is_found() {
    let ran = Sandbox::new()
        .cronvoy("bq query q --schedule daily", &["--sql", "SELECT * FROM `{{ project }}.d.t`"]);
    assert!(ran.err.contains("unrendered-template"), "{ran:#?}");
}

#[test]
fn an_empty_id_is_refused_by_name() {
    let command =
        "scheduler workflow a --schedule hourly --location us-east1 --project p --service-account a@p";
    for flag in ["--region=", "--workflow="] {
        Sandbox::new().cronvoy(command, &[flag]).fails(1, "cannot be empty");
    }
    let command = "scheduler http a --schedule hourly --location us-east1 --uri https://example.com";
    Sandbox::new().cronvoy(command, &["--oidc-service-account-email="]).fails(1, "account is empty");
}

#[test]
fn a_form_refuses_what_the_command_line_would() {
    use cronvoy_core::{Builder, Form, build};
    let form = Form::new(Builder::Query, "q").with("schedule", "every day 06:03").with("sql", "CALL d.p()");
    let text =
        |flag, value: &str| build(&form.clone().with(flag, value), crate::support::NOW.parse().unwrap()).text;
    assert!(text("project", "mine").unwrap().contains("--project_id=mine"));
    assert_eq!(
        [text("timezone", "UTC"), text("split", "false"), text("as", "terrafrom")],
        [None, None, None]
    );
}

#[test]
fn names_that_cannot_exist_are_refused() {
    let http = "scheduler http a --schedule hourly --location us-central1 --uri https://example.com";
    let pubsub = "scheduler pubsub a --schedule hourly --location us-central1 --message-body x";
    let copy = "bq copy a --schedule daily --target-dataset backup --project shop";
    let cases = [
        (http, "--project", "My Project", "is not a project's id"),
        (http, "--project", "$PROJECT", "--vars"),
        (http, "--oidc-service-account-email", "my-sa", "is not a service account's address"),
        (
            "scheduler http a --schedule hourly --location us-central1",
            "--uri",
            "https://example.com/a b",
            "%20",
        ),
        (pubsub, "--topic", "my topic!", "is not a topic"),
        (pubsub, "--topic", "projects/shop/ticks", "is not a topic"),
        (copy, "--source-dataset", "p:", "is not a dataset's name"),
        (copy, "--source-dataset", "p.d.t", "`p.d` is not a project's id"),
    ];
    let sandbox = Sandbox::new();
    for (builder, flag, value, cause) in cases {
        sandbox.cronvoy(builder, &[flag, value]).fails(1, cause);
    }
    sandbox.cronvoy(http, &["--project", "example.com:shop"]).ok();
    assert!(sandbox.cronvoy(copy, &["--source-dataset", "`p.sales`"]).ok().out.contains(r#":"sales""#));
}

#[test]
fn a_zone_in_the_schedule_s_text_is_that_of_the_query_s_date() {
    sh("cronvoy bq query a --schedule 'every day at 00:30 in Berlin' --sql 'CALL d.p(@run_date)'")
        .fails(1, "CURRENT_DATE('Europe/Berlin')");
}
