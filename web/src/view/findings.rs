//! Errors, warnings and notes, each with its one-click fix.

use cronvoy_core::job::Field;
use cronvoy_core::rules::explain::Explanation;
use cronvoy_core::rules::{Finding, Remedy};
use cronvoy_core::schedule::parse::Format;
use cronvoy_core::schedule::words;
use cronvoy_core::schedule::words::capitalized;
use maud::{Markup, html};

use super::{form, prose};
use crate::forms::{Forms, Output};

const TIP: &str = "tip";

/// The page invites plain English, so having to respell it is no mistake of the visitor's.
pub fn tone(finding: &Finding, format: Option<Format>) -> &'static str {
    let is_translation = format == Some(Format::PlainEnglish)
        && finding.field == Field::Schedule
        && finding.rule.is_about_spelling();
    if is_translation && finding.fix.is_some() { TIP } else { finding.severity.id() }
}

pub fn spoken(finding: &Finding, format: Option<Format>) -> String {
    match (tone(finding, format), &finding.fix) {
        (TIP, Some(fix)) => format!("For the service, write {}", fix.value),
        (tone, _) => format!("{}: {}", capitalized(tone), finding.message.replace('`', "")),
    }
}

pub fn of_schedule(report: &Explanation, unknown_service: Option<&str>) -> Markup {
    let findings = if report.schedule.trim().is_empty() { &[] } else { &report.findings[..] };
    html! {
        @if let Some(name) = unknown_service {
            @let message = format!("the link names the service {}, which this page does not know", words::quoted(name));
            (card("warning", &message, Some(prose(&format!("this is how {} reads it", report.service))), html! {}))
        }
        @for finding in findings {
            @let tone = tone(finding, report.format);
            @if let (TIP, Some(fix)) = (tone, &finding.fix) {
                @let message = format!("write it this way for {}", report.service);
                (card(tone, &message, fix.caveat.as_deref().map(prose), fix_button(finding, None)))
            } @else {
                (card(tone, &finding.message, help(finding, None), fix_button(finding, None)))
            }
        }
        @if report.findings.is_empty() && unknown_service.is_none() {
            p.all-clear { "No problems found for " (report.service.to_string()) }
        }
    }
}

pub fn in_form(finding: &Finding, forms: &Forms) -> Markup {
    let fix = fix_button(finding, Some(forms));
    card(finding.severity.id(), &finding.message, help(finding, Some(forms)), fix)
}

/// What to do, in terms of the page's own controls where it has them.
fn help(finding: &Finding, forms: Option<&Forms>) -> Option<Markup> {
    Some(match (finding.remedy, forms) {
        (Some(Remedy::Give(names)), Some(forms)) if names.iter().any(|name| forms.flag(name).is_some()) => {
            html! {
                @for (index, flag) in names.iter().filter_map(|name| forms.flag(name)).enumerate() {
                    (if index == 0 { "Set " } else { " or " }) (form::link_to(flag))
                }
            }
        }
        (Some(Remedy::Terraform), _) => html! {
            "Use " button.link data-action="output" data-value=(Output::Terraform.id()) { "Terraform" }
        },
        (Some(Remedy::ThroughScheduler(aim)), _) => {
            html! { "To " (aim) ", choose Cloud Scheduler's BigQuery job" }
        }
        _ => prose(finding.help.as_ref()?),
    })
}

fn card(tone: &str, message: &str, help: Option<Markup>, fix: Markup) -> Markup {
    html! {
        div class={ "finding " (tone) } {
            div {
                p { b.tone { (capitalized(tone)) } " " (prose(message)) }
                @if let Some(help) = help { p.help { (help) } }
            }
            (fix)
        }
    }
}

fn fix_button(finding: &Finding, forms: Option<&Forms>) -> Markup {
    let Some(fix) = &finding.fix else { return html! {} };
    let flag = forms.and_then(|forms| forms.flag_for(finding.field));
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
