//! Runs the rules on a unit's jobs, and puts each finding at its place.

mod comments;
mod duplicates;
mod fix;
mod ignores;
mod secret_spans;
mod vetoes;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use cronvoy_core::job::Field;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::rules::{Finding, Rule, Severity};
use cronvoy_core::schedule::Span;
use cronvoy_scan::{FileKind, Place, PlacedJob, Problem, Scan, Skipped, Source, Unit};
use fix::Proposal;
pub use fix::{Edit, Fixed};
use ignores::Ignores;
use vetoes::Vetoes;

use crate::settings::Settings;

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub finding: Finding,
    /// `None` for a job that has no source file.
    pub place: Option<Place>,
    /// The job's name.
    pub job: Option<String>,
    /// Where the job is defined.
    pub defined_at: Option<Place>,
    /// The parts of the place's first line where credentials are kept, which are not to be shown.
    pub secret_parts: Vec<Span>,
    /// For a finding with a safe fix: what `--fix` would do, or why it leaves this alone.
    pub mending: Option<Result<Edit, String>>,
}

impl Diagnostic {
    pub fn new(finding: Finding, place: Option<Place>) -> Self {
        Self { finding, place, job: None, defined_at: None, secret_parts: Vec::new(), mending: None }
    }

    pub fn edit(&self) -> Option<&Edit> {
        self.mending.as_ref()?.as_ref().ok()
    }
}

#[derive(Debug, Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// Schedules that were checked.
    pub checked: usize,
    /// Those whose service is not known, so that only the rules of every dialect applied.
    pub partly_checked: usize,
    /// Where schedules were read from.
    pub claimed: Vec<Place>,
    pub(crate) dag_ids: Vec<(String, Place)>,
    /// Schedules whose value cannot be known.
    pub unchecked: usize,
    pub skipped: Vec<Skipped>,
    pub secrets: Secrets,
}

impl Report {
    /// Stars out the secrets in what the findings say.
    pub fn hide_secrets(&mut self) {
        for Diagnostic { finding, job, .. } in &mut self.diagnostics {
            let fix = finding.fix.as_mut().map(|fix| &mut fix.value);
            for text in
                [Some(&mut finding.message), finding.help.as_mut(), fix, job.as_mut()].into_iter().flatten()
            {
                *text = self.secrets.hide(text);
            }
        }
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.diagnostics.append(&mut other.diagnostics);
        self.skipped.append(&mut other.skipped);
        self.secrets.absorb(other.secrets);
        self.claimed.append(&mut other.claimed);
        self.dag_ids.append(&mut other.dag_ids);
        self.checked += other.checked;
        self.partly_checked += other.partly_checked;
        self.unchecked += other.unchecked;
    }
}

/// Which files the user asked about.
pub trait Selection: Sync {
    /// A job is reported if any of its files is.
    fn includes(&self, path: &Path) -> bool;

    /// Nothing in such a file is reported or changed.
    fn excludes(&self, path: &Path) -> bool;

    /// Why a file must not be rewritten, if it must not.
    fn forbids_change(&self, _: &Source) -> Option<String> {
        None
    }

    fn wants(&self, placed: &PlacedJob) -> bool {
        placed.sources().any(|source| self.includes(&source.path)) && !self.excludes(placed.place.path())
    }
}

pub struct Everything;

impl Selection for Everything {
    fn includes(&self, _: &Path) -> bool {
        true
    }

    fn excludes(&self, _: &Path) -> bool {
        false
    }
}

pub struct Linter<'a> {
    pub settings: &'a Settings,
    pub selection: &'a dyn Selection,
    pub now: DateTime<Utc>,
}

/// A report, with what is needed to apply and verify its edits.
pub(crate) struct Review {
    pub report: Report,
    pub jobs: Vec<PlacedJob>,
    pub proposals: Vec<Proposal>,
    pub faults: usize,
}

