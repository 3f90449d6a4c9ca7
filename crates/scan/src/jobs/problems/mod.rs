//! Findings about a file's text rather than about a job's settings.

pub mod bad_value;
pub mod broken_command;
pub mod callee;
pub mod dropped_flag;
pub mod ignored_crontab;
pub mod ignored_key;
pub mod limit;
pub mod misspelt_flag;
pub mod repeated_create;
pub mod start_date;
pub mod unescaped_percent;
pub mod unparsed_file;
pub mod unquoted_schedule;
pub mod wrong_flag;
