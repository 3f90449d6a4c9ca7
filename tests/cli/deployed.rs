//! `diff`, `export` and `--run`, and deployed jobs as input.

use serde_json::{Value, json};

use crate::mock::{Google, decoded};
use crate::support::{AWKWARD, Sandbox, create, listed_job};

const DEPLOYED: &str = "--deployed --location us-central1";
const SYNC: &str = "scheduler http sync --location us-central1 --uri https://example.com/sync";

#[test]
fn diff_compares_runs_and_rules_not_text() {
    let sandbox = Sandbox::new();
    let secret = json!({ "httpTarget": { "uri": "https://example.com/", "headers": { "X-Key": "deployed-secret" }, "body": "b2xk" } });
    let jobs = [
        listed_job("same", "every monday 09:00", json!({ "timeZone": "US/Eastern" })),
        listed_job("updated", "0 9 * * *", json!({ "timeZone": "Asia/Tokyo" })),
        listed_job("changed", "0 8 * * *", secret),
        listed_job("twice", "0 9 * * *", json!({})),
        listed_job("extra", "0 9 * * *", json!({})),
    ];
    sandbox.write("jobs.json", json!(jobs).to_string());
    let unchanged =
        create("same", "--schedule='0 9 * * MON' --time-zone=America/New_York --description=\"$(whoami)\"")
            + "gcloud scheduler jobs update http updated --location=us-central1 --schedule='0 9 * * *'\n"
            + &create("twice", "--schedule='0 1 * * *'")
            + &create("twice", "--schedule='0 2 * * *'");
    sandbox.write("repo/deploy.sh", &unchanged);
    sandbox.write("repo/main.tf", "variable \"on\" {}\nresource \"google_cloud_scheduler_job\" \"maybe\" {\n count = var.on ? 1 : 0\n name = \"maybe\"\n}\n");
    sandbox.write("repo/README.md", format!("```sh\n{}```\n", create("example", "--schedule='0 9 * * *'")));
    let statuses = |ran: &crate::support::Ran| -> Vec<String> {
        ran.json()
            .as_array()
            .unwrap()
            .iter()
            .map(|row| format!("{} {}", row["name"].as_str().unwrap(), row["status"].as_str().unwrap()))
            .collect()
    };
    let clean = sandbox.sh("cronvoy diff repo jobs.json --format json").ok();
    assert_eq!(
        statuses(&clean),
        [
            "maybe not-compared",
            "twice not-compared",
            "same partly-compared",
            "updated partly-compared",
            "changed only-deployed",
            "extra only-deployed",
        ]
    );
    assert_eq!(clean.json()[2]["not_compared"], json!(["description"]));
    assert!(clean.json()[3]["not_compared"].as_array().unwrap().contains(&json!("time zone")));
    assert_eq!(sandbox.sh("cronvoy diff repo - --strict < jobs.json").code, 1);

    let drifted = create("changed", "--schedule='0 9 * * *' --headers=X-Key=repo-secret")
        + &create("absent", "--schedule='0 9 * * *'");
    sandbox.write("repo/deploy.sh", drifted);
    let ran = sandbox.sh("cronvoy diff repo jobs.json");
    for words in [
        "missing          absent",
        "schedule: `0 9 * * *` here, `0 8 * * *` deployed",
        "header `x-key`",
        "body: not set here",
    ] {
        assert!(ran.code == 1 && ran.out.contains(words) && !ran.out.contains("secret"), "{words}: {ran:#?}");
    }
}

#[test]
fn a_saved_listing_that_is_cut_short_is_refused() {
    let sandbox = Sandbox::new();
    let config = json!({ "name": "projects/1/locations/us/transferConfigs/c", "dataSourceId": "scheduled_query", "schedule": "every 24 hours" });
    for listing in [format!("[{{\"nextPageToken\":\"t\"}}]\n[{config}]"), format!("[{config},\"t\",\"o\"]")] {
        sandbox.run(&["cronvoy", "list", "-"], &listing).fails(2, "only part of a longer list");
    }
    sandbox.run(&["cronvoy", "list", "-"], &format!("[{config}")).fails(2, "not JSON");
    sandbox.write("noisy.json", format!("WARNING: out of date\n[{config}]"));
    sandbox.write("other.json", "[\"a\", \"b\"]");
    sandbox.sh("cronvoy list noisy.json").fails(2, "not JSON");
    sandbox.sh("cronvoy lint other.json").ok();
    assert!(
        sandbox
            .run(&["cronvoy", "list", "-"], &format!("\u{feff}[{config}]\r\n"))
            .ok()
            .err
            .contains("may be cut short")
    );
    assert_eq!(sandbox.run(&["cronvoy", "list", "-", "--format", "json"], "").ok().json(), json!([]));
}

