//! Sorts a command's arguments into flags and positionals, by a client's table of flags.

use std::collections::BTreeMap;

use cronvoy_core::job::Field;

use super::{Argument, Invocation, Split};
use crate::jobs::partial::PartialJob;
use crate::jobs::{Problem, problems};
use crate::text::{Traced, Tree};

/// Flags by name, each with whether it takes a value.
#[derive(Clone, Default)]
pub struct Flags(BTreeMap<String, bool>);

impl Flags {
    /// `names` has spaces between them.
    pub fn with_values(mut self, names: &str) -> Self {
        self.0.extend(names.split_whitespace().map(|name| (name.to_owned(), true)));
        self
    }

    pub fn with_switches(mut self, names: &str) -> Self {
        self.0.extend(names.split_whitespace().map(|name| (name.to_owned(), false)));
        self
    }

    pub fn union<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        Self(sets.into_iter().flat_map(|set| set.0.clone()).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn takes_value(&self, name: &str) -> Option<bool> {
        self.0.get(name).copied()
    }
}

/// The flags of one subcommand.
pub struct Table<'a> {
    /// Such as `gcloud scheduler jobs create http`.
    pub command: &'a str,
    pub own: &'a Flags,
    /// Those of every subcommand of the client.
    pub all: &'a Flags,
    /// What goes in front of a switch to turn it off.
    pub negation: &'static str,
}

/// The first `count` arguments that are not flags or their values.
pub fn subcommand<'a>(arguments: &'a [Argument], global: &Flags, count: usize) -> Vec<&'a Traced> {
    let mut words = Vec::new();
    let mut rest = arguments.iter().map(|argument| &argument.text);
    while words.len() < count
        && let Some(word) = rest.next()
    {
        match word.strip_prefix('-') {
            Some(flag) if global.takes_value(flag.trim_start_matches('-')) == Some(true) => _ = rest.next(),
            Some(_) => {}
            None if matches!(word.as_str(), "alpha" | "beta") || words.is_empty() && !word.is_known() => {}
            None => words.push(word),
        }
    }
    words
}

#[derive(Default)]
pub struct Parsed {
    /// In order, each under its right name, at the place where that was written.
    pub flags: Vec<(Traced, Traced)>,
    positionals: Vec<Traced>,
    /// Something that cannot be seen may add more flags.
    pub open: bool,
    /// Flags that no subcommand is known to have.
    unheard_of: Vec<(Traced, Traced)>,
    problems: Vec<Problem>,
}

impl Parsed {
    /// Where a flag was last named.
    pub fn name(&self, flag: &str) -> Option<&Traced> {
        self.flags.iter().map(|(name, _)| name).rfind(|name| name.as_str() == flag)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.name(flag).is_some()
    }

    /// The value that a flag was last given.
    pub fn last(&self, flag: &str) -> Option<&Traced> {
        self.flags.iter().rfind(|(name, _)| name.as_str() == flag).map(|(_, value)| value)
    }

    pub fn value(&self, flag: &str) -> Tree {
        self.last(flag).cloned().map_or(if self.open { Tree::Unknown } else { Tree::Null }, Tree::from)
    }

    /// The project that a flag names or, failing that, the one that the script has set.
    pub fn project(&self, flag: &str, invocation: &Invocation) -> Tree {
        match self.value(flag) {
            Tree::Null if self.has("configuration") => Tree::Unknown,
            Tree::Null => invocation.project.clone(),
            given => given,
        }
    }

    pub fn positionals_after<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a Traced> {
        self.positionals.iter().skip_while(move |other| other.as_str() != word).skip(1)
    }

    /// Hands over what was wrong or unknown, and withholds the pairs of every flag, used or not.
    pub fn report(&self, partial: &mut PartialJob) {
        self.problems.iter().for_each(|problem| partial.report(problem.clone()));
        for (name, value) in &self.unheard_of {
            partial.add_extra(&format!("--{}", name.as_str()), &value.clone().into());
        }
        for (name, value) in &self.flags {
            let is_used =
                self.last(name).is_some_and(|last| std::ptr::eq(last, value)) && self.problems.is_empty();
            if name.contains("header") || name.ends_with("attributes") || name.as_str() == "parameter" {
                for pair in value.split(',') {
                    let (key, secret) = pair.split_once(['=', ':']).unwrap_or(("", pair));
                    partial.withhold(Field::Headers, Some(key), &value.part(secret), !is_used);
                }
            } else if name.ends_with("password") {
                partial.withhold(Field::Params, Some(name), value, true);
            } else if matches!(name.as_str(), "uri" | "relative-url" | "oidc-token-audience") {
                partial.withhold(Field::Uri, None, value, !is_used);
            } else if name.as_str() == "message-body" && !is_used {
                partial.mark(Field::Body, value);
            }
        }
    }
}

