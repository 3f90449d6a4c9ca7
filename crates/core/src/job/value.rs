//! What a job's settings hold.

use std::time::Duration;

use super::Text;

/// One setting of a job. An unresolved one is never guessed, and never treated as absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value<T> {
    /// Not set, so the service's default applies.
    #[default]
    Absent,
    /// Decided somewhere that cannot be seen: by a variable, or by the job that an `update` changes.
    Unresolved,
    /// Set. A [`Text`] may still have holes.
    Given(T),
}

impl<T> Value<T> {
    /// The value, if it is set.
    pub fn given(&self) -> Option<&T> {
        match self {
            Self::Given(value) => Some(value),
            _ => None,
        }
    }

    /// Whether it is certainly not set.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// Changes a value that is set.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Value<U> {
        self.and_then(|value| Value::Given(change(value)))
    }

    /// Replaces a value that is set.
    pub fn and_then<U>(self, change: impl FnOnce(T) -> Value<U>) -> Value<U> {
        match self {
            Self::Absent => Value::Absent,
            Self::Unresolved => Value::Unresolved,
            Self::Given(value) => change(value),
        }
    }

    /// The value in force given the service's default, or `None` if it is unresolved.
    pub fn or_default_to(self, default: T) -> Option<T> {
        match self {
            Self::Absent => Some(default),
            Self::Unresolved => None,
            Self::Given(value) => Some(value),
        }
    }
}

impl Value<Text> {
    /// The text, if it is set and has no holes.
    pub fn text(&self) -> Option<&str> {
        self.given()?.literal()
    }

    /// The text with any holes spelled out, as [`Text::shown`] has it.
    pub fn shown(&self) -> Option<&str> {
        self.given().map(Text::shown)
    }

    /// Whether it is set, or may be, to something that is not wholly known.
    pub fn is_unresolved(&self) -> bool {
        !self.is_absent() && self.text().is_none()
    }
}

impl Value<bool> {
    /// Whether the switch is certainly on.
    pub fn is_on(&self) -> bool {
        *self == Self::Given(true)
    }
}

impl Value<Body> {
    /// The bytes, if they are all known.
    pub fn bytes(&self) -> Option<&[u8]> {
        match self.given()? {
            Body::Text(text) => text.literal().map(str::as_bytes),
            Body::Binary(bytes) => Some(bytes),
        }
    }
}

impl Value<Vec<Pair>> {
    /// Looks a key up, ignoring case.
    pub fn get(&self, key: &str) -> Value<Text> {
        let pair = self.entries().iter().find(|pair| pair.key.eq_ignore_ascii_case(key));
        if *self == Self::Unresolved { Value::Unresolved } else { pair.map(|pair| pair.value.clone()).into() }
    }

    /// The pairs; none if they are absent or unresolved.
    pub fn entries(&self) -> &[Pair] {
        self.given().map_or(&[], Vec::as_slice)
    }
}

impl<T> From<Option<T>> for Value<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Self::Given)
    }
}

impl From<&str> for Value<Text> {
    fn from(text: &str) -> Self {
        Self::Given(text.into())
    }
}

/// A request's body or a message's data.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Body {
    /// UTF-8 text.
    Text(Text),
    /// Bytes that are not UTF-8.
    Binary(Vec<u8>),
}

impl From<Vec<u8>> for Body {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes)
            .map_or_else(|error| Self::Binary(error.into_bytes()), |text| Self::Text(text.into()))
    }
}

/// A header, an attribute, a parameter or a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    /// Its name.
    pub key: String,
    /// Its value.
    pub value: Text,
    /// The value is the JSON of a number, a boolean, a list or an object, as a transfer's parameter may be.
    pub is_json: bool,
}

impl Pair {
    /// A pair whose value is a string.
    pub fn new(key: &str, value: impl Into<Text>) -> Self {
        Self { key: key.into(), value: value.into(), is_json: false }
    }

    /// The value, with its JSON type.
    pub fn to_json(&self) -> serde_json::Value {
        self.value.shown().parse().ok().filter(|_| self.is_json).unwrap_or_else(|| self.value.shown().into())
    }

    /// A pair whose value keeps its JSON type.
    pub fn from_json(key: &str, value: &serde_json::Value) -> Self {
        match value.as_str() {
            Some(text) => Self::new(key, text),
            None => Self { is_json: true, ..Self::new(key, value.to_string()) },
        }
    }
}

macro_rules! settings {
    ($($(#[$doc:meta])* $variant:ident($type:ty),)*) => {
        /// The value of any setting, as [`Job::get`](super::Job::get) gives it.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Setting {
            $($(#[$doc])* $variant($type),)*
        }

        $(impl Stored for $type {
            fn into_setting(self) -> Setting {
                Setting::$variant(self)
            }

            fn from_setting(setting: Setting) -> Value<Self> {
                if let Setting::$variant(value) = setting { Value::Given(value) } else { Value::Unresolved }
            }
        })*
    };
}

settings! {
    /// Text, which may have holes.
    Text(Text),
    /// A body.
    Body(Body),
    /// A whole number.
    Count(i64),
    /// A length of time.
    Duration(Duration),
    /// On or off.
    Switch(bool),
    /// Headers, attributes, parameters or variables. They are unresolved as a whole unless every key is known.
    Pairs(Vec<Pair>),
}

/// A type that a job keeps a setting in.
pub(super) trait Stored: Sized {
    fn into_setting(self) -> Setting;
    fn from_setting(setting: Setting) -> Value<Self>;
}

impl Setting {
    /// Each text in it, with its key if it is a pair's.
    pub fn texts(&mut self) -> Vec<(Option<&str>, &mut Text)> {
        match self {
            Self::Text(text) | Self::Body(Body::Text(text)) => vec![(None, text)],
            Self::Pairs(pairs) => {
                pairs.iter_mut().map(|pair| (Some(pair.key.as_str()), &mut pair.value)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The setting as gcloud, bq and the APIs write it. Pairs and binary bodies have no one spelling.
    pub fn to_text(&self) -> Option<Text> {
        Some(match self {
            Self::Text(text) | Self::Body(Body::Text(text)) => text.clone(),
            Self::Count(count) => count.to_string().into(),
            Self::Duration(duration) => crate::schedule::duration::to_seconds(*duration).into(),
            Self::Switch(is_on) => is_on.to_string().into(),
            Self::Body(Body::Binary(_)) | Self::Pairs(_) => return None,
        })
    }
}