#[test]
fn a_missing_client_or_login_is_said_plainly() {
    let mut sandbox = Sandbox::new();
    sandbox
        .program("gcloud", "echo 'ERROR: You do not currently have an active account selected.' >&2; exit 1");
    sandbox.environment[0].1 = sandbox.home.path().display().to_string();
    sandbox.cronvoy(&format!("{SYNC} --schedule hourly --run"), &[]).fails(2, "you are not logged in");
    sandbox.cronvoy("agenda --deployed --location US", &[]).fails(2, "`bq` is not on PATH");
    sandbox.cronvoy(&format!("{SYNC} --schedule hourly --run --vars"), &[]).fails(2, "cannot be used with");
}

const CRONTAB: &str = "MAILTO=ops@example.com\nREGION=eu\n30 2 * * * /opt/backup.sh --full >> /var/log/backup.log\n@reboot /opt/warm.sh\n*/5 * * * * date +\\%s\n";

#[test]
fn export_names_what_it_cannot_carry() {
    let sandbox = Sandbox::new();
    sandbox.write("crontab", CRONTAB);
    let export = "cronvoy export crontab --as gcloud --location us-central1";
    sandbox.sh(&format!("{export} --topic t")).fails(2, "--time-zone");
    sandbox.sh(&format!("{export} --time-zone UTC")).fails(2, "--run-job");
    let ran = sandbox.sh(&format!("{export} --topic t --time-zone Europe/Berlin"));
    for words in ["MAILTO", "@reboot", "the run at 02:30 is skipped", "has a subscriber"] {
        assert!(ran.code == 1 && ran.err.contains(words), "{words}: {ran:#?}");
    }
    assert!(ran.err.trim_end().lines().last().unwrap().contains("switch the crontab off"));
    let first_line = ran.out.lines().next().unwrap();
    sandbox.write(
        "crontab",
        "CRON_TZ=UTC\n0 0 * * * other\n0 5 * * * /opt/backup.sh --full >> /var/log/backup.log\n",
    );
    assert!(sandbox.sh(&format!("{export} --topic t")).ok().out.contains(first_line), "names must be stable");
}

