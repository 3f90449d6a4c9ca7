use cronvoy_core::job::Field;
use cronvoy_core::rules::{Rule, Severity};

use crate::jobs::{Action, PlacedJob, Problem};

/// For a job that is created on every push, with nothing to allow for its being there.
pub fn problem(placed: &PlacedJob) -> Option<Problem> {
    let is_certain =
        placed.action == Action::Defines && !placed.conditional && placed.builder_findings.is_none();
    placed.job.name.text().filter(|_| is_certain && !placed.job.project.is_unresolved())?;
    let outcome = if placed.job.is_transfer() { "add another copy" } else { "fail, since the job exists" };
    let finding = Rule::DuplicateName
        .finding(Field::Name, format!("this runs on every push, and after the first it will {outcome}"))
        .severity(Severity::Warning)
        .help("update the job if it is there, as `cronvoy apply` does");
    let place = placed.place_of(Field::Name, None).unwrap_or(placed.place.clone());
    Some(Problem { within: Some(placed.place.clone()), ..Problem::new(finding, place) })
}
