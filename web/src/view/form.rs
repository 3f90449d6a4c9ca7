//! The command forms, made from the same tables as the CLI's flags.

use cronvoy_core::builder::Builder;
use cronvoy_core::builder::flags::{Flag, Input, Prominence};
use cronvoy_core::job::Field;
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

/// Shown together, in this order.
const OF_RETRIES: [Field; 6] = [
    Field::RetryCount,
    Field::RetryDuration,
    Field::MinBackoff,
    Field::MaxBackoff,
    Field::MaxDoublings,
    Field::Deadline,
];

pub fn title(kind: Builder) -> &'static str {
    KINDS
        .iter()
        .flat_map(|(_, kinds)| *kinds)
        .find(|(known, _)| *known == kind)
        .map_or("Task", |(_, title)| title)
}

/// The first cell has the field's own id.
pub fn cell_id(flag: &Flag, cell: usize) -> String {
    if cell == 0 { id(flag) } else { format!("{}-{cell}", id(flag)) }
}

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
    flag.prominence == Prominence::Rare && flag.input != Input::Repeated && !OF_RETRIES.contains(&flag.field)
}

pub fn link_to(flag: &Flag) -> Markup {
    html! { button.link data-action="go-to" data-value=(id(flag)) { (flag.label) } }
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
    let group = |folded: bool| {
        let flags =
            forms.flags().filter(|flag| is_folded(flag) == folded && !OF_RETRIES.contains(&flag.field));
        html! { div.settings { @for flag in flags { (setting(flag, forms)) } } }
    };
    let retries: Vec<&Flag> = OF_RETRIES.into_iter().filter_map(|field| forms.flag_for(field)).collect();
    // Nothing that shapes the command starts out of sight.
    let is_open = forms.flags().any(|flag| is_folded(flag) && !forms.value(flag).is_empty());
    html! {
        (group(false))
        @if !retries.is_empty() {
            fieldset #retries { legend { "If a run fails" } div.settings { @for flag in retries { (setting(flag, forms)) } } }
        }
        details #more-settings open[is_open] { summary { "More settings" } (group(true)) }
    }
}

fn rows(flag: &Flag, forms: &Forms, described_by: &str) -> Markup {
    let noun = flag.field.row().label;
    html! {
        @for (row, cells) in forms.rows(flag).into_iter().enumerate() {
            div.pair {
                @for (column, part) in ["Name", "Value"].into_iter().enumerate() {
                    @let cell = row * 2 + column;
                    input id=(cell_id(flag, cell)) data-flag=(flag.name) data-cell=(cell) value=(cells[column])
                        aria-label={ (part) " of " (noun) " " (row + 1) } aria-describedby=(described_by)
                        placeholder=(part)
                        autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false";
                }
                button data-action="remove-row" data-flag=(flag.name) data-value=(row) aria-label={ "Remove " (noun) " " (row + 1) } { "×" }
            }
        }
        button.link.add-row data-action="add-row" data-flag=(flag.name) { "Add another " (noun) }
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
                        @for choice in choices { option selected[choice.eq_ignore_ascii_case(value)] { (choice) } }
                    }
                }
                Input::Repeated => (rows(flag, forms, &described_by)),
                Input::Text => {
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
        return match flag.field {
            _ if flag.input == Input::Repeated => String::new(),
            Field::ManualOnly => "The schedule above is then left out".into(),
            _ => flag.help.replace("--time-zone", "a time zone"),
        };
    };
    let default = default.trim_end_matches(']');
    let other = forms.flag(&default.trim_start_matches('-').to_ascii_lowercase());
    format!("{what}. Default: {}", other.map_or(default, |other| other.label))
}
