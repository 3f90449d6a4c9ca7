//! The jobs that files ask for, if all of them can be applied.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use cronvoy_core::job::formats::check_known;
use cronvoy_core::job::google::is_same_project;
use cronvoy_core::job::{Job, Value};
use cronvoy_core::rules::Rule;
use cronvoy_core::schedule::words;
use cronvoy_scan::{Action, FileKind, PlacedJob, Scan};

use super::{Place, name_of};
use crate::files::{shown, source_of};

/// One job as the user sees it.
pub struct Wanted {
    pub name: String,
    /// More than one for a split schedule.
    pub parts: Vec<Job>,
}

/// Refuses a file whose jobs belong to something else, or are not Google's.
pub fn check_kind(path: &Path) -> Result<()> {
    let name = shown(path);
    match FileKind::of_path(path) {
        _ if !path.is_file() => Ok(()),
        Some(FileKind::Jobs | FileKind::Shell(_) | FileKind::Make) => Ok(()),
        Some(FileKind::Terraform) => bail!("Terraform owns the jobs of {name}; use `terraform apply`"),
        Some(_) => bail!(
            "{name} is neither a jobs file nor a script; `cronvoy export {name} --as jobs` writes a jobs file"
        ),
        None => {
            bail!("{name} is neither a jobs file nor a script; a jobs file's name ends in `.cronvoy.toml`")
        }
    }
}

/// `scan` is in its end state. The errors are what stands in the way, whatever the linter is set to ignore.
pub fn read(scan: &Scan) -> Result<Vec<Wanted>, Vec<String>> {
    let faults = scan.problems.iter().filter(|problem| problem.finding.rule == Rule::JobsFile);
    let faults =
        faults.map(|problem| format!("{}: {}", shown(problem.place.path()), problem.finding.message));
    let unread = scan.skipped.iter().map(|file| format!("{}: {}", shown(&file.path), file.reason));
    let obstacles =
        scan.jobs.iter().filter_map(|placed| Some(format!("{}: {}", source_of(placed), obstacle(placed)?)));
    let mut errors: Vec<String> = faults.chain(unread).chain(obstacles).collect();

    let defined: Vec<&PlacedJob> =
        scan.jobs.iter().filter(|placed| placed.action == Action::Defines).collect();
    let mut first_seen = HashMap::new();
    for placed in &defined {
        if let Some(first) =
            first_seen.insert((Place::of(&placed.job), &placed.job.name, &placed.job.data_source), placed)
        {
            errors.push(format!(
                "{}: {} is defined at {} too",
                source_of(placed),
                name_of(&placed.job),
                source_of(first)
            ));
        }
    }
    let is_one_job = |one: &&PlacedJob, other: &&PlacedJob| one.asked.is_some() && one.asked == other.asked;
    let wanted = defined.chunk_by(is_one_job).map(|parts| Wanted {
        name: parts[0].asked.as_deref().unwrap_or(&parts[0].job).name.shown().unwrap_or_default().into(),
        parts: parts.iter().map(|part| part.job.clone()).collect(),
    });
    if errors.is_empty() { Ok(wanted.collect()) } else { Err(errors) }
}

fn obstacle(placed: &PlacedJob) -> Option<String> {
    let job = &placed.job;
    let refusal = placed.builder_findings.iter().flatten().find(|finding| finding.is_error());
    Some(match (refusal, check_known(job)) {
        (Some(refusal), _) => refusal.message.clone(),
        _ if placed.action != Action::Defines => "this changes a job that the script does not create".into(),
        (_, Err(unknown)) => unknown.message,
        _ if placed.conditional => "whether this job is created cannot be known from the source".into(),
        _ if !job.extras.is_empty() => format!("cronvoy cannot carry {}", words::join(&job.extras, "and")),
        _ if job.location.is_absent() && job.dataset.is_absent() => {
            "it needs a location, to be looked for there".into()
        }
        _ => return None,
    })
}

/// Two owners would undo each other's changes. A project or location that Terraform leaves open may be the same.
pub fn check_owner(wanted: &[Wanted], terraform: &Scan) -> Result<()> {
    let by_name = terraform.jobs.iter().filter(|placed| placed.job.name.text().is_some());
    let by_name = by_name.fold(HashMap::<_, Vec<_>>::new(), |mut all, placed| {
        all.entry((placed.job.service, &placed.job.name)).or_default().push(placed);
        all
    });
    for job in wanted.iter().flat_map(|each| &each.parts) {
        let is_known = |part: &Value<_>| part.text().is_some();
        for theirs in by_name.get(&(job.service, &job.name)).into_iter().flatten() {
            let projects = job.project.text().zip(theirs.job.project.text());
            let is_elsewhere = projects
                .is_some_and(|(ours, theirs)| is_same_project(ours, theirs) == Some(false))
                || is_known(&theirs.job.location)
                    && Place::of(job).location != Place::of(&theirs.job).location;
            ensure!(
                is_elsewhere,
                "Terraform owns {} ({}); if that is another job, exclude its file in cronvoy.toml",
                name_of(job),
                source_of(theirs)
            );
        }
    }
    Ok(())
}
