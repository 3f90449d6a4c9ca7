//! The Terraform functions that read files, and those that decode what they read.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use base64::Engine;
use chrono::NaiveDate;
use cronvoy_core::job::secrets::names_credential;
use regex::Regex;

use super::evaluate::{Evaluator, Locals};
use super::operators::number;
use super::syntax::File;
use super::{parser, types};
use crate::languages::yaml::{self, Template};
use crate::text::limits::Budget;
use crate::text::{Place, Quoting, Source, Traced, Tree};

/// Dates and the many ways to write a number, which Terraform reads by rules of its own.
static NUMBER_LIKE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^([-+.]?\.?[0-9][0-9a-fox_.+-]*|[0-9]{4}-[0-9]+-[0-9]+[ t].*|[-+]?\.(inf|nan))$")
        .expect("a valid pattern")
});

/// The files that Terraform's functions, or a jobs file, may read.
pub trait Files: Send + Sync {
    /// A file's exact text. `None` if there is no such text, or it is not to be read.
    fn read(&self, path: &Path) -> Option<Arc<Source>>;

    /// A file's bytes, or why they cannot be had.
    fn bytes(&self, path: &Path) -> Result<Vec<u8>, String>;

    /// The files under a folder that match a glob, by their paths from there. `None` if that is not known.
    fn list(&self, folder: &Path, pattern: &str) -> Option<Vec<String>>;
}

/// Where relative paths start from, and what they lead to.
#[derive(Clone, Copy)]
pub struct Folder<'a> {
    pub root: &'a Path,
    pub files: &'a dyn Files,
}

pub fn call(
    name: &str,
    arguments: &[Tree],
    folder: Folder<'_>,
    place: &Place,
    budget: &Budget,
) -> Option<Tree> {
    let written = arguments.first()?.known().filter(|path| !may_hold_secrets(path))?;
    let path = folder.root.join(written);
    let source = || folder.files.read(&path).filter(|source| budget.spend(source.text.len()));
    Some(match (name, &arguments[1..]) {
        ("file", []) => {
            source().map(|source| Traced::at(&source, 0..source.text.len(), Quoting::Open))?.into()
        }
        ("filebase64", []) => {
            let source = source()?;
            let encoded = base64::engine::general_purpose::STANDARD.encode(&source.text);
            Traced::derived(encoded, Some(Place::new(&source, 0..source.text.len()))).into()
        }
        ("templatefile", [variables]) => render(&source()?, variables, budget)?,
        ("fileset", [pattern]) => {
            let names = folder
                .files
                .list(&path, pattern.known()?)
                .filter(|names| budget.spend(names.len() * size_of::<Tree>()))?;
            let name = |name: String| Traced::derived(name, Some(place.clone())).into();
            types::set(&names.into_iter().map(name).collect::<Vec<_>>())
        }
        _ => return None,
    })
}

/// A job's settings are shown in logs, and a name is all that says what such a file holds.
fn may_hold_secrets(path: &str) -> bool {
    let (stem, extension) = path.rsplit('/').next().unwrap_or(path).rsplit_once('.').unwrap_or((path, ""));
    let is_code = ["sql", "tftpl", "tpl", "tmpl"].contains(&extension);
    !is_code
        && (path.to_lowercase().contains("secret")
            || names_credential(stem)
            || ["pem", "key", "env"].contains(&extension))
}

/// A value under a name such as `db_password` is not followed, since a job may put it under any other.
fn without_credentials(value: &Tree) -> Tree {
    let entry = |(key, value): &(Traced, Tree)| match value {
        Tree::Text(_) if names_credential(key) => (key.clone(), Tree::Unknown),
        _ => (key.clone(), without_credentials(value)),
    };
    match value {
        Tree::Map(map) => Tree::map(map.entries().iter().map(entry).collect(), map.open),
        Tree::List(items) => Tree::list(items.iter().map(without_credentials)),
        _ => value.clone(),
    }
}

fn render(source: &Arc<Source>, variables: &Tree, budget: &Budget) -> Option<Tree> {
    let template = parser::template_file(source).ok()?;
    let file = File { source: Arc::clone(source), blocks: Vec::new(), attributes: Box::default() };
    let no_locals = Locals::new();
    let mut evaluator = Evaluator::new(budget, Tree::Unknown, &no_locals);
    evaluator.bindings =
        variables.entries().iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
    Some(evaluator.value(&file, &template))
}

/// Where a text stops being JSON or YAML, and why.
pub type Fault = (Place, &'static str, String);

/// `jsondecode` or `yamldecode`.
pub fn decode(name: &str, text: &Traced, budget: &Budget) -> Result<Tree, Option<Fault>> {
    let fault = |at: usize, language, cause: String| {
        Some((text.place_of(at..at).filter(|_| text.is_known())?, language, cause))
    };
    let is_json = name == "jsondecode";
    if is_json && let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) {
        let line_start = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        return Err(fault(line_start, "JSON", error.to_string()));
    }
    // A tag changes what its value means.
    if !is_json && text.contains("!!") || !budget.spend(text.weight()) {
        return Err(None);
    }
    let (body, mut documents) = (text.trim_start_matches('\u{feff}'), Vec::new());
    let parsed =
        yaml::documents(&text.part(body), Template::No, typed, budget, |document| documents.push(document));
    match (parsed, &documents[..]) {
        (Ok(_), [only]) => Ok(without_credentials(only)),
        (Err(error), _) if !is_json => Err(fault(text.len() - body.len() + error.at, "YAML", error.cause)),
        _ => Err(None),
    }
}

/// What a value without quotes is to Terraform, which follows YAML 1.1.
fn typed(text: Traced) -> Tree {
    let is_any_of = |words: &str| {
        let is_usual_case =
            text.chars().skip(1).all(char::is_lowercase) || text.chars().all(char::is_uppercase);
        is_usual_case && words.split(' ').any(|word| word.eq_ignore_ascii_case(&text))
    };
    let digits = text.trim_start_matches('-');
    let is_decimal = serde_json::from_str::<f64>(digits).is_ok();
    match number(&Tree::Atom(text.clone())) {
        Some(number) if is_decimal => Tree::Atom(text.becomes(number.to_string())),
        _ if text.len() == 10 && text.parse::<NaiveDate>().is_ok() => {
            text.becomes(format!("{}T00:00:00Z", &*text)).into()
        }
        _ if NUMBER_LIKE.is_match(&text) => Tree::Unknown,
        _ if is_any_of("true yes y on") => Tree::Atom(text.becomes("true")),
        _ if is_any_of("false no n off") => Tree::Atom(text.becomes("false")),
        _ if is_any_of("null") => Tree::Null,
        _ => text.into(),
    }
}
