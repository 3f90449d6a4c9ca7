//! Follows a script's commands to the jobs that it leaves behind.

use std::collections::HashMap;
use std::rc::Rc;

use chrono::{DateTime, Utc};
use cronvoy_core::job::{Field, Job, Setting, Target, Text, Value};

use super::branching::{Branching, Changes};
use crate::jobs::{Fate, PlacedJob, Scan};
use crate::text::Tree;
use crate::text::limits::Budget;

/// What a command does. Those that create, define or update have added their jobs to the scan.
pub enum Effect {
    /// Fails if the job exists.
    Creates,
    /// Creates the job, or replaces its settings.
    Defines,
    Updates(Patch),
    /// The job has only a name, a project and a location.
    Deletes(Box<Job>),
    /// Asks which jobs exist.
    Looks,
    SetsProject(Tree),
}

/// The settings that an update sends.
pub type Patch = Rc<[(Field, Value<Setting>)]>;

/// What is known of one job at some point of a script.
#[derive(Clone)]
struct State {
    /// The command that the job is reported at, by its place in the scan.
    owner: usize,
    /// `None` while it is as that command has it.
    changed: Option<Rc<Job>>,
    /// The updates so far, if the script has not created the job and so takes it to exist.
    updates: Option<Vec<Patch>>,
    may_be_missing: bool,
}

/// What one branch did.
pub struct Outcome {
    jobs: Changes<usize, State>,
    project: Changes<(), Tree>,
}

impl Outcome {
    pub fn changes_jobs(&self) -> bool {
        !self.jobs.is_empty()
    }
}

/// Commands that run one after another: a shell script, a make target, a workflow's job or a build.
pub struct Script<'a> {
    pub budget: &'a Budget,
    pub now: DateTime<Utc>,
    /// Each job that a command has named, by the order in which they were first named.
    identities: Vec<Identity>,
    by_name: HashMap<Text, Vec<usize>>,
    states: Branching<usize, State>,
    project: Branching<(), Tree>,
    /// The next conditional is taken to be about whether a job exists.
    has_looked: bool,
    /// The script may have ended before this point.
    pub may_have_ended: bool,
}

/// Whether it is a transfer, and its name, project and location.
#[derive(PartialEq)]
struct Identity(bool, [Value<Text>; 3]);

impl Identity {
    fn of(job: &Job) -> Self {
        // bq finds a transfer without its location.
        let location = if job.is_transfer() { Value::Absent } else { job.location.clone() };
        Self(job.is_transfer(), [job.name.clone(), job.project.clone(), location])
    }

    /// Whether the two differ only where one relies on the client's default.
    fn only_leaves_out(&self, other: &Self) -> bool {
        self.1
            .iter()
            .zip(&other.1)
            .all(|(ours, theirs)| ours == theirs || ours.is_absent() || theirs.is_absent())
    }

    fn may_be(&self, other: &Self) -> bool {
        let may_equal = |(ours, theirs): (&Value<Text>, &Value<Text>)| {
            ours.given().zip(theirs.given()).is_none_or(|(ours, theirs)| ours.may_equal(theirs))
        };
        self.0 == other.0 && self.1.iter().zip(&other.1).all(may_equal)
    }
}

impl<'a> Script<'a> {
    pub fn new(budget: &'a Budget, now: DateTime<Utc>) -> Self {
        Self {
            budget,
            now,
            identities: Vec::new(),
            by_name: HashMap::new(),
            states: Branching::default(),
            project: Branching::default(),
            has_looked: false,
            may_have_ended: false,
        }
    }

    /// Another script, which starts with this one's project.
    pub fn sibling(&self) -> Self {
        let mut sibling = Self::new(self.budget, self.now);
        sibling.project.set((), self.project().clone());
        sibling
    }

    /// What `gcloud config set project` has left.
    pub fn project(&self) -> &Tree {
        self.project.get(&()).unwrap_or(&Tree::Null)
    }

    pub fn has_named_jobs(&self) -> bool {
        !self.identities.is_empty()
    }

    /// `first` is where the command's own jobs start among `jobs`.
    pub fn apply(&mut self, effect: &Effect, jobs: &mut [PlacedJob], first: usize) {
        match effect {
            Effect::Looks => self.has_looked = true,
            Effect::SetsProject(project) => self.project.set((), project.clone()),
            _ if self.may_have_ended => {
                self.maybe(jobs, |script, jobs| script.change_jobs(effect, jobs, first))
            }
            _ => self.change_jobs(effect, jobs, first),
        }
    }

