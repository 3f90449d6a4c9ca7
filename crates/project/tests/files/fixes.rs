use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn every_reader_fixes_its_literal_and_no_other_byte() {
    for (name, template) in templates().into_iter().filter(|(name, _)| *name != "crontab") {
        let with =
            |schedule| format!("\u{feff}{}", template.replace("SCHEDULE", schedule).replace('\n', "\r\n"));
        assert_eq!(fixed(name, &with("0 22-2 * * *")), with("0 0-2,22-23 * * *"), "{name}");
    }
}

#[test]
fn quotes_and_respells_in_turn() {
    let table = [
        ("--schedule 0 22-1 * * * --timezone UTC", "--schedule \"0 0-1,22-23 * * *\" --time-zone UTC"),
        ("--schedule=@daily", "--schedule=\"0 0 * * *\""),
        ("--schedule=$S", "--schedule=\"$S\""),
        ("--schedule=‘every 1 minute’", "--schedule='every 1 minutes'"),
    ];
    for (before, after) in table {
        let script = |flags| format!("S='0 9 * * *'\n{CREATE} {flags}\n");
        assert_eq!(fixed("a.sh", &script(before)), script(after));
    }
    assert_eq!(
        fixed("cron.yaml", "cron:\n- url: /a\n  schedule: 0 19 * * *\n"),
        "cron:\n- url: /a\n  schedule: every day 19:00\n"
    );
}

#[test]
fn leaves_what_could_change_the_runs() {
    let flags = [
        "--schedule='5/15 * * * *'",
        "--schedule='every monday'",
        "--schedule='0 8 * * * Asia/Tokyo'",
        "--schedule='0 9 * * *' --time-zone=EST",
    ];
    for flags in flags {
        let script = format!("{CREATE} {flags}\n");
        assert_ne!(findings("a.sh", &script), NONE, "{flags}");
        assert_eq!(fixed("a.sh", &script), script);
    }
}

#[test]
fn leaves_a_literal_that_the_fix_does_not_suit_everywhere() {
    let query = "bq query --schedule=\"$S\" 'SELECT 1'\n";
    let scripts = [
        format!("S='3 19 * * *'\n{query}{CREATE} --schedule=\"$S\"\n"),
        format!("S='3 19 * * *'\n{query}{CREATE} --schedule=\"$S $UNKNOWN\"\n"),
        format!("H=19\nS=\"3 $H * * *\"\n{query}"),
        format!("R=22-2\n{CREATE} --schedule=\"0 $R * * *\"\n{CREATE} --schedule=\"$R * * * *\"\n"),
        format!("R=22-2\n{CREATE} --schedule=\"0 $R * * *\" --description=\"hours $R\"\n"),
    ];
    for script in scripts {
        assert!(findings("a.sh", &script).iter().any(|finding| finding.starts_with("error")), "{script}");
        assert_eq!(fixed("a.sh", &script), script);
    }
}

#[test]
fn an_edit_that_breaks_the_file_is_dropped_and_the_others_stay() {
    // In a YAML flow list, the comma that the first fix brings would start a new item.
    let text = "on:\n  schedule: [{cron: 0 22-2 * * *}, {cron: '0 23-1 * * *'}]\n";
    assert_eq!(fixed("ci.yml", text), text.replace("23-1", "0-1,23"));
}

#[test]
fn fixes_a_literal_in_another_file() {
    let main = resource("schedule = \"0 ${var.hours} * * *\"") + "variable \"hours\" {}\n";
    let files = [("main.tf", &*main), ("a.tfvars", "hours = \"23-1\""), ("b.tfvars", "hours = \"1-3\"")];
    assert_eq!(fixed_files(&files), [&*main, "hours = \"0-1,23\"", "hours = \"1-3\""]);
}

fn any_schedule() -> impl Strategy<Value = String> {
    let field = |top: u32| {
        (0..=top, 0..=top, 0..6).prop_map(|(a, b, form)| match form {
            0 => "*".to_owned(),
            1 => format!("{a}-{b}"),
            2 => format!("{a}, {b}"),
            3 => format!("{a}/{b}"),
            _ => a.to_string(),
        })
    };
    prop_oneof![
        (field(59), field(23), field(7))
            .prop_map(|(minute, hour, weekday)| format!("{minute} {hour} * * {weekday}")),
        "@(daily|hourly|weekly)|(e|E)very (1|5|90) (minute|minutes|hour)|every (day|Monday|weekday) (at )?(7am|09:30)",
    ]
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn fixes_converge_keep_the_file_readable_and_keep_the_runs(
        (name, template) in prop::sample::select(templates()),
        schedule in any_schedule(),
    ) {
        let before = template.replace("SCHEDULE", &schedule);
        prop_assume!(Unit::of_text(name, &before).is_some());
        let after = fixed(name, &before);
        prop_assert_eq!(&fixed(name, &after), &after);
        prop_assert!(report(&[(name, &after)]).skipped.is_empty());
        let (old, new) = (only_job(name, &before), only_job(name, &after));
        if after != before {
            prop_assert_eq!(&after, &template.replace("SCHEDULE", new.schedule.text().unwrap()));
            let runs = |job: &Job| cronvoy_core::schedule::parse::parse(job.schedule.text().unwrap(), job.service).unwrap().schedule;
            let is_calendar = |job: &Job| matches!(runs(job), cronvoy_core::schedule::Schedule::Calendars(_));
            prop_assert!(runs(&old) == runs(&new) || is_calendar(&old) != is_calendar(&new));
        }
    }
}

#[test]
fn leaves_a_variable_that_another_kind_of_resource_may_use() {
    let text = r#"variable "at" { default = "0 19 * * *" }
resource "google_bigquery_data_transfer_config" "query" {
  schedule = var.at
}
resource "google_dataform_repository_workflow_config" "flow" {
  cron_schedule = var.at
}
"#;
    assert_eq!(fixed("main.tf", text), text);
    assert!(fixed("main.tf", &text.replace("cron_schedule = var.at", "")).contains("every day 19:00"));
}
