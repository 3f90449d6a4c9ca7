//! The values that Terraform, YAML, code and command-line flags all evaluate to.

use std::rc::Rc;

use crate::source::Place;
use crate::text::Text;

#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    Unknown,
    Null,
    Text(Text),
    /// A number or a boolean, as its text.
    Atom(Text),
    List(Rc<[Data]>),
    Map(Map),
}

#[derive(Clone, Debug)]
pub struct Map {
    /// Sorted by key.
    entries: Rc<[(Text, Data)]>,
    /// It may have more keys than can be seen.
    pub open: bool,
}

impl Map {
    pub fn entries(&self) -> &[(Text, Data)] {
        &self.entries
    }

    pub fn entry(&self, key: &str) -> Option<&(Text, Data)> {
        let index = self.entries.binary_search_by(|(name, _)| name.as_str().cmp(key));
        index.ok().map(|index| &self.entries[index])
    }
}

impl From<Text> for Data {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

impl Data {
    /// Of two entries with one key the later wins. A key that is not known makes the map open.
    pub fn map(mut entries: Vec<(Text, Self)>, open: bool) -> Self {
        let given = entries.len();
        entries.retain(|(key, _)| key.is_known());
        let open = open || entries.len() < given;
        entries.reverse();
        entries.sort_by(|a, b| a.0.as_str().cmp(&b.0));
        entries.dedup_by(|a, b| a.0.as_str() == b.0.as_str());
        Self::Map(Map { entries: entries.into(), open })
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect())
    }

    /// A number or boolean that the text at `place` computes.
    pub fn atom(value: impl ToString, place: &Place) -> Self {
        Self::Atom(Text::derived(value.to_string(), Some(place.clone())))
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

    /// The key as it is written, if the map has it.
    pub fn key(&self, key: &str) -> Option<&Text> {
        match self {
            Self::Map(map) => map.entry(key).map(|(key, _)| key),
            _ => None,
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.key(key).is_some()
    }

    pub fn entries(&self) -> &[(Text, Self)] {
        match self {
            Self::Map(map) => map.entries(),
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The text, which may have holes.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Text(text) | Self::Atom(text) => Some(text),
            _ => None,
        }
    }

    /// The text, or a hole at `place` if this is none.
    pub fn text_or_hole(&self, place: Option<Place>) -> Text {
        self.text().cloned().unwrap_or_else(|| Text::hole(place))
    }

    pub fn known(&self) -> Option<&str> {
        self.text().filter(|text| text.is_known()).map(Text::as_str)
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

    /// Whether every key or item can be seen.
    pub fn is_closed(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(Map { open: false, .. }))
    }

    /// About how many bytes a copy takes up. Lists and maps are shared.
    pub fn weight(&self) -> usize {
        self.text().map_or(0, Text::weight)
    }
}
