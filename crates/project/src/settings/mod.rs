//! What a team has chosen: severities and policy.

mod config;
mod policy_interval;
mod policy_zone;

use std::collections::HashMap;
use std::time::Duration;

use chrono::{DateTime, Utc};
pub use config::Config;
use cronvoy_core::job::Job;
use cronvoy_core::rules::{Finding, Rule, Severity};
use serde::Deserialize;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// `None` turns the rule off.
    pub severities: HashMap<Rule, Option<Severity>>,
    pub policy: Policy,
    /// Whether notes are reported.
    pub notes: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Policy {
    pub require_time_zone: bool,
    /// Any zone is allowed if there are none.
    #[serde(deserialize_with = "config::zones")]
    pub time_zones: Vec<String>,
    #[serde(deserialize_with = "config::interval")]
    pub minimum_interval: Option<Duration>,
}

impl Settings {
    /// The findings to report for a job, wherever it came from.
    pub fn judge(&self, job: &Job, now: DateTime<Utc>) -> Vec<Finding> {
        self.findings(job, None, now).filter_map(|finding| self.weigh(finding)).collect()
    }

    /// Every finding about a job, at its rule's own severity. `known` stands in for the core's rules.
    pub(crate) fn findings(
        &self,
        job: &Job,
        known: Option<&[Finding]>,
        now: DateTime<Utc>,
    ) -> impl Iterator<Item = Finding> + use<> {
        let policy = [policy_zone::check(job, &self.policy), policy_interval::check(job, &self.policy, now)];
        known
            .map_or_else(|| cronvoy_core::rules::check(job, now), Vec::from)
            .into_iter()
            .chain(policy.into_iter().flatten())
    }

    /// The finding at the team's severity, unless it is not to be reported.
    pub fn weigh(&self, finding: Finding) -> Option<Finding> {
        let severity = self.severities.get(&finding.rule).copied().unwrap_or(Some(finding.severity))?;
        (self.notes || severity > Severity::Note).then(|| finding.severity(severity))
    }
}
