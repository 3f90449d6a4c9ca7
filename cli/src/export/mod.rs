//! `cronvoy export`: jobs from anywhere, as gcloud and bq commands or as Terraform.

mod migrate;
mod secrets;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::job::{Job, Target, Value};
use cronvoy_core::service::Service;
use cronvoy_core::write::{Refusal, bq, gcloud, terraform};
use cronvoy_core::{rules, words};
use cronvoy_scan::Found;

use crate::Outcome;
use crate::deployed::compare::compare;
use crate::deployed::{Deployed, Sources};
use crate::repo::{name_skipped, source_of};
use crate::schedule::other_zone;
use crate::suggesting::ZONES;
use crate::terminal::{self, RED, printable};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy export cron.yaml --as gcloud --location us-central1
  cronvoy export --deployed --location us-central1 --as terraform
  cronvoy export crontab --as gcloud --location us-central1 --time-zone Europe/Berlin --topic commands

Whatever cannot be carried over is named, and the exit status is then 1.";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// What to print
    #[arg(long = "as", value_name = "FORMAT")]
    format: Format,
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
    /// The variables that stand for its credentials.
    variables: Vec<String>,
}

#[derive(Default)]
struct Export {
    items: Vec<Item>,
    /// What is not carried over: where, and what.
    losses: Vec<(String, String)>,
    advice: BTreeSet<String>,
    /// The last words, about the scheduler that the jobs are leaving.
    farewells: BTreeSet<&'static str>,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    if args.time_zone.as_deref().is_some_and(|name| other_zone(name).is_none()) {
        return Ok(Outcome::Failed);
    }
    let loaded = args.sources.load()?;
    let scan = loaded.scan()?;
    ensure!(
        scan.jobs.is_empty() || args.sources.scope.location.len() <= 1,
        "jobs from files go to one `--location`"
    );
    let mut export = Export::default();
    let mut seen = HashSet::new();
    let is_written_twice =
        |found: &Found| matches!(found.job.service, Service::Scheduler | Service::BigQuery);
    let found: Vec<&Found> = scan
        .jobs
        .iter()
        .filter(|found| {
            !found.example && !found.inactive && (!is_written_twice(found) || seen.insert(&found.job))
        })
        .collect();
    let created: HashSet<_> =
        found.iter().filter(|found| !found.update).filter_map(|found| found.name()).collect();
    let names = migrate::names(&found);
    for (found, name) in found
        .iter()
        .zip(names)
        .filter(|(found, _)| !(found.update && found.name().is_some_and(|name| created.contains(name))))
    {
        export.add_found(found, name, args, now)?;
    }
    loaded.deployed().iter().for_each(|deployed| export.add_deployed(deployed, args.format));
    export.drop_clashing_names();

    let mut taken = HashSet::new();
    for item in &mut export.items {
        item.variables = secrets::replace_with_variables(&mut item.job, &mut taken);
    }
    let text = export.write(args.format);
    let printed = terminal::print_exact(&text);
    name_skipped(&scan.skipped);
    for (origin, loss) in &export.losses {
        terminal::remark(&format!(
            "{RED}not carried over{RED:#}: {}: {}\n",
            printable(origin),
            printable(loss)
        ));
    }
    let variables: Vec<String> =
        export.items.iter().flat_map(|item| &item.variables).map(words::quoted).collect();
    if !variables.is_empty() {
        terminal::note(&format!(
            "credentials have become variables; set {} first",
            words::join(variables, "and")
        ));
    }
    for Item { origin, .. } in export.items.iter().filter(|item| secrets::may_be_in_body(&item.job)) {
        terminal::warning(&format!(
            "{origin}: its body or command seems to hold a credential; look before you commit it"
        ));
    }
    export.advice.iter().for_each(|advice| terminal::note(advice));
    terminal::remark(&format!("{} exported.\n", words::count(export.items.len() as u64, "job")));
    export
        .farewells
        .iter()
        .filter(|_| !export.items.is_empty())
        .for_each(|farewell| terminal::remark(&format!("{farewell}\n")));
    if !export.losses.is_empty() || !scan.skipped.is_empty() {
        return Ok(Outcome::Failed);
    }
    Ok(printed.map(|()| Outcome::Done)?)
}

