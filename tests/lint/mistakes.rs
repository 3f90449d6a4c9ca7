//! Mistakes that teams have reported, each beside its mended form.

use crate::{NONE, Repo};

#[track_caller]
fn check(name: &str, text: &str, expected: &str, (wrong, right): (&str, &str)) {
    assert_eq!(Repo::new(&[(name, text)]).findings("lint"), [format!("{name}:{expected}")]);
    assert_eq!(Repo::new(&[(name, &text.replacen(wrong, right, 1))]).findings("lint"), NONE);
}

fn http(flags: &str) -> String {
    format!("gcloud scheduler jobs create http a --schedule='0 9 * * *' {flags}\n")
}

#[test]
fn requests_that_an_api_refuses() {
    let run = "--uri=https://run.googleapis.com/v2/projects/$PROJECT/locations/us-east1/jobs/${JOB}:run";
    check(
        "a.sh",
        &http(&format!("{run} --oidc-service-account-email=a@b")),
        "1 error auth-token",
        ("oidc", "oauth"),
    );
    check("a.sh", &http(&format!("{run} --http-method=get")), "1 error api-request", ("=get", "=post"));
    let json = "--headers=Content-Type=application/json --message-body";
    let workflow = format!(
        "--uri=https://workflowexecutions.googleapis.com/v1/projects/p/locations/l/workflows/w/executions {json}='{{\"argument\":{{}}}}'"
    );
    check("a.sh", &http(&workflow), "1 error api-request", (":{}", ":\"{}\""));
    let export = format!(
        "--uri=https://firestore.googleapis.com/v1/projects/p/databases/d:exportDocuments {json}='{{\"outputUriPrefix\":\"gs://b/daily\"}}'"
    );
    check("a.sh", &http(&export), "1 warning api-request", ("/daily", ""));
    let function = "--uri=https://r-p.cloudfunctions.net/f --oidc-service-account-email=a@b --oidc-token-audience=https://r-p.cloudfunctions.net";
    check("a.sh", &http(function), "1 warning oidc-audience", (".net\n", ".net/f\n"));
}

#[test]
fn keys_and_values_that_are_refused_or_ignored() {
    let pubsub = "resource \"google_cloud_scheduler_job\" \"a\" {\n  name = \"a\"\n  schedule = \"0 9 * * *\"\n  pubsub_target {\n    topic_name = \"ticks\"\n    data = \"YQ==\"\n  }\n}\n";
    check("main.tf", pubsub, "5 error bad-value", ("\"ticks", "\"projects/p/topics/ticks"));
    let query = "resource \"google_bigquery_data_transfer_config\" \"a\" {\n  data_source_id = \"scheduled_query\"\n  schedule = \"every day 06:03\"\n  params = {\n    query = \"CALL d.p()\"\n    service_account_name = \"a@b\"\n  }\n}\n";
    check("main.tf", query, "6 error ignored-key", ("    service_account_name = \"a@b\"\n", ""));
    check(
        "cron.yaml",
        "cron:\n- url: /a\n  schedule: every day 09:00\n  time_zone: Asia/Tokyo\n",
        "4 warning ignored-key",
        ("time_zone", "timezone"),
    );
    let cron_job = |name: &str, pod: &str| {
        format!(
            "kind: CronJob\nmetadata: {{name: {name}}}\nspec:\n  schedule: 0 9 * * *\n  jobTemplate: {{spec: {{template: {{spec: {{{pod}}}}}}}}}\n"
        )
    };
    check(
        "a.yaml",
        &cron_job("a", "concurrencyPolicy: Forbid"),
        "5 warning ignored-key",
        ("concurrencyPolicy", "restartPolicy"),
    );
    check("a.yaml", &cron_job(&("sync-".repeat(10) + "big"), ""), "2 error job-name", ("big", "eu"));
    check(
        "a.py",
        "from airflow import DAG\nDAG('a', default_args={'schedule': '0 9 * * *'})\n",
        "2 warning ignored-key",
        ("'a',", "'a', schedule='0 9 * * *',"),
    );
}

#[test]
fn airflows_start_date() {
    let dag = |start: &str| {
        format!(
            "from airflow import DAG\nDAG('a', schedule='0 5 * * 1-5', default_args={{'start_date': {start}}})\n"
        )
    };
    check("a.py", &dag("datetime.now() - timedelta(days=1)"), "2 warning start-date", ("1-5", "*"));
    check("a.py", &dag("days_ago(2)"), "2 warning start-date", ("(2)", "(4)"));
    let out = Repo::new(&[("a.py", &dag("datetime(2026, 12, 1)"))]).run("lint --notes").out;
    assert!(out.contains("queues about 23 runs"), "{out}");
}

