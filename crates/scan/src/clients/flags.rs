//! Sorts a command's arguments into flags and positionals, by a client's table of flags.

use super::{Argument, Invocation, Split};
use crate::data::Data;
use crate::found::Problem;
use crate::rules;
use crate::text::Text;

/// Flag names with spaces between them. One that takes no value ends in `!`.
pub type Names = &'static str;

/// The flags of one subcommand.
pub struct Table<'a> {
    /// Such as `gcloud scheduler jobs create http`.
    pub command: String,
    pub own: &'a [Names],
    /// Those of every subcommand of the client.
    pub all: &'a [Names],
    /// What goes in front of a switch to turn it off.
    pub negation: &'static str,
}

fn names(lists: &[Names]) -> impl Iterator<Item = (&'static str, bool)> {
    let names = lists.iter().flat_map(|list| list.split_ascii_whitespace());
    names.map(|name| name.strip_suffix('!').map_or((name, true), |name| (name, false)))
}

/// Whether the flag takes a value, if the lists have it.
pub fn takes_value(lists: &[Names], name: &str) -> Option<bool> {
    let in_list = |list: &Names| {
        let mut starts = list
            .match_indices(name)
            .map(|(at, _)| at)
            .filter(|&at| at == 0 || list.as_bytes()[at - 1] <= b' ');
        starts.find_map(|at| match list.as_bytes().get(at + name.len()) {
            Some(b'!') => Some(false),
            None | Some(b' ' | b'\n') => Some(true),
            _ => None,
        })
    };
    lists.iter().filter(|_| !name.is_empty()).find_map(in_list)
}

/// The first `count` arguments that are not flags or their values.
pub fn subcommand<'a>(arguments: &'a [Argument], global: &[Names], count: usize) -> Vec<&'a Text> {
    let mut words = Vec::new();
    let mut rest = arguments.iter().map(|argument| &argument.text);
    while let Some(word) = rest.next().filter(|_| words.len() < count) {
        match word.strip_prefix('-') {
            Some(flag) if takes_value(global, flag.trim_start_matches('-')) == Some(true) => _ = rest.next(),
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
    pub flags: Vec<(Text, Data)>,
    pub positionals: Vec<Text>,
    /// Something that cannot be seen may add more flags.
    pub open: bool,
    pub problems: Vec<Problem>,
}

impl Parsed {
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Text> {
        self.flags.iter().map(|(key, _)| key).filter(move |key| key.as_str() == name)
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
            written.strip_prefix(table.negation).filter(|name| takes_value(table.own, name) == Some(false));
        if let Some(switch) = switched_off {
            parsed.flags.push((text.part(switch), name.becomes("false").into()));
            continue;
        }
        if takes_value(table.own, written).is_none() {
            if takes_value(table.all, written).is_some() {
                let known = |name: &str| takes_value(table.own, name).is_some();
                parsed.problems.extend(rules::wrong_flag::problem(&name, &table.command, known));
                parsed.open = true;
            } else if let Some((meant, problem)) =
                rules::misspelt_flag::check(&name, names(table.own).map(|flag| flag.0))
            {
                parsed.problems.push(problem);
                name = name.becomes(meant);
            } else {
                parsed.open = true;
            }
        }
        let next_is_value = rest.first().is_some_and(|next| !next.text.starts_with("--"));
        let (value, holder) = match (attached, takes_value(table.all, &name)) {
            (Some(value), _) => (text.part(value), argument),
            (None, Some(false)) => (name.becomes("true"), argument),
            (None, _) if next_is_value => {
                let holder = &rest[0];
                rest = &rest[1..];
                (holder.text.clone(), holder)
            }
            (None, _) => (Text::hole(name.place()), argument),
        };
        let value = match name.as_str() {
            "schedule" => whole_schedule(value, holder, &mut rest, invocation, &mut parsed.problems),
            _ if rest.first().is_some_and(|next| matches!(next.split, Split::After(_)))
                && !value.is_known() =>
            {
                Text::hole(value.place())
            }
            _ => value,
        };
        parsed.flags.push((name, value.into()));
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
    mut value: Text,
    holder: &Argument,
    rest: &mut &[Argument],
    invocation: &Invocation,
    problems: &mut Vec<Problem>,
) -> Text {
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
        problems.extend(rules::unquoted_schedule::in_shell(&script.part(written), &value, words > 1));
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
