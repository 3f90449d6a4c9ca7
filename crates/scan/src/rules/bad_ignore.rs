use cronvoy_core::finding::{RuleDoc, Severity};
use cronvoy_core::job::Field;

use crate::found::Problem;
use crate::source::Place;

pub static DOC: RuleDoc = RuleDoc {
    id: "bad-ignore",
    severity: Severity::Warning,
    summary: "An ignore comment silences nothing",
    details: "The comment is `cronvoy: ignore[RULE] reason`, or `ignore-file` for a whole file. It has to name \
        at least one rule, with commas between several.",
    bad: "# cronvoy: ignore",
    good: "# cronvoy: ignore[dropped-flag] the label is only for readers",
};

pub fn problem(place: Place, cause: String) -> Problem {
    Problem::new(DOC.finding(Field::Schedule, cause), place)
}
