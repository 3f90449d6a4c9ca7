//! YAML files. What a document holds, not the file's name, decides how it is read.

mod manifests;
mod pipelines;

use std::sync::Arc;

use chrono::{DateTime, Utc};
use cronvoy_core::job::Field;

use super::clients;
use crate::jobs::{Scan, problems};
use crate::languages::yaml::{self, Template, documents, prepare};
use crate::text::limits::{Budget, Limit};
use crate::text::{Source, Traced, Tree};

const MARKS: [&str; 4] = ["cron:", "CronJob", "CloudSchedulerJob", "BigQueryDataTransferConfig"];

pub fn is_promising(bytes: &[u8]) -> bool {
    MARKS.iter().any(|mark| memchr::memmem::find(bytes, mark.as_bytes()).is_some())
        || clients::is_mentioned(bytes)
}

pub fn read(source: &Arc<Source>, budget: &Budget, now: DateTime<Utc>, scan: &mut Scan) {
    let mut prepared = prepare::prepare(Traced::whole(source));
    let mut parsed = read_documents(&prepared, budget, now, scan);
    if parsed.as_ref().is_err_and(|error| error.cause.contains("indentation")) {
        *scan = Scan::default();
        prepared.text = prepare::indent_closing_brackets(&prepared.text);
        parsed = read_documents(&prepared, budget, now, scan);
    }
    let schedules = scan.jobs.iter().filter_map(|placed| placed.place_of(Field::Schedule, None));
    let unquoted = schedules.filter(|place| prepared.unquoted.contains(&place.span.start));
    scan.problems.extend(unquoted.map(problems::unquoted_schedule::in_yaml));
    let Err(error) = parsed else { return };
    if !seems_to_hold_schedule(&source.text) {
        return;
    }
    if prepared.template != Template::No {
        scan.skip(source, "it is a template that is not YAML until it is rendered");
    } else if error.cause.contains("recursion limit") {
        budget.pass(Limit::Depth);
    } else if let Some(place) = prepared.text.place_of(error.at..error.at) {
        scan.unparsed(place, "YAML", &error.cause);
    }
}

fn read_documents(
    prepared: &prepare::Prepared,
    budget: &Budget,
    now: DateTime<Utc>,
    scan: &mut Scan,
) -> Result<(), yaml::Error> {
    let aliased = documents(&prepared.text, prepared.template, Tree::Text, budget, |document| {
        manifests::app_engine(&document, scan);
        manifests::github(&document, scan);
        manifests::kubernetes(&document, scan);
        pipelines::github(&document, budget, now, scan);
        pipelines::cloud_build(&document, budget, now, scan);
    })?;
    aliased.into_iter().for_each(|place| scan.protect(place, "an alias uses it too"));
    Ok(())
}

fn seems_to_hold_schedule(text: &str) -> bool {
    text.contains("--schedule")
        || clients::is_mentioned(text.as_bytes()) && text.contains("scheduler jobs")
        || text.contains("schedule:") && MARKS.iter().any(|mark| text.contains(mark))
}