impl Linter<'_> {
    pub fn lint(&self, unit: &Unit) -> Report {
        self.review(unit).report
    }

    /// An example in Markdown is often cut short or annotated, so only its schedule, its zone and the
    /// names of its flags can fail a run.
    fn weigh(&self, finding: Finding, place: &Place) -> Option<Finding> {
        let is_certain = matches!(finding.field, Field::Schedule | Field::TimeZone)
            && finding.rule != Rule::MissingSchedule
            || [Rule::MisspeltFlag, Rule::WrongFlag].contains(&finding.rule);
        let is_lenient =
            finding.is_error() && !is_certain && FileKind::of_path(place.path()) == Some(FileKind::Markdown);
        self.settings.weigh(if is_lenient { finding.severity(Severity::Warning) } else { finding })
    }

    pub(crate) fn review(&self, unit: &Unit) -> Review {
        let (scan, asked_about) = unit.scan_all_environments(self.now);
        let (faults, claimed) = (fix::faults(&scan), scan.claimed().collect());
        let Scan { jobs, problems, mut skipped, secrets, protected, .. } = scan;
        let mut ignores = Ignores::default();
        if !jobs.is_empty() || !problems.is_empty() {
            let mut seen = HashSet::new();
            let sources =
                unit.sources.iter().chain(&unit.chosen).chain(jobs.iter().flat_map(PlacedJob::sources));
            sources.filter(|source| seen.insert(Arc::as_ptr(source))).for_each(|source| ignores.read(source));
        }
        skipped.retain(|file| !self.selection.excludes(&file.path));
        let dag_ids = jobs.iter().filter_map(duplicates::dag_id).collect();
        let mut report = Report { skipped, secrets, claimed, dag_ids, ..Report::default() };
        let (mut proposals, mut seen) = (Vec::new(), HashSet::new());
        let mut add = |diagnostic: Diagnostic| {
            let Diagnostic { place, finding, .. } = &diagnostic;
            let is_new = seen.insert((place.as_ref().map(Place::key), finding.rule, finding.message.clone()));
            report.diagnostics.extend(is_new.then_some(diagnostic));
        };
        let company = comments::Company::of(&jobs);
        for (index, placed) in jobs.iter().enumerate() {
            // The later jobs are of environments that were not asked about.
            let wanted = index < asked_about && self.selection.wants(placed);
            let tally = if placed.unclaimed { &mut report.partly_checked } else { &mut report.checked };
            *tally += usize::from(wanted && placed.job.schedule.text().is_some());
            report.unchecked += usize::from(wanted && placed.is_unchecked());
            let findings = self.settings.findings(&placed.job, placed.builder_findings.as_deref(), self.now);
            let findings = findings.chain(comments::check(placed, company, self.now));
            let findings = findings.filter_map(|finding| {
                if placed.unclaimed { in_any_dialect(finding, placed) } else { Some(finding) }
            });
            for finding in findings.filter_map(|finding| self.weigh(finding, &placed.place)) {
                let mending = fix::edit_for(placed, &finding);
                let edit = mending.clone().and_then(Result::ok);
                let place = place_of(placed, &finding, edit.as_ref());
                if ignores.cover(finding.rule, &place, Some(&placed.place))
                    || self.selection.excludes(place.path())
                {
                    continue;
                }
                proposals.extend(edit.zip(finding.fix.clone()).map(|(edit, fix)| Proposal {
                    job: index,
                    field: finding.field,
                    value: fix.value,
                    edit,
                }));
                if wanted {
                    let (job, defined_at) = (placed.name().map(str::to_owned), Some(placed.place.clone()));
                    add(Diagnostic { job, defined_at, mending, ..Diagnostic::new(finding, Some(place)) });
                }
            }
        }
        let own = duplicates::problems(&jobs[..asked_about])
            .into_iter()
            .chain(duplicates::in_jobs_file(&jobs[..asked_about]))
            .chain(std::mem::take(&mut ignores.problems));
        problems.into_iter().chain(own).filter_map(|problem| self.diagnose(problem, &ignores)).for_each(add);
        secret_spans::mark(&jobs, &mut report.diagnostics);
        let mut review = Review { report, jobs, proposals, faults };
        if review.report.diagnostics.iter().any(|diagnostic| diagnostic.edit().is_some()) {
            self.withdraw_unsafe_edits(&mut review, unit, protected);
        }
        review
    }

    /// Adds what shows only when the reports of all units are together.
    pub(crate) fn across_units(&self, report: &mut Report) {
        let (problems, mut ignores, mut seen) =
            (duplicates::among_dags(&mut report.dag_ids), Ignores::default(), HashSet::new());
        let sources = problems.iter().map(|problem| &problem.place.source);
        sources.filter(|source| seen.insert(Arc::as_ptr(source))).for_each(|source| ignores.read(source));
        report
            .diagnostics
            .extend(problems.into_iter().filter_map(|problem| self.diagnose(problem, &ignores)));
    }

    fn diagnose(&self, problem: Problem, ignores: &Ignores) -> Option<Diagnostic> {
        let Problem { finding, place, within, replacement } = problem;
        let is_wanted =
            [&place].into_iter().chain(&within).any(|place| self.selection.includes(place.path()))
                && !self.selection.excludes(place.path())
                && !ignores.cover(finding.rule, &place, within.as_ref());
        let finding = self.weigh(finding, &place).filter(|_| is_wanted)?;
        let mending = replacement.map(|text| Ok(Edit { place: place.clone(), text }));
        Some(Diagnostic { defined_at: within, mending, ..Diagnostic::new(finding, Some(place)) })
    }

    fn withdraw_unsafe_edits(&self, review: &mut Review, unit: &Unit, mut protected: Vec<(Place, String)>) {
        let Review { report, jobs, proposals, .. } = review;
        let is_all_seen = unit.other_uses().map(|uses| protected.extend(uses)).is_some();
        let vetoes = Vetoes::new(jobs, &protected, unit.kind);
        let agreed = fix::agreed(jobs, proposals);
        let mut reasons = HashMap::new();
        for Proposal { job, field, edit, .. } in proposals.iter() {
            let placed = &jobs[*job];
            let reason = vetoes.against(edit, Some(&placed.place), placed.origin(*field));
            let disagreement =
                || (!agreed.contains(&edit.key())).then(|| "another job or setting needs it as it is".into());
            reasons.extend(reason.or_else(disagreement).map(|reason| (edit.key(), reason)));
        }
        let mut files = HashMap::new();
        for diagnostic in &mut report.diagnostics {
            let Some(edit) = diagnostic.edit() else { continue };
            let is_own = || {
                unit.sources.iter().chain(&unit.chosen).any(|source| Arc::ptr_eq(source, &edit.place.source))
            };
            let file = files.entry(edit.place.key().0).or_insert_with(|| match is_all_seen {
                _ if !is_own() => Some("Terraform reads this file as data, and so may other programs".into()),
                true => self.selection.forbids_change(&edit.place.source),
                false => Some("a file that may use it too was not read".into()),
            });
            let reason = file.clone().or_else(|| reasons.get(&edit.key()).cloned());
            if let Some(reason) = reason.or_else(|| vetoes.against(edit, diagnostic.defined_at.as_ref(), &[]))
            {
                diagnostic.mending = Some(Err(reason));
            }
        }
    }
}

