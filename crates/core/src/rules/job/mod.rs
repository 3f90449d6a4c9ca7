//! A Cloud Scheduler job's other settings.

pub mod attempt_deadline;
pub mod auth_token;
pub mod description;
pub mod frozen_run_time;
pub mod handler_outlives_deadline;
pub mod http_method;
pub mod job_name;
pub mod job_size;
pub mod json_content_type;
pub mod literal_credential;
pub mod missing_schedule;
pub mod oidc_audience;
pub mod pubsub_message;
pub mod reserved_header;
pub mod retries_reach_next_run;
pub mod retry_count_and_duration;
pub mod retry_limits;
pub mod target_uri;
pub mod unknown_region;

/// The host of an `http` or `https` address.
fn host(uri: &str) -> Option<&str> {
    let authority =
        uri.strip_prefix("https://").or(uri.strip_prefix("http://"))?.split(['/', '?', '#']).next()?;
    authority.rsplit('@').next()?.split(':').next()
}

/// A project's number and its id cannot be told apart, so they are never called different.
pub fn are_different_projects(one: &str, other: &str) -> bool {
    let is_number = |project: &str| project.bytes().all(|byte| byte.is_ascii_digit());
    one != other && is_number(one) == is_number(other)
}
