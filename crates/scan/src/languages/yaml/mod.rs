//! Parses YAML into `Tree`, one document at a time.

pub mod prepare;

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::text::limits::{Budget, Limit, MAX_BRACKETED_VALUES, MAX_VALUES};
use crate::text::{Place, Quoting, Traced, Tree};

pub struct Error {
    pub at: usize,
    pub cause: String,
}

/// Whether the text had Helm's or Jinja's actions in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Template {
    No,
    /// A key may stand twice, once in each branch of a conditional.
    Yes,
    /// Any map may also have more keys than it shows.
    AddsLines,
}

/// A value with an anchor.
struct Anchored {
    value: Tree,
    /// Its size, with aliases expanded.
    weight: usize,
    /// Where it is, until an alias has used it.
    place: Option<Place>,
}

/// A list or map whose end has not come yet.
struct Open {
    anchor: usize,
    /// A map's keys and values take turns.
    children: Vec<Tree>,
    weight_before: usize,
    start: usize,
}

/// Calls `visit` with each document, and returns the places of the values that an alias repeats. `plain` says what
/// a value without quotes stands for.
pub fn documents(
    text: &Traced,
    template: Template,
    plain: fn(Traced) -> Tree,
    budget: &Budget,
    mut visit: impl FnMut(Tree),
) -> Result<Vec<Place>, Error> {
    let mut offsets = Offsets { text, characters: 0, bytes: 0 };
    let mut stack: Vec<Open> = Vec::new();
    let (mut anchors, mut aliased) = (HashMap::<usize, Anchored>::new(), Vec::new());
    // The size of all that has been read, with aliases expanded.
    let (mut weight, mut values) = (0, 0);
    // The parser reads to a closing bracket before it reports what is inside, so it is stopped as it reads.
    let read_ahead = Cell::new(0);
    let characters = text.chars().take_while(|c| {
        read_ahead.set(read_ahead.get() + usize::from(matches!(c, ',' | '[' | '{')));
        read_ahead.get() <= MAX_BRACKETED_VALUES
    });
    for item in Parser::new_from_iter(characters) {
        values += 1;
        match (read_ahead.take() > MAX_BRACKETED_VALUES, values > MAX_VALUES) {
            (false, false) => {}
            (is_bracketed, _) => {
                budget.pass(if is_bracketed { Limit::BracketedValues } else { Limit::Values });
                break;
            }
        }
        let (event, span) = item.map_err(|error| Error {
            at: offsets.of(error.marker().index()),
            cause: error.info().to_owned(),
        })?;
        let (mut weight_before, mut start) = (weight, offsets.of(span.start.index()));
        let (value, anchor) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                stack.push(Open { anchor, children: Vec::new(), weight_before, start });
                if !budget.allows_depth(stack.len()) {
                    break;
                }
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(closed) = stack.pop() else { continue };
                (weight_before, start, values) = (closed.weight_before, closed.start, values - 1);
                let is_list = event == Event::SequenceEnd;
                (
                    if is_list { Tree::list(closed.children) } else { mapping(closed.children, template) },
                    closed.anchor,
                )
            }
            Event::Alias(anchor) => {
                let Some(anchored) = anchors.get_mut(&anchor) else { continue };
                weight += anchored.weight;
                if !budget.spend(anchored.weight) {
                    break;
                }
                aliased.extend(anchored.place.take());
                (anchored.value.clone(), 0)
            }
            Event::Scalar(_, _, anchor, Some(tag)) if !tag.is_yaml_core_schema() => (Tree::Unknown, anchor),
            Event::Scalar(value, style, anchor, _) => {
                (scalar(text, start..offsets.of(span.end.index()).max(start), &value, style, plain), anchor)
            }
            _ => continue,
        };
        weight += size_of::<Tree>() + value.weight();
        if anchor != 0 {
            let ends = [start, offsets.of(span.end.index()).max(start)].map(|at| text.place_of(at..at));
            let place = if let [Some(first), Some(last)] = ends {
                Some(Place::new(&first.source, first.span.start..last.span.end))
            } else {
                None
            };
            anchors.insert(anchor, Anchored { value: value.clone(), weight: weight - weight_before, place });
        }
        match stack.last_mut() {
            Some(parent) => parent.children.push(value),
            None => {
                values = 0;
                visit(value);
            }
        }
    }
    Ok(aliased)
}

fn scalar(
    text: &Traced,
    span: std::ops::Range<usize>,
    value: &str,
    style: ScalarStyle,
    plain: fn(Traced) -> Tree,
) -> Tree {
    let inside_quotes = text.floor_char_boundary(span.start + 1).min(span.end)..span.end;
    match style {
        ScalarStyle::Plain if matches!(value, "" | "~" | "null") => Tree::Null,
        ScalarStyle::Plain => plain(text.decoded(span, value, false).within(Quoting::Plain)),
        ScalarStyle::Literal | ScalarStyle::Folded => {
            let header = text[span.clone()].find('\n').map_or(0, |end| end + 1);
            text.decoded(span.start + header..span.end, value, false).into()
        }
        _ => text
            .decoded(inside_quotes, value, style == ScalarStyle::DoubleQuoted)
            .within(Quoting::Quoted)
            .into(),
    }
}

fn mapping(children: Vec<Tree>, template: Template) -> Tree {
    let mut open = template == Template::AddsLines;
    let (mut merged, mut own) = (Vec::new(), Vec::with_capacity(children.len() / 2));
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match key {
            Tree::Text(key) if key.as_str() == "<<" => {
                merged.extend(value.items().iter().rev().chain([&value]).flat_map(Tree::entries).cloned());
            }
            Tree::Text(key) | Tree::Atom(key) => own.push((key, value)),
            _ => open = true,
        }
    }
    merged.extend(if template == Template::No { own } else { either_branch(own) });
    Tree::map(merged, open)
}

/// A key that a template gives twice has only what the two values share.
fn either_branch(entries: Vec<(Traced, Tree)>) -> Vec<(Traced, Tree)> {
    let mut by_key: BTreeMap<String, (Traced, Vec<Tree>)> = BTreeMap::new();
    for (key, value) in entries {
        by_key.entry(key.to_string()).or_insert((key, Vec::new())).1.push(value);
    }
    let shared = |mut values: Vec<Tree>| match &values[..] {
        [_] => values.remove(0),
        [first, rest @ ..]
            if first.known().is_some() && rest.iter().all(|other| other.known() == first.known()) =>
        {
            values.remove(0)
        }
        all if all.iter().all(|value| matches!(value, Tree::List(_))) => {
            Tree::list(all.iter().flat_map(Tree::items).cloned())
        }
        all if all.iter().all(|value| matches!(value, Tree::Map(_))) => {
            Tree::map(either_branch(all.iter().flat_map(Tree::entries).cloned().collect()), true)
        }
        _ => Tree::Unknown,
    };
    by_key.into_values().map(|(key, values)| (key, shared(values))).collect()
}

/// Turns the parser's offsets, which count characters and mostly ascend, into bytes.
struct Offsets<'a> {
    text: &'a str,
    characters: usize,
    bytes: usize,
}

impl Offsets<'_> {
    fn of(&mut self, characters: usize) -> usize {
        let distance = characters.abs_diff(self.characters);
        if characters >= self.characters {
            self.bytes += self.text[self.bytes..].chars().take(distance).map(char::len_utf8).sum::<usize>();
        } else {
            self.bytes -=
                self.text[..self.bytes].chars().rev().take(distance).map(char::len_utf8).sum::<usize>();
        }
        self.characters = characters;
        self.bytes
    }
}
