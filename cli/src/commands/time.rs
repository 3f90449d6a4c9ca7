//! A time on the command line: RFC 3339, a local time or a date.

use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use chrono::{DateTime, Datelike, TimeDelta, Utc};
use cronvoy_core::schedule::{Zone, instant};

/// It is kept as text until the command's zone is known.
#[derive(Clone)]
pub struct Time(String);

impl FromStr for Time {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let time = Self(text.trim().into());
        ensure!(
            (1970..=9900).contains(&time.first(&Zone::utc())?.year()),
            "expected a year from 1970 to 9900"
        );
        Ok(time)
    }
}

impl Time {
    /// A date stands for its first moment.
    pub fn first(&self, zone: &Zone) -> Result<DateTime<Utc>> {
        instant::read(&self.0, Some(zone.name())).map_err(|cause| anyhow!(cause))
    }

    /// A date stands for its last second.
    pub fn last(&self, zone: &Zone) -> Result<DateTime<Utc>> {
        match instant::date(&self.0) {
            Some(date) => Ok(zone.at(zone.start_of(date + TimeDelta::days(1)) - 1).utc()),
            None => self.first(zone),
        }
    }
}
