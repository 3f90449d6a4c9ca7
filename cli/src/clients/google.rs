//! Calls to the user's gcloud and bq, with argument lists and no shell.

use std::io::ErrorKind;
use std::process;
use std::process::Stdio;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cronvoy_core::job::formats::{Command, gcloud, rest};
use cronvoy_core::job::google::{REGIONS, plain_location};
use cronvoy_core::job::{Job, Text, Value};
use cronvoy_core::schedule::Service;
use cronvoy_project::deployed::{Deployed, Scope};
use cronvoy_scan::listing;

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

/// Runs a look-up. With no standard input, the client cannot stop at a prompt that nobody sees.
fn output_of(command: &Command) -> Result<String> {
    let (program, mut process) = process_for(command);
    let output = process.stdin(Stdio::null()).output().map_err(|error| cannot_start(&program, error))?;
    if output.status.success() {
        return Ok(cronvoy_scan::decode(&output.stdout).into());
    }
    // bq writes its errors to standard output.
    let said = if program == "bq" { [output.stderr, output.stdout].concat() } else { output.stderr };
    Err(Failure { command: command.to_line(), output: String::from_utf8_lossy(&said).into() }.into())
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
    std::thread::scope(|threads| {
        let started: Vec<_> = lookups.iter().map(|lookup| threads.spawn(|| look_up(lookup))).collect();
        let lists = started
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Ok(lists.collect::<Result<Vec<_>>>()?.concat())
    })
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

/// `None` only if the service says that there is no such job.
pub fn scheduler_job(job: &Job) -> Result<Option<Deployed>> {
    let mut command = gcloud::act_on(job, "describe");
    command.flag("format", "json");
    command.switch("quiet");
    match output_of(&command) {
        Err(error) if said(&error, ") NOT_FOUND") => Ok(None),
        output => {
            Ok(Some(rest::read(&serde_json::from_str(&output?).context("cannot read gcloud's reply")?)?))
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
