//! The syntax of the languages that jobs are written in. Nothing here knows what a job is.

pub mod hcl;
pub mod program;
pub mod shell;
pub mod toml;
pub mod yaml;
