//! A string that remembers where each piece of it was written.
//!
//! Readers parse a `Traced` and build new ones from slices of it, so a schedule that passed through
//! YAML, a shell variable and a function argument still points at its literal.

use std::sync::Arc;

use cronvoy_core::job::{Part, Text};
use cronvoy_core::schedule::Span;

use super::{Place, Source};

/// Stands for a part that cannot be known from the source. Unicode reserves it for such internal use.
pub const HOLE: char = '\u{ffff}';
const HOLE_TEXT: &str = "\u{ffff}";

/// What surrounds a piece in its file, which decides how it may be edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// Raw text, such as a crontab line or a script before it is lexed.
    Open,
    Quoted,
    /// An unquoted shell word.
    Bare,
    /// An unquoted YAML scalar.
    Plain,
    /// An unquoted shell word inside another language's quotes, where none can be added.
    Sealed,
    /// Not in the file as such: an escape, a function's result, a hole.
    Derived,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub source: Arc<Source>,
    from: u32,
    to: u32,
    /// Where the piece ends in the value.
    end: u32,
    pub quoting: Quoting,
    /// The last reference that it came through.
    via: Option<Arc<Reference>>,
}

/// A use of a variable's or a constant's name.
#[derive(Debug)]
struct Reference {
    name: Place,
    earlier: Option<Arc<Self>>,
}

/// A piece that has come through this many references may have come through more.
pub const MAX_REFERENCES: usize = 16;

impl Piece {
    /// Where each name that it came through was used, the last first.
    pub fn references(&self) -> impl Iterator<Item = &Place> {
        std::iter::successors(self.via.as_deref(), |reference| reference.earlier.as_deref())
            .map(|reference| &reference.name)
    }
    pub fn span(&self) -> Span {
        self.from as usize..self.to as usize
    }
}

/// The pieces that `range` of a value overlaps, cut down to it.
fn overlapping(pieces: &[Piece], range: Span) -> impl Iterator<Item = Piece> {
    let (start, end) = (range.start as u32, range.end as u32);
    let first = pieces.partition_point(|piece| piece.end <= start).min(pieces.len().saturating_sub(1));
    let last = pieces.partition_point(|piece| piece.end < end).max(first);
    (first..pieces.len().min(last + 1)).map(move |index| {
        let piece = &pieces[index];
        let begins = index.checked_sub(1).map_or(0, |previous| pieces[previous].end);
        let (low, high) = (start.clamp(begins, piece.end), end.clamp(begins, piece.end));
        let (from, to) = match piece.quoting {
            Quoting::Derived => (piece.from, piece.to),
            _ => (piece.from + low - begins, piece.from + high - begins),
        };
        Piece { from, to, end: high.saturating_sub(start), ..piece.clone() }
    })
}

/// Where `range` of a value was written. Pieces that lie elsewhere than the first are left out.
pub fn locate(pieces: &[Piece], range: Span) -> Option<Place> {
    let mut pieces = overlapping(pieces, range);
    let first = pieces.next()?;
    let mut span = first.span();
    for piece in pieces.filter(|piece| Arc::ptr_eq(&piece.source, &first.source)) {
        let gap = first.source.text.get(span.end..piece.from as usize);
        let same_literal = |gap: &str| !gap.contains('\n') || gap.trim().is_empty();
        if gap.is_some_and(|gap| gap.len() < 200 && same_literal(gap)) {
            span.end = piece.to as usize;
        }
    }
    Some(Place { source: first.source, span })
}

/// The one literal that holds all of `range`, and where `range` lies in the file.
pub fn literal_holding(pieces: &[Piece], range: Span) -> Option<(&Piece, Span)> {
    let index = pieces.partition_point(|piece| (piece.end as usize) < range.end);
    let piece = pieces.get(index).filter(|piece| piece.quoting != Quoting::Derived)?;
    let begins = piece.end as usize - piece.span().len();
    let start = piece.from as usize + range.start.checked_sub(begins)?;
    Some((piece, start..start + range.len()))
}

#[derive(Clone, Debug, Default)]
pub struct Traced {
    value: String,
    pieces: Vec<Piece>,
}

impl std::ops::Deref for Traced {
    type Target = str;

    fn deref(&self) -> &str {
        &self.value
    }
}

impl Traced {
    pub fn at(source: &Arc<Source>, span: Span, quoting: Quoting) -> Self {
        Self::single(source.text[span.clone()].to_owned(), Place::new(source, span), quoting)
    }

    pub fn whole(source: &Arc<Source>) -> Self {
        Self::at(source, source.body(), Quoting::Open)
    }

    /// A value that the text at `place` stands for.
    pub fn derived(value: impl Into<String>, place: Option<Place>) -> Self {
        match place {
            Some(place) => Self::single(value.into(), place, Quoting::Derived),
            None => Self::default(),
        }
    }

    pub fn hole(place: Option<Place>) -> Self {
        Self::derived(HOLE_TEXT, place)
    }

    fn single(value: String, Place { source, span }: Place, quoting: Quoting) -> Self {
        let piece = Piece {
            source,
            from: span.start as u32,
            to: span.end as u32,
            end: value.len() as u32,
            quoting,
            via: None,
        };
        Self { value, pieces: vec![piece] }
    }

    pub fn as_str(&self) -> &str {
        &self.value
    }

    pub fn is_known(&self) -> bool {
        !self.value.contains(HOLE)
    }

    /// The text without its origins. A byte that is no character is as unknown as a hole. Both are as long as
    /// the `…` that stands for them, so a range means the same in either text.
    pub fn to_text(&self) -> Text {
        let known = self.value.split([HOLE, char::REPLACEMENT_CHARACTER]);
        known.flat_map(|literal| [Part::Unknown, Part::Literal(literal)]).skip(1).collect()
    }

