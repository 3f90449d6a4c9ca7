//! `cronvoy lint`.

use std::collections::BTreeSet;

use anyhow::Result;
use chrono::{DateTime, Utc};
use cronvoy_core::rules::Severity;
use cronvoy_core::schedule::words;
use cronvoy_project::check;
use cronvoy_project::files::shown;
use cronvoy_project::lint::Report;
use cronvoy_project::settings::Settings;
use cronvoy_project::workspace::Workspace;

use super::Outcome;
use super::sources::Sources;
use crate::output::{annotations, count, name_skipped, one_line, snippets, terminal, write_out};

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

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    let loaded = args.sources.load_checked()?;
    let workspace = match &loaded.inputs {
        Some(inputs) => inputs.open()?,
        None => Workspace::without_files(args.sources.inputs.config.as_deref())?,
    };

    let settings = Settings { notes: args.notes, ..workspace.settings().clone() };
    let mut all = check::run(&workspace, loaded.deployed(), &settings, args.fix, now);
    let last_failure = all.failures.pop();
    all.failures.iter().for_each(|failure| terminal::error(&format!("{failure:#}")));
    if !all.changed_files.is_empty() {
        let names: Vec<String> = all.changed_files.iter().map(|source| shown(&source.path)).collect();
        let files = one_line(&names.join(", "));
        terminal::remark(&format!("Made {} in {files}.\n", count(all.edits, "edit")));
    }
    let outcome = print(all.report, args)?;
    last_failure.map_or(Ok(outcome), Err)
}

/// Prints the findings and the summary, and decides the exit status.
fn print(report: Report, args: &Args) -> Result<Outcome> {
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

fn summary(report: &Report) -> String {
    let tally = |severity: Severity| {
        let placed =
            report.diagnostics.iter().filter(|diagnostic| diagnostic.finding.severity == severity).count();
        (placed > 0).then(|| count(placed, severity.id()))
    };
    let tallies: Vec<String> =
        [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(tally).collect();
    let checked = match report.partly_checked {
        0 => count(report.checked, "schedule"),
        some => format!(
            "{} fully, and {} of an unknown service in part",
            count(report.checked, "schedule"),
            words::grouped(some as u64)
        ),
    };
    let mut summary = match (report.checked + report.partly_checked + report.unchecked, tallies.is_empty()) {
        (0, true) => "No schedules found.".to_owned(),
        (_, true) if report.checked + report.partly_checked == 0 => "No schedules checked.".to_owned(),
        (_, true) => format!("Checked {}: no problems.", checked),
        (_, false) => format!("Checked {}: {}.", checked, tallies.join(", ")),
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
