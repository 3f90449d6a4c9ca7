//! The command forms, made from the same tables as the CLI's flags.

use cronvoy_core::builder::Builder;
use cronvoy_core::builder::flags::{Flag, Input, Prominence};
use maud::{Markup, html};

use crate::forms::{Forms, Output};

/// A task runs once, so it has no place on a page about a schedule.
const KINDS: [(&str, &[(Builder, &str)]); 2] = [
    (
        "Cloud Scheduler",
        &[
            (Builder::Http, "HTTP"),
            (Builder::PubSub, "Pub/Sub"),
            (Builder::AppEngine, "App Engine"),
            (Builder::RunJob, "Cloud Run job"),
            (Builder::Workflow, "Workflow"),
            (Builder::SchedulerQuery, "BigQuery job"),
        ],
    ),
    ("BigQuery", &[(Builder::Query, "Scheduled query"), (Builder::Copy, "Dataset copy")]),
];

pub fn id(flag: &Flag) -> String {
    format!("flag-{}", flag.name)
}

pub fn findings_id(flag: &Flag) -> String {
    format!("findings-{}", flag.name)
}

pub fn kind_id(kind: Builder) -> String {
    format!("kind-{}", kind as usize)
}

pub fn output_id(output: Output) -> String {
    format!("output-{}", output.id())
}

pub fn is_folded(flag: &Flag) -> bool {
    flag.prominence == Prominence::Rare
}

pub fn link_to(flag: &Flag) -> Markup {
    html! { button.link data-action="setting" data-name=(flag.name) { (flag.label) } }
}

pub fn kinds() -> Markup {
    html! {
        @for (service, kinds) in KINDS {
            fieldset {
                legend { (service) }
                @for (kind, title) in kinds {
                    label {
                        input type="radio" name="kind" id=(kind_id(*kind)) value=(kind.subcommand());
                        (title)
                    }
                }
            }
        }
    }
}

pub fn outputs(forms: &Forms) -> Markup {
    html! {
        @for output in Output::ALL.into_iter().filter(|output| output.suits(forms.kind)) {
            label {
                input type="radio" name="output" id=(output_id(output)) value=(output.id())
                    checked[output == forms.output];
                (output.title())
            }
        }
    }
}

pub fn settings(forms: &Forms) -> Markup {
    let flags = forms.flags();
    let group = |folded: bool| {
        html! { div.settings { @for flag in &flags { @if is_folded(flag) == folded { (setting(flag, forms)) } } } }
    };
    // Nothing that shapes the command starts out of sight.
    let is_open = flags.iter().any(|flag| is_folded(flag) && !forms.value(flag).is_empty());
    html! {
        (group(false))
        details #more-settings open[is_open] { summary { "More settings" } (group(true)) }
    }
}

fn setting(flag: &Flag, forms: &Forms) -> Markup {
    let (id, value) = (id(flag), forms.value(flag));
    let described_by = format!("help-{} {}", flag.name, findings_id(flag));
    let is_wide = matches!(flag.input, Input::Text | Input::Repeated) || flag.example.len() > 20;
    let is_required = flag.prominence == Prominence::Required;
    let placeholder = format!("e.g. {}", flag.example);
    html! {
        div.setting.wide[is_wide].switch[flag.input == Input::Switch] {
            label for=(id) { (flag.label) }
            @match flag.input {
                Input::Switch => {
                    input type="checkbox" id=(id) data-flag=(flag.name) aria-describedby=(described_by)
                        autocomplete="off" checked[!value.is_empty()];
                }
                Input::Choice(choices) => {
                    select id=(id) data-flag=(flag.name) aria-describedby=(described_by) autocomplete="off" {
                        option value="" { "Not set" }
                        @for choice in choices { option selected[*choice == value] { (choice) } }
                    }
                }
                Input::Text | Input::Repeated => {
                    textarea id=(id) data-flag=(flag.name) aria-describedby=(described_by) placeholder=(placeholder)
                        rows="2" autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false" {
                        // The HTML parser drops a first line break, which must not be the visitor's.
                        "\n" (value)
                    }
                }
                Input::Line | Input::File => {
                    input id=(id) data-flag=(flag.name) aria-describedby=(described_by) placeholder=(placeholder)
                        value=(value) required[is_required]
                        autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false";
                }
            }
            small id={ "help-" (flag.name) } { (help(flag, forms)) }
            div id=(findings_id(flag)) {}
        }
    }
}

/// The flag's help in the form's terms: fields have labels, not flags.
fn help(flag: &Flag, forms: &Forms) -> String {
    let Some((what, default)) = flag.help.split_once(" [default: ") else {
        return flag.help.replace("--time-zone", "a time zone").replace("given one by one", "one a line");
    };
    let default = default.trim_end_matches(']');
    let other = forms.flag(&default.trim_start_matches('-').to_ascii_lowercase());
    format!("{what}. Default: {}", other.map_or(default, |other| other.label))
}
