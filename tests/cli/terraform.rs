//! Printed Terraform, read back by Terraform itself.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{AWKWARD, Sandbox};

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
