use cronvoy_core::job::Field;
use cronvoy_core::rules::{Rule, Severity};

use crate::jobs::Problem;
use crate::text::Traced;

/// `at` is where cron cuts `command`.
pub fn check(command: &Traced, at: usize) -> Option<Problem> {
    let (run, input) = command.split_at(at);
    let is_odd = |mark| run.matches(mark).count() % 2 == 1;
    let leaves_open = is_odd('"')
        || is_odd('`')
        || is_odd('\'') && input.contains('\'')
        || run.matches('(').count() > run.matches(')').count();
    let in_comment =
        run.rsplit_once(" #").is_some_and(|(before, _)| before.matches(['"', '\'']).count() % 2 == 0);
    if in_comment || run.ends_with(['{', '<']) {
        return None;
    }
    let finding = match leaves_open {
        true => Rule::UnescapedPercent.finding(
            Field::Command,
            "cron ends the command at this `%`, which leaves the shell with a syntax error",
        ),
        false => Rule::UnescapedPercent
            .finding(
                Field::Command,
                "cron ends the command at this `%`, and passes the rest as standard input",
            )
            .severity(Severity::Warning),
    };
    Some(Problem::new(finding.help("write `\\%` for each percent sign"), command.place_of(at..at + 1)?))
}
