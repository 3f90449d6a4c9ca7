//! Matches each job of a repository with a deployed one, and says how the two stand.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::{DateTime, Utc};
use cronvoy_core::job::compare::compare;
use cronvoy_core::job::google::{is_same_project, plain_location};
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::job::{Field, Job, Value};
use cronvoy_core::schedule::Service;
use cronvoy_scan::{Action, Environment, PlacedJob};
use serde::Serialize;

use super::{Deployed, Difference, Scope, update};
use crate::files::{is_in_jobs_file, source_of};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Missing,
    Differs,
    NotCompared,
    /// No difference among the settings that could be compared, which are not all.
    PartlyCompared,
    OnlyDeployed,
    Same,
}

#[derive(Serialize)]
pub struct Row {
    pub status: Status,
    pub name: String,
    pub service: Service,
    /// `file:line`
    pub source: Option<String>,
    pub resource: Option<String>,
    pub differences: Vec<Difference>,
    pub not_compared: Vec<String>,
    pub remark: Option<String>,
}

pub struct Matcher<'a> {
    pub deployed: &'a [Deployed],
    pub scope: &'a Scope,
    /// The project of a job whose source names none.
    pub default_project: Option<&'a str>,
    pub secrets: &'a Secrets,
    pub now: DateTime<Utc>,
}

fn place(job: &Job) -> Option<String> {
    job.location.text().map(plain_location)
}

fn may_be_in(project: Option<&str>, job: &Job) -> bool {
    project.zip(job.project.text()).is_none_or(|(ours, theirs)| is_same_project(ours, theirs) != Some(false))
}

impl<'a> Matcher<'a> {
    pub fn rows(&self, placed: &'a [PlacedJob]) -> Vec<Row> {
        let mut by_name: HashMap<_, Vec<&Deployed>> = HashMap::new();
        for each in self.deployed {
            by_name.entry((each.job.service, each.job.name.text())).or_default().push(each);
        }
        let mut rows = Vec::new();
        let mut definitions: BTreeMap<_, Vec<&PlacedJob>> = BTreeMap::new();
        for each in placed {
            match (each.job.name.text(), self.outside_scope(&each.job)) {
                (Some(name), None) => definitions
                    .entry((each.job.service, name, place(&each.job), self.project_of(&each.job)))
                    .or_default()
                    .push(each),
                _ if each.action == Action::Pauses => {}
                (_, reason) => rows.push(
                    self.row(each, Status::NotCompared)
                        .because(reason.unwrap_or("its name cannot be known from the source".into())),
                ),
            }
        }

        let mut matched = BTreeSet::new();
        for ((service, name, location, project), definitions) in definitions {
            let main = definitions.iter().find(|each| each.action == Action::Defines);
            let Some(main) = main.or(definitions.iter().find(|each| each.action != Action::Pauses)) else {
                continue;
            };
            let namesakes = by_name.get(&(service, Some(name))).into_iter().flatten().copied();
            let is_candidate = |each: &&Deployed| {
                (location.is_none() || place(&each.job) == location) && may_be_in(project, &each.job)
            };
            let candidates: Vec<&Deployed> = namesakes.filter(is_candidate).collect();
            matched.extend(candidates.iter().map(|each| &each.resource));
            rows.push(self.row_for(main, &definitions, &candidates));
        }
        let others = self.deployed.iter().filter(|each| !matched.contains(&each.resource));
        rows.extend(others.map(|each| Row {
            resource: Some(self.secrets.hide(&each.resource)),
            ..self.new_row(Status::OnlyDeployed, &each.job, each.job.name.text())
        }));
        rows.sort_by_key(|row| row.status);
        rows
    }

