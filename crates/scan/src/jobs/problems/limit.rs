use std::sync::Arc;

use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;

use crate::jobs::Problem;
use crate::text::limits::Limit;
use crate::text::{Place, Source};

pub fn problem(source: &Arc<Source>, limit: Limit) -> Problem {
    let start = source.body().start;
    Problem::new(
        Rule::PastLimit.finding(Field::Schedule, format!("this file was not checked: {limit}")),
        Place::new(source, start..start),
    )
}
