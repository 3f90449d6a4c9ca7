//! The command, and what to know before running it.

use cronvoy_core::builder::flags::Flag;
use cronvoy_core::builder::{Built, Summary};
use cronvoy_core::rules::Finding;
use maud::{Markup, html};

use super::{copyable, findings, form, prose, report, timeline};
use crate::forms::Forms;

pub fn text(built: &Built, forms: &Forms) -> Markup {
    let mut at_fault: Vec<&Flag> = Vec::new();
    for finding in built.findings.iter().filter(|finding| finding.is_error()) {
        at_fault.extend(
            forms.flag_for(finding.field).filter(|flag| at_fault.iter().all(|seen| seen.name != flag.name)),
        );
    }
    html! {
        @if let Some(text) = &built.text {
            pre { code #command-text { (text) } }
        } @else {
            p.blocked {
                "No command yet. "
                @if at_fault.is_empty() { "The reason is below." } @else { "Check " (links(&at_fault)) "." }
            }
        }
    }
}

fn links(flags: &[&Flag]) -> Markup {
    html! { @for (index, flag) in flags.iter().enumerate() { @if index > 0 { ", " } (form::link_to(flag)) } }
}

/// Of the findings that belong to no field, those in `shown_above` are repeated only if they stop the command.
pub fn summary(built: &Built, forms: &Forms, shown_above: &[Finding]) -> Markup {
    let mut examples = forms.flags();
    examples.retain(|flag| built.text.is_some() && forms.holds_example(flag));
    html! {
        @if !examples.is_empty() { p.examples-left { "Still example values: " (links(&examples)) } }
        @for finding in &built.findings {
            @if forms.flag_for(finding.field).is_none() && (finding.is_error() || !shown_above.contains(finding)) {
                (findings::in_form(finding, forms))
            }
        }
        @if !built.choices.is_empty() { h3 { "These would work" } }
        @for choice in &built.choices {
            div.finding.tip {
                p { (prose(&choice.description)) }
                button.fix data-action="choice" data-value=(choice.description) { "Use this" }
            }
        }
        @if let Some(guard) = &built.guard { h3 { "The guard" } div.guard { (copyable(guard)) } }
        @if let Some(summary) = &built.summary { (facts(summary)) }
    }
}

fn facts(summary: &Summary) -> Markup {
    html! {
        h3 { "It will run" }
        p { (summary.sentence) " (" (summary.time_zone) ")" }
        @if !summary.tables.is_empty() {
            ul.lines {
                @for (listed, table) in summary.runs.iter().zip(&summary.tables) {
                    li { (report::stamp(listed.run)) " writes " code { (table) } }
                }
            }
        }
        @if let Some(retries) = &summary.retries { h3 { "Retries" } (timeline::draw(retries)) }
        @if !summary.remarks.is_empty() {
            h3 { "Good to know" }
            ul.lines { @for remark in &summary.remarks { li { (prose(remark)) } } }
        }
        @if let Some(command) = &summary.try_once { h3 { "Try it once" } (copyable(command)) }
    }
}
