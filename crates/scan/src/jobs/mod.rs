//! What the readers return.

pub(crate) mod partial;
pub(crate) mod placeholder;
pub(crate) mod problems;

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::job::{Field, Job};
use cronvoy_core::rules::Finding;
use cronvoy_core::schedule::Span;

use crate::text;
use crate::text::limits::Limit;
use crate::text::{Piece, Place, Source, Unread};

/// A job, and where its settings were written.
#[derive(Clone, Debug)]
pub struct PlacedJob {
    pub job: Job,
    /// The command, resource or entry that defines it.
    pub place: Place,
    /// What the source calls it, where that is not the job's name: a function, or a Terraform
    /// resource after the modules that lead to it.
    pub label: Option<String>,
    /// It stands in a Markdown code block.
    pub example: bool,
    /// No reader knows what runs it, so its service is a stand-in.
    pub unclaimed: bool,
    pub action: Action,
    pub(crate) fate: Fate,
    /// Terraform creates none of it as the variables stand: `count` is 0, or `for_each` is empty.
    pub inactive: bool,
    /// Whether it exists depends on a condition that is not known: Terraform's `count`, or a script's branch.
    pub conditional: bool,
    /// Each environment that gives this very job. Empty where the source has none.
    pub environments: Vec<Environment>,
    /// The files of the `module` blocks that lead to it.
    pub(crate) callers: Box<[Arc<Source>]>,
    /// For a builder's job, what the builder reports, which stands in for the rules.
    pub builder_findings: Option<Box<[Finding]>>,
    /// For a builder's job, what was asked for before any split, guard or move to UTC. The parts of a split share it.
    pub asked: Option<Arc<Job>>,
    /// Its runs are only near to those that were asked for.
    pub approximate: bool,
    pub(crate) roles: Box<[(Role, u32)]>,
    /// The pieces of each of `roles` in turn; the number there says where they end.
    pub pieces: Box<[Piece]>,
}

/// One set of values for a source's variables.
#[derive(Clone, Debug)]
pub enum Environment {
    /// A `.tfvars` file that Terraform does not load by itself.
    File(Arc<Source>),
    /// An `[env.NAME]` of a jobs file.
    Named(Arc<str>),
}

impl Environment {
    pub fn file(&self) -> Option<&Arc<Source>> {
        if let Self::File(source) = self { Some(source) } else { None }
    }
}

/// What the source does with a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Defines,
    /// What the command leaves out is unresolved.
    Updates {
        keeps_schedule: bool,
    },
    /// Or resumes.
    Pauses,
}

/// What the rest of its script does to a job.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fate {
    Stays,
    Becomes(Box<Job>),
    /// It is deleted, or counts towards another command's job.
    Gone,
}

/// What a value is to its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Field(Field),
    /// The value of a header or the like, which is never pointed at or shown.
    Secret,
}

impl PlacedJob {
    pub fn origin(&self, field: Field) -> &[Piece] {
        self.origins().find(|(role, _)| *role == Role::Field(field)).map_or(&[], |(_, pieces)| pieces)
    }

    pub fn origins(&self) -> impl Iterator<Item = (Role, &[Piece])> {
        self.roles.iter().scan(0, |start, &(role, end)| {
            Some((role, &self.pieces[std::mem::replace(start, end as usize)..end as usize]))
        })
    }

    /// Where a field's value, or a part of it, was written.
    pub fn place_of(&self, field: Field, span: Option<Span>) -> Option<Place> {
        text::locate(self.origin(field), span.unwrap_or(0..u32::MAX as usize))
    }

    /// Every file that a part of the job comes from, with repeats.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        [&self.place.source]
            .into_iter()
            .chain(self.var_file())
            .chain(&self.callers)
            .chain(self.pieces.iter().map(|piece| &piece.source))
    }

    /// The `.tfvars` file that it was evaluated with, if no other gives the same job.
    pub fn var_file(&self) -> Option<&Arc<Source>> {
        if let [only] = &self.environments[..] { only.file() } else { None }
    }

    /// The file whose deployment creates it: its own, or that of the outermost `module` block.
    pub fn root_file(&self) -> &Path {
        &self.callers.first().unwrap_or(&self.place.source).path
    }

    /// Its name or, failing that, its label.
    pub fn name(&self) -> Option<&str> {
        self.job.name.text().or(self.label.as_deref())
    }

    /// Equal for the resources that one `terraform apply` makes from one call of a module.
    pub fn instance(&self) -> impl Hash + Eq + use<> {
        let callers: Vec<_> = self.callers.iter().map(Arc::as_ptr).collect();
        let modules = self
            .label
            .as_deref()
            .and_then(|label| label.rsplit_once('.'))
            .map(|(modules, _)| modules.to_owned());
        let folder = self.place.path().parent().map(PathBuf::from);
        (folder, callers, modules, self.var_file().map(Arc::as_ptr), self.fate == Fate::Gone)
    }

    /// Equal for two readings of the same job from the same literals.
    pub(crate) fn identity(&self) -> impl Hash + Eq {
        let places = [Field::Schedule, Field::TimeZone]
            .map(|field| self.place_of(field, None).map(|place| place.key()));
        (self.place.key(), places, &self.label, &self.job, &self.asked, &self.fate)
    }

    /// It has a schedule whose value cannot be known from the source.
    pub fn is_unchecked(&self) -> bool {
        self.job.schedule.is_unresolved() && self.action != Action::Updates { keeps_schedule: true }
    }
}

