//! A time zone among the words: "Pacific", "in Berlin", "London time".

use super::lexer::length_of_words;
use super::vocabulary::is_calendar_word;
use crate::schedule::zone::names;
use crate::schedule::{Span, Zone};

const LONGEST_NAME: usize = 3;

/// Where the name is, and how long the whole phrase, if the text starts with a zone.
pub(super) fn at_start(text: &str) -> Option<(Span, usize)> {
    let lower = text.get(..80).unwrap_or(text).to_ascii_lowercase();
    let past = |at: usize, phrases: &[&str]| {
        let start = lower.len() - lower[at..].trim_start_matches([' ', ':']).len();
        phrases
            .iter()
            .find_map(|phrase| Some(start + length_of_words(&lower[start..], phrase)?))
            .unwrap_or(at)
    };
    let lead = past(0, &["in the", "in", "timezone", "time zone", "tz", "us"]);
    let lead = if lower[lead..].starts_with('/') { 0 } else { lead };
    let start = lower.len() - lower[lead..].trim_start_matches([' ', ':']).len();
    let is_of_name = |c: char| c.is_alphanumeric() || "/_+- ".contains(c);
    let words = lower[start..].split(|c| !is_of_name(c)).next()?;
    if words
        .split([' ', '/', '-'])
        .next()
        .is_none_or(|first| !first.starts_with(char::is_alphabetic) || is_calendar_word(first))
    {
        return None;
    }
    let ends = words.match_indices(' ').map(|(end, _)| end).chain([words.len()]).take(LONGEST_NAME);
    let is_zone = |name: &str| {
        Zone::get(name).is_some() || names::as_offset(name).is_some() || !names::meanings(name).is_empty()
    };
    let end = ends
        .map(|end| start + end)
        .filter(|end| !text[..*end].ends_with(' ') && is_zone(&text[start..*end]))
        .last()?;
    Some((
        start..end,
        past(end, &["standard time", "daylight time", "local time", "time zone", "timezone", "time"]),
    ))
}
