//! Lints a whole workspace and deployed jobs, and writes the fixes.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use cronvoy_scan::{Source, Unit};

use crate::deployed::{Deployed, health};
use crate::files;
use crate::lint::{Diagnostic, Linter, Report};
use crate::settings::Settings;
use crate::workspace::Workspace;

/// What a run found and did.
#[derive(Default)]
pub struct Done {
    pub report: Report,
    pub edits: usize,
    /// With their new text.
    pub changed_files: Vec<Arc<Source>>,
    /// The files that could not be written.
    pub failures: Vec<anyhow::Error>,
}

/// The findings are in order, without repeats and without secrets.
pub fn run(
    workspace: &Workspace,
    deployed: &[Deployed],
    settings: &Settings,
    fixes: bool,
    now: DateTime<Utc>,
) -> Done {
    let linter = Linter { settings, selection: workspace, now };
    let mut all = Done { report: lint_deployed(deployed, settings, now), ..Done::default() };
    let lint = |unit: &Unit| {
        if fixes { fix(&linter, unit) } else { Done { report: linter.lint(unit), ..Done::default() } }
    };
    for done in workspace.each_unit(lint) {
        all.report.absorb(done.report);
        all.edits += done.edits;
        all.changed_files.extend(done.changed_files);
        all.failures.extend(done.failures);
    }
    let claimed = std::mem::take(&mut all.report.claimed);
    for report in workspace.each_other_unit(claimed.into_iter(), &all.changed_files, |unit| linter.lint(unit))
    {
        all.report.absorb(report);
    }
    linter.across_units(&mut all.report);
    all.changed_files.sort_by(|a, b| a.path.cmp(&b.path));
    all.report.diagnostics.sort_unstable_by(|a, b| order(a).cmp(&order(b)));
    all.report.diagnostics.dedup_by(|a, b| order(a) == order(b));
    all.report.hide_secrets();
    all
}

fn order(diagnostic: &Diagnostic) -> impl Ord {
    let place = diagnostic.place.as_ref().map(|place| (place.path().as_os_str(), place.span.start));
    (place, &diagnostic.job, diagnostic.finding.rule.id(), &diagnostic.finding.message)
}

fn lint_deployed(jobs: &[Deployed], settings: &Settings, now: DateTime<Utc>) -> Report {
    let diagnostics = jobs.iter().flat_map(|deployed @ Deployed { job, resource, .. }| {
        // A transfer's resource name ends in an id that nobody knows it by.
        let name = job
            .name
            .text()
            .filter(|_| job.is_transfer())
            .map_or(resource.clone(), |name| format!("{name} ({resource})"));
        settings
            .judge(job, now)
            .into_iter()
            .chain(health::check(deployed, now).and_then(|finding| settings.weigh(finding)))
            .map(move |finding| Diagnostic { job: Some(name.clone()), ..Diagnostic::new(finding, None) })
    });
    let checked = jobs.iter().filter(|deployed| deployed.job.schedule.given().is_some()).count();
    let mut report = Report { diagnostics: diagnostics.collect(), checked, ..Report::default() };
    if !report.diagnostics.is_empty() {
        jobs.iter().for_each(|deployed| report.secrets.add_job(&deployed.job));
    }
    report
}

fn fix(linter: &Linter, unit: &Unit) -> Done {
    let fixed = linter.fix(unit);
    let before = unit.sources.iter().chain(&unit.chosen);
    let mut changed_files: Vec<Arc<Source>> = Vec::new();
    for (old, new) in before.zip(fixed.unit.sources.iter().chain(&fixed.unit.chosen)) {
        if Arc::ptr_eq(old, new) || changed_files.iter().any(|changed| changed.path == old.path) {
            continue;
        }
        if let Err(failure) = files::rewrite(old, &new.text) {
            return Done {
                report: linter.lint(unit),
                edits: changed_files.len(),
                changed_files,
                failures: vec![failure],
            };
        }
        changed_files.push(new.clone());
    }
    Done { report: fixed.report, edits: fixed.edits, changed_files, failures: Vec::new() }
}
