//! Text to tokens. A word that is not in the vocabulary is an error, never skipped.

use chrono::NaiveDate;

use super::vocabulary::{IDIOMS, help_for, look_up};
use super::zone_words;
use crate::schedule::Span;
use crate::schedule::parse::{ParseError, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// A word in its usual spelling, or a punctuation mark.
    Word(&'static str),
    Number(u32),
    Ordinal(u32),
    /// `9:30`, as hour and minute.
    Clock(u32, u32),
    /// `:30`
    PastTheHour(u32),
    Weekday(u32),
    Month(u32),
    Date(NaiveDate),
    End,
}

pub(super) struct Lexed {
    pub tokens: Vec<(Token, Span)>,
    pub zone: Option<Span>,
}

pub(super) fn tokenize(original: &str, start: usize) -> Result<Lexed> {
    let text = original.to_ascii_lowercase();
    let (mut tokens, mut zone, mut at) = (Vec::new(), None, start);
    loop {
        at += leading(&text[at..], |c| c.is_ascii_whitespace());
        let rest = &text[at..];
        if rest.is_empty() {
            tokens.push((Token::End, at..at));
            return Ok(Lexed { tokens, zone });
        }
        let (found, length) = if let Some((meaning, length)) = idiom(rest) {
            (
                meaning
                    .split_inclusive(',')
                    .flat_map(|part| part.split(' '))
                    .flat_map(tokens_of_meaning)
                    .collect(),
                length,
            )
        } else if let Some((name, length)) = zone_words::at_start(&original[at..]) {
            if zone.replace(at + name.start..at + name.end).is_some() {
                return Err(ParseError::new(at..at + length, "a schedule has one time zone"));
            }
            (Vec::new(), length)
        } else {
            let (token, length) = next_token(rest, at)?.ok_or_else(|| unknown_word(original, at))?;
            (vec![token], length)
        };
        tokens.extend(found.into_iter().map(|token| (token, at..at + length)));
        at += length;
    }
}

fn leading(text: &str, is_wanted: impl Fn(char) -> bool) -> usize {
    text.find(|c| !is_wanted(c)).unwrap_or(text.len())
}

/// The meaning and the length of the longest idiom that the text starts with.
fn idiom(text: &str) -> Option<(&'static str, usize)> {
    let spellings =
        IDIOMS.iter().flat_map(|(meaning, idioms)| idioms.split('|').map(move |idiom| (*meaning, idiom)));
    spellings
        .filter_map(|(meaning, idiom)| Some((meaning, length_of_words(text, idiom)?)))
        .max_by_key(|(_, length)| *length)
}

/// How much of the text the words take up, if it starts with them.
pub(super) fn length_of_words(text: &str, words: &str) -> Option<usize> {
    let mut rest = text;
    for (index, word) in words.split(' ').enumerate() {
        let gap = leading(rest, |c| index > 0 && (c.is_ascii_whitespace() || c == '-'));
        rest = rest[gap..].strip_prefix(word).filter(|_| index == 0 || gap > 0)?;
    }
    let is_cut = words.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric);
    (!is_cut).then_some(text.len() - rest.len())
}

fn tokens_of_meaning(word: &str) -> impl Iterator<Item = Token> {
    let token = next_token(word, 0).ok().flatten().map(|(token, _)| token);
    token.into_iter().chain(word.ends_with(',').then_some(Token::Word(",")))
}

/// The first token and its length. `at` is where the text stands in the schedule.
fn next_token(text: &str, at: usize) -> Result<Option<(Token, usize)>> {
    if text.strip_prefix(':').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit()) {
        return number_token(text, at).map(Some);
    }
    let length = word_length(text);
    Ok(look_up(&text[..length]).map(|token| {
        // The point of `Mon.` or `Dec.` ends no sentence.
        let is_shortened =
            matches!(token, Token::Weekday(_) | Token::Month(_)) && text[length..].starts_with('.');
        (token, length + usize::from(is_shortened))
    }))
}

fn word_length(text: &str) -> usize {
    let joined =
        ["a.m.", "p.m.", "day-of-month", "day-of-week"].into_iter().find(|word| text.starts_with(word));
    let letters = leading(text, |c| c.is_alphabetic() || c == '\'');
    joined.map_or(letters.max(text.chars().next().map_or(0, char::len_utf8)), str::len)
}

fn number_token(text: &str, at: usize) -> Result<(Token, usize)> {
    let digits = |text: &str| leading(text, |c| c.is_ascii_digit());
    let written = &text[..leading(text, |c| c.is_ascii_digit() || c == '-' || c == '/')];
    if written.contains('/') {
        let error = ParseError::new(
            at..at + written.len(),
            format!("`{written}` is read differently in different countries"),
        );
        return Err(error.help("name the month, as in `March 4`, or write a date such as `2027-03-04`"));
    }
    if digits(text) == 4 && written.matches('-').count() == 2 {
        let date = written
            .parse()
            .map_err(|_| ParseError::new(at..at + written.len(), format!("`{written}` is not a date")))?;
        return Ok((Token::Date(date), written.len()));
    }
    let mut length = text[..leading(text, |c| c.is_ascii_digit() || c == ':')].trim_end_matches(':').len();
    // `18h30` and `8.30am`; without am or pm the point could be a decimal one.
    let (mark, after) = (text.as_bytes().get(length), text.get(length + 1..).unwrap_or_default());
    let has_meridiem =
        || ["am", "pm", "a.m.", "p.m."].iter().any(|word| after[2..].trim_start().starts_with(word));
    if digits(after) == 2 && (mark == Some(&b'h') || mark == Some(&b'.') && has_meridiem()) {
        length += 3;
    }
    let suffix = &text[length..length + leading(&text[length..], char::is_alphabetic)];
    Ok(match numeral(&text[..length], at..at + length)? {
        Token::Number(number) if ["st", "nd", "rd", "th"].contains(&suffix) => {
            (Token::Ordinal(number), length + 2)
        }
        token => (token, length),
    })
}

fn numeral(text: &str, span: Span) -> Result<Token> {
    let mut parts = text.split([':', '.', 'h']);
    let (hour, minute, second) = (parts.next().unwrap_or_default(), parts.next(), parts.next());
    let number = |digits: &str| digits.parse().unwrap_or(u32::MAX);
    let Some(minute) = minute else {
        return Ok(Token::Number(number(hour)));
    };
    if second.is_some_and(|second| second != "00") || parts.next().is_some() {
        return Err(ParseError::new(span, format!("`{text}` has seconds; schedules run on whole minutes")));
    }
    if minute.len() != 2 || number(minute) > 59 {
        return Err(ParseError::new(
            span,
            format!("`{text}` is not a time; expected minutes from 00 to 59, as in `09:30`"),
        ));
    }
    Ok(if hour.is_empty() {
        Token::PastTheHour(number(minute))
    } else {
        Token::Clock(number(hour), number(minute))
    })
}

fn unknown_word(text: &str, at: usize) -> ParseError {
    let span = at..at + word_length(&text[at..]);
    let word = &text[span.clone()];
    if word.starts_with(char::is_alphabetic) {
        ParseError::new(span, format!("unknown word `{word}`")).help(help_for(word))
    } else {
        ParseError::new(span, format!("unexpected `{}`", word.escape_debug()))
    }
}
