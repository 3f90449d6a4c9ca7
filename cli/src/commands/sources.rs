//! The arguments that say which files and which deployed jobs to read.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::schedule::Service;
use cronvoy_project::deployed::{Deployed, Scope, saved, sort_and_dedup};
use cronvoy_project::workspace::{Workspace, is_excluded};
use cronvoy_scan::Scan;
use cronvoy_scan::jobs_file::Choice;

use crate::clients::google;
use crate::output::terminal;

// Which files to read.
#[derive(clap::Args, Clone)]
pub struct Inputs {
    /// Files and folders to read, or the JSON of deployed jobs (- for standard input) [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Evaluate Terraform with this .tfvars file, rather than with each in turn (repeatable)
    #[arg(long, value_name = "FILE")]
    pub var_file: Vec<PathBuf>,
    #[command(flatten)]
    pub variables: Variables,
    /// Take settings from this file [default: the nearest cronvoy.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

// The variables of jobs files.
#[derive(clap::Args, Clone)]
pub struct Variables {
    /// Use this [env.NAME] of each jobs file
    #[arg(long, value_name = "NAME")]
    pub env: Option<String>,
    /// Set a variable of the jobs files (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    var: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().into(), value.into())).ok_or("expected NAME=VALUE")
}

impl Variables {
    pub fn choice(&self) -> Choice {
        Choice { environment: self.env.clone(), variables: self.var.clone() }
    }
}

// Where in Google Cloud to look. A doc comment here would replace each command's own summary.
#[derive(clap::Args)]
pub struct Places {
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
    pub places: Places,
}

/// What was named, split into the files of a repository and deployed jobs.
pub struct Loaded {
    /// `None` when only deployed jobs were asked for.
    pub inputs: Option<Inputs>,
    /// `None` when none were asked for.
    pub deployed: Option<Vec<Deployed>>,
}

impl Inputs {
    pub fn open(&self) -> Result<Workspace> {
        Ok(Workspace::open(&self.paths, &self.var_file, self.config.as_deref())?
            .choosing(self.variables.choice()))
    }
}

impl Places {
    pub fn scope(&self) -> Scope {
        let only = self
            .only
            .map(|only| if only == Only::Scheduler { Service::Scheduler } else { Service::BigQuery });
        Scope { location: self.location.clone(), project: self.project.clone(), only }
    }
}

impl Sources {
    pub fn load(&self) -> Result<Loaded> {
        load(&self.inputs, self.deployed.then(|| self.places.scope()).as_ref())
    }

    /// For commands to which a location means nothing without `--deployed`.
    pub fn load_checked(&self) -> Result<Loaded> {
        let Places { location, project, only } = &self.places;
        ensure!(
            self.deployed || location.is_empty() && project.is_none() && only.is_none(),
            "`--location`, `--project` and `--only` go with `--deployed`"
        );
        self.load()
    }
}

/// A path that holds the JSON of `gcloud scheduler jobs list` or `bq ls --transfer_config` is deployed jobs.
pub fn load(inputs: &Inputs, scope: Option<&Scope>) -> Result<Loaded> {
    let mut deployed = scope.map(|scope| google::list(scope, scope.project.as_deref())).transpose()?;
    let mut paths: Vec<PathBuf> = Vec::new();
    for path in &inputs.paths {
        match saved::read_saved(path).transpose() {
            // pre-commit names every changed file, and an excluded one stays excluded.
            Some(jobs) if !is_excluded(path, inputs.config.as_deref())? => {
                let jobs = jobs?;
                if jobs.iter().any(|deployed| deployed.job.is_transfer()) {
                    let shown = if path == "-" { "standard input".into() } else { path.to_string_lossy() };
                    terminal::note(&format!(
                        "`bq ls` prints one page without saying so, and {shown} may be cut short; `--deployed` reads every page"
                    ));
                }
                deployed.get_or_insert_default().extend(jobs);
            }
            _ => paths.push(path.clone()),
        }
    }
    deployed.iter_mut().for_each(sort_and_dedup);
    let reads_files = !paths.is_empty() || deployed.is_none();
    Ok(Loaded { inputs: reads_files.then(|| Inputs { paths, ..inputs.clone() }), deployed })
}

impl Loaded {
    /// The files' jobs. Its secrets are those of the deployed jobs too.
    pub fn scan(&self, now: DateTime<Utc>) -> Result<Scan> {
        self.scan_with(|workspace| workspace.jobs(now))
    }

    pub fn scan_with(&self, read: impl Fn(&Workspace) -> Scan) -> Result<Scan> {
        let workspace = self.inputs.as_ref().map(Inputs::open).transpose()?;
        let mut scan = workspace.as_ref().map(read).unwrap_or_default();
        self.deployed().iter().for_each(|each| scan.secrets.add_job(&each.job));
        Ok(scan)
    }

    pub fn deployed(&self) -> &[Deployed] {
        self.deployed.as_deref().unwrap_or_default()
    }
}
