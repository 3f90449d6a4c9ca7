//! The command, and what to know before running it.

use cronvoy_core::builder::flags::Flag;
use cronvoy_core::builder::{Summary, TWICE_MAKES_TWO};
use maud::{Markup, html};

use super::{copyable, findings, fix_button, form, message, report, timeline};
use crate::answer::Answer;
use crate::command::Command;
use crate::forms::{Forms, Output};
use crate::state::State;

pub fn examples_left(command: &Command, forms: &Forms) -> Markup {
    let left: Vec<&Flag> =
        forms.flags().filter(|flag| command.built.text.is_some() && forms.lends_example(flag)).collect();
    html! { @if !left.is_empty() { "Still example values: " (links(&left)) } }
}

pub fn text(command: &Command, answer: &Answer) -> Markup {
    let errors = command.findings.iter().filter(|(_, finding, _)| finding.is_error());
    let mut at_fault: Vec<&Flag> = errors.filter_map(|(flag, ..)| *flag).collect();
    at_fault.dedup_by_key(|flag| flag.name);
    html! {
        @if let Some(text) = &command.built.text {
            pre { code #command-text { (text) } }
        } @else {
            p.blocked {
                "No command yet. "
                @if command.awaits_schedule && !answer.ways.is_empty() { "Choose how to run the schedule." }
                @else if command.awaits_schedule { "Check " button.link data-action="go-to" data-value="schedule" { "the schedule" } "." }
                @else if at_fault.is_empty() { "The reason is below." }
                @else { "Check " (links(&at_fault)) "." }
            }
        }
    }
}

fn links(flags: &[&Flag]) -> Markup {
    html! { @for (index, flag) in flags.iter().enumerate() { @if index > 0 { ", " } (form::link_to(flag)) } }
}

pub fn summary(command: &Command, answer: &Answer, state: &State) -> Markup {
    let is_stuck = command.built.text.is_none() && command.choices.is_empty();
    html! {
        @if !command.choices.is_empty() {
            h3 { "This would work" }
            div.choices { @for choice in &command.choices { (fix_button(choice)) } }
        }
        (findings::notices(state))
        @for (_, finding, fix) in command.findings.iter().filter(|(flag, ..)| flag.is_none()) {
            (findings::card(finding, fix.as_slice(), &state.forms))
        }
        @if is_stuck && !answer.ways.is_empty() { (super::answer::ways(answer, state, "command-way")) }
        @if state.forms.output == Output::JobsFile && command.built.text.is_some() {
            p.aside { "Add this to a file named " code { "jobs.cronvoy.toml" } ", from which the command-line tool deploys a team's jobs." }
        }
        @if let Some(guard) = &command.built.guard { h3 { "The guard" } div.guard { (copyable("command-guard", guard)) } }
        @if let Some(summary) = &command.built.summary { (facts(summary, state.forms.output)) }
    }
}

fn facts(summary: &Summary, output: Output) -> Markup {
    let applies = |remark: &&String| output != Output::JobsFile || *remark != TWICE_MAKES_TWO;
    html! {
        h3 { "It will run" }
        p #will-run { (summary.sentence) " (" (summary.time_zone) ")" }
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
            ul.lines { @for remark in summary.remarks.iter().filter(applies) { li { (message(remark)) } } }
        }
        @if let Some(command) = &summary.grant { h3 { "Give access" } (copyable("grant", command)) }
        @if let Some(command) = &summary.try_once { h3 { "Try it once" } (copyable("try", command)) }
    }
}
