//! Small pieces of English that messages and sentences share.

use chrono::{Datelike, Timelike};

use super::{MONTH_NAMES, Run, WEEKDAY_NAMES, bits, clock};

pub const ORDINALS: [&str; 12] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
];

pub fn ordinal_suffix(number: u32) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

pub fn ordinal(number: u32) -> String {
    format!("{number}{}", ordinal_suffix(number))
}

/// `1 run`, `1,440 runs`.
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `525,600`
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `a, b and c`, with another last word if wanted.
pub fn join(items: impl IntoIterator<Item = impl AsRef<str>>, last_word: &str) -> String {
    let mut text = String::new();
    let mut items = items.into_iter().peekable();
    while let Some(item) = items.next() {
        match (text.is_empty(), items.peek()) {
            (true, _) => {}
            (false, Some(_)) => text += ", ",
            (false, None) => text.extend([" ", last_word, " "]),
        }
        text += item.as_ref();
    }
    text
}

pub fn quoted(text: impl AsRef<str>) -> String {
    format!("`{}`", text.as_ref())
}

/// The start of a text, with `...` for the rest, in at most `length` bytes.
pub(crate) fn shortened(text: &str, length: usize) -> String {
    length
        .checked_sub(3)
        .map_or(String::new(), |kept| format!("{}...", &text[..text.floor_char_boundary(kept)]))
}

pub fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(chars).collect()
}

pub fn months(mask: u16) -> String {
    join(bits::members(mask).map(|month| MONTH_NAMES[month as usize]), "and")
}

/// `14 March 2027`
pub fn date(run: Run) -> String {
    let local = run.local();
    format!("{} {} {}", local.day(), MONTH_NAMES[local.month0() as usize], local.year())
}

/// `Sun 2027-03-14 09:00`
pub fn stamp(run: Run) -> String {
    let local = run.local();
    let weekday = &WEEKDAY_NAMES[local.weekday().num_days_from_sunday() as usize][..3];
    let seconds = if local.second() == 0 { String::new() } else { format!(":{:02}", local.second()) };
    let time = clock(local.hour() * 60 + local.minute()) + &seconds;
    format!("{weekday} {:04}-{:02}-{:02} {time}", local.year(), local.month(), local.day())
}

/// `+09:00`
pub fn offset(seconds: i32) -> String {
    format!("{}{}", if seconds < 0 { '-' } else { '+' }, clock(seconds.unsigned_abs() / 60))
}

pub fn minutes(minutes: impl Into<u64>) -> String {
    super::duration::in_words(minutes.into() * 60)
}

/// The candidate that a word is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (word, slips) = (word.to_ascii_lowercase(), (word.len() / 4).clamp(1, 2));
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= slips);
    let scored =
        near.map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate));
    scored
        .filter(|(distance, _)| *distance <= slips)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// `retry_config.retry_count` as `retryConfig.retryCount`.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &capitalized(word))
}

/// Whether a character would do more than show, as control characters and marks that reorder text do.
/// Line breaks and tabs only lay text out.
pub fn acts_on_terminal(c: char) -> bool {
    let reorders =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || c.is_control() && !matches!(c, '\n' | '\t')
}
