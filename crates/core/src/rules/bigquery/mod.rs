//! Scheduled queries.

pub mod destination_project;
pub mod on_the_hour;
pub mod run_period;
pub mod script_destination;
pub mod table_template;
pub mod unrendered_template;
pub mod write_mode;
