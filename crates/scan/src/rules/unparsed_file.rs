use cronvoy_core::finding::{RuleDoc, Severity};
use cronvoy_core::job::Field;

use crate::found::Problem;
use crate::source::Place;

pub static DOC: RuleDoc = RuleDoc {
    id: "unparsed-file",
    severity: Severity::Warning,
    summary: "A file seems to hold a schedule, and cannot be read",
    details: "It has a syntax error or cannot be opened, so its schedules were not \
        checked. Other files are checked as usual.",
    bad: "schedule = \"0 9 * * *",
    good: "schedule = \"0 9 * * *\"",
};

pub fn problem(place: Place, reason: &str) -> Problem {
    Problem::new(DOC.finding(Field::Schedule, format!("this file was not fully checked: {reason}")), place)
}
