//! The rules. Each file holds one, with its documentation, its check and its fix; a rule reports its
//! first cause in a job.

pub mod bigquery;
mod context;
mod departures;
pub mod job;
pub mod schedule;
pub mod zone;

use chrono::{DateTime, Utc};
pub use context::Context;

use crate::finding::{Finding, RuleDoc};
use crate::job::Job;

mod prelude {
    pub use super::Context;
    pub use crate::finding::{Finding, RuleDoc, Severity, Span};
    pub use crate::job::{Field, Target};
    pub use crate::service::Service;
    pub use crate::words;
}

type Check = fn(&Context<'_>) -> Option<Finding>;

macro_rules! register {
    ($($group:ident::$rule:ident,)*) => {
        static DOCS: &[&RuleDoc] = &[$(&$group::$rule::RULE),*];
        static CHECKS: &[Check] = &[$($group::$rule::check),*];
    };
}

register! {
    schedule::invalid_schedule,
    zone::unknown_zone,
    schedule::wrong_format,
    schedule::google_grammar,
    schedule::foreign_cron,
    schedule::wrapped_range,
    schedule::space_in_list,
    schedule::stray_character,
    schedule::step_without_range,
    schedule::oversize_step,
    schedule::undocumented_form,
    schedule::filled_gap,
    schedule::never_runs,
    schedule::missing_date,
    schedule::every_minute,
    schedule::date_or_weekday,
    schedule::day_step_with_weekday,
    schedule::uneven_step,
    schedule::too_frequent,
    schedule::long_interval,
    schedule::quarter_months,
    zone::misleading_zone,
    zone::zone_in_schedule,
    zone::utc_only,
    zone::default_zone,
    zone::skipped_by_dst,
    zone::repeated_by_dst,
    zone::shifted_by_dst,
    job::missing_schedule,
    job::job_name,
    job::description,
    job::unknown_region,
    job::attempt_deadline,
    job::handler_outlives_deadline,
    job::retry_limits,
    job::retries_reach_next_run,
    job::retry_count_and_duration,
    job::target_uri,
    job::http_method,
    job::json_content_type,
    job::auth_token,
    job::oidc_audience,
    job::literal_credential,
    job::reserved_header,
    job::job_size,
    job::pubsub_message,
    job::frozen_run_time,
    bigquery::run_period,
    bigquery::table_template,
    bigquery::unrendered_template,
    bigquery::write_mode,
    bigquery::script_destination,
    bigquery::destination_project,
    bigquery::on_the_hour,
}

pub fn all() -> impl Iterator<Item = &'static RuleDoc> {
    DOCS.iter().copied().chain([
        &crate::command::run_date::RULE,
        &crate::command::refusal::UNWRITABLE,
        &crate::command::INEXACT,
    ])
}

/// Every finding about a job, judged by its service, the gravest first.
pub fn check(job: &Job, now: DateTime<Utc>) -> Vec<Finding> {
    Context::new(job, now).findings()
}

impl Context<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = CHECKS.iter().filter_map(|check| check(self)).collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        findings
    }
}

/// Whether a finding is only about how a schedule or zone is written, so that respelling it settles the matter.
pub fn is_about_spelling(finding: &Finding) -> bool {
    use schedule::*;
    let rules = [
        wrong_format::RULE.id,
        google_grammar::RULE.id,
        foreign_cron::RULE.id,
        wrapped_range::RULE.id,
        space_in_list::RULE.id,
        stray_character::RULE.id,
        oversize_step::RULE.id,
        undocumented_form::RULE.id,
        zone::zone_in_schedule::RULE.id,
        zone::utc_only::RULE.id,
    ];
    rules.contains(&finding.rule)
}
