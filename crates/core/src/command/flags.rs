//! One setting of a builder. The command line's flags and the page's forms are both made from these.

use crate::job::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Line,
    /// May have several lines.
    Text,
    /// May be given several times.
    Repeated,
    Switch,
    Choice(&'static [&'static str]),
    /// A path, whose contents go in [`Form::file`](super::Form::file).
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    Required,
    Usual,
    Rare,
    /// Taken only in order to say why it cannot be had.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    /// As gcloud or bq spell it, with hyphens.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub label: &'static str,
    pub help: &'static str,
    pub example: &'static str,
    pub input: Input,
    pub prominence: Prominence,
    /// Where findings about it point.
    pub field: Field,
    /// Whether `--vars` keeps a `$NAME` in it.
    pub takes_variables: bool,
}

pub(super) const fn flag(
    name: &'static str,
    field: Field,
    label: &'static str,
    example: &'static str,
    help: &'static str,
) -> Flag {
    let (input, prominence) = (Input::Line, Prominence::Rare);
    Flag { name, aliases: &[], label, help, example, input, prominence, field, takes_variables: false }
}

pub(super) const fn switch(
    name: &'static str,
    field: Field,
    label: &'static str,
    help: &'static str,
) -> Flag {
    flag(name, field, label, "", help).input(Input::Switch)
}

impl Flag {
    pub(super) const fn input(self, input: Input) -> Self {
        Self { input, ..self }
    }

    pub(super) const fn required(self) -> Self {
        Self { prominence: Prominence::Required, ..self }
    }

    pub(super) const fn usual(self) -> Self {
        Self { prominence: Prominence::Usual, ..self }
    }

    pub(super) const fn hidden(self) -> Self {
        Self { prominence: Prominence::Hidden, ..self }
    }

    pub(super) const fn variables(self) -> Self {
        Self { takes_variables: true, ..self }
    }

    pub(super) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(super) const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }
}
