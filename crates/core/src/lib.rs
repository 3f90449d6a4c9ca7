//! Schedules, time zones, jobs, rules and commands. Nothing here does I/O or reads a clock:
//! "now" is always an argument.

mod bits;
pub mod cadence;
pub mod clock_changes;
pub mod command;
pub mod convert;
pub mod duration;
pub mod explain;
pub mod finding;
pub mod job;
pub mod parse;
pub mod rules;
pub mod schedule;
pub mod sentence;
pub mod service;
pub mod words;
pub mod zone;
