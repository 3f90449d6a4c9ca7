//! A job as a table of a jobs file.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use cronvoy_core::builder::{Form, jobs_file};
use cronvoy_core::job::formats::Unwritable;
use cronvoy_core::job::{Field, Job};

/// Makes sure that the job's table will give this job again. Gives what it would not carry.
pub(super) fn prepare(job: &mut Job, now: DateTime<Utc>) -> Result<Vec<String>, String> {
    if job.location.is_absent() && !job.is_transfer() {
        return Err("it has no location; give `--location`".into());
    }
    let lost = Form::adapt(job, now)?;
    Ok(lost.into_iter().map(|label| format!("its {label}, which a jobs file cannot set")).collect())
}

pub(super) fn table(job: &Job, headings: &mut HashSet<String>) -> Result<String, Unwritable> {
    let table = jobs_file::table(&Form::of(job)?, job.paused.is_on())?;
    if !headings.insert(table.lines().next().unwrap_or_default().into()) {
        return Err(Unwritable::new(
            Field::Name,
            "another job has its name; export each location to a file of its own",
        ));
    }
    Ok(table)
}
