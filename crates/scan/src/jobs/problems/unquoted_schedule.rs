use cronvoy_core::job::Field;
use cronvoy_core::rules::{Rule, Severity};

use crate::jobs::Problem;
use crate::text::{Place, Quoting, Traced};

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
    let finding =
        Rule::UnquotedSchedule.finding(Field::Schedule, message).help("put the value in double quotes");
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
    let finding =
        Rule::UnquotedSchedule.finding(Field::Schedule, message).help("put the value in double quotes");
    Problem { replacement: Some(format!("\"{}\"", place.text())), ..Problem::new(finding, place) }
}
