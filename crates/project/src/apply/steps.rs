//! One change to one deployed job, and the commands that make it.

use std::io::Write;
use std::sync::Mutex;

use chrono::{DateTime, Utc};
use cronvoy_core::job::compare::Change;
use cronvoy_core::job::formats::{Command, Unwritable, bq, gcloud};
use cronvoy_core::job::{Job, Value};
use tempfile::NamedTempFile;

use crate::deployed::{Deployed, update};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Create,
    Update,
    Pause,
    Resume,
}

pub struct Step {
    pub verb: Verb,
    /// As it will be.
    pub job: Job,
    pub changes: Vec<Change>,
    /// A part that its split no longer needs.
    pub is_left_over: bool,
    pub commands: Vec<Command>,
    pub(super) turn: Turn,
}

/// The order among the steps for one wanted job. Updates come after retiring, since what they change is how
/// a second run would recognize the leftovers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    Start,
    Retire,
    Update,
}

/// Holds the bodies that no argument can, for as long as the commands may run.
#[derive(Default)]
pub struct BodyFiles(Mutex<Vec<NamedTempFile>>);

impl BodyFiles {
    fn write<T>(
        &self,
        job: &Job,
        commands: impl Fn(Option<&str>) -> Result<T, Unwritable>,
    ) -> Result<T, String> {
        let (Err(_), Some(body)) = (commands(None), job.body.bytes()) else {
            return commands(None).map_err(|refusal| refusal.message);
        };
        let file = NamedTempFile::new().and_then(|mut file| file.write_all(body).map(|()| file));
        let file = file.map_err(|error| format!("cannot put its body in a temporary file: {error}"))?;
        let made = commands(file.path().to_str()).map_err(|refusal| refusal.message);
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push(file);
        made
    }
}

fn step(verb: Verb, turn: Turn, job: &Job, commands: Vec<Command>) -> Step {
    Step { verb, job: job.clone(), changes: Vec::new(), is_left_over: turn == Turn::Retire, commands, turn }
}

pub(super) fn create(job: Job, bodies: &BodyFiles, now: DateTime<Utc>) -> Result<Step, String> {
    let commands = bodies.write(&job, |body_file| match job.paused.is_on() {
        _ if job.is_transfer() => Ok(vec![bq::create(&job)?]),
        true => Ok(gcloud::create_paused(&job, body_file, now)?.into()),
        false => Ok(vec![gcloud::create(&job, body_file)?]),
    })?;
    Ok(step(Verb::Create, Turn::Start, &job, commands))
}

/// A job is paused before it is updated and resumed after, so that it never runs half changed.
pub(super) fn update(
    job: Job,
    found: &Deployed,
    bodies: &BodyFiles,
    now: DateTime<Utc>,
) -> Result<Vec<Step>, String> {
    let old = &found.job;
    let changes = update::changes(&job, old, now);
    if let Some(obstacle) = changes.iter().find_map(|change| update::obstacle(&job, old, change)) {
        return Err(format!("it exists, and {obstacle}"));
    }
    let (pauses, resumes) =
        (job.paused.is_on() && !old.paused.is_on(), !job.paused.is_on() && old.paused.is_on());
    if resumes && (job.is_transfer() || old.fault.text() == Some("DISABLED")) {
        return Err("it is disabled, and its client cannot enable it; use the console".into());
    }
    let starts = resumes || old.manual_only.is_on() && !job.manual_only.is_on();
    let turn = if starts { Turn::Start } else { Turn::Update };
    let mut steps =
        Vec::from_iter(pauses.then(|| step(Verb::Pause, turn, &job, vec![gcloud::act_on(&job, "pause")])));
    if !changes.is_empty() {
        let command = bodies.write(&job, |body_file| match job.is_transfer() {
            true => bq::update(&Job { paused: Value::Absent, ..job.clone() }, &found.resource),
            false => gcloud::update(&job, body_file),
        })?;
        // Only a job that is enabled can be paused, and one whose update failed is not.
        let at = if old.fault.is_absent() { steps.len() } else { 0 };
        steps.insert(at, Step { changes, ..step(Verb::Update, turn, &job, vec![command]) });
    }
    steps.extend(resumes.then(|| step(Verb::Resume, turn, &job, vec![gcloud::act_on(&job, "resume")])));
    Ok(steps)
}

pub(super) fn retire(leftover: &Deployed) -> Step {
    let mut command = gcloud::act_on(&leftover.job, "pause");
    if leftover.job.is_transfer() {
        command = Command::new("bq update").ending_with(leftover.resource.as_str());
        command.switch("transfer_config");
        command.switch("no_auto_scheduling");
    }
    step(Verb::Pause, Turn::Retire, &leftover.job, vec![command])
}
