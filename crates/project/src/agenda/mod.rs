//! The runs of a set of jobs in a period.

mod tally;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::RangeInclusive;

use chrono::{DateTime, Utc};
use cronvoy_core::job::Job;
use cronvoy_core::rules::Context;
use cronvoy_core::schedule::{Schedule, Timing, words};
use cronvoy_scan::{Action, Scan};
pub use tally::{Columns, Tally, Track};

use crate::deployed::Deployed;
use crate::files::environment_name;

/// Unix times.
pub type Period = RangeInclusive<i64>;

pub struct Entry<'a> {
    pub name: String,
    pub environments: Vec<String>,
    pub context: Context<'a>,
    next_run: Option<i64>,
}

/// The runs of a timing that come after one Unix time, and up to another.
#[derive(Clone, Copy)]
pub struct Runs<'a> {
    timing: Timing<'a>,
    after: i64,
    until: i64,
}

impl Runs<'_> {
    pub fn each(self) -> impl Iterator<Item = i64> {
        self.timing.runs_after(self.after).map(|run| run.timestamp).take_while(move |run| *run <= self.until)
    }

    pub fn count(self) -> u64 {
        self.timing.by_day(self.after, self.until).map(|(_, times)| u64::from(times.count())).sum()
    }
}

/// `scan` is in its end state.
pub fn entries<'a>(scan: &'a Scan, deployed: &'a [Deployed], now: DateTime<Utc>) -> Vec<Entry<'a>> {
    let shown = |name: Option<&str>| scan.secrets.hide(name.unwrap_or_default());
    let (mut entries, mut positions) = (Vec::new(), HashMap::new());
    for placed in scan.jobs.iter().filter(|placed| placed.action == Action::Defines) {
        let index = *positions.entry((placed.name(), &placed.job)).or_insert(entries.len());
        if index == entries.len() {
            let name =
                shown(placed.name().or(placed.place.path().file_name().and_then(|name| name.to_str())));
            entries.push(Entry { name, ..Entry::new(&placed.job, None, now) });
        }
        entries[index].environments.extend(placed.environments.iter().map(environment_name));
    }
    let deployed = deployed
        .iter()
        .map(|each| Entry { name: shown(each.job.name.text()), ..Entry::new(&each.job, each.next_run, now) });
    entries.into_iter().chain(deployed).collect()
}

/// Every run in order, with the entry that has it. Entries whose runs cannot be listed are left out.
pub fn merged<'a>(entries: &'a [Entry<'a>], period: &Period) -> impl Iterator<Item = (i64, &'a Entry<'a>)> {
    let mut runs: Vec<_> =
        entries.iter().map(|entry| entry.runs(period).ok().into_iter().flat_map(Runs::each)).collect();
    let firsts = runs.iter_mut().enumerate().filter_map(|(index, runs)| Some(Reverse((runs.next()?, index))));
    let mut next: BinaryHeap<_> = firsts.collect();
    std::iter::from_fn(move || {
        let Reverse((time, index)) = next.pop()?;
        next.extend(runs[index].next().map(|time| Reverse((time, index))));
        Some((time, &entries[index]))
    })
}

impl<'a> Entry<'a> {
    /// `next_run` is as the service reports it.
    pub fn new(job: &'a Job, next_run: Option<DateTime<Utc>>, now: DateTime<Utc>) -> Self {
        let next_run = next_run.map(|time| time.timestamp());
        Self { name: String::new(), environments: Vec::new(), context: Context::new(job, now), next_run }
    }

    /// Its name, and the environments that it is in.
    pub fn label(&self) -> String {
        if self.environments.is_empty() {
            self.name.clone()
        } else {
            format!("{} [{}]", self.name, self.environments.join(", "))
        }
    }

    /// The runs in a period, or why they cannot be listed.
    pub fn runs(&self, period: &Period) -> Result<Runs<'_>, String> {
        let (context, job) = (&self.context, self.context.job);
        if job.paused.is_on() {
            return Err("paused".into());
        }
        if job.manual_only.is_on() {
            return Err("runs only when started by hand".into());
        }
        let timing = context.timing().ok_or(match &context.parse_result {
            None => "its schedule is not known",
            Some(Err(_)) => "its schedule has no times to list",
            Some(Ok(_)) if job.time_zone.is_absent() && !context.zone_is_wrong => {
                "it runs in its host's zone, which is not known"
            }
            Some(Ok(_)) => "its time zone is not known",
        })?;
        let mut runs = Runs::within(timing, job, period);
        match (timing.schedule, self.next_run) {
            // The service's next run shows where the count stands.
            (Schedule::Interval(interval), Some(next)) => {
                runs.after -= (runs.after - next / 60 * 60).rem_euclid(interval.seconds())
            }
            (Schedule::Interval(interval), None) => {
                let gap = words::minutes(interval.seconds() as u64 / 60);
                return Err(format!("every {gap}, at times that depend on its creation"));
            }
            _ => {}
        }
        Ok(runs)
    }
}

impl<'a> Runs<'a> {
    /// Those in a period that are also between the job's start time and its end time.
    pub fn within(timing: Timing<'a>, job: &Job, period: &Period) -> Self {
        let [start, end] = job.period().map(|time| Some(time?.timestamp() - 1));
        let after = start.unwrap_or(i64::MIN).max(period.start() - 1);
        Self { timing, after, until: end.unwrap_or(i64::MAX).min(*period.end()) }
    }
}
