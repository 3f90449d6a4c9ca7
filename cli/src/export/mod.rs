//! `cronvoy export`: jobs from anywhere, as gcloud and bq commands or as Terraform.

mod migrate;
mod write;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::job::compare::compare;
use cronvoy_core::job::formats::check_known;
use cronvoy_core::job::secrets::{Secrets, Variable, Variables};
use cronvoy_core::job::{Field, Job, Target, Value};
use cronvoy_core::service::Service;
use cronvoy_core::{rules, words};
use cronvoy_scan::rules::dropped_flag;
use cronvoy_scan::{Action, Found, Place, Scan};

use crate::Outcome;
use crate::deployed::{Deployed, Scope, Sources};
use crate::repo::{require_all_read, source_of};
use crate::schedule::other_zone;
use crate::suggesting::ZONES;
use crate::terminal::{self, RED, escaped};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy export cron.yaml --as gcloud --location us-central1
  cronvoy export --deployed --location us-central1 --as terraform
  cronvoy export crontab --as gcloud --location us-central1 --time-zone Europe/Berlin --topic commands

Whatever cannot be carried over is named, and the exit status is then 1. It is 2 if a file could not be read.";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// What to print
    #[arg(long = "as", value_name = "FORMAT")]
    format: Format,
    /// Print secrets as they are, rather than as variables
    #[arg(long)]
    keep_secrets: bool,
    /// The zone of a crontab that does not set CRON_TZ
    #[arg(long, value_name = "ZONE", value_parser = ZONES, hide_possible_values = true)]
    time_zone: Option<String>,
    /// Pass each crontab command to this Cloud Run job
    #[arg(long, value_name = "JOB", requires_all = ["project", "oauth_service_account_email"], conflicts_with = "topic")]
    run_job: Option<String>,
    /// The Cloud Run job's region [default: --location]
    #[arg(long, value_name = "REGION", requires = "run_job")]
    region: Option<String>,
    /// The account that starts the Cloud Run job
    #[arg(long, visible_alias = "service-account", value_name = "EMAIL", requires = "run_job")]
    oauth_service_account_email: Option<String>,
    /// Publish each crontab command to this Pub/Sub topic
    #[arg(long, value_name = "TOPIC")]
    topic: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// gcloud and bq commands
    Gcloud,
    Terraform,
}

/// A job to write, and where it came from.
struct Item {
    job: Job,
    origin: String,
    import_id: Option<String>,
}

#[derive(Default)]
struct Export {
    items: Vec<Item>,
    /// What is not carried over: where, and what.
    losses: Vec<(String, String)>,
    /// Those that stand for secrets, by name.
    variables: BTreeMap<String, Variable>,
    advice: BTreeSet<String>,
    /// The last words, about the scheduler that the jobs are leaving.
    farewells: BTreeSet<&'static str>,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    if args.time_zone.as_deref().is_some_and(|name| other_zone(name).is_none()) {
        return Ok(Outcome::Failed);
    }
    let loaded = args.sources.load()?;
    let scan = loaded.scan(now)?.end_state();
    let mut export = Export::default();
    export.add_scan(&scan, args, now)?;
    loaded.deployed().iter().for_each(|deployed| export.add_deployed(deployed, args.format));
    export.drop_clashing_names();

    let variables = (!args.keep_secrets).then(|| Variables::new(&scan.secrets));
    let printed = terminal::print_exact(&export.write(args.format, variables, now));
    export.report(&scan.secrets);
    require_all_read(&scan.skipped)?;
    if !export.losses.is_empty() {
        return Ok(Outcome::Failed);
    }
    Ok(printed.map(|()| Outcome::Done)?)
}

impl Export {
    fn lose(&mut self, origin: &str, loss: impl Into<String>) {
        self.losses.push((origin.into(), loss.into()));
    }

    fn report(&self, secrets: &Secrets) {
        let shown = |text: &str| escaped(&secrets.hide(text));
        for (origin, loss) in &self.losses {
            terminal::remark(&format!("{RED}not carried over{RED:#}: {}: {}\n", shown(origin), shown(loss)));
        }
        if !self.variables.is_empty() {
            let lines = self
                .variables
                .iter()
                .map(|(name, variable)| format!("\n  {name}: {}", shown(&write::describe(variable))));
            terminal::note(&format!(
                "what may be secret has become variables (`--keep-secrets` prints it); set these first:{}",
                lines.collect::<String>()
            ));
        }
        self.advice.iter().for_each(|advice| terminal::note(advice));
        terminal::remark(&format!("{} exported.\n", words::count(self.items.len() as u64, "job")));
        for farewell in self.farewells.iter().filter(|_| !self.items.is_empty()) {
            terminal::remark(&format!("{farewell}\n"));
        }
    }

