//! Crontab files, a user's or the system's.

use std::sync::Arc;

use cronvoy_core::job::{Field, Job, Target};
use cronvoy_core::service::Service;

use crate::data::Data;
use crate::draft::Draft;
use crate::found::Scan;
use crate::limits::Budget;
use crate::rules;
use crate::source::Source;
use crate::text::Text;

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
        && crate::shell::is_name(name.trim_end())
    {
        let value = value.trim_start();
        let unquoted = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
        return Line::Variable { name: name.trim_end(), value: unquoted.unwrap_or(value) };
    }
    // A leading dash asks cronie not to log the job.
    let line = line.strip_prefix('-').unwrap_or(line);
    let fields = match line.chars().next() {
        Some('@') => 1,
        Some('*' | '0'..='9') => 5,
        Some('$' | '{' | '<') if line.contains(" * ") => 5,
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
            Line::Other | Line::Entry { .. } if !named_so => return false,
            _ => {}
        }
    }
    has_entry
}

fn is_typical(schedule: &str, named_so: bool) -> bool {
    match schedule.strip_prefix('@') {
        Some(name) => name.ends_with("ly") || matches!(name, "reboot" | "midnight"),
        None if named_so => true,
        None => {
            let numeric =
                |field: &str| field.bytes().all(|byte| byte.is_ascii_digit() || b"*,-/".contains(&byte));
            schedule.contains('*') && schedule.split_whitespace().take(3).all(numeric)
        }
    }
}

pub fn read(source: &Arc<Source>, budget: &Budget, scan: &mut Scan) {
    let text = Text::whole(source);
    let system_file = source.path.ends_with("etc/crontab")
        || source.path.parent().is_some_and(|folder| folder.ends_with("cron.d"));
    let mut environment: Vec<(String, String)> = Vec::new();
    let mut environment_weight = 0;
    let mut zone = Data::Null;
    for line in text.lines() {
        match classify(line) {
            Line::Variable { name: "CRON_TZ", value } => zone = text.part(value).into(),
            Line::Variable { name, value } if budget.spend(environment.len()) => {
                environment.retain(|(earlier, _)| earlier != name);
                environment.push((name.to_owned(), value.to_owned()));
                environment_weight =
                    environment.iter().map(|(name, value)| name.len() + value.len() + 96).sum();
            }
            Line::Entry { schedule, rest } if budget.spend(environment_weight) => {
                let Some(place) = text.place_of(text.span_of(line.trim())) else { continue };
                let (user, command) = match split_word(rest) {
                    (user, command) if system_file || user == "root" => (Some(user), command),
                    _ => (None, rest),
                };
                let (run, input) = split_input(command);
                let mut draft = Draft::new(scan, place);
                draft.mark(Field::Command, &text.part(command));
                if let Some(problem) =
                    input.and_then(|_| rules::unescaped_percent::check(&text.part(command), run.len()))
                {
                    draft.report(problem);
                }
                let job = Job {
                    service: Service::Crontab,
                    schedule: draft.text(Field::Schedule, &text.part(schedule).into()),
                    time_zone: draft.optional(Field::TimeZone, &zone),
                    target: Target::Command {
                        line: run.replace("\\%", "%"),
                        environment: environment.clone(),
                    },
                    ..Job::default()
                };
                let extras = &mut draft.finish(job).extras;
                extras.extend(user.map(|user| format!("the user `{user}`")));
                extras.extend(input.map(|_| "the standard input after `%`".to_owned()));
            }
            _ => {}
        }
    }
}

/// cron ends the command at the first `%` without a backslash, and feeds it the rest.
fn split_input(command: &str) -> (&str, Option<&str>) {
    match command.match_indices('%').find(|(at, _)| !command[..*at].ends_with('\\')) {
        Some((at, _)) => (&command[..at], Some(&command[at + 1..])),
        None => (command, None),
    }
}
