//! `export` gives the same jobs, or says what it lost.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::mock::Google;
use crate::support::{Ran, Sandbox, create, listed_job, listed_query};

const NINE: &str = "--schedule='0 9 * * *'";
const CRONTAB: &str = "--as gcloud --location us-central1 --time-zone Europe/Berlin --project p";

fn exported(name: &str, text: &str, flags: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write(name, text);
    sandbox.cronvoy(&format!("export {name} {flags}"), &[])
}

#[track_caller]
fn assert_has(text: &str, words: &[&str]) {
    assert!(words.iter().all(|words| text.contains(words)), "{words:?} in {text}");
}

fn query(lines: &str) -> String {
    format!(
        "resource \"google_bigquery_data_transfer_config\" \"q\" {{\n display_name = \"q\"\n data_source_id = \"scheduled_query\"\n \
         schedule = \"every day 06:03\"\n params = {{ query = \"SELECT 1\" }}\n {lines}\n}}\n"
    )
}

#[test]
fn a_script_means_what_it_leaves_behind() {
    let script = [
        "gcloud config set project chosen\n",
        &create("a", NINE),
        &create("gone", NINE),
        "gcloud scheduler jobs update http a --location=us-central1 --schedule='0 7 * * *' --time-zone=Asia/Tokyo\n",
        "gcloud scheduler jobs delete gone --location=us-central1 --quiet\n",
    ];
    let out = exported("a.sh", &script.concat(), "--as gcloud").ok().out;
    assert_has(&out, &["--project=chosen", "0 7 * * *", "Asia/Tokyo"]);
    assert!(!out.contains("gone") && !out.contains("0 9"), "{out}");
}

#[test]
fn carries_or_names_every_setting() {
    let job = "resource \"google_cloud_scheduler_job\" \"j\" {\n name = \"j\"\n schedule = \"0 9 * * *\"\n http_target { uri = \"https://example.com\" }\n}\n";
    let provider = "provider \"google\" {\n project = \"mine\"\n region = \"europe-west1\"\n}\n";
    assert_has(
        &exported("a.tf", &format!("{provider}{job}"), "--as gcloud").ok().out,
        &["--project=mine", "--location=europe-west1"],
    );
    assert_has(
        &exported("a.tf", &query("data_refresh_window_days = 30"), "--as gcloud").ok().out,
        &["--refresh_window_days=30"],
    );
    let mk = "bq mk --transfer_config --location=US --display_name=q --data_source=google_ads --target_dataset=d --params='{}' --refresh_window_days=30";
    assert_has(&exported("a.sh", mk, "--as terraform").ok().out, &["data_refresh_window_days = 30"]);

    let losses = [
        ("a.tf", query("sensitive_params { secret_access_key = \"a\" }"), "sensitive_params"),
        (
            "a.tf",
            job.replace("http_target {", "http_target {\nbrand_new = 1\n").replace("\" }", "\"\n}"),
            "http_target.brand_new",
        ),
        ("a.sh", create("a", &format!("{NINE} --brand-new=1")), "brand-new"),
        (
            "a.json",
            json!([listed_job("a", "0 9 * * *", json!({ "brandNew": { "x": 1 } }))]).to_string(),
            "brandNew.x",
        ),
        (
            "a.json",
            json!([listed_job("a", "0 9 * * *", json!({ "state": "UPDATE_FAILED" }))]).to_string(),
            "UPDATE_FAILED",
        ),
    ];
    for (name, text, lost) in losses {
        let ran = exported(name, &text, "--as gcloud");
        assert!(ran.code == 1 && ran.err.contains(lost), "{lost}: {ran:#?}");
    }
}