    fn project_of(&self, job: &'a Job) -> Option<&'a str> {
        job.project.text().or(self.default_project)
    }

    fn outside_scope(&self, job: &Job) -> Option<String> {
        let asked = &self.scope.location;
        let location = place(job).filter(|location| {
            !asked.is_empty() && !asked.iter().any(|asked| plain_location(asked) == *location)
        });
        let project = job.project.text().filter(|_| !may_be_in(self.scope.project.as_deref(), job));
        location
            .or(project.map(String::from))
            .map(|elsewhere| format!("it is in {elsewhere}, which was not asked for"))
    }

    fn row_for(&self, main: &'a PlacedJob, definitions: &[&PlacedJob], candidates: &[&Deployed]) -> Row {
        if let Some(other) =
            definitions.iter().find(|each| each.action == Action::Defines && each.job != main.job)
        {
            let hint = match other.environments.first() {
                Some(Environment::File(_)) => "; choose one with `--var-file`",
                Some(Environment::Named(_)) => "; choose one with `--env`",
                None => "",
            };
            return self
                .row(main, Status::NotCompared)
                .because(format!("it is defined otherwise at {}{hint}", source_of(other)));
        }
        let deployed = match candidates {
            [only] => only,
            [] => return self.unlisted(main),
            several => {
                return self
                    .row(main, Status::NotCompared)
                    .because(format!("{} deployed jobs have this name", several.len()));
            }
        };

        // Nothing says whether another script runs before this one, after it, or never.
        let (mut wanted, mut remark) = (main.job.clone(), None);
        for other in definitions.iter().filter(|each| each.action != Action::Defines) {
            for change in compare(&other.job, &main.job, self.now).changes {
                wanted.set(change.field, Value::Unresolved);
                remark = Some(format!("{} changes it, and may or may not have run", source_of(other)));
            }
        }
        if is_in_jobs_file(main) {
            let is_paused =
                wanted.paused.given().copied().unwrap_or(update::is_paused(&wanted, &deployed.job));
            wanted = update::in_state(&wanted, is_paused, Some(&deployed.job));
        }
        let comparison = compare(&wanted, &deployed.job, self.now);
        let mut not_compared: Vec<String> =
            comparison.not_compared.iter().map(|label| self.secrets.hide(label)).collect();
        not_compared.extend(self.doubts_about_match(&main.job, &deployed.job).map(Field::label));
        let differences: Vec<_> =
            comparison.changes.iter().map(|change| Difference::new(change, self.secrets)).collect();
        let status = match (differences.is_empty(), not_compared.is_empty()) {
            (false, _) => Status::Differs,
            (true, false) => Status::PartlyCompared,
            (true, true) => Status::Same,
        };
        Row {
            resource: Some(self.secrets.hide(&deployed.resource)),
            differences,
            not_compared,
            remark,
            ..self.row(main, status)
        }
    }

    /// The deployed job was found by its name, and may be in another place than the source means.
    fn doubts_about_match(&self, wanted: &Job, deployed: &Job) -> impl Iterator<Item = Field> {
        let is_project_open = match wanted.project.text().zip(deployed.project.text()) {
            Some((ours, theirs)) => is_same_project(ours, theirs).is_none(),
            None => wanted.project.is_unresolved() && self.scope.project.is_none(),
        };
        let is_location_open = wanted.location.is_unresolved() && self.scope.location.is_empty();
        is_project_open
            .then_some(Field::Project)
            .into_iter()
            .chain(is_location_open.then_some(Field::Location))
    }

    /// A job is missing only if the list that it is not in would have had it.
    fn unlisted(&self, placed: &'a PlacedJob) -> Row {
        let (job, asked) = (&placed.job, &self.scope.location);
        let is_alike = |each: &&Deployed| {
            each.job.service == job.service && (place(job).is_none() || place(&each.job) == place(job))
        };
        let alike = self.deployed.iter().find(is_alike).map(|each| &each.job);
        let has_asked =
            |multi_region: bool| asked.iter().any(|location| location.contains('-') != multi_region);
        let doubt = match (job.service, alike) {
            _ if placed.conditional => {
                Some("it is not deployed, and whether it should be cannot be known from the source".into())
            }
            (_, Some(listed)) if asked.is_empty() && !may_be_in(job.project.text(), listed) => {
                let [ours, theirs] = [job, listed].map(|job| job.project.shown().unwrap_or_default());
                Some(format!("it is in {ours}, and the deployed jobs are in {theirs}"))
            }
            _ if asked.is_empty() => (!self.deployed.is_empty() && alike.is_none())
                .then(|| "the listing is of another service or location".into()),
            (Service::Scheduler, _) if !has_asked(false) => {
                Some("no Cloud Scheduler region was asked for".into())
            }
            (Service::BigQuery, _) if place(job).is_none() && !has_asked(true) => {
                Some("its location is not given; add `--location US` or `--location EU`".into())
            }
            _ if job.project.is_unresolved() && self.scope.project.is_none() => Some(
                "it is not in the default project, and the source does not give its own; add `--project`"
                    .into(),
            ),
            _ => None,
        };
        match doubt {
            Some(doubt) => self.row(placed, Status::NotCompared).because(doubt),
            None if job.location.is_unresolved() => self
                .row(placed, Status::Missing)
                .because("its location cannot be known from the source".into()),
            None => self.row(placed, Status::Missing),
        }
    }

    fn new_row(&self, status: Status, job: &Job, name: Option<&str>) -> Row {
        let (name, service) = (self.secrets.hide(name.unwrap_or("(no name)")), job.service);
        Row {
            status,
            name,
            service,
            source: None,
            resource: None,
            differences: Vec::new(),
            not_compared: Vec::new(),
            remark: None,
        }
    }

    fn row(&self, placed: &PlacedJob, status: Status) -> Row {
        Row { source: Some(source_of(placed)), ..self.new_row(status, &placed.job, placed.name()) }
    }
}

impl Row {
    fn because(self, remark: String) -> Self {
        Self { remark: Some(remark), ..self }
    }
}
