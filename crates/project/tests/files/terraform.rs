use std::time::Duration;

use cronvoy_core::job::{Field, Value};
use cronvoy_scan::Source;

use super::*;

#[test]
fn follows_expressions_to_their_literals() {
    let context = r#"
variable "plain" { default = "0 1 * * *" }
variable "required" {}
variable "blank" { default = "" }
variable "secret" {
  default   = "0 1 * * *"
  sensitive = true
}
variable "settings" {
  type    = object({ at = optional(string, "0 2 * * *") })
  default = {}
}
locals {
  hour  = 3
  table = { dev = "0 4 * * *", prod = "0 5 * * *" }
  twice = { a = "0 6 * * *", "a" = "0 7 * * *", a = "0 8 * * *" }
  loop  = local.loop
}
"#;
    let table: &[(&str, &[&str])] = &[
        ("var.plain", &["0 1 * * *"]),
        (r#""${var.plain}""#, &["0 1 * * *"]),
        ("var.settings.at", &["0 2 * * *"]),
        (r#""0 ${local.hour} * * *""#, &["0 3 * * *"]),
        (r#"format("*/%d * * * *", local.hour + 2)"#, &["*/5 * * * *"]),
        (r#"format("every day %02d:00", local.hour)"#, &["every day 03:00"]),
        (r#"lookup(local.table, "test", local.table["dev"])"#, &["0 4 * * *"]),
        ("try(local.table.test, local.table.prod)", &["0 5 * * *"]),
        ("coalesce(var.blank, var.plain)", &["0 1 * * *"]),
        (r#"join(" ", [0, local.hour, "*", "*", "*"])"#, &["0 3 * * *"]),
        ("local.hour > 5 ? local.table.dev : local.table.prod", &["0 5 * * *"]),
        (r#""${tonumber("05")} ${1e1} * * *""#, &["5 10 * * *"]),
        ("local.twice.a", &["0 8 * * *"]),
        ("var.required ? local.table.dev : local.table.prod", &["0 4 * * *", "0 5 * * *"]),
        ("local.table[var.required]", &["0 4 * * *", "0 5 * * *"]),
        ("merge(local.table, var.required).dev", &["?"]),
        ("try(var.required.at, var.plain)", &["?"]),
        (r#""0 ${var.required} * * *""#, &["?"]),
        ("var.blank", &["?"]),
        ("var.secret", &["?"]),
        ("local.loop", &["?"]),
        (r#"file("schedule.txt")"#, &["?"]),
    ];
    for (expression, expected) in table {
        let text = resource(&format!("schedule = {expression}")) + context;
        assert_eq!(schedules("main.tf", &text), *expected, "{expression}");
    }
}

#[test]
fn makes_a_job_for_each_instance() {
    let jobs =
        "locals {\n  jobs = { a = { at = \"0 1 * * *\" }, b = { at = \"0 2 * * *\", off = true } }\n}\n";
    let table: &[(&str, &[&str])] = &[
        ("for_each = local.jobs\nschedule = each.value.at", &["0 1 * * *", "0 2 * * *"]),
        (
            "for_each = { for k, v in local.jobs : k => v if !try(v.off, false) }\nschedule = each.value.at",
            &["0 1 * * *"],
        ),
        ("for_each = toset([\"b\"])\nschedule = local.jobs[each.key].at", &["0 2 * * *"]),
        ("count = 2\nschedule = \"0 ${count.index} * * *\"", &["0 0 * * *", "0 1 * * *"]),
        ("for_each = data.x.y.z\nschedule = each.value", &["?"]),
        ("for_each = {}\nschedule = each.value", &[]),
    ];
    for (lines, expected) in table {
        assert_eq!(schedules("main.tf", &(resource(lines) + jobs)), *expected, "{lines}");
    }
}

#[test]
fn checks_only_the_schedule_of_a_switched_off_job() {
    let text = resource("count = 0\nschedule = \"0 22-2 * * *\"\nhttp_target {\nuri = \"\"\n}");
    assert!(unit(&[("main.tf", &text)]).scan(now()).jobs[0].inactive);
    assert_eq!(findings("main.tf", &text), ["error wrapped-range: 22-2"]);
}

#[test]
fn points_at_a_literal_that_is_renamed_on_its_way_into_a_module() {
    let module = resource("schedule = var.when") + "variable \"when\" {}\n";
    let root =
        "variable \"cadence\" {}\nmodule \"a\" {\n  source = \"../modules/job\"\n  when = var.cadence\n}\n";
    let files = [
        ("modules/job/main.tf", &*module),
        ("prod/main.tf", root),
        ("prod/terraform.tfvars", "\ncadence = \"0 22-2 * * *\"\n"),
    ];
    let [diagnostic] = &report(&files).diagnostics[..] else { panic!() };
    let place = diagnostic.place.as_ref().unwrap();
    assert!(place.path().ends_with("prod/terraform.tfvars"));
    assert_eq!((place.start().line, place.start().column, place.text()), (2, 14, "22-2"));
}

#[test]
fn checks_each_environment_or_the_chosen_one() {
    let main = resource("schedule = var.at") + "variable \"at\" {}\n";
    let (dev, prod) = ("at = \"0 1 * * *\"", r#"{"at": "0 2 * * *"}"#);
    let files = [
        ("main.tf", &*main),
        ("env/dev.tfvars", dev),
        ("prod.tfvars.json", prod),
        ("backend.tfvars", "bucket = \"b\""),
    ];
    assert_eq!(schedules_in(&files), ["0 1 * * *", "0 2 * * *"]);
    let chosen =
        Unit { chosen: vec![Source::new("/repo/env/dev.tfvars", dev)], ..unit(&files) }.scan(now()).jobs;
    assert_eq!(chosen.iter().map(|found| found.job.schedule.text()).collect::<Vec<_>>(), [Some("0 1 * * *")]);
}

#[test]
fn loads_variable_files_in_terraforms_order() {
    let main = resource("schedule = var.at") + "variable \"at\" { default = \"0 1 * * *\" }\n";
    let files = [
        ("main.tf", &*main),
        ("terraform.tfvars", "at = \"0 2 * * *\""),
        ("a.auto.tfvars", "at = \"0 3 * * *\""),
    ];
    assert_eq!(schedules_in(&files[..2]), ["0 2 * * *"]);
    assert_eq!(schedules_in(&files), ["0 3 * * *"]);
    assert_eq!(schedules_in(&[files[0], ("terraform.tfvars", "at = ")]), ["?"]);
}

#[test]
fn modules_that_call_each_other_end() {
    let a = resource("schedule = \"0 1 * * *\"") + "module \"b\" { source = \"../b\" }\n";
    assert_eq!(
        schedules_in(&[("a/main.tf", &a), ("b/main.tf", "module \"a\" { source = \"../a\" }\n")]),
        ["0 1 * * *"]
    );
}

#[test]
fn reads_the_whole_job() {
    let text = resource(
        r#"schedule = "0 9 * * *"
  region = "us-central1"
  paused = true
  attempt_deadline = "320s"
  dynamic "retry_config" {
    for_each = [2]
    content { retry_count = retry_config.value }
  }
  http_target {
    uri     = "https://example.com"
    headers = { "Content-Type" = "application/json" }
    body    = base64encode(jsonencode({ n = 1, a = "<b>" }))
    oidc_token { service_account_email = google_service_account.caller.email }
  }"#,
    );
    let job = only_job("main.tf", &text);
    assert_eq!((&job.paused, &job.retry_count), (&Value::Given(true), &Value::Given(2)));
    assert_eq!(job.deadline, Value::Given(Duration::from_secs(320)));
    assert_eq!(job.body, Value::Given(br#"{"a":"\u003cb\u003e","n":1}"#.to_vec().into()));
    assert_eq!(job.headers.get("content-type"), Value::from("application/json"));
    assert!(job.has_token() && job.oidc_account.is_unresolved() && job.audience.is_absent());
}

#[test]
fn reads_a_scheduled_query_with_a_heredoc() {
    let text = r#"resource "google_bigquery_data_transfer_config" "daily" {
  display_name   = "daily"
  data_source_id = "scheduled_query"
  schedule       = "every day 06:03"
  params = {
    destination_table_name_template = "t$${run_date}"
    query = <<-SQL
      SELECT 1
        FROM t
    SQL
  }
}
"#;
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let found = scan("main.tf", &text).jobs.remove(0);
        assert_eq!(found.job.sql, Value::from("SELECT 1\n  FROM t\n"));
        assert_eq!(found.job.table, Value::from("t${run_date}"));
        assert_eq!(found.place_of(Field::Sql, Some(11..15)).unwrap().text(), "FROM");
    }
}

#[test]
fn reports_values_that_the_api_cannot_read() {
    let text = resource(
        "schedule = \"0 9 * * *\"\nattempt_deadline = \"5m\"\npubsub_target {\ntopic_name = x.y.id\ndata = \"{}\"\n}",
    );
    assert_eq!(findings("main.tf", &text), ["error bad-value: {}", "error bad-value: 5m"]);
}

#[test]
fn leaves_other_resources_and_broken_files_without_jobs_alone() {
    assert_eq!(
        schedules("main.tf", "resource \"google_dataplex_task\" \"t\" {\n  schedule = \"x\"\n}\n"),
        NONE
    );
    assert_eq!(findings("main.tf", "resource \"google_storage_bucket\" {{{"), NONE);
    assert_eq!(findings("main.tf", &resource("schedule = \"0 9")).len(), 1);
}

#[test]
fn reads_a_file_of_several_chunks() {
    let heredoc = "schedule = \"0 1 * * *\"\ndescription = <<E\nresource \"a\" \"b\" {\nE";
    assert_eq!(schedules("main.tf", &resource(heredoc).repeat(2500)).len(), 2500);
}
