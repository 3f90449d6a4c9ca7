//! A schedule within a pasted line: after a key or a flag, in a comment, or before a command.

use super::cron::{Fields, looks_like_cron};
use super::english::is_calendar_word;
use super::tidy::{trimmed, zone_prefix, zone_suffix};
use super::{ParseError, Result};
use crate::schedule::{Span, WEEKDAY_NAMES, words};

/// Text that is not the schedule, and what it is. A command is never quoted, as it may hold a secret.
pub(super) type Extra = (Span, &'static str);

/// Where the schedule is, with its quotes and zone, and what stands around it.
pub(super) fn find_schedule(text: &str) -> Result<(Span, Vec<Extra>)> {
    let (mut body, mut extras) = (trimmed(text, 0..text.len()), Vec::new());
    let line = &text[body.clone()];
    let unmarked =
        line.strip_prefix("// ").or(line.strip_prefix("- ")).unwrap_or(line.trim_start_matches('#'));
    let unmarked = trimmed(text, body.end - unmarked.len()..body.end);
    if let Some(value) = value_of_key(text, unmarked.clone()) {
        // What follows could be the zone, so it is not passed over.
        let rest = text[value.end..body.end].trim_start_matches(['"', '\'', '`', ' ', ',', ';', '\\']);
        if !rest.is_empty() && !rest.starts_with(['#', '/']) {
            return Err(ParseError::new(
                body.end - rest.len()..body.end,
                "expected nothing after the quoted schedule",
            )
            .help("give the schedule alone, and its zone as a setting"));
        }
        extras.push((body.start..value.start, "the key"));
        body = value;
    } else if unmarked != body && !unmarked.is_empty() {
        extras.push((body.start..unmarked.start, "the mark at the start"));
        body = unmarked;
    }
    if let Some(end) = end_before_command(text, body.clone()) {
        let rest = trimmed(text, end..body.end);
        extras.push((rest.clone(), if text[rest].starts_with('#') { "the comment" } else { "the command" }));
        body.end = end;
    }
    Ok((body, extras))
}

/// `schedule: "…"`, `"cron": "…",`, `--schedule '…'`
fn value_of_key(text: &str, line: Span) -> Option<Span> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    let whole = &text[line.clone()];
    if whole.starts_with(|c: char| c.is_ascii_digit() || c == '*') {
        return None;
    }
    let is_flag = whole.starts_with("--");
    let key_end = whole.bytes().position(|byte| byte == b':' || byte == b'=' || is_flag && byte == b' ')?;
    let key = whole[..key_end].trim_end().trim_matches(QUOTES).trim_start_matches('-').to_ascii_lowercase();
    let is_name =
        key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if !is_name || key.ends_with("tz") || is_calendar_word(&key) {
        return None;
    }
    let value = trimmed(text, line.start + key_end + 1..line.end);
    let written = &text[value.clone()];
    let Some(quoted) = written.strip_prefix(QUOTES) else {
        let length = written.split(" #").next()?.trim_end().trim_end_matches(',').len();
        return (key.contains("schedule") || key.contains("cron"))
            .then_some(value.start..value.start + length);
    };
    let (inside, _) = quoted.split_once(&written[..1])?;
    Some(trimmed(text, value.start + 1..value.start + 1 + inside.len()))
}

fn end_before_command(text: &str, body: Span) -> Option<usize> {
    let body = zone_prefix(text, body.clone()).map_or(body, |(_, rest)| rest);
    let line = &text[body.clone()];
    let count = if line.starts_with('@') { 1 } else { 5 };
    let has_more_words = line.bytes().filter(u8::is_ascii_whitespace).count() >= count;
    if !has_more_words
        || !line.starts_with(|c: char| c.is_ascii_digit() || c == '*' || c == '@')
        || !looks_like_cron(line)
    {
        return None;
    }
    let mut fields =
        Fields { text: &text[..body.end], at: body.start, joins_at_commas: true }.skip(count - 1);
    let (last, next) = (fields.next()?, fields.next()?);
    let is_zone = zone_suffix(text, body).is_some_and(|(_, before)| before.end == last.end);
    let is_command = if count == 1 {
        !line.to_ascii_lowercase().starts_with("@every")
    } else {
        !may_be_field(&text[next])
    };
    (is_command && !is_zone).then_some(last.end)
}

/// Whether a sixth word could be one of Quartz's fields, even a misspelt one.
fn may_be_field(word: &str) -> bool {
    let is_of_field = |c: char| c.is_ascii_alphanumeric() || "*?,-/#".contains(c);
    let is_name = |name: &str| {
        name.len() < 2
            || name == name.to_ascii_uppercase()
            || is_calendar_word(name)
            || words::nearest(name, WEEKDAY_NAMES).is_some()
    };
    !word.starts_with(['/', '#'])
        && word.chars().all(is_of_field)
        && word.split(|c: char| !c.is_alphabetic()).all(is_name)
}
