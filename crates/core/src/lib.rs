//! Reads cron, Google's English-like format and plain English; lists a schedule's runs; converts it; checks a
//! job by its service's rules; and writes the `gcloud` or `bq` command that creates it.
//!
//! Nothing here does I/O or reads a clock. "Now" is always an argument, and every time is a [`chrono::DateTime`].
//!
//! ```
//! use cronvoy_core::{Schedule, To};
//!
//! let now = "2027-01-02T00:00:00Z".parse()?;
//! let schedule = "every weekday at 9am".parse::<Schedule>()?.in_zone("Europe/Berlin")?;
//! assert_eq!(schedule.next_after(now), Some("2027-01-04T09:00:00+01:00".parse()?));
//! assert_eq!(schedule.convert(To::Cron, now)?.lines, ["0 9 * * 1-5"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Schedule`] is for times alone. For a whole [`Job`] there are [`check`] and [`build`], and in [`job`] its
//! formats, its comparison and its secrets.

#![deny(missing_docs, unreachable_pub)]

pub mod builder;
pub mod job;
pub mod rules;
// The engine, which cronvoy's own front ends draw on. It counts in Unix seconds, and may change in any release.
#[doc(hidden)]
pub mod schedule;
mod zoned;

pub use builder::{Builder, Built, Form, build};
pub use job::Job;
pub use rules::{Finding, Rule, Severity, check};
#[doc(inline)]
pub use schedule::{
    Service, Span,
    convert::{Conversion, Delivery, Fidelity, Line, NoEquivalent, To},
    guard::{Guard, Language},
    parse::ParseError,
};
pub use zoned::{Schedule, UnknownZone};