pub fn parse(arguments: &[Argument], table: &Table, invocation: &Invocation) -> Parsed {
    let mut parsed = Parsed::default();
    let mut rest = arguments;
    while let Some((argument, after)) = rest.split_first() {
        rest = after;
        let text = &argument.text;
        let Some(flag) = text.strip_prefix("--").or(text.strip_prefix('-')).filter(|flag| is_flag(flag))
        else {
            // A synopsis in documentation, or a line that cmd.exe would continue.
            parsed.open |= text.starts_with(['[', '|'])
                || text.contains(['…', '^']) && text.len() < 5
                || text.as_str() == "...";
            parsed.positionals.push(text.clone());
            continue;
        };
        let (written, attached) =
            flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let mut name = text.part(written);
        let switched_off =
            written.strip_prefix(table.negation).filter(|name| table.own.takes_value(name) == Some(false));
        if let Some(switch) = switched_off {
            parsed.flags.push((text.part(switch), name.becomes("false")));
            continue;
        }
        if table.all.has(written) && !table.own.has(written) {
            parsed
                .problems
                .extend(problems::wrong_flag::problem(&name, table.command, |name| table.own.has(name)));
            parsed.open = true;
        } else if !table.own.has(written)
            && let Some((meant, problem)) =
                problems::misspelt_flag::check(&name, table.own.0.keys().map(String::as_str))
        {
            parsed.problems.push(problem);
            name = name.becomes(meant);
        }
        parsed.open |= !name.is_known();
        let next_is_value = rest.first().is_some_and(|next| !next.text.starts_with("--"));
        let (value, holder) = match (attached, table.all.takes_value(&name)) {
            (Some(value), _) => (text.part(value), argument),
            (None, Some(false)) => (name.becomes("true"), argument),
            (None, _) if next_is_value => {
                let holder = &rest[0];
                rest = &rest[1..];
                (holder.text.clone(), holder)
            }
            (None, _) => (Traced::hole(name.place()), argument),
        };
        let value = match name.as_str() {
            "schedule" => whole_schedule(value, holder, &mut rest, invocation, &mut parsed.problems),
            _ if rest.first().is_some_and(|next| matches!(next.split, Split::After(_)))
                && !value.is_known() =>
            {
                Traced::hole(value.place())
            }
            _ => value,
        };
        let list =
            if table.all.has(&name) || !name.is_known() { &mut parsed.flags } else { &mut parsed.unheard_of };
        list.push((name, value));
    }
    parsed
}

/// Tells a flag from SQL that starts with a comment, and from a negative number.
fn is_flag(after_dashes: &str) -> bool {
    let name = after_dashes.split('=').next().unwrap_or_default();
    name.starts_with(|c: char| !c.is_ascii_digit() && c != '-') && !name.contains(char::is_whitespace)
}

/// Puts back together a schedule that the shell splits for want of quotes.
fn whole_schedule(
    mut value: Traced,
    holder: &Argument,
    rest: &mut &[Argument],
    invocation: &Invocation,
    problems: &mut Vec<Problem>,
) -> Traced {
    let script = invocation.script;
    let is_cron = value.starts_with(|c: char| c == '*' || c.is_ascii_digit());
    let stands_bare = !holder.quoted && !value.starts_with('@') && !value.is_empty() && value.is_known();
    let mut end = holder.written.end;
    let mut words = 1;
    while let Some((next, after)) = rest.split_first() {
        match &next.split {
            Split::After(gap) => value.push(gap),
            _ if stands_bare && !next.quoted && continues_schedule(&next.text, is_cron, words) => {
                value.push(&script.slice(end..next.written.start.max(end)).becomes(" "));
            }
            _ => break,
        }
        value.push(&next.text);
        (end, words, *rest) = (next.written.end, words + 1, after);
    }
    if words > 1 || matches!(holder.split, Split::Possible) {
        let written = &script[holder.written.start..end];
        let written = written.strip_prefix("--schedule=").unwrap_or(written);
        problems.extend(problems::unquoted_schedule::in_shell(&script.part(written), &value, words > 1));
    }
    value
}

fn continues_schedule(word: &str, is_cron: bool, words_so_far: usize) -> bool {
    let vocabulary = "every of from to on at synchronized day days month quarter minute minutes mins hour hours \
        first second third fourth fifth monday tuesday wednesday thursday friday saturday sunday \
        january february march april may june july august september october november december";
    let is_known = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_digit() || "*?".contains(c))
            || vocabulary.split(' ').any(|known| {
                known.eq_ignore_ascii_case(part)
                    || known.get(..3).is_some_and(|short| short.eq_ignore_ascii_case(part))
            })
    };
    words_so_far < if is_cron { 6 } else { 12 } && word.split([',', '-']).all(is_known)
}
