//! Single cases that other schedulers and languages settle. `tests/recorded` holds the generated ones.

use cronvoy_core::job::Value;

use super::*;

fn dag(arguments: &str) -> String {
    format!("from airflow import DAG\nDAG('d', {arguments})\n")
}

#[test]
fn a_dag_takes_its_zone_from_its_start_date() {
    let zone = |arguments: &str| only_job("d.py", &dag(&format!("schedule='@daily', {arguments}"))).time_zone;
    assert_eq!(zone("start_date=pendulum.datetime(2027, 1, 1, tz='local')"), Value::Unresolved);
    assert_eq!(zone("start_date=berlin.datetime(2027, 1, 1)"), Value::Unresolved);
    let in_defaults =
        "start_date=None, default_args={'start_date': pendulum.datetime(2027, 1, 1, tz='Asia/Tokyo')}";
    assert_eq!(zone(in_defaults).text(), Some("Asia/Tokyo"));
}

#[test]
fn a_dag_whose_seconds_come_last() {
    assert_eq!(findings("d.py", &dag("schedule='0 9 * * * 0'")), NONE);
    assert_eq!(findings("d.py", &dag("schedule='0 0 9 * * *'")), ["warning foreign-cron: 0 0 9 * * *"]);
    assert_eq!(findings("d.py", &dag("schedule='@once'")), NONE);
}

#[test]
fn what_only_some_crons_take() {
    let table = [
        ("CRON_TZ=Asia/Tokyo\n0 9 * * * /bin/x\n", "warning ignored-zone: Asia/Tokyo"),
        ("0 9 * * 6-0 /bin/x\n", "warning implementations-differ: 6-0"),
        ("~ 9 * * * /bin/x\n", "warning implementations-differ: ~"),
        ("0 9 * * * * /bin/x\n", "error broken-command: *"),
        ("0 0 6 * * MON-FRI /bin/x\n", "error broken-command: MON-FRI"),
        ("CRON_TZ=Asia/Tokyo 0 9 * * * /bin/x\n", "error broken-command: Asia/Tokyo"),
    ];
    for (text, finding) in table {
        assert_eq!(findings("crontab", text), [finding]);
    }
    let skipped = report(&[("crontab", "CRON_TZ=America/New_York\n30 2 * * * /bin/x\n")]);
    assert!(skipped.diagnostics.iter().any(|each| each.finding.message.ends_with("02:30 is skipped")));
}

#[test]
fn github_refuses_seven_and_slows_a_quick_schedule() {
    let first =
        |cron: &str| findings("ci.yml", &format!("on:\n  schedule:\n    - cron: '{cron}'\n")).remove(0);
    assert_eq!(first("0 6 * * 7"), "error foreign-cron: 7");
    assert_eq!(first("0 6 * * 1-7"), "warning implementations-differ: 1-7");
    assert_eq!(first("* * * * *"), "warning too-frequent: * * * * *");
}

#[test]
fn a_step_may_overwrite_a_workflows_variable() {
    let steps =
        format!("      - run: echo 'T<<EOF' >> $GITHUB_ENV\n      - run: {CREATE} --schedule=\"$T\"\n");
    assert_eq!(
        schedules("ci.yml", &format!("env:\n  T: 0 1 * * *\njobs:\n  a:\n    steps:\n{steps}")),
        ["?"]
    );
}

#[test]
fn makefiles_as_teams_write_them() {
    let table = [
        ("S = 0 1 \\\n    * * *\n", "0 1 * * *"),
        ("S = 0 1\na: S += * * *\n", "0 1 * * *"),
        ("S = x\na b: S = 0 1 * * *\n", "0 1 * * *"),
        ("override S = 0 1 * * *\nS = x\n", "0 1 * * *"),
        ("S = 0 1 * * *\na: S ?= x\n", "0 1 * * *"),
        ("-include .env\nS := 0 1 * * *\n", "0 1 * * *"),
        ("ifndef S\nS = 0 1 * * *\nendif\n", "0 1 * * *"),
        ("S = x\nall: S = y\nall: a\n", "?"),
        ("S = x\n-include .env\n", "?"),
        ("ENV ?= dev\nS_dev = 0 1 * * *\nS = $(S_$(ENV))\n", "0 1 * * *"),
    ];
    for (variables, schedule) in table {
        assert_eq!(
            schedules("Makefile", &format!("{variables}a:\n\t{CREATE} --schedule='$(S)'\n")),
            [schedule],
            "{variables}"
        );
    }
}

#[test]
fn a_job_stands_in_its_recipe_or_is_said_to_be_hidden() {
    let text =
        format!("G := gcloud --quiet\na:\n\t$(G){} --schedule='0 1 * * *'\n", &CREATE["gcloud".len()..]);
    assert_eq!(scan("Makefile", &text).jobs[0].place.start().line, 3);
    let template =
        format!("define JOB\n$(1):\n\t{CREATE} --schedule='$(2)'\nendef\n$(eval $(call JOB,a,0 1 * * *))\n");
    assert_eq!(scan("Makefile", &template).skipped.len(), 1);
    let splat = "$a = @('scheduler', 'jobs', 'create', '--schedule', '0 1 * * *')\n& gcloud @a\n";
    assert_eq!(scan("a.ps1", splat).skipped.len(), 1);
}

#[test]
fn powershell_as_teams_write_it() {
    let table = [
        (r#"$B = "{""a"":1}""#, Some(r#"{"a":1}"#)),
        ("$B = 'it''s'", Some("it's")),
        ("$B = \"a`nb\"", Some("a\nb")),
        ("$B = @'\r\n{}\r\n'@", Some("{}")),
        ("param([string]$B = 'a')\nfunction Log($text) { Write-Host $text }", Some("a")),
        ("$B = 'a'.Replace('a', 'b')", None),
        ("$B = 'a'\nforeach ($B in $all) { }", None),
    ];
    for (statements, body) in table {
        let text = format!("{statements}\n{CREATE} --schedule '0 1 * * *' --description $B\n");
        assert_eq!(only_job("a.ps1", &text).description.text(), body, "{statements}");
    }
    let escaped = format!("{CREATE} --schedule '0 1 * * *' --time-zone=\\\"UTC\\\"\n");
    assert_eq!(findings("a.ps1", &escaped), ["error broken-command: \\\""]);
}

#[test]
fn firebase_limits_the_timeout_and_ignores_a_unit() {
    let second = "import {onSchedule} from 'firebase-functions/v2/scheduler';\nonSchedule({schedule: '* * * * *', timeoutSeconds: 3600}, f);";
    assert_eq!(findings("index.ts", second), ["error handler-outlives-deadline: 3600"]);
    let first =
        "exports.f = functions.pubsub.schedule('0 * * * *').retryConfig({maxRetryDuration: '10m'}).onRun(f);";
    assert_eq!(only_job("index.js", first).retry_duration, Value::Given(std::time::Duration::from_secs(10)));
    assert_eq!(findings("index.js", first), ["error bad-value: 10m"]);
}

#[test]
fn the_provider_wants_padded_base64() {
    let job = |data: &str| {
        resource(&format!(
            "schedule = \"* * * * *\"\npubsub_target {{\ntopic_name = \"projects/p/topics/t\"\ndata = \"{data}\"\n}}"
        ))
    };
    assert_eq!(findings("main.tf", &job("ping123")), ["error bad-value: ping123"]);
    assert_eq!(findings("main.tf", &job("cGluZw==")), NONE);
}
