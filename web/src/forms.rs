//! What has been typed into the command forms. It lives in memory only, never in the link or in storage.

use cronvoy_core::builder::flags::{Flag, Input, Prominence};
use cronvoy_core::builder::{Builder, Form, PLACEHOLDERS, list_items};
use cronvoy_core::job::Field;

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

/// Between the names and values of a field that has rows. No one can type it.
const CELL: &str = "\0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Command,
    Terraform,
    JobsFile,
    Upsert,
}

impl Output {
    pub const ALL: [Self; 4] = [Self::Command, Self::Terraform, Self::JobsFile, Self::Upsert];

    pub fn id(self) -> &'static str {
        ["command", "terraform", "jobs", "upsert"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Command", "Terraform", "Jobs file", "Create or update"][self as usize]
    }

    pub fn suits(self, kind: Builder) -> bool {
        self != Self::Upsert || kind.flag("upsert").is_some()
    }
}

/// A setting, and the one form that a value is for, unless it is for every form that has the setting.
type Key = ([&'static str; 3], Option<Builder>);

/// A value follows the visitor from form to form, unless the flag means something else there, as
/// `location` does: a Scheduler region in one, the place of the data in another.
fn setting(flag: &Flag) -> [&'static str; 3] {
    if flag.field == Field::Project { ["project"; 3] } else { [flag.name, flag.label, flag.example] }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forms {
    pub kind: Builder,
    pub output: Output,
    /// A switch that is on holds any text.
    typed: Vec<(Key, String)>,
}

impl Default for Forms {
    fn default() -> Self {
        Self { kind: Builder::Http, output: Output::Command, typed: Vec::new() }
    }
}

impl Forms {
    pub fn choose(&mut self, kind: Builder) {
        self.kind = kind;
        if !self.output.suits(kind) {
            self.output = Output::Command;
        }
    }

    /// The form's fields. What bears on the schedule is chosen at the top of the page.
    pub fn flags(&self) -> impl Iterator<Item = &'static Flag> + use<> {
        let is_shown = |flag: &&Flag| {
            flag.input != Input::File
                && flag.prominence != Prominence::Hidden
                && !matches!(flag.field, Field::Schedule | Field::TimeZone)
        };
        [&NAME].into_iter().chain(self.kind.settings().filter(is_shown))
    }

    pub fn flag(&self, name: &str) -> Option<&'static Flag> {
        self.flags().find(|flag| flag.name == name)
    }

    /// Where to show a finding: at the first of the field's flags that has a value.
    pub fn flag_for(&self, field: Field) -> Option<&'static Flag> {
        let flags = || self.flags().filter(|flag| flag.field == field && field != Field::Target);
        flags().find(|flag| !self.value(flag).is_empty()).or_else(|| flags().next())
    }

    fn get(&self, key: Key) -> Option<&str> {
        self.typed.iter().find(|(other, _)| *other == key).map(|(_, value)| value.as_str())
    }

    fn put(&mut self, key: Key, value: Option<&str>) {
        self.typed.retain(|(other, _)| *other != key);
        self.typed.extend(value.map(|value| (key, value.into())));
    }

    fn key(&self, flag: &Flag) -> Key {
        let own = (setting(flag), Some(self.kind));
        if self.get(own).is_some() { own } else { (setting(flag), None) }
    }

    pub fn value(&self, flag: &Flag) -> &str {
        self.get(self.key(flag)).unwrap_or_default()
    }

    pub fn set(&mut self, flag: &Flag, value: &str) {
        self.put(self.key(flag), Some(value));
    }

    /// Names and values. There is always a row to type in.
    pub fn rows(&self, flag: &Flag) -> Vec<[&str; 2]> {
        let cells: Vec<&str> = self.value(flag).split(CELL).collect();
        cells.chunks(2).map(|row| [row[0], row.get(1).copied().unwrap_or_default()]).collect()
    }

    pub fn edit_rows(&mut self, flag: &Flag, edit: impl FnOnce(&mut Vec<[String; 2]>)) {
        let mut rows = self.rows(flag).into_iter().map(|row| row.map(String::from)).collect();
        edit(&mut rows);
        let cells = rows.concat().join(CELL);
        self.set(flag, if cells == CELL { "" } else { &cells });
    }

    pub fn is_by_hand(&self) -> bool {
        self.flag_for(Field::ManualOnly).is_some_and(|flag| !self.value(flag).is_empty())
    }

    /// Whether the field is empty though no command can do without it, so that its example stands in.
    pub fn lends_example(&self, flag: &Flag) -> bool {
        let is_needed = match (self.kind, flag.name) {
            (Builder::PubSub, "message-body") => {
                self.flag("attributes").is_some_and(|other| self.values(other).is_empty())
            }
            _ => flag.prominence == Prominence::Required || flag.field == Field::Sql,
        };
        is_needed && self.value(flag).is_empty()
    }

    /// What the command line would give a flag, once for each use.
    fn values(&self, flag: &Flag) -> Vec<String> {
        match (flag.input, self.value(flag)) {
            _ if self.lends_example(flag) => vec![flag.example.into()],
            (_, "") => Vec::new(),
            (Input::Switch, _) => vec![String::new()],
            (Input::Repeated, _) => {
                let rows = self.rows(flag).into_iter().filter(|row| !row.concat().trim().is_empty());
                // With its own separator, gcloud's list keeps a comma in a value.
                rows.map(|[name, value]| format!("^{CELL}^{name}={value}")).collect()
            }
            (_, text) => vec![text.into()],
        }
    }

    /// Without its schedule.
    pub fn form(&self) -> Form {
        let mut form = Form::new(self.kind, self.values(&NAME).concat());
        for flag in self.flags().skip(1) {
            form.values.extend(self.values(flag).into_iter().map(|value| (flag.name, value.into())));
        }
        form
    }

    /// Has every field say what a pasted command says.
    pub fn fill(&mut self, form: &Form) {
        self.choose(form.kind);
        self.flags().for_each(|flag| self.set(flag, &as_typed(form, flag)));
    }

    /// Takes what a form of the core's changes, for that one kind of job: the other forms keep what was typed.
    pub fn adopt(&mut self, proposed: &Form) {
        let is_other_kind = proposed.kind != self.kind;
        self.choose(proposed.kind);
        let present = self.form();
        for flag in self.flags() {
            let value = as_typed(proposed, flag);
            // The core does not know this form's own settings. It leaves them out, or guesses.
            let is_unknown =
                value.is_empty() || flag.field == Field::Location || PLACEHOLDERS.contains(&value.as_str());
            if value != as_typed(&present, flag) && !(is_other_kind && is_unknown) {
                self.put((setting(flag), Some(self.kind)), Some(&value));
            }
        }
    }

    /// What would take these forms back to an earlier state.
    pub fn undo_to(&self, earlier: &Self) -> Undo {
        let mut values: Vec<(Key, Option<String>)> = Vec::new();
        for (key, _) in self.typed.iter().chain(&earlier.typed) {
            if self.get(*key) != earlier.get(*key) && values.iter().all(|(seen, _)| seen != key) {
                values.push((*key, earlier.get(*key).map(String::from)));
            }
        }
        let view = Some((earlier.kind, earlier.output)).filter(|view| *view != (self.kind, self.output));
        Undo { values, view }
    }

    /// Applies it, and leaves in it what would reverse that. So what was typed since is not lost either.
    pub fn swap(&mut self, undo: &mut Undo) {
        for (key, value) in &mut undo.values {
            let present = self.get(*key).map(String::from);
            self.put(*key, std::mem::replace(value, present).as_deref());
        }
        if let Some(view) = &mut undo.view {
            (self.kind, self.output) = std::mem::replace(view, (self.kind, self.output));
        }
    }
}

