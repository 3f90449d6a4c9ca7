//! Takes a plan's steps, a few jobs at a time, and says what came of each.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, anyhow, bail};
use cronvoy_core::job::formats::Command;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_project::apply::{Plan, Step, Verb};

use crate::clients::{google, parallel};
use crate::output::plan::{name, past, verb};
use crate::output::terminal::{self, DIM, RED, escaped};

/// After this many, the cause is likely to hold for the rest too.
const MOST_FAILURES: usize = 5;

pub(super) fn show_and_run(command: &Command) -> Result<()> {
    terminal::print_exact(&(command.to_lines("") + "\n"))
        .map_err(|error| anyhow!("cannot show the command, so it was not run: {error}"))?;
    google::run(command)
}

/// bq may ask for consent before it creates a transfer that runs as its user.
fn may_prompt(step: &Step) -> bool {
    step.verb == Verb::Create
        && step.job.is_transfer()
        && step.job.account.is_absent()
        && io::stdin().is_terminal()
}

pub(super) fn all(plan: &Plan, secrets: &Secrets, shows_commands: bool) -> Result<()> {
    let (total, taken, failures) = (plan.steps().count(), AtomicUsize::new(0), AtomicUsize::new(0));
    let take = |step: &Step| {
        let run = match may_prompt(step) {
            _ if shows_commands => show_and_run,
            true => google::run,
            false => google::run_quietly,
        };
        let result = step.commands.iter().try_for_each(run);
        let progress = format!("{DIM}[{}/{total}]{DIM:#}", taken.fetch_add(1, Relaxed) + 1);
        match &result {
            Ok(()) => terminal::remark(&format!("{progress} {} {}\n", past(step), name(step, secrets))),
            Err(error) => {
                failures.fetch_add(1, Relaxed);
                let said: String = secrets
                    .hide(&format!("{error:#}"))
                    .lines()
                    .map(|line| format!("  {}\n", escaped(line)))
                    .collect();
                terminal::remark(&format!(
                    "{progress} {RED}could not {}{RED:#} {}\n{said}",
                    verb(step),
                    name(step, secrets)
                ));
            }
        }
        result.is_ok()
    };
    // How many of a job's steps were taken. One that fails ends that job's.
    let take_each = |steps: &&Vec<Step>| {
        if failures.load(Relaxed) < MOST_FAILURES {
            steps.iter().take_while(|step| take(step)).count()
        } else {
            0
        }
    };
    let (attended, others): (Vec<_>, Vec<_>) =
        plan.jobs.iter().partition(|steps| steps.iter().any(may_prompt));
    let mut done: Vec<usize> = attended.iter().map(take_each).collect();
    done.extend(parallel::map(&others, take_each));

    let left: Vec<&Step> =
        attended.iter().chain(&others).zip(done).flat_map(|(steps, done)| &steps[done..]).collect();
    if left.is_empty() {
        return Ok(());
    }
    let lines: String =
        left.iter().map(|step| format!("\n  {} {}", verb(step), name(step, secrets))).collect();
    bail!(
        "{} of {total} changes were made, as listed above. Run this again to finish. Not done:{lines}",
        total - left.len()
    )
}