    fn add_scan(&mut self, scan: &Scan, args: &Args, now: DateTime<Utc>) -> Result<()> {
        ensure!(
            scan.jobs.is_empty() || args.sources.scope.location.len() <= 1,
            "jobs from files go to one `--location`"
        );
        let mut seen = HashSet::new();
        // A crontab that has a line twice runs it twice.
        let is_new = |found: &&Found| {
            !matches!(found.job.service, Service::Scheduler | Service::BigQuery)
                || seen.insert(found.job.clone())
        };
        let (defined, changes): (Vec<&Found>, Vec<&Found>) =
            scan.jobs.iter().partition(|found| found.action == Action::Defines);
        let defined: Vec<&Found> = defined.into_iter().filter(is_new).collect();
        let are_all_transfers = defined.iter().all(|found| found.job.is_transfer());
        for (found, name) in defined.iter().zip(migrate::names(&defined, &scan.secrets)) {
            let job = placed(found.job.clone(), &args.sources.scope, are_all_transfers);
            self.add_found(
                found,
                if matches!(job.service, Service::AppEngine | Service::Crontab) {
                    Job { name: name.as_str().into(), ..job }
                } else {
                    job
                },
                args,
                now,
            )?;
        }

        let by_name: HashMap<_, _> =
            defined.iter().map(|found| ((found.job.service, &found.job.name), &found.job)).collect();
        for found in changes {
            let changed = by_name
                .get(&(found.job.service, &found.job.name))
                .map(|job| compare(&found.job, job, now).changes);
            match changed.map(|changes| words::join(changes.iter().map(|change| change.label()), "and")) {
                Some(labels) if labels.is_empty() => {}
                Some(labels) => self.lose(
                    &source_of(found),
                    format!("this change to its {labels}, since another script defines the job"),
                ),
                None if found.action == Action::Pauses => {}
                None => self.lose(
                    &source_of(found),
                    "the whole job: this only updates it, so its other settings are not known",
                ),
            }
        }

        // What the client would refuse or drop is not in the job.
        let start = |place: &Place| (place.path().to_owned(), place.span.start);
        let commands: HashMap<_, _> = scan.jobs.iter().map(|found| (start(&found.place), found)).collect();
        for problem in scan
            .problems
            .iter()
            .filter(|problem| problem.finding.is_error() || problem.finding.rule == dropped_flag::DOC.id)
        {
            let found = problem.within.as_ref().and_then(|place| commands.get(&start(place)));
            if let Some(found) = found.filter(|found| found.job.service != Service::Crontab) {
                self.lose(&source_of(found), format!("a part that has a fault: {}", problem.finding.message));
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
        self.farewells.insert(match format {
            Format::Gcloud => "If these are to run elsewhere, switch the old jobs off once the new ones work, or both will run.",
            Format::Terraform => "Once Terraform has imported them, switch off whatever deployed them before.",
        });
        self.items.push(Item {
            job,
            origin: deployed.resource.clone(),
            import_id: Some(deployed.resource.clone()),
        });
    }

    /// An `Err` is a flag that has to be given.
    fn add_found(&mut self, found: &Found, job: Job, args: &Args, now: DateTime<Utc>) -> Result<()> {
        let origin = source_of(found);

        let moved = match (job.service, &job.target) {
            (Service::AppEngine | Service::Crontab, _) => {
                migrate::to_scheduler(self, &origin, job, args, now)?
            }
            (_, Target::Unknown) => {
                Err(format!("what this {} job does is out of cronvoy's sight", job.service))
            }
            _ => {
                self.farewells.insert("Switch off whatever deployed these jobs before.");
                complete(job, now).map(|job| vec![job])
            }
        };
        match moved {
            Ok(jobs) => {
                found.job.extras.iter().for_each(|extra| self.lose(&origin, extra));
                if args.format == Format::Terraform
                    && jobs.iter().any(|job| job.is_transfer() && job.location.is_absent())
                {
                    self.lose(&origin, "its location, which bq takes from the dataset and Terraform takes to be US; give `--location`");
                }
                if found.conditional {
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
                "the whole job: it is defined twice, or in several Terraform environments (see `--var-file`)",
            );
        }
    }
}

/// Fills in the project and the location, where the source does not give them.
fn placed(mut job: Job, scope: &Scope, are_all_transfers: bool) -> Job {
    if let Some(project) = scope.project.as_deref().filter(|_| job.project.text().is_none()) {
        job.project = project.into();
    }
    // A region is meant for the Cloud Scheduler jobs, if there are any.
    let suits = |location: &&String| !job.is_transfer() || !location.contains('-') || are_all_transfers;
    if let Some(location) = scope.location.first().filter(suits).filter(|_| job.location.text().is_none()) {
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
