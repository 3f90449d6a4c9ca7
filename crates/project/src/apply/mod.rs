//! What has to be done to bring the deployed jobs into line with those that are wanted. Nothing is ever deleted.

mod steps;
mod wanted;

use std::collections::{BTreeSet, HashMap};

use chrono::{DateTime, Utc};
use cronvoy_core::builder::is_part;
use cronvoy_core::job::formats::{Command, gcloud, grant};
use cronvoy_core::job::google::plain_location;
use cronvoy_core::job::{Field, Job};
use cronvoy_core::schedule::{Service, words};
pub use steps::{BodyFiles, Step, Verb};
pub use wanted::{Wanted, check_kind, check_owner, read};

use crate::deployed::{Deployed, update};

/// Where jobs are listed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub service: Service,
    /// `None` for the client's own.
    pub project: Option<String>,
    pub location: String,
}

impl Place {
    pub fn of(job: &Job) -> Self {
        let location = plain_location(job.location.text().unwrap_or_default());
        Self { service: job.service, project: job.project.text().map(String::from), location }
    }
}

pub type Listings = HashMap<Place, Vec<Deployed>>;

#[derive(Default)]
pub struct Plan {
    /// The steps for each wanted job that needs any. One job's steps depend on each other, in this order.
    pub jobs: Vec<Vec<Step>>,
    pub unchanged: usize,
    /// Why it cannot be carried out.
    pub obstacles: Vec<String>,
    pub notes: Vec<String>,
    /// For the parts that no split needs any more.
    pub deletions: Vec<Command>,
}

struct Planner<'a> {
    by_name: HashMap<(&'a Place, &'a str), Vec<&'a Deployed>>,
    /// By the name before their number.
    numbered: HashMap<(&'a Place, &'a str), Vec<&'a Deployed>>,
    wanted: &'a [Wanted],
    bodies: &'a BodyFiles,
    now: DateTime<Utc>,
}

impl Plan {
    /// `listings` has the place of each wanted job.
    pub fn new(wanted: &[Wanted], listings: &Listings, bodies: &BodyFiles, now: DateTime<Utc>) -> Self {
        let mut planner = Planner { by_name: HashMap::new(), numbered: HashMap::new(), wanted, bodies, now };
        for (place, each) in
            listings.iter().flat_map(|(place, all)| all.iter().map(move |each| (place, each)))
        {
            let name = each.job.name.text().unwrap_or_default();
            planner.by_name.entry((place, name)).or_default().push(each);
            if let Some((whole, _)) =
                name.rsplit_once('-').filter(|(_, number)| number.parse::<u16>().is_ok())
            {
                planner.numbered.entry((place, whole)).or_default().push(each);
            }
        }
        let mut plan = Self::default();
        for each in wanted {
            match planner.steps(each, &mut plan) {
                Ok(steps) if steps.is_empty() => plan.unchanged += 1,
                Ok(steps) => plan.jobs.push(steps),
                Err(obstacle) => plan.obstacles.push(obstacle),
            }
        }
        plan
    }

    /// The commands that give the new jobs' accounts the roles that they need.
    pub fn grants(&self) -> Vec<String> {
        let created = self.steps().filter(|step| step.verb == Verb::Create);
        Vec::from_iter(
            created.filter_map(|step| Some(grant::command(&step.job)?.to_line())).collect::<BTreeSet<_>>(),
        )
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.jobs.iter().flatten()
    }
}