    /// Makes changes that may or may not happen.
    fn maybe(&mut self, jobs: &mut [PlacedJob], change: impl FnOnce(&mut Self, &mut [PlacedJob])) {
        self.open_branch();
        change(self, jobs);
        let outcome = self.close_branch();
        self.merge_optional(outcome, jobs);
    }

    fn change_jobs(&mut self, effect: &Effect, jobs: &mut [PlacedJob], first: usize) {
        if let Effect::Deletes(job) = effect {
            self.for_each_match(job, jobs, |_, _| None);
        }
        for owner in first..jobs.len() {
            let job = jobs[owner].job.clone();
            let fresh = |updates| State { owner, changed: None, updates, may_be_missing: false };
            jobs[owner].fate = Fate::Gone;
            if let Effect::Updates(patch) = effect {
                if !self.for_each_match(&job, jobs, |state, jobs| Some(state.patched(patch, jobs))) {
                    let slot = self.slot(&job);
                    self.states.set(slot, fresh(Some(vec![Rc::clone(patch)])));
                }
                continue;
            }
            let slot = self.slot(&job);
            let earlier = self.states.get(&slot).filter(|state| state.updates.is_none()).cloned();
            match (earlier, effect) {
                (None, _) => self.states.set(slot, fresh(None)),
                (Some(earlier), Effect::Defines) => {
                    let paused = earlier.job(jobs).paused.clone();
                    self.states
                        .set(slot, State { changed: Some(Rc::new(Job { paused, ..job })), ..fresh(None) });
                }
                (Some(earlier), _) if earlier.may_be_missing => {
                    self.states.set(slot, State { may_be_missing: false, ..fresh(None).or(&earlier, jobs) });
                }
                // It is defined twice, which `diff` and `export` report.
                _ => jobs[owner].fate = Fate::Stays,
            }
        }
    }

    fn slot(&mut self, job: &Job) -> usize {
        let identity = Identity::of(job);
        // Two names that are not known may be of two jobs.
        let name = job.name.given().filter(|name| !name.has_unknown());
        let mut namesakes = name.and_then(|name| self.by_name.get(name)).into_iter().flatten().copied();
        namesakes.find(|slot| self.budget.spend(0) && self.identities[*slot] == identity).unwrap_or_else(
            || {
                name.inspect(|name| {
                    self.by_name.entry((*name).clone()).or_default().push(self.identities.len())
                });
                self.identities.push(identity);
                self.identities.len() - 1
            },
        )
    }

    /// Changes the job that a command names or, if that is not certain, each that it may name.
    /// Returns whether one was certain.
    fn for_each_match(
        &mut self,
        job: &Job,
        jobs: &mut [PlacedJob],
        change: impl Fn(&State, &[PlacedJob]) -> Option<State>,
    ) -> bool {
        let identity = Identity::of(job);
        let name = job.name.given().filter(|name| !name.has_unknown());
        let mut slots: Vec<usize> = match name {
            Some(name) => self.by_name.get(name).cloned().unwrap_or_default(),
            None => (0..self.identities.len()).collect(),
        };
        slots.retain(|slot| {
            self.budget.spend(64)
                && self.states.get(slot).is_some()
                && self.identities[*slot].may_be(&identity)
        });
        let is_meant =
            |other: &Identity| *other == identity || slots.len() == 1 && other.only_leaves_out(&identity);
        let certain = slots.iter().copied().find(|slot| name.is_some() && is_meant(&self.identities[*slot]));
        let change_one = |script: &mut Self, jobs: &[PlacedJob], slot: usize| {
            let changed = script.states.get(&slot).and_then(|state| change(state, jobs));
            script.states.replace(slot, changed);
        };
        match certain {
            Some(slot) => change_one(self, jobs, slot),
            None => {
                self.maybe(jobs, |script, jobs| slots.iter().for_each(|slot| change_one(script, jobs, *slot)))
            }
        }
        certain.is_some()
    }

    pub fn open_branch(&mut self) {
        self.states.open_branch();
        self.project.open_branch();
    }

    pub fn close_branch(&mut self) -> Outcome {
        Outcome { jobs: self.states.close_branch(), project: self.project.close_branch() }
    }

    /// Goes on from a branch that may not have run.
    pub fn merge_optional(&mut self, outcome: Outcome, jobs: &[PlacedJob]) {
        self.merge(vec![outcome, Outcome { jobs: Changes::new(), project: Changes::new() }], jobs);
    }

