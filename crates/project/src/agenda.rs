//! The runs of a set of jobs in a period.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use cronvoy_core::job::Job;
use cronvoy_core::rules::Context;
use cronvoy_core::schedule::{Schedule, words};
use cronvoy_scan::{Action, Scan};

use crate::deployed::Deployed;

pub struct Entry<'a> {
    pub name: String,
    pub job: &'a Job,
    next_run: Option<i64>,
}

/// `scan` is in its end state.
pub fn entries<'a>(scan: &'a Scan, deployed: &'a [Deployed]) -> Vec<Entry<'a>> {
    let shown = |name: Option<&str>| scan.secrets.hide(name.unwrap_or_default());
    let mut seen = HashSet::new();
    let placed = scan
        .jobs
        .iter()
        .filter(|placed| placed.action == Action::Defines && seen.insert((placed.name(), &placed.job)));
    let placed = placed.map(|placed| Entry {
        name: shown(placed.name().or(placed.place.path().file_name().and_then(|name| name.to_str()))),
        job: &placed.job,
        next_run: None,
    });
    let deployed = deployed.iter().map(|each| Entry {
        name: shown(each.job.name.text()),
        job: &each.job,
        next_run: each.next_run.map(|time| time.timestamp()),
    });
    placed.chain(deployed).collect()
}

impl Entry<'_> {
    /// Calls `visit` with each run in the period, or says why they cannot be listed.
    pub fn each_run(
        &self,
        after: i64,
        until: i64,
        now: DateTime<Utc>,
        mut visit: impl FnMut(i64),
    ) -> Result<(), String> {
        if self.job.paused.is_on() {
            return Err("paused".into());
        }
        if self.job.manual_only.is_on() {
            return Err("runs only when started by hand".into());
        }
        let context = Context::new(self.job, now);
        let timing = context.timing().ok_or(match &context.parse_result {
            None => "its schedule is not known",
            Some(Err(_)) => "its schedule has no times to list",
            Some(Ok(_)) if self.job.time_zone.is_absent() && !context.zone_is_wrong => {
                "it runs in its host's zone, which is not known"
            }
            Some(Ok(_)) => "its time zone is not known",
        })?;
        let [start, end] = self.job.period().map(|time| Some(time?.timestamp() - 1));
        let (after, until) =
            (start.map_or(after, |start| start.max(after)), end.map_or(until, |end| end.min(until)));
        let from = match (timing.schedule, self.next_run) {
            // The service's next run shows where the count stands.
            (Schedule::Interval(interval), Some(next)) => {
                after - (after - next / 60 * 60).rem_euclid(interval.seconds())
            }
            (Schedule::Interval(interval), None) => {
                return Err(format!(
                    "every {}, at times that depend on its creation",
                    words::minutes(interval.seconds() as u64 / 60)
                ));
            }
            _ => after,
        };
        timing.runs_after(from).map(|run| run.timestamp).take_while(|run| *run <= until).for_each(&mut visit);
        Ok(())
    }

    /// Equal for jobs that have the same runs.
    pub fn key(&self) -> impl std::hash::Hash + Eq + use<'_> {
        let job = self.job;
        let bounds = (&job.start_time, &job.end_time, &job.manual_only);
        let phase = self
            .next_run
            .filter(|_| job.schedule.text().is_some_and(|text| text.starts_with(char::is_alphabetic)));
        (job.service, &job.schedule, &job.time_zone, job.implied_zone, &job.paused, bounds, phase)
    }
}
