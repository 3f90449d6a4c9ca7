//! Reading and writing `*.cronvoy.toml`.

use serde_json::json;

use crate::support::{AWKWARD, Sandbox, create, listed_job, listed_query, utf16};

pub const JOBS: &str = r#"[defaults]
project = "${PROJECT}"
time-zone = "Europe/Berlin"
max-retry-attempts = 2

[env.dev]
PROJECT = "shop-dev"

[env.prod]
PROJECT = "shop-prod"

[scheduler.http.sync]
schedule = "every weekday at 9am"
location = "europe-west1"
uri = "https://example.com/${PROJECT}"
headers = { Accept = "a, b=c" }
message-body = '{"literal":"${PROJECT}"}'

[bq.query.rollup]
schedule = "every day at 06:03"
location = "EU"
sql-file = "rollup.sql"
service-account = "rollup@${PROJECT}.iam.gserviceaccount.com"
guard = true
"#;

pub fn write_jobs(sandbox: &Sandbox, jobs: impl AsRef<[u8]>) {
    sandbox.write("jobs/shop.cronvoy.toml", jobs);
    sandbox.write("jobs/rollup.sql", "CALL reports.rollup('${PROJECT}')\n");
}

#[test]
fn a_table_gives_what_its_command_line_gives() {
    let sandbox = Sandbox::new();
    let same = "--project shop-prod --time-zone Europe/Berlin -q";
    write_jobs(&sandbox, JOBS);
    let sync = sandbox.cronvoy(
        &format!("scheduler http sync --location europe-west1 --uri https://example.com/shop-prod --max-retry-attempts 2 {same}"),
        &["--schedule", "every weekday at 9am", "--headers", "^;^Accept=a, b=c", "--message-body", r#"{"literal":"${PROJECT}"}"#],
    );
    let rollup = sandbox.cronvoy(
        &format!("bq query rollup --location EU --sql-file jobs/rollup.sql --service-account rollup@shop-prod.iam.gserviceaccount.com --guard {same}"),
        &["--schedule", "every day at 06:03"],
    );
    let commands = format!("{}\n{}", sync.ok().out, rollup.ok().out);
    for saved in [JOBS.into(), format!("\u{feff}{}", JOBS.replace('\n', "\r\n")).into_bytes(), utf16(JOBS)] {
        write_jobs(&sandbox, saved);
        assert_eq!(sandbox.sh("cronvoy export --env prod --as gcloud --keep-secrets").ok().out, commands);
    }
    assert!(
        sandbox
            .sh("cronvoy export --env prod --var PROJECT=other --as gcloud")
            .ok()
            .out
            .contains("--project=other")
    );
    let listed = sandbox.sh("cronvoy list --format json").ok().json();
    let rows: Vec<_> =
        listed.as_array().unwrap().iter().map(|row| json!([row["name"], row["environments"][0]])).collect();
    assert_eq!(
        json!(rows),
        json!([["sync", "dev"], ["sync", "prod"], ["rollup", "dev"], ["rollup", "prod"]])
    );
    assert!(sandbox.sh("cronvoy lint").ok().err.contains("no problems"));
}

#[test]
fn each_mistake_is_an_error_at_its_place() {
    let cases = [
        ("time-zone = ", "timezone = ", "did you mean `time-zone`?", 3),
        ("uri = ", "url = ", "did you mean `uri`?", 15),
        ("scheduler.http", "scheduler.htp", "did you mean `http`?", 12),
        ("[bq.query", "[bigquery.query", "there is no table `bigquery`", 19),
        ("PROJECT = \"shop-dev\"", "", "`PROJECT` is not set in `dev`", 2),
        (".com/${PROJECT}", ".com/$PROJECT", "write `${PROJECT}`", 15),
        ("guard = true", "guard = \"yes\"", "takes `true` or `false`", 24),
        ("guard = true", "", "set `guard = true`", 20),
        ("rollup.sql", "other.sql", "cannot read `other.sql`", 22),
        ("rollup.sql", "/etc/passwd", "outside the repository", 22),
        ("location = \"EU\"", "location = EU", "not valid TOML", 21),
        (
            "[bq.query.rollup]",
            "[scheduler.pubsub.sync]\nschedule = 'daily'\nlocation = 'europe-west1'\ntopic = 't'\nmessage-body = 'x'\n[bq.query.rollup]",
            "makes a job named `sync` too",
            19,
        ),
    ];
    for (from, to, words, line) in cases {
        let sandbox = Sandbox::new();
        write_jobs(&sandbox, JOBS.replace(from, to));
        let ran = sandbox.sh("cronvoy lint");
        assert!(
            ran.code == 1 && ran.out.contains(words) && ran.out.contains(&format!(".toml:{line}:")),
            "{words}: {ran:#?}"
        );
        // No client is on PATH here, so it has refused before it asks anything.
        sandbox.write(
            "cronvoy.toml",
            "[rules]\njobs-file = 'off'\nunwritable = 'off'\nutc-only = 'off'\nduplicate-name = 'off'\n",
        );
        sandbox
            .sh(&format!("PATH={} cronvoy apply jobs --env dev --yes", sandbox.home.path().display()))
            .fails(1, "Nothing was changed");
    }
}

#[test]
fn a_split_or_a_guard_contradicts_no_comment() {
    let sandbox = Sandbox::new();
    let table = |name: &str, schedule: &str, way: &str| {
        format!(
            "[scheduler.http.{name}]\nschedule = '{schedule}' # {schedule}\nlocation = 'us-central1'\nuri = 'https://example.com'\n{way}\n"
        )
    };
    let jobs = table("a", "every day at 09:15 and 17:40", "split = true")
        + &table("b", "last business day of the month at 18:00", "guard = 'python'");
    sandbox.write("a.cronvoy.toml", jobs);
    assert!(sandbox.sh("cronvoy list").ok().out.contains(". With its guard: At 18:00 on the last"));
    sandbox.sh("cronvoy export --as gcloud > deploy.sh").ok();
    let ran = sandbox.sh("cronvoy lint").ok();
    assert!(
        !ran.out.contains("contradicts-comment") && ran.out.contains("def is_due(when):\n"),
        "{}",
        ran.out
    );
}

#[test]
fn export_writes_a_file_that_gives_the_same_jobs() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let sandbox = Sandbox::new();
    let target = json!({
        "uri": "https://example.com/${x}?mode=full", "body": BASE64_STANDARD.encode(format!("{{\"a\":{}}}\r\n", json!(AWKWARD))),
        "headers": { "X-Key": "s3cret-value", "Accept": "a, b=c" }, "oidcToken": { "serviceAccountEmail": "a@p", "audience": "https://example.com" },
    });
    let params = json!({ "query": "SELECT 'a'\n\"\"\" ${a}", "destination_table_name_template": "t_{run_date}", "write_disposition": "WRITE_APPEND" });
    let jobs = json!([
        listed_job(
            "sync",
            "0 9 * * 1-5",
            json!({ "httpTarget": target, "state": "PAUSED", "description": AWKWARD })
        ),
        listed_job(
            "tick",
            "every 5 minutes",
            json!({ "httpTarget": null, "pubsubTarget": { "topicName": "projects/p/topics/t", "attributes": { "mode": "full" } } })
        ),
        listed_query(
            "rollup",
            json!({ "displayName": "Daily \"rollup\" v1.2", "params": params, "destinationDatasetId": "d", "disabled": true })
        ),
    ]);
    sandbox.write("deployed.json", jobs.to_string());
    let exported = sandbox.sh("cronvoy export deployed.json --as jobs").ok();
    assert!(!exported.out.contains("s3cret") && exported.err.contains("SYNC_X_KEY"), "{exported:#?}");
    sandbox.write("a.cronvoy.toml", exported.out);
    let ran =
        sandbox.sh("cronvoy diff a.cronvoy.toml deployed.json --strict --var SYNC_X_KEY=s3cret-value").ok();
    assert!(ran.err.contains("3 the same"), "{ran:#?}");
}

