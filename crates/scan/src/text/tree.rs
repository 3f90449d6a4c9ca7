//! The values that Terraform, YAML, code and command-line flags all evaluate to.

use std::rc::Rc;

use super::limits::Budget;
use super::{Place, Traced};

#[derive(Clone, Debug, Default)]
pub enum Tree {
    #[default]
    Unknown,
    Null,
    Text(Traced),
    /// A number or a boolean, as its text.
    Atom(Traced),
    List(Rc<[Tree]>),
    /// A set of Terraform's.
    Set(Rc<[Tree]>),
    Map(Map),
}

#[derive(Clone, Debug)]
pub struct Map {
    /// Sorted by key.
    entries: Rc<[(Traced, Tree)]>,
    /// It may have more keys than can be seen.
    pub open: bool,
    /// It is Terraform's `map(string)`, and not an object that happens to hold strings.
    pub is_of_strings: bool,
}

impl Map {
    pub fn entries(&self) -> &[(Traced, Tree)] {
        &self.entries
    }

    pub fn entry(&self, key: &str) -> Option<&(Traced, Tree)> {
        let index = self.entries.binary_search_by(|(name, _)| name.as_str().cmp(key));
        index.ok().map(|index| &self.entries[index])
    }
}

impl From<Traced> for Tree {
    fn from(text: Traced) -> Self {
        Self::Text(text)
    }
}

impl Tree {
    /// Of two entries with one key the later wins. A key that is not known makes the map open.
    pub fn map(mut entries: Vec<(Traced, Self)>, open: bool) -> Self {
        let given = entries.len();
        entries.retain(|(key, _)| key.is_known());
        let open = open || entries.len() < given;
        entries.reverse();
        entries.sort_by(|a, b| a.0.as_str().cmp(&b.0));
        entries.dedup_by(|a, b| a.0.as_str() == b.0.as_str());
        Self::Map(Map { entries: entries.into(), open, is_of_strings: false })
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect())
    }

    /// A number or boolean that the text at `place` computes.
    pub fn atom(value: impl ToString, place: &Place) -> Self {
        Self::Atom(Traced::derived(value.to_string(), Some(place.clone())))
    }

    pub fn get(&self, key: &str) -> &Self {
        match self {
            Self::Map(map) => match map.entry(key) {
                Some((_, value)) => value,
                None if map.open => &Self::Unknown,
                None => &Self::Null,
            },
            Self::Null => &Self::Null,
            _ => &Self::Unknown,
        }
    }

    /// The value at a path with dots between its keys.
    pub fn at(&self, path: &str) -> &Self {
        path.split('.').fold(self, Self::get)
    }

    /// The same value, with each text in it marked as having come through a reference.
    pub fn through(&self, name: &Place) -> Self {
        match self {
            Self::Text(text) => Self::Text(text.clone().through(name)),
            Self::Atom(text) => Self::Atom(text.clone().through(name)),
            Self::List(items) => Self::list(items.iter().map(|item| item.through(name))),
            Self::Map(map) => Self::Map(Map {
                entries: map.entries.iter().map(|(key, value)| (key.clone(), value.through(name))).collect(),
                ..*map
            }),
            Self::Set(_) | Self::Unknown | Self::Null => self.clone(),
        }
    }

    /// The key as it is written, if the map has it.
    pub fn key(&self, key: &str) -> Option<&Traced> {
        match self {
            Self::Map(map) => map.entry(key).map(|(key, _)| key),
            _ => None,
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.key(key).is_some()
    }

    pub fn entries(&self) -> &[(Traced, Self)] {
        match self {
            Self::Map(map) => map.entries(),
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) | Self::Set(items) => items,
            _ => &[],
        }
    }

    /// The text, which may have holes.
    pub fn text(&self) -> Option<&Traced> {
        match self {
            Self::Text(text) | Self::Atom(text) => Some(text),
            _ => None,
        }
    }

    /// The text, or a hole at `place` if this is none.
    pub fn text_or_hole(&self, place: Option<Place>) -> Traced {
        self.text().cloned().unwrap_or_else(|| Traced::hole(place))
    }

    pub fn known(&self) -> Option<&str> {
        self.text().filter(|text| text.is_known()).map(Traced::as_str)
    }

    pub fn number(&self) -> Option<f64> {
        self.known()?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn truth(&self) -> Option<bool> {
        match self.known()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "t" | "1" => Some(true),
            "false" | "no" | "f" | "0" => Some(false),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Each text in it, at any depth, and `None` for each part that is not known.
    pub fn texts(&self, budget: &Budget) -> Vec<Option<&Traced>> {
        let (mut texts, mut pending) = (Vec::new(), vec![self]);
        while let Some(value) = pending.pop().filter(|value| budget.spend(value.weight())) {
            pending.extend(value.items().iter().chain(value.entries().iter().map(|(_, value)| value)));
            if !value.is_null() && !value.is_closed() {
                texts.push(value.text());
            }
        }
        texts
    }

    /// Whether every key or item can be seen.
    pub fn is_closed(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Map(Map { open: false, .. }))
    }

    /// About how many bytes a copy takes up. Lists and maps are shared.
    pub fn weight(&self) -> usize {
        self.text().map_or(0, Traced::weight)
    }
}
