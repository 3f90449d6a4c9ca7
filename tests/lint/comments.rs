//! A schedule against the text beside it.

use crate::{NONE, Repo};

fn workflow(name: &str, cron: &str, comment: &str) -> Vec<String> {
    let text = format!("name: {name}\non:\n  schedule:\n    - cron: '{cron}' # {comment}\n");
    Repo::new(&[(".github/workflows/a.yml", &text)]).findings("lint")
}

#[test]
fn a_false_claim_is_a_warning_at_the_literal() {
    let table = [
        ("Sends the invoice on the first day of the month", "1 0 * * *"),
        ("weekly, Monday at 00:00", "0 0 * * *"),
        ("8:00 PM UTC, weekdays", "0 8 * * 1-5"),
        ("7:00 PM UTC/12:00 AM PST", "0 7 * * *"),
        ("runs half-hourly", "*/10 * * * *"),
        ("Refreshes the sandbox once a month", "0 1 * * *"),
        ("Every 6 hours", "0 */4 * * *"),
        ("twice a day", "0 3 * * *"),
        ("every Sunday at 03:00 UTC", "0 3 * * 1"),
        ("on weekdays", "0 3 * * *"),
        ("Monday 06:00 JST", "0 6 * * 1"),
        ("Each day at 21:40 / 9:40PM", "0 */8 * * *"),
        ("on every 3rd of month", "0 9 */3 * *"),
        ("22:00 UTC (10:00 PM)", "22 0 * * *"),
        ("2 am UTC (6 am PDT)", "0 2 * * *"),
    ];
    for (comment, cron) in table {
        assert_eq!(
            workflow("Build", cron, comment),
            [".github/workflows/a.yml:4 warning contradicts-comment"],
            "{comment}"
        );
    }
    assert_eq!(workflow("Soak test, every other Tuesday", "0 3 * * 2", "").len(), 1);
}

#[test]
fn what_is_true_nearly_true_or_about_something_else_passes() {
    let table = [
        ("Monday 06:00 JST", "0 21 * * 0"),
        ("10 PM Pacific", "0 6 * * *"),
        ("Daily", "0 0 * * 1-6"),
        ("From 6 am to 9 pm", "*/5 6-21 * * *"),
        ("The vendor updates these tables every hour", "0 3 * * *"),
        ("at least once a day", "0 * * * *"),
        ("churn_daily_totals", "0 3 * * 1"),
        ("every day at 9", "0 14 * * *"),
        ("every day at 9am", "0 14 * * *"),
        ("Sunday evening", "0 1 * * 1"),
        ("05:00 UTC", "17 5 * * *"),
        ("9 minutes past the hour every day from 8am-5pm", "9 8-17 * * *"),
        ("Daily would be overkill", "0 1 * * 1"),
        ("twice a week", "0 1 * * 1,4"),
        ("Builds the daily totals", "0 1 * * 1"),
        ("hourly in production, daily elsewhere", "0 * * * *"),
        ("on the 5th and 20th of each month", "0 0 5,20 * *"),
        ("At 16:20 (9:20 AM PDT)", "20 16 * * *"),
        ("Daily at 05:00 UTC (midnight NYC)", "0 5 * * *"),
        ("every Friday and every 2nd day of month", "0 5 2 * 5"),
        ("the import fires Mon/Wed", "0 5 * * 2,4"),
        ("UTC 19:00 = Lagos 20:00", "0 19 * * *"),
        ("UTC 15:00, 首尔 00:00", "0 15 * * *"),
        ("Prepare the weekend digest", "0 16 * * 5"),
        ("Midnight Friday UTC", "0 0 * * 6"),
        ("Loads Friday's orders", "0 1 * * 1"),
    ];
    for (comment, cron) in table {
        assert!(!workflow("Build", cron, comment).concat().contains("contradicts"), "{comment}");
    }
}

