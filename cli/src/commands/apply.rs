//! `--run`: create a job, or bring the one of that name into line. It never deletes or resumes one.

use std::io;
use std::io::IsTerminal;

use anyhow::{Result, anyhow, bail};
use chrono::{DateTime, Utc};
use cronvoy_core::builder::Built;
use cronvoy_core::job::Job;
use cronvoy_core::job::compare::Change;
use cronvoy_core::job::formats::{Command, bq, gcloud};
use cronvoy_core::job::google::plain_location;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::schedule::words;
use cronvoy_project::deployed::update::{changes, obstacle};
use cronvoy_project::deployed::{Deployed, Difference};

use super::Outcome;
use crate::clients::google;
use crate::output::terminal;
use crate::output::terminal::{BOLD, escaped};

pub struct Options<'a> {
    pub body_file: Option<&'a str>,
    /// Replace an existing job without asking.
    pub yes: bool,
}

pub fn apply(built: &Built, options: &Options<'_>, now: DateTime<Utc>) -> Result<Outcome> {
    let ([create], wanted) = (&built.commands[..], built.jobs.first()) else {
        bail!("`--run` takes one plain command");
    };
    let existing = wanted.map(existing).transpose()?.unwrap_or_default();
    let (wanted, existing) = match (wanted, &existing[..]) {
        (Some(wanted), [existing]) => (wanted, existing),
        (_, []) => return show_and_run(create).map(|()| Outcome::Done),
        (_, several) => {
            let names = words::join(several.iter().map(|deployed| &deployed.resource), "and");
            return refuse(&format!(
                "{} transfers have this display name, so it is unclear which to update: {names}",
                several.len()
            ));
        }
    };
    let changes = changes(wanted, &existing.job, now);
    if let Some(obstacle) = changes.iter().find_map(|change| obstacle(wanted, &existing.job, change)) {
        return refuse(&format!("{} exists, and {obstacle}; nothing was changed", existing.resource));
    }
    let mut differences = shown(&changes, [wanted, &existing.job]);
    if existing.job.account.is_unresolved()
        && let Some(account) = wanted.account.text()
    {
        differences +=
            &format!("  service account: one that bq does not list now, {} after\n", words::quoted(account));
    }
    if differences.is_empty() {
        terminal::note(&format!("{} is already as asked; nothing was changed", existing.resource));
        return Ok(Outcome::Done);
    }
    let update = if wanted.is_transfer() {
        bq::update(wanted, &existing.resource)
    } else {
        gcloud::update(wanted, options.body_file)
    }?;
    terminal::remark(&format!(
        "{BOLD}{}{BOLD:#} exists. This would change:\n{differences}",
        escaped(&existing.resource)
    ));
    if existing.job.paused.is_on() {
        terminal::note("it is paused, and stays paused");
    }
    if !options.yes && !confirm()? {
        return refuse("nothing was changed");
    }
    show_and_run(&update)?;
    check_result(wanted, now)
}

fn refuse(message: &str) -> Result<Outcome> {
    terminal::error(message);
    Ok(Outcome::Failed)
}

fn show_and_run(command: &Command) -> Result<()> {
    terminal::print_exact(&(command.to_lines("") + "\n"))
        .map_err(|error| anyhow!("cannot show the command, so it was not run: {error}"))?;
    google::run(command)
}

fn existing(wanted: &Job) -> Result<Vec<Deployed>> {
    if !wanted.is_transfer() {
        return Ok(google::scheduler_job(wanted)?.into_iter().collect());
    }
    let location = match (wanted.location.text(), wanted.dataset.text()) {
        (Some(location), _) => location.to_owned(),
        (None, Some(dataset)) => google::dataset_location(&wanted.project, dataset)?,
        (None, None) => bail!("`--run` needs `--location`, to look there for a scheduled query of this name"),
    };
    let mut found = google::transfers(&wanted.project, &plain_location(&location))?;
    found.retain(|deployed| {
        deployed.job.name == wanted.name && deployed.job.data_source == wanted.data_source
    });
    Ok(found)
}

fn shown(changes: &[Change], jobs: [&Job; 2]) -> String {
    let mut secrets = Secrets::default();
    jobs.into_iter().for_each(|job| secrets.add_job(job));
    let line = |change| {
        let Difference { label, wanted, deployed, .. } = Difference::new(change, &secrets);
        escaped(&format!("  {label}: {deployed} now, {wanted} after")) + "\n"
    };
    changes.iter().map(line).collect()
}

fn confirm() -> Result<bool> {
    if !io::stdin().is_terminal() {
        bail!("there is no terminal to ask on; add `--yes` to replace the job");
    }
    terminal::remark("Replace it? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// Google does not document whether an update replaces headers and parameters or merges them, so this looks.
fn check_result(wanted: &Job, now: DateTime<Utc>) -> Result<Outcome> {
    let updated = existing(wanted)
        .map_err(|error| anyhow!("the job was updated, but could not be read back: {error:#}"))?;
    let left: String =
        updated.iter().map(|each| shown(&changes(wanted, &each.job, now), [wanted, &each.job])).collect();
    if left.is_empty() {
        return Ok(Outcome::Done);
    }
    refuse(&format!("the job was updated, but these did not change:\n{}", left.trim_end()))
}
