//! Text with holes.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Text in which some parts may be variables, or not known at all. Literal text is never taken for either,
/// whatever characters it holds.
///
/// ```
/// use cronvoy_core::job::{Part, Text};
///
/// let address: Text = [Part::Literal("https://"), Part::Variable("HOST"), Part::Literal("/sync")].into_iter().collect();
/// assert_eq!(address.shown(), "https://${HOST}/sync");
/// assert_eq!(address.literal(), None);
/// assert_eq!(Text::from("${HOST}").literal(), Some("${HOST}"));
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Text(Arc<Contents>);

#[derive(Default, PartialEq, Eq, Hash)]
struct Contents {
    shown: String,
    /// The parts of `shown` that stand for a hole, in order.
    holes: Vec<Range<usize>>,
}

/// A stretch of a [`Text`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    /// Exactly these characters.
    Literal(&'a str),
    /// A variable of the shell or of Terraform, by its name.
    Variable(&'a str),
    /// Something that the source does not give.
    Unknown,
}

impl Text {
    /// Text of which nothing is known.
    pub fn unknown() -> Self {
        Self::from_iter([Part::Unknown])
    }

    /// The text for a person to read: a variable as `${NAME}`, and an unknown part as `…`.
    pub fn shown(&self) -> &str {
        &self.0.shown
    }

    /// The text, if it has no holes.
    pub fn literal(&self) -> Option<&str> {
        self.0.holes.is_empty().then(|| self.shown())
    }

    /// Whether the source leaves out any of it. A variable is not left out: it can be written.
    pub fn has_unknown(&self) -> bool {
        self.parts().any(|part| part == Part::Unknown)
    }

    /// Its parts, in order.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.parts_in(0..self.shown().len())
    }

    /// The parts within a range of [`Self::shown`]. A hole belongs to the range that it starts in.
    pub fn parts_in(&self, range: Range<usize>) -> impl Iterator<Item = Part<'_>> {
        let Contents { shown, holes } = &*self.0;
        let mut holes = holes[holes.partition_point(|hole| hole.end <= range.start)..].iter().peekable();
        let mut at = holes.next_if(|hole| hole.start < range.start).map_or(range.start, |hole| hole.end);
        std::iter::from_fn(move || {
            let start = Some(at).filter(|start| *start < range.end)?;
            let Some(hole) = holes.next_if(|hole| hole.start == start) else {
                at = holes.peek().map_or(range.end, |hole| hole.start.min(range.end));
                return Some(Part::Literal(&shown[start..at]));
            };
            at = hole.end;
            let name = shown[hole.clone()].strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
            Some(name.map_or(Part::Unknown, Part::Variable))
        })
    }

    /// Where `piece`, which must be borrowed from [`Self::shown`], lies in it.
    pub(crate) fn range_of(&self, piece: &str) -> Range<usize> {
        let start = piece.as_ptr().addr() - self.shown().as_ptr().addr();
        start..start + piece.len()
    }

    /// The text that `piece`, which must be borrowed from [`Self::shown`], stands for.
    pub(crate) fn piece(&self, piece: &str) -> Self {
        self.parts_in(self.range_of(piece)).collect()
    }

    /// Fills each `{}` of a pattern with the next value.
    pub fn format(pattern: &str, values: &[&Self]) -> Self {
        let filled = pattern.split("{}").enumerate().flat_map(|(index, literal)| {
            [Part::Literal(literal)]
                .into_iter()
                .chain(values.get(index).into_iter().flat_map(|value| value.parts()))
        });
        filled.collect()
    }

    /// Joins texts with a separator.
    pub(crate) fn join(texts: &[Self], separator: &str) -> Self {
        texts
            .iter()
            .flat_map(|text| [Part::Literal(separator)].into_iter().chain(text.parts()))
            .skip(1)
            .collect()
    }

    /// Changes each literal part, and keeps the holes.
    pub fn map_literals(&self, change: impl Fn(&str) -> String) -> Self {
        let mut contents = Contents::default();
        for part in self.parts() {
            match part {
                Part::Literal(text) => contents.shown += &change(text),
                hole => contents.push(hole),
            }
        }
        Self(Arc::new(contents))
    }

    /// The text as a JSON string, quotes included. What a variable holds is not escaped.
    pub(crate) fn to_json(&self) -> Self {
        let escape = |literal: &str| {
            let quoted = serde_json::Value::from(literal).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        };
        Self::format("\"{}\"", &[&self.map_literals(escape)])
    }

    /// Turns each `$NAME` and `${NAME}` into a variable. Any other `$` stays text.
    pub(crate) fn with_variables(&self) -> Self {
        let name_length = |text: &str| match text.starts_with(|c: char| c.is_ascii_digit()) {
            true => 0,
            false => text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()),
        };
        let mut parts = Vec::new();
        for part in self.parts() {
            let Part::Literal(text) = part else {
                parts.push(part);
                continue;
            };
            let mut pieces = text.split('$');
            parts.extend(pieces.next().map(Part::Literal));
            for piece in pieces {
                let braced = piece.strip_prefix('{').and_then(|inner| inner.split_once('}'));
                let braced = braced.filter(|(name, _)| name_length(name) == name.len());
                parts.extend(match braced.unwrap_or(piece.split_at(name_length(piece))) {
                    ("", _) => [Part::Literal("$"), Part::Literal(piece)],
                    (name, rest) => [Part::Variable(name), Part::Literal(rest)],
                });
            }
        }
        parts.into_iter().collect()
    }

    /// Whether some filling of the holes could make the two equal, as far as their ends tell.
    pub fn may_equal(&self, other: &Self) -> bool {
        let ends = |text: &Self| match (text.0.holes.first(), text.0.holes.last()) {
            (Some(first), Some(last)) => (first.start, text.shown().len() - last.end),
            _ => (text.shown().len(), text.shown().len()),
        };
        let (start, end) = (ends(self).0.min(ends(other).0), ends(self).1.min(ends(other).1));
        let [ours, theirs] = [self, other].map(|text| text.shown().as_bytes());
        match self.literal().zip(other.literal()) {
            Some((one, other)) => one == other,
            None => {
                ours[..start] == theirs[..start] && ours[ours.len() - end..] == theirs[theirs.len() - end..]
            }
        }
    }
}

impl Contents {
    fn push(&mut self, part: Part<'_>) {
        let start = self.shown.len();
        match part {
            Part::Literal(text) => return self.shown.push_str(text),
            Part::Variable(name) => self.shown.extend(["${", name, "}"]),
            Part::Unknown => self.shown.push('…'),
        }
        self.holes.push(start..self.shown.len());
    }
}

impl<'a> FromIterator<Part<'a>> for Text {
    fn from_iter<I: IntoIterator<Item = Part<'a>>>(parts: I) -> Self {
        let mut contents = Contents::default();
        parts.into_iter().for_each(|part| contents.push(part));
        Self(Arc::new(contents))
    }
}

impl From<String> for Text {
    fn from(shown: String) -> Self {
        Self(Arc::new(Contents { shown, holes: Vec::new() }))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.shown())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.parts()).finish()
    }
}