/// What is left of a finding where the service is not known. It is never certain, and has no fix.
fn in_any_dialect(finding: Finding, placed: &PlacedJob) -> Option<Finding> {
    use Rule::*;
    let has_five_fields = placed.job.schedule.text().is_some_and(|text| text.split_whitespace().count() <= 5);
    let holds = matches!(finding.rule, NeverRuns | MissingDate | UnevenStep | ContradictsComment)
        || matches!(finding.rule, InvalidSchedule | EveryMinute) && has_five_fields;
    let severity = finding.severity.min(Severity::Warning);
    let mut finding = holds.then(|| finding.severity(severity))?;
    finding.fix = None;
    Some(finding)
}

/// A finding points at the literal that has to change.
fn place_of(placed: &PlacedJob, finding: &Finding, edit: Option<&Edit>) -> Place {
    let at = |field, span| placed.place_of(field, span);
    let holds_edit = |place: &Place| {
        edit.is_none_or(|edit| {
            place.path() == edit.place.path()
                && place.span.start <= edit.place.span.end
                && edit.place.span.start <= place.span.end
        })
    };
    let own = at(finding.field, finding.span.clone())
        .filter(holds_edit)
        .or_else(|| edit.map(|edit| edit.place.clone()));
    let missing_zone = || {
        at(Field::Schedule, None)
            .filter(|place| finding.field == Field::TimeZone && place.path() == placed.place.path())
    };
    own.or_else(missing_zone).unwrap_or_else(|| placed.place.clone())
}
