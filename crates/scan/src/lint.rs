//! Runs the rules on a unit's jobs, and puts each finding at its place.

use std::collections::HashSet;
use std::path::Path;

use chrono::{DateTime, Utc};
use cronvoy_core::finding::{Finding, Severity, Span};
use cronvoy_core::job::Field;
use cronvoy_core::rules::job::missing_schedule;

use crate::fix::{self, Edit, Proposal};
use crate::found::{Found, Problem, Scan, Skipped};
use crate::ignore::Ignores;
use crate::private;
use crate::rules::{misspelt_flag, wrong_flag};
use crate::settings::Settings;
use crate::source::Place;
use crate::unit::{Kind, Unit};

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
    pub private: Vec<Span>,
    /// What `--fix` would do.
    pub edit: Option<Edit>,
}

#[derive(Debug, Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// Schedules that were checked.
    pub checked: usize,
    /// Schedules whose value cannot be known.
    pub unchecked: usize,
    pub skipped: Vec<Skipped>,
}

impl Report {
    pub fn absorb(&mut self, mut other: Self) {
        self.diagnostics.append(&mut other.diagnostics);
        self.skipped.append(&mut other.skipped);
        self.checked += other.checked;
        self.unchecked += other.unchecked;
    }
}

/// Which files the user asked about.
pub trait Selection: Sync {
    /// A job is reported if any of its files is.
    fn includes(&self, path: &Path) -> bool;

    /// Nothing in such a file is reported or changed.
    fn excludes(&self, path: &Path) -> bool;

    fn wants(&self, found: &Found) -> bool {
        found.sources().any(|source| self.includes(&source.path)) && !self.excludes(found.place.path())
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
    pub jobs: Vec<Found>,
    pub proposals: Vec<Proposal>,
}

impl Linter<'_> {
    pub fn lint(&self, unit: &Unit) -> Report {
        self.review(unit).report
    }

    /// Reports on files that could not be read.
    pub fn lint_unread(&self, unread: Scan) -> Report {
        self.review_scan(unread, 0, Ignores::default()).report
    }

    pub(crate) fn review(&self, unit: &Unit) -> Review {
        let (scan, asked_about) = unit.scan_all_environments();
        let mut ignores = Ignores::default();
        if !scan.jobs.is_empty() || !scan.problems.is_empty() {
            unit.sources.iter().chain(&unit.chosen).for_each(|source| ignores.read(source));
        }
        self.review_scan(scan, asked_about, ignores)
    }

    /// An example in Markdown is often cut short or annotated, so only its schedule, its zone and the
    /// names of its flags can fail a run.
    fn weigh(&self, finding: Finding, place: &Place) -> Option<Finding> {
        let is_certain = matches!(finding.field, Field::Schedule | Field::TimeZone)
            && finding.rule != missing_schedule::RULE.id
            || [misspelt_flag::DOC.id, wrong_flag::DOC.id].contains(&finding.rule);
        let is_lenient =
            finding.is_error() && !is_certain && Kind::of_path(place.path()) == Some(Kind::Markdown);
        self.settings.weigh(if is_lenient { finding.severity(Severity::Warning) } else { finding })
    }

    /// Only the first `asked_about` jobs are reported on.
    fn review_scan(&self, scan: Scan, asked_about: usize, mut ignores: Ignores) -> Review {
        let Scan { jobs, problems, mut skipped } = scan;
        skipped.retain(|file| self.selection.includes(&file.path));
        let mut report = Report { skipped, ..Report::default() };
        let mut proposals = Vec::new();
        let mut seen = HashSet::new();
        for (index, found) in jobs.iter().enumerate() {
            let wanted = index < asked_about && self.selection.wants(found);
            report.checked += usize::from(wanted && found.job.schedule.known().is_some());
            report.unchecked += usize::from(wanted && found.is_unchecked());
            let findings = self.settings.findings(&found.job, self.now);
            for finding in findings.filter_map(|finding| self.weigh(finding, &found.place)) {
                let edit = fix::smallest_edit(found, &finding);
                let place = place_of(found, &finding, edit.as_ref());
                if ignores.cover(finding.rule, &place, Some(&found.place))
                    || self.selection.excludes(place.path())
                {
                    continue;
                }
                proposals.extend(edit.clone().zip(finding.fix.clone()).map(|(edit, fix)| Proposal {
                    job: index,
                    field: finding.field,
                    value: fix.value,
                    edit,
                }));
                if wanted && seen.insert((place.key(), finding.rule, finding.message.clone())) {
                    let (job, defined_at) = (found.name().map(str::to_owned), Some(found.place.clone()));
                    report.diagnostics.push(Diagnostic {
                        finding,
                        place: Some(place),
                        job,
                        defined_at,
                        private: Vec::new(),
                        edit,
                    });
                }
            }
        }
        let agreed = fix::agreed(&jobs, &proposals);
        for diagnostic in &mut report.diagnostics {
            diagnostic
                .edit
                .take_if(|edit| !agreed.contains(&edit.key()) || self.selection.excludes(edit.place.path()));
        }
        for problem in problems.into_iter().chain(std::mem::take(&mut ignores.problems)) {
            let Problem { finding, place, within, replacement } = problem;
            let wanted =
                [&place].into_iter().chain(&within).any(|place| self.selection.includes(place.path()));
            if wanted
                && !self.selection.excludes(place.path())
                && !ignores.cover(finding.rule, &place, within.as_ref())
                && let Some(finding) = self.weigh(finding, &place)
                && seen.insert((place.key(), finding.rule, finding.message.clone()))
            {
                let edit = replacement.map(|text| Edit { place: place.clone(), text });
                report.diagnostics.push(Diagnostic {
                    finding,
                    place: Some(place),
                    job: None,
                    defined_at: within,
                    private: Vec::new(),
                    edit,
                });
            }
        }
        private::mark(&jobs, &mut report.diagnostics);
        Review { report, jobs, proposals }
    }
}

/// A finding points at the literal that has to change.
fn place_of(found: &Found, finding: &Finding, edit: Option<&Edit>) -> Place {
    let at = |field, span| found.place_of(field, span);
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
            .filter(|place| finding.field == Field::TimeZone && place.path() == found.place.path())
    };
    own.or_else(missing_zone).unwrap_or_else(|| found.place.clone())
}
