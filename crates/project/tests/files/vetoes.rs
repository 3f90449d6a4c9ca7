//! `--fix` edits only what it wholly understands.

use super::*;

const QUERY: &str = "resource \"google_bigquery_data_transfer_config\" \"q\" {\n  schedule = var.at\n}\nvariable \"at\" { default = \"7 3 * * *\" }\n";
const FUNCTION: &str = "import {onSchedule} from 'firebase-functions/v2/scheduler';\nconst AT = '0 22-2 * * *';\nexport const f = onSchedule(AT, g);\n";
const WORKFLOW: &str = "on:\n  schedule:\n    - cron: '0 22-2 * * *'\njobs:\n  a:\n";
const SCRIPT: &str = "WHEN=\"7 3 * * *\"\nbq query --display_name=q --schedule=\"$WHEN\" 'SELECT 1'\n";

#[test]
fn leaves_a_value_that_has_another_use() {
    let table = [
        ("a.sh", SCRIPT, "kubectl create cronjob a --schedule=\"$WHEN\"", "another use"),
        ("a.sh", SCRIPT, "export WHEN", "another use"),
        ("a.sh", SCRIPT, "set -ea", "another use"),
        ("a.sh", SCRIPT, "echo \"$WHEN job\" | crontab -", "another use"),
        ("a.tf", QUERY, "module \"m\" {\n  source = \"a/b/c\"\n  when = var.at\n}", "uses it too"),
        ("a.tf", QUERY, "locals { a = sha1(var.at) }\noutput \"a\" { value = local.a }", "uses it too"),
        ("a.tf", QUERY, "output \"a\" { value = \"%{ if true }${var.at}%{ endif }\" }", "uses it too"),
        (
            "a.tf",
            QUERY,
            "output \"a\" { value = google_bigquery_data_transfer_config.q.schedule }",
            "uses it too",
        ),
        ("a.ts", FUNCTION, "cron.schedule(AT, h);", "another use"),
        ("a.yml", WORKFLOW, "    if: github.event.schedule == '0 22-2 * * *'", "github.event.schedule"),
    ];
    for (name, text, other_use, reason) in table {
        assert_ne!(fixed(name, text), text, "{text}");
        let shared = format!("{text}{other_use}\n");
        assert_eq!(fixed(name, &shared), shared);
        let reasons: Vec<_> = report(&[(name, &shared)])
            .diagnostics
            .into_iter()
            .filter_map(|found| found.mending?.err())
            .collect();
        assert!(reasons.iter().any(|given| given.contains(reason)), "{other_use}: {reasons:?}");
    }
}

#[test]
fn a_use_of_another_part_or_a_mention_is_no_obstacle() {
    let jobs = "variable \"jobs\" { default = { a = { at = \"0 22-2 * * *\", image = \"i\" } } }\n\
        resource \"google_cloud_run_v2_job\" \"run\" {\n  for_each = var.jobs\n  image = each.value.image\n}\n";
    let script = format!("{SCRIPT}# $WHEN is in UTC\necho \"Scheduled for $WHEN\"\n");
    for (name, text) in
        [("a.tf", resource("for_each = var.jobs\nschedule = each.value.at") + jobs), ("a.sh", script)]
    {
        assert_ne!(fixed(name, &text), text);
    }
}

#[test]
fn leaves_an_ambiguous_dialect_and_a_command_that_is_read_again() {
    let scripts = [
        format!("{CREATE} --schedule='0 0 9 ? * 1-5'\n"),
        format!("CMD=\"{CREATE} --schedule=@daily\"; $CMD\n"),
        format!("ssh host {CREATE} --schedule=@daily\n"),
        "cronvoy bq query q --schedule 'daily at 6:03am' --destination-table d.t --replace --sql 'SELECT 1'\n".to_owned(),
    ];
    for script in &scripts {
        assert_eq!(&fixed("a.sh", script), script);
    }
    assert_eq!(findings("a.sh", &scripts[3]), NONE);
    assert_eq!(schedules("a.sh", &scripts[3]), ["every day 06:03"]);
}
