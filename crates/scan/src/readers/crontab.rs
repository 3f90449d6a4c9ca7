//! Crontab files, a user's or the system's.

use std::sync::Arc;

use cronvoy_core::job::{Field, Pair, Target, Value};
use cronvoy_core::schedule::Service;
use cronvoy_core::schedule::parse::is_cron_field;

use crate::jobs::partial::PartialJob;
use crate::jobs::{Scan, problems};
use crate::text::limits::Budget;
use crate::text::{Source, Traced, Tree};

enum Line<'a> {
    Blank,
    Variable { name: &'a str, value: &'a str },
    Entry { schedule: &'a str, rest: &'a str },
    Other,
}

fn classify(line: &str) -> Line<'_> {
    let line = line.trim();
    if line.is_empty() || line.starts_with('#') {
        return Line::Blank;
    }
    if let Some((name, value)) = line.split_once('=')
        && crate::languages::shell::is_name(name.trim_end())
    {
        let value = value.trim_start();
        let unquoted = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
        return Line::Variable { name: name.trim_end(), value: unquoted.unwrap_or(value) };
    }
    // A leading dash asks cronie not to log the job.
    let line = line.strip_prefix('-').unwrap_or(line);
    let is_field =
        |word: &&str| is_cron_field(word) || word.contains(['{', '}', '<']) || word.starts_with(['$', '%']);
    // A line that stops short of five fields must not have its command taken for one.
    let fields = line.split_whitespace().take(5).take_while(is_field).count();
    let fields = match line.chars().next() {
        Some('@') => 1,
        Some('$' | '{' | '<') if line.contains(" * ") => 5,
        Some('*' | '~' | '0'..='9') => fields.max(1),
        // A slip in the first field, such as a letter for a digit.
        _ if line.split_whitespace().skip(1).take(4).filter(|word| is_cron_field(word)).count() == 4
            && line.contains('*') =>
        {
            5
        }
        _ => return Line::Other,
    };
    let rest = (0..fields).fold(line, |rest, _| split_word(rest).1);
    Line::Entry { schedule: line[..line.len() - rest.len()].trim_end(), rest }
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// Whether the text is a crontab. A file whose name doesn't say so may hold nothing else.
pub fn is_crontab(text: &str, named_so: bool) -> bool {
    let mut has_entry = false;
    for line in text.split(['\n', '\r']) {
        match classify(line) {
            Line::Entry { schedule, rest } if is_typical(schedule, named_so) && !rest.is_empty() => {
                has_entry = true
            }
            Line::Variable { name: "CRON_TZ", value } if holds_entry(value) => has_entry = true,
            Line::Other | Line::Entry { .. } if !named_so => return false,
            _ => {}
        }
    }
    has_entry
}

/// Whether a schedule follows the zone in a variable's value.
fn holds_entry(value: &str) -> bool {
    split_word(value).1.starts_with(|c: char| c.is_ascii_digit() || c == '*' || c == '@')
}

fn is_typical(schedule: &str, named_so: bool) -> bool {
    match schedule.strip_prefix('@') {
        Some(name) => name.ends_with("ly") || matches!(name, "reboot" | "midnight" | "every"),
        None if named_so => true,
        None => {
            let numeric =
                |field: &str| field.bytes().all(|byte| byte.is_ascii_digit() || b"*,-/~".contains(&byte));
            schedule.contains('*')
                && schedule.split_whitespace().count() == 5
                && schedule.split_whitespace().take(3).all(numeric)
        }
    }
}

pub fn read(source: &Arc<Source>, budget: &Budget, scan: &mut Scan) {
    let text = Traced::whole(source);
    let system_file = source.path.ends_with("etc/crontab")
        || source.path.parent().is_some_and(|folder| folder.ends_with("cron.d"));
    scan.problems.extend(problems::ignored_crontab::of_file(source));
    let mut environment: Vec<Pair> = Vec::new();
    let mut zone = Tree::Null;
    for line in text.lines() {
        match classify(line) {
            Line::Variable { name: "CRON_TZ", value } if holds_entry(value) => {
                let name = split_word(value).0;
                scan.problems.extend(text.part(name).place().map(problems::broken_command::entry_after_zone));

                zone = Tree::Unknown;
            }
            Line::Variable { name: "CRON_TZ", value } => zone = text.part(value).into(),
            Line::Variable { name, value } if budget.spend(environment.len()) => {
                environment.retain(|earlier| earlier.key != name);
                environment.push(Pair::new(name, text.part(value).to_text()));
            }
            Line::Entry { schedule, rest }
                if budget.spend(
                    environment.iter().map(|pair| pair.key.len() + pair.value.shown().len() + 96).sum(),
                ) =>
            {
                let Some(place) = text.place_of(text.span_of(line.trim())) else { continue };
                let mut partial = PartialJob::new(scan, place, Service::Crontab, Target::Command);
                partial.read(Field::Schedule, &text.part(schedule).into());
                partial.read(Field::TimeZone, &zone);
                partial.job.environment = (!environment.is_empty()).then(|| environment.clone()).into();
                read_command(&text.part(rest), system_file, &mut partial);
                problems::ignored_crontab::of_entry(&text, line, rest, system_file)
                    .into_iter()
                    .for_each(|problem| partial.report(problem));
                partial.finish();
            }
            _ => {}
        }
    }
}

/// What follows the schedule: a user in a system's file, cron's own options, and the command.
fn read_command(rest: &Traced, has_user: bool, partial: &mut PartialJob) {
    partial.mark(Field::Command, rest);
    let first = split_word(rest).0;
    if !first.is_empty()
        && is_cron_field(first)
        && !first.contains(|c: char| c.is_ascii_lowercase() || c == '~')
        && !first.starts_with(['-', '('])
        && let Some(place) = rest.place_of(0..first.len())
    {
        partial.report(problems::broken_command::sixth_field(place));
    }
    let mut command = rest.as_str();
    let mut needs_user = has_user || split_word(rest).0 == "root";
    loop {
        let (word, after) = split_word(command);
        if matches!(word, "-n" | "-q" | "-s") {
            partial.job.extras.push(format!("cron's option `{word}`"));
        } else if std::mem::take(&mut needs_user)
            && crate::languages::shell::is_name(&word.replace(['-', '.'], "_"))
        {
            partial.job.extras.push(format!("the user `{word}`"));
        } else {
            break;
        }
        command = after;
    }
    let (run, input) = split_input(command);
    if input.is_some() {
        partial.job.extras.push("the standard input after `%`".into());
        problems::unescaped_percent::check(&rest.part(command), run.len())
            .inspect(|problem| partial.report(problem.clone()));
    }
    partial.job.command =
        Value::Given(rest.part(run).to_text().map_literals(|text| text.replace("\\%", "%")));
}

/// cron ends the command at the first `%` without a backslash, and feeds it the rest.
fn split_input(command: &str) -> (&str, Option<&str>) {
    match command.match_indices('%').find(|(at, _)| !command[..*at].ends_with('\\')) {
        Some((at, _)) => (&command[..at], Some(&command[at + 1..])),
        None => (command, None),
    }
}
