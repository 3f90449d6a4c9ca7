//! Turns a reader's values into a job's settings, and notes where each was written.

use std::time::Duration;

use cronvoy_core::duration;
use cronvoy_core::job::{Field, Job, Pairs, Value};
use cronvoy_core::rules::job::literal_credential::is_credential_header;

use crate::data::Data;
use crate::found::{Found, Problem, Role, Scan};
use crate::placeholder::is_placeholder;
use crate::rules;
use crate::source::Place;
use crate::text::{Piece, Text};

pub struct Draft<'a> {
    scan: &'a mut Scan,
    place: Place,
    roles: Vec<(Role, u32)>,
    pieces: Vec<Piece>,
}

/// Reads a duration, or says why the text is none.
pub type DurationSyntax = fn(&str) -> Result<Duration, String>;

impl<'a> Draft<'a> {
    pub fn new(scan: &'a mut Scan, place: Place) -> Self {
        Self { scan, place, roles: Vec::new(), pieces: Vec::new() }
    }

    pub fn report(&mut self, problem: Problem) {
        self.scan.problems.push(Problem { within: Some(self.place.clone()), ..problem });
    }

    /// Findings about `field` will point at `text`.
    pub fn mark(&mut self, field: Field, text: &Text) {
        self.note(Role::Field(field), text);
    }

    fn note(&mut self, role: Role, text: &Text) {
        self.pieces.extend_from_slice(text.pieces());
        self.roles.push((role, self.pieces.len() as u32));
    }

    pub fn text(&mut self, field: Field, data: &Data) -> Value<String> {
        if let Some(text) = data.text() {
            self.mark(field, text);
        }
        setting(field, data)
    }

    /// Like `text`, where the empty string means that the setting is left out.
    pub fn optional(&mut self, field: Field, data: &Data) -> Value<String> {
        if data.known() == Some("") { Value::Absent } else { self.text(field, data) }
    }

    pub fn bytes(&mut self, field: Field, data: &Data) -> Value<Vec<u8>> {
        self.optional(field, data).map(String::into_bytes)
    }

    pub fn flag(&mut self, field: Field, data: &Data) -> Value<bool> {
        self.optional(field, data).and_then(|_| data.truth().map_or(Value::Unresolved, Value::Known))
    }

    pub fn count(&mut self, field: Field, data: &Data) -> Value<i64> {
        self.parsed(field, data, |text| {
            text.trim().parse().map_err(|_| format!("`{text}` is not a whole number"))
        })
    }

    pub fn duration(&mut self, field: Field, data: &Data, syntax: DurationSyntax) -> Value<Duration> {
        self.parsed(field, data, syntax)
    }

    /// A number of seconds with no unit.
    pub fn seconds(&mut self, field: Field, data: &Data) -> Value<Duration> {
        self.optional(field, data).and_then(|_| {
            data.number().and_then(duration::from_seconds).map_or(Value::Unresolved, Value::Known)
        })
    }

    pub fn parsed<T>(
        &mut self,
        field: Field,
        data: &Data,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Value<T> {
        self.optional(field, data).and_then(|text| match parse(&text) {
            Ok(value) => Value::Known(value),
            Err(cause) => {
                if let Some(place) = data.text().and_then(Text::place) {
                    self.report(rules::bad_value::problem(field, place, cause));
                }
                Value::Unresolved
            }
        })
    }

    pub fn pairs(&mut self, field: Field, data: &Data) -> Pairs {
        if let Some((key, _)) = data.entries().first() {
            self.mark(field, key);
        }
        let private = data.entries().iter().filter(|(key, _)| !is_harmless(field, key));
        private.filter_map(|(_, value)| value.text()).for_each(|value| self.note(Role::Private, value));
        match data {
            Data::Null => Value::Absent,
            Data::Map(map) if !map.open => {
                let set = map.entries().iter().filter(|(_, value)| !value.is_null());
                Value::Known(set.map(|(key, value)| (key.to_string(), setting(field, value))).collect())
            }
            _ => Value::Unresolved,
        }
    }

    /// A transfer's parameters, of which four have fields of their own.
    pub fn params(&mut self, data: &Data) -> Pairs {
        let mut params = self.pairs(Field::Params, data);
        let own_fields = [
            ("query", Field::Sql),
            ("destination_table_name_template", Field::Table),
            ("write_disposition", Field::WriteMode),
            ("partitioning_field", Field::Partitioning),
        ];
        for (key, field) in own_fields {
            let value = self.text(field, data.get(key));
            if let Value::Known(pairs) = &mut params
                && let Some(pair) = pairs.iter_mut().find(|(name, _)| name == key)
            {
                pair.1 = value;
            }
        }
        params
    }

    pub fn finish(self, job: Job) -> &'a mut Found {
        let Self { scan, place, roles, pieces } = self;
        scan.jobs.push(Found {
            job,
            place,
            label: None,
            example: false,
            update: false,
            keeps_schedule: false,
            inactive: false,
            conditional: false,
            may_share_schedule: false,
            environment: None,
            callers: Box::default(),
            extras: Vec::new(),
            // Copied, not shrunk in place, which would leave a gap in the heap after every job.
            roles: roles.as_slice().into(),
            pieces: pieces.as_slice().into(),
        });
        scan.jobs.last_mut().expect("a job was just added")
    }
}

/// Whether a header's or a parameter's value may be shown.
fn is_harmless(field: Field, key: &str) -> bool {
    match field {
        Field::Params => !is_credential_header(key),
        _ => key.eq_ignore_ascii_case("content-type"),
    }
}

fn setting(field: Field, data: &Data) -> Value<String> {
    match data.known() {
        Some(text) if !is_placeholder(field, text) => text.into(),
        _ if data.is_null() => Value::Absent,
        _ => Value::Unresolved,
    }
}

/// Splits `projects/P/locations/L/jobs/NAME` into the job's three settings.
pub fn split_full_name(job: &mut Job) {
    let Some(name) = job.name.text().map(str::to_owned) else { return };
    if let ["projects", project, "locations", location, "jobs", id] = name.split('/').collect::<Vec<_>>()[..]
    {
        (job.project, job.location, job.name) = (project.into(), location.into(), id.into());
    }
}
