//! A gcloud or bq command back into a form. The builders' flags are the clients' own, so little is translated.

mod words;

use chrono::{DateTime, Utc};
use words::Word;

use super::flags::{Flag, Input, Prominence};
use super::{Builder, Form, scheduler_job};
use crate::job::formats::bq::{QUERY_FLAGS, SHARED_BY_QUERY};
use crate::job::{Field, Job, Target};
use crate::rules;
use crate::schedule::Service;
use crate::schedule::words::{join, quoted};

/// Above the 1 MB that a job holds.
const LONGEST: usize = 2 << 20;
/// The clients' own switches, which say nothing about a job.
const OF_THE_CLIENT: [&str; 6] =
    ["quiet", "q", "headless", "log-http", "nouse-legacy-sql", "user-output-enabled"];

/// A command, as a form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pasted {
    /// What could be carried.
    pub form: Form,
    /// How the form differs from the command. They name flags, and quote no value.
    pub differences: Vec<String>,
}

/// `None` if the text is no gcloud or bq command at all.
pub fn read_command(text: &str, now: DateTime<Utc>) -> Option<Result<Pasted, String>> {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(['#', '`']);
    let start = text.split_inclusive('\n').take_while(|line| !is_code(line)).map(str::len).sum::<usize>();
    let script = text[start..].trim_start_matches(['\u{feff}', ' ', '\t', '$']);
    let own = ["gcloud ", "bq "].iter().any(|client| script.starts_with(client)).then_some(0);
    let start = later_command(script).or(own)?;
    if script.len() > LONGEST {
        return Some(Err("it is far longer than the 1 MB that a job holds".into()));
    }
    Some(read(&script[start..].trim_end().trim_end_matches("```").replace("\r\n", "\n"), start > 0, now))
}

/// Where a script first creates a job. In a crontab, that would be an entry's command.
fn later_command(script: &str) -> Option<usize> {
    let is_command = |start: &usize| {
        let line = script[..*start].rsplit('\n').next().unwrap_or_default().trim();
        !line.starts_with(|first: char| first.is_ascii_digit() || "*@#".contains(first))
    };
    let starts =
        ["gcloud scheduler jobs create ", "bq query "].map(|words| script.find(words).filter(is_command));
    starts.into_iter().flatten().min()
}

fn read(command: &str, follows_more: bool, now: DateTime<Utc>) -> Result<Pasted, String> {
    let (words, has_more) = words::split(command)?;
    let (positionals, flags) = sort_out(words);
    let names: Vec<&str> = positionals
        .iter()
        .map(|word| word.text.as_str())
        .filter(|name| !["alpha", "beta"].contains(name))
        .collect();
    let is_scheduled =
        flags.iter().any(|(name, _)| ["schedule", "no-auto-scheduling"].contains(&plain(name).as_str()));
    let (kind, last_word) = match names[..] {
        ["gcloud", "scheduler", "jobs", "create", word @ "http", ..] => (Builder::Http, word),
        ["gcloud", "scheduler", "jobs", "create", word @ "pubsub", ..] => (Builder::PubSub, word),
        ["gcloud", "scheduler", "jobs", "create", word @ "app-engine", ..] => (Builder::AppEngine, word),
        ["bq", word @ "query", ..] if is_scheduled => (Builder::Query, word),
        _ => return Err("only `gcloud scheduler jobs create` and `bq query --schedule` can be read".into()),
    };
    let mut arguments = positionals.iter().skip_while(|word| word.text != last_word).skip(1);
    let first = arguments
        .next()
        .map(|word| (String::from(if kind.is_scheduler() { "display-name" } else { "sql" }), word.clone()));
    let settings: Vec<(String, Word)> = flags.into_iter().chain(first).collect();

    let mut reader = Reader { form: Form::new(kind, ""), left_out: Vec::new() };
    let keeps_variables =
        settings.iter().any(|(name, word)| word.has_variable && reader.takes_variables(&plain(name)));
    settings.iter().for_each(|(name, word)| reader.add(name, word, keeps_variables));
    let is_standard = |(name, word): &(String, Word)| {
        plain(name) == "nouse-legacy-sql" || plain(name) == "use-legacy-sql" && is_off(&word.text)
    };
    let dialect = (kind == Builder::Query && !settings.iter().any(is_standard))
        .then(|| "the SQL has to be GoogleSQL, which the pasted command does not ask for".into());
    let Reader { mut form, mut left_out } = reader;
    left_out.extend(arguments.next().map(|_| "words that belong to no flag".into()));
    left_out.extend(follows_more.then(|| "what comes before the command".into()));
    left_out.extend(has_more.then(|| "what follows the command".into()));
    if keeps_variables {
        form = form.with("vars", "");
    }
    if let ["projects", project, "locations", location, "jobs", id] =
        form.name.clone().shown().split('/').collect::<Vec<_>>()[..]
    {
        form = Form { name: id.into(), ..form }.with("project", project).with("location", location);
    }
    let left_out = (!left_out.is_empty()).then(|| format!("not carried over: {}", join(&left_out, "and")));
    Ok(Pasted {
        differences: left_out.into_iter().chain(dialect).chain(improvements(&form, now)).collect(),
        form,
    })
}

fn is_off(value: &str) -> bool {
    ["false", "f", "0"].contains(&value.to_ascii_lowercase().as_str())
}

/// A flag's name as a builder spells it.
fn plain(name: &str) -> String {
    name.trim_start_matches('-').replace('_', "-")
}

