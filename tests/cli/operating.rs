//! How deployed jobs are doing, the access that they need, `explain --on` and backfills.

use serde_json::json;

use crate::mock::Google;
use crate::support::{Sandbox, listed_job, listed_query, sh};

#[test]
fn list_and_lint_say_what_is_failing() {
    let attempt =
        |code: i32| json!({ "lastAttemptTime": "2027-01-01T09:00:00.5Z", "status": { "code": code } });
    let mut denied = attempt(7);
    denied["httpTarget"] = json!({ "uri": "https://api-123.us-central1.run.app/", "oidcToken": { "serviceAccountEmail": "a@p" } });
    let mut paused = attempt(13);
    paused["state"] = json!("PAUSED");
    let jobs = json!([
        listed_job("denied", "0 9 * * *", denied),
        listed_job("fine", "0 9 * * *", json!({ "lastAttemptTime": "2027-01-01T09:00:00Z", "status": {} })),
        listed_job(
            "new",
            "0 9 * * *",
            json!({ "status": { "code": -1 }, "scheduleTime": "2027-01-01T23:55:00Z" })
        ),
        listed_job("paused", "0 9 * * *", paused),
        listed_query("broken", json!({ "state": "FAILED" })),
        listed_query("off", json!({ "disabled": true })),
    ]);
    let run = |words: &[&str]| Sandbox::new().run(&[&["cronvoy"], words, &["-"]].concat(), &jobs.to_string());
    let listed = run(&["list", "--format=json"]).ok().json();
    let results: Vec<_> = listed
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["name"], row["last_result"], row["last_error"]]))
        .collect();
    assert_eq!(
        json!(results),
        json!([
            ["broken", "failed", null],
            ["off", "succeeded", null],
            ["denied", "failed", "PERMISSION_DENIED"],
            ["fine", "succeeded", null],
            ["new", null, null],
            ["paused", "failed", "INTERNAL"],
        ])
    );
    assert!(
        run(&["list"]).out.contains("last attempt failed (PERMISSION_DENIED) on Fri 2027-01-01 09:00 UTC")
    );
    let linted = run(&["lint"]);
    assert!(linted.code == 1 && linted.err.contains("2 errors, 1 warning"), "{linted:#?}");
    for words in [
        "gcloud run services add-iam-policy-binding api --project=p --region=us-central1",
        "resource.labels.job_id=\"denied\"",
        "bq ls --transfer_run --run_attempt=LATEST projects/123/locations/europe/transferConfigs/broken",
    ] {
        assert!(linted.out.contains(words), "{words}: {}", linted.out);
    }
}

#[test]
fn a_builder_prints_the_command_that_grants_its_role() {
    let member = "--member=serviceAccount:a@p.iam.gserviceaccount.com";
    let cases = [
        (
            "http x --uri https://my-api-123.europe-west1.run.app/a --oidc",
            "run services add-iam-policy-binding my-api --project=p --region=europe-west1",
            " --role=roles/run.invoker",
        ),
        (
            "http x --uri https://v2---my-api-abc123-ew.a.run.app --oidc",
            "run services add-iam-policy-binding my-api --project=p",
            " --role=roles/run.invoker",
        ),
        (
            "http x --uri https://us-east1-my-app.cloudfunctions.net/f --oidc",
            "functions add-invoker-policy-binding f --project=my-app --region=us-east1",
            "",
        ),
        (
            "run-job import --oauth",
            "run jobs add-iam-policy-binding import --project=p --region=us-central1",
            " --role=roles/run.invoker",
        ),
        ("workflow flow --oauth", "projects add-iam-policy-binding p", " --role=roles/workflows.invoker"),
        (
            "bigquery q --sql 'CALL a.b()' --oauth",
            "projects add-iam-policy-binding p",
            " --role=roles/bigquery.jobUser",
        ),
    ];
    let summary = |builder: &str| {
        let flags = "-service-account-email a@p.iam.gserviceaccount.com --schedule daily --location us-central1 --project p";
        sh(&format!("cronvoy scheduler {builder}{flags}")).ok().err
    };
    for (builder, command, role) in cases {
        assert!(
            summary(builder).contains(&format!("gcloud {command} {member}{role}\n")),
            "{}",
            summary(builder)
        );
    }
    assert!(!summary("http x --uri https://example.com --oidc").contains("Give access"));
}