/// The other side of a step: only what it changed.
#[derive(Default)]
pub struct Undo {
    pub values: Vec<(Key, Option<String>)>,
    view: Option<(Builder, Output)>,
}

fn as_typed(form: &Form, flag: &Flag) -> String {
    let mut values =
        form.values.iter().filter(|(name, _)| *name == flag.name).map(|(_, value)| value.shown());
    match flag.input {
        _ if flag.name == NAME.name => form.name.shown().into(),
        Input::Switch => values.next().map_or("", |_| "on").into(),
        Input::Repeated => {
            let pairs = values.flat_map(list_items).map(|pair| pair.split_once('=').unwrap_or(("", pair)));
            pairs.flat_map(|(name, value)| [name, value]).collect::<Vec<_>>().join(CELL)
        }
        _ => values.next_back().unwrap_or_default().into(),
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn values_follow_the_visitor_only_where_they_mean_the_same() {
        let mut forms = Forms::default();
        let value = |forms: &Forms, field| forms.value(forms.flag_for(field).unwrap()).to_owned();
        forms.set(forms.flag("location").unwrap(), "europe-west1");
        forms.set(forms.flag("project").unwrap(), "acme");
        forms.choose(Builder::Query);
        assert_eq!([Field::Location, Field::Project].map(|field| value(&forms, field)), ["", "acme"]);
        forms.choose(Builder::PubSub);
        assert_eq!(value(&forms, Field::Location), "europe-west1");
    }
}