    /// Notes that the text is what a use of a name gave.
    pub fn through(mut self, name: &Place) -> Self {
        for piece in self.pieces.iter_mut().filter(|piece| piece.references().count() < MAX_REFERENCES) {
            piece.via = Some(Arc::new(Reference { name: name.clone(), earlier: piece.via.take() }));
        }
        self
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// About how many bytes it takes up.
    pub fn weight(&self) -> usize {
        self.value.len() + self.pieces.len() * (size_of::<Piece>() + size_of::<Reference>() / 2)
    }

    pub fn place(&self) -> Option<Place> {
        self.place_of(0..self.len())
    }

    pub fn place_of(&self, range: Span) -> Option<Place> {
        locate(&self.pieces, range)
    }

    pub fn slice(&self, range: Span) -> Self {
        Self {
            value: self.value[range.clone()].to_owned(),
            pieces: overlapping(&self.pieces, range).collect(),
        }
    }

    /// Where `part`, which must be borrowed from this text, lies in it.
    pub fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.value.as_ptr() as usize;
        start..start + part.len()
    }

    /// The slice that `part`, which must be borrowed from this text, covers.
    pub fn part(&self, part: &str) -> Self {
        self.slice(self.span_of(part))
    }

    /// Another value in this one's place.
    pub fn becomes(&self, value: impl Into<String>) -> Self {
        let value = value.into();
        if value == self.value { self.clone() } else { Self::derived(value, self.place()) }
    }

    pub fn push(&mut self, other: &Self) {
        self.push_slice(other, 0..other.len());
    }

    pub fn push_slice(&mut self, other: &Self, range: Span) {
        if range.is_empty() && !self.pieces.is_empty() {
            return;
        }
        if self.value.is_empty() {
            self.pieces.clear();
        }
        let offset = self.value.len() as u32;
        self.value.push_str(&other.value[range.clone()]);
        for piece in overlapping(&other.pieces, range) {
            let piece = Piece { end: piece.end + offset, ..piece };
            match self.pieces.last_mut() {
                Some(last)
                    if last.to == piece.from
                        && last.quoting == piece.quoting
                        && last.quoting != Quoting::Derived
                        && last.via.as_ref().map(Arc::as_ptr) == piece.via.as_ref().map(Arc::as_ptr)
                        && Arc::ptr_eq(&last.source, &piece.source) =>
                {
                    (last.to, last.end) = (piece.to, piece.end);
                }
                _ => self.pieces.push(piece),
            }
        }
    }

    pub fn join<'a>(parts: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut joined = Self::default();
        let mut previous: Option<&Self> = None;
        for part in parts {
            if let Some(previous) = previous {
                joined.push(&Self::derived(separator, previous.place_of(previous.len()..previous.len())));
            }
            joined.push(part);
            previous = Some(part);
        }
        joined
    }

    /// Marks the text as standing in quotes, or in a shell word or YAML scalar without them.
    pub fn within(mut self, quoting: Quoting) -> Self {
        for piece in &mut self.pieces {
            piece.quoting = match (piece.quoting, quoting) {
                (Quoting::Derived, _) => Quoting::Derived,
                (Quoting::Quoted | Quoting::Sealed, Quoting::Bare | Quoting::Plain) => Quoting::Sealed,
                _ => quoting,
            };
        }
        self
    }

    /// Replaces each match of `pattern` for which `replacement` gives something.
    pub fn substitute(
        &self,
        pattern: &regex::Regex,
        mut replacement: impl FnMut(&regex::Captures) -> Option<Self>,
    ) -> Self {
        let mut result = Self::default();
        let mut done = 0;
        for captures in pattern.captures_iter(self) {
            if let Some(value) = replacement(&captures) {
                result.push_slice(self, done..captures.get_match().start());
                result.push(&value);
                done = captures.get_match().end();
            }
        }
        result.push_slice(self, done..self.len());
        result
    }

    /// Traces `value`, which a parser decoded from the start of `range`, back to the text. The parser
    /// may have dropped white space and doubled marks and, with `escapes`, read backslashes.
    pub fn decoded(&self, range: Span, value: &str, escapes: bool) -> Self {
        let mut result = self.slice(range.start..range.start);
        let (mut at, mut rest) = (range.start, value);
        while let Some(wanted) = rest.chars().next() {
            let raw = &self.value[at..range.end];
            let same = raw.bytes().zip(rest.bytes()).take_while(|&(a, b)| a == b && !(escapes && a == b'\\'));
            let same = rest.floor_char_boundary(same.count());
            let (read, written) = match raw.chars().next() {
                _ if same > 0 => {
                    result.push_slice(self, at..at + same);
                    (at, rest) = (at + same, &rest[same..]);
                    continue;
                }
                Some('\\') if escapes && raw[1..].starts_with(['\r', '\n']) => (1, 0),
                Some('\\') if escapes => (escape_length(raw), wanted.len_utf8()),
                Some(c) if c.is_whitespace() || self.value[..at].ends_with(c) => (c.len_utf8(), 0),
                _ if wanted.is_whitespace() => (0, wanted.len_utf8()),
                _ => (raw.len(), rest.len()),
            };
            if written > 0 {
                result.push(&Self::derived(&rest[..written], self.place_of(at..at + read)));
            }
            (at, rest) = (at + read, &rest[written..]);
        }
        result.pieces.shrink_to_fit();
        result
    }
}

fn escape_length(raw: &str) -> usize {
    let length = match raw[1..].chars().next() {
        Some('x') => 4,
        Some('u') => 6,
        Some('U') => 10,
        other => 1 + other.map_or(0, char::len_utf8),
    };
    raw.floor_char_boundary(length)
}
