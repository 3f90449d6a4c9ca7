//! What happens to one job.

use chrono::{DateTime, Utc};
use cronvoy_core::job::compare::compare;
use cronvoy_core::job::google::plain_location;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::job::{Field, Job};
use cronvoy_core::rules::Context;
use cronvoy_core::rules::explain::rfc3339;
use cronvoy_core::schedule::convert::compare::first_difference;
use cronvoy_core::schedule::{DAY, Schedule, Timing, sentence, words};
use serde::Serialize;

use super::{Item, relative};
use crate::agenda::Runs;
use crate::deployed::Difference;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub change: Change,
    pub environment: Option<String>,
    pub service: &'static str,
    pub file: String,
    pub line: usize,
    pub before: Option<Side>,
    pub after: Option<Side>,
    /// Whether the runs differ, as against only other settings.
    pub runs_differ: bool,
    pub first_run: Option<FirstRun>,
    pub settings: Vec<Setting>,
}

#[derive(Serialize)]
pub struct Side {
    pub schedule: Option<String>,
    pub time_zone: Option<&'static str>,
    /// Or why there is none.
    pub sentence: String,
    /// In the 365 days from now.
    pub runs_a_year: Option<u64>,
}

/// The first run that only one of the versions has.
#[derive(Serialize)]
pub struct FirstRun {
    pub gained: bool,
    /// RFC 3339. It has no offset if the job's zone is not known.
    pub time: String,
    #[serde(skip)]
    pub in_words: String,
}

#[derive(Serialize)]
pub struct Setting {
    pub label: String,
    pub before: String,
    pub after: String,
}

pub(super) fn have_same_runs(old: &Job, new: &Job, now: DateTime<Utc>) -> bool {
    let words =
        |job: &'_ Job| job.schedule.shown().map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let is_spelled_alike =
        words(old) == words(new) && (&old.time_zone, old.implied_zone) == (&new.time_zone, new.implied_zone);
    is_spelled_alike || {
        let [old, new] = [old, new].map(|job| Context::new(job, now));
        let is_on_one_clock = old.zone.is_some() && new.zone.is_some()
            || old.zone.is_none() && new.zone.is_none() && old.job.time_zone == new.job.time_zone;
        let timings = timing(&old).zip(timing(&new)).filter(|_| is_on_one_clock);
        timings.is_some_and(|(before, after)| first_difference(before, after, old.now).is_none())
    }
}

/// A builder respells what it is given, but any other job runs only what its service takes.
fn timing<'a>(context: &'a Context<'_>) -> Option<Timing<'a>> {
    context.timing_or_utc().filter(|_| !context.is_ambiguous())
}

fn is_stopped(job: &Job) -> bool {
    job.paused.is_on() || job.manual_only.is_on()
}

/// Whether its service would refuse the schedule as it is written.
fn is_refused(item: &Item<'_>, now: DateTime<Utc>) -> bool {
    let findings = item
        .placed
        .builder_findings
        .as_deref()
        .map_or_else(|| Context::new(&item.job, now).findings(), Vec::from);
    !item.placed.unclaimed
        && findings
            .iter()
            .any(|finding| finding.is_error() && matches!(finding.field, Field::Schedule | Field::TimeZone))
}

impl Row {
    /// `None` if nothing differs.
    pub(super) fn new(
        old: Option<&Item<'_>>,
        new: Option<&Item<'_>>,
        secrets: &Secrets,
        now: DateTime<Utc>,
    ) -> Option<Self> {
        if old.zip(new).is_some_and(|(old, new)| old.job == new.job) {
            return None;
        }
        let refused = [old, new].map(|item| item.is_some_and(|item| is_refused(item, now)));
        let (change, runs_differ, settings) = match (old, new) {
            (Some(Item { job: old, .. }), Some(Item { job: new, .. })) => {
                let is_same = have_same_runs(old, new, now)
                    && is_stopped(old) == is_stopped(new)
                    && refused[0] == refused[1];
                (Change::Changed, !is_same, other_settings(old, new, secrets, now))
            }
            (None, _) => (Change::Added, true, Vec::new()),
            (_, None) => (Change::Removed, true, Vec::new()),
        };
        let item = new.or(old).filter(|_| runs_differ || !settings.is_empty())?;
        let contexts = [old, new].map(|item| item.map(|item| Context::new(&item.job, now)));
        let [before, after] =
            [0, 1].map(|side| Some(Side::new(contexts[side].as_ref()?, refused[side], secrets)));
        let file = relative(item.placed.place.path(), item.root);
        Some(Self {
            name: secrets.hide(item.name.unwrap_or(&file)),
            change,
            environment: item.environment.clone(),
            service: if item.placed.unclaimed { "unknown" } else { item.job.service.id() },
            line: item.placed.place.start().line,
            file,
            before,
            after,
            runs_differ,
            first_run: first_run(&contexts).filter(|_| runs_differ && refused == [false; 2]),
            settings,
        })
    }
}

