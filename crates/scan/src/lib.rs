//! Finds scheduled jobs in the text of a repository's files, checks them, and works out fixes.
//! Nothing here touches the disk.

mod branching;
mod clients;
mod code;
mod crontab;
mod data;
mod draft;
mod fix;
mod found;
mod ignore;
pub mod limits;
mod lint;
pub mod listing;
mod placeholder;
mod private;
mod resource;
pub mod rules;
mod script;
mod settings;
mod shell;
mod source;
pub mod terraform;
mod traced;
mod unit;
mod yaml;

pub use fix::{Edit, Fixed};
pub use found::{Action, Found, Problem, Scan, Skipped};
pub use lint::{Diagnostic, Everything, Linter, Report, Selection};
pub use settings::{Policy, Settings};
pub use source::{Place, Position, Source, Unread, decode};
pub use unit::{Kind, Unit};

/// The jobs in one file that is already in memory. Its name picks the reader.
pub fn scan_text(file_name: &str, text: &str, now: chrono::DateTime<chrono::Utc>) -> Scan {
    Unit::of_text(file_name, text).map(|unit| unit.scan(now).as_written()).unwrap_or_default()
}
