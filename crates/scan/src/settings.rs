//! What a team has chosen: severities and policy.

use std::collections::HashMap;
use std::time::Duration;

use chrono::{DateTime, Utc};
use cronvoy_core::finding::{Finding, Severity};
use cronvoy_core::job::Job;

use crate::rules;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// By rule id. `None` turns the rule off.
    pub severities: HashMap<String, Option<Severity>>,
    pub policy: Policy,
    /// Whether notes are reported.
    pub notes: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub require_time_zone: bool,
    /// Any zone is allowed if there are none.
    pub time_zones: Vec<String>,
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
        let policy = [
            rules::policy_zone::check(job, &self.policy),
            rules::policy_interval::check(job, &self.policy, now),
        ];
        known
            .map_or_else(|| cronvoy_core::rules::check(job, now), Vec::from)
            .into_iter()
            .chain(policy.into_iter().flatten())
    }

    /// The finding at the team's severity, unless it is not to be reported.
    pub fn weigh(&self, finding: Finding) -> Option<Finding> {
        let severity = self.severities.get(finding.rule).copied().unwrap_or(Some(finding.severity))?;
        (self.notes || severity > Severity::Note).then(|| finding.severity(severity))
    }
}
