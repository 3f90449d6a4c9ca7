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