#[test]
fn export_names_what_a_jobs_file_cannot_carry() {
    let sandbox = Sandbox::new();
    let script = create("a", "--schedule='0 9 * * *'")
        + &create("a", "--schedule='0 9 * * *'").replace("us-central1", "us-east1")
        + &create("b", "--schedule='0 9 * * *' --message-body='{\"password\":\"x9Kq2mZp7Lw4\"}'");
    sandbox.write("deploy.sh", script);
    sandbox.write(
        "q.json",
        json!([listed_query("q", json!({ "emailPreferences": { "enableFailureEmail": true } }))]).to_string(),
    );
    let ran = sandbox.sh("cronvoy export deploy.sh q.json --as jobs");
    for words in ["another job has its name", "`--keep-secrets`", "its failure email"] {
        assert!(ran.code == 1 && ran.err.contains(words) && !ran.out.contains("x9Kq"), "{words}: {ran:#?}");
    }
}

#[test]
#[ignore = "needs check-jsonschema; scripts/test runs it"]
fn the_schema_takes_a_jobs_file_and_refuses_an_unknown_key() {
    let sandbox = Sandbox::new();
    sandbox.sh("cronvoy schema > schema.json && check-jsonschema --check-metaschema schema.json").ok();
    for (jobs, code) in [
        (JOBS.into(), 0),
        (JOBS.replace("uri =", "url ="), 1),
        (JOBS.replace("guard = true", "guard = 1"), 1),
    ] {
        write_jobs(&sandbox, jobs);
        assert_eq!(sandbox.sh("check-jsonschema --schemafile schema.json jobs/shop.cronvoy.toml").code, code);
    }
}
