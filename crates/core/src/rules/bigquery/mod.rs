//! Scheduled queries.

pub(crate) mod destination_project;
pub(crate) mod on_the_hour;
pub(crate) mod run_period;
pub(crate) mod script_destination;
pub(crate) mod table_template;
pub(crate) mod unrendered_template;
pub(crate) mod write_mode;
