//! Printed Terraform, read back by Terraform itself.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::mock::Google;
use crate::support::{AWKWARD, Sandbox, listed_job, listed_query};

/// Checks the layout, then evaluates the resource's body as a local value, which needs no provider.
fn evaluated(words: &str, rest: &[&str]) -> Value {
    let mut sandbox = Sandbox::new();
    sandbox.environment.push(("CHECKPOINT_DISABLE".into(), "1".into()));
    let text = sandbox.cronvoy(&format!("{words} --as terraform"), rest).ok().out;
    assert_eq!(sandbox.run(&["terraform", "fmt", "-"], &text).ok().out, text);
    let as_object = |line: &str| match line.strip_suffix(" {") {
        _ if line.starts_with("resource ") => "locals {\njob = {".into(),
        Some(block) if line.starts_with(' ') && !block.contains(['=', '"']) => format!("{block} = {{"),
        _ => line.to_owned(),
    };
    sandbox.write("main.tf", text.lines().map(as_object).collect::<Vec<_>>().join("\n") + "\n}\n");
    sandbox.environment.push(("TF_VAR_ENV".into(), "dev".into()));
    let encoded = sandbox.run(&["terraform", "console"], "base64encode(jsonencode(local.job))").ok().out;
    serde_json::from_slice(&BASE64_STANDARD.decode(encoded.trim().trim_matches('"')).unwrap()).unwrap()
}

#[test]
#[ignore = "needs Terraform; scripts/test runs it"]
fn a_scheduler_job() {
    let ascii = AWKWARD.split(" é").next().unwrap();
    let words = "scheduler http 1-$ENV --vars --schedule hourly --location us-east1 --uri https://example.com/$$ENV --http-method patch \
                 --max-retry-attempts 2 --attempt-deadline 1m --oidc-service-account-email a@p --oidc-token-audience aud --headers for=1,X-Long-Name=2";
    for body in [ascii, AWKWARD] {
        let expected = json!({
            "name": "1-dev", "region": "us-east1", "description": ascii, "schedule": "0 * * * *", "time_zone": "Etc/UTC", "attempt_deadline": "60s",
            "retry_config": { "retry_count": 2, "min_backoff_duration": "5s", "max_backoff_duration": "3600s", "max_doublings": 5 },
            "http_target": {
                "uri": "https://example.com/$dev", "http_method": "PATCH", "body": BASE64_STANDARD.encode(body), "headers": { "for": "1", "X-Long-Name": "2" },
                "oidc_token": { "service_account_email": "a@p", "audience": "aud" },
            },
        });
        assert_eq!(evaluated(words, &[&format!("--description={ascii}"), "--message-body", body]), expected);
    }
    let job = evaluated(
        "scheduler pubsub tick --schedule hourly --location us-east1 --project p --topic t --attributes a=1",
        &[],
    );
    assert_eq!(
        job["pubsub_target"],
        json!({ "topic_name": "projects/p/topics/t", "attributes": { "a": "1" } })
    );
}

#[test]
#[ignore = "needs Terraform; scripts/test runs it"]
fn a_scheduled_query() {
    let words = "bq query daily --schedule daily --location EU --destination-table d.t${run_date} --replace --failure-email --start-time 2027-03-01T00:00:00Z";
    for sql in ["SELECT '${a} %{b}' \\\n  FROM t\n", "SELECT '$${a}'\nEOT\n", "SELECT \"1\""] {
        let expected = json!({
            "display_name": "daily", "location": "EU", "data_source_id": "scheduled_query", "schedule": "every day 00:00", "destination_dataset_id": "d",
            "params": { "query": sql, "destination_table_name_template": "t${run_date}", "write_disposition": "WRITE_TRUNCATE" },
            "schedule_options": { "start_time": "2027-03-01T00:00:00Z" }, "email_preferences": { "enable_failure_email": true },
        });
        assert_eq!(evaluated(words, &["--sql", sql]), expected);
    }
}