#[test]
fn explain_says_why_a_day_has_no_run() {
    let cases = [
        ("0 6 1 * *", "2026-12-01", "It runs on 1 December 2026 at 06:00."),
        (
            "0 6 1 * *",
            "2026-12-24",
            "it never runs on the 24th of a month. The run before is on Tue 2026-12-01 06:00.",
        ),
        ("0 6 * 1 *", "2027-02-01", "it never runs in February"),
        ("0 9 * * 1-5", "2020-02-29", "it never runs on a Saturday"),
        ("30 2 * * *", "2027-03-28", "the clocks skip its time that day"),
        ("0 9 1 * 1", "2027-01-12", "Tuesday the 12th is not among its days"),
        ("30 1,2 * * *", "2027-03-28", "at 01:30. The clocks go forward"),
        ("30 2 * * *", "2026-10-25", "at 02:30 and 02:30. The clocks go back"),
        ("*/5 * * * *", "2027-03-28 14:00", "It runs 276 times"),
        ("every 48 hours", "2027-03-28", "depends on when the job was created"),
    ];
    for (schedule, day, answer) in cases {
        let ran =
            sh(&format!("cronvoy explain '{schedule}' --time-zone Europe/Berlin --on '{day}' --format json"))
                .ok();
        assert!(ran.json()["on"]["answer"].as_str().unwrap().contains(answer), "{}", ran.json()["on"]);
    }
}

#[test]
fn a_backfill_is_refused_where_bigquery_would_refuse_it() {
    let sandbox = Sandbox::new();
    let twin = json!({ "displayName": "twin" });
    let queries = [
        listed_query("rollup", json!({})),
        listed_query("off", json!({ "disabled": true })),
        listed_query("a", twin.clone()),
        listed_query("b", twin),
    ];
    sandbox.write("all.json", json!(queries).to_string());
    for (flags, cause) in [
        ("rolup --from 2026-12-01 --to 2026-12-02", "did you mean `rollup`?"),
        ("twin --from 2026-12-01 --to 2026-12-02", "2 transfers have this display name"),
        ("off --from 2026-12-01 --to 2026-12-02", "disabled"),
        ("rollup --from 2026-12-02 --to 2026-12-01", "before `--from`"),
        ("rollup --from 2026-12-02 --to 2027-02-01", "have passed"),
        ("rollup --from 2026-01-01 --to 2026-12-01", "180 days"),
        ("rollup --from 2026-12-01T07:00 --to 2026-12-01", "no run in that period"),
    ] {
        sandbox.sh(&format!("cronvoy bq backfill {flags} all.json")).fails(1, cause);
    }
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn bq_takes_the_backfill_s_command() {
    let google = Google::start();
    let builder = "bq query rollup --location EU --destination-table reports.day_{run_date} --replace --run";
    google.cronvoy(builder, &["--schedule", "every day 06:03", "--sql", "SELECT @run_date"]).ok();
    let ran = google.sh("cronvoy bq backfill rollup --from 2026-12-30 --to 2026-12-31").ok();
    assert!(
        ran.err.contains("2 runs") && ran.err.contains("Thu 2026-12-31 06:03 UTC   reports.day_20261231"),
        "{}",
        ran.err
    );
    assert!(google.state().manual_runs.is_null());
    google.sh(&ran.out).ok();
    let range = json!({ "startTime": "2026-12-30T00:00:00Z", "endTime": "2027-01-01T00:00:00Z" });
    assert_eq!(google.state().manual_runs["requestedTimeRange"], range);
}
