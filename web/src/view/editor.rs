//! The sentence, the input's underlines and the labels of cron's fields.

use cronvoy_core::job::Field;
use cronvoy_core::rules::Finding;
use cronvoy_core::rules::explain::Explanation;
use cronvoy_core::schedule::convert::Fidelity;
use cronvoy_core::schedule::parse::{CronField, MAX_LENGTH};
use cronvoy_core::schedule::words::capitalized;
use cronvoy_core::schedule::{Span, parse, words};
use maud::{Markup, html};

use super::report::wait;
use crate::answer::Answer;

pub fn headline(report: &Explanation, answer: &Answer) -> Markup {
    let Some(sentence) = &report.sentence else {
        let is_zone = report.findings.first().is_some_and(|finding| finding.field == Field::TimeZone);
        let text = match report.schedule.trim() {
            "" => "When should it run?",
            _ if is_zone => "Which time zone?",
            _ if answer.offers().count() > 1 => "Which do you mean?",
            _ => "No runs to show",
        };
        return html! { span.waiting { (text) } };
    };
    let size = match sentence.len() {
        0..56 => "short",
        56..120 => "long",
        _ => "longest",
    };
    let plain_before = |index: usize| index.checked_sub(1).map_or(0, |last| report.marks[last].span.end);
    html! {
        span class=(size) {
            @for (index, mark) in report.marks.iter().enumerate() {
                (sentence[plain_before(index)..mark.span.start])
                span data-field=(mark.field as usize) { (sentence[mark.span.clone()]) }
            }
            (sentence[plain_before(report.marks.len())..])
        }
    }
}

pub fn upcoming(report: &Explanation, now: i64) -> Markup {
    html! {
        @if let Some(next) = report.next_runs.first() {
            @if report.depends_on_creation_time { "If created now, next " } @else { "Next " }
            b { (words::stamp(next.run)) } " "
            @match report.time_zone {
                Some(zone) => { (zone) span.wait { ", " (wait(next.run, now)) } }
                None => { "on the host's clock" }
            }
        }
    }
}

/// The input's text again, drawn behind it to carry the underlines and the field's highlight.
pub fn mirror(text: &str, answer: &Answer, fields: &[Span]) -> Markup {
    let text = if text.len() > MAX_LENGTH { "" } else { text };
    let is_underlined = |finding: &&Finding| {
        finding.field == Field::Schedule && matches!(finding.severity.id(), "error" | "warning")
    };
    let underlines: Vec<(Span, &str)> = answer
        .findings
        .iter()
        .map(|(finding, _)| finding)
        .filter(is_underlined)
        .map(|finding| (finding.span.clone().unwrap_or(0..text.len()), finding.severity.id()))
        .collect();
    let look = |at: usize| {
        // An empty span is the place where something is missing; the letter before it stands in.
        let is_last_before = |span: &Span| {
            span.is_empty()
                && text[at..].chars().next().is_some_and(|letter| at + letter.len_utf8() == span.start)
        };
        let underline = underlines.iter().find(|(span, _)| span.contains(&at) || is_last_before(span));
        (fields.iter().position(|field| field.contains(&at)), underline.map(|(_, tone)| *tone))
    };
    let mut pieces: Vec<(Span, _)> = Vec::new();
    for (at, letter) in text.char_indices() {
        let (end, look) = (at + letter.len_utf8(), look(at));
        match pieces.last_mut() {
            Some((span, last_look)) if *last_look == look => span.end = end,
            _ => pieces.push((at..end, look)),
        }
    }
    html! {
        @for (span, (field, underline)) in pieces { span data-field=[field] class=[underline] { (text[span]) } }
    }
}

/// The field that the caret is in or just after, or the one that is about to be typed.
pub fn field_at(fields: &[Span], caret: usize) -> Option<CronField> {
    let last = fields.len().checked_sub(1)?;
    let index = fields.iter().position(|field| caret <= field.end).unwrap_or(last + 1);
    CronField::ALL.get(index).copied().filter(|_| caret >= fields[0].start)
}

/// A schedule in words shows the fields of its answer, if that is cron with the same runs.
pub fn field_buttons(report: &Explanation, answer: &Answer, fields: &[Span]) -> Markup {
    let equal = if fields.is_empty() { as_cron(answer, report) } else { None };
    let (text, spans) =
        equal.map_or((report.schedule.as_str(), fields.to_vec()), |line| (line, parse::cron_fields(line)));
    html! {
        @for field in CronField::ALL {
            @let index = field as usize;
            button data-action="field" data-value=(field.title()) data-field=(index) disabled[index >= fields.len()] {
                code { (spans.get(index).and_then(|span| text.get(span.clone())).unwrap_or("·")) }
                " " small { (field.title()) }
            }
        }
    }
}

fn as_cron<'a>(answer: &'a Answer, report: &Explanation) -> Option<&'a str> {
    answer
        .delivery
        .as_ref()
        .filter(|delivery| delivery.fidelity == Fidelity::Exact && delivery.guard.is_none())?;
    Some(answer.line()?.schedule.as_str())
        .filter(|line| parse::cron_fields(line).len() == 5 && answer.other_zone(report).is_none())
}

pub fn hint(field: Option<CronField>, report: &Explanation, answer: &Answer) -> Markup {
    use parse::Format::{Cron, EventBridge, Quartz};
    const SYMBOLS: [(&str, &str); 4] = [("*", "any"), (",", "list"), ("-", "range"), ("/", "step")];
    html! {
        @match (field, report.format) {
            (Some(CronField::Weekday), Some(format @ (Quartz | EventBridge))) => {
                "Read as " (format.title()) ", where Sunday is 1"
            }
            (Some(field), _) => {
                span { (capitalized(field.title())) ": " b { (field.allowed()) } }
                @for (symbol, meaning) in SYMBOLS { " " span.symbol { code { (symbol) } " " (meaning) } }
            }
            (None, Some(Cron) | None) => "Type cron or plain English, or paste a command",
            (None, Some(format)) => {
                "Read as " (format.title())
                @if format.is_words() && as_cron(answer, report).is_some() { "; above, the same in cron" }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn the_caret_belongs_to_the_field_it_touches_or_the_next() {
        let fields = parse::cron_fields("15 9 ");
        let at = |caret| field_at(&fields, caret);
        assert_eq!([at(0), at(2)], [Some(CronField::Minute); 2]);
        assert_eq!([at(3), at(4)], [Some(CronField::Hour); 2]);
        assert_eq!(at(5), Some(CronField::Date));
        assert_eq!(field_at(&[], 0), None);
    }
}