/// One of each kind of job, with every setting that it can have.
fn deployed_jobs() -> Vec<Value> {
    let account = "a@p.iam.gserviceaccount.com";
    let job = |name, more| listed_job(name, "0 9 * * *", more);
    let other = |name, key: &str, target| {
        job(name, json!({ "httpTarget": null, "attemptDeadline": null, key: target }))
    };
    let headers = json!({ "User-Agent": "Google-Cloud-Scheduler", "Content-Type": "application/octet-stream", "X-Key": "hunter2" });
    let agent = json!({ "User-Agent": "AppEngine-Google; (+http://code.google.com/appengine)" });
    let table = json!({ "query": "SELECT '${a}'\n  FROM t\n", "destination_table_name_template": "t_{run_date}", "write_disposition": "WRITE_APPEND", "partitioning_field": "" });
    vec![
        job("plain", json!({})),
        job("bare", json!({ "retryConfig": null, "description": AWKWARD.split(" é").next() })),
        job(
            "oidc",
            json!({ "state": "PAUSED", "timeZone": "Asia/Tokyo", "httpTarget": {
            "uri": "https://example.com/?t=hunter2", "httpMethod": "PUT", "body": "w6k=", "headers": headers,
            "oidcToken": { "serviceAccountEmail": account, "audience": "https://example.com/?t=hunter2" },
        } }),
        ),
        job(
            "oauth",
            json!({ "retryConfig": { "retryCount": 2, "minBackoffDuration": "2.500s", "maxBackoffDuration": "60s", "maxRetryDuration": "0s", "maxDoublings": 3 }, "httpTarget": {
            "uri": "https://run.googleapis.com/v2/projects/p/locations/us-central1/jobs/j:run", "httpMethod": "POST", "headers": { "User-Agent": "app" },
            "oauthToken": { "serviceAccountEmail": account, "scope": "https://www.googleapis.com/auth/cloud-platform" },
        } }),
        ),
        other(
            "message",
            "pubsubTarget",
            json!({ "topicName": "projects/p/topics/t", "data": "eA==", "attributes": { "mode": "full" } }),
        ),
        other(
            "routed",
            "appEngineHttpTarget",
            json!({ "relativeUri": "/a", "httpMethod": "GET", "headers": agent, "appEngineRouting": { "service": "w", "host": "w.p.appspot.com" } }),
        ),
        other(
            "unrouted",
            "appEngineHttpTarget",
            json!({ "relativeUri": "/", "httpMethod": "POST", "headers": agent, "appEngineRouting": { "host": "p.appspot.com" } }),
        ),
        listed_query("script", json!({})),
        listed_query(
            "table",
            json!({
                "destinationDatasetId": "d", "params": table, "notificationPubsubTopic": "projects/p/topics/t", "emailPreferences": { "enableFailureEmail": true },
                "scheduleOptions": { "startTime": "2027-03-01T00:00:00Z", "endTime": "2028-03-01T00:00:00Z" }, "ownerInfo": { "email": account },
                "encryptionConfiguration": { "kmsKeyName": "projects/p/locations/europe/keyRings/r/cryptoKeys/k" },
            }),
        ),
        listed_query(
            "manual",
            json!({ "schedule": null, "disabled": true, "scheduleOptions": { "disableAutoScheduling": true }, "emailPreferences": { "enableFailureEmail": false } }),
        ),
        listed_query(
            "copy",
            json!({
                "dataSourceId": "cross_region_copy", "destinationDatasetId": "d", "dataRefreshWindowDays": 3,
                "params": { "source_dataset_id": "s", "source_project_id": "p", "overwrite_destination_table": true, "table_filter": ["a", "b"] },
            }),
        ),
    ]
}

#[test]
#[ignore = "needs Terraform and its Google provider; scripts/test runs it"]
fn an_export_with_its_imports_plans_no_change() {
    let (google, jobs) = (Google::start(), deployed_jobs());
    google
        .state()
        .resources
        .extend(jobs.iter().map(|job| (job["name"].as_str().unwrap().to_owned(), job.clone())));
    google.write("jobs.json", json!(jobs).to_string());
    google.write("main.tf", google.cronvoy("export jobs.json --as terraform", &[]).ok().out);
    let plugins =
        std::env::var("CRONVOY_TERRAFORM_PLUGINS").expect("scripts/test sets CRONVOY_TERRAFORM_PLUGINS");
    google.run(&["terraform", "init", &format!("-plugin-dir={plugins}")], "").ok();
    google.sh("terraform fmt -check main.tf && terraform plan -input=false -no-color -out=plan -var OIDC_T=hunter2").ok();
    let plan = google.sh("terraform show -json plan").ok().json();
    let actions: Vec<&Value> =
        plan["resource_changes"].as_array().unwrap().iter().map(|each| &each["change"]["actions"]).collect();
    assert!(
        actions == vec![&json!(["no-op"]); jobs.len()],
        "{}",
        google.sh("terraform show -no-color plan").out
    );

    let diff = google.cronvoy("diff main.tf jobs.json", &[]).ok();
    assert!(diff.err.contains("0 different, 0 missing"), "{diff:#?}");
}
