//! `apply`, with the real gcloud and bq.

use serde_json::{Value, json};

use crate::jobs_file::{JOBS, write_jobs};
use crate::mock::{Google, decoded};
use crate::support::{Sandbox, create};

const APPLY: &str = "cronvoy apply a.cronvoy.toml --yes";

fn http(name: &str, schedule: &str, more: &str) -> String {
    format!(
        "[scheduler.http.{name}]\nschedule = '{schedule}'\nlocation = 'us-central1'\nuri = 'https://example.com'\n{more}\n"
    )
}

/// Each deployed job's name, and whether it runs by itself.
fn running(google: &Google) -> Value {
    let state = |job: &Value| {
        let name = job["displayName"].as_str().or(job["name"].as_str().unwrap().rsplit('/').next());
        (
            name.unwrap().to_owned(),
            json!(job["state"] != "PAUSED" && job["scheduleOptionsV2"]["manualSchedule"].is_null()),
        )
    };
    Value::Object(google.state().resources.values().map(state).collect())
}

#[track_caller]
fn assert_settled(google: &Google, apply: &str) {
    google.state().changes.clear();
    assert!(google.sh(apply).ok().err.contains("Nothing to change"));
    assert_eq!(google.state().changes, [""; 0]);
}

#[test]
fn it_refuses_what_is_not_its_own_or_not_chosen() {
    let mut sandbox = Sandbox::new();
    write_jobs(&sandbox, JOBS);
    sandbox.write("a.cronvoy.toml", http("owned", "daily", "project = 'p'"));
    sandbox.write(
        "infra/main.tf",
        "resource \"google_cloud_scheduler_job\" \"a\" {\n name = \"owned\"\n schedule = \"0 9 * * *\"\n}\n",
    );
    sandbox.write("crontab", "0 9 * * * backup\n");
    sandbox.write("deploy.sh", create("a", "--schedule=\"$WHEN\""));
    sandbox.environment[0].1 = sandbox.home.path().display().to_string();
    for (words, code, cause) in [
        ("jobs", 2, "give `--env`: `dev` or `prod`"),
        ("jobs --env prd", 1, "there is no environment `prd`"),
        ("a.cronvoy.toml --env prod", 2, "would choose nothing"),
        ("infra/main.tf", 1, "Terraform owns"),
        ("a.cronvoy.toml", 1, "Terraform owns `owned` (infra/main.tf:1)"),
        ("crontab", 1, "--as jobs"),
        ("deploy.sh", 1, "cannot be known"),
        ("infra", 2, "no jobs to apply"),
    ] {
        sandbox.cronvoy(&format!("apply --yes {words}"), &[]).fails(code, cause);
    }
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_second_run_changes_nothing_and_diff_is_clean() {
    let google = Google::start();
    write_jobs(&google, JOBS);
    let apply = "cronvoy apply jobs --env prod";
    assert!(google.sh(&format!("{apply} --dry-run")).ok().err.contains("Plan: 2 to create"));
    let unasked = google.sh(apply);
    assert!(unasked.code == 2 && unasked.err.contains("--yes") && google.state().changes.is_empty());
    let apply = &format!("{apply} --yes");
    google.sh(apply).ok();
    assert_eq!(running(&google), json!({ "sync": true, "rollup": true }));
    assert_settled(&google, apply);
    assert!(google.sh("cronvoy diff jobs --env prod --strict").ok().err.contains("2 the same"));

    write_jobs(
        &google,
        JOBS.replace("rollup@", "other@").replace("Accept = \"a, b=c\"", "X-Key = 'x9Kq2mZp7Lw4'"),
    );
    let ran = google.sh(apply).ok();
    assert!(
        ran.out.contains("service account: `rollup@") && !format!("{ran:?}").contains("x9Kq"),
        "{ran:#?}"
    );
    assert_eq!(google.state().changes.len(), 2);
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn deployed_jobs_become_a_file_that_changes_nothing() {
    let google = Google::start();
    let script = create(
        "plain",
        "--schedule='every monday 09:00' --message-body='{\"a\":1}' --max-retry-attempts=2",
    ) + &create(
        "signed",
        "--schedule='0 9 * * *' --oidc-service-account-email=a@p --headers=X-Key=x9Kq2mZp7Lw4",
    ) + "gcloud scheduler jobs create app-engine clean --location=us-central1 --schedule='0 3 * * *' --service=worker\n\
           gcloud scheduler jobs pause clean --location=us-central1\n\
           bq query --location=us-central1 --schedule='every 6 hours' --display_name='My query' --use_legacy_sql=false --destination_table=d.t --replace 'SELECT 1'";
    google.run(&["sh", "-ec", &script], "").ok();
    google.sh("cronvoy export --deployed --location us-central1 --as jobs > a.cronvoy.toml").ok();
    let apply = &format!("{APPLY} --var SIGNED_X_KEY=x9Kq2mZp7Lw4");
    assert_settled(&google, apply);
    let before = running(&google);
    google.state().resources.clear();
    google.sh(apply).ok();
    assert_eq!(running(&google), before);
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_split_that_shrinks_pauses_what_is_left_over() {
    let google = Google::start();
    let apply = |times: &str| {
        google.write("a.cronvoy.toml", http("a", &format!("every monday at {times}"), "split = true"));
        google.sh(APPLY).ok()
    };
    google.sh(&create("a-7", "--schedule='0 9 * * *'")).ok();
    apply("09:15, 13:20 and 17:40");
    let shrunk = apply("09:15 and 13:20");
    assert_eq!(running(&google), json!({ "a-1": true, "a-2": true, "a-3": false, "a-7": true }));
    assert!(
        shrunk
            .out
            .ends_with("gcloud scheduler jobs delete a-3 --project=default-project --location=us-central1\n")
    );
    assert_settled(&google, APPLY);
    apply("09:15, 13:20 and 17:40");
    assert_eq!(running(&google)["a-3"], true);
    apply("09:15");
    assert_eq!(running(&google), json!({ "a": true, "a-1": false, "a-2": false, "a-3": false, "a-7": true }));
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_query_s_split_shrinks_and_pauses_too() {
    let google = Google::start();
    let apply = |times: &str, more: &str| {
        let table = format!(
            "[bq.query.q]\nschedule = 'every monday at {times}'\nlocation = 'US'\nsql = 'CALL a.b()'\nsplit = true\n{more}"
        );
        google.write("a.cronvoy.toml", table);
        google.sh(APPLY).ok()
    };
    apply("09:15 and 13:20", "");
    assert!(apply("09:15", "paused = true").out.contains("bq rm --transfer_config projects/"));
    assert_eq!(running(&google), json!({ "q": false, "q-1": false, "q-2": false }));
    apply("09:15", "paused = false");
    assert_eq!(running(&google), json!({ "q": true, "q-1": false, "q-2": false }));
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn the_state_changes_only_where_the_file_says() {
    let google = Google::start();
    for (schedule, key, runs) in
        [("daily", "paused = true", false), ("weekly", "", false), ("weekly", "paused = false", true)]
    {
        google.write("a.cronvoy.toml", http("a", schedule, key));
        google.sh(APPLY).ok();
        assert_eq!(running(&google), json!({ "a": runs }));
        google.sh("cronvoy diff --strict").ok();
    }
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn after_a_403_a_second_run_finishes_the_work() {
    let google = Google::start();
    google.write("body.bin", [0xff, 0, 13, 10]);
    google.write(
        "a.cronvoy.toml",
        http("a", "daily", "")
            + &http("b", "daily", "")
            + &http("c", "daily", "message-body-from-file = 'body.bin'"),
    );
    google.state().forbidden = Some("jobs/b");
    let ran = google.sh(APPLY);
    for words in [
        "created a",
        "created c",
        "lacks the permission",
        "2 of 3 changes were made",
        "Not done:\n  create b",
    ] {
        assert!(ran.code == 2 && ran.err.contains(words), "{words}: {ran:#?}");
    }
    google.state().forbidden = None;
    assert!(google.sh(APPLY).ok().err.contains("Plan: 1 to create; 2 jobs already as asked"));
    let last = google.state().resources.values().last().unwrap().clone();
    assert_eq!(decoded(&last["httpTarget"]["body"]), [0xff, 0, 13, 10]);
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_crontab_in_git_becomes_applied_jobs() {
    let google = Google::start();
    google.write("crontab", "CRON_TZ=Asia/Tokyo\n30 4 * * 1-5 /opt/backup.sh --full\n@hourly date +\\%s\n");
    let script = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm crontab
        cronvoy export crontab --as jobs --location us-central1 --project p --run-job box --service-account a@p > a.cronvoy.toml
        git rm -q crontab && cronvoy lint && cronvoy changes --base HEAD 2>&1";
    assert!(google.run(&["sh", "-ec", script], "").ok().out.contains("2 added, 2 removed"));
    assert!(google.sh(APPLY).ok().err.contains("gcloud run jobs add-iam-policy-binding box"));
    let timing = |job: &Value| json!([job["schedule"], job["timeZone"]]);
    let deployed: Vec<Value> = google.state().resources.values().map(timing).collect();
    assert_eq!(json!(deployed), json!([["30 4 * * 1-5", "Asia/Tokyo"], ["0 * * * *", "Asia/Tokyo"]]));
    google.sh("cronvoy diff --strict").ok();
}
