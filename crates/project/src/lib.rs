//! A set of files with scheduled jobs in them: its settings, and linting, fixing, comparing and exporting it.

pub mod agenda;
pub mod apply;
pub mod backfill;
pub mod changes;
pub mod check;
mod data_files;
pub mod deployed;
pub mod export;
pub mod files;
pub mod lint;
pub mod settings;
pub mod workspace;
