//! Printed commands, run by a shell through the real gcloud and bq, must send exactly the job asked for.

use serde_json::{Value, json};

use crate::mock::{Google, decoded};
use crate::support::AWKWARD;

const WHEN: &str = "--location europe-west1 --time-zone Europe/Berlin --schedule=@daily";
const CALLER: &str = "--project p --oauth-service-account-email a@p.iam.gserviceaccount.com";

fn json_body(job: &Value) -> Value {
    assert_eq!(job["httpTarget"]["headers"], json!({ "Content-Type": "application/json" }));
    serde_json::from_slice(&decoded(&job["httpTarget"]["body"])).unwrap()
}

#[test]
#[ignore = "needs the Cloud SDK and zsh; scripts/test runs it"]
fn http_in_every_shell() {
    let google = Google::start();
    let body = format!("{AWKWARD}\r\n\tsecond line\u{1b}\n");
    let header = format!("^|^X-Odd={AWKWARD}|Accept=a,b");
    let words = format!(
        "scheduler http sync {WHEN} --project p --http-method PUT --attempt-deadline 5m --oidc-service-account-email a@p \
         --max-retry-attempts 4 --max-retry-duration 1h --min-backoff 10s --max-backoff 5m --max-doublings 3 --headers A=1,B=x=y"
    );
    for shell in ["sh", "bash", "zsh"] {
        let rest = [
            "--uri=https://example.com/a?b=1&c=$d",
            "--message-body",
            &body,
            "--headers",
            &header,
            &format!("--description={AWKWARD}"),
        ];
        let mut job = google.created_by(shell, &words, &rest);
        assert_eq!(decoded(&job["httpTarget"]["body"].take()), body.as_bytes());
        let expected = json!({
            "name": "projects/p/locations/europe-west1/jobs/sync", "state": "ENABLED", "description": AWKWARD,
            "schedule": "0 0 * * *", "timeZone": "Europe/Berlin", "attemptDeadline": "300s",
            "retryConfig": { "retryCount": 4, "maxRetryDuration": "3600s", "minBackoffDuration": "10s", "maxBackoffDuration": "300s", "maxDoublings": 3 },
            "httpTarget": {
                "uri": "https://example.com/a?b=1&c=$d", "httpMethod": "PUT", "body": null,
                "headers": { "A": "1", "B": "x=y", "X-Odd": AWKWARD, "Accept": "a,b" },
                "oidcToken": { "serviceAccountEmail": "a@p", "audience": "https://example.com/a" },
            },
        });
        assert_eq!(job, expected, "{shell}");
    }
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn body_files_arrive_byte_for_byte() {
    let google = Google::start();
    google.write("-binary file", b"\xff\0\r\n");
    let job = google.created_by(
        "sh",
        &format!("scheduler http {WHEN} --uri https://example.com"),
        &["--message-body-from-file=-binary file", "--", "-dash"],
    );
    assert_eq!(decoded(&job["httpTarget"]["body"]), b"\xff\0\r\n");
    assert!(job["name"].as_str().unwrap().ends_with("/jobs/-dash"));
    google.write("lines", "a\r\nb\r\n");
    let job = google.created_by(
        "sh",
        &format!("scheduler pubsub tick {WHEN} --topic t --message-body-from-file lines"),
        &[],
    );
    assert_eq!(decoded(&job["pubsubTarget"]["data"]), b"a\r\nb\r\n");
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn pubsub_and_app_engine() {
    let google = Google::start();
    let attributes = format!("^|^odd={AWKWARD}\nmore|empty=");
    let job = google.created_by(
        "bash",
        &format!("scheduler pubsub tick {WHEN} --topic t --attributes a=1"),
        &["--attributes", &attributes, "--message-body", AWKWARD],
    );
    assert_eq!(job["pubsubTarget"]["topicName"], "projects/default-project/topics/t");
    assert_eq!(
        job["pubsubTarget"]["attributes"],
        json!({ "a": "1", "odd": format!("{AWKWARD}\nmore"), "empty": "" })
    );
    assert_eq!(
        (decoded(&job["pubsubTarget"]["data"]), &job["retryConfig"]["retryCount"]),
        (AWKWARD.into(), &json!(0))
    );

    let words = format!(
        "scheduler app-engine clean {WHEN} --relative-url /a?b=c&d --service worker --version v2 --http-method get --headers A=1"
    );
    let target = json!({ "relativeUri": "/a?b=c&d", "httpMethod": "GET", "headers": { "A": "1" }, "appEngineRouting": { "service": "worker", "version": "v2" } });
    assert_eq!(google.created_by("sh", &words, &[])["appEngineHttpTarget"], target);
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn googles_own_apis() {
    let google = Google::start();
    let job = google.created_by(
        "sh",
        &format!("scheduler run-job nightly {WHEN} {CALLER} --job import --region europe-north1"),
        &[],
    );
    let uri = "https://run.googleapis.com/v2/projects/p/locations/europe-north1/jobs/import:run";
    assert_eq!(
        job["httpTarget"],
        json!({ "uri": uri, "httpMethod": "POST", "oauthToken": { "serviceAccountEmail": "a@p.iam.gserviceaccount.com" } })
    );

    let argument = json!({ "text": AWKWARD }).to_string();
    let job = google.created_by(
        "sh",
        &format!("scheduler workflow flow {WHEN} {CALLER}"),
        &["--argument", &argument],
    );
    assert_eq!(
        job["httpTarget"]["uri"],
        "https://workflowexecutions.googleapis.com/v1/projects/p/locations/europe-west1/workflows/flow/executions"
    );
    assert_eq!(json_body(&job), json!({ "argument": argument }));

    let sql = format!("-- {AWKWARD}\nSELECT 1");
    let words = format!(
        "scheduler bigquery daily {WHEN} {CALLER} --query-location EU --destination-table other:d.t --append-table"
    );
    let job = google.created_by("sh", &words, &["--sql", &sql]);
    assert_eq!(job["httpTarget"]["uri"], "https://bigquery.googleapis.com/bigquery/v2/projects/p/jobs");
    let table = json!({ "projectId": "other", "datasetId": "d", "tableId": "t" });
    let query = json!({ "query": sql, "useLegacySql": false, "destinationTable": table, "writeDisposition": "WRITE_APPEND" });
    assert_eq!(
        json_body(&job),
        json!({ "jobReference": { "projectId": "p", "location": "EU" }, "configuration": { "query": query } })
    );
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn variables_are_filled_in_by_the_shell() {
    let google = Google::start();
    let words = "scheduler http sync-$ENV --vars --schedule hourly --location $REGION --project ${PROJECT} --uri https://$HOST/a --message-body $ENV";
    let command = google.cronvoy(words, &["--headers", "A=$TOKEN,B=5$"]).ok().out;
    google.sh(&format!("ENV=dev REGION=us-east1 PROJECT=p HOST=example.com TOKEN='a, b;c'\n{command}")).ok();
    let job = google.only_resource();
    assert_eq!(
        (&job["name"], &job["httpTarget"]["uri"]),
        (&json!("projects/p/locations/us-east1/jobs/sync-dev"), &json!("https://example.com/a"))
    );
    assert_eq!(
        (&job["httpTarget"]["headers"], decoded(&job["httpTarget"]["body"])),
        (&json!({ "A": "a, b;c", "B": "5$" }), b"$ENV".into())
    );
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_scheduled_query_with_bq_query() {
    let google = Google::start();
    let sql = format!("SELECT \"\"\"{AWKWARD}\"\"\"\nFROM t\n");
    let words = "bq query --location EU --destination_table other:d.t_{run_time+9h|\"%Y%m%d\"} --replace --time-zone Asia/Tokyo \
                 --time-partitioning-field day --time-partitioning-type day --destination-kms-key key";
    let rest = ["--schedule", "3 6 * * 1", "--sql", &sql, "--", AWKWARD];
    assert!(google.cronvoy(words, &rest).out.starts_with("bq query"));
    let params = json!({
        "query": sql, "destination_table_name_template": "t_{run_time+9h|\"%Y%m%d\"}", "write_disposition": "WRITE_TRUNCATE",
        "partitioning_field": "day", "partitioning_type": "DAY",
    });
    let expected = json!({
        "name": "projects/other/locations/EU/transferConfigs/c1", "displayName": AWKWARD, "dataSourceId": "scheduled_query",
        "destinationDatasetId": "d", "params": params, "encryption_configuration": { "kms_key_name": { "value": "key" } },
        "scheduleOptionsV2": { "timeBasedSchedule": { "schedule": "every sunday 21:03" } },
    });
    assert_eq!(google.created_by("bash", words, &rest), expected);
    let manual = google.created_by(
        "sh",
        "bq query q --no_auto_scheduling --target_dataset d",
        &["--sql", "DELETE t WHERE true"],
    );
    assert_eq!(
        (&manual["scheduleOptionsV2"], &manual["destinationDatasetId"]),
        (&json!({ "manualSchedule": {} }), &json!("d"))
    );
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn what_bq_query_would_mangle_goes_through_bq_mk() {
    let google = Google::start();
    let sql = format!("-- {AWKWARD}\nSELECT 1");
    assert_eq!(
        google.created_by("sh", "bq query q --schedule hourly", &["--sql", &sql])["params"],
        json!({ "query": sql })
    );

    let words = "bq query q --schedule hourly --append-table --destination-table d.t_{run_time|\"%Y.%m\"}";
    let config = google.created_by("sh", words, &["--sql", "SELECT 1"]);
    assert_eq!(
        (&config["destinationDatasetId"], &config["params"]["destination_table_name_template"]),
        (&json!("d"), &json!("t_{run_time|\"%Y.%m\"}"))
    );

    let words = "bq query q --schedule hourly --project p --service-account a@p --notification-pubsub-topic t --time-zone Asia/Tokyo \
                 --start-time 2027-03-01T09:00 --end-time 2028-01-01T00:00:00-05:00";
    let config = google.created_by("sh", words, &["--sql", "CALL d.p()"]);
    let timed = json!({ "schedule": "every 1 hours synchronized", "startTime": "2027-03-01T00:00:00Z", "endTime": "2028-01-01T05:00:00Z" });
    assert_eq!(
        (&config["scheduleOptionsV2"]["timeBasedSchedule"], &config["notification_pubsub_topic"]),
        (&timed, &json!("projects/p/topics/t"))
    );
    assert!(google.state().changes.last().unwrap().contains("serviceAccountName=a@p"));
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_dataset_copy_and_a_task() {
    let google = Google::start();
    let copy = google.created_by(
        "sh",
        "bq copy backup --schedule daily --source-dataset p:sales --target-dataset backup --overwrite",
        &[],
    );
    assert_eq!(
        (&copy["dataSourceId"], &copy["destinationDatasetId"]),
        (&json!("cross_region_copy"), &json!("backup"))
    );
    assert_eq!(
        copy["params"],
        json!({ "source_project_id": "p", "source_dataset_id": "sales", "overwrite_destination_table": "true" })
    );

    let words = "task once --at 2027-01-15T09:00 --time-zone Europe/Berlin --queue q --location us-east1 --url https://example.com/a?b \
                 --oidc-service-account-email a@p --method put";
    let mut task = google.created_by(
        "sh",
        words,
        &["--header", &format!("X-Odd: {AWKWARD}"), "--header", "A: 1", "--body-content", AWKWARD],
    );
    assert_eq!(decoded(&task["httpRequest"]["body"].take()), AWKWARD.as_bytes());
    let token = json!({ "serviceAccountEmail": "a@p", "audience": "https://example.com/a" });
    let request = json!({ "url": "https://example.com/a?b", "httpMethod": "PUT", "body": null, "headers": { "X-Odd": AWKWARD, "A": "1" }, "oidcToken": token });
    assert_eq!(
        (&task["httpRequest"], &task["name"]),
        (&request, &json!("projects/default-project/locations/us-east1/queues/q/tasks/once"))
    );
    assert_eq!(
        crate::samples::time(task["scheduleTime"].as_str().unwrap()),
        crate::samples::time("2027-01-15T08:00:00Z")
    );
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn a_berlin_roll_up_that_uses_run_date_gets_a_working_command() {
    let google = Google::start();
    google
        .write("rollup.sql", "-- Yesterday's orders\nSELECT * FROM sales.orders WHERE day = @run_date - 1\n");
    let asked = "cronvoy bq query rollup --schedule 'every day at 6am' --time-zone Europe/Berlin --sql-file rollup.sql \
                 --destination-table reports.daily --replace --project p --service-account a@p";
    let refused = google.sh(asked).fails(1, "06:00 in winter and 07:00 in summer");
    let choice = |words: &str| refused.err.lines().find(|line| line.contains(words)).unwrap();
    google.sh(&google.sh(choice("--approximate=later")).ok().out).ok();
    let config = google.only_resource();
    assert_eq!(config["scheduleOptionsV2"]["timeBasedSchedule"]["schedule"], "every day 05:00");
    assert!(config["params"]["query"].as_str().unwrap().ends_with("day = @run_date - 1\n"));

    google.state().resources.clear();
    let through_scheduler = &refused.err[refused.err.find("  cronvoy scheduler bigquery").unwrap()..];
    google.sh(&google.sh(through_scheduler).ok().out).ok();
    let job = google.only_resource();
    assert_eq!((&job["schedule"], &job["timeZone"]), (&json!("0 6 * * *"), &json!("Europe/Berlin")));
    assert!(
        json_body(&job)["configuration"]["query"]["query"]
            .as_str()
            .unwrap()
            .ends_with("day = CURRENT_DATE('Europe/Berlin') - 1\n")
    );
}

const CLUTTER: &str = "--location europe-west1 --schedule hourly --description old --message-body old --max-retry-attempts 5 \
                       --max-retry-duration 9m --min-backoff 9s --max-backoff 99s --max-doublings 2";

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn upsert_ends_in_the_state_of_a_fresh_create() {
    let google = Google::start();
    let table = [
        (
            "http",
            "--uri https://old.example.com --http-method put --headers Old=1 --attempt-deadline 9m --oidc-service-account-email a@p",
            "--uri https://example.com",
        ),
        ("pubsub", "--topic old --attributes old=1", "--topic new --attributes new=1"),
        (
            "app-engine",
            "--relative-url /old --service old --version v1 --headers Old=1 --attempt-deadline 9m",
            "--headers New=1",
        ),
    ];
    for (kind, old, new) in table {
        let upsert = format!("scheduler {kind} job {WHEN} {new} --upsert");
        let fresh = google.created_by("sh", &upsert, &[]);
        google.created_by("sh", &format!("scheduler {kind} job {CLUTTER} {old}"), &[]);
        google.state().changes.clear();
        google.run(&["bash", "-euo", "pipefail", "-c", &google.cronvoy(&upsert, &[]).ok().out], "").ok();
        let mut updated = google.only_resource();
        // gcloud's create sends an empty message where its update clears the field.
        if kind == "pubsub" && fresh["pubsubTarget"]["data"] == "" {
            updated["pubsubTarget"]["data"] = json!("");
        }
        assert_eq!(updated, fresh);
        assert!(matches!(&google.state().changes[..], [only] if only.starts_with("PATCH")));
    }
}

#[test]
#[ignore = "needs the Cloud SDK; scripts/test runs it"]
fn upsert_stops_at_another_target_or_a_failed_look_up() {
    let google = Google::start();
    let before = google.created_by("sh", &format!("scheduler app-engine NOT_FOUND {CLUTTER}"), &[]);
    let upsert = |flags: &str| {
        google.sh(&google.cronvoy(&format!("scheduler {flags} NOT_FOUND {WHEN} --upsert"), &[]).ok().out)
    };
    upsert("http --uri https://example.com").fails(1, "is not an HTTP job");
    upsert("app-engine --http-method get").fails(1, "that uses GET");
    google.state().failure = Some((403, "PERMISSION_DENIED"));
    upsert("app-engine").fails(1, "permission denied");
    assert_eq!(google.only_resource(), before);
    assert_eq!(google.state().changes.len(), 1);
}
