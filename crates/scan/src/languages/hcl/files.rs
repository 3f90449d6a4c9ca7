//! The Terraform functions that read files, and those that decode what they read.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use base64::Engine;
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

/// The files that Terraform's functions may read.
pub trait Files: Send + Sync {
    /// A file's exact text. `None` if there is no such text, or it is not to be read.
    fn read(&self, path: &Path) -> Option<Arc<Source>>;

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
    let path = folder.root.join(arguments.first()?.known()?);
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

fn render(source: &Arc<Source>, variables: &Tree, budget: &Budget) -> Option<Tree> {
    let template = parser::template_file(source).ok()?;
    let file = File { source: Arc::clone(source), blocks: Vec::new(), attributes: Box::default() };
    let no_locals = Locals::new();
    let mut evaluator = Evaluator::new(budget, Tree::Unknown, &no_locals);
    evaluator.bindings =
        variables.entries().iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
    Some(evaluator.value(&file, &template))
}

pub fn decode_json(text: &Traced, budget: &Budget) -> Option<Tree> {
    serde_json::from_str::<serde::de::IgnoredAny>(text).ok()?;
    only_document(text, budget)
}

pub fn decode_yaml(text: &Traced, budget: &Budget) -> Option<Tree> {
    // A tag changes what its value means.
    (!text.contains("!!")).then_some(())?;
    only_document(&text.part(text.trim_start_matches('\u{feff}')), budget)
}

fn only_document(text: &Traced, budget: &Budget) -> Option<Tree> {
    let mut documents = Vec::new();
    yaml::documents(text, Template::No, typed, budget, |document| documents.push(document)).ok()?;
    documents.pop().filter(|_| documents.is_empty())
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
        _ if NUMBER_LIKE.is_match(&text) => Tree::Unknown,
        _ if is_any_of("true yes y on") => Tree::Atom(text.becomes("true")),
        _ if is_any_of("false no n off") => Tree::Atom(text.becomes("false")),
        _ if is_any_of("null") => Tree::Null,
        _ => text.into(),
    }
}
