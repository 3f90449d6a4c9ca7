use std::sync::Arc;

use cronvoy_core::finding::{RuleDoc, Severity};
use cronvoy_core::job::Field;

use crate::found::Problem;
use crate::limits::Limit;
use crate::source::{Place, Source};

pub static DOC: RuleDoc = RuleDoc {
    id: "past-limit",
    severity: Severity::Warning,
    summary: "A file is larger, or nests or expands further, than cronvoy follows",
    details: "A file may have 16 MB, and a YAML document a million values. Nesting is followed 64 levels deep, \
        and variables, loops and aliases may expand to 64 MB plus 32 times the size of their source. Past \
        that, the file's schedules are not checked.",
    bad: "count = 100000000",
    good: "count = 3",
};

pub fn problem(source: &Arc<Source>, limit: Limit) -> Problem {
    let start = source.body().start;
    Problem::new(
        DOC.finding(Field::Schedule, format!("this file was not checked: {limit}")),
        Place::new(source, start..start),
    )
}