/// The positional words, and each flag with its value. A bare switch has the value `true`.
fn sort_out(words: Vec<Word>) -> (Vec<Word>, Vec<(String, Word)>) {
    let is_bq = words[0].text == "bq";
    let is_flag = |word: &Word| {
        let name = word.text.split('=').next().unwrap_or_default();
        name.starts_with('-') && name.len() > 1 && !name.contains(char::is_whitespace)
    };
    let (mut positionals, mut flags, mut words) = (Vec::new(), Vec::new(), words.into_iter().peekable());
    while let Some(word) = words.next() {
        if !is_flag(&word) {
            positionals.push(word);
        } else if let Some((name, value)) = word.text.split_once('=') {
            flags.push((name.into(), Word { text: value.into(), ..word.clone() }));
        } else if word.text != "--" {
            let name = plain(&word.text);
            let known = Builder::ALL
                .iter()
                .find_map(|kind| kind.flag(&name).or(kind.flag(name.trim_start_matches("no"))));
            let takes_value = match known {
                Some(flag) => flag.input != Input::Switch,
                // bq's last word is the SQL.
                None => {
                    !OF_THE_CLIENT.contains(&name.as_str())
                        && name != "use-legacy-sql"
                        && !(is_bq && words.len() == 1)
                }
            };
            let value = words.next_if(|next| takes_value && !is_flag(next));
            flags.push((word.text, value.unwrap_or(Word { text: "true".into(), ..Word::default() })));
        }
    }
    (positionals, flags)
}

struct Reader {
    form: Form,
    left_out: Vec<String>,
}

impl Reader {
    /// The builder's flag, if the client has it too. `bq query` passes over some that `bq mk` takes.
    fn flag(&self, name: &str) -> Option<&'static Flag> {
        let (kind, is_named) = (self.form.kind, |flag: &str| plain(flag) == name);
        let is_of_client = match kind {
            Builder::Query => {
                SHARED_BY_QUERY.iter().any(|field| is_named(field.row().spelling(Target::Transfer).flag))
                    || QUERY_FLAGS.iter().any(|(flag, _)| is_named(flag))
                    || ["sql", "destination-table", "replace", "append-table"].contains(&name)
            }
            _ => !["split", "guard", "vars", "as", "upsert"].contains(&name),
        };
        kind.flag(name)
            .filter(|flag| is_of_client && flag.input != Input::File && flag.prominence != Prominence::Hidden)
    }

    fn takes_variables(&self, name: &str) -> bool {
        name == "display-name" || self.flag(name).is_some_and(|flag| flag.takes_variables)
    }

    fn add(&mut self, written: &str, word: &Word, keeps_variables: bool) {
        let (name, value) = (plain(written), word.text.as_str());
        let is_off = is_off(value);
        let is_known = !word.is_computed
            && if self.takes_variables(&name) {
                !(keeps_variables && word.has_plain_dollar)
            } else {
                !word.has_variable
            };
        let label = match written {
            "display-name" => "the name".into(),
            "sql" => "the SQL".into(),
            _ => quoted(written),
        };
        let flag = self.flag(&name);
        let value = match flag.map(|flag| flag.input) {
            _ if OF_THE_CLIENT.contains(&name.as_str())
                || name == "format"
                || name == "use-legacy-sql" && is_off =>
            {
                return;
            }
            None if name.strip_prefix("no").is_some_and(|name| self.flag(name).is_some()) => return,
            None if name == "display-name" && is_known => return self.form.name = value.into(),
            None if name != "display-name" => return self.left_out.push(label),
            Some(Input::Switch) if is_known && is_off => return,
            Some(Input::Switch) => "",
            Some(Input::Choice(choices)) if is_known => {
                match choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)) {
                    Some(choice) => choice,
                    None => return self.left_out.push(label),
                }
            }
            _ => value,
        };
        // Left empty, a schedule or a zone would pass for a default. A body or SQL is worth editing.
        let is_kept = |flag: &&Flag| {
            is_known
                || matches!(flag.field, Field::Schedule | Field::TimeZone)
                || flag.input == Input::Text && !word.is_computed
        };
        let flag = flag.filter(is_kept);
        if !is_known {
            self.left_out.push(match flag {
                Some(_) => format!("the values of the variables in {label} (write them in)"),
                None => format!("{label} (the shell fills it in)"),
            });
        }
        let Some(flag) = flag else { return };
        if self.form.has(flag.name) {
            self.left_out.push(format!("an earlier {label} (only the last counts)"));
            self.form.values.retain(|(other, _)| *other != flag.name);
        }
        self.form.values.push((flag.name, value.into()));
    }
}

/// What the builder does better than the command as it stands.
fn improvements(form: &Form, now: DateTime<Utc>) -> Vec<String> {
    let service = if form.kind.is_scheduler() { Service::Scheduler } else { Service::BigQuery };
    let findings =
        form.raw("schedule").map(|schedule| rules::check(&Job::bare(schedule, None, service), now));
    let refusal =
        findings.into_iter().flatten().find(|finding| finding.is_error() && finding.rule.is_about_spelling());
    let mut notes = Vec::from_iter(
        refusal.map(|finding| format!("the schedule would not work as pasted: {}", finding.message)),
    );
    if let (Ok(job), true) = (scheduler_job::read(form), form.kind.is_scheduler()) {
        if form.pairs("headers").is_ok_and(|given| given.entries().len() < job.headers.entries().len()) {
            notes.push(
                "the body is JSON, so this adds the `Content-Type` header that the pasted command lacks"
                    .into(),
            );
        }
        if !form.has("oidc-token-audience") && !job.audience.is_absent() && job.audience != job.uri {
            notes.push(
                "the audience here leaves out the address's query, which the pasted command would keep in it"
                    .into(),
            );
        }
    }
    notes
}
