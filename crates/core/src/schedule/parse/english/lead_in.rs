//! What a request says before its schedule: "I need this to run", "refresh the dashboard".

use super::vocabulary::{is_calendar_word, nearest};
use crate::schedule::Span;

const COURTESIES: &str = "please i we need needs want would like to it this should must can you let's do job task schedule scheduled set be";
const VERBS: &str = "run runs execute trigger start refresh sync rotate archive vacuum send export import load backup \
    rebuild update generate process purge clean check poll email copy pull take";
const DETERMINERS: &str = "the a an my our this all";

/// How far the lead-in reaches, and the words in it that name a task. Only one word may be unknown.
pub(super) fn skip(text: &str, start: usize) -> (usize, Option<Span>) {
    let words: Vec<(String, usize)> = text[start..]
        .split_inclusive(' ')
        .scan(start, |at, word| {
            Some((word.trim().to_ascii_lowercase(), std::mem::replace(at, *at + word.len())))
        })
        .filter(|(word, _)| !word.is_empty())
        .collect();
    let is_among = |index: usize, list: &str| {
        words.get(index).is_some_and(|(word, _)| list.split_whitespace().any(|listed| listed == word))
    };
    let is_noun = |index: usize| {
        words.get(index).is_some_and(|(word, _)| {
            word.chars().all(char::is_alphabetic) && !word.ends_with("ly") && !is_calendar_word(word) && nearest(word).is_none() && !is_among(index, "same next previous following end start beginning top fortnight weeknight weeknights christmas")
        })
    };
    let past_courtesies = |from: usize| (from..).find(|index| !is_among(*index, COURTESIES)).unwrap_or(from);
    let first = past_courtesies(0);
    let noun = first + 1 + usize::from(is_among(first + 1, DETERMINERS));
    let is_object = is_noun(noun)
        && (noun > first + 1
            || words[noun].0.ends_with('s') && !is_among(noun, "unless sometimes always across"));
    let (next, names_task) = match first {
        _ if is_among(first, VERBS) && is_object => (noun + 1, true),
        _ if is_among(first, VERBS) && !is_among(first, "start") => (first + 1, false),
        _ if is_among(first, DETERMINERS)
            && is_noun(first + 1)
            && is_among(first + 2, "runs should must needs") =>
        {
            (first + 2, true)
        }
        _ if is_noun(first) && is_among(first + 1, "runs") => (first + 1, true),
        _ => (first, false),
    };
    let task = names_task.then(|| words[first].1..words[next - 1].1 + words[next - 1].0.len());
    let next = past_courtesies(next);
    let next = next + usize::from(next > 0 && is_among(next, "for"));
    words.get(next).map_or((start, None), |(_, at)| (*at, task))
}
