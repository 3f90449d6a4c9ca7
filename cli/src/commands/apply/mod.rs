//! `cronvoy apply`, and a builder's `--run`, which is the same for one job.

mod carry_out;

use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::builder::Built;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::job::{Job, Value};
use cronvoy_core::schedule::words;
use cronvoy_project::apply::{self, BodyFiles, Plan, Verb, Wanted};
use cronvoy_project::check;
use cronvoy_project::files::environment_name;
use cronvoy_project::workspace::Workspace;
use cronvoy_scan::Scan;

use super::Outcome;
use super::sources::Variables;
use crate::clients::google;
use crate::output::terminal::{self, printable, section};
use crate::output::{count, plan, snippets};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy apply jobs.cronvoy.toml --env prod --dry-run
  cronvoy apply jobs.cronvoy.toml --env prod --yes

It never deletes a job. Exits 1 if it refuses, and 2 if a change failed; running it again finishes the work.";

#[derive(clap::Args)]
pub struct Args {
    /// Jobs files (*.cronvoy.toml), folders that hold them, or scripts of gcloud and bq commands
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    variables: Variables,
    /// Show the plan, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Carry out the plan without asking
    #[arg(long, short)]
    yes: bool,
    /// Take settings from this file [default: the nearest cronvoy.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy)]
struct Manner {
    dry_run: bool,
    yes: bool,
    /// `--run` prints the commands, and asks only before it replaces something.
    is_one_job: bool,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    if let Err(refusal) = args.paths.iter().try_for_each(|path| apply::check_kind(path)) {
        return refuse([refusal.to_string()]);
    }
    let workspace = Workspace::open(&args.paths, &[], args.config.as_deref())?
        .choosing(args.variables.choice())
        .only_deployable();
    let scan = workspace.jobs(now).end_state();
    check_environment(&scan, args.variables.env.as_deref())?;
    let report = check::run(&workspace, &[], workspace.settings(), false, now).report;
    snippets::write(&mut anstream::stderr(), &report.diagnostics, &report.secrets)?;
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.finding.is_error()).count();
    if errors > 0 {
        return refuse([format!("the jobs have {}", count(errors, "error"))]);
    }
    let mut wanted = match apply::read(&scan) {
        Ok(wanted) => wanted,
        Err(errors) => return refuse(errors.iter().map(|error| scan.secrets.hide(error))),
    };
    ensure!(!wanted.is_empty(), "there are no jobs to apply; a jobs file's name ends in `.cronvoy.toml`");
    fill_in_project(&mut wanted)?;
    fill_in_locations(&mut wanted)?;
    if let Err(refusal) = apply::check_owner(
        &wanted,
        &workspace.terraform_around(args.config.as_deref())?.jobs(now).end_state(),
    ) {
        return refuse([refusal.to_string()]);
    }
    bring_into_line(
        &wanted,
        scan.secrets,
        Manner { dry_run: args.dry_run, yes: args.yes, is_one_job: false },
        now,
    )
}

/// `--run`
pub fn run_built(built: &Built, yes: bool, now: DateTime<Utc>) -> Result<Outcome> {
    if let ([], [task]) = (&built.jobs[..], &built.commands[..]) {
        return carry_out::show_and_run(task).map(|()| Outcome::Done);
    }
    let mut wanted =
        [Wanted { name: built.asked.name.shown().unwrap_or_default().into(), parts: built.jobs.clone() }];
    fill_in_locations(&mut wanted)?;
    bring_into_line(&wanted, Secrets::default(), Manner { dry_run: false, yes, is_one_job: true }, now)
}

fn refuse(causes: impl IntoIterator<Item = String>) -> Result<Outcome> {
    causes.into_iter().for_each(|cause| terminal::error(&cause));
    terminal::remark("Nothing was changed.\n");
    Ok(Outcome::Failed)
}

/// Which environment is changed is never left to a default.
fn check_environment(scan: &Scan, chosen: Option<&str>) -> Result<()> {
    let mut names: Vec<String> =
        scan.jobs.iter().flat_map(|placed| &placed.environments).map(environment_name).collect();
    names.sort();
    names.dedup();
    match chosen {
        None if !names.is_empty() => {
            bail!("give `--env`: {}", words::join(names.iter().map(words::quoted), "or"))
        }
        Some(name) if names.is_empty() && scan.skipped.is_empty() && !scan.jobs.is_empty() => {
            bail!("no file has an `[env.{name}]`, so `--env` would choose nothing")
        }
        _ => Ok(()),
    }
}

