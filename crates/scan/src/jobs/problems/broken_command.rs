use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;
use cronvoy_core::schedule::Span;

use crate::jobs::Problem;
use crate::languages::shell::syntax::Flaw;
use crate::text::{Place, Traced};

pub fn problem(flaw: Flaw, script: &Traced, span: &Span) -> Option<Problem> {
    let written = &script[span.clone()];
    let (message, help) = match flaw {
        Flaw::SpaceAfterBackslash if written.contains('#') => (
            "a comment follows the backslash, so the command ends on this line",
            "move the comment above the command",
        ),
        Flaw::SpaceAfterBackslash => {
            ("a space follows the backslash, so the command ends on this line", "remove the space")
        }
        Flaw::MissingBackslash => (
            "the command ends here, without the flags below",
            "end each line but the last with a backslash, with no comment between the lines",
        ),
        Flaw::NoBreakSpace => {
            ("this is a no-break space, which a shell takes for part of a word", "use an ordinary space")
        }
        Flaw::BackslashEscape => (
            "a backslash does not escape a quote in PowerShell, so it stays in the value",
            "leave the backslashes out, or put the value in single quotes",
        ),
        Flaw::CurlyQuotes => {
            ("these are typographic quotes, which a shell takes for part of the value", "use straight quotes")
        }
    };
    let place = script.place_of(span.clone())?;
    // Mending a continuation would give a job that runs today new flags, so only quotes are replaced.
    let is_plain = flaw == Flaw::CurlyQuotes
        && place.text() == written
        && !written.contains(['"', '\''])
        && written.contains(' ');
    let replacement = is_plain.then(|| written.replace(['“', '”'], "\"").replace(['‘', '’'], "'"));
    Some(Problem {
        replacement,
        ..Problem::new(Rule::BrokenCommand.finding(Field::Target, message).help(help), place)
    })
}

pub fn entry_after_zone(place: Place) -> Problem {
    let finding = Rule::BrokenCommand
        .finding(Field::Target, "cron takes this whole line for a variable, so the job never runs");
    Problem::new(finding.help("put `CRON_TZ` on a line of its own"), place)
}

pub fn sixth_field(place: Place) -> Problem {
    let message =
        "this is a sixth field, and cron has five: it is taken for the command, or the line is refused";
    Problem::new(Rule::BrokenCommand.finding(Field::Target, message).help("keep five fields"), place)
}
