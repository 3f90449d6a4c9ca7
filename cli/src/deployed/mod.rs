//! Jobs that exist in Google Cloud, seen through the user's own gcloud and bq.

pub mod apply;
pub mod client;
mod difference;
mod listing;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
pub use cronvoy_core::job::formats::rest::Deployed;
use cronvoy_scan::Scan;
pub use difference::Difference;

use crate::repo::{Inputs, Workspace};

// Where in Google Cloud to look. A doc comment here would replace each command's own summary.
#[derive(clap::Args)]
pub struct Scope {
    /// A Cloud Scheduler region or a BigQuery location, such as us-central1 or EU (repeatable)
    #[arg(long, value_name = "LOCATION")]
    pub location: Vec<String>,
    /// The project [default: the clients' own]
    #[arg(long, value_name = "PROJECT")]
    pub project: Option<String>,
    /// Ask only this service
    #[arg(long, value_name = "SERVICE")]
    pub only: Option<Only>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Only {
    Scheduler,
    Bigquery,
}

// Files, saved listings and deployed jobs.
#[derive(clap::Args)]
pub struct Sources {
    #[command(flatten)]
    pub inputs: Inputs,
    /// Read the jobs that are deployed in each --location, with gcloud and bq
    #[arg(long, requires = "location")]
    pub deployed: bool,
    #[command(flatten)]
    pub scope: Scope,
}

/// What was named, split into the files of a repository and deployed jobs.
pub struct Loaded {
    /// `None` when only deployed jobs were asked for.
    pub inputs: Option<Inputs>,
    /// `None` when none were asked for.
    pub deployed: Option<Vec<Deployed>>,
}

impl Sources {
    pub fn load(&self) -> Result<Loaded> {
        load(&self.inputs, self.deployed.then_some(&self.scope))
    }

    /// For commands to which a location means nothing without `--deployed`.
    pub fn load_checked(&self) -> Result<Loaded> {
        let Scope { location, project, only } = &self.scope;
        ensure!(
            self.deployed || location.is_empty() && project.is_none() && only.is_none(),
            "`--location`, `--project` and `--only` go with `--deployed`"
        );
        self.load()
    }
}

/// A path that holds the JSON of `gcloud scheduler jobs list` or `bq ls --transfer_config` is deployed jobs.
pub fn load(inputs: &Inputs, scope: Option<&Scope>) -> Result<Loaded> {
    let mut deployed = scope.map(|scope| client::list(scope, scope.project.as_deref())).transpose()?;
    let mut paths: Vec<PathBuf> = Vec::new();
    for path in &inputs.paths {
        match listing::read_saved(path).transpose() {
            // pre-commit names every changed file, and an excluded one stays excluded.
            Some(jobs) if !inputs.excludes(path)? => deployed.get_or_insert_default().extend(jobs?),
            _ => paths.push(path.clone()),
        }
    }
    deployed.iter_mut().for_each(sort_and_dedup);
    let reads_files = !paths.is_empty() || deployed.is_none();
    Ok(Loaded {
        inputs: reads_files.then(|| Inputs {
            paths,
            var_file: inputs.var_file.clone(),
            config: inputs.config.clone(),
        }),
        deployed,
    })
}

pub fn sort_and_dedup(jobs: &mut Vec<Deployed>) {
    jobs.sort_by(|one, other| one.resource.cmp(&other.resource));
    jobs.dedup_by(|one, other| one.resource == other.resource);
}

impl Loaded {
    /// The files' jobs. Its secrets are those of the deployed jobs too.
    pub fn scan(&self, now: DateTime<Utc>) -> Result<Scan> {
        let workspace = self.inputs.as_ref().map(Workspace::open).transpose()?;
        let mut scan = workspace.map(|workspace| workspace.jobs(now)).unwrap_or_default();
        self.deployed().iter().for_each(|each| scan.secrets.add_job(&each.job));
        Ok(scan)
    }

    pub fn deployed(&self) -> &[Deployed] {
        self.deployed.as_deref().unwrap_or_default()
    }
}
