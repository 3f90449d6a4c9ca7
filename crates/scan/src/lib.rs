//! Finds the scheduled jobs in the text of a repository's files. Nothing here touches the disk.

mod jobs;
mod languages;
mod readers;
pub mod text;

pub use jobs::{Action, Environment, PlacedJob, Problem, Role, Scan, Skipped};
pub use readers::unit::{FileKind, Unit};
pub use readers::{jobs_file, listing, terraform, unclaimed};
pub use text::{Place, Position, Source, Unread, decode, limits};
