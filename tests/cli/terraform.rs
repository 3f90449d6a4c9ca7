//! Printed Terraform, read back by Terraform itself.

use base64::prelude::{BASE64_STANDARD, Engine};
use cronvoy_core::builder::flags::{Flag, Input, Prominence};
use cronvoy_core::{Builder, Form};
use serde_json::{Value, json};

use crate::mock::Google;
use crate::support::{AWKWARD, NOW, Sandbox, listed_job, listed_query};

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
    initialised(&google).sh("terraform fmt -check main.tf && terraform plan -input=false -no-color -out=plan -var OIDC_T=hunter2").ok();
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

fn initialised(google: &Google) -> &Google {
    let plugins =
        std::env::var("CRONVOY_TERRAFORM_PLUGINS").expect("scripts/test sets CRONVOY_TERRAFORM_PLUGINS");
    google.run(&["terraform", "init", &format!("-plugin-dir={plugins}")], "").ok();
    google
}

/// Each builder's Terraform with each of its flags in turn, and with all that go together.
fn built_with_every_flag() -> Vec<String> {
    let example = |flag: &Flag| if matches!(flag.input, Input::Switch) { "" } else { flag.example };
    let print = |form: &Form| cronvoy_core::build(form, NOW.parse().unwrap()).text;
    let mut printed = Vec::new();
    for kind in Builder::ALL.into_iter().filter(|kind| *kind != Builder::Task) {
        let flags = || kind.flags().filter(|flag| flag.input != Input::File && flag.name != "as");
        let is_needed = |flag: &&Flag| {
            flag.prominence == Prominence::Required
                || ["schedule", "sql", "message-body"].contains(&flag.name)
        };
        let least =
            flags().filter(is_needed).fold(Form::new(kind, "job").with("as", "terraform"), |form, flag| {
                form.with(flag.name, example(flag))
            });
        let mut most = least.clone();
        printed.push(print(&least).unwrap_or_else(|| panic!("{kind:?}")));
        for flag in flags() {
            printed.extend(print(&least.clone().with(flag.name, example(flag))));
            most = Some(most.clone().with(flag.name, example(flag)))
                .filter(|more| print(more).is_some())
                .unwrap_or(most);
        }
        printed.extend(print(&most));
    }
    printed
}

#[test]
#[ignore = "needs Terraform and its Google provider; scripts/test runs it"]
fn all_that_is_printed_is_valid() {
    let google = Google::start();
    let mut printed = built_with_every_flag();
    let script = "gcloud scheduler jobs create pubsub \"$ENV-a\" --location=us-east1 --schedule='0 1 * * *' --topic=t --message-body=\"$BODY\"\n\
                  gcloud scheduler jobs create http 1 --location=us-east1 --schedule='0 1 * * *' --uri='https://example.com/?key=s3cret'\n\
                  bq query --schedule='every day 06:03' --display_name=count --use_legacy_sql=false 'SELECT 1'\n";
    let sources = [
        ("deploy.sh", script, ""),
        (
            "cron.yaml",
            "cron:\n- url: /a\n  schedule: every 5 minutes\n  target: w\n  retry_parameters: {job_retry_limit: 2}\n",
            "--location us-east1",
        ),
        (
            "crontab",
            "DB_PASS=s3cret\n0 1 * * * /bin/a\n@weekly /bin/b\n",
            "--location us-east1 --time-zone UTC --topic t",
        ),
        (
            "crontab",
            "0 1 * * * /bin/a\n",
            "--location us-east1 --project p --time-zone UTC --run-job j --oauth-service-account-email a@p.iam.gserviceaccount.com",
        ),
    ];
    for (name, text, flags) in sources {
        google.write(name, text);
        printed.push(google.sh(&format!("cronvoy export {name} --as terraform {flags}")).out);
    }
    for words in [
        "pubsub $ENV --vars --topic t --message-body x --schedule daily",
        "http a --uri https://example.com --split --schedule 9:15,17:30",
    ] {
        printed.push(
            google.cronvoy(&format!("scheduler {words} --location us-east1 --as terraform"), &[]).ok().out,
        );
    }
    assert!(
        printed.len() > 120 && printed.iter().all(|text| text.contains("resource ")),
        "{}",
        printed.len()
    );

    google.write("jobs.json", json!(deployed_jobs()).to_string());
    let mut root = google.cronvoy("export jobs.json --as terraform", &[]).ok().out;
    for (index, text) in printed.iter().enumerate() {
        google.write(&format!("m{index}/main.tf"), text);
        let variables = text.lines().filter_map(|line| line.strip_prefix("variable \"")?.split('"').next());
        let inputs: String = variables.map(|name| format!("{name} = \"a\"\n")).collect();
        root += &format!("\nmodule \"m{index}\" {{\nsource = \"./m{index}\"\n{inputs}}}\n");
    }
    google.write("main.tf", root);
    let verdict = initialised(&google).sh("terraform validate -json").json();
    assert_eq!(verdict["diagnostics"], json!([]), "{verdict:#}");
}

#[test]
#[ignore = "needs Terraform and its Google provider; scripts/test runs it"]
fn references_have_the_values_that_an_apply_gives_them() {
    let google = Google::start();
    let mut text = r#"
provider "google" {
  project = "shop-prod"
  region  = "us-east1"
}
resource "google_service_account" "a" { account_id = "runner-1" }
resource "google_pubsub_topic" "t" {
  for_each = toset(["ticks"])
  name     = "${each.key}-${google_service_account.a.account_id}"
}
resource "google_bigquery_dataset" "d" {
  count      = 1
  dataset_id = "sales"
  project    = "shop-data"
}
resource "google_cloud_run_v2_job" "j" {
  name     = "sync"
  location = "europe-west1"
  template {
    template {
      containers { image = "i" }
    }
  }
}
"#
    .to_owned();
    let resources = [
        ("google_service_account.a", "id name email"),
        ("google_pubsub_topic.t[\"ticks\"]", "id name project"),
        ("google_bigquery_dataset.d[0]", "id dataset_id project"),
        ("google_cloud_run_v2_job.j", "id name location project"),
    ];
    let references = resources
        .iter()
        .flat_map(|(resource, names)| names.split(' ').map(move |name| format!("{resource}.{name}")));
    for (index, reference) in references.enumerate() {
        text += &format!(
            "resource \"google_cloud_scheduler_job\" \"j{index}\" {{\nname = \"j{index}\"\nschedule = \"0 1 * * *\"\n\
             description = {reference}\nhttp_target {{ uri = \"https://example.com/\" }}\n}}\n"
        );
    }
    google.write("main.tf", text);
    initialised(&google).sh("terraform apply -auto-approve -input=false -no-color > log").ok();
    let jobs: Vec<Value> =
        google.state().resources.values().filter(|item| item["schedule"].is_string()).cloned().collect();
    google.write("jobs.json", json!(jobs).to_string());
    assert_eq!(jobs.len(), 13);
    google.cronvoy("diff main.tf jobs.json --strict", &[]).ok();
}
