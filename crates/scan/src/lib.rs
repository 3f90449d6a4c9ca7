//! Finds scheduled jobs in the text of a repository's files, checks them, and works out fixes.
//! Nothing here touches the disk.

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
mod placeholder;
mod private;
mod resource;
pub mod rules;
mod settings;
mod shell;
mod source;
pub mod terraform;
mod text;
mod unit;
mod yaml;

pub use fix::{Edit, Fixed};
pub use found::{Found, Problem, Scan, Skipped};
pub use lint::{Diagnostic, Everything, Linter, Report, Selection};
pub use settings::{Policy, Settings};
pub use source::{Place, Position, Source};
pub use unit::{Kind, Unit};

/// The jobs in one file that is already in memory. Its name picks the reader.
pub fn scan_text(file_name: &str, text: &str) -> Scan {
    Unit::of_text(file_name, text).map(|unit| unit.scan()).unwrap_or_default()
}
