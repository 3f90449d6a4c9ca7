//! How Terraform converts a value: to a declared type, to a set, and to a type that it shares with others.

use std::collections::BTreeMap;

use super::evaluate::Evaluator;
use super::functions::size;
use super::operators::{number, truth};
use super::syntax::{Expr, File, Node};
use crate::text::limits::Budget;
use crate::text::{Map, Tree};

/// Gives a value its declared type, which fills in the defaults of `optional(…)` attributes.
pub fn conform<'a>(value: &Tree, kind: &'a Expr, file: &'a File, constants: &mut Evaluator<'a>) -> Tree {
    let (name, budget) = (file.name(kind), constants.budget);
    let (argument, default) = match &kind.kind {
        _ if !budget.spend(size(value)) => return Tree::Unknown,
        Node::Call(arguments) if !arguments.is_empty() => (&arguments[0], arguments.get(1)),
        Node::Variable | Node::Verbatim => return primitive(value, name, budget).unwrap_or_default(),
        _ => return Tree::Unknown,
    };
    let mut inner = |value: &Tree| conform(value, argument, file, constants);
    let converted = match (name, value, &argument.kind, default) {
        ("optional", Tree::Null, _, Some(default)) => {
            return conform(&constants.value(file, default), argument, file, constants);
        }
        ("optional", ..) => return inner(value),
        (_, Tree::Null | Tree::Unknown, ..) => return value.clone(),
        ("list" | "set", Tree::List(items) | Tree::Set(items), ..) => Tree::list(items.iter().map(inner)),
        ("map", Tree::Map(map), ..) => {
            converted_map(map, file.text(argument) == "string", |_, value| inner(value))
        }
        ("tuple", Tree::List(items), Node::List(kinds), _) => {
            return Tree::list(
                items.iter().zip(kinds).map(|(item, kind)| conform(item, kind, file, constants)),
            );
        }
        ("object", Tree::Map(_), Node::Object(attributes), _) => {
            let entries = attributes.iter().map(|(name, kind)| {
                let name = constants.value(file, name).text_or_hole(None);
                let value = conform(value.get(&name), kind, file, constants);
                (name, value)
            });
            return Tree::map(entries.collect(), false);
        }
        _ => return Tree::Unknown,
    };
    let converted =
        if file.text(argument).contains("any") { of_one_type(&converted, budget) } else { converted };
    if name == "set" { set(converted.items()) } else { converted }
}

/// Converts to a type that is one word. `None` where that fails.
pub fn primitive(value: &Tree, kind: &str, budget: &Budget) -> Option<Tree> {
    let atom = |text: String| Some(Tree::Atom(value.text()?.becomes(text)));
    match kind {
        _ if value.is_null() => Some(Tree::Null),
        "string" => Some(value.text()?.clone().into()),
        "number" => atom(number(value)?.to_string()),
        "bool" => atom(truth(value)?.to_string()),
        "list" | "map" => Some(of_one_type(value, budget)),
        _ => Some(value.clone()),
    }
}

/// Strings, numbers and booleans are sorted and lose their repeats. How other values are ordered is not modelled.
pub fn set(items: &[Tree]) -> Tree {
    if items.iter().any(|item| !item.is_closed() && !item.is_null() && item.known().is_none()) {
        return Tree::Unknown;
    }
    let mut items = items.to_vec();
    items.sort_by(|a, b| match (a, number(a).zip(number(b))) {
        (Tree::Atom(_), Some((a, b))) => a.total_cmp(&b),
        _ => a.known().cmp(&b.known()),
    });
    items.dedup_by(|a, b| a.known().is_some() && a.known() == b.known());
    Tree::Set(items.into())
}

/// The items of a list or a set, if their order is known.
pub fn ordered(value: &Tree) -> Option<&[Tree]> {
    match value {
        Tree::List(items) => Some(items),
        Tree::Set(items) => (items.len() < 2 || items[0].known().is_some()).then_some(items),
        _ => None,
    }
}

