//! `cronvoy diff`: a repository's jobs against the deployed ones.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::job::google::plain_location;
use cronvoy_core::schedule::{Service, words};
use cronvoy_project::deployed::diff::{Matcher, Row, Status};
use cronvoy_project::deployed::{Deployed, Scope, assign_project, sort_and_dedup};
use cronvoy_scan::{Action, PlacedJob};

use super::Outcome;
use super::sources::{self, Inputs, Places};
use crate::clients::google;
use crate::output::terminal::{BOLD, DIM, Format, RED, YELLOW, escaped};
use crate::output::{require_all_read, terminal};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy diff jobs.cronvoy.toml --env prod --strict
  cronvoy diff infra --location europe-west1 --location EU
  gcloud scheduler jobs list --location=us-central1 --format=json | cronvoy diff infra -

Exits 1 if a job is missing or differs, and 2 if a file could not be read.";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    places: Places,
    /// Also exit 1 if a job is only deployed, or is not wholly compared
    #[arg(long)]
    strict: bool,
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    let (loaded, mut scope) = (sources::load(&args.inputs, None)?, args.places.scope());
    let here = Inputs { paths: Vec::new(), ..args.inputs.clone() };
    let mut scan = loaded.inputs.unwrap_or(here).open()?.jobs(now).end_state();
    let services = scope.only.map_or(vec![Service::Scheduler, Service::BigQuery], |only| vec![only]);
    scan.jobs.retain(|placed| services.contains(&placed.job.service));
    if loaded.deployed.is_none() && scope.location.is_empty() {
        look_where_they_are(&mut scope, &scan.jobs)?;
    }
    let scope = &scope;
    let mut deployed = loaded.deployed.unwrap_or_default();
    assign_project(&mut deployed, scope.project.as_deref());
    let default_project = if scope.location.is_empty() {
        scope.project.clone()
    } else {
        ask(scope, &scan.jobs, &mut deployed)?
    };
    deployed.iter().for_each(|each| scan.secrets.add_job(&each.job));

    let default_project = default_project.as_deref();
    let rows =
        Matcher { deployed: &deployed, scope, default_project, secrets: &scan.secrets, now }.rows(&scan.jobs);
    let printed = match args.format {
        Format::Json => terminal::print_exact(
            &(terminal::safe_json(&serde_json::to_string_pretty(&rows)?).into_owned() + "\n"),
        ),
        Format::Text => terminal::print(&rows.iter().map(render).collect::<String>()),
    };
    let count = |status| rows.iter().filter(|row| row.status == status).count();
    let counts = [
        (Status::Same, "the same"),
        (Status::Differs, "different"),
        (Status::Missing, "missing"),
        (Status::PartlyCompared, "partly compared"),
        (Status::NotCompared, "not compared"),
        (Status::OnlyDeployed, "only deployed"),
    ];
    terminal::remark(
        &(counts.map(|(status, label)| format!("{} {label}", count(status))).join(", ") + ".\n"),
    );
    require_all_read(&scan.skipped)?;
    if count(Status::Differs) + count(Status::Missing) > 0 || args.strict && count(Status::Same) < rows.len()
    {
        return Ok(Outcome::Failed);
    }
    Ok(printed.map(|()| Outcome::Done)?)
}

/// With no `--location`, the places and the service are those that the jobs name.
fn look_where_they_are(scope: &mut Scope, placed: &[PlacedJob]) -> Result<()> {
    let locations: BTreeSet<String> =
        placed.iter().filter_map(|each| each.job.location.text()).map(plain_location).collect();
    ensure!(!locations.is_empty(), "give `--location`, or a file with the JSON of the deployed jobs");
    scope.location = locations.into_iter().collect();
    scope.only =
        Some(placed[0].job.service).filter(|first| placed.iter().all(|each| each.job.service == *first));
    Ok(())
}

/// Adds the jobs of `--project`, or else of each project that the source means. Gives the default project.
fn ask(scope: &Scope, placed: &[PlacedJob], deployed: &mut Vec<Deployed>) -> Result<Option<String>> {
    let named = placed
        .iter()
        .filter(|each| each.action != Action::Pauses && scope.project.is_none())
        .map(|each| each.job.project.text());
    let mut projects: BTreeSet<Option<&str>> = named.collect();
    let mut default = scope.project.clone();
    if projects.remove(&None) || projects.is_empty() {
        default = default.or_else(google::default_project);
        projects.insert(default.as_deref());
    }
    let names = projects.iter().map(|project| {
        project.map_or("the clients' default project".into(), |id| format!("the project {id}"))
    });
    terminal::remark(&format!("Asking {}.\n", escaped(&words::join(names, "and"))));
    for project in projects {
        let mut listed = google::list(scope, project)?;
        assign_project(&mut listed, project);
        deployed.append(&mut listed);
    }
    sort_and_dedup(deployed);
    google::add_owners(deployed.iter_mut(), placed.iter().map(|each| &each.job))?;
    Ok(default)
}

fn render(row: &Row) -> String {
    let (style, label) = match row.status {
        Status::Missing => (RED, "missing"),
        Status::Differs => (RED, "differs"),
        Status::NotCompared => (YELLOW, "not compared"),
        Status::PartlyCompared => (YELLOW, "partly compared"),
        Status::OnlyDeployed => (YELLOW, "only deployed"),
        Status::Same => return String::new(),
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
        .map(|line| format!("{:17}{}\n", "", escaped(&line)))
        .collect();
    let place = row.source.as_ref().or(row.resource.as_ref()).map_or("", String::as_str);
    format!(
        "{style}{label:17}{style:#}{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}\n{details}",
        escaped(&row.name),
        escaped(place)
    )
}
