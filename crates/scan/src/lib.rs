//! Finds the scheduled jobs in the text of a repository's files. Nothing here touches the disk.

mod jobs;
mod languages;
mod readers;
pub mod text;

pub use jobs::{Action, Found, Problem, Role, Scan, Skipped};
pub use readers::unit::{FileKind, Unit};
pub use readers::{listing, terraform};
pub use text::{Place, Position, Source, Unread, decode, limits};

/// The jobs in one file that is already in memory. Its name picks the reader.
pub fn scan_text(file_name: &str, text: &str, now: chrono::DateTime<chrono::Utc>) -> Scan {
    Unit::of_text(file_name, text).map(|unit| unit.scan(now).as_written()).unwrap_or_default()
}
