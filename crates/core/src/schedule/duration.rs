//! Durations as gcloud reads them, as Google's APIs store them, and as people say them.

use std::time::Duration;

/// The longest duration that Google's APIs can hold: 10,000 years.
const MAX_SECONDS: f64 = 315_576_000_000.0;

/// Reads gcloud's syntax: `90s`, `1h30m`, `1.5h`, `500ms`, `PT5M`. A bare number other than 0 is refused,
/// as gcloud refuses it.
pub fn parse(text: &str) -> Result<Duration, String> {
    let lower = text.trim().to_ascii_lowercase();
    if lower == "0" {
        return Ok(Duration::ZERO);
    }
    let not_a_duration =
        || format!("`{text}` is not a duration; expected a form such as `30s`, `5m` or `1h30m`");
    let mut rest = lower.strip_prefix('p').unwrap_or(&lower);
    // In ISO 8601 an `M` before the `T` counts months.
    let mut in_date_part = rest.len() < lower.len();
    let mut seconds = 0.0;
    loop {
        if let Some(time_part) = rest.strip_prefix('t') {
            (rest, in_date_part) = (time_part, false);
        }
        let digits = rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len());
        let amount = decimal(&rest[..digits]).ok_or_else(not_a_duration)?;
        rest = &rest[digits..];
        if rest.is_empty() && digits == lower.len() {
            return Err(format!("`{text}` has no unit; write `{lower}s` for seconds"));
        }
        let units =
            [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0), ("w", 604_800.0)];
        let (unit, size) = units
            .into_iter()
            .find(|(unit, _)| rest.starts_with(unit) && !(in_date_part && *unit == "m"))
            .ok_or_else(not_a_duration)?;
        seconds += amount * size;
        rest = &rest[unit.len()..];
        if rest.is_empty() {
            return from_seconds(seconds).ok_or_else(|| format!("`{text}` is too long to be a duration"));
        }
    }
}

/// Also reads what people type, which gcloud refuses: `5min`, `1m 10s`, `2 hours and 30 minutes`.
pub fn parse_typed(text: &str) -> Result<Duration, String> {
    const UNITS: [&str; 5] = ["s sec second", "m min minute", "h hr hour", "d day", "w week"];
    let lower = text.to_ascii_lowercase().replace(" and ", " ");
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic();
    let pieces = lower.as_bytes().chunk_by(|a, b| is_letter(a) == is_letter(b)).map(|piece| {
        let piece = str::from_utf8(piece).unwrap_or_default().trim_matches([' ', ',']);
        let is_named = |name: &str| piece == name || name.len() > 1 && piece.strip_suffix('s') == Some(name);
        UNITS.iter().find(|names| names.split(' ').any(is_named)).map_or(piece, |names| &names[..1])
    });
    parse(&pieces.collect::<String>()).or_else(|_| parse(text))
}

/// Digits with at most one point. `str::parse` also takes `inf` and `1e3`, and adds 10 KB to the page.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let value = |digits: &str| {
        digits.chars().try_fold(0.0, |all, digit| Some(all * 10.0 + f64::from(digit.to_digit(10)?)))
    };
    (whole.len() + fraction.len() > 0)
        .then_some(value(whole)? + value(fraction)? / 10_f64.powi(fraction.len() as i32))
}

/// Rounds to the millisecond. `None` for what is negative or too long.
pub fn from_seconds(seconds: f64) -> Option<Duration> {
    (0.0..=MAX_SECONDS).contains(&seconds).then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
}

/// Seconds with an `s`, which gcloud, Terraform and the APIs all take.
pub fn to_seconds(duration: Duration) -> String {
    let fraction = format!(".{:03}", duration.subsec_millis());
    format!("{}{}s", duration.as_secs(), fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// The short form for a timeline: `45s`, `2m 35s`, `1h`.
pub fn compact(duration: Duration) -> String {
    let seconds = duration.as_secs();
    if seconds < 60 {
        return to_seconds(duration);
    }
    let parts = split(seconds).map(|(amount, unit)| format!("{amount}{}", &unit[..1]));
    parts.collect::<Vec<_>>().join(" ")
}

/// The form for a sentence: `1 hour 30 minutes`.
pub fn in_words(seconds: u64) -> String {
    if seconds == 0 {
        return "0 seconds".into();
    }
    let parts =
        split(seconds).map(|(amount, unit)| format!("{amount} {unit}{}", if amount == 1 { "" } else { "s" }));
    parts.collect::<Vec<_>>().join(" ")
}

fn split(seconds: u64) -> impl Iterator<Item = (u64, &'static str)> {
    [
        (seconds / 86_400, "day"),
        (seconds / 3600 % 24, "hour"),
        (seconds / 60 % 60, "minute"),
        (seconds % 60, "second"),
    ]
    .into_iter()
    .filter(|(amount, _)| *amount > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_gcloud_reads() {
        let table =
            [("10s", "10s"), ("1h30m", "5400s"), ("1M", "60s"), ("500ms", "0.5s"), ("P1DT2M", "86520s")];
        for (text, seconds) in table {
            assert_eq!(to_seconds(parse(text).unwrap()), seconds);
        }
    }

    #[test]
    fn reads_what_people_type() {
        for (text, seconds) in [
            ("5min", "300s"),
            ("1m 10s", "70s"),
            ("2 Hours and 1 sec", "7201s"),
            ("500ms", "0.5s"),
            ("PT1M", "60s"),
        ] {
            assert_eq!(to_seconds(parse_typed(text).unwrap()), seconds);
        }
        for text in ["1 10s", "1m 10", "5 months", "5é"] {
            assert!(parse_typed(text).unwrap_err().contains(text), "{text}");
        }
    }

    #[test]
    fn refuses_with_the_cause() {
        assert!(parse("90").unwrap_err().contains("write `90s`"));
        assert!(parse(&format!("{}s", "9".repeat(400))).unwrap_err().contains("too long"));
        for text in ["", "s", "-5s", "5 minutes", "1.2.3s", "P1M", "5é"] {
            assert!(parse(text).unwrap_err().contains("not a duration"), "{text}");
        }
    }
}
