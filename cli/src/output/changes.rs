//! What a branch does to the schedules, as text and as Markdown.

use cronvoy_core::schedule::words;
use cronvoy_project::changes::{Change, Changes, Row, Side};

use super::count;
use super::terminal::{BOLD, DIM, GREEN, RED, YELLOW, escaped};

/// GitHub takes 65,536 characters in a comment.
const LONGEST_MARKDOWN: usize = 60_000;
const LONGEST_CODE: usize = 200;

fn word(change: Change) -> &'static str {
    match change {
        Change::Added => "added",
        Change::Removed => "removed",
        Change::Changed => "changed",
    }
}

/// `show` spells what a user wrote.
fn describe(side: &Side, show: impl Fn(&str) -> String) -> String {
    let zone = side.time_zone.map(|zone| format!(" ({zone})")).unwrap_or_default();
    match (side.runs_a_year, &side.schedule) {
        (Some(runs), _) => format!("{}{zone}; {} a year", side.sentence, words::count(runs, "run")),
        (None, Some(schedule)) => format!("{}: {}", side.sentence, show(schedule)),
        (None, None) => side.sentence.clone(),
    }
}

fn first_run(row: &Row) -> Option<String> {
    row.first_run
        .as_ref()
        .map(|run| format!("first run {}: {}", if run.gained { "gained" } else { "lost" }, run.in_words))
}

fn totals(changes: &Changes) -> String {
    let total = |change| {
        format!("{} {}", changes.rows.iter().filter(|row| row.change == change).count(), word(change))
    };
    match (changes.rows.is_empty(), changes.not_compared.len() + changes.unread.len()) {
        (true, 0) => "No schedule changes.".into(),
        (true, _) => "No changes in the schedules that could be compared.".into(),
        _ => [Change::Added, Change::Removed, Change::Changed].map(total).join(", ") + ".",
    }
}

fn caveats(changes: &Changes, show: impl Fn(&str) -> String) -> Vec<String> {
    const MOST_NAMED: usize = 10;
    let places =
        changes.not_compared.iter().take(MOST_NAMED).map(|(file, line)| show(&format!("{file}:{line}")));
    let more = (changes.not_compared.len() > MOST_NAMED).then(|| "…".into());
    let unknown = format!(
        "Not compared: {}, as the source doesn't give the value: {}",
        count(changes.not_compared.len(), "schedule"),
        places.chain(more).collect::<Vec<_>>().join(", ")
    );
    let unread = changes
        .unread
        .iter()
        .map(|(path, reason)| format!("Not compared: {}.", show(&format!("{path}, as {reason}"))));
    (!changes.not_compared.is_empty()).then_some(unknown).into_iter().chain(unread).collect()
}

pub fn summary(changes: &Changes) -> String {
    caveats(changes, escaped).into_iter().chain([totals(changes)]).map(|line| line + "\n").collect()
}

pub fn text(changes: &Changes) -> String {
    let entry = |row: &Row| {
        let style = [GREEN, RED, YELLOW][row.change as usize];
        let sides =
            [("before: ", &row.before), ("after:  ", &row.after)].into_iter().filter(|_| row.runs_differ);
        let sides = sides.filter_map(|(label, side)| {
            Some(
                if row.change == Change::Changed { label } else { "" }.to_owned()
                    + &describe(side.as_ref()?, |text| words::quoted(text)),
            )
        });
        let settings = row
            .settings
            .iter()
            .map(|each| format!("{}: {} before, {} after", each.label, each.before, each.after));
        let details: String = sides
            .chain(first_run(row))
            .chain(settings)
            .map(|line| format!("{:9}{}\n", "", escaped(&line)))
            .collect();
        let environment =
            row.environment.as_ref().map(|name| format!(" [{}]", escaped(name))).unwrap_or_default();
        let (change, name, file) = (word(row.change), escaped(&row.name), escaped(&row.file));
        format!(
            "{style}{change:9}{style:#}{BOLD}{name}{BOLD:#}{environment}  {DIM}{file}:{}{DIM:#}\n{details}",
            row.line
        )
    };
    changes.rows.iter().map(entry).collect()
}

/// Users' text as code, in which nothing is a link, a mention, markup or the end of a cell.
fn code(text: &str) -> String {
    let mut text: String = escaped(text.trim());
    if text.chars().count() > LONGEST_CODE {
        text = text.chars().take(LONGEST_CODE).chain(['…']).collect();
    }
    if !text.is_empty() && !text.contains(['`', '|', '<', '>', '\\', '[', '@']) {
        return format!("`{text}`");
    }
    let inert = |c: char| if c.is_ascii_punctuation() { format!("&#{};", u32::from(c)) } else { c.into() };
    format!("<code>{}</code>", text.chars().map(inert).collect::<String>())
}

fn markdown_row(row: &Row) -> String {
    let job = code(&row.name)
        + &row.environment.as_ref().map(|name| format!(" in {}", code(name))).unwrap_or_default();
    let [before, after] = [&row.before, &row.after]
        .map(|side| side.as_ref().map(|side| describe(side, code)).unwrap_or_default());
    let after = if row.runs_differ { after } else { "The same runs".into() };
    let settings = row
        .settings
        .iter()
        .map(|each| code(&format!("{}: {} → {}", each.label, each.before, each.after).replace('`', "")));
    let more = first_run(row)
        .map(|line| words::capitalized(&line))
        .into_iter()
        .chain(settings)
        .collect::<Vec<_>>()
        .join("<br>");
    let place = code(&format!("{}:{}", row.file, row.line));
    format!(
        "| **{}** {job}<br>{place} | {before} | {after} | {more} |\n",
        words::capitalized(word(row.change))
    )
}

pub fn markdown(changes: &Changes) -> String {
    let mut text = format!("### Schedules\n\n{}\n", totals(changes));
    text.extend(caveats(changes, code).iter().take(20).map(|line| format!("\n{line}\n")));
    if !changes.rows.is_empty() {
        text += "\n| Job | Before | After | Differences |\n|---|---|---|---|\n";
    }
    for (index, row) in changes.rows.iter().enumerate() {
        if text.len() > LONGEST_MARKDOWN {
            return text
                + &format!("\nAnd {} more, which `cronvoy changes` lists.\n", changes.rows.len() - index);
        }
        text += &markdown_row(row);
    }
    text
}
