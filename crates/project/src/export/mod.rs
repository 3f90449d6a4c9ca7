//! Jobs from anywhere, as gcloud and bq commands, as Terraform or as a jobs file.

mod jobs_file;
mod migrate;
mod write;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::job::compare::compare;
use cronvoy_core::job::formats::check_known;
use cronvoy_core::job::secrets::{Variable, Variables};
use cronvoy_core::job::{Field, Job, Target, Value};
use cronvoy_core::rules::{self, Rule};
use cronvoy_core::schedule::{Service, words};
use cronvoy_scan::{Action, Place, PlacedJob, Scan};

use crate::deployed::{Deployed, Scope};
use crate::files::{shown, source_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Gcloud,
    Terraform,
    Jobs,
}

pub struct Options<'a> {
    pub format: Format,
    pub keep_secrets: bool,
    pub scope: &'a Scope,
    /// The zone of a crontab's host.
    pub time_zone: Option<&'a str>,
    /// What is to run a crontab's commands.
    pub receiver: Option<Receiver<'a>>,
}

#[derive(Clone, Copy)]
pub enum Receiver<'a> {
    RunJob { name: &'a str, region: Option<&'a str>, account: &'a str },
    Topic(&'a str),
}

/// A job to write, and where it came from.
struct Item {
    job: Job,
    origin: String,
    import_id: Option<String>,
}

#[derive(Default)]
pub struct Export {
    pub text: String,
    items: Vec<Item>,
    /// What is not carried over: where, and what.
    pub losses: Vec<(String, String)>,
    /// Those that stand for secrets, by name.
    pub variables: BTreeMap<String, Variable>,
    pub advice: BTreeSet<String>,
    /// What to do about the scheduler that the jobs are leaving.
    pub next_steps: BTreeSet<&'static str>,
}

impl Export {
    /// `scan` is in its end state. An error is an option that has to be given.
    pub fn new(scan: &Scan, deployed: &[Deployed], options: &Options, now: DateTime<Utc>) -> Result<Self> {
        let mut export = Self::default();
        export.add_scan(scan, options, now)?;
        deployed.iter().for_each(|deployed| export.add_deployed(deployed, options.format));
        export.drop_clashing_names();
        export.text =
            export.write(options.format, (!options.keep_secrets).then(|| Variables::new(&scan.secrets)), now);
        Ok(export)
    }

    pub fn job_count(&self) -> usize {
        self.items.len()
    }

    fn lose(&mut self, origin: &str, loss: impl Into<String>) {
        self.losses.push((origin.into(), loss.into()));
    }

    fn add_scan(&mut self, scan: &Scan, options: &Options, now: DateTime<Utc>) -> Result<()> {
        ensure!(
            scan.jobs.is_empty() || options.scope.location.len() <= 1,
            "jobs from files go to one `--location`"
        );
        let mut seen = HashSet::new();
        // A crontab that has a line twice runs it twice.
        let is_new = |placed: &&PlacedJob| {
            !matches!(placed.job.service, Service::Scheduler | Service::BigQuery)
                || seen.insert(placed.job.clone())
        };
        let (defined, changes): (Vec<&PlacedJob>, Vec<&PlacedJob>) =
            scan.jobs.iter().partition(|placed| placed.action == Action::Defines);
        let defined: Vec<&PlacedJob> = defined.into_iter().filter(is_new).collect();
        let are_all_transfers = defined.iter().all(|placed| placed.job.is_transfer());
        for (placed, name) in defined.iter().zip(migrate::names(&defined, &scan.secrets)) {
            let mut job = in_scope(placed.job.clone(), options.scope, are_all_transfers);
            if matches!(job.service, Service::AppEngine | Service::Crontab) {
                job.name = name.as_str().into();
            }
            self.add_found(placed, job, options, now)?;
        }

        let by_name: HashMap<_, _> =
            defined.iter().map(|placed| ((placed.job.service, &placed.job.name), &placed.job)).collect();
        for placed in changes {
            let changed = by_name
                .get(&(placed.job.service, &placed.job.name))
                .map(|job| compare(&placed.job, job, now).changes);
            match changed.map(|changes| words::join(changes.iter().map(|change| change.label()), "and")) {
                Some(labels) if labels.is_empty() => {}
                Some(labels) => self.lose(
                    &named_source(placed),
                    format!("this change to its {labels}, since another script defines the job"),
                ),
                None if placed.action == Action::Pauses => {}
                None => self.lose(
                    &named_source(placed),
                    "the whole job: this only updates it, so its other settings are not known",
                ),
            }
        }

        // What the client would refuse or drop is not in the job.
        let start = |place: &Place| (place.path().to_owned(), place.span.start);
        for problem in scan.problems.iter().filter(|problem| problem.finding.rule == Rule::JobsFile) {
            self.lose(
                &shown(problem.place.path()),
                format!("a part that has a fault: {}", problem.finding.message),
            );
        }
        let commands: HashMap<_, _> = scan.jobs.iter().map(|placed| (start(&placed.place), placed)).collect();
        for problem in scan
            .problems
            .iter()
            .filter(|problem| problem.finding.is_error() || problem.finding.rule == Rule::DroppedFlag)
        {
            let placed = problem.within.as_ref().and_then(|place| commands.get(&start(place)));
            if let Some(placed) = placed.filter(|placed| placed.job.service != Service::Crontab) {
                self.lose(
                    &source_of(placed),
                    format!("a part that has a fault: {}", problem.finding.message),
                );
            }
        }
        Ok(())
    }

    fn add_deployed(&mut self, deployed: &Deployed, format: Format) {
        let mut job = deployed.job.clone();
        job.extras.iter().for_each(|extra| self.lose(&deployed.resource, extra));
        job.fault.text().inspect(|state| self.lose(&deployed.resource, format!("its state, `{state}`")));
        if job.account.is_unresolved() {
            job.account = Value::Absent;
            self.advice.insert(
                "bq does not list whom a transfer runs as; add its service account if it has one".into(),
            );
        }
        self.next_steps.insert(match format {
            Format::Gcloud => "If these are to run elsewhere, switch the old jobs off once the new ones work, or both will run.",
            Format::Jobs => "`cronvoy apply` takes these jobs over as they are; switch off whatever deployed them before.",
            Format::Terraform => "Once Terraform has imported them, switch off whatever deployed them before.",
        });
        self.items.push(Item {
            job,
            origin: deployed.resource.clone(),
            import_id: Some(deployed.resource.clone()),
        });
    }

    /// An `Err` is a flag that has to be given.
    fn add_found(
        &mut self,
        placed: &PlacedJob,
        job: Job,
        options: &Options,
        now: DateTime<Utc>,
    ) -> Result<()> {
        let origin = named_source(placed);
        let refusal = placed.builder_findings.iter().flatten().find(|finding| finding.is_error());
        let moved = match (job.service, &job.target) {
            _ if let Some(refusal) = refusal => Err(refusal.message.clone()),
            (Service::AppEngine | Service::Crontab, _) => {
                migrate::to_scheduler(self, &origin, job, options, now)?
            }
            (_, Target::Unknown) => {
                Err(format!("what this {} job does is out of cronvoy's sight", job.service))
            }
            _ => {
                self.next_steps.insert("Switch off whatever deployed these jobs before.");
                complete(job, now).map(|job| vec![job])
            }
        };
        match moved {
            Ok(jobs) => {
                placed.job.extras.iter().for_each(|extra| self.lose(&origin, extra));
                if options.format == Format::Terraform
                    && jobs.iter().any(|job| job.is_transfer() && job.location.is_absent())
                {
                    self.lose(&origin, "its location, which bq takes from the dataset and Terraform takes to be US; give `--location`");
                }
                if placed.conditional {
                    self.lose(&origin, "the condition under which it is created");
                }
                self.items.extend(jobs.into_iter().map(|job| Item {
                    job,
                    origin: origin.clone(),
                    import_id: None,
                }));
            }
            Err(reason) => self.lose(&origin, format!("the whole job: {reason}")),
        }
        Ok(())
    }

    /// A second job of one name would fail, or take the first one's place.
    fn drop_clashing_names(&mut self) {
        let mut names = HashSet::new();
        let is_first = |item: &Item| {
            item.job.is_transfer()
                || names.insert((item.job.name.clone(), item.job.project.clone(), item.job.location.clone()))
        };
        let (kept, clashing) = std::mem::take(&mut self.items).into_iter().partition(is_first);
        self.items = kept;
        for Item { origin, .. } in clashing {
            self.lose(
                &origin,
                "the whole job: it is defined twice, or in several environments (see `--env` and `--var-file`)",
            );
        }
    }
}

/// Fills in the project and the location, where the source does not give them.
fn in_scope(mut job: Job, scope: &Scope, are_all_transfers: bool) -> Job {
    if job.project.text().is_none()
        && let Some(project) = scope.project.as_deref()
    {
        job.project = project.into();
    }
    // A region is meant for the Cloud Scheduler jobs, if there are any.
    let suits = |location: &&String| !job.is_transfer() || !location.contains('-') || are_all_transfers;
    if job.location.text().is_none()
        && let Some(location) = scope.location.first().filter(suits)
    {
        job.location = location.as_str().into();
    }
    job
}

/// The job, if every setting is known and none is wrong.
fn complete(job: Job, now: DateTime<Utc>) -> Result<Job, String> {
    check_known(&job).map_err(|refusal| match refusal.field {
        Field::Project => format!("{refusal}; give `--project`"),
        Field::Location => format!("{refusal}; give `--location`"),
        _ => refusal.message,
    })?;
    rules::check(&job, now)
        .into_iter()
        .find(|finding| finding.is_error())
        .map_or(Ok(job), |error| Err(error.message))
}

/// Where a job is written and, since `for_each` makes many there, its address.
fn named_source(placed: &PlacedJob) -> String {
    let address = placed.label.as_ref().filter(|label| label.ends_with(']'));
    address.map_or_else(|| source_of(placed), |address| format!("{} ({address})", source_of(placed)))
}
