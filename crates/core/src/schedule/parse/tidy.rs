//! What surrounds a schedule as people paste it: typographic characters, quotes and a zone.

use super::{Departure, DepartureKind, Parsed, Result};
use crate::schedule::zone::names;
use crate::schedule::{Span, WEEKDAY_NAMES, Zone};

/// The plain form of a character that word processors and chat tools put in; empty if it is invisible.
fn plain_form(c: char) -> Option<&'static str> {
    match c {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => Some(""),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some("-"),
        '\u{2018}'..='\u{201f}' => Some("'"),
        '\u{2217}' | '\u{ff0a}' => Some("*"),
        _ if c.is_whitespace() && !c.is_ascii() => Some(" "),
        _ => None,
    }
}

/// Parses a copy of the text with plain characters, and gives the spans in the original.
pub(super) fn with_tidy_text(text: &str, parse: impl Fn(&str) -> Result<Parsed>) -> Result<Parsed> {
    let stray =
        if text.is_ascii() { None } else { text.char_indices().find(|(_, c)| plain_form(*c).is_some()) };
    let Some((stray_at, stray)) = stray else {
        return parse(text);
    };
    let mut tidy = String::new();
    let mut origins: Vec<Span> = Vec::new();
    for (at, c) in text.char_indices() {
        let original = at..at + c.len_utf8();
        tidy += plain_form(c).unwrap_or(&text[original.clone()]);
        origins.resize(tidy.len(), original);
    }
    let restore = |span: &mut Span| {
        let start = origins.get(span.start).map_or(text.len(), |origin| origin.start);
        *span = start..if span.end > span.start { origins[span.end - 1].end } else { start };
    };
    let mut result = parse(&tidy);
    match &mut result {
        Err(error) => restore(&mut error.span),
        Ok(parsed) => {
            parsed.departures.retain(|departure| departure.kind != DepartureKind::StrayCharacter);
            let spans = parsed.departures.iter_mut().map(|departure| &mut departure.span);
            let spans = spans
                .chain([&mut parsed.body])
                .chain(&mut parsed.zone)
                .chain(parsed.fields.iter_mut().flatten());
            spans.chain(parsed.dates.as_mut().map(|dates| &mut dates.span)).for_each(restore);
            parsed.depart(DepartureKind::StrayCharacter, stray_at..stray_at + stray.len_utf8());
        }
    }
    result
}

pub(super) struct Parts {
    pub body: Span,
    pub zone: Option<Span>,
    pub departure: Vec<Departure>,
}

pub(super) fn split(text: &str, body: Span) -> Parts {
    let mut parts = Parts { body, zone: None, departure: Vec::new() };
    let Span { start, end } = parts.body;
    if let [b'"' | b'\'' | b'`', .., b'"' | b'\'' | b'`'] = text.as_bytes()[start..end] {
        parts.departure.push(Departure { kind: DepartureKind::StrayCharacter, span: start..start + 1 });
        parts.body = trimmed(text, start + 1..end - 1);
    }
    let whole = parts.body.clone();
    if let Some((zone, body)) = zone_prefix(text, whole.clone()) {
        parts.departure.push(Departure { kind: DepartureKind::ZonePrefix, span: whole.start..zone.end });
        (parts.zone, parts.body) = (Some(zone), body);
    } else if let Some((zone, body)) = zone_suffix(text, whole) {
        parts.departure.push(Departure { kind: DepartureKind::ZoneSuffix, span: zone.clone() });
        (parts.zone, parts.body) = (Some(zone), body);
    }
    parts
}

pub(super) fn trimmed(text: &str, span: Span) -> Span {
    let without_start = text[span.clone()].trim_ascii_start();
    let start = span.end - without_start.len();
    start..start + without_start.trim_ascii_end().len()
}

pub(super) fn zone_prefix(text: &str, whole: Span) -> Option<(Span, Span)> {
    let has = |prefix: &&str| {
        text[whole.clone()].get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    let start = whole.start + ["CRON_TZ=", "TZ="].into_iter().find(has)?.len();
    let end = text[start..whole.end]
        .find(|c: char| c.is_ascii_whitespace())
        .map_or(whole.end, |length| start + length);
    Some((start..end, trimmed(text, end..whole.end)))
}

pub(super) fn zone_suffix(text: &str, whole: Span) -> Option<(Span, Span)> {
    let word_start =
        whole.start + text.as_bytes()[whole.clone()].iter().rposition(u8::is_ascii_whitespace)? + 1;
    let opened = text[word_start..whole.end].trim_start_matches('(');
    // Most schedules that end in letters end in a weekday, and no zone is three letters of one.
    let is_weekday = |name: &&str| {
        opened.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(&name[..3]))
            && !opened[3..].starts_with(char::is_alphabetic)
    };
    if !opened.starts_with(|c: char| c.is_ascii_alphabetic()) || WEEKDAY_NAMES.iter().any(is_weekday) {
        return None;
    }
    let name = opened.trim_end_matches([')', '.']);
    let has_area = name.split_once('/').is_some_and(|(area, place)| {
        names::is_area(area) && place.starts_with(char::is_alphabetic) && !place.contains('.')
    });
    let is_bare_name = || {
        !super::english::is_calendar_word(name)
            && (names::is_abbreviation(name)
                || names::as_offset(name).is_some()
                || Zone::get(name).is_some()
                || text[whole.clone()].contains('*')
                    && name.starts_with(char::is_uppercase)
                    && !names::meanings(name).is_empty())
    };
    if !has_area && !is_bare_name() {
        return None;
    }
    let mut before = text[whole.start..word_start].trim_ascii_end();
    if let Some((rest, link)) = before.rsplit_once(' ')
        && ["in", "from", "timezone", "timezone:", "tz"].iter().any(|word| link.eq_ignore_ascii_case(word))
    {
        before = rest.trim_ascii_end();
    }
    let start = whole.end - opened.len();
    Some((start..start + name.len(), whole.start..whole.start + before.trim_end_matches(',').len()))
}
