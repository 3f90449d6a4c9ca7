//! Splits and guards keep exactly the wanted runs for 28 years. Each guard is run by the real program.

use chrono::{DateTime, MappedLocalTime, TimeZone, Utc};
use chrono_tz::Tz;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::mock::Google;
use crate::samples::wishes::{Wish, wish};
use crate::samples::{draw, now, recurrence, runs, time};
use crate::support::Sandbox;

const ZONES: [&str; 5] =
    ["America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "Australia/Sydney", "Asia/Kolkata"];

/// What `convert` printed for a wish.
struct Case {
    name: String,
    guard: Option<String>,
    /// The runs of all its lines, before any guard.
    scheduled: Vec<i64>,
    wanted: Vec<i64>,
}

fn until() -> DateTime<Utc> {
    time("2055-01-02T00:00:00Z")
}

/// A skipped time does not run, and a repeated one runs twice.
fn wanted(wish: &Wish, zone: &str) -> Vec<i64> {
    let zone: Tz = zone.parse().unwrap();
    let instants = |wall| match zone.from_local_datetime(&wall) {
        MappedLocalTime::Single(only) => vec![only],
        MappedLocalTime::Ambiguous(first, second) => vec![first, second],
        MappedLocalTime::None => Vec::new(),
    };
    let walls = recurrence::times(&wish.rules, time("2055-02-01T00:00:00Z").naive_utc(), u16::MAX);
    walls
        .into_iter()
        .flat_map(instants)
        .filter(|run| *run > now() && *run <= until())
        .map(|run| run.timestamp())
        .collect()
}

/// `None` if `convert` refuses.
fn case(sandbox: &Sandbox, wish: &Wish, zone: &str, flags: &str) -> Option<Case> {
    let ran = sandbox.cronvoy(&format!("convert --format json --time-zone {zone} {flags}"), &[&wish.text]);
    let printed = (ran.code == 0).then(|| ran.json())?;
    let of_line = |line: &Value| {
        runs(
            line["schedule"].as_str().unwrap(),
            line["time_zone"].as_str().unwrap(),
            now().timestamp(),
            until().timestamp(),
        )
    };
    let mut scheduled: Vec<i64> = printed["lines"].as_array().unwrap().iter().flat_map(of_line).collect();
    scheduled.sort_unstable();
    let name = format!("{} in {zone} with {flags}: {}", wish.text, ran.out);
    Some(Case {
        name,
        guard: printed["guard"].as_str().map(String::from),
        scheduled,
        wanted: wanted(wish, zone),
    })
}

/// Every wish gets an answer. Those that need no guard are checked here.
fn guarded_cases(language: &str, count: u32) -> Vec<Case> {
    let sandbox = Sandbox::new();
    let targets = select(&["--to cron", "--to english", "--for bigquery"][..]);
    let mut guarded = Vec::new();
    for (wish, zone, target) in draw((wish(), select(&ZONES[..]), targets), count) {
        let flags = format!("{target} --guard {language}");
        let case = case(&sandbox, &wish, zone, &flags)
            .unwrap_or_else(|| panic!("refused: {} in {zone} with {flags}", wish.text));
        match case.guard {
            Some(_) => guarded.push(case),
            None => assert!(case.scheduled == case.wanted, "{}", case.name),
        }
    }
    assert!(guarded.len() > count as usize / 2);
    guarded
}

/// `command` ends with the flag that takes a program. `main` prints those times of its input that are due.
fn check_with(command: &[&str], main: &str, cases: impl IntoIterator<Item = Case>) {
    let sandbox = Sandbox::new();
    for case in cases {
        let program = format!("{}\n{main}", case.guard.unwrap());
        let input: String = case.scheduled.iter().map(|run| format!("{run}\n")).collect();
        let ran = sandbox.run(&[command, &[&program]].concat(), &input).ok();
        let passed: Vec<i64> = ran.out.split_whitespace().map(|run| run.parse().unwrap()).collect();
        assert!(passed == case.wanted && ran.err.is_empty(), "{}{}", case.name, ran.err);
    }
}

fn zetasql(asked: &Value) -> Value {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/googlesql.py");
    Sandbox::new().run(&["python3", script], &asked.to_string()).ok().json()
}

#[test]
fn splits() {
    let (sandbox, mut several) = (Sandbox::new(), 0);
    let month_end = |hour: u32| Wish {
        text: format!("month end at {hour:02}:00"),
        rules: format!("RRULE:FREQ=MONTHLY;BYMONTHDAY=-1;BYHOUR={hour};BYMINUTE=0"),
    };
    let wishes = prop_oneof![3 => wish(), 1 => (0..24u32).prop_map(month_end)];
    for (wish, zone, to) in
        draw((wishes, select(&ZONES[..]), select(&["--to cron", "--to english"][..])), 200)
    {
        let Some(case) = case(&sandbox, &wish, zone, to) else { continue };
        assert!(case.guard.is_none() && case.scheduled == case.wanted, "{}", case.name);
        several += usize::from(case.name.contains("Etc/"));
    }
    assert!(several > 5, "only {several} used another zone");
}

#[test]
#[ignore = "needs Python; scripts/test runs it"]
fn python_guards() {
    let main = "import sys, datetime as d\nprint(*(t for t in map(int, sys.stdin) if is_due(d.datetime.fromtimestamp(t, d.timezone.utc))))";
    check_with(&["python3", "-c"], main, guarded_cases("python", 120));
}

#[test]
#[ignore = "needs Node; scripts/test runs it"]
fn javascript_guards() {
    let main = "console.log(require('fs').readFileSync(0, 'utf8').trim().split('\\n').filter((t) => isDue(new Date(t * 1000))).join(' '))";
    check_with(&["node", "-e"], main, guarded_cases("js", 40));
}

#[test]
#[ignore = "needs bash and BusyBox; scripts/test runs it"]
fn shell_guards() {
    let main = "while read -r time; do if is_due \"$time\"; then echo \"$time\"; fi; done";
    // Each run costs a process or three, so only the sparser schedules are tried.
    let sparse = || guarded_cases("sh", 24).into_iter().filter(|case| case.scheduled.len() < 1500);
    assert!(sparse().count() > 5);
    check_with(&["bash", "-c"], main, sparse());
    check_with(&["busybox", "sh", "-c"], &format!("date() {{ busybox date \"$@\"; }}\n{main}"), sparse());
}

#[test]
#[ignore = "needs ZetaSQL; scripts/test runs it"]
fn sql_guards() {
    let cases = guarded_cases("sql", 40);
    let guards: Vec<Value> = cases.iter().map(|case| json!([case.guard, case.scheduled])).collect();
    let answer = zetasql(&json!({ "guards": guards }));
    for (index, case) in cases.iter().enumerate() {
        assert!(answer["guards"][index] == json!(case.wanted), "{}", case.name);
    }
}

#[test]
#[ignore = "needs the Cloud SDK and ZetaSQL; scripts/test runs it"]
fn a_guarded_query_parses_and_arrives_whole() {
    let queries = [
        "DECLARE day DATE DEFAULT @run_date; -- it's \"today\"\nINSERT INTO d.t SELECT day -- no semicolon",
        "/* first */ DELETE d.t WHERE note = ';';\r\n# the end;\r\n",
        "CREATE TEMP FUNCTION f(x INT64) AS (x);\nCREATE OR REPLACE TABLE d.t AS SELECT f(1) AS a, '''two\n  lines''' AS b;",
        "BEGIN\n  CALL d.p();\nEXCEPTION WHEN ERROR THEN\n  RAISE;\nEND",
    ];
    let sent = queries.map(|query| {
        let words = "bq query q --time-zone Europe/Berlin --guard";
        let config =
            Google::start().created_by("bash", words, &["--schedule", "daily at 06:03", "--sql", query]);
        let script = config["params"]["query"].as_str().unwrap().to_owned();
        assert!(script.contains(&query.trim_end().replace('\r', "")), "{script}");
        script
    });
    assert_eq!(
        zetasql(&json!({ "scripts": sent }))["scripts"],
        json!(vec![["ASTIfStatement"]; queries.len()])
    );
}
