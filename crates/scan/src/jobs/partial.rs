//! Turns a reader's values into a job's settings, and notes where each was written.

use cronvoy_core::job::{Field, Job, Pair, Secrecy, Setting, Target, Text, Type, Value, secrets};
use cronvoy_core::schedule::{Service, duration, words};

use super::placeholder::is_placeholder;
use super::{Action, Fate, PlacedJob, Problem, Role, Scan, problems};
use crate::text::{Piece, Place, Traced, Tree};

pub struct PartialJob<'a> {
    pub job: Job,
    scan: &'a mut Scan,
    place: Place,
    roles: Vec<(Role, u32)>,
    pieces: Vec<Piece>,
}

impl<'a> PartialJob<'a> {
    pub fn new(scan: &'a mut Scan, place: Place, service: Service, target: Target) -> Self {
        Self {
            job: Job { service, target, ..Job::default() },
            scan,
            place,
            roles: Vec::new(),
            pieces: Vec::new(),
        }
    }

    pub fn report(&mut self, problem: Problem) {
        self.scan.problems.push(Problem { within: Some(self.place.clone()), ..problem });
    }

    /// Findings about `field` will point at `text`.
    pub fn mark(&mut self, field: Field, text: &Traced) {
        self.note(Role::Field(field), text);
    }

    fn note(&mut self, role: Role, text: &Traced) {
        self.pieces.extend_from_slice(text.pieces());
        self.roles.push((role, self.pieces.len() as u32));
    }

    /// Reads a setting as gcloud and bq take it.
    pub fn read(&mut self, field: Field, tree: &Tree) {
        match field.row().holds {
            Type::Pairs => self.read_pairs(field, tree),
            _ => self.read_with(field, tree, |text| field.row().parse(text)),
        }
    }

    /// Reads a duration from a number of seconds with no unit.
    pub fn read_seconds(&mut self, field: Field, tree: &Tree) {
        let seconds = tree.number().and_then(duration::from_seconds);
        self.read_with(field, tree, |_| {
            Ok(seconds.map_or(Value::Unresolved, |seconds| Value::Given(Setting::Duration(seconds))))
        });
    }

    /// Reads a setting that has a syntax of its own. `parse` says why a text is none.
    pub fn read_with(
        &mut self,
        field: Field,
        tree: &Tree,
        parse: impl Fn(&Text) -> Result<Value<Setting>, String>,
    ) {
        let is_required = matches!(field, Field::Name | Field::Uri | Field::Topic)
            || field == Field::Schedule && !self.job.is_transfer();
        let value = match tree.text() {
            None if tree.is_null() => Value::Absent,
            None => Value::Unresolved,
            // Elsewhere the empty string is a way to leave a setting out.
            Some(written) if written.is_empty() && !is_required && field.row().param().is_none() => {
                Value::Absent
            }
            Some(written) => {
                let text = text_of(field, written);
                self.mark(field, written);
                if field.row().secrecy == Secrecy::Address {
                    self.withhold(field, None, written, text.literal().is_none());
                }
                parse(&text).unwrap_or_else(|cause| {
                    written.place().inspect(|place| {
                        self.report(problems::bad_value::problem(field, place.clone(), cause))
                    });
                    Value::Unresolved
                })
            }
        };
        self.job.set(field, value);
    }

    fn read_pairs(&mut self, field: Field, tree: &Tree) {
        let has_own_row =
            |key: &str| field == Field::Params && Target::Transfer.rows().any(|row| row.param() == Some(key));
        let mut pairs = Vec::new();
        for (key, value) in tree.entries().iter().filter(|(key, value)| !value.is_null() && !has_own_row(key))
        {
            if pairs.is_empty() {
                self.mark(field, key);
            }
            let text = value.text().map_or_else(Text::unknown, |written| text_of(field, written));
            value.text().inspect(|written| {
                self.withhold(field, Some(key), written, !tree.is_closed() || text.literal().is_none())
            });
            pairs.push(Pair {
                is_json: field == Field::Params && matches!(value, Tree::Atom(_)),
                ..Pair::new(key, text)
            });
        }
        let is_whole = tree.is_null() || matches!(tree, Tree::Map(map) if !map.open);
        self.job.set(
            field,
            if is_whole {
                (!pairs.is_empty()).then_some(Setting::Pairs(pairs)).into()
            } else {
                Value::Unresolved
            },
        );
    }

    /// Keeps a value's secrets out of quoted lines. Those of a value that `is_lost` to the job are noted too.
    pub fn withhold(&mut self, field: Field, key: Option<&str>, written: &Traced, is_lost: bool) {
        let text = written.to_text();
        for secret in secrets::find(field, key, &text) {
            self.note(Role::Secret, &written.slice(secret.range.clone()));
            if is_lost {
                self.scan.secrets.add(&text, &secret);
            }
        }
    }

    /// Names a setting that has no row. Its value may be anything, so it is not shown either.
    pub fn add_extra(&mut self, name: &str, value: &Tree) {
        value.text().inspect(|written| self.withhold(Field::Params, Some(name), written, true));
        self.job.extras.push(words::quoted(name));
    }

    /// Names each value under `tree` whose path is not `is_read`.
    pub fn add_unread(&mut self, tree: &Tree, path: &str, is_read: &dyn Fn(&str) -> Reading) {
        for (key, value) in tree.entries().iter().filter(|(_, value)| !value.is_null()) {
            let path = if path.is_empty() { key.to_string() } else { format!("{path}.{}", key.as_str()) };
            match (is_read(&path), value) {
                (Reading::Whole, _) => {}
                (Reading::Inside, _) => self.add_unread(value, &path, is_read),
                (Reading::Not, Tree::Map(map)) if !map.entries().is_empty() => {
                    self.add_unread(value, &path, is_read)
                }
                (Reading::Not, _) => self.add_extra(&path, value),
            }
        }
    }

    pub fn finish(self) -> &'a mut PlacedJob {
        let Self { job, scan, place, roles, pieces } = self;
        scan.secrets.add_job(&job);
        scan.jobs.push(PlacedJob {
            job,
            place,
            action: Action::Defines,
            fate: Fate::Stays,
            label: None,
            example: false,
            unclaimed: false,
            inactive: false,
            conditional: false,
            environments: Vec::new(),
            asked: None,
            approximate: false,
            callers: Box::default(),
            builder_findings: None,
            // Copied, not shrunk in place, which would leave a gap in the heap after every job.
            roles: roles.as_slice().into(),
            pieces: pieces.as_slice().into(),
        });
        scan.jobs.last_mut().expect("a job was just added")
    }
}

/// How much of the value at a path a reader has read.
pub enum Reading {
    Whole,
    /// Some of its keys.
    Inside,
    Not,
}

impl Reading {
    /// For a reader that reads just these paths.
    pub fn of<'a>(path: &str, read: impl IntoIterator<Item = &'a str>) -> Self {
        let rests: Vec<&str> = read.into_iter().filter_map(|known| known.strip_prefix(path)).collect();
        match () {
            () if rests.contains(&"") => Self::Whole,
            () if rests.iter().any(|rest| rest.starts_with('.')) => Self::Inside,
            () => Self::Not,
        }
    }
}

/// A schedule keeps a byte that is no character, so that the parser can point at it.
pub fn text_of(field: Field, written: &Traced) -> Text {
    match field {
        _ if is_placeholder(field, written) => Text::unknown(),
        Field::Schedule if written.is_known() => written.as_str().into(),
        _ => written.to_text(),
    }
}
