use std::sync::Arc;

use cronvoy_core::job::Field;
use cronvoy_core::rules::{Rule, Severity};

use crate::jobs::Problem;
use crate::text::{Place, Source, Traced};

/// What a tool renders, and then installs under another name.
const TEMPLATES: [&str; 8] = ["j2", "jinja", "erb", "tpl", "tmpl", "template", "in", "example"];

fn problem(message: &str, help: &str, place: Place) -> Problem {
    Problem::new(Rule::IgnoredCrontab.finding(Field::Target, message).help(help), place)
}

pub fn of_file(source: &Arc<Source>) -> impl Iterator<Item = Problem> {
    let start = source.body().start;
    let is_in_cron_d = source.path.parent().is_some_and(|folder| folder.ends_with("cron.d"));
    let extension = source
        .path
        .extension()
        .filter(|extension| is_in_cron_d && !TEMPLATES.iter().any(|template| extension == template));
    let dotted = extension.map(|_| {
        problem(
            "Debian's cron skips a file in `cron.d` whose name has a dot",
            "rename it",
            Place::new(source, start..start),
        )
    });
    let windows = source.text.find("\r\n").map(|at| {
        problem(
            "the lines end in CRLF, and cron takes the carriage return for part of the command",
            "save the file with LF line ends",
            Place::new(source, at..at),
        )
    });
    dotted.into_iter().chain(windows)
}

/// `rest` is what follows the schedule in `line`, which is a part of `text`.
pub fn of_entry(text: &Traced, line: &str, rest: &str, needs_user: bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    let first = rest.split_whitespace().next().unwrap_or_default();
    if needs_user
        && first.starts_with(['/', '.'])
        && let Some(place) = text.part(first).place()
    {
        let mut problem = problem(
            "cron takes this for the user, so the job never runs",
            "name a user before the command, such as `root`",
            place,
        );
        problem.finding = problem.finding.severity(Severity::Error);
        problems.push(problem);
    }
    if text.span_of(line).end == text.len()
        && let Some(Place { source, span }) = text.place()
    {
        let end = Place::new(&source, span.end..span.end);
        problems.push(Problem {
            replacement: Some("\n".into()),
            ..problem(
                "the last line has no line break, so cron does not run it",
                "end the file with one",
                end,
            )
        });
    }
    problems
}
