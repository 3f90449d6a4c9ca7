//! Markup from the core's reports. `maud` escapes every value, so what people type stays text.

pub mod command;
pub mod editor;
pub mod findings;
pub mod form;
pub mod pictures;
pub mod report;
mod timeline;

use cronvoy_core::schedule::Service;
use cronvoy_core::schedule::words::capitalized;
use maud::{Markup, html};

use crate::examples::GROUPS;

pub fn service_options() -> Markup {
    html! { @for service in Service::ALL { option value=(service.id()) { (service.to_string()) } } }
}

pub fn examples() -> Markup {
    html! {
        @for (title, examples) in GROUPS {
            div {
                h3 { (title) }
                @for (schedule, remark) in examples {
                    button data-action="schedule" data-value=(schedule) { code { (schedule) } small { (remark) } }
                }
            }
        }
    }
}

/// One of the core's messages, with its `quoted` parts set as code.
fn prose(text: &str) -> Markup {
    let text = capitalized(text);
    // An odd backtick is the visitor's own, and there is no telling which.
    let is_paired = text.bytes().filter(|byte| *byte == b'`').count() % 2 == 0;
    html! {
        @if is_paired {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        } @else { (text) }
    }
}

/// A line of code beside its copy button.
fn copyable(text: &str) -> Markup {
    html! {
        div.copyable {
            code { (text) }
            button.copy data-action="copy" data-value=(text) aria-label={ "Copy " (text) } { span { "Copy" } }
        }
    }
}

fn lines(lines: &[String]) -> Markup {
    html! { @if !lines.is_empty() { ul.lines { @for line in lines { li { (prose(line)) } } } } }
}
