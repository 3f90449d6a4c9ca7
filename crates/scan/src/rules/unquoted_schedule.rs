use cronvoy_core::finding::{RuleDoc, Severity};
use cronvoy_core::job::Field;

use crate::found::Problem;
use crate::source::Place;
use crate::traced::{Quoting, Traced};

pub static DOC: RuleDoc = RuleDoc {
    id: "unquoted-schedule",
    severity: Severity::Error,
    summary: "A schedule needs quotes in the shell or in YAML",
    details: "A shell splits an unquoted schedule at its spaces and turns each `*` into file names, also when \
        it comes from a variable. YAML reads a value that starts with `*` as an alias, and refuses one that \
        starts with `@`. Where the variable's value is not known, this is a warning.",
    bad: "gcloud scheduler jobs create http report --schedule=$SCHEDULE",
    good: "gcloud scheduler jobs create http report --schedule=\"$SCHEDULE\"",
};

/// `written` is the flag's value as the script has it, and `value` what was meant.
pub fn in_shell(written: &Traced, value: &Traced, is_split: bool) -> Option<Problem> {
    let place = written.place()?;
    let message = match (is_split, value.contains('*')) {
        (false, _) => {
            "this variable has no quotes, so the shell splits any schedule in it into several arguments"
        }
        (true, false) => "the schedule has no quotes, so the shell splits it into several arguments",
        (true, true) => {
            "the schedule has no quotes, so the shell splits it and turns each `*` into file names"
        }
    };
    let finding = DOC.finding(Field::Schedule, message).help("put the value in double quotes");
    let finding = if is_split && value.is_known() { finding } else { finding.severity(Severity::Warning) };
    let takes_quotes =
        matches!(written.pieces(), [only] if matches!(only.quoting, Quoting::Open | Quoting::Plain));
    let has_quotes = |text: &str| text.contains(['"', '\'', '\\']);
    let fixable = is_split && takes_quotes && !has_quotes(written) && !has_quotes(value);
    Some(Problem {
        replacement: fixable.then(|| format!("\"{}\"", place.text())),
        ..Problem::new(finding, place)
    })
}

pub fn in_yaml(place: Place) -> Problem {
    let message = match place.text().starts_with('*') {
        true => "the schedule has no quotes, so YAML takes its `*` for an alias and the file does not load",
        false => "the schedule has no quotes, and YAML does not let a bare value start with `@`",
    };
    let finding = DOC.finding(Field::Schedule, message).help("put the value in double quotes");
    Problem { replacement: Some(format!("\"{}\"", place.text())), ..Problem::new(finding, place) }
}
