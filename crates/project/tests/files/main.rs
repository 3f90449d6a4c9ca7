//! The readers, the source rules and the fixer, on files held in memory.

mod against_bash;
mod branches;
mod code;
mod commands;
mod crontab;
mod fixes;
mod limits;
mod other_programs;
mod round_trip;
mod saved_files;
mod shell;
mod terraform;
mod vetoes;
mod yaml;

use cronvoy_core::job::Job;
use cronvoy_project::lint::{Everything, Linter, Report};
use cronvoy_project::settings::Settings;
use cronvoy_scan::{FileKind, Source, Unit};

/// One file, or several Terraform files.
fn unit(files: &[(&str, &str)]) -> Unit {
    match files {
        [(name, text)] => Unit::of_text(name, text).unwrap_or_else(|| panic!("{name} is passed over")),
        _ => {
            let sources = files.iter().map(|(name, text)| Source::new(format!("/repo/{name}"), *text));
            Unit {
                choice: Default::default(),
                kind: FileKind::Terraform,
                sources: sources.collect(),
                chosen: Vec::new(),
                data_files: None,
                claimed: Vec::new(),
            }
        }
    }
}

fn now() -> chrono::DateTime<chrono::Utc> {
    "2027-01-02T00:00:00Z".parse().unwrap()
}

fn scan(name: &str, text: &str) -> cronvoy_scan::Scan {
    Unit::of_text(name, text).map(|unit| unit.scan(now()).as_written()).unwrap_or_default()
}

fn with_linter<T>(work: impl FnOnce(Linter) -> T) -> T {
    work(Linter { settings: &Settings::default(), selection: &Everything, now: now() })
}

fn report(files: &[(&str, &str)]) -> Report {
    with_linter(|linter| linter.lint(&unit(files)))
}

/// Each job's schedule, with `?` for one that is not known.
fn schedules_in(files: &[(&str, &str)]) -> Vec<String> {
    unit(files)
        .scan(now())
        .jobs
        .iter()
        .map(|found| found.job.schedule.text().unwrap_or("?").to_owned())
        .collect()
}

fn schedules(name: &str, text: &str) -> Vec<String> {
    let jobs = scan(name, text).jobs;
    jobs.iter().map(|found| found.job.schedule.text().unwrap_or("?").to_owned()).collect()
}

fn only_job(name: &str, text: &str) -> Job {
    let mut jobs = scan(name, text).jobs;
    assert_eq!(jobs.len(), 1, "{text}");
    jobs.remove(0).job
}

/// Each finding as `severity rule: the underlined text`.
fn findings(name: &str, text: &str) -> Vec<String> {
    let describe = |diagnostic: &cronvoy_project::lint::Diagnostic| {
        let (finding, place) = (&diagnostic.finding, diagnostic.place.as_ref().unwrap());
        format!("{} {}: {}", finding.severity.id(), finding.rule.id(), place.text())
    };
    report(&[(name, text)]).diagnostics.iter().map(describe).collect()
}

fn fixed_files(files: &[(&str, &str)]) -> Vec<String> {
    let fixed = with_linter(|linter| linter.fix(&unit(files)));
    fixed.unit.sources.iter().map(|source| source.text.clone()).collect()
}

fn fixed(name: &str, text: &str) -> String {
    fixed_files(&[(name, text)]).remove(0)
}

const NONE: [&str; 0] = [];
const CREATE: &str = "gcloud scheduler jobs create http job --uri=https://example.com";

/// A Terraform job with the given lines in it.
fn resource(lines: &str) -> String {
    format!("resource \"google_cloud_scheduler_job\" \"job\" {{\n  name = \"job\"\n  {lines}\n}}\n")
}

/// A file for each reader, with `SCHEDULE` where the schedule goes and text before it that is not ASCII.
fn templates() -> Vec<(&'static str, String)> {
    let command = format!("{CREATE} --description='été' \\\n  --description='é' --schedule=\"SCHEDULE\"");
    let indented = command.replace('\n', "\n          ");
    vec![
        ("main.tf", resource("/* é */ schedule = \"SCHEDULE\" # é")),
        ("locals.tf", resource("schedule = \"${local.é}\"") + "locals {\n  é = \"SCHEDULE\"\n}\n"),
        ("deploy.sh", format!("# é\n{command}\n")),
        ("variable.sh", format!("A=é S=${{S:-'SCHEDULE'}}\n{CREATE} --schedule \"$S\"\n")),
        ("Makefile", format!("# é\nS ?= SCHEDULE\nall:\n\t@{CREATE} \\\n\t  --schedule='$(S)'\n")),
        ("README.md", format!("# É\n\n```sh\n{command}\n```\n")),
        ("steps.yml", format!("name: é\njobs:\n  a:\n    steps:\n      - run: |\n          {indented}\n")),
        ("build.yaml", "steps:\n- name: gcr.io/cloud-builders/gcloud\n  args: [scheduler, jobs, create, http, j, --uri=https://example.com, --description=é, \"--schedule=SCHEDULE\"] # é\n".to_owned()),
        ("job.yaml", "# é\napiVersion: batch/v1\nkind: CronJob\nspec: {é: 1, schedule: \"SCHEDULE\"} # é\n".to_owned()),
        ("ci.yml", "name: é\non:\n  schedule:\n    - cron: 'SCHEDULE' # é\n".to_owned()),
        ("crontab", "# é\nSCHEDULE /bin/echo é\n".to_owned()),
        ("index.ts", "import {onSchedule} from 'firebase-functions/v2/scheduler';\nexport const é = onSchedule('SCHEDULE', f);\n".to_owned()),
        ("main.py", "from firebase_functions import scheduler_fn\n@scheduler_fn.on_schedule(é=1, schedule='SCHEDULE')\ndef f(event): pass\n".to_owned()),
    ]
}