#[test]
fn export_keeps_credentials_out_and_imports() {
    let sandbox = Sandbox::new();
    let target = json!({ "uri": "https://me:s3cret@example.com/?page=1&key=s3cret", "headers": { "Authorization": "Bearer s3cret", "Accept": "a" } });
    sandbox.write(
        "jobs.json",
        json!([listed_job("sync", "0 9 * * *", json!({ "httpTarget": target, "state": "PAUSED" }))])
            .to_string(),
    );
    let ran = sandbox.sh("cronvoy export jobs.json --as terraform").ok();
    for words in [
        "sensitive = true",
        "var.SYNC_AUTHORIZATION",
        "id = \"projects/p/locations/us-central1/jobs/sync\"",
        "paused           = true",
    ] {
        assert!(ran.out.contains(words) && !format!("{ran:?}").contains("s3cret"), "{words}: {}", ran.out);
    }
    sandbox.program("gcloud", "echo called");
    let script = sandbox.sh("cronvoy export jobs.json --as gcloud").ok().out;
    assert!(
        !script.contains("s3cret") && sandbox.run(&["bash", "--norc", "-i"], &script).out.is_empty(),
        "an unset variable must stop the script"
    );
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn create_list_export_and_create_again_give_the_same_jobs() {
    let google = Google::start();
    let made = [
        google.cronvoy(&format!("{SYNC} --schedule hourly --max-retry-attempts 2 --oidc-service-account-email a@p --headers X-Key=s3cret,A=b"), &["--message-body", AWKWARD]),
        google.cronvoy("scheduler pubsub tick --location us-central1 --topic t --attributes a=b --schedule daily --time-zone Asia/Tokyo", &[]),
        google.cronvoy("scheduler app-engine clean --location us-central1 --schedule weekly --service worker", &[]),
        google.cronvoy("bq query q --location us-central1 --schedule daily --destination-table d.t --replace --end-time 2030-01-01T00:00:00Z", &["--sql", "SELECT 'é'"]),
    ];
    google
        .sh(&(made.map(|ran| ran.ok().out).concat()
            + "gcloud scheduler jobs pause tick --location=us-central1"))
        .ok();
    let listed = google.cronvoy(&format!("list {DEPLOYED} --format json"), &[]).ok();
    let rows: Vec<_> = listed
        .json()
        .as_array()
        .unwrap()
        .iter()
        .map(|row| (row["name"].clone(), row["paused"].clone()))
        .collect();
    assert_eq!(json!(rows), json!([["clean", false], ["sync", false], ["tick", true], ["q", false]]));
    assert!(!listed.out.contains("s3cret"));

    let script = google.cronvoy(&format!("export {DEPLOYED} --as gcloud"), &[]).ok().out;
    let before = std::mem::take(&mut google.state().resources);
    google.run(&["sh", "-ec", &format!("SYNC_X_KEY=s3cret\n{script}")], "").ok();
    assert_eq!(google.state().resources, before);
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn cron_yaml_and_a_crontab_become_jobs() {
    let google = Google::start();
    google.write("cron.yaml", "cron:\n- url: /tasks/mail?all=1\n  schedule: every monday 09:00\n  timezone: Asia/Tokyo\n  target: worker\n  retry_parameters:\n    job_retry_limit: 2\n    min_backoff_seconds: 2.5\n");
    google.sh(&google.sh("cronvoy export cron.yaml --as gcloud --location us-central1").ok().out).ok();
    let job = google.only_resource();
    assert_eq!(
        job["appEngineHttpTarget"],
        json!({ "relativeUri": "/tasks/mail?all=1", "httpMethod": "GET", "appEngineRouting": { "service": "worker" } })
    );
    assert_eq!(
        [&job["schedule"], &job["timeZone"], &job["retryConfig"]["retryCount"]],
        [&json!("every monday 09:00"), &json!("Asia/Tokyo"), &json!(2)]
    );
    assert_eq!(
        cronvoy_core::schedule::duration::parse(job["retryConfig"]["minBackoffDuration"].as_str().unwrap())
            .unwrap()
            .as_millis(),
        2500
    );

    google.state().resources.clear();
    google.write("crontab", "A=1\n@daily date +\\%s > \"$HOME/it's\"\n");
    let export = "cronvoy export crontab --as gcloud --location us-central1 --time-zone UTC --run-job box --project p --service-account a@p";
    google.sh(&google.sh(export).ok().out).ok();
    let body: Value =
        serde_json::from_slice(&decoded(&google.only_resource()["httpTarget"]["body"])).unwrap();
    let container = json!({ "args": ["/bin/sh", "-c", "date +%s > \"$HOME/it's\""], "env": [{ "name": "A", "value": "1" }] });
    assert_eq!(body, json!({ "overrides": { "containerOverrides": [container] } }));
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn running_twice_leaves_one_job() {
    let google = Google::start();
    let run = |flags: &str| google.cronvoy(&format!("{SYNC} --run {flags}"), &[]);
    run("--schedule hourly --headers Old=1").ok();
    assert!(run("--schedule hourly --headers Old=1").ok().err.contains("already as asked"));
    google.sh("gcloud scheduler jobs pause sync --location=us-central1").ok();
    assert!(
        run("--schedule daily")
            .fails(2, "--yes")
            .err
            .contains("schedule: `0 * * * *` now, `0 0 * * *` after")
    );
    run("--schedule daily --yes").ok();
    let job = google.only_resource();
    assert_eq!(
        [&job["schedule"], &job["state"], &job["httpTarget"]["headers"]],
        [&json!("0 0 * * *"), &json!("PAUSED"), &Value::Null]
    );
    google.cronvoy("scheduler pubsub sync --location us-central1 --topic t --message-body x --schedule daily --run --yes", &[]).fails(1, "cannot turn");
    assert_eq!(google.state().changes.len(), 3);
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn running_twice_leaves_one_scheduled_query() {
    let google = Google::start();
    let query = |flags: &str, sql: &str| {
        google.cronvoy(&format!("bq query q --destination-table d.t --replace {flags}"), &["--sql", sql])
    };
    query("--run --schedule daily", "SELECT 1").ok();
    query("--run --schedule weekly --yes --end-time 2030-01-01T00:00:00Z", "SELECT 2").ok();
    let config = google.only_resource();
    assert_eq!(
        [&config["params"]["query"], &config["scheduleOptionsV2"]["timeBasedSchedule"]["schedule"]],
        ["SELECT 2", "every sunday 00:00"]
    );
    query("--run --schedule weekly --yes --location US", "SELECT 2").fails(1, "cannot remove its end time");
    google.sh(&query("--schedule daily", "SELECT 3").ok().out).ok();
    query("--run --schedule daily --yes --location US", "SELECT 4")
        .fails(1, "2 transfers have this display name");
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn diff_finds_a_dropped_zone_and_nothing_else() {
    let google = Google::start();
    let job = google.cronvoy(&format!("{SYNC} --schedule daily --time-zone Europe/Berlin --message-body {{}} --max-retry-attempts 1 --oidc-service-account-email a@p"), &[]);
    let query = google.cronvoy(
        "bq query q --location us-central1 --schedule daily --destination-table d.t --replace",
        &["--sql", "SELECT 1"],
    );
    let script = job.ok().out + &query.ok().out;
    google.write("deploy.sh", &script);
    google.sh(&script.replace("--time-zone=Europe/Berlin", "")).ok();
    let ran = google.sh("cronvoy diff . --location us-central1");
    assert_eq!(
        (ran.code, ran.err.as_str()),
        (
            1,
            "Asking the project default-project.\n1 the same, 1 different, 0 missing, 0 partly compared, 0 not compared, 0 only deployed.\n"
        )
    );
    assert_eq!(
        ran.out,
        "differs          sync  deploy.sh:1\n                 time zone: `Europe/Berlin` here, `Etc/UTC` deployed\n"
    );
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_failed_look_up_is_an_error_and_an_empty_project_is_not() {
    let google = Google::start();
    google.write("deploy.sh", create("sync", "--schedule='0 9 * * *'"));
    assert_eq!(google.cronvoy(&format!("list {DEPLOYED} --format json"), &[]).ok().json(), json!([]));
    assert!(google.sh("cronvoy diff . --location us-central1").out.starts_with("missing"));
    google.state().failure = Some((403, "PERMISSION_DENIED"));
    google.sh("cronvoy diff . --location us-central1").fails(2, "lacks the permission");
    google.cronvoy(&format!("{SYNC} --schedule daily --run"), &[]).fails(2, "lacks the permission");
    google
        .cronvoy("bq query q --schedule daily --location US --run", &["--sql", "SELECT 1"])
        .fails(2, "lacks the permission");
    assert!(google.state().changes.is_empty());
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_server_error_is_an_error() {
    let google = Google::start();
    google.state().failure = Some((500, "INTERNAL"));
    google.cronvoy(&format!("{SYNC} --schedule daily --run"), &[]).fails(2, "server had an error");
    google.cronvoy("list --deployed --location US", &[]).fails(2, "server had an error");
    assert!(google.state().changes.is_empty());
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn every_page_is_read() {
    let google = Google::start();
    // With one page left, bq drops it without a trace; with more, it garbles its output.
    for count in [3, 5] {
        let mut state = google.state();
        state.largest_page = Some(2);
        for index in 0..count {
            let name = format!("projects/default-project/locations/us-central1/transferConfigs/c{index}");
            state.resources.insert(
                name.clone(),
                json!({ "name": name, "displayName": format!("q{index}"), "schedule": "every 24 hours" }),
            );
            let name = format!("projects/default-project/locations/us-central1/jobs/j{index}");
            state.resources.insert(name.clone(), listed_job("", "0 9 * * *", json!({ "name": name })));
        }
        drop(state);
        assert_eq!(
            google
                .cronvoy(&format!("list {DEPLOYED} --format json"), &[])
                .ok()
                .json()
                .as_array()
                .unwrap()
                .len(),
            2 * count
        );
    }
}
