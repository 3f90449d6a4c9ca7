//! `duplicate-name`: two Terraform resources or tables of a jobs file that would create the same job, or two DAGs of one id.

use std::collections::HashMap;
use std::path::Path;

use cronvoy_core::job::Field;
use cronvoy_core::rules::{Rule, Severity};
use cronvoy_core::schedule::Service;
use cronvoy_scan::{FileKind, Place, PlacedJob, Problem, unclaimed};

use crate::files;

pub(super) fn problems(jobs: &[PlacedJob]) -> Vec<Problem> {
    let mut first_seen = HashMap::new();
    let mut clash = |placed: &'_ PlacedJob, index: usize| {
        let job = &placed.job;
        let is_certain = !placed.conditional
            && !placed.inactive
            && !job.location.is_unresolved()
            && !job.project.is_unresolved();
        let is_resource = job.service == Service::Scheduler
            && FileKind::of_path(placed.place.path()) == Some(FileKind::Terraform);
        let name = job.name.text().filter(|_| is_certain && is_resource)?;
        let key = (placed.instance(), name.to_owned(), job.location.clone(), job.project.clone());
        // One resource may stand for several outcomes of a condition.
        let first = Some(&jobs[*first_seen.entry(key).or_insert(index)])
            .filter(|first| first.place.key() != placed.place.key())?;
        let message = format!(
            "`{}` creates a job of this name in the same region, so one of them will fail",
            first.label.as_deref()?
        );
        let place = placed.place_of(Field::Name, None).unwrap_or(placed.place.clone());
        Some(Problem {
            within: Some(placed.place.clone()),
            ..Problem::new(Rule::DuplicateName.finding(Field::Name, message), place)
        })
    };
    jobs.iter().enumerate().filter_map(|(index, placed)| clash(placed, index)).collect()
}

/// A part of a split may take another table's name, too.
pub(super) fn in_jobs_file(jobs: &[PlacedJob]) -> Vec<Problem> {
    let mut first_seen = HashMap::new();
    let mut problems = Vec::new();
    for placed in jobs.iter().filter(|placed| files::is_in_jobs_file(placed)) {
        let (job, names) = (&placed.job, placed.environments.iter().map(files::environment_name));
        for environment in names.chain(placed.environments.is_empty().then(String::new)) {
            let key = (environment, job.service, &job.data_source, &job.name, &job.location, &job.project);
            let first = *first_seen.entry(key).or_insert(&placed.place);
            if let Some(name) = job.name.text().filter(|_| first.key() != placed.place.key()) {
                let message =
                    format!("the table on line {} makes a job named `{name}` too", first.start().line);
                problems.push(Problem::new(
                    Rule::DuplicateName.finding(Field::Name, message),
                    placed.place.clone(),
                ));
            }
        }
    }
    problems
}

/// A DAG's id, and where that is written.
pub(super) fn dag_id(placed: &PlacedJob) -> Option<(String, Place)> {
    let id = placed.job.name.text().filter(|_| placed.job.service == Service::Composer)?;
    // Tests make many DAGs of one id.
    let is_deployed = unclaimed::is_source(Path::new(&files::shown(placed.place.path())));
    Some((id.to_owned(), placed.place_of(Field::Name, None).filter(|_| is_deployed)?))
}

/// Each file is read alone, so these are found once all have been.
pub(super) fn among_dags(ids: &mut [(String, Place)]) -> Vec<Problem> {
    ids.sort_by(|(_, one), (_, other)| one.path().cmp(other.path()));
    let mut first_seen = HashMap::new();
    let mut problems = Vec::new();
    for (id, place) in &*ids {
        let first = *first_seen.entry((id, place.path().parent())).or_insert(place.path());
        if first != place.path() {
            let other = first.file_name().unwrap_or_default().display();
            let message = format!("`{other}` has a DAG of this id too, and Airflow keeps only one of them");
            let finding = Rule::DuplicateName.finding(Field::Name, message).severity(Severity::Warning);
            problems.push(Problem::new(finding, place.clone()));
        }
    }
    problems
}