#[test]
fn parameters_keep_their_types() {
    let listing = json!([listed_query(
        "q",
        json!({ "dataSourceId": "other", "params": { "a": ["a", "b"], "b": true, "c": 3 } })
    )])
    .to_string();
    assert_has(
        &exported("a.json", &listing, "--as gcloud --keep-secrets").ok().out,
        &[r#"{"a":["a","b"],"b":true,"c":3}"#],
    );
    let ran = exported("a.json", &listing, "--as terraform --keep-secrets");
    assert!(ran.code == 1 && ran.err.contains("parameter `c`"), "{ran:#?}");
}

#[test]
fn a_crontab_s_zone_options_and_random_times() {
    let run_job = format!("{CRONTAB} --run-job r --oauth-service-account-email a@p.iam.gserviceaccount.com");
    assert_has(
        &exported("crontab", "30 0 * * * backup $(date +\\%F)\n", &run_job).ok().out,
        &[r#"{"name":"TZ","value":"Europe/Berlin"}"#],
    );
    let ran = exported("crontab", "~ 3 * * * /bin/x\n0 4 * * * -n /bin/y\n", &format!("{CRONTAB} --topic t"));
    assert_has(&ran.err, &["crontab:1: the whole job", "crontab:2: cron's option `-n`"]);
    assert!(ran.code == 1 && ran.out.contains("--message-body=/bin/y"), "{ran:#?}");
}

#[test]
fn a_build_s_variables_are_unresolved_and_any_character_is_text() {
    for variable in ["$COMMIT_SHA", "$BUILD_ID"] {
        let build = format!(
            "steps:\n- name: gcr.io/cloud-builders/gcloud\n  args: [scheduler, jobs, create, http, j, --uri=https://example.com, '--schedule=0 9 * * *', '--description={variable}']\n"
        );
        exported("cloudbuild.yaml", &build, "--as gcloud").fails(1, "description cannot be known");
    }
    let listing =
        json!([listed_job("a", "0 9 * * *", json!({ "description": "\u{fdd0}HOME\u{fdd1}" }))]).to_string();
    for format in ["gcloud", "terraform"] {
        let out = exported("a.json", &listing, &format!("--as {format}")).ok().out;
        assert!(out.contains("HOME") && !out.contains('$') && !out.contains("var."), "{out}");
    }
}

#[test]
fn config_connector_names_a_dataset_by_its_path() {
    let manifest = "kind: BigQueryDataTransferConfig\nmetadata: {name: q}\nspec:\n  displayName: q\n  location: EU\n  dataSourceID: scheduled_query\n  \
        schedule: every day 06:03\n  datasetRef: {external: projects/P/datasets/D}\n  params: {query: SELECT 1, destination_table_name_template: t, write_disposition: WRITE_APPEND}\n";
    assert_has(&exported("a.yaml", manifest, "--as terraform").ok().out, &["destination_dataset_id = \"D\""]);
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_paused_job_is_never_live_on_its_own_schedule() {
    let google = Google::start();
    google.write("a.json", json!([listed_job("a", "* * * * *", json!({ "state": "PAUSED" }))]).to_string());
    for command in google.cronvoy("export a.json --as gcloud", &[]).ok().out.split(" &&\n") {
        google.sh(command).ok();
        let job = google.only_resource();
        assert!(job["state"] == "PAUSED" || job["schedule"] == "0 12 29 2 *", "{job}");
    }
    assert_eq!(google.only_resource()["schedule"], "* * * * *");
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_script_and_its_export_leave_the_same_jobs_with_the_real_gcloud() {
    let steps = [
        "update http NAME --schedule='5 4 * * *'",
        "update http NAME --time-zone=Asia/Tokyo --description=new",
        "update http NAME --clear-time-zone --max-retry-attempts=4",
        "update http NAME --update-headers=Accept=text --attempt-deadline=60s",
        "update http NAME --message-body=hello --http-method=put",
        "update http NAME --clear-max-retry-attempts",
        "pause NAME",
        "resume NAME",
    ];
    let step = (prop::sample::select(steps.to_vec()), prop::sample::select(vec!["a", "b"]));
    let chosen =
        prop::collection::vec(step, 14).new_tree(&mut TestRunner::deterministic()).unwrap().current();
    let lines = chosen.iter().map(|(step, name)| {
        format!("gcloud scheduler jobs {} --location=us-central1\n", step.replace("NAME", name))
    });
    let created = ["a", "b", "c"]
        .map(|name| create(name, &format!("{NINE} --time-zone=Europe/Berlin --max-retry-attempts=1")))
        .concat();
    let script = format!(
        "{created}{}gcloud scheduler jobs delete c --location=us-central1 --quiet\n",
        lines.collect::<String>()
    );

    let google = Google::start();
    google.write("deploy.sh", &script);
    google.sh("sh -e deploy.sh").ok();
    let strict_diff =
        || google.cronvoy("diff deploy.sh --location us-central1 --only scheduler --strict", &[]).ok();
    assert!(strict_diff().err.contains("2 the same"), "{script}");
    google.state().resources.clear();
    google.sh(&google.cronvoy("export deploy.sh --as gcloud", &[]).ok().out).ok();
    strict_diff();
}
