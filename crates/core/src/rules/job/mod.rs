//! A Cloud Scheduler job's other settings.

pub(crate) mod api_request;
pub(super) mod attempt_deadline;
pub(crate) mod auth_token;
pub(crate) mod description;
pub(crate) mod frozen_run_time;
pub(crate) mod handler_outlives_deadline;
pub(crate) mod http_method;
pub(crate) mod job_name;
pub(crate) mod job_size;
pub(crate) mod json_content_type;
pub(crate) mod literal_credential;
pub(crate) mod missing_schedule;
pub(crate) mod oidc_audience;
pub(crate) mod pubsub_message;
pub(crate) mod reserved_header;
pub(crate) mod retries_reach_next_run;
pub(crate) mod retry_count_and_duration;
pub(crate) mod retry_limits;
pub(crate) mod target_uri;
pub(crate) mod unknown_region;
