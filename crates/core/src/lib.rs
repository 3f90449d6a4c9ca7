//! Schedules, time zones, jobs, rules and commands. Nothing here does I/O or reads a clock:
//! "now" is always an argument.

pub mod duration;
pub mod finding;
pub mod job;
pub mod service;
