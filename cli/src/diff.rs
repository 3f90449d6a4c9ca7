//! `cronvoy diff`: a repository's jobs against the deployed ones.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::job::{Job, Value};
use cronvoy_core::rules::job::are_different_projects;
use cronvoy_core::service::Service;
use cronvoy_core::words;
use cronvoy_scan::Found;
use serde::Serialize;

use crate::Outcome;
use crate::deployed::compare::{Difference, compare};
use crate::deployed::{self, Deployed, Only, Scope};

use crate::repo::{Inputs, Workspace, name_skipped, source_of};
use crate::terminal::{self, BOLD, DIM, Format, RED, YELLOW, printable};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy diff infra --location europe-west1 --location EU
  gcloud scheduler jobs list --location=us-central1 --format=json | cronvoy diff infra -

Exits 1 if a job is missing or differs.";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    scope: Scope,
    /// Count deployed jobs that the repository does not have as drift
    #[arg(long)]
    strict: bool,
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Missing,
    Differs,
    NotCompared,
    OnlyDeployed,
    Same,
}

#[derive(Serialize)]
struct Row {
    status: Status,
    name: String,
    service: Service,
    /// `file:line`
    source: Option<String>,
    resource: Option<String>,
    differences: Vec<Difference>,
    not_compared: Vec<String>,
    remark: Option<String>,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    let loaded = deployed::load(&args.inputs, Some(&args.scope).filter(|scope| !scope.location.is_empty()))?;
    ensure!(loaded.deployed.is_some(), "give `--location`, or a file with the JSON of the deployed jobs");
    let here = Inputs {
        paths: Vec::new(),
        var_file: args.inputs.var_file.clone(),
        config: args.inputs.config.clone(),
    };
    let scan = Workspace::open(loaded.inputs.as_ref().unwrap_or(&here))?.jobs();
    let rows = rows(&scan.jobs, loaded.deployed(), &args.scope, now);
    let printed = match args.format {
        Format::Json => terminal::print_exact(&(serde_json::to_string_pretty(&rows)? + "\n")),
        Format::Text => terminal::print(&rows.iter().map(render).collect::<String>()),
    };
    name_skipped(&scan.skipped);
    let count = |status| rows.iter().filter(|row| row.status == status).count();
    let counts = [
        (Status::Same, "the same"),
        (Status::Differs, "different"),
        (Status::Missing, "missing"),
        (Status::NotCompared, "not compared"),
        (Status::OnlyDeployed, "only deployed"),
    ];
    terminal::remark(
        &(counts.map(|(status, label)| format!("{} {label}", count(status))).join(", ") + ".\n"),
    );
    if count(Status::Differs) + count(Status::Missing) > 0 || args.strict && count(Status::OnlyDeployed) > 0 {
        return Ok(Outcome::Failed);
    }
    Ok(printed.map(|()| Outcome::Done)?)
}

fn rows(found: &[Found], deployed: &[Deployed], scope: &Scope, now: DateTime<Utc>) -> Vec<Row> {
    let mut by_name: BTreeMap<(Service, &str), Vec<&Deployed>> = BTreeMap::new();
    for each in deployed {
        by_name.entry((each.job.service, each.job.name.text().unwrap_or_default())).or_default().push(each);
    }
    let is_compared = |job: &Job| match job.service {
        Service::Scheduler => scope.only != Some(Only::Bigquery),
        Service::BigQuery => scope.only != Some(Only::Scheduler),
        _ => false,
    };
    let mut rows = Vec::new();
    let mut definitions: BTreeMap<(Service, &str, Option<String>), Vec<&Found>> = BTreeMap::new();
    for each in found.iter().filter(|each| !each.example && !each.inactive && is_compared(&each.job)) {
        match (each.job.name.text(), outside_scope(&each.job, scope)) {
            (Some(name), None) => {
                definitions.entry((each.job.service, name, place(&each.job))).or_default().push(each)
            }
            (_, reason) => rows.push(
                Row::of(each, Status::NotCompared)
                    .because(reason.unwrap_or("its name cannot be known from the source".into())),
            ),
        }
    }
    let mut matched = BTreeSet::new();
    for ((service, name, location), definitions) in definitions {
        let candidates = by_name.get(&(service, name)).into_iter().flatten().copied();
        let candidates: Vec<&Deployed> =
            candidates.filter(|each| location.is_none() || place(&each.job) == location).collect();
        matched.extend(candidates.iter().map(|each| &each.resource));
        rows.push(row_for(&definitions, &candidates, deployed, scope, now));
    }
    rows.extend(deployed.iter().filter(|each| !matched.contains(&each.resource)).map(|each| Row {
        resource: Some(each.resource.clone()),
        ..Row::new(Status::OnlyDeployed, &each.job, each.job.name.text())
    }));
    rows.sort_by_key(|row| row.status);
    rows
}

fn place(job: &Job) -> Option<String> {
    job.location.text().map(str::to_lowercase)
}

fn outside_scope(job: &Job, scope: &Scope) -> Option<String> {
    let is_asked = |location: &String| {
        scope.location.is_empty() || scope.location.iter().any(|asked| asked.eq_ignore_ascii_case(location))
    };
    let location = place(job).filter(|location| !is_asked(location));
    let project = job
        .project
        .text()
        .filter(|project| scope.project.as_ref().is_some_and(|asked| are_different_projects(asked, project)));
    location
        .or(project.map(String::from))
        .map(|elsewhere| format!("it is in {elsewhere}, which was not asked for"))
}

