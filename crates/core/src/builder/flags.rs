//! One setting of a builder. The command line's flags and the page's forms are both made from these.

use crate::job::{Field, Target, Type};

/// How a value is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// One line.
    Line,
    /// May have several lines.
    Text,
    /// May be given several times.
    Repeated,
    /// On, with an empty value, or left out.
    Switch,
    /// One of some words.
    Choice(&'static [&'static str]),
    /// A path, whose contents go in [`Form::file`](super::Form::file).
    File,
}

/// How far forward a front end puts a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// There is no command without it.
    Required,
    /// Shown at once.
    Usual,
    /// Folded away.
    Rare,
    /// Taken only in order to say why it cannot be had.
    Hidden,
}

/// A flag of the command line, which is also a field of the page's form.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    /// As gcloud or bq spell it, with hyphens.
    pub name: &'static str,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// The field's label.
    pub label: &'static str,
    /// One line about it.
    pub help: &'static str,
    /// A valid value.
    pub example: &'static str,
    /// How it is entered.
    pub input: Input,
    /// How far forward it goes.
    pub prominence: Prominence,
    /// Where findings about it point.
    pub field: Field,
    /// Whether `--vars` keeps a `$NAME` in it.
    pub takes_variables: bool,
}

/// A flag that is the builder's own. `offer` is a label, an example and the help.
pub(super) const fn flag(
    name: &'static str,
    field: Field,
    [label, example, help]: [&'static str; 3],
) -> Flag {
    let (input, prominence) =
        (if example.is_empty() { Input::Switch } else { Input::Line }, Prominence::Rare);
    Flag { name, aliases: &[], label, help, example, input, prominence, field, takes_variables: false }
}

impl Flag {
    /// The flag that a setting's row offers for a target. The tables are built once, so they may leak.
    pub(super) fn of(field: Field, target: Target) -> Option<Self> {
        let row = field.row();
        let name = Some(row.spelling(target).flag).filter(|name| !name.is_empty())?.replace('_', "-");
        let flag = flag(name.leak(), field, row.offer?);
        Some(match row.holds {
            Type::Keyword(words) => flag.input(Input::Choice(
                words.iter().map(|word| &*word.to_ascii_lowercase().leak()).collect::<Vec<_>>().leak(),
            )),
            Type::Body => flag.input(Input::Text),
            Type::Pairs => flag.input(Input::Repeated),
            _ => flag,
        })
    }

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
