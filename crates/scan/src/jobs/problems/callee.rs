//! What is wrong between a job and what it calls, where the source defines both.

use std::collections::HashMap;
use std::time::Duration;

use chrono::{DateTime, Utc};
use cronvoy_core::job::{Address, Field, Job, Text};
use cronvoy_core::rules::{Context, Finding, Rule};
use cronvoy_core::schedule::{duration, words};

use crate::jobs::{Fate, PlacedJob, Problem};

/// Something that a job may call, by its name.
#[derive(Debug)]
pub(crate) struct Callee {
    pub name: Text,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// With its timeout, if that is stated.
    RunJob(Option<Duration>),
    Function {
        is_private: bool,
    },
}

pub(crate) fn problems(jobs: &[PlacedJob], callees: &[Callee], now: DateTime<Utc>) -> Vec<Problem> {
    // Where branches or environments disagree about a name, nothing is known of it.
    let mut kinds: HashMap<&str, Option<Kind>> = HashMap::new();
    for Callee { name, kind } in callees.iter().filter(|callee| !callee.name.has_unknown()) {
        kinds.entry(name.shown()).or_insert(Some(*kind)).take_if(|earlier| earlier != kind);
    }
    let problem = |placed: &PlacedJob| {
        let job = match &placed.fate {
            Fate::Stays => &placed.job,
            Fate::Becomes(job) => job,
            Fate::Gone => return None,
        };
        let address = Address::new(job.uri.shown()?);
        let finding = if address.host.ends_with(".cloudfunctions.net") {
            let name = address.path.split('/').nth(1)?;
            locked_out(job, name, (*kinds.get(name)?)?)
        } else {
            let name = address.path.strip_suffix(":run").filter(|_| address.is_google_api())?;
            overlap(job, (*kinds.get(name.rsplit('/').next()?)?)?, now)
        }?;
        let place = placed.place_of(finding.field, None).unwrap_or(placed.place.clone());
        Some(Problem { within: Some(placed.place.clone()), ..Problem::new(finding, place) })
    };
    jobs.iter().filter(|placed| !placed.inactive).filter_map(problem).collect()
}

fn locked_out(job: &Job, name: &str, kind: Kind) -> Option<Finding> {
    let is_anonymous = job.oidc_account.is_absent()
        && job.oauth_account.is_absent()
        && job.headers.get("Authorization").is_absent();
    (is_anonymous && kind == Kind::Function { is_private: true }).then(|| {
        let message = format!("`{name}` is deployed as private, and this job calls it with no token");
        Rule::MissingToken.finding(Field::Uri, message).help("give `--oidc-service-account-email`")
    })
}

fn overlap(job: &Job, kind: Kind, now: DateTime<Utc>) -> Option<Finding> {
    let Kind::RunJob(Some(timeout)) = kind else { return None };
    let gap = Context::new(job, now).cadence()?.gap_minutes.min;
    // A timeout is set with room to spare, so one of up to two gaps says little.
    (timeout.as_secs() > 2 * 60 * u64::from(gap)).then(|| {
        let (timeout, gap) = (duration::in_words(timeout.as_secs()), words::minutes(gap));
        let message = format!("the Cloud Run job may run for {timeout}, and is started again after {gap}");
        Rule::OverlappingRuns
            .finding(Field::Schedule, message)
            .help("shorten its timeout, start it less often, or have it take a lock")
    })
}
