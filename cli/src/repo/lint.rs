//! `cronvoy lint`.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use chrono::{DateTime, Utc};
use cronvoy_core::finding::Severity;
use cronvoy_core::words;
use cronvoy_scan::{Diagnostic, Linter, Report, Settings, Skipped, Unit};

use super::files::{self, shown};
use super::{Workspace, annotations, count, one_line, snippets, write_out};
use crate::Outcome;
use crate::deployed::{Deployed, Sources};
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  cronvoy lint
  cronvoy lint infra --var-file infra/prod.tfvars --fix
  cronvoy lint --deployed --location us-central1";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// Apply the fixes that have only one reading
    #[arg(long)]
    fix: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Also show notes: what is worth knowing, but no mistake
    #[arg(long)]
    notes: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    Sarif,
}

/// What became of one unit.
#[derive(Default)]
struct Done {
    report: Report,
    edits: usize,
    changed_files: Vec<String>,
    failure: Option<anyhow::Error>,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    let loaded = args.sources.load_checked()?;
    let workspace = match &loaded.inputs {
        Some(inputs) => Workspace::open(inputs)?,
        None => Workspace::without_files(args.sources.inputs.config.as_deref())?,
    };

    let settings = Settings { notes: args.notes, ..workspace.settings().clone() };
    let linter = Linter { settings: &settings, selection: &workspace, now };
    let mut all = Done { report: lint_deployed(loaded.deployed(), &settings, now), ..Done::default() };
    let results = workspace.each_unit(|unit| {
        if args.fix { fix(&linter, unit) } else { Done { report: linter.lint(unit), ..Done::default() } }
    });
    for done in results {
        all.report.absorb(done.report);
        all.edits += done.edits;
        all.changed_files.extend(done.changed_files);
        if let Some(earlier) = done.failure.and_then(|failure| all.failure.replace(failure)) {
            terminal::error(&format!("{earlier:#}"));
        }
    }
    if !all.changed_files.is_empty() {
        all.changed_files.sort();
        let files = one_line(&all.changed_files.join(", "));
        terminal::remark(&format!("Made {} in {files}.\n", count(all.edits, "edit")));
    }
    let outcome = print(all.report, args)?;
    all.failure.map_or(Ok(outcome), Err)
}

fn lint_deployed(jobs: &[Deployed], settings: &Settings, now: DateTime<Utc>) -> Report {
    let diagnostics = jobs.iter().flat_map(|Deployed { job, resource, .. }| {
        // A transfer's resource name ends in an id that nobody knows it by.
        let name = job
            .name
            .text()
            .filter(|_| job.is_transfer())
            .map_or(resource.clone(), |name| format!("{name} ({resource})"));
        settings
            .judge(job, now)
            .into_iter()
            .map(move |finding| Diagnostic { job: Some(name.clone()), ..Diagnostic::new(finding, None) })
    });
    let checked = jobs.iter().filter(|deployed| deployed.job.schedule.given().is_some()).count();
    let mut report = Report { diagnostics: diagnostics.collect(), checked, ..Report::default() };
    jobs.iter()
        .filter(|_| !report.diagnostics.is_empty())
        .for_each(|deployed| report.secrets.add_job(&deployed.job));
    report
}

fn fix(linter: &Linter, unit: &Unit) -> Done {
    let fixed = linter.fix(unit);
    let before = unit.sources.iter().chain(&unit.chosen);
    let mut changed_files = Vec::new();
    for (old, new) in before.zip(fixed.unit.sources.iter().chain(&fixed.unit.chosen)) {
        if Arc::ptr_eq(old, new) || changed_files.contains(&shown(&old.path)) {
            continue;
        }
        if let Err(failure) = files::rewrite(old, &new.text) {
            return Done {
                report: linter.lint(unit),
                edits: changed_files.len(),
                changed_files,
                failure: Some(failure),
            };
        }
        changed_files.push(shown(&old.path));
    }
    Done { report: fixed.report, edits: fixed.edits, changed_files, failure: None }
}

/// Prints the findings and the summary, and decides the exit status.
fn print(mut report: Report, args: &Args) -> Result<Outcome> {
    fn order(diagnostic: &Diagnostic) -> impl Ord {
        let place = diagnostic.place.as_ref().map(|place| (place.path().as_os_str(), place.span.start));
        (place, &diagnostic.job, diagnostic.finding.rule, &diagnostic.finding.message)
    }
    report.diagnostics.sort_unstable_by(|a, b| order(a).cmp(&order(b)));
    report.diagnostics.dedup_by(|a, b| order(a) == order(b));
    report.hide_secrets();
    write_out(|out| match args.format {
        Format::Text => snippets::write(out, &report.diagnostics, &report.secrets),
        Format::Json => annotations::json(out, &report.diagnostics),
        Format::Github => annotations::github(out, &report.diagnostics),
        Format::Sarif => annotations::sarif(out, &report.diagnostics),
    })?;
    name_skipped(&report.skipped);
    terminal::remark(&summary(&report));
    let failing = if args.strict { Severity::Warning } else { Severity::Error };
    let fails = report.diagnostics.iter().any(|diagnostic| diagnostic.finding.severity >= failing);
    Ok(if fails { Outcome::Failed } else { Outcome::Done })
}

pub fn name_skipped(skipped: &[Skipped]) {
    let lines: BTreeSet<String> = skipped
        .iter()
        .map(|file| format!("Not checked: {}, as {}.", shown(&file.path), file.reason))
        .collect();
    lines.iter().for_each(|line| terminal::remark(&format!("{}\n", one_line(line))));
}

/// For a result that would pass for whole without the jobs of a file.
pub fn require_all_read(skipped: &[Skipped]) -> Result<()> {
    name_skipped(skipped);
    anyhow::ensure!(
        skipped.is_empty(),
        "not every file could be read, so this is not the whole picture; mend it, or exclude it in cronvoy.toml"
    );
    Ok(())
}

fn summary(report: &Report) -> String {
    let tally = |severity: Severity| {
        let found =
            report.diagnostics.iter().filter(|diagnostic| diagnostic.finding.severity == severity).count();
        (found > 0).then(|| count(found, severity.id()))
    };
    let tallies: Vec<String> =
        [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(tally).collect();
    let mut summary = match (report.checked + report.unchecked, tallies.is_empty()) {
        (0, true) => "No schedules found.".to_owned(),
        (_, true) if report.checked == 0 => "No schedules checked.".to_owned(),
        (_, true) => format!("Checked {}: no problems.", count(report.checked, "schedule")),
        (_, false) => format!("Checked {}: {}.", count(report.checked, "schedule"), tallies.join(", ")),
    };
    let fixable = report.diagnostics.iter().filter(|diagnostic| diagnostic.edit().is_some()).count();
    if fixable > 0 {
        summary += &format!(" --fix can mend {}.", words::grouped(fixable as u64));
    }
    if report.unchecked > 0 {
        summary += &format!(
            " {} not checked, as the source doesn't give the value (see `cronvoy list`).",
            count(report.unchecked, "schedule")
        );
    }
    let skipped: BTreeSet<_> = report.skipped.iter().map(|file| &file.path).collect();
    if !skipped.is_empty() {
        summary += &format!(" {} not checked.", count(skipped.len(), "file"));
    }
    summary + "\n"
}
