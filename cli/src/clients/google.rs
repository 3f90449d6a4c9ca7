//! Calls to the user's gcloud and bq, with argument lists and no shell.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::process;
use std::process::Stdio;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cronvoy_core::job::formats::{Command, rest};
use cronvoy_core::job::google::{REGIONS, plain_location};
use cronvoy_core::job::{Job, Text, Value};
use cronvoy_core::schedule::Service;
use cronvoy_project::apply::{Listings, Place};
use cronvoy_project::deployed::{Deployed, Scope};
use cronvoy_scan::listing;

use super::parallel;
use crate::output::terminal;

const FIRST_PAGE_SIZE: usize = 1000;

/// What a client said when it failed.
#[derive(Debug)]
struct Failure {
    command: String,
    output: String,
}

impl std::error::Error for Failure {}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let output = self.output.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let has = |signs: &[&str]| signs.iter().any(|sign| output.contains(sign));
        let cause = if has(&[
            "auth login",
            "unauthenticated",
            "reauthentication",
            "active account",
            "invalid authentication",
        ]) {
            "you are not logged in, or the login has expired; run `gcloud auth login`"
        } else if has(&["service_disabled", "has not been used in project"]) {
            "the service's API is not enabled in this project"
        } else if has(&[
            "permission_denied",
            "permission denied",
            "access denied",
            "does not have permission",
        ]) {
            "your account lacks the permission"
        } else if has(&["internal", "unavailable", "backend error"]) {
            "Google's server had an error; try again"
        } else {
            "it reported an error"
        };
        write!(f, "`{}` failed: {cause}\n{}", self.command, self.output.trim())
    }
}

fn process_for(command: &Command) -> (String, process::Command) {
    let mut arguments = command.arguments().into_iter();
    let program = arguments.next().unwrap_or_default();
    let mut process = process::Command::new(&program);
    process.args(arguments);
    (program, process)
}

fn cannot_start(program: &str, error: std::io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::NotFound => anyhow!("`{program}` is not on PATH; it comes with the Google Cloud CLI"),
        _ => anyhow!("cannot start `{program}`: {error}"),
    }
}

fn output_of(command: &Command) -> Result<String> {
    run_unattended(command, command.to_line())
}

/// Runs a command that changes something. Its arguments may hold secrets, so an error does not repeat them.
pub fn run_quietly(command: &Command) -> Result<()> {
    let head = command.arguments().into_iter().take_while(|word| !word.starts_with('-'));
    run_unattended(command, head.collect::<Vec<_>>().join(" ")).map(drop)
}

/// With no standard input, the client cannot stop at a prompt that nobody sees.
fn run_unattended(command: &Command, shown: String) -> Result<String> {
    let (program, mut process) = process_for(command);
    let output = process.stdin(Stdio::null()).output().map_err(|error| cannot_start(&program, error))?;
    if output.status.success() {
        return Ok(cronvoy_scan::decode(&output.stdout).into());
    }
    // bq writes its errors to standard output.
    let said = if program == "bq" { [output.stderr, output.stdout].concat() } else { output.stderr };
    Err(Failure { command: shown, output: String::from_utf8_lossy(&said).into() }.into())
}

fn said(error: &anyhow::Error, sign: &str) -> bool {
    error.downcast_ref::<Failure>().is_some_and(|failure| failure.output.contains(sign))
}

/// Runs a command that changes something, with the terminal attached for the client's own prompts.
pub fn run(command: &Command) -> Result<()> {
    let (program, mut process) = process_for(command);
    let status = process.status().map_err(|error| cannot_start(&program, error))?;
    ensure!(status.success(), "`{program}` failed ({status}); its own message is above");
    Ok(())
}

/// The project that gcloud uses when it is given none.
pub fn default_project() -> Option<String> {
    let mut command = Command::new("gcloud config get project");
    command.switch("quiet");
    let project = output_of(&command).ok()?.trim().to_owned();
    (!project.is_empty() && project.chars().all(|c| c.is_ascii_alphanumeric() || "-.:".contains(c)))
        .then_some(project)
}

