//! The texts that belong to a schedule.

use cronvoy_core::builder::meaning_of_whole;
use cronvoy_core::job::{Field, Job};
use cronvoy_core::schedule::Service;
use cronvoy_scan::{Place, PlacedJob};

use super::Company;

/// No one reads further than this for a word about the schedule.
const MOST_LINES: usize = 40;
const MOST_BYTES: usize = 4000;

pub(super) struct Beside {
    /// As a message calls it.
    pub name: &'static str,
    pub text: String,
}

pub(super) fn texts(placed: &PlacedJob, job: &Job, company: Company) -> Vec<Beside> {
    let literal = placed.place_of(Field::Schedule, None);
    let of_literal = |read: fn(&Place) -> Option<String>| literal.as_ref().and_then(read);
    let of_file = |service: Service| company.is_alone && job.service == service && !placed.unclaimed;
    let all = [
        ("the comment", of_literal(comment_after)),
        ("the comment", of_literal(comment_above)),
        (
            "the comment",
            literal
                .as_ref()
                .filter(|literal| opens(placed, literal))
                .and_then(|_| comment_above(&placed.place)),
        ),
        (
            "the description",
            job.description.text().filter(|_| meaning_of_whole(job).is_none()).map(String::from),
        ),
        (
            "the variable's description",
            of_literal(variable_description).filter(|_| !company.has_environments && !placed.unclaimed),
        ),
        (
            "the workflow's name",
            job.name.text().filter(|_| of_file(Service::GithubActions)).map(String::from),
        ),
        ("the docstring", of_file(Service::Composer).then(|| docstring(&placed.place.source.text)).flatten()),
    ];
    all.into_iter()
        .filter_map(|(name, text)| Some(Beside { name, text: text.filter(|text| text.len() <= MOST_BYTES)? }))
        .collect()
}

/// Whether a job starts with a Terraform resource that holds its schedule as a literal.
fn opens(placed: &PlacedJob, literal: &Place) -> bool {
    let (source, start) = (&placed.place.source, placed.place.span.start);
    let between =
        source.text.get(start..literal.span.start).filter(|_| literal.path() == placed.place.path());
    let is_resource =
        line(&placed.place, source.line_at(start)).is_some_and(|line| line.starts_with("resource "));
    is_resource
        && between.is_some_and(|text| {
            text.len() <= MOST_BYTES && !text.contains("\n}") && !text.contains("for_each")
        })
}

fn line(place: &Place, number: usize) -> Option<&str> {
    Some(&place.source.text[place.source.line_span(Some(number).filter(|number| *number > 0)?)?])
}

fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    line.strip_prefix('#').or(line.strip_prefix("//")).map(|text| text.trim_start_matches(['#', '/']).trim())
}

fn comment_after(literal: &Place) -> Option<String> {
    let rest =
        literal.source.text[literal.span.end..].lines().next().filter(|rest| rest.len() <= MOST_BYTES)?;
    let start = [" #", "\t#", " //"].iter().filter_map(|mark| rest.find(mark)).min()?;
    comment(&rest[start..]).map(String::from)
}

fn comment_above(literal: &Place) -> Option<String> {
    let number = literal.source.line_at(literal.span.start);
    let own = line(literal, number).filter(|own| own.len() <= MOST_BYTES)?;
    // Above a run of schedules, it is about all of them together.
    let is_schedule = |line: &str| {
        comment(line).is_none() && line.contains(" * ") == own.contains(" * ") && line.contains(" *")
    };
    if line(literal, number + 1).is_some_and(is_schedule) {
        return None;
    }
    let above = (1..number).rev().take(MOST_LINES).map_while(|number| comment(line(literal, number)?));
    let mut lines: Vec<&str> = above.collect();
    // Code that is commented out has the comments above it, and an earlier paragraph is background.
    let is_apart = |line: &&str| {
        line.is_empty() || line.contains(" *") || line.contains(" = ") && line.contains(['"', '\''])
    };
    lines.truncate(lines.iter().position(is_apart).unwrap_or(lines.len()));
    lines.reverse();
    let ends_sentence =
        |pair: &[&str]| pair[1].starts_with(|c: char| !c.is_lowercase()) && !pair[0].ends_with(',');
    let joined = lines.windows(2).fold(lines.first()?.to_string(), |text, pair| {
        text + if ends_sentence(pair) { "\n" } else { " " } + pair[1]
    });
    Some(joined)
}

/// That of the Terraform variable whose default is the literal.
fn variable_description(literal: &Place) -> Option<String> {
    let number = literal.source.line_at(literal.span.start);
    line(literal, number)?.trim_start().strip_prefix("default").filter(|rest| !rest.contains('{'))?;
    let opening = (1..number)
        .rev()
        .take(MOST_LINES)
        .find(|number| line(literal, *number).is_some_and(|line| line.starts_with("variable ")))?;
    let mut block = (opening..)
        .take(MOST_LINES)
        .map_while(|number| line(literal, number).filter(|line| !line.starts_with('}')));
    let value = block.find_map(|line| line.trim_start().strip_prefix("description"))?;
    Some(value.split_once('"')?.1.rsplit_once('"')?.0.into())
}

/// That of a Python module, with each paragraph on one line.
fn docstring(source: &str) -> Option<String> {
    let (before, rest) = source.split_once("\"\"\"")?;
    let is_first = before.lines().all(|line| line.trim().is_empty() || line.starts_with('#'));
    let text = rest.split_once("\"\"\"").filter(|_| is_first)?.0.replace('\r', "");
    Some(
        text.trim()
            .split("\n\n")
            .map(|paragraph| paragraph.replace('\n', " "))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}
