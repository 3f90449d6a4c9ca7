//! What a text says about when a job runs. A sentence that may be about something else says nothing.

use std::mem::discriminant;
use std::sync::LazyLock;

use cronvoy_core::schedule::MINUTES_A_DAY as DAY;
use regex::{Captures, Regex};

#[derive(Debug)]
pub(super) struct Claim {
    pub quote: String,
    /// The few words that follow, where its zone may be.
    pub after: String,
    pub what: What,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum What {
    /// Minutes between runs.
    Every(u32),
    /// Bit 0 is Sunday.
    Weekdays(u8),
    Date(u32),
    /// Minutes after midnight, and whether it could also be twelve hours later.
    Time(u32, bool),
}

impl Claim {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self.what, other.what) {
            // Each time stands by itself, as in "7pm UTC / 11am PST".
            (What::Time(ours, _), What::Time(theirs, _)) => ours == theirs,
            (ours, theirs) => discriminant(&ours) == discriminant(&theirs),
        }
    }
}

/// The patterns are for lower case and ASCII, which keeps them quick to build.
fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

const WEEKDAY: &str =
    r"(?:(?:sun|mon|tues|wednes|thurs|fri|satur)days?|sun|mon|tues?|wed|thu(?:rs?)?|fri|sat)";
const COUNT: &str = r"\d+|one|two|three|four|five|six|ten|twelve|fifteen|twenty|thirty|other";

static HEDGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(at (least|most)|up to|more|less|than|if|unless|when|whenever|until|before|after|within|except|excluding|but|not|no|never|instead|",
        r"or|eg|ie|examples?|like|such as|was|were|used to|previously|originally|formerly|todo|can|could|may|might|would|",
        r"only|also|about|around|roughly|approx\w*|random\w*|upstream|downstream|another|expire\w*|disabled?|last|previous|prior|next|format|syntax)\b|n't|e\.g|~"
    ))
});
/// Where a sentence turns to its reasons, or to something else.
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(because|since|so|which|whose|that|where|while|as|to (ensure|avoid|match|allow|give|catch|make))\b",
    )
});
static OWN_SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(we|it|(this|the)( \w+)? (dag|job|cron\w*|workflow|task|schedule\w*|function|pipeline|script|query)|this)\b",
    )
});
static OTHER_SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(the|these|those|they|our|their|a|an|its|each of|some)\b|\b(is|are|gets?|has|have)\b|^(\w+ )+(runs|updates|publishes|arrives|refreshes|lands|fires|finishes|closes|opens|resets)\b",
    )
});

static FREQUENCY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"\b(?:(?P<times>once|twice|(?:{COUNT})(?: times|x)) (?:(?:a|an|per|every|each) )?|(?:every|each) ?)(?:(?P<count>{COUNT}) ?)?(?P<unit>half[- ]hour|min(?:ute)?|h(?:ou)?r|day|daily|night|morning|evening|week(?:ly)?|month(?:ly)?|quarter|year)s?\b|\bevery (?P<alternate>other) {WEEKDAY}\b|\b(?P<adverb>half[- ]hourly|hourly|daily|nightly|(?:bi-?)?weekly|monthly|quarterly|yearly)(?:$|[.,;:)]| (?:at|on|in|to|from|and|by|between|during)\b| [-(@\d])"
    ))
});
static WEEKDAYS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"\b(?:(?P<article>the )(?:weekend|weekday|{WEEKDAY}) \w\w\w+|(?P<first>{WEEKDAY})(?: ?(?:-|to|through|thru) ?(?P<last>{WEEKDAY}))?|(?P<group>week ?days?|weekends?))\b('s)?"
    ))
});
static DATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(first|\d\d?(?:st|nd|rd|th))(?: day)? of (?:the |each |every )?month\b"));
static ORDINAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\d(st|nd|rd|th)\b|\b(first|second|third|fourth)\b"));
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?::\d\d)?)? ?(?P<half>[ap])\.?m\b|\b(?P<clock>\d\d?):(?P<past>\d\d)(?::\d\d)?|\b(?P<named>noon|midnight)\b",
    )
});
static RANGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(between|from|starting|till)\b|(\d|m) ?(-|to) ?\d"));

static WITHIN_DAY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(between|from \d|hour|minute|times|twice)"));

pub(super) fn of(text: &str) -> Vec<Claim> {
    let sentences = text.split(['\n', ';']).flat_map(|line| line.split(". ")).map(str::trim);
    sentences.flat_map(of_sentence).collect()
}

