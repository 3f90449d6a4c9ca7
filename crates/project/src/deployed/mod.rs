//! Jobs that exist in Google Cloud, and how a repository's differ from them.

pub mod diff;
mod difference;
pub mod health;
pub mod saved;
pub mod update;

pub use cronvoy_core::job::formats::rest::Deployed;
use cronvoy_core::job::google::is_same_project;
use cronvoy_core::schedule::Service;
pub use difference::Difference;

/// Where in Google Cloud the user asked to look.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Cloud Scheduler regions and BigQuery locations.
    pub location: Vec<String>,
    pub project: Option<String>,
    pub only: Option<Service>,
}

pub fn sort_and_dedup(jobs: &mut Vec<Deployed>) {
    jobs.sort_by(|one, other| one.resource.cmp(&other.resource));
    jobs.dedup_by(|one, other| one.resource == other.resource);
}

/// A transfer's name holds its project's number, where the source has the id.
pub fn assign_project(deployed: &mut [Deployed], project: Option<&str>) {
    for (each, project) in deployed.iter_mut().filter_map(|each| Some((each, project?))) {
        if each.job.project.text().is_some_and(|own| is_same_project(own, project).is_none()) {
            each.job.project = project.into();
        }
    }
}
