//! `--run`: create a job, or bring the one of that name into line. It never deletes or resumes one.

use std::io::{self, IsTerminal};

use anyhow::{Result, anyhow, bail};
use chrono::{DateTime, Utc};
use cronvoy_core::command::Built;
use cronvoy_core::job::{Field, Job, Target, Value};
use cronvoy_core::words;
use cronvoy_core::write::{Command, bq, gcloud};

use super::compare::{Difference, compare, kind_of};
use super::{Deployed, client};
use crate::Outcome;
use crate::terminal::{self, BOLD, printable};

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
    let differences = differences(wanted, existing, now);
    if let Some(obstacle) = obstacle(wanted, &existing.job, &differences) {
        return refuse(&format!("{} exists, and {obstacle}; nothing was changed", existing.resource));
    }
    if differences.is_empty() {
        terminal::note(&format!("{} is already as asked; nothing was changed", existing.resource));
        return Ok(Outcome::Done);
    }
    let update = match wanted.transfer() {
        Some(_) => bq::update(wanted, &existing.resource),
        None => gcloud::update(gcloud::Source { job: wanted, body_file: options.body_file }),
    };
    let update = update.map_err(|refusal| anyhow!(refusal.message))?;
    terminal::remark(&format!(
        "{BOLD}{}{BOLD:#} exists. This would change:\n{}",
        printable(&existing.resource),
        changes(&differences)
    ));
    if existing.job.paused == Value::Known(true) {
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
    client::run(command)
}

fn existing(wanted: &Job) -> Result<Vec<Deployed>> {
    let Some(transfer) = wanted.transfer() else {
        return Ok(client::scheduler_job(wanted)?.into_iter().collect());
    };
    let location = match (wanted.location.text(), transfer.dataset.text()) {
        (Some(location), _) => location.to_owned(),
        (None, Some(dataset)) => client::dataset_location(&wanted.project, dataset)?,
        (None, None) => bail!("`--run` needs `--location`, to look there for a scheduled query of this name"),
    };
    let mut found = client::transfers(&wanted.project, &location.to_lowercase())?;
    found.retain(|deployed| {
        deployed.job.name == wanted.name
            && deployed.job.transfer().is_some_and(|theirs| theirs.data_source == transfer.data_source)
    });
    Ok(found)
}

fn differences(wanted: &Job, existing: &Deployed, now: DateTime<Utc>) -> Vec<Difference> {
    let mut differences = compare(wanted, &existing.job, now).differences;
    // bq can neither set this nor unset it.
    differences.retain(|difference| difference.field != Field::FailureEmail);
    if let (Some(ours), Some(theirs)) = (wanted.transfer(), existing.job.transfer())
        && let (Some(account), true) = (ours.account.text(), theirs.account.is_unresolved())
    {
        let (label, wanted, deployed) =
            ("service account".into(), words::quoted(account), "one that bq does not list".into());
        differences.push(Difference { field: Field::Account, label, wanted, deployed, clears: false });
    }
    differences
}

/// What an update would silently leave as it is.
fn obstacle(wanted: &Job, existing: &Job, differences: &[Difference]) -> Option<String> {
    differences.iter().find_map(|difference| match (difference.field, &wanted.target) {
        (Field::Target, _) => {
            Some(format!("gcloud cannot turn its {} target into {}", kind_of(existing), kind_of(wanted)))
        }
        (Field::Method, Target::AppEngine(_)) => {
            Some("gcloud cannot change an App Engine job's method".into())
        }
        (Field::KmsKey, _) if existing.transfer()?.kms_key.is_absent() => {
            Some("an encryption key cannot be added later".into())
        }
        (Field::StartTime | Field::EndTime, Target::Transfer(transfer))
            if transfer.manual_only == Value::Known(true) =>
        {
            None
        }
        (
            Field::Dataset | Field::StartTime | Field::EndTime | Field::NotificationTopic | Field::KmsKey,
            _,
        ) if difference.clears => {
            Some(format!("bq cannot remove its {} ({})", difference.label, difference.deployed))
        }
        _ => None,
    })
}

fn changes(differences: &[Difference]) -> String {
    let line = |difference: &Difference| {
        format!("  {}: {} now, {} after\n", difference.label, difference.deployed, difference.wanted)
    };
    printable(&differences.iter().map(line).collect::<String>()).into()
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
    let mut left: Vec<Difference> =
        updated.iter().flat_map(|deployed| compare(wanted, &deployed.job, now).differences).collect();
    left.retain(|difference| difference.field != Field::FailureEmail);
    if left.is_empty() {
        return Ok(Outcome::Done);
    }
    refuse(&format!("the job was updated, but these did not change:\n{}", changes(&left).trim_end()))
}