/// Every job in the scope. If any look-up fails there is no list, since a partial one would pass for whole.
pub fn list(scope: &Scope, project: Option<&str>) -> Result<Vec<Deployed>> {
    let project: Value<Text> = project.map(Text::from).into();
    let mut lookups: Vec<(Service, String)> = Vec::new();
    for location in scope.location.iter().map(|location| plain_location(location)) {
        // `US` and `EU` are BigQuery's alone.
        lookups.extend(location.contains('-').then(|| (Service::Scheduler, location.clone())));
        lookups.push((Service::BigQuery, location));
    }
    lookups.retain(|(service, _)| scope.only.is_none_or(|only| only == *service));
    ensure!(!lookups.is_empty(), "Cloud Scheduler's locations are regions, such as us-central1");
    let look_up = |(service, location): &(Service, String)| match service {
        Service::Scheduler => scheduler_jobs(&project, location),
        _ => transfers(&project, location).map_err(|error| match scope.only {
            None => anyhow!("{error:#}\n(`--only scheduler` leaves BigQuery out)"),
            Some(_) => error,
        }),
    };
    Ok(parallel::map(&lookups, look_up).into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// The jobs in each place that one of these is to be in.
pub fn listings<'a>(jobs: impl Iterator<Item = &'a Job> + Clone) -> Result<Listings> {
    let places = Vec::from_iter(jobs.clone().map(Place::of).collect::<HashSet<_>>());
    let look_up = |Place { service, project, location }: &Place| {
        let project = project.as_deref().map(Text::from).into();
        if *service == Service::Scheduler {
            scheduler_jobs(&project, location)
        } else {
            transfers(&project, location)
        }
    };
    let lists = parallel::map(&places, look_up).into_iter().collect::<Result<Vec<_>>>()?;
    let mut listings: Listings = places.into_iter().zip(lists).collect();
    add_owners(listings.values_mut().flatten(), jobs)?;
    Ok(listings)
}

/// A listing leaves out whom a transfer runs as, so that is asked for each whose namesake has an account.
pub fn add_owners<'a, 'b>(
    deployed: impl Iterator<Item = &'a mut Deployed>,
    wanted: impl Iterator<Item = &'b Job>,
) -> Result<()> {
    let names: HashSet<_> = wanted.filter(|job| job.account.given().is_some()).map(|job| &job.name).collect();
    let open: Vec<&mut Deployed> =
        deployed.filter(|each| each.job.account.is_unresolved() && names.contains(&each.job.name)).collect();
    let owner = |each: &&mut Deployed| -> Result<Value<Text>> {
        let mut command = Command::new("bq show").ending_with(each.resource.as_str());
        command.switch("transfer_config");
        command.flag("format", "json");
        let reply = serde_json::from_str(&output_of(&command)?).context("cannot read bq's reply")?;
        Ok(rest::read(&reply)?.job.account)
    };
    for (owner, each) in parallel::map(&open, owner).into_iter().zip(open) {
        each.job.account = owner?;
    }
    Ok(())
}

/// gcloud reads every page itself.
fn scheduler_jobs(project: &Value<Text>, location: &str) -> Result<Vec<Deployed>> {
    let mut command = Command::new("gcloud scheduler jobs list");
    command.optional("project", project);
    command.flag("location", location);
    command.flag("format", "json");
    command.switch("quiet");
    match output_of(&command) {
        Err(error) if !REGIONS.contains(&location) && said(&error, "not a valid location") => {
            terminal::note(&format!("Cloud Scheduler is not in {location}"));
            Ok(Vec::new())
        }
        output => Ok(listing::parse(&output?).context("cannot read gcloud's reply")?.jobs()?),
    }
}

/// bq shows that a list goes on only when a page has exactly as many entries as `--max_results`. After a
/// shorter page it drops the next one without a word, so a short page is asked for again, at its own size.
pub fn transfers(project: &Value<Text>, location: &str) -> Result<Vec<Deployed>> {
    let (mut placed, mut size, mut token) = (Vec::new(), FIRST_PAGE_SIZE, Value::Absent);
    loop {
        let mut command = Command::new("bq ls");
        command.switch("transfer_config");
        command.optional("project_id", project);
        command.flag("transfer_location", location);
        command.flag("format", "json");
        command.flag("max_results", size.to_string());
        command.optional("page_token", &token);
        let page = listing::parse(&output_of(&command)?).context("cannot read bq's reply")?;
        if (1..size).contains(&page.entries.len()) {
            size = page.entries.len();
            continue;
        }
        placed.extend(page.jobs()?);
        match page.next_token {
            _ if page.is_garbled => {
                bail!("bq lost a page of the transfers in {location}, so the list would not be whole")
            }
            Some(next) if token.text() == Some(&next) => {
                bail!("bq gave the same page of the transfers in {location} twice")
            }
            Some(next) => token = next.as_str().into(),
            None => return Ok(placed),
        }
    }
}

pub fn dataset_location(project: &Value<Text>, dataset: &str) -> Result<String> {
    let mut command = Command::new("bq show").ending_with(dataset);
    command.switch("dataset");
    command.optional("project_id", project);
    command.flag("format", "json");
    let reply: serde_json::Value =
        serde_json::from_str(&output_of(&command)?).context("cannot read bq's reply")?;
    reply["location"]
        .as_str()
        .map(String::from)
        .context("bq did not give the dataset's location; give `--location`")
}
