//! `changes`, with the real git.

use serde_json::{Value, json};

use crate::jobs_file::{JOBS, write_jobs};
use crate::support::{Sandbox, create};

const COMMIT: &str = "git add -A && git -c user.name=a -c user.email=a@example.com commit -qm step";

fn repository(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox.sh(&format!("git init -qb main && {COMMIT} && git switch -qc work")).ok();
    sandbox
}

fn rows(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map(|text| format!(" {text}")).unwrap_or_default();
    let row = |row: &Value| {
        format!("{}{}{}", row["change"].as_str().unwrap(), text(&row["name"]), text(&row["environment"]))
    };
    sandbox
        .sh(&format!("cronvoy changes --base main --format json {words}"))
        .ok()
        .json()
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}

fn resource(name: &str, schedule: &str) -> String {
    format!(
        "resource \"google_cloud_scheduler_job\" \"{name}\" {{\n name = \"{name}\"\n schedule = {schedule}\n}}\n"
    )
}

#[test]
fn a_monthly_job_that_becomes_a_daily_one_is_plain_to_see() {
    let sandbox = repository(&[("deploy.sh", &create("invoice", "--schedule='0 6 1 * *'"))]);
    sandbox.write("deploy.sh", create("invoice", "--schedule='0 6 * 1 *'"));
    let look = "git status --porcelain; cksum .git/index deploy.sh";
    let before = sandbox.sh(look).out;
    let row = sandbox.sh("cronvoy changes --base main --format json").ok().json()[0].take();
    assert_eq!([&row["before"]["runs_a_year"], &row["after"]["runs_a_year"]], [12, 31]);
    assert_eq!(row["first_run"], json!({ "gained": true, "time": "2027-01-02T06:00:00+00:00" }));
    assert_eq!(sandbox.sh(look).out, before);
    sandbox.sh("cronvoy changes --base nowhere").fails(2, "no revision `nowhere`");
    sandbox.sh("cronvoy changes --base=--output=x").fails(2, "no revision");
    Sandbox::new().sh("cronvoy changes --base main").fails(2, "needs a git repository");
}

#[test]
fn a_respelling_a_move_and_the_base_s_own_progress_are_no_change() {
    let workflow = |first: &str, second: &str| {
        format!("name: ci\non:\n  schedule:\n    - cron: '{first}'\n    - cron: '{second}'\n")
    };
    let sandbox = repository(&[
        ("deploy.sh", &create("a", "--schedule='0 9 * * 1-5' --time-zone=Asia/Tokyo")),
        (".github/workflows/ci.yml", &workflow("5 1 * * 1", "5 2 * * *")),
        ("crontab", "0 0 * * * one\n0 1 * * * two\n"),
        ("old/main.tf", &(resource("b", "var.when") + "variable \"when\" {}\n")),
        ("old/prod.tfvars", "when = \"0 */6 * * *\"\n"),
        ("old/terraform.tfvars", "when = \"0 7 * * *\"\n"),
        ("values.yaml", "backup:\n  schedule: '0 3 * * *'\n"),
    ]);
    sandbox.sh(&format!("git switch -q main && echo '0 2 * * * three' >> crontab && {COMMIT} && git switch -q work && git mv old new && rm deploy.sh")).ok();
    sandbox.write("a.cronvoy.toml", "[scheduler.http.a]\nschedule = 'every weekday at midnight'\nlocation = 'us-central1'\nuri = 'https://example.com'\n");
    sandbox.write(".github/workflows/ci.yml", workflow("5 2 * * 0-6", "5 1 * * MON"));
    sandbox.write("crontab", "0 1 * * * two\n@daily one\n");
    sandbox.write("new/prod.tfvars", "when = \"0 0,6,12,18 * * *\"\r\n");
    assert_eq!(rows(&sandbox, ""), [""; 0]);
    sandbox.write("values.yaml", "backup:\n  schedule: '0 4 * * *'\n");
    sandbox.write("crontab", "0 1 * * * two\n@daily four\n");
    sandbox.write("new/prod.tfvars", "when = \"0 0 * * *\"\n");
    assert_eq!(
        rows(&sandbox, ""),
        ["removed one", "added four", "changed b new/prod.tfvars", "changed backup"]
    );
    assert_eq!(rows(&sandbox, "values.yaml"), ["changed backup"]);
}

