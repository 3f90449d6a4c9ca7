use cronvoy_core::finding::{RuleDoc, Severity, Span};
use cronvoy_core::job::Field;

use crate::found::Problem;
use crate::shell::Flaw;
use crate::traced::Traced;

pub static DOC: RuleDoc = RuleDoc {
    id: "broken-command",
    severity: Severity::Error,
    summary: "The shell will not read a command as it looks",
    details: "A line continues only if the backslash is its very last character. After a space, a comment or \
        a missing backslash the command ends early, and the job is created without its remaining flags, or \
        not at all. Typographic quotes and no-break spaces, as copied from a document, are ordinary \
        letters to a shell.",
    bad: "gcloud scheduler jobs create http report --schedule='0 9 * * *'\n  --time-zone=Europe/Paris",
    good: "gcloud scheduler jobs create http report --schedule='0 9 * * *' \\\n  --time-zone=Europe/Paris",
};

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
    Some(Problem { replacement, ..Problem::new(DOC.finding(Field::Target, message).help(help), place) })
}
