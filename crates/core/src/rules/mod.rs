//! The rules. Each file holds one, with its documentation, its check and its fix; a rule reports its
//! first cause in a job.

pub(crate) mod bigquery;
mod commands;
mod context;
mod departures;
mod deployed;
#[doc(hidden)]
pub mod explain;
mod finding;
pub(crate) mod job;
mod registry;
pub(crate) mod schedule;
mod source;
pub(crate) mod zone;

use chrono::{DateTime, Utc};
#[doc(hidden)]
pub use context::Context;
pub use finding::{Finding, Fix, Remedy, RuleDoc, Severity};
pub use registry::{Rule, UnknownRule};
#[doc(hidden)]
pub use zone::unknown_zone::find_zone;

use crate::job::Job;
use crate::schedule::few::Few;

mod prelude {
    pub(super) use crate::job::{Field, Target};
    pub(super) use crate::rules::{Context, Finding, Remedy, Rule, RuleDoc, Severity};
    pub(super) use crate::schedule::{Service, Span, words};
}

/// Every finding about a job, judged by its service, the gravest first.
///
/// ```
/// use cronvoy_core::{Job, Rule, Service, check};
///
/// let job = Job::bare("0 22-2 * * *", Some("UTC"), Service::Scheduler);
/// let finding = check(&job, "2027-01-02T00:00:00Z".parse()?).remove(0);
/// assert_eq!(finding.rule, Rule::WrappedRange);
/// assert_eq!(finding.fix.unwrap().value, "0 0-2,22-23 * * *");
/// # Ok::<(), chrono::ParseError>(())
/// ```
pub fn check(job: &Job, now: DateTime<Utc>) -> Vec<Finding> {
    Context::new(job, now).findings()
}

impl Context<'_> {
    /// What [`check`] gives.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = registry::CHECKS.iter().filter_map(|check| check(self)).collect();
        findings.order_by(|finding| std::cmp::Reverse(finding.severity));
        findings
    }
}
