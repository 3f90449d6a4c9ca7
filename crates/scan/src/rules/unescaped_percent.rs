use cronvoy_core::finding::{RuleDoc, Severity};
use cronvoy_core::job::Field;

use crate::found::Problem;
use crate::traced::Traced;

pub static DOC: RuleDoc = RuleDoc {
    id: "unescaped-percent",
    severity: Severity::Error,
    summary: "cron cuts a command off at `%`",
    details: "In a crontab, the first `%` without a backslash ends the command, even inside quotes, and the \
        rest becomes its standard input. This is an error where that leaves a quote or a substitution open, \
        and a warning elsewhere. Some crons for containers pass `%` through; turn the rule off for those.",
    bad: "0 3 * * * backup > /var/log/backup-$(date +%F).log",
    good: "0 3 * * * backup > /var/log/backup-$(date +\\%F).log",
};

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
        true => DOC.finding(
            Field::Command,
            "cron ends the command at this `%`, which leaves the shell with a syntax error",
        ),
        false => DOC
            .finding(
                Field::Command,
                "cron ends the command at this `%`, and passes the rest as standard input",
            )
            .severity(Severity::Warning),
    };
    Some(Problem::new(finding.help("write `\\%` for each percent sign"), command.place_of(at..at + 1)?))
}
