//! Markup from the core's reports. `maud` escapes every value, so what people type stays text.

pub mod answer;
pub mod command;
pub mod editor;
pub mod findings;
pub mod form;
pub mod pictures;
pub mod report;
mod timeline;

use cronvoy_core::builder::Builder;
use cronvoy_core::schedule::Service;
use cronvoy_core::schedule::words::capitalized;
use maud::{Markup, html};

use crate::answer::Offer;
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
                    button data-action="example" data-value=(schedule) { code { (schedule) } small { (remark) } }
                }
            }
        }
    }
}

/// A message, with its `quoted` parts set as code.
fn prose(text: &str) -> Markup {
    with_quotes(text, |part| html! { code { (part) } })
}

fn with_quotes(text: &str, quoted: impl Fn(&str) -> Markup) -> Markup {
    let text = capitalized(text);
    // An odd backtick is the visitor's own, and there is no telling which.
    let is_paired = text.bytes().filter(|byte| *byte == b'`').count() % 2 == 0;
    html! {
        @if is_paired {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 1 { (quoted(part)) } @else { (part) }
            }
        } @else { (text) }
    }
}

/// One of the core's messages. Where it names a flag or a builder, the page has a field or a form.
fn message(text: &str) -> Markup {
    with_quotes(text, |part| {
        let kind =
            Builder::ALL.into_iter().find(|kind| part.strip_prefix("cronvoy ") == Some(kind.subcommand()));
        let name = part.strip_prefix("--").unwrap_or_default().replace('_', "-");
        match (kind, Builder::ALL.into_iter().find_map(|kind| kind.flag(&name))) {
            (Some(kind), _) => html! { "the “" (form::title(kind)) "” form" },
            (_, Some(flag)) => html! { "“" (flag.label) "”" },
            _ => html! { code { (part) } },
        }
    })
}

/// Code beside its copy button.
fn copyable(id: &str, text: &str) -> Markup {
    html! {
        div.copyable {
            code { (text) }
            button.copy id={ "copy-" (id) } data-action="copy" data-value=(text) aria-label={ "Copy " (text.lines().next().unwrap_or_default()) } {
                span { "Copy" }
            }
        }
    }
}

/// An offer is known by its title.
fn fix_button(offer: &Offer) -> Markup {
    html! {
        button.fix data-action="offer" data-value=(offer.title) {
            (prose(&offer.title))
            @if !offer.promise.is_empty() { " " small { (prose(&offer.promise)) } }
        }
    }
}

fn lines(lines: &[String]) -> Markup {
    html! { @if !lines.is_empty() { ul.lines { @for line in lines { li { (prose(line)) } } } } }
}