impl Export {
    fn lose(&mut self, origin: &str, loss: impl Into<String>) {
        self.losses.push((origin.into(), loss.into()));
    }

    fn add_deployed(&mut self, deployed: &Deployed, format: Format) {
        let mut job = deployed.job.clone();
        deployed.extras.iter().for_each(|extra| self.lose(&deployed.resource, extra));
        if let Target::Transfer(transfer) = &mut job.target
            && transfer.account.is_unresolved()
        {
            transfer.account = Value::Absent;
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
            variables: Vec::new(),
        });
    }

    /// `name` is for a job that has none of its own. An `Err` is a flag that has to be given.
    fn add_found(&mut self, found: &Found, name: String, args: &Args, now: DateTime<Utc>) -> Result<()> {
        let origin = source_of(found);
        let mut job = found.job.clone();
        let scope = &args.sources.scope;
        if job.project.known().is_none() && scope.project.is_some() {
            job.project = scope.project.clone().into();
        }
        if job.location.known().is_none() && job.service != Service::BigQuery && !scope.location.is_empty() {
            job.location = scope.location[0].as_str().into();
        }
        let moved = match (job.service, &job.target) {
            (Service::AppEngine | Service::Crontab, _) => {
                migrate::to_scheduler(self, &origin, Job { name: Value::Known(name), ..job }, args, now)?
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
                found.extras.iter().for_each(|extra| self.lose(&origin, extra));
                if found.conditional {
                    self.lose(&origin, "the condition under which Terraform creates it");
                }
                self.items.extend(jobs.into_iter().map(|job| Item {
                    job,
                    origin: origin.clone(),
                    import_id: None,
                    variables: Vec::new(),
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
            item.job.transfer().is_some()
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

    fn write(&mut self, format: Format) -> String {
        let mut file = terraform::File::default();
        let mut parts: Vec<String> = Vec::new();
        for item in std::mem::take(&mut self.items) {
            let written = match format {
                Format::Gcloud => {
                    commands(&item.job).map(|text| parts.push(secrets::guarded(&item.variables, &text)))
                }
                Format::Terraform => file.add(&item.job, item.import_id.as_deref()),
            };
            match written {
                Ok(()) => self.items.push(item),
                Err(refusal) => {
                    let way_out =
                        if format == Format::Gcloud { "; `--as terraform` can carry it" } else { "" };
                    self.lose(&item.origin, format!("the whole job: {}{way_out}", refusal.message));
                }
            }
        }
        match format {
            _ if self.items.is_empty() => String::new(),
            Format::Gcloud => parts.join("\n\n") + "\n",
            Format::Terraform => file.render(self.items.iter().map(|item| &item.job)) + "\n",
        }
    }
}

/// The job, if every setting is known and none is wrong.
fn complete(job: Job, now: DateTime<Utc>) -> Result<Job, String> {
    let mut unknown = compare(&job, &job, now).not_compared;
    let identity = [(&job.name, "name"), (&job.project, "project"), (&job.location, "location")];
    unknown.extend(
        identity.into_iter().filter(|(value, _)| value.is_unresolved()).map(|(_, label)| label.to_owned()),
    );
    if !unknown.is_empty() {
        return Err(format!("its {} cannot be known from the source", words::join(unknown, "and")));
    }
    rules::check(&job, now)
        .into_iter()
        .find(|finding| finding.is_error())
        .map_or(Ok(job), |error| Err(error.message))
}

fn commands(job: &Job) -> Result<String, Refusal> {
    if job.transfer().is_some() {
        return Ok(bq::create(job)?.to_lines(""));
    }
    let create = gcloud::create(gcloud::Source { job, body_file: None })?.to_lines("");
    // No flag creates a job paused.
    Ok(if job.paused == Value::Known(true) {
        format!("{create} &&\n{}", gcloud::act_on(job, "pause").to_line())
    } else {
        create
    })
}
