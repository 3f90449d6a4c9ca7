//! Errors, warnings and notes, each with its buttons.

use cronvoy_core::builder::flags::Flag;
use cronvoy_core::rules::explain::Explanation;
use cronvoy_core::rules::{Finding, Remedy, Rule};
use cronvoy_core::schedule::words::capitalized;
use maud::{Markup, html};

use super::{fix_button, form, message, prose};
use crate::answer::{Answer, Offer};
use crate::forms::{Forms, Output};
use crate::state::State;

/// What a screen reader says after the sentence.
pub fn spoken(answer: &Answer, state: &State) -> Vec<String> {
    let findings = answer.findings.iter().map(|(finding, _)| spoken_finding(finding));
    let outcome = match answer.line() {
        Some(line) => {
            Some(format!("To paste: {}", line.schedule)).filter(|_| line.schedule != state.link().schedule)
        }
        None => answer
            .obstacle
            .as_ref()
            .filter(|_| answer.delivery.is_none())
            .map(|_| "No single line has these runs".into()),
    };
    findings
        .chain(state.request.notices.iter().map(|notice| notice.replace('`', "")))
        .chain(outcome)
        .collect()
}

pub fn spoken_finding(finding: &Finding) -> String {
    format!("{}: {}", capitalized(finding.severity.id()), finding.message.replace('`', ""))
}

pub fn of_schedule(answer: &Answer, state: &State, report: &Explanation) -> Markup {
    let is_clear = answer.findings.is_empty()
        && answer.obstacle.is_none()
        && answer.other_zone(report).is_none()
        && state.request.notices.is_empty();
    html! {
        (notices(state))
        @if let Some(zone) = answer.other_zone(report) {
            div.finding.warning { p { "Give the job the time zone " code { (zone) } ". The line has these runs only on that clock, which is how it reaches the end of every February." } }
        }
        @if let Some(obstacle) = &answer.obstacle {
            @let hint = if report.time_zone.is_none() { " A guard needs a time zone." } else { "" };
            @let cause = if obstacle.is_empty() { "" } else { ": " };
            p.obstacle { (prose(&format!("No single {} schedule has these runs{cause}{obstacle}.{hint}", report.service))) }
        }
        @for (finding, fixes) in answer.findings.iter().filter(|(finding, _)| finding.is_error()) { (card(finding, fixes, &state.forms)) }
        @if !answer.ways.is_empty() { (super::answer::ways(answer, state, "way")) }
        @if let Some(delivery) = &answer.delivery { (super::answer::chosen(delivery, state, report)) }
        @for (finding, fixes) in answer.findings.iter().filter(|(finding, _)| !finding.is_error()) { (card(finding, fixes, &state.forms)) }
        @if is_clear && answer.delivery.is_some() { p.all-clear { "No problems found in the schedule" } }
    }
}

/// They name the flags of a pasted command, so those stay as they are.
pub fn notices(state: &State) -> Markup {
    html! { @for notice in &state.request.notices { div.finding.warning.notice { p { (prose(notice)) } } } }
}

pub fn at_field<'a>(
    flag: &Flag,
    findings: impl Iterator<Item = &'a (Option<&'a Flag>, Finding, Option<Offer>)>,
    forms: &Forms,
) -> Markup {
    html! {
        @if forms.lends_example(flag) { p.unfilled { "Not filled in: the command has the example" } }
        @for (_, finding, fix) in findings { (card(finding, fix.as_slice(), forms)) }
    }
}

pub fn card(finding: &Finding, fixes: &[Offer], forms: &Forms) -> Markup {
    let tone = finding.severity.id();
    // Such help only lists what the buttons offer.
    let is_spelled_out = fixes.len() > 1 || finding.rule == Rule::UnknownZone && !fixes.is_empty();
    html! {
        div class={ "finding " (tone) } {
            div {
                p { b.tone { (capitalized(tone)) } " " (message(&finding.message)) }
                @if let Some(help) = help(finding, forms).filter(|_| !is_spelled_out) { p.help { (help) } }
            }
            @for fix in fixes { (fix_button(fix)) }
        }
    }
}

/// What to do, in terms of the page's own controls.
fn help(finding: &Finding, forms: &Forms) -> Option<Markup> {
    Some(match finding.remedy {
        Some(Remedy::Give(names)) => html! {
            @for (index, flag) in names.iter().filter_map(|name| forms.flag(name)).enumerate() {
                (if index == 0 { "Set " } else { " or " }) (form::link_to(flag))
            }
        },
        Some(Remedy::Terraform) => html! {
            "Use " button.link data-action="output" data-value=(Output::Terraform.id()) { "Terraform" }
        },
        _ => message(finding.help.as_ref()?),
    })
}