/// A list or map whose members have been converted to one type.
pub fn of_one_type(collection: &Tree, budget: &Budget) -> Tree {
    let members = collection.items().iter().chain(collection.entries().iter().map(|(_, value)| value));
    Shape::Each(Box::new(Shape::shared_by(members, 0, budget))).convert(collection)
}

/// A value, converted to the type that it shares with some others.
pub fn unified<'a>(value: &Tree, all: impl Iterator<Item = &'a Tree>, budget: &Budget) -> Tree {
    Shape::shared_by(all, 0, budget).convert(value)
}

/// As much of a type as says what has to be converted.
#[derive(Default)]
enum Shape {
    /// Nothing is converted.
    #[default]
    Same,
    Text,
    /// An object's attributes, or a tuple's items by their places.
    Fields(BTreeMap<String, Shape>),
    Each(Box<Shape>),
    /// It mixes kinds of collection, or a collection with a plain value.
    NotModelled,
}

impl Shape {
    fn shared_by<'a>(values: impl Iterator<Item = &'a Tree>, depth: usize, budget: &Budget) -> Self {
        let values: Vec<&Tree> =
            values.filter(|value| !matches!(value, Tree::Null | Tree::Unknown)).collect();
        let Some(first) = values.first() else { return Self::Same };
        if values.iter().all(|value| value.text().is_some()) {
            return if values.iter().any(|value| matches!(value, Tree::Text(_))) {
                Self::Text
            } else {
                Self::Same
            };
        }
        let is_alike = |value: &&Tree| std::mem::discriminant(*value) == std::mem::discriminant(*first);
        if !values.iter().all(is_alike)
            || !budget.allows_depth(depth)
            || !budget.spend(values.iter().copied().map(size).sum())
        {
            return Self::NotModelled;
        }
        let mut fields: BTreeMap<String, Vec<&Tree>> = BTreeMap::new();
        for (name, member) in values.iter().flat_map(|value| members(value)) {
            fields.entry(name).or_default().push(member);
        }
        if fields.values().all(|members| members.len() == values.len()) {
            let shared = |(name, members): (String, Vec<&Tree>)| {
                (name, Self::shared_by(members.into_iter(), depth + 1, budget))
            };
            Self::Fields(fields.into_iter().map(shared).collect())
        } else {
            let all: Vec<&Tree> = fields.into_values().flatten().collect();
            Self::Each(Box::new(Self::shared_by(all.into_iter(), depth + 1, budget)))
        }
    }

    fn convert(&self, value: &Tree) -> Tree {
        let member = |name: &str, member: &Tree| match self {
            Self::Fields(fields) => fields.get(name).unwrap_or(&Self::Same).convert(member),
            Self::Each(shape) => shape.convert(member),
            _ => member.clone(),
        };
        let items = || members(value).map(|(place, item)| member(&place, item));
        match (self, value) {
            (_, Tree::Null) | (Self::Same, _) => value.clone(),
            (Self::NotModelled, _) => Tree::Unknown,
            (Self::Text, Tree::Atom(text)) => text.clone().into(),
            (_, Tree::List(_)) => Tree::list(items()),
            (_, Tree::Set(_)) => set(&items().collect::<Vec<_>>()),
            (_, Tree::Map(map)) => {
                converted_map(map, matches!(self, Self::Each(shape) if matches!(**shape, Self::Text)), member)
            }
            _ => value.clone(),
        }
    }
}

fn converted_map(map: &Map, is_of_strings: bool, mut convert: impl FnMut(&str, &Tree) -> Tree) -> Tree {
    let mut converted = Tree::map(
        map.entries().iter().map(|(key, value)| (key.clone(), convert(key, value))).collect(),
        map.open,
    );
    if let Tree::Map(map) = &mut converted {
        map.is_of_strings = is_of_strings;
    }
    converted
}

fn members(value: &Tree) -> impl Iterator<Item = (String, &Tree)> {
    let items = value.items().iter().enumerate().map(|(place, item)| (place.to_string(), item));
    items.chain(value.entries().iter().map(|(key, value)| (key.to_string(), value)))
}
