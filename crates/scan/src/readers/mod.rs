//! One reader for each kind of file that holds jobs.

mod branching;
mod built;
mod clients;
mod code;
mod crontab;
mod end_state;
pub mod jobs_file;
pub mod listing;
mod resource;
mod script;
pub mod terraform;
pub mod unclaimed;
pub mod unit;
mod yaml;
