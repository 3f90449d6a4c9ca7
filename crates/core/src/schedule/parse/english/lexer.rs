//! The words of plain English. One that is not here is an error, never skipped.

use crate::schedule::parse::{ParseError, Result};
use crate::schedule::words::ORDINALS;
use crate::schedule::zone::names;
use crate::schedule::{MONTH_NAMES, Span, WEEKDAY_NAMES, words};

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
    End,
}

/// Each line is a word followed by its other spellings.
const VOCABULARY: &[&str] = &[
    "every each",
    "at",
    "on",
    "of",
    "the",
    "in",
    "and &",
    "or",
    "also",
    "only",
    "a an",
    "run runs",
    "from",
    "between",
    "to through thru until till til -",
    "seconds sec secs",
    "minute minutes min mins m",
    "hour hours hr hrs h",
    "day days",
    "week weeks",
    "month months",
    "quarter quarters",
    "year years",
    "weekday weekdays",
    "weekend weekends",
    "hourly",
    "daily everyday",
    "weekly",
    "monthly",
    "quarterly",
    "yearly annually",
    "noon midday",
    "midnight",
    "am a.m.",
    "pm p.m.",
    "o'clock",
    "morning mornings",
    "afternoon afternoons",
    "evening evenings",
    "night nights",
    "nightly",
    "past after",
    "half",
    "other",
    "once",
    "starting beginning",
    "during",
    "except excluding",
    "last",
    "odd",
    "even",
    "numbered",
    "when",
    "it",
    "is",
    "that",
    "has",
    "one",
    "those",
    "counted",
    "job",
    "created",
    "restarting",
    "window",
    "steps",
    "synchronized",
    ",",
    ";",
    "(",
    ")",
    ".",
];
const NUMBERS: [(&str, u32); 15] = [
    ("two", 2),
    ("three", 3),
    ("four", 4),
    ("five", 5),
    ("six", 6),
    ("seven", 7),
    ("eight", 8),
    ("nine", 9),
    ("ten", 10),
    ("eleven", 11),
    ("twelve", 12),
    ("fifteen", 15),
    ("twenty", 20),
    ("thirty", 30),
    ("ninety", 90),
];

/// Whether a word names a weekday, a month or a part of a time, and so is no zone or command.
pub(crate) fn is_calendar_word(word: &str) -> bool {
    look_up(&word.to_ascii_lowercase()).is_some()
}

fn look_up(word: &str) -> Option<Token> {
    let starts = |name: &&str, start: &str| {
        start.len() >= 3 && name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
    };
    let singular = word.strip_suffix('s').unwrap_or(word);
    let is_weekday = |name: &&str| {
        starts(name, singular) && (singular.len() == 3 || singular.len() == name.len() || singular == "thur")
    };
    if let Some(weekday) = WEEKDAY_NAMES.iter().position(is_weekday) {
        return Some(Token::Weekday(weekday as u32));
    }
    let is_month =
        |name: &&str| starts(name, word) && (word.len() == 3 || word.len() == name.len() || word == "sept");
    if let Some(month) = MONTH_NAMES.iter().position(is_month) {
        return Some(Token::Month(month as u32));
    }
    if let Some(index) = ORDINALS.iter().position(|ordinal| *ordinal == word) {
        return Some(Token::Ordinal(index as u32 + 1));
    }
    if let Some((_, number)) = NUMBERS.iter().find(|(name, _)| *name == word) {
        return Some(Token::Number(*number));
    }
    let spelled = |line: &&&str| {
        line.as_bytes().split(|byte| *byte == b' ').any(|spelling| spelling == word.as_bytes())
    };
    VOCABULARY.iter().find(spelled).and_then(|line| line.split(' ').next()).map(Token::Word)
}

pub(super) fn tokenize(original: &str, start: usize) -> Result<Vec<(Token, Span)>> {
    let text = original.to_ascii_lowercase();
    let length_of =
        |at: usize, wanted: fn(char) -> bool| text[at..].find(|c| !wanted(c)).unwrap_or(text.len() - at);
    let mut tokens = Vec::new();
    let mut at = start;
    loop {
        at += length_of(at, |c| c.is_ascii_whitespace());
        let rest = &text[at..];
        let Some(first) = rest.chars().next() else {
            tokens.push((Token::End, start.max(at)..at));
            return Ok(tokens);
        };
        let (token, length) = if first.is_ascii_digit() || first == ':' {
            let length = length_of(at, |c| c.is_ascii_digit() || c == ':');
            // `8.30am`; without am or pm the point could be a decimal one.
            let is_dotted_time = rest[length..].starts_with('.')
                && rest.get(length + 3..).is_some_and(|after| {
                    ["am", "pm"].iter().any(|word| after.trim_start().starts_with(word))
                });
            let length = if is_dotted_time && length_of(at + length + 1, |c| c.is_ascii_digit()) == 2 {
                length + 3
            } else {
                length
            };
            let suffix = &rest[length..length + length_of(at + length, char::is_alphabetic)];
            match numeral(&rest[..length], at..at + length)? {
                Token::Number(number) if ["st", "nd", "rd", "th"].contains(&suffix) => {
                    (Token::Ordinal(number), length + 2)
                }
                token => (token, length),
            }
        } else {
            let dotted = ["a.m.", "p.m."].into_iter().find(|word| rest.starts_with(word));
            let letters = length_of(at, |c| c.is_alphabetic() || c == '\'');
            let length = dotted.map_or(letters.max(first.len_utf8()), str::len);
            (look_up(&rest[..length]).ok_or_else(|| unknown_word(original, at..at + length))?, length)
        };
        tokens.push((token, at..at + length));
        at += length;
    }
}

fn numeral(text: &str, span: Span) -> Result<Token> {
    let mut parts = text.split([':', '.']);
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

fn unknown_word(text: &str, span: Span) -> ParseError {
    let word = &text[span.clone()];
    if !word.starts_with(char::is_alphabetic) {
        return ParseError::new(span, format!("unexpected `{}`", word.escape_debug()));
    }
    let known = WEEKDAY_NAMES
        .into_iter()
        .chain(MONTH_NAMES)
        .chain(VOCABULARY.iter().flat_map(|line| line.split(' ')));
    let zones =
        [&text[span.start..], word].into_iter().map(names::exact_matches).find(|zones| !zones.is_empty());
    let help = match (word.to_ascii_lowercase().as_str(), zones) {
        ("none" | "never" | "manual", _) => {
            "a job that runs only when started by hand is paused, or has no schedule at all".into()
        }
        ("twice" | "thrice" | "times", _) => "name the times, as in `at 09:00 and 17:00`".into(),
        ("business" | "working" | "workday" | "workdays", _) => {
            "schedulers know nothing of holidays; write `weekday`".into()
        }
        ("biweekly" | "fortnightly" | "bimonthly", _) => {
            "write `every 2 weeks`, or `on the 1st and 15th`".into()
        }
        ("rate", _) => "write the interval in words, as in `every 5 minutes`".into(),
        (_, Some(zones)) => format!("name the zone as the tz database does: `{}`", zones[0]),
        (lower, _) => match known
            .clone()
            .find(|known| lower.len() > 3 && known.to_ascii_lowercase().starts_with(lower))
            .or_else(|| words::nearest(word, known.filter(|known| known.len() > 2)))
        {
            Some(near) => format!("did you mean `{}`?", near.to_ascii_lowercase()),
            None => {
                "write cron, or words such as `every weekday at 9am` or `on the 1st and 15th at noon`".into()
            }
        },
    };
    ParseError::new(span, format!("unknown word `{word}`")).help(help)
}