#[test]
fn one_name_twice() {
    let job = |label: &str, region: &str| {
        format!(
            "resource \"google_cloud_scheduler_job\" \"{label}\" {{\n  name = \"sync\"\n  region = \"{region}\"\n  schedule = \"0 9 * * *\"\n}}\n"
        )
    };
    check(
        "main.tf",
        &(job("a", "us-east1") + &job("b", "us-east1")),
        "7 error duplicate-name",
        ("us-east1", "us-west1"),
    );
}

#[test]
fn crontabs_that_cron_passes_over() {
    check("cron.d/backup", "0 5 * * * /bin/a\n", "1 error ignored-crontab", ("/bin", "root /bin"));
    check("crontab", "0 5 * * * /bin/a\r\n", "1 warning ignored-crontab", ("\r", ""));
    let repo = Repo::new(&[
        ("cron.d/a.cron", "0 5 * * * root /bin/a\n"),
        ("cron.d/b.j2", "0 5 * * * root /bin/a\n"),
        ("crontab", "0 5 * * * /bin/a"),
    ]);
    assert_eq!(
        repo.findings("lint"),
        ["cron.d/a.cron:1 warning ignored-crontab", "crontab:1 warning ignored-crontab"]
    );
    repo.run("lint --fix");
    assert_eq!(repo.read("crontab"), "0 5 * * * /bin/a\n");
}

#[test]
fn one_dag_id_in_two_files_of_a_folder() {
    let dag = "from airflow import DAG\nDAG('sync', schedule='0 5 * * *')\n";
    let repo =
        Repo::new(&[("dags/a.py", dag), ("dags/b.py", dag), ("staging/a.py", dag), ("dags/test_a.py", dag)]);
    assert_eq!(repo.findings("lint"), ["dags/b.py:2 warning duplicate-name"]);
    repo.write("dags/b.py", format!("# cronvoy: ignore-file[duplicate-name] never deployed\n{dag}"));
    assert_eq!(repo.findings("lint"), NONE);
}

#[test]
fn a_bare_create_on_every_push() {
    let workflow =
        format!("on: [push]\njobs:\n  a:\n    steps:\n    - run: {}", http("--uri=https://example.com/a"));
    for mending in [
        ("push", "workflow_dispatch"),
        (".com/a", ".com/a || true"),
        ("- run", "- if: x\n      run"),
        ("create", "update"),
    ] {
        check("deploy.yml", &workflow, "5 warning duplicate-name", mending);
    }
}

#[test]
fn what_a_job_calls() {
    let function = "gcloud functions deploy sync --gen2 --region us-east1 --no-allow-unauthenticated\n"
        .to_owned()
        + &http("--uri=https://$REGION-$PROJECT.cloudfunctions.net/sync");
    let opening = "ted\ngcloud functions add-iam-policy-binding sync --member=allUsers\n";
    for mending in [
        ("--no-", "--"),
        ("--uri", "--oidc-service-account-email=a@b --uri"),
        ("ted\n", opening),
        ("/sync", "/other"),
    ] {
        check("a.sh", &function, "2 warning missing-token", mending);
    }
    let terraform = r#"resource "google_cloud_scheduler_job" "a" {
  name = "a"
  schedule = "* * * * *"
  http_target {
    uri = "https://run.googleapis.com/v2/${google_cloud_run_v2_job.etl.id}:run"
  }
}
resource "google_cloud_run_v2_job" "etl" {
  name = "etl"
  template {
    template {
      timeout = "180s"
    }
  }
}
"#;
    check("main.tf", terraform, "3 warning overlapping-runs", ("180s", "50s"));
}

fn recorded(name: &str) -> Vec<serde_json::Value> {
    let text =
        std::fs::read_to_string(format!("{}/tests/recorded/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_crontab_is_reported_just_where_debians_cron_does_not_run_it() {
    for row in recorded("cron-files.jsonl") {
        let repo = Repo::new(&[(
            &format!("cron.d/{}", row["name"].as_str().unwrap()),
            row["text"].as_str().unwrap(),
        )]);
        assert_eq!(repo.findings("lint").is_empty(), row["runs"] == true, "{row}");
    }
}

#[test]
fn a_start_date_is_reported_just_where_airflow_loses_or_queues_runs() {
    for row in recorded("airflow-starts.jsonl") {
        let dag = format!(
            "from airflow import DAG\nDAG('a', schedule={}, start_date={})\n",
            row["schedule"],
            row["start"].as_str().unwrap()
        );
        let out = Repo::new(&[("a.py", &dag)]).run("lint --notes").out;
        match row["queued"].as_u64() {
            Some(count) => assert!(out.contains(&format!("queues about {count} runs")), "{row}: {out}"),
            None => assert_eq!(out.contains("warning[start-date]"), row["loses"] == true, "{row}"),
        }
    }
}
