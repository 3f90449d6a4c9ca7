//! The jobs that a builder makes of a form which was read from a file.

use std::sync::Arc;

use cronvoy_core::builder::Built;
use cronvoy_core::job::Field;

use crate::jobs::Scan;
use crate::jobs::partial::PartialJob;
use crate::text::{Place, Traced};

/// `written` has the text that each setting came from. `amend` sees each part of a split before it is added.
pub(super) fn add(
    built: Built,
    written: &[(Field, Traced)],
    place: &Place,
    scan: &mut Scan,
    amend: impl Fn(&mut PartialJob),
) {
    let Built { jobs, asked, mut findings, is_approximate, .. } = built;
    let jobs = if jobs.is_empty() { vec![asked.clone()] } else { jobs };
    let asked = Arc::new(asked);
    for job in jobs {
        let mut partial = PartialJob::new(scan, place.clone(), job.service, job.target);
        partial.job = job;
        written.iter().for_each(|(field, value)| partial.mark(*field, value));
        amend(&mut partial);
        let placed = partial.finish();
        placed.builder_findings = Some(std::mem::take(&mut findings).into());
        (placed.asked, placed.approximate) = (Some(asked.clone()), is_approximate);
    }
}
