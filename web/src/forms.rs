//! What has been typed into the command forms. It lives in memory only, never in the link or in storage.

use cronvoy_core::builder::flags::{Flag, Input, Prominence};
use cronvoy_core::builder::{Builder, Form};
use cronvoy_core::job::Field;

use crate::link::Link;

/// The CLI takes the name without a flag, but in a form it is one more field.
pub static NAME: Flag = Flag {
    name: "name",
    aliases: &[],
    label: "Name",
    help: "The job's name",
    example: "my-job",
    input: Input::Line,
    prominence: Prominence::Required,
    field: Field::Name,
    takes_variables: true,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Command,
    Terraform,
    Upsert,
}

impl Output {
    pub const ALL: [Self; 3] = [Self::Command, Self::Terraform, Self::Upsert];

    pub fn id(self) -> &'static str {
        ["command", "terraform", "upsert"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Command", "Terraform", "Create or update"][self as usize]
    }

    pub fn suits(self, kind: Builder) -> bool {
        self != Self::Upsert || kind.flag("upsert").is_some()
    }
}

pub struct Forms {
    pub kind: Builder,
    pub output: Output,
    /// A switch that is on holds any text.
    typed: Vec<(&'static Flag, String)>,
}

impl Forms {
    pub fn new() -> Self {
        Self { kind: Builder::Http, output: Output::Command, typed: Vec::new() }
    }

    pub fn choose(&mut self, kind: Builder) {
        self.kind = kind;
        if !self.output.suits(kind) {
            self.output = Output::Command;
        }
    }

    /// The form's fields. The schedule and the zone are typed at the top of the page.
    pub fn flags(&self) -> Vec<&'static Flag> {
        let is_shown = |flag: &&Flag| {
            flag.input != Input::File
                && flag.prominence != Prominence::Hidden
                && !matches!(flag.name, "schedule" | "time-zone")
        };
        [&NAME].into_iter().chain(self.kind.settings().filter(is_shown)).collect()
    }

    pub fn flag(&self, name: &str) -> Option<&'static Flag> {
        self.flags().into_iter().find(|flag| flag.name == name)
    }

    /// Where to show a finding: at the first of the field's flags that has a value.
    pub fn flag_for(&self, field: Field) -> Option<&'static Flag> {
        let mut flags = self.flags();
        flags.retain(|flag| flag.field == field && !matches!(field, Field::Schedule | Field::Target));
        flags.iter().find(|flag| !self.value(flag).is_empty()).or(flags.first()).copied()
    }

    pub fn set(&mut self, flag: &'static Flag, value: String) {
        self.typed.retain(|(other, _)| !is_same_setting(flag, other));
        if !value.is_empty() || self.starts_with_example(flag) {
            self.typed.push((flag, value));
        }
    }

    pub fn value(&self, flag: &Flag) -> &str {
        self.typed_value(flag).unwrap_or(if self.starts_with_example(flag) { flag.example } else { "" })
    }

    /// Whether the field still holds the example that it started with.
    pub fn holds_example(&self, flag: &Flag) -> bool {
        self.starts_with_example(flag) && self.typed_value(flag).is_none()
    }

    fn typed_value(&self, flag: &Flag) -> Option<&str> {
        self.typed.iter().find(|(other, _)| is_same_setting(flag, other)).map(|(_, value)| value.as_str())
    }

    /// No command can be printed without these.
    fn starts_with_example(&self, flag: &Flag) -> bool {
        flag.prominence == Prominence::Required
            || matches!(
                (self.kind, flag.name),
                (Builder::PubSub, "message-body") | (Builder::Query | Builder::SchedulerQuery, "sql")
            )
    }

    /// What the CLI would make of the same input.
    pub fn form(&self, link: &Link) -> Form {
        let mut form = Form::new(self.kind, self.value(&NAME));
        form.values.push(("schedule", link.schedule.as_str().into()));
        if !link.zone.is_empty() {
            form.values.push(("time-zone", link.zone.as_str().into()));
        }
        for flag in &self.flags()[1..] {
            let mut add = |value: &str| form.values.push((flag.name, value.into()));
            match (flag.input, self.value(flag)) {
                (_, "") => {}
                (Input::Switch, _) => add(""),
                (Input::Choice(_), choice) => add(&choice.to_ascii_lowercase()),
                (Input::Repeated, text) => text.lines().filter(|line| !line.trim().is_empty()).for_each(add),
                (_, text) => add(text),
            }
        }
        match self.output {
            Output::Command => form,
            Output::Terraform => form.with("as", "terraform"),
            Output::Upsert => form.with("upsert", ""),
        }
    }

    /// Fills the fields from a form that the core proposes.
    pub fn adopt(&mut self, form: &Form) {
        self.choose(form.kind);
        for flag in self.flags() {
            let value = match (flag.input, form.raw(flag.name)) {
                _ if flag.name == NAME.name => form.name.shown(),
                (Input::Switch, Some(_)) => "on",
                (_, value) => value.unwrap_or_default(),
            };
            if value != self.value(flag) {
                self.set(flag, value.into());
            }
        }
    }
}

/// A value follows the visitor from form to form, unless the flag means something else there, as
/// `location` does: a Scheduler region in one, the place of the data in another.
fn is_same_setting(one: &Flag, other: &Flag) -> bool {
    (one.name, one.label, one.example) == (other.name, other.label, other.example)
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn values_follow_the_visitor_only_where_they_mean_the_same() {
        let mut forms = Forms::new();
        let location = |forms: &Forms| forms.value(forms.flag("location").unwrap()).to_owned();
        forms.set(forms.flag("location").unwrap(), "europe-west1".into());
        forms.choose(Builder::Query);
        assert_eq!(location(&forms), "");
        forms.choose(Builder::PubSub);
        assert_eq!(location(&forms), "europe-west1");
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn each_line_of_a_repeated_field_is_one_value() {
        let mut forms = Forms::new();
        forms.set(forms.flag("headers").unwrap(), "A=1\n\n B=2\n".into());
        let form = forms.form(&Link::default());
        let headers: Vec<_> = form.values.iter().filter(|(name, _)| *name == "headers").collect();
        assert_eq!(headers, [&("headers", "A=1".into()), &("headers", " B=2".into())]);
    }
}
