use std::time::Duration;

use cronvoy_core::job::Value;

use super::*;

#[test]
fn reports_slips_in_gcloud_commands() {
    let table: &[(&str, &[&str])] = &[
        ("--schedule 0 9 * * * --quiet", &["error unquoted-schedule: 0 9 * * *"]),
        ("--schedule=every day 09:00", &["error unquoted-schedule: every day 09:00"]),
        ("--schedule=$KNOWN", &["error unquoted-schedule: $KNOWN"]),
        ("--schedule=$UNKNOWN", &["warning unquoted-schedule: $UNKNOWN"]),
        (r"--schedule=0\ 9\ \*\ \*\ \*", &[]),
        ("--schedule=“0 9 * * *”", &["error broken-command: “0 9 * * *”"]),
        ("--schedule=\"$KNOWN\" \\ \n --quiet", &["error broken-command:  "]),
        ("--schedule=\"$KNOWN\"\n --quiet\n --project=p", &["error broken-command: "]),
        ("--schedule=\"$KNOWN\" --timezone=UTC", &["error misspelt-flag: timezone"]),
        ("\u{a0}--schedule=\"$KNOWN\"", &["error broken-command: \u{a0}"]),
        ("--shedule=\"$KNOWN\"", &["error misspelt-flag: shedule"]),
        ("--schedule=\"$KNOWN\" --brand-new-flag x --no-user-output-enabled", &[]),
        ("--schedule=\"$KNOWN\" --topic=t", &["error wrong-flag: topic"]),
        ("--schedule=\"$KNOWN\" --headers=A=1 --headers=B=2", &["warning dropped-flag: headers"]),
        ("--schedule=\"$KNOWN\" --headers='Accept=a,b'", &["error bad-value: b"]),
        ("--schedule=\"$KNOWN\" --attempt-deadline=90", &["error bad-value: 90"]),
        ("$MORE_FLAGS", &[]),
    ];
    for (flags, expected) in table {
        assert_eq!(findings("a.sh", &format!("KNOWN='0 9 * * *'\n{CREATE} {flags}\n")), *expected, "{flags}");
    }
    assert_eq!(findings("a.zsh", &format!("S='0 9 * * *'\n{CREATE} --schedule=$S")), NONE);
}

#[test]
fn one_list_of_flags_does_not_suit_both_create_and_update() {
    let script = "flags=(j --schedule='0 9 * * *' --uri=https://example.com --headers=A=1)\n\
        gcloud scheduler jobs create http \"${flags[@]}\" || gcloud scheduler jobs update http \"${flags[@]}\"";
    assert_eq!(findings("a.sh", script), ["error wrong-flag: headers"]);
    assert_eq!(
        findings("a.sh", "gcloud scheduler jobs $VERB http j --schedule='0 9 * * *' --headers=A=1"),
        NONE
    );
}

#[test]
fn reads_the_whole_job() {
    let job = only_job(
        "a.sh",
        "gcloud --project=p scheduler jobs create http nightly --location europe-west1 --schedule '0 9 * * *' \
         --uri=https://example.com --http-method=put --headers='^;^Accept=a,b;X=c=d' --message-body='{}' --min-backoff=1m",
    );
    assert_eq!(
        [job.name.text(), job.project.text(), job.location.text()],
        [Some("nightly"), Some("p"), Some("europe-west1")]
    );
    assert_eq!((&job.min_backoff, &job.time_zone), (&Value::Given(Duration::from_secs(60)), &Value::Absent));
    assert_eq!((job.method.text(), &job.body), (Some("PUT"), &Value::Given(b"{}".to_vec().into())));
    assert_eq!([job.headers.get("Accept"), job.headers.get("X")], [Value::from("a,b"), Value::from("c=d")]);
}

#[test]
fn tells_a_name_in_capitals_from_a_blank_to_fill_in() {
    let name = |name: &str| only_job("a.sh", &format!("gcloud scheduler jobs update http {name}")).name;
    for real in ["ETL-nightly", "todo-reminder", "app__sync__prod"] {
        assert_eq!(name(real).text(), Some(real));
    }
    for blank in ["JOB_NAME", "your-job", "__JOB__"] {
        assert!(name(blank).is_unresolved());
    }
}

#[test]
fn a_later_pause_belongs_to_the_job() {
    let paused = |then: &str| only_job("a.sh", &format!("{CREATE} --schedule='0 9 * * *'\n{then}")).paused;
    assert_eq!(paused("gcloud scheduler jobs pause --location us-central1 job"), Value::Given(true));
    assert_eq!(paused("[ -n \"$OFF\" ] && gcloud scheduler jobs pause job"), Value::Unresolved);
    assert_eq!(paused("gcloud scheduler jobs pause other"), Value::Absent);
}

#[test]
fn an_update_leaves_unresolved_what_it_leaves_out() {
    let script = "gcloud scheduler jobs update pubsub j --topic=t --clear-time-zone";
    let found = scan("a.sh", script).jobs.remove(0);
    assert!(found.action != cronvoy_scan::Action::Defines && !found.is_unchecked());
    assert_eq!((&found.job.schedule, &found.job.time_zone), (&Value::Unresolved, &Value::Absent));
    assert_eq!((found.job.topic.text(), &found.job.body), (Some("t"), &Value::Unresolved));
}

#[test]
fn both_ways_to_schedule_a_query_give_the_same_job() {
    let common = "--location=EU --display_name=daily --schedule='every day 06:03'";
    let by_query = format!(
        "bq query {common} --nouse_legacy_sql --replace --destination_table=sales.daily 'SELECT \"a\"'"
    );
    let by_mk = format!(
        r#"bq mk --transfer_config {common} --data_source=scheduled_query --target_dataset=sales --params='{{
        "query": "SELECT \"a\"", "destination_table_name_template": "daily", "write_disposition": "WRITE_TRUNCATE"}}'"#
    );
    let job = only_job("a.sh", &by_query);
    assert_eq!(job.sql, Value::from("SELECT \"a\""));
    assert_eq!(job, only_job("a.sh", &by_mk));
}

#[test]
fn reports_slips_in_bq_commands() {
    let table: &[(&str, &[&str])] = &[
        ("query --label=a:b 'SELECT 1'", &["warning dropped-flag: label"]),
        ("query --service_account_name=a 'SELECT 1'", &["error wrong-flag: service_account_name"]),
        ("query --display-name=a 'SELECT 1'", &["error misspelt-flag: display-name"]),
        (
            r#"query --replace --destination_table='d.t_{run_time|"%Y.%m"}' 'SELECT 1'"#,
            &["error bad-value: ."],
        ),
        ("mk --transfer_config --params='{a}'", &["error bad-value: {a}"]),
        ("mk --transfer_config --params=PARAMETERS", &[]),
    ];
    for (arguments, expected) in table {
        let script = format!("bq {arguments} --schedule='every day 06:03'");
        assert_eq!(findings("a.sh", &script), *expected, "{arguments}");
    }
}

#[test]
fn the_apis_name_for_a_flag_is_respelled() {
    let script = "gcloud scheduler jobs update http a --retry-count=3\n";
    assert_eq!(fixed("deploy.sh", script), script.replace("retry-count", "max-retry-attempts"));
}
