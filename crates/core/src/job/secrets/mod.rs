//! The one policy on secrets that every output follows. A query value, header value, attribute, parameter,
//! crontab variable, user-info or random-looking path segment is a secret unless it is plainly harmless, and
//! so is a credential in free text. A value that is withheld once is withheld wherever else it occurs.

mod find;
mod harmless;
mod variables;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
pub use harmless::names_credential;
pub use variables::{Variable, Variables};

use super::{Body, Field, Job, Part, Secrecy, Setting, Text, Value};

/// Shorter values occur everywhere by chance, so they are withheld only where they were found.
const SHORTEST_SPREAD: usize = 4;
/// Below this, a value counts elsewhere only as a whole word.
const SHORTEST_INSIDE_WORD: usize = 8;

/// A part of a value that must not be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Secret {
    /// Where it is in [`Text::shown`].
    pub range: Range<usize>,
    /// Its header's or parameter's name, or what kind of thing it is.
    pub name: String,
}

/// The secrets in a setting's text, which may overlap. `key` is the name of a pair.
pub fn find(field: Field, key: Option<&str>, text: &Text) -> Vec<Secret> {
    let shown = text.shown();
    let finds = match (field.row().secrecy, field) {
        (Secrecy::Public | Secrecy::Name, _) => Vec::new(),
        (Secrecy::Address, _) => find::in_address(shown),
        (Secrecy::Pairs, _) => find::in_pair(key.unwrap_or_default(), shown),
        (_, Field::Sql) => find::in_sql(shown),
        (_, Field::Command) => find::in_command(shown),
        (Secrecy::Prose | Secrecy::Payload, _) => find::in_prose(shown),
    };
    let mut secrets = Vec::new();
    for (name, piece) in finds.into_iter().filter(|(_, piece)| !piece.is_empty()) {
        for part in text.parts_in(text.range_of(piece)) {
            // Beside a hole, words such as `Bearer` are no part of the secret.
            if let Part::Literal(literal) = part
                && (literal.len() == piece.len() || !harmless::is_wordy(literal))
            {
                secrets.push(Secret { range: text.range_of(literal), name: name.into() });
            }
        }
    }
    secrets
}

/// The values that are withheld from an output.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// Each value, and what it is called.
    names: BTreeMap<String, String>,
    matcher: OnceLock<Option<AhoCorasick>>,
}

impl Secrets {
    /// Withholds a secret that [`find`] gave for this text, also as it reads once decoded or put in JSON.
    pub fn add(&mut self, text: &Text, secret: &Secret) {
        let value = &text.shown()[secret.range.clone()];
        let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
        let json = Text::from(value).to_json();
        for spelling in [value, &decoded, &json.shown()[1..json.shown().len() - 1]] {
            if spelling.len() >= SHORTEST_SPREAD && !self.names.contains_key(spelling) {
                self.names.insert(spelling.into(), secret.name.clone());
                self.matcher.take();
            }
        }
    }

    /// Withholds every secret of a job.
    pub fn add_job(&mut self, job: &Job) {
        for row in job.target.rows().filter(|row| !matches!(row.secrecy, Secrecy::Public | Secrecy::Name)) {
            let mut setting = match job.get(row.field) {
                Value::Given(Setting::Body(Body::Binary(bytes))) => {
                    Setting::Text((*String::from_utf8_lossy(&bytes)).into())
                }
                Value::Given(setting) => setting,
                _ => continue,
            };
            for (key, text) in setting.texts() {
                find_in_job(job, row.field, key, text).iter().for_each(|secret| self.add(text, secret));
            }
        }
    }

    /// Withholds all that another set does.
    pub fn absorb(&mut self, other: Self) {
        self.names.extend(other.names);
        self.matcher.take();
    }

    /// Where withheld values occur in a text.
    fn occurrences<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Secret> + 'a {
        let build =
            || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(self.names.keys()).ok();
        let matcher = self.matcher.get_or_init(|| if self.names.is_empty() { None } else { build() });
        let stands_alone = move |range: &Range<usize>| {
            !text[..range.start].ends_with(char::is_alphanumeric)
                && !text[range.end..].starts_with(char::is_alphanumeric)
        };
        let ranges =
            matcher.iter().flat_map(move |matcher| matcher.find_iter(text)).map(|found| found.range());
        let ranges = ranges.filter(move |range| range.len() >= SHORTEST_INSIDE_WORD || stands_alone(range));
        ranges.map(|range| Secret { name: self.names[&text[range.clone()]].clone(), range })
    }

    /// Stars out the withheld values in any text. Every byte keeps its offset.
    pub fn hide(&self, text: &str) -> String {
        starred(text, self.occurrences(text))
    }

    /// The same for a setting's text, whose own secrets are starred out too.
    pub fn hide_in(&self, field: Field, text: &str) -> String {
        starred(text, self.occurrences(text).chain(find(field, None, &text.into())))
    }
}

/// Words that a job's own name or project spells out are no secret, unless they are called one.
fn find_in_job(job: &Job, field: Field, key: Option<&str>, text: &Text) -> Vec<Secret> {
    let is_public = |secret: &Secret| {
        let value = &text.shown()[secret.range.clone()];
        let is_spelled_out =
            [&job.name, &job.project].iter().any(|name| name.text().is_some_and(|name| name.contains(value)));
        is_spelled_out && harmless::is_wordy(value) && !names_credential(&secret.name)
    };
    find(field, key, text).into_iter().filter(|secret| !is_public(secret)).collect()
}

fn starred(text: &str, secrets: impl Iterator<Item = Secret>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    secrets.for_each(|secret| bytes[secret.range].fill(b'*'));
    String::from_utf8_lossy(&bytes).into_owned()
}