#[test]
fn each_environment_and_each_file_that_feeds_a_job_counts() {
    let jobs = JOBS
        .replace("at 9am", "at ${AT}")
        .replace("-dev\"", "-dev\"\nAT = '9am'")
        .replace("-prod\"", "-prod\"\nAT = '9am'");
    let sandbox = repository(&[
        ("main.tf", &resource("t", "file(\"when.txt\")")),
        ("when.txt", "0 9 * * *"),
        (".gitignore", "*.tfvars"),
    ]);
    write_jobs(&sandbox, &jobs);
    sandbox.sh(&format!("{COMMIT} && git branch -f main")).ok();
    write_jobs(
        &sandbox,
        jobs.replace("-prod\"\nAT = '9am'", "-prod\"\nAT = '09:15 and 17:40'")
            .replace("headers =", "split = true\nheaders ="),
    );
    sandbox.write("when.txt", "0 10 * * *");
    sandbox.write("ignored.tfvars", "a = 1");
    assert_eq!(rows(&sandbox, ""), ["changed sync prod", "changed t"]);
    sandbox.write("jobs/rollup.sql", "CALL reports.other()");
    assert_eq!(rows(&sandbox, "jobs --env dev"), ["changed rollup dev"]);
    assert_eq!(rows(&sandbox, "jobs/rollup.sql --env dev"), ["changed rollup dev"]);
}

#[test]
fn what_cannot_be_read_is_not_called_unchanged() {
    let sandbox = repository(&[
        ("main.tf", &resource("a", "\"0 9 * * *\"")),
        ("deploy.sh", &create("b", "--schedule=\"$A\"")),
    ]);
    sandbox.write("main.tf", "resource \"google_cloud_scheduler_job\" \"a\" {");
    sandbox.write("deploy.sh", create("b", "--schedule=\"$B\""));
    let out = sandbox.sh("cronvoy changes --base main --format markdown").ok().out;
    for words in ["that could be compared", "give the value: `deploy.sh:1`", "Not compared: `main.tf"] {
        assert!(out.contains(words), "{words}: {out}");
    }
}

#[test]
fn markdown_keeps_users_text_inert_and_secrets_out() {
    let sandbox = repository(&[("deploy.sh", &create("a", "--schedule='0 9 * * *'"))]);
    sandbox.write(
        "deploy.sh",
        create("a", "--schedule='0 9 * * *' --headers=X-Key=x9Kq2mZp7Lw4")
            .replace(".com", ".com?key=Zp7Lw4x9Kq2m"),
    );
    sandbox.write(
        "crontab",
        "0 9 * * * echo `a` | <img src=x> [b](https://example.com) @team --password=Lw4x9Kq2mZp7\n",
    );
    let out = sandbox.sh("cronvoy changes --base main --format markdown").ok().out;
    assert!(["<img", "](", "@team", "x9Kq"].iter().all(|text| !out.contains(text)), "{out}");
    assert_eq!(
        Vec::from_iter(
            out.lines().filter(|line| line.starts_with('|')).map(|line| line.matches('|').count())
        ),
        [5; 4]
    );
}

#[test]
fn a_file_that_stops_counting_is_a_change_and_a_broken_module_adds_nothing() {
    let sandbox = repository(&[
        (".github/workflows/ci.yml", "name: ci\non:\n  schedule:\n    - cron: '5 1 * * 1'\n"),
        ("tf/main.tf", &(resource("a", "var.when") + "variable \"when\" {}\n")),
        ("tf/prod.tfvars", "when = \"0 7 * * *\"\n"),
    ]);
    sandbox.sh("git mv .github/workflows/ci.yml .github/ci.yml && echo '{' >> tf/main.tf").ok();
    assert_eq!(rows(&sandbox, ""), ["removed ci"]);
}
