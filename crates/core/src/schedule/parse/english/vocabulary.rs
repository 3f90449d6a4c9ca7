//! The words of plain English, and the idioms that stand for several of them.

use super::lexer::Token;
use crate::schedule::words::{self, ORDINALS};
use crate::schedule::{MONTH_NAMES, WEEKDAY_NAMES};

/// What is read, and the idioms that mean it. A space in an idiom may be written as a hyphen.
pub(super) const IDIOMS: &[(&str, &str)] = &[
    (
        "",
        ")|please|run|runs|to run|execute|trigger|fire|kick off|poll|check|repeat|repeats|repeating|24/7|24x7",
    ),
    ("", "around the clock|round the clock|calendar|all day|all day long|exactly"),
    ("every", "rate(|rate (|once every"),
    ("and", "as well as|and again|and then|+ "),
    ("only", "but only"),
    (
        "except",
        "except for|but not|apart from|other than|but skip|but never|never on|never in|with the exception of",
    ),
    ("starting", "as of|first run|first on|starting with|start date"),
    ("2nd to last", "second to last|2nd to last|second last|penultimate|next to last|last but one"),
    ("3rd to last", "third to last|3rd to last|third last"),
    ("to", "up to|up until"),
    ("if", "if it's"),
    ("2 times", "twice"),
    ("3 times", "thrice"),
    ("2 times a month", "semi monthly|semimonthly"),
    ("2 times a year", "semi annually|semiannually|half yearly"),
    ("45", "forty five"),
    ("25", "twenty five"),
    ("15th", "fifteenth"),
    ("20th", "twentieth"),
    ("every 30 minutes", "half hourly"),
    ("every 15 minutes", "quarter hourly|every quarter of an hour"),
    ("on the hour", "top of the hour|at the top of the hour|on the top of the hour"),
    (
        "hourly on the hour",
        "top of every hour|top of each hour|at the top of every hour|at the top of each hour",
    ),
    ("hourly on the hour", "at the start of every hour|at the start of each hour"),
    (
        "every day",
        "7 days a week|seven days a week|365 days a year|every day of the week|every day of the year",
    ),
    ("every 2 weeks", "fortnightly|biweekly|bi weekly|every fortnight|once a fortnight"),
    ("weekday", "week day|week days|m f"),
    ("weekend", "weekend day|weekend days"),
    ("weekday nightly", "weeknight|weeknights"),
    ("business", "business day|business days|working day|working days|work day|work days|biz day"),
    ("mon, wed, fri", "mwf|m/w/f"),
    ("tue, thu", "tth|t/th|tu/th"),
    ("mon to thu", "m th"),
    ("the", "the month's"),
    ("1st day of", "start of|beginning of"),
    ("1st day of month", "month start|bom"),
    ("1st day of quarter", "quarter start"),
    ("last day of", "end of"),
    ("last day of month", "month end|monthend|eom"),
    ("last day of quarter", "quarter end|eoq"),
    ("last day of year", "year end|eoy"),
    ("nearest", "nearest to|closest to"),
    ("dec 25", "christmas|christmas day|xmas"),
    ("dec 24", "christmas eve"),
    ("dec 31", "new year's eve|new years eve"),
    ("jan 1", "new year's day|new years day"),
    ("feb 29", "leap day"),
];

/// Each line is a word followed by its other spellings.
const VOCABULARY: &[&str] = &[
    "every each",
    "at @",
    "on",
    "of",
    "the",
    "in",
    "and & plus",
    "or",
    "also",
    "only sharp",
    "a an per",
    "from",
    "between",
    "to through thru until till til -",
    "seconds sec secs",
    "minute minutes min mins m",
    "hour hours hr hrs h",
    "day days",
    "week weeks wk wks",
    "month months",
    "quarter quarters",
    "year years",
    "weekday weekdays",
    "weekend weekends",
    "business workday workdays",
    "hourly",
    "daily everyday",
    "weekly",
    "monthly",
    "quarterly",
    "yearly annually annual",
    "noon midday",
    "midnight",
    "am a.m.",
    "pm p.m.",
    "o'clock oclock",
    "morning mornings",
    "afternoon afternoons",
    "evening evenings",
    "night nights overnight",
    "nightly",
    "past after",
    "half",
    "other alternate alternating",
    "once",
    "starting beginning starts commencing effective",
    "during",
    "except excluding not but skip skipping",
    "last final",
    "before",
    "nearest closest",
    "times x",
    "leap",
    "common",
    "if",
    "day-of-month",
    "day-of-week",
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
    ", ( : /",
    ";",
    ".",
];
const NUMBERS: [(&str, u32); 19] = [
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
    ("fourteen", 14),
    ("fifteen", 15),
    ("twenty", 20),
    ("thirty", 30),
    ("forty", 40),
    ("fifty", 50),
    ("sixty", 60),
    ("ninety", 90),
];

/// Whether a word names a weekday, a month or a part of a time, and so is no zone or command.
pub(crate) fn is_calendar_word(word: &str) -> bool {
    look_up(&word.to_ascii_lowercase()).is_some()
}

pub(super) fn look_up(word: &str) -> Option<Token> {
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

/// What to say of a word that is not in the vocabulary.
pub(super) fn help_for(word: &str) -> String {
    let lower = word.to_ascii_lowercase();
    let help = match lower.as_str() {
        "none" | "never" | "manual" => {
            "a job that runs only when started by hand is paused, or has no schedule at all"
        }
        "holiday" | "holidays" | "bank" | "public" | "easter" | "thanksgiving" => {
            "holidays are not known; name the days, as in `except December 25 and 2027-03-26`"
        }
        "office" | "peak" | "off" | "market" | "outside" | "early" | "late" | "lunch" | "lunchtime"
        | "dawn" | "thing" => "name the times, as in `at 7am` or `every hour between 9am and 5pm`",
        "q" | "fiscal" | "financial" | "sprint" => {
            "name the months or the start, as in `last day of January and July` or `every 2 weeks starting 2027-01-11`"
        }
        "bimonthly" => "write `every 2 months`, or `on the 1st and 15th`",
        "biannually" => "write `every 6 months`, or name the months",
        "mid" | "middle" => "name the date, as in `on the 15th`",
        "local" => "name the zone, as in `at 9am Berlin time`",
        "today" | "tomorrow" | "next" | "now" => "give a date with its year, as in `starting 2027-01-11`",
        _ => match nearest(&lower) {
            Some(near) => return format!("did you mean `{}`?", near.to_ascii_lowercase()),
            None => "write cron, or words such as `every weekday at 9am` or `on the 1st and 15th at noon`",
        },
    };
    help.into()
}

/// The word that an unknown one may be short for, or a misspelling of.
pub(super) fn nearest(word: &str) -> Option<&'static str> {
    let spellings = VOCABULARY.iter().flat_map(|line| line.split(' '));
    let known = WEEKDAY_NAMES
        .into_iter()
        .chain(MONTH_NAMES)
        .chain(spellings)
        .chain(["fortnightly"])
        .filter(|known| known.len() > 3);
    let is_longer_form = |known: &&str| word.len() > 3 && known.to_ascii_lowercase().starts_with(word);
    known.clone().find(is_longer_form).or_else(|| words::nearest(word, known))
}
