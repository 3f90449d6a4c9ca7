//! `diff` says `same` only when it compared everything.

use serde_json::{Value, json};

use crate::mock::Google;
use crate::support::{Sandbox, create, listed_job, listed_query, utf16};

const QUERY: &str = "resource \"google_bigquery_data_transfer_config\" \"q\" {\n display_name = \"q\"\n location = \"EU\"\n \
    data_source_id = \"scheduled_query\"\n schedule = \"every day 06:03\"\n params = { query = \"SELECT 1\" }\n}\n";
const TICK: &str = "resource \"google_cloud_scheduler_job\" \"tick\" {\n name = \"tick\"\n schedule = \"0 9 * * *\"\n \
    pubsub_target {\n topic_name = \"projects/prod/topics/t\"\n data = \"eA==\"\n }\n}\n";

fn tick(topic: &str, state: &str) -> Value {
    listed_job(
        "tick",
        "0 9 * * *",
        json!({ "httpTarget": null, "pubsubTarget": { "topicName": topic, "data": "eA==" }, "state": state }),
    )
}

#[test]
fn each_status_has_its_cause() {
    let (query, topic) = (|| listed_query("q", json!({})), "projects/prod/topics/t");
    let table = [
        (QUERY.into(), query(), "same"),
        (TICK.into(), tick(topic, "ENABLED"), "same"),
        (QUERY.replace("\"SELECT 1\"", "file(\"a.sql\")"), query(), "partly-compared"),
        (QUERY.replace("\"every day 06:03\"", "var.at"), query(), "partly-compared"),
        (QUERY.replace(" location", " project = \"an-id\"\n location"), query(), "partly-compared"),
        (QUERY.into(), listed_query("q", json!({ "brandNew": 1 })), "partly-compared"),
        (
            TICK.replace("\"projects/prod/topics/t\"", "google_pubsub_topic.t.id"),
            tick(topic, "ENABLED"),
            "partly-compared",
        ),
        (TICK.into(), tick("projects/staging/topics/t", "ENABLED"), "differs"),
        (TICK.into(), tick(topic, "PAUSED"), "differs"),
        (TICK.into(), tick(topic, "DISABLED"), "differs"),
        (TICK.replace(" schedule", " paused = true\n schedule"), tick(topic, "UPDATE_FAILED"), "differs"),
        (QUERY.into(), listed_query("q", json!({ "disabled": true })), "differs"),
        (
            QUERY.replace(" location", " data_refresh_window_days = 30\n location"),
            listed_query("q", json!({ "dataRefreshWindowDays": 1 })),
            "differs",
        ),
    ];
    for (source, deployed, status) in table {
        let sandbox = Sandbox::new();
        sandbox.write("main.tf", &source);
        sandbox.write("jobs.json", json!([deployed]).to_string());
        let ran = sandbox.cronvoy("diff main.tf jobs.json --strict --format json", &[]);
        assert_eq!(
            (ran.json()[0]["status"].as_str(), ran.code == 0),
            (Some(status), status == "same"),
            "{source}{ran:#?}"
        );
        assert_eq!(ran.err.contains("1 partly compared"), status == "partly-compared");
    }
}

#[test]
fn files_in_other_encodings_read_as_clean_ones() {
    let script = create("a", "--schedule='0 9 * * *'");
    let listing = json!([listed_job("a", "0 8 * * *", json!({}))]).to_string();
    let outcome = |script: Vec<u8>, listing: Vec<u8>| {
        let sandbox = Sandbox::new();
        sandbox.write("a.sh", script);
        sandbox.write("jobs", listing);
        format!("{:?}", sandbox.cronvoy("diff a.sh jobs", &[]))
    };
    let clean = outcome(script.clone().into(), listing.clone().into());
    assert!(clean.contains("1 different"), "{clean}");
    assert_eq!(outcome(utf16(&script), utf16(&listing)), clean);
    assert_eq!(outcome([script.as_bytes(), b"# caf\xe9\n"].concat(), listing.into()), clean);
}

#[test]
fn a_name_cannot_act_on_a_terminal_or_a_runner() {
    let sandbox = Sandbox::new();
    let names = ["a\n::error::b\u{202e}", "::error::c"];
    sandbox.write(
        "jobs.json",
        json!(names.map(|name| listed_query(
            &name.len().to_string(),
            json!({ "displayName": name, "schedule": "every day 06:00" })
        )))
        .to_string(),
    );
    for command in [
        "diff . jobs.json",
        "diff . jobs.json --format json",
        "list jobs.json",
        "list jobs.json --format json",
        "agenda jobs.json",
    ] {
        let out = sandbox.cronvoy(command, &[]).out;
        assert!(
            out.contains("error")
                && !out.contains('\u{202e}')
                && !out.lines().any(|line| line.trim().starts_with("::")),
            "{command}: {out}"
        );
    }
}

#[test]
fn a_deployed_job_has_a_location_in_sarif() {
    let sandbox = Sandbox::new();
    sandbox.write("jobs.json", json!([listed_job("a", "0 22-2 * * *", json!({}))]).to_string());
    let sarif = sandbox.cronvoy("lint jobs.json --format sarif", &[]).json();
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "projects/p/locations/us-central1/jobs/a");
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn asks_the_project_that_the_source_names_and_says_so() {
    let google = Google::start();
    let job = tick("projects/prod/topics/t", "ENABLED");
    google.state().resources.insert(job["name"].as_str().unwrap().into(), job);
    let diff = || google.cronvoy("diff main.tf --location us-central1 --only scheduler", &[]);
    google.write("main.tf", TICK.replace(" schedule", " project = \"p\"\n schedule"));
    assert!(diff().ok().err.starts_with("Asking the project p.\n1 the same"));
    google.write("main.tf", TICK);
    assert!(
        diff().err.starts_with("Asking the project default-project.\n0 the same, 0 different, 1 missing")
    );
}