#[test]
fn descriptions_and_docstrings_count_and_are_never_fixed() {
    let terraform = "variable \"at\" {\n  description = \"weekly, Monday at 00:00\"\n  default     = \"0 0 * * *\"\n}\n\n\
        resource \"google_cloud_scheduler_job\" \"a\" {\n  name     = \"a\"\n  schedule = var.at\n}\n";
    let dag = "\"\"\"This DAG refreshes the sandbox\nonce a month.\"\"\"\nfrom airflow import DAG\nDAG('a', schedule='0 1 * * *')\n";
    let repo = Repo::new(&[("main.tf", terraform), ("dag.py", dag)]);
    assert_eq!(
        repo.findings("lint --fix"),
        ["dag.py:4 warning contradicts-comment", "main.tf:3 warning contradicts-comment"]
    );
    assert_eq!(repo.read("main.tf"), terraform);
    assert!(repo.run("lint main.tf").out.contains("if the text is right, write `0 0 * * 1`"));
    repo.write("terraform.tfvars", "at = \"0 5 * * *\"\n");
    assert_eq!(repo.findings("lint main.tf"), NONE);
}

#[test]
fn an_unclaimed_schedule_is_held_to_the_zone_that_its_comment_names() {
    let code = "# Once a day at 10 am UTC\nWEEKDAY_PDT_6PM = '0 19 * * *' if is_live() else None\n\n# Once a day at 10 am\nLATE = '0 19 * * *'\n";
    let repo = Repo::new(&[("times.py", code)]);
    assert_eq!(repo.findings("lint"), ["times.py:2 warning contradicts-comment"]);
    assert_eq!(repo.json("list")[0]["schedule"], "0 19 * * *");
}

#[test]
fn a_comment_above_several_entries_is_about_them_together() {
    let repo = Repo::new(&[(
        "crontab",
        "# twice a day\n0 6 * * * /bin/a\n0 18 * * * /bin/a\n\n# hourly\n0 6 * * * /bin/b\n",
    )]);
    assert_eq!(repo.findings("lint"), ["crontab:6 warning contradicts-comment"]);
}

#[test]
fn background_old_code_and_a_hidden_zone_are_left_alone() {
    let code = "// const AT = 'every day 04:00';\nconst AT = 'every 2 hours';\n\n// Imports: Mondays.\n//\n// So we wait.\nconst B = '0 9 * * 3';\n\n// at 7am EST\nconst WEST = '0 4 * * *';\n";
    let repo = Repo::new(&[("times.js", code)]);
    assert_eq!((repo.json("list").len(), repo.findings("lint").len()), (3, 0));
}

#[test]
fn the_comment_above_a_resource_is_about_its_schedule() {
    let job = |comment: &str| {
        format!(
            "# {comment}\nresource \"google_cloud_scheduler_job\" \"a\" {{\n  name = \"a\"\n  schedule = \"0 4 * * 5\"\n  time_zone = \"UTC\"\n}}\n"
        )
    };
    let findings = |comment| Repo::new(&[("main.tf", &job(comment))]).findings("lint");
    assert_eq!(
        findings("Send the digest on Tuesdays at 21:00 UTC"),
        ["main.tf:4 warning contradicts-comment"]
    );
    assert_eq!(findings("Fridays at 4am PT"), ["main.tf:4 warning contradicts-comment"]);
    assert_eq!(findings("Send the weekly digest on Fridays"), NONE);
}

#[test]
fn a_schedule_takes_no_zone_from_another_call_and_a_default_has_its_variable_s_name() {
    let code =
        "A = '0 9 * * *'\nadd(f, every('0 9 * * 0', timezone='Asia/Tokyo'))\nB = getenv('AT', '0 5 * * *')\n";
    let listed = Repo::new(&[("times.py", code)]).json("list");
    assert!(listed[0]["time_zone"].is_null());
    assert_eq!([&listed[1]["time_zone"], &listed[2]["name"]], ["Asia/Tokyo", "B"]);
}