/// A finding about the source itself, rather than about a job's settings.
#[derive(Clone, Debug)]
pub struct Problem {
    pub finding: Finding,
    pub place: Place,
    /// The command or entry that it is part of.
    pub within: Option<Place>,
    /// What `--fix` puts in the place's stead. It changes nothing that was read.
    pub replacement: Option<String>,
}

impl Problem {
    pub fn new(finding: Finding, place: Place) -> Self {
        Self { finding, place, within: None, replacement: None }
    }
}

/// A file that may hold schedules which were not read.
#[derive(Clone, Debug)]
pub struct Skipped {
    pub path: PathBuf,
    pub reason: String,
}

#[derive(Debug, Default)]
pub struct Scan {
    pub jobs: Vec<PlacedJob>,
    pub problems: Vec<Problem>,
    pub skipped: Vec<Skipped>,
    /// What must not be shown of any of it.
    pub secrets: Secrets,
    /// Text that `--fix` has to leave alone, and why.
    pub protected: Vec<(Place, String)>,
    pub(crate) callees: Vec<problems::callee::Callee>,
}

impl Scan {
    pub(crate) fn skip(&mut self, source: &Source, reason: impl ToString) {
        self.skipped.push(Skipped { path: source.path.clone(), reason: reason.to_string() });
    }

    pub(crate) fn refuse(&mut self, source: &Arc<Source>, limit: Limit) {
        self.skip(source, limit);
        self.problems.push(problems::limit::problem(source, limit));
    }

    pub(crate) fn unparsed(&mut self, place: Place, language: &str, cause: &str) {
        self.skip(&place.source, format!("it is not valid {language}"));
        self.problems
            .push(problems::unparsed_file::problem(place, &format!("it is not valid {language} ({cause})")));
    }

    pub(crate) fn protect(&mut self, place: Place, reason: impl Into<String>) {
        self.protected.push((place, reason.into()));
    }

    /// Records a file whose text is not known or cannot be used.
    pub(crate) fn unreadable(&mut self, source: &Arc<Source>, cause: &Unread) {
        let Unread::Failed(reason) = cause else { return self.refuse(source, Limit::FileSize) };
        self.skip(source, reason);
        self.problems.push(problems::unparsed_file::problem(Place::new(source, 0..0), reason));
    }

    /// The places that its schedules were read from, or that it has a problem with.
    pub fn claimed(&self) -> impl Iterator<Item = Place> {
        let pieces = self.jobs.iter().flat_map(|placed| placed.origin(Field::Schedule));
        pieces
            .map(|piece| Place::new(&piece.source, piece.span()))
            .chain(self.problems.iter().map(|problem| problem.place.clone()))
    }

    /// Each command that defines or updates a job, as it is written.
    pub fn as_written(mut self) -> Self {
        self.jobs.retain(|placed| placed.action != Action::Pauses);
        self
    }

    /// The jobs that are there once each script has run, without examples and those that Terraform leaves out.
    pub fn end_state(mut self) -> Self {
        self.jobs.retain_mut(|placed| {
            let fate = std::mem::replace(&mut placed.fate, Fate::Stays);
            let is_kept = fate != Fate::Gone && !placed.example && !placed.inactive;
            if let Fate::Becomes(job) = fate {
                placed.job = *job;
            }
            is_kept
        });
        self
    }

    pub fn absorb(&mut self, mut other: Self) {
        // Moving the first batch whole saves a copy of what may be a very long list.
        if self.jobs.is_empty() {
            std::mem::swap(&mut self.jobs, &mut other.jobs);
        }
        self.jobs.append(&mut other.jobs);
        self.problems.append(&mut other.problems);
        self.skipped.append(&mut other.skipped);
        self.protected.append(&mut other.protected);
        self.callees.append(&mut other.callees);
        self.secrets.absorb(other.secrets);
    }
}