/// A script may well create a job and, failing that, update it. Both are compared.
fn row_for(
    definitions: &[&Found],
    candidates: &[&Deployed],
    all: &[Deployed],
    scope: &Scope,
    now: DateTime<Utc>,
) -> Row {
    let main = definitions.iter().find(|each| !each.update).unwrap_or(&definitions[0]);
    if let Some(other) = definitions.iter().find(|each| !each.update && each.job != main.job) {
        let hint = if other.environment.is_some() { "; choose one with `--var-file`" } else { "" };
        return Row::of(main, Status::NotCompared)
            .because(format!("it is defined otherwise at {}{hint}", source_of(other)));
    }
    let deployed = match candidates {
        [only] => only,
        [] => return unlisted(main, all, scope),
        several => {
            return Row::of(main, Status::NotCompared)
                .because(format!("{} deployed jobs have this name", several.len()));
        }
    };
    if let Some((ours, theirs)) = main
        .job
        .project
        .text()
        .zip(deployed.job.project.text())
        .filter(|(ours, theirs)| are_different_projects(ours, theirs))
    {
        return Row::of(main, Status::NotCompared)
            .because(format!("it is in {ours}, and the deployed job of this name in {theirs}"));
    }
    let mut row = Row {
        resource: Some(deployed.resource.clone()),
        not_compared: compare(&main.job, &deployed.job, now).not_compared,
        ..Row::of(main, Status::Same)
    };
    for difference in definitions.iter().flat_map(|each| compare(&each.job, &deployed.job, now).differences) {
        if !row.differences.contains(&difference) {
            row.differences.push(difference);
        }
    }
    row.status = if row.differences.is_empty() { Status::Same } else { Status::Differs };
    row.remark = (deployed.job.paused == Value::Known(true) && main.job.paused.is_absent())
        .then(|| "the deployed job is paused".into());
    row
}

/// A job is missing only if the list that it is not in would have had it.
fn unlisted(found: &Found, all: &[Deployed], scope: &Scope) -> Row {
    let job = &found.job;
    let is_alike = |each: &Deployed| {
        each.job.service == job.service && (place(job).is_none() || place(&each.job) == place(job))
    };
    let listed_project = all.iter().find(|each| is_alike(each)).and_then(|each| each.job.project.text());
    let asked =
        |multi_region: bool| scope.location.iter().any(|location| location.contains('-') != multi_region);
    let doubt = match (job.service, job.project.text().zip(listed_project)) {
        _ if found.conditional => {
            Some("it is not deployed, and whether it should be cannot be known from the source".into())
        }
        (_, Some((ours, listed))) if are_different_projects(ours, listed) => {
            Some(format!("it is in {ours}, and the deployed jobs are in {listed}"))
        }
        _ if scope.location.is_empty() => (!all.is_empty() && !all.iter().any(is_alike))
            .then(|| "the listing is of another service or location".into()),
        (Service::Scheduler, _) if !asked(false) => Some("no Cloud Scheduler region was asked for".into()),
        (Service::BigQuery, _) if place(job).is_none() && !asked(true) => {
            Some("its location is not given; add `--location US` or `--location EU`".into())
        }
        _ => None,
    };
    match doubt {
        Some(doubt) => Row::of(found, Status::NotCompared).because(doubt),
        None if job.location.is_unresolved() => {
            Row::of(found, Status::Missing).because("its location cannot be known from the source".into())
        }
        None => Row::of(found, Status::Missing),
    }
}

impl Row {
    fn new(status: Status, job: &Job, name: Option<&str>) -> Self {
        let name = name.unwrap_or("(no name)").into();
        Self {
            status,
            name,
            service: job.service,
            source: None,
            resource: None,
            differences: Vec::new(),
            not_compared: Vec::new(),
            remark: None,
        }
    }

    fn of(found: &Found, status: Status) -> Self {
        Self { source: Some(source_of(found)), ..Self::new(status, &found.job, found.name()) }
    }

    fn because(self, remark: String) -> Self {
        Self { remark: Some(remark), ..self }
    }
}

fn render(row: &Row) -> String {
    let (style, label) = match row.status {
        Status::Missing => (RED, "missing"),
        Status::Differs => (RED, "differs"),
        Status::NotCompared => (YELLOW, "not compared"),
        Status::OnlyDeployed => (YELLOW, "only deployed"),
        Status::Same if row.not_compared.is_empty() && row.remark.is_none() => return String::new(),
        Status::Same => (DIM, "same"),
    };
    let differences = row
        .differences
        .iter()
        .map(|each| format!("{}: {} here, {} deployed", each.label, each.wanted, each.deployed));
    let not_compared = (!row.not_compared.is_empty())
        .then(|| format!("not compared: {}", words::join(&row.not_compared, "and")));
    let details: String = differences
        .chain(not_compared)
        .chain(row.remark.clone())
        .map(|line| format!("{:15}{}\n", "", printable(&line)))
        .collect();
    let place = row.source.as_ref().or(row.resource.as_ref()).map_or("", String::as_str);
    format!(
        "{style}{label:15}{style:#}{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}\n{details}",
        printable(&row.name),
        printable(place)
    )
}
