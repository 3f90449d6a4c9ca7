//! Exported text gets committed, so its secrets become variables.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Secret, Secrets, find_in_job};
use crate::job::formats::Unwritable;
use crate::job::{Body, Field, Job, Part, Secrecy, Setting, Text, Value};

/// A variable that stands for a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name, in capitals.
    pub name: String,
    /// The setting that it was first taken from.
    pub field: Field,
    /// The header's or parameter's name, or what kind of thing it is.
    pub label: String,
    /// It stands inside a JSON string, where the secret's quotes, backslashes and line breaks are escaped.
    pub needs_escaping: bool,
}

/// Gives each secret one variable, wherever it occurs.
pub struct Variables<'a> {
    secrets: &'a Secrets,
    by_value: HashMap<String, Variable>,
    /// How many variables have asked for each name.
    uses: HashMap<String, usize>,
}

impl<'a> Variables<'a> {
    /// `secrets` should hold those of every job that will be written.
    pub fn new(secrets: &'a Secrets) -> Self {
        Self { secrets, by_value: HashMap::new(), uses: HashMap::new() }
    }

    /// Replaces a job's secrets, and gives the variables that it now has in their stead.
    pub fn replace_in(&mut self, job: &mut Job) -> Result<Vec<Variable>, Unwritable> {
        let (original, mut used) = (job.clone(), Vec::new());
        let owner = self.secrets.hide(job.name.shown().unwrap_or_default());
        for row in job.target.rows().filter(|row| row.secrecy != Secrecy::Public) {
            let Value::Given(mut setting) = job.get(row.field) else { continue };
            if let Setting::Body(Body::Binary(bytes)) = &setting
                && self.secrets.occurrences(&String::from_utf8_lossy(bytes)).next().is_some()
            {
                return Err(Unwritable::new(
                    row.field,
                    "its body holds a secret, and is not text that could hold a variable",
                ));
            }
            for (key, text) in setting.texts() {
                let mut found = find_in_job(&original, row.field, key, text);
                let is_literal = |secret: &Secret| {
                    text.parts_in(secret.range.clone())
                        .eq([Part::Literal(&text.shown()[secret.range.clone()])])
                };
                found.extend(self.secrets.occurrences(text.shown()).filter(is_literal));
                let found = apart(found);
                let variables: Vec<Variable> =
                    found.iter().map(|secret| self.variable_for(text, secret, row.field, &owner)).collect();

                let (mut parts, mut done) = (Vec::new(), 0);
                for (secret, variable) in found.iter().zip(&variables) {
                    parts.extend(
                        text.parts_in(done..secret.range.start).chain([Part::Variable(&variable.name)]),
                    );
                    done = secret.range.end;
                }
                *text = parts.into_iter().chain(text.parts_in(done..text.shown().len())).collect();
                used.extend(variables);
            }
            job.set(row.field, Value::Given(setting));
        }
        used.sort_by(|one, other| one.name.cmp(&other.name));
        used.dedup();
        Ok(used)
    }

    fn variable_for(&mut self, text: &Text, secret: &Secret, field: Field, owner: &str) -> Variable {
        let value = &text.shown()[secret.range.clone()];
        let new = || {
            let label = self.secrets.hide(&secret.name);
            let words =
                [owner, &label].into_iter().flat_map(|name| name.split(|c: char| !c.is_ascii_alphanumeric()));
            let mut name =
                words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_ascii_uppercase();
            if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.contains('_') {
                name.insert_str(0, "JOB_");
            }
            // No word is empty, so a doubled underscore cannot clash with another name.
            let uses = self.uses.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
            let name = if *uses == 1 { name } else { format!("{name}__{uses}") };
            Variable { name, field, label, needs_escaping: value.contains(['"', '\\', '\n', '\t']) }
        };
        self.by_value.entry(value.into()).or_insert_with(new).clone()
    }
}

/// In order and without overlaps: a secret inside another goes, and one that overlaps joins it.
fn apart(mut secrets: Vec<Secret>) -> Vec<Secret> {
    secrets.sort_by_key(|secret| (secret.range.start, Reverse(secret.range.end)));
    secrets.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        earlier.range.end = earlier.range.end.max(if overlaps { later.range.end } else { 0 });
        overlaps
    });
    secrets
}