fn of_sentence(written: &str) -> Vec<Claim> {
    let sentence = &written.to_ascii_lowercase();
    let cues = [
        "ever", "each", "ly", "day", "week", "month", "hour", "night", "noon", "nce ", "twice", "mon", "tue",
        "wed", "thu", "fri", "sat", "sun",
    ];
    if !sentence.contains(|c: char| c.is_ascii_digit()) && !cues.iter().any(|cue| sentence.contains(cue)) {
        return Vec::new();
    }
    let sentence =
        ASIDE.find(sentence).map_or(sentence.as_str(), |aside| &sentence[..aside.start()]).trim_end();
    let is_about_job = OWN_SUBJECT.is_match(sentence) || !OTHER_SUBJECT.is_match(sentence);
    if !is_about_job || HEDGE.is_match(sentence) {
        return Vec::new();
    }
    let each = |pattern: &Regex, read: fn(&Captures) -> Option<What>| -> Vec<Claim> {
        let quote =
            |found: &Captures| written[found.name("adverb").unwrap_or(found.get_match()).range()].to_owned();
        let after = |found: &Captures| {
            let rest = written[found.get_match().end()..].split([',', '/', ')']).next().unwrap_or_default();
            rest.split_whitespace()
                .take(3)
                .take_while(|word| !word.contains(|c: char| c.is_ascii_digit()) || word.starts_with("UTC"))
                .collect::<Vec<_>>()
                .join(" ")
        };
        pattern
            .captures_iter(sentence)
            // These are plain words too.
            .filter(|found| !["sun", "sat", "wed"].contains(&quote(found).as_str()))
            .filter_map(|found| {
                Some(Claim { what: read(&found)?, quote: quote(&found), after: after(&found) })
            })
            .collect()
    };
    let (mut claims, dates) = (each(&FREQUENCY, frequency), each(&DATE, date));
    let times = if RANGE.is_match(sentence) { Vec::new() } else { each(&TIME, time) };
    let weekdays = each(&WEEKDAYS, weekdays).into_iter().reduce(|all, next| match (all.what, next.what) {
        (What::Weekdays(ours), What::Weekdays(theirs)) => Claim {
            quote: format!("{}, {}", all.quote, next.quote),
            what: What::Weekdays(ours | theirs),
            ..next
        },
        _ => all,
    });
    // "Daily on weekdays" and "every week on Monday and Friday" say which days, and not how often.
    let names_several = times.iter().any(|time| !time.is_like(&times[0]))
        || !claims.is_empty() && ORDINAL.find_iter(sentence).count() > 1
        || weekdays
            .as_ref()
            .is_some_and(|claim| matches!(claim.what, What::Weekdays(days) if days.count_ones() > 1));
    let only_names_days = |minutes: u32| {
        minutes >= DAY && names_several
            || minutes == DAY && (weekdays.is_some() || WITHIN_DAY.is_match(sentence))
    };
    claims.retain(|claim| !matches!(claim.what, What::Every(minutes) if only_names_days(minutes)));
    // Each is then only a part of the days.
    if weekdays.is_some() && !dates.is_empty() {
        return times;
    }
    claims.into_iter().chain(dates).chain(weekdays).chain(times).collect()
}

fn group<'a>(found: &Captures<'a>, name: &str) -> Option<&'a str> {
    found.name(name).map(|part| part.as_str())
}

fn number(word: &str) -> Option<u32> {
    let names = [
        ("once", 1),
        ("one", 1),
        ("twice", 2),
        ("other", 2),
        ("two", 2),
        ("three", 3),
        ("four", 4),
        ("five", 5),
        ("six", 6),
        ("ten", 10),
        ("twelve", 12),
        ("fifteen", 15),
        ("twenty", 20),
        ("thirty", 30),
    ];
    let digits = word.trim_end_matches(|c: char| !c.is_ascii_digit());
    names
        .iter()
        .find(|(name, _)| word.starts_with(name))
        .map(|(_, number)| *number)
        .or(digits.parse().ok())
        .filter(|number| (1..10_000).contains(number))
}

fn frequency(found: &Captures) -> Option<What> {
    let units = [
        ("half", 30),
        ("min", 1),
        ("h", 60),
        ("bi", 14 * DAY),
        ("other", 14 * DAY),
        ("week", 7 * DAY),
        ("month", 30 * DAY),
        ("quarter", 91 * DAY),
        ("year", 365 * DAY),
    ];
    let unit = ["unit", "adverb", "alternate"].iter().find_map(|name| group(found, name))?;
    let minutes =
        units.iter().find(|(start, _)| unit.starts_with(start)).map_or(DAY, |(_, minutes)| *minutes);
    let [count, times] = ["count", "times"].map(|name| group(found, name).map_or(Some(1), number));
    Some(What::Every(minutes.checked_mul(count?)? / times?))
}

fn weekdays(found: &Captures) -> Option<What> {
    let day = |name| {
        ["sun", "mon", "tue", "wed", "thu", "fri", "sat"]
            .iter()
            .position(|day| group(found, name).is_some_and(|word| word.starts_with(day)))
    };
    // "Friday's data" and "the weekend digest" are no claims.
    if found[0].ends_with("'s") || found.name("article").is_some() {
        return None;
    }
    Some(What::Weekdays(match (day("first"), day("last")) {
        (Some(first), last) => {
            (0..=(last.unwrap_or(first) + 7 - first) % 7).map(|step| 1 << ((first + step) % 7)).sum()
        }
        _ if group(found, "group")?.starts_with("weeke") => 0b100_0001,
        _ => 0b011_1110,
    }))
}

fn date(found: &Captures) -> Option<What> {
    Some(What::Date(number(&found[1]).unwrap_or(1)))
}

fn time(found: &Captures) -> Option<What> {
    if let Some(name) = group(found, "named") {
        return Some(What::Time(if name == "noon" { 12 * 60 } else { 0 }, false));
    }
    let digits = |names: [&str; 2]| names.iter().find_map(|name| group(found, name));
    let (written, minute) =
        (digits(["hour", "clock"])?, digits(["minute", "past"]).map_or(Ok(0), |minute| minute.parse()).ok()?);
    let hour: u32 = written.parse().ok().filter(|hour| *hour < 24 && minute < 60)?;
    Some(match group(found, "half") {
        Some(half) if hour <= 12 => {
            What::Time((hour % 12 + if half == "p" { 12 } else { 0 }) * 60 + minute, false)
        }
        _ => What::Time(hour * 60 + minute, hour <= 12 && !written.starts_with('0')),
    })
}