fn jobs(wanted: &[Wanted]) -> impl Iterator<Item = &Job> + Clone {
    wanted.iter().flat_map(|each| &each.parts)
}

/// So that the plan names the project, and both clients use the same one.
fn fill_in_project(wanted: &mut [Wanted]) -> Result<()> {
    if jobs(wanted).any(|job| job.project.is_absent()) {
        let project =
            google::default_project().context("a job has no `project`, and gcloud gives no default")?;
        let open = wanted.iter_mut().flat_map(|each| &mut each.parts).filter(|job| job.project.is_absent());
        open.for_each(|job| job.project = project.as_str().into());
    }
    Ok(())
}

/// A transfer is where its dataset is.
fn fill_in_locations(wanted: &mut [Wanted]) -> Result<()> {
    let mut known: HashMap<_, String> = HashMap::new();
    for job in wanted.iter_mut().flat_map(|each| &mut each.parts).filter(|job| job.location.is_absent()) {
        let dataset = job
            .dataset
            .text()
            .context("give `--location`, to look there for a scheduled query of this name")?;
        let key = (job.project.clone(), dataset.to_owned());
        if !known.contains_key(&key) {
            known.insert(key.clone(), google::dataset_location(&job.project, dataset)?);
        }
        job.location = Value::from(known[&key].as_str());
    }
    Ok(())
}

fn bring_into_line(
    wanted: &[Wanted],
    mut secrets: Secrets,
    manner: Manner,
    now: DateTime<Utc>,
) -> Result<Outcome> {
    let (listings, bodies) = (google::listings(jobs(wanted))?, BodyFiles::default());
    jobs(wanted)
        .chain(listings.values().flatten().map(|each| &each.job))
        .for_each(|job| secrets.add_job(job));
    let plan = Plan::new(wanted, &listings, &bodies, now);
    if !plan.obstacles.is_empty() {
        return refuse(plan.obstacles.iter().map(|obstacle| secrets.hide(obstacle)));
    }
    let only_creates = plan.steps().all(|step| step.verb == Verb::Create);
    match (manner.is_one_job, plan::render(&plan, &secrets, now)) {
        (false, steps) => {
            terminal::print(&steps).map_err(|error| anyhow::anyhow!("cannot show the plan: {error}"))?
        }
        (true, steps) if !only_creates => terminal::remark(&steps),
        _ => {}
    }
    plan.notes.iter().for_each(|note| terminal::note(&secrets.hide(note)));
    let unchanged = format!("{} already as asked", count(plan.unchanged, "job"));
    if plan.jobs.is_empty() {
        terminal::remark(&format!("Nothing to change: {unchanged}.\n"));
    } else if !manner.is_one_job {
        terminal::remark(&format!("Plan: {}; {unchanged}.\n", plan::to_do(&plan)));
    }

    if !plan.jobs.is_empty() && !manner.dry_run {
        if !(manner.yes || manner.is_one_job && only_creates || confirm()?) {
            return refuse([]);
        }
        carry_out::all(&plan, &secrets, manner.is_one_job)?;
        // Google does not document whether an update replaces headers and parameters or merges them, so this looks.
        let listings =
            google::listings(jobs(wanted)).context("the changes were made, but could not be read back")?;
        let left = Plan::new(wanted, &listings, &bodies, now);
        if !left.jobs.is_empty() || !left.obstacles.is_empty() {
            terminal::error("the changes were made, but the jobs do not read back as asked");
            left.obstacles.iter().for_each(|obstacle| terminal::error(&secrets.hide(obstacle)));
            terminal::remark(&plan::render(&left, &secrets, now));
            return Ok(Outcome::Failed);
        }
        terminal::remark("Done, and read back as asked.\n");
    }
    let lines = |commands: Vec<String>| {
        commands.into_iter().map(|command| printable(&secrets.hide(&command)).into_owned())
    };
    if !manner.is_one_job {
        terminal::remark(&section("Give access", lines(plan.grants())));
    }
    if !plan.deletions.is_empty() {
        let commands: String = lines(plan.deletions.iter().map(|command| command.to_line()).collect())
            .map(|line| line + "\n")
            .collect();
        terminal::remark("These delete the paused jobs that are left over from a split:\n");
        terminal::print_exact(&commands)?;
    }
    Ok(Outcome::Done)
}

fn confirm() -> Result<bool> {
    ensure!(io::stdin().is_terminal(), "there is no terminal to ask on; add `--yes` to make these changes");
    terminal::remark("Make these changes? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