impl<'a> Planner<'a> {
    /// What is to run is started before what is left over stops, so a failure between them loses no run.
    fn steps(&self, wanted: &Wanted, plan: &mut Plan) -> Result<Vec<Step>, String> {
        let first = &wanted.parts[0];
        let existing = wanted.parts.iter().map(|part| self.find(part)).collect::<Result<Vec<_>, _>>()?;
        let leftovers = self.leftovers(wanted, &existing, &mut plan.notes);
        let is_paused = |each: &Deployed| update::is_paused(first, &each.job);
        let members: Vec<&Deployed> = existing.iter().flatten().chain(&leftovers).copied().collect();
        let are_all_paused = !members.is_empty() && members.iter().all(|each| is_paused(each));
        // A part that was once left over is paused, and has to run again when the split grows.
        let is_reshaped = first.is_transfer()
            || leftovers.iter().any(|each| !is_paused(each))
            || wanted
                .parts
                .iter()
                .zip(&existing)
                .any(|(part, found)| found.is_none_or(|found| self.is_retimed(part, found)));

        let mut steps = Vec::new();
        for (part, found) in wanted.parts.iter().zip(existing) {
            let pauses = part
                .paused
                .given()
                .copied()
                .unwrap_or(are_all_paused || !is_reshaped && found.is_some_and(is_paused));
            if let Some(found) = found.filter(|_| part.paused.is_absent() && pauses) {
                plan.notes.push(format!("{} is paused, and stays paused", name_of(&found.job)));
            }
            if found.is_some_and(|found| found.job.account.is_unresolved()) && part.account.given().is_some()
            {
                plan.notes.push(format!(
                    "bq does not say whom {} runs as, so that was not compared",
                    name_of(part)
                ));
            }
            let job = update::in_state(part, pauses, found.map(|found| &found.job));
            let made = match found {
                Some(found) => steps::update(job, found, self.bodies, self.now),
                None => steps::create(job, self.bodies, self.now).map(|step| vec![step]),
            };
            steps.extend(made.map_err(|cause| format!("{}: {cause}", name_of(part)))?);
        }
        for leftover in leftovers {
            steps.extend(
                (!leftover.job.paused.is_on() && !leftover.job.manual_only.is_on())
                    .then(|| steps::retire(leftover)),
            );
            plan.deletions.push(deletion(leftover));
        }
        steps.sort_by_key(|step| step.turn);
        Ok(steps)
    }

    fn is_retimed(&self, part: &Job, found: &Deployed) -> bool {
        let changes = update::changes(part, &found.job, self.now);
        changes.iter().any(|change| matches!(change.field, Field::Schedule | Field::Description))
    }

    fn alike(found: Option<&Vec<&'a Deployed>>, job: &Job) -> Vec<&'a Deployed> {
        found.into_iter().flatten().copied().filter(|each| each.job.data_source == job.data_source).collect()
    }

    fn find(&self, job: &Job) -> Result<Option<&'a Deployed>, String> {
        match Self::alike(self.by_name.get(&(&Place::of(job), job.name.text().unwrap_or_default())), job)[..]
        {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => {
                let names = words::join(several.iter().map(|each| &each.resource), "and");
                Err(format!(
                    "{}: {} transfers have this display name, so it is unclear which to update: {names}",
                    name_of(job),
                    several.len()
                ))
            }
        }
    }

    /// The deployed jobs that stood for this one while it was split in another way. A name alone proves nothing:
    /// a part's description says what it is, and a transfer, which has none, does the same work as its fellows.
    fn leftovers(
        &self,
        wanted: &Wanted,
        existing: &[Option<&Deployed>],
        notes: &mut Vec<String>,
    ) -> Vec<&'a Deployed> {
        let (first, place) = (&wanted.parts[0], Place::of(&wanted.parts[0]));
        let key = (&place, wanted.name.as_str());
        let is_unwanted = |each: &&Deployed| {
            let mut parts = self.wanted.iter().flat_map(|other| &other.parts);
            !parts.any(|part| part.name == each.job.name && Place::of(part) == place)
        };
        let mut numbered = Self::alike(self.numbered.get(&key), first);
        let whole =
            if wanted.parts.len() > 1 { Self::alike(self.by_name.get(&key), first) } else { Vec::new() };
        numbered.retain(is_unwanted);
        let does_the_same = |job: &Job| {
            let mut fellows = existing.iter().flatten().map(|each| &each.job).chain([first]);
            fellows.any(|other| {
                (&other.sql, &other.params, &other.dataset, &other.table)
                    == (&job.sql, &job.params, &job.dataset, &job.table)
            })
        };
        let (parts, others): (Vec<&Deployed>, Vec<&Deployed>) = numbered.into_iter().partition(|each| {
            if first.is_transfer() { does_the_same(&each.job) } else { is_part(&each.job) }
        });
        for other in
            others.iter().filter(|other| first.is_transfer() && !update::is_paused(first, &other.job))
        {
            notes.push(format!(
                "{} is left running; if it is an old part of {}, delete it",
                name_of(&other.job),
                words::quoted(&wanted.name)
            ));
        }
        parts.into_iter().chain(whole.into_iter().filter(is_unwanted)).collect()
    }
}

fn name_of(job: &Job) -> String {
    words::quoted(job.name.shown().unwrap_or_default())
}

fn deletion(leftover: &Deployed) -> Command {
    if !leftover.job.is_transfer() {
        return gcloud::act_on(&leftover.job, "delete");
    }
    let mut command = Command::new("bq rm").ending_with(leftover.resource.as_str());
    command.switch("transfer_config");
    command
}
