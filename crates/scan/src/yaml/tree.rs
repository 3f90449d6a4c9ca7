//! Parses YAML into `Data`, one document at a time.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::data::Data;
use crate::limits::Budget;
use crate::text::{Quoting, Text};

pub struct Error {
    pub at: usize,
    pub cause: String,
}

/// A list or map whose end has not come yet.
struct Open {
    anchor: usize,
    /// A map's keys and values take turns.
    children: Vec<Data>,
    weight_before: usize,
}

/// Calls `visit` with each document. With `open`, every map may have more keys than it shows.
pub fn documents(text: &Text, open: bool, budget: &Budget, mut visit: impl FnMut(Data)) -> Result<(), Error> {
    let mut offsets = Offsets { text, characters: 0, bytes: 0 };
    let mut stack: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, (Data, usize)> = HashMap::new();
    // The size of all that has been read, with aliases expanded.
    let mut weight = 0;
    for item in Parser::new_from_str(text) {
        let (event, span) = item.map_err(|error| Error {
            at: offsets.of(error.marker().index()),
            cause: error.info().to_owned(),
        })?;
        let mut weight_before = weight;
        let (value, anchor) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                stack.push(Open { anchor, children: Vec::new(), weight_before });
                if !budget.allows_depth(stack.len()) {
                    break;
                }
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(closed) = stack.pop() else { continue };
                weight_before = closed.weight_before;
                let is_list = event == Event::SequenceEnd;
                (
                    if is_list { Data::list(closed.children) } else { mapping(closed.children, open) },
                    closed.anchor,
                )
            }
            Event::Alias(anchor) => {
                let (value, size) = anchors.get(&anchor).cloned().unwrap_or_default();
                weight += size;
                if !budget.spend(size) {
                    break;
                }
                (value, 0)
            }
            Event::Scalar(_, _, anchor, Some(tag)) if !tag.is_yaml_core_schema() => (Data::Unknown, anchor),
            Event::Scalar(value, style, anchor, _) => {
                let start = offsets.of(span.start.index());
                (scalar(text, start..offsets.of(span.end.index()).max(start), &value, style), anchor)
            }
            _ => continue,
        };
        weight += size_of::<Data>() + value.weight();
        if anchor != 0 {
            anchors.insert(anchor, (value.clone(), weight - weight_before));
        }
        match stack.last_mut() {
            Some(parent) => parent.children.push(value),
            None => visit(value),
        }
    }
    Ok(())
}

fn scalar(text: &Text, span: std::ops::Range<usize>, value: &str, style: ScalarStyle) -> Data {
    let inside_quotes = text.floor_char_boundary(span.start + 1).min(span.end)..span.end;
    match style {
        ScalarStyle::Plain if matches!(value, "" | "~" | "null") => Data::Null,
        ScalarStyle::Plain => text.decoded(span, value, false).within(Quoting::Plain).into(),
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

fn mapping(children: Vec<Data>, mut open: bool) -> Data {
    let (mut merged, mut own) = (Vec::new(), Vec::with_capacity(children.len() / 2));
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match key {
            Data::Text(key) if key.as_str() == "<<" => {
                merged.extend(value.items().iter().rev().chain([&value]).flat_map(Data::entries).cloned());
            }
            Data::Text(key) => own.push((key, value)),
            _ => open = true,
        }
    }
    own.splice(0..0, merged);
    Data::map(own, open)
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