    /// Goes on from branches of which exactly one has run.
    pub fn merge(&mut self, outcomes: Vec<Outcome>, jobs: &[PlacedJob]) {
        let has_looked = self.has_looked;
        self.has_looked &= outcomes.len() < 2 || !outcomes.iter().any(Outcome::changes_jobs);
        let (states, projects) = outcomes.into_iter().map(|outcome| (outcome.jobs, outcome.project)).unzip();
        self.project
            .merge(projects, |_, mut all| if all.len() == 1 { all.remove(0) } else { Some(Tree::Unknown) });
        self.states.merge(states, |before, all| {
            // "Create it unless it exists" leaves it existing.
            let may_be_missing = all.iter().any(Option::is_none) && !(has_looked && before.is_none());
            let state = all.into_iter().flatten().reduce(|one, other| one.or(&other, jobs))?;
            Some(State { may_be_missing: state.may_be_missing || may_be_missing, ..state })
        });
    }

    /// Records at each job's command what becomes of it.
    pub fn finish(self, scan: &mut Scan) {
        for State { owner, changed, may_be_missing, .. } in self.states.into_values() {
            let placed = &mut scan.jobs[owner];
            placed.conditional |= may_be_missing;
            placed.fate = Fate::Stays;
            // A page that shows how to pause a job does not say that it is paused.
            if !placed.example
                && let Some(job) = changed
            {
                placed.job.paused = job.paused.clone();
                placed.fate = Fate::Becomes(Box::new(Rc::unwrap_or_clone(job)));
            }
        }
    }
}

impl State {
    fn job<'a>(&'a self, jobs: &'a [PlacedJob]) -> &'a Job {
        self.changed.as_deref().unwrap_or(&jobs[self.owner].job)
    }

    fn patched(&self, patch: &Patch, jobs: &[PlacedJob]) -> Self {
        let mut job = self.job(jobs).clone();
        apply_patch(&mut job, patch);
        let updates = self
            .updates
            .as_ref()
            .map(|earlier| earlier.iter().rev().take(MAX_UPDATES).rev().chain([patch]).cloned().collect());
        Self { changed: Some(Rc::new(job)), updates, ..*self }
    }

    /// The job as far as both agree. One that is only updated is taken to have been created like the other.
    fn or(&self, other: &Self, jobs: &[PlacedJob]) -> Self {
        let (main, second) =
            if self.updates.is_some() && other.updates.is_none() { (other, self) } else { (self, other) };
        let mut job = main.job(jobs).clone();
        let mut alternative = second.job(jobs).clone();
        if let (None, Some(patches)) = (&main.updates, &second.updates) {
            alternative = job.clone();
            patches.iter().for_each(|patch| apply_patch(&mut alternative, patch));
        }
        for row in job
            .target
            .rows()
            .filter(|row| job.get(row.field) != alternative.get(row.field))
            .collect::<Vec<_>>()
        {
            job.set(row.field, Value::Unresolved);
        }
        if job.target != alternative.target {
            job.target = Target::Unknown;
        }
        job.extras
            .extend(alternative.extras.into_iter().filter(|extra| !main.job(jobs).extras.contains(extra)));
        let updates = main.updates.as_ref().zip(second.updates.as_ref());
        let updates =
            updates.map(|(ours, theirs)| ours.iter().chain(theirs).take(MAX_UPDATES).cloned().collect());
        Self {
            changed: Some(Rc::new(job)),
            updates,
            may_be_missing: self.may_be_missing || other.may_be_missing,
            ..*main
        }
    }
}

/// Of the updates to a job that the script has yet to create, this many are kept.
const MAX_UPDATES: usize = 64;

/// Google does not document whether an update's headers and parameters replace the old ones or join them, so
/// they are known only where it makes no difference.
fn apply_patch(job: &mut Job, patch: &Patch) {
    for (field, value) in patch.iter() {
        let keys = |value: &Value<Setting>| match value.given() {
            Some(Setting::Pairs(pairs)) => pairs.iter().map(|pair| pair.key.clone()).collect(),
            Some(_) if field.row().param().is_some() => [String::new()].into(),
            _ => std::collections::HashSet::new(),
        };
        let is_ambiguous = !keys(&job.get(*field)).is_subset(&keys(value))
            || job.get(*field) == Value::Unresolved && field.row().holds == cronvoy_core::job::Type::Pairs;
        job.set(*field, if is_ambiguous { Value::Unresolved } else { value.clone() });
    }
}