impl Side {
    fn new(context: &Context<'_>, is_refused: bool, secrets: &Secrets) -> Self {
        let (job, timing) = (context.job, timing(context).filter(|_| !is_refused));
        let sentence = match timing {
            Some(timing) => {
                sentence::describe(timing.schedule) + if is_stopped(job) { ", but paused" } else { "" }
            }
            None if job.schedule.is_unresolved() => "The source does not give its schedule".into(),
            None if job.schedule.is_absent() => "No schedule".into(),
            None if is_refused => "Not valid as written".into(),
            None => "Its runs cannot be listed".into(),
        };
        let year = context.now + 1..=context.now + 365 * DAY;
        Self {
            schedule: job.schedule.text().map(|text| secrets.hide(text)),
            time_zone: context.zone.as_ref().map(|zone| zone.name()),
            sentence,
            runs_a_year: timing
                .map(|timing| if is_stopped(job) { 0 } else { Runs::within(timing, job, &year).count() }),
        }
    }
}

/// `None` where that depends on when a job was created, or on a zone that is not known.
fn first_run(contexts: &[Option<Context<'_>>; 2]) -> Option<FirstRun> {
    let running =
        contexts.each_ref().map(|context| context.as_ref().filter(|context| !is_stopped(context.job)));
    let is_listed = |context: &&Context| {
        context.job.period() == [None; 2]
            && timing(context).is_some_and(|timing| !matches!(timing.schedule, Schedule::Interval(_)))
    };
    running.iter().flatten().all(is_listed).then_some(())?;
    let next = |context: &Context| Some(timing(context)?.next_after(context.now)?.timestamp);
    let (context, timestamp, gained) = match running {
        [Some(old), Some(new)] if old.zone.is_some() == new.zone.is_some() => {
            let difference = first_difference(timing(old)?, timing(new)?, old.now)?;
            (
                if difference.only_in_first { old } else { new },
                difference.timestamp,
                !difference.only_in_first,
            )
        }
        [Some(old), None] => (old, next(old)?, false),
        [None, Some(new)] => (new, next(new)?, true),
        _ => return None,
    };
    let run = timing(context)?.zone.at(timestamp);
    Some(match &context.zone {
        Some(zone) => FirstRun {
            gained,
            time: rfc3339(run),
            in_words: format!("{} {}", words::stamp(run), zone.name()),
        },
        None => FirstRun {
            gained,
            time: run.utc().naive_utc().format("%FT%T").to_string(),
            in_words: words::stamp(run),
        },
    })
}

fn other_settings(old: &Job, new: &Job, secrets: &Secrets, now: DateTime<Utc>) -> Vec<Setting> {
    // What is moot depends on which job is the wanted one.
    let mut changes = compare(new, old, now).changes;
    for mut change in compare(old, new, now).changes {
        std::mem::swap(&mut change.wanted, &mut change.found);
        changes.extend((!changes.contains(&change)).then_some(change));
    }
    let changes = changes.iter().filter(|change| !matches!(change.field, Field::Schedule | Field::TimeZone));
    let differences = changes.map(|change| Difference::new(change, secrets));
    let settings =
        differences.map(|each| Setting { label: each.label, before: each.deployed, after: each.wanted });

    let places = [old, new].map(|job| {
        [
            Some(job.service.to_string()),
            job.project.text().map(String::from),
            job.location.text().map(plain_location),
        ]
    });
    let moves = ["service", "project", "location"].into_iter().enumerate().filter_map(|(index, label)| {
        let [before, after] =
            places.each_ref().map(|place| Some(words::quoted(secrets.hide(place[index].as_ref()?))));
        Some(Setting { label: label.into(), before: before?, after: after? })
            .filter(|setting| setting.before != setting.after)
    });
    moves.chain(settings).collect()
}
