//! Errors, warnings and notes, each with its one-click fix.

use cronvoy_core::explain::Explanation;
use cronvoy_core::finding::Finding;
use cronvoy_core::job::Field;
use cronvoy_core::parse::Format;
use cronvoy_core::rules::is_about_spelling;
use cronvoy_core::words::{self, capitalized};
use maud::{Markup, html};

use super::prose_about;
use crate::draft::Draft;

const TIP: &str = "tip";

/// The page invites plain English, so having to respell it is no mistake of the visitor's.
pub fn tone(finding: &Finding, format: Option<Format>) -> &'static str {
    let is_translation = format == Some(Format::PlainEnglish)
        && finding.field == Field::Schedule
        && is_about_spelling(finding);
    if is_translation && finding.fix.is_some() { TIP } else { finding.severity.id() }
}

pub fn spoken(finding: &Finding, format: Option<Format>) -> String {
    match (tone(finding, format), &finding.fix) {
        (TIP, Some(fix)) => format!("For the service, write {}", fix.value),
        (tone, _) => format!("{}: {}", capitalized(tone), finding.message.replace('`', "")),
    }
}

pub fn of_schedule(report: &Explanation, unknown_service: Option<&str>) -> Markup {
    let is_blank = report.schedule.trim().is_empty();
    html! {
        @if let Some(name) = unknown_service {
            @let message = format!("the link names the service {}, which this page does not know", words::quoted(name));
            (card("warning", &message, Some(&format!("this is how {} reads it", report.service)), html! {}, None))
        }
        @for finding in report.findings.iter().filter(|_| !is_blank) {
            @let tone = tone(finding, report.format);
            @if let (TIP, Some(fix)) = (tone, &finding.fix) {
                @let message = format!("write it this way for {}", report.service);
                @let caveat = finding.help.as_deref().filter(|help| !help.ends_with(&words::quoted(&fix.value)));
                (card(tone, &message, caveat, fix_button(finding, None), None))
            } @else {
                (card(tone, &finding.message, finding.help.as_deref(), fix_button(finding, None), None))
            }
        }
        @if report.findings.is_empty() && unknown_service.is_none() {
            p.all-clear { "No problems found for " (report.service.title()) }
        }
    }
}

pub fn in_form(finding: &Finding, draft: &Draft) -> Markup {
    let fix = fix_button(finding, Some(draft));
    card(finding.severity.id(), &finding.message, finding.help.as_deref(), fix, Some(draft))
}

fn card(tone: &str, message: &str, help: Option<&str>, fix: Markup, draft: Option<&Draft>) -> Markup {
    html! {
        div class={ "finding " (tone) } {
            div {
                p { b.tone { (capitalized(tone)) } " " (prose_about(message, draft)) }
                @if let Some(help) = help { p.help { (prose_about(help, draft)) } }
            }
            (fix)
        }
    }
}

fn fix_button(finding: &Finding, draft: Option<&Draft>) -> Markup {
    let Some(fix) = &finding.fix else { return html! {} };
    let flag = draft.and_then(|draft| draft.flag_for(finding.field));
    let action = match (finding.field, flag) {
        (Field::Schedule, _) => "schedule",
        (Field::TimeZone, _) => "zone",
        (_, Some(_)) => "setting",
        _ => return html! {},
    };
    html! {
        button.fix data-action=(action) data-value=(fix.value) data-zone=[&fix.time_zone]
            data-name=[flag.map(|flag| flag.name)] {
            "Use " code { (fix.value) }
            @if let Some(zone) = &fix.time_zone { " in " (zone) }
        }
    }
}
