use crate::rules::departures::ruled_out;
use crate::rules::prelude::*;
use crate::schedule::parse::DepartureKind;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The schedule holds a quote or a typographic character",
    details: "Text copied from a document or a chat can bring quotes, no-break spaces, long dashes or a \
        byte-order mark with it. cronvoy reads past them; the services' parsers do not.",
    bad: "cronvoy explain '0 9 * * 1–5'",
    good: "cronvoy explain '0 9 * * 1-5'",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let finding = ruled_out(context, Rule::StrayCharacter, |kind, text, verdict| {
        let (DepartureKind::StrayCharacter, Some(stray)) = (kind, text.chars().next()) else { return None };
        let name = match stray {
            '"' | '\'' | '`' | '\u{2018}'..='\u{201f}' => "quotes as part of the schedule",
            '\u{2010}'..='\u{2015}' | '\u{2212}' => "a typographic dash",
            '\u{feff}' => "a byte-order mark",
            _ if stray.is_whitespace() => "this kind of space",
            _ => "this character",
        };
        Some(format!("{verdict} {name} (U+{:04X})", u32::from(stray)))
    })?;
    Some(context.offer_respelling(finding))
}
