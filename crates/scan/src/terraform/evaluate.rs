//! Evaluates expressions in one instance of a module, as far as the source decides them.

use std::collections::HashMap;

use hcl_edit::expr::BinaryOperator;

use super::functions;
use super::syntax::{Expr, File, For, Kind};
use crate::data::Data;
use crate::limits::Budget;
use crate::source::Place;
use crate::text::{Quoting, Text};

/// A reference takes several steps of evaluation, so this many count as one level of nesting.
const STEPS_PER_LEVEL: usize = 8;

const MAX_CHOICES: usize = 64;

pub type Locals<'a> = HashMap<&'a str, (&'a File, &'a Expr)>;

pub struct Evaluator<'a> {
    budget: &'a Budget,
    variables: Data,
    locals: &'a Locals<'a>,
    /// Each local's value, how deep its evaluation went, and `choices` after it.
    cache: HashMap<(&'a str, Option<usize>), (Data, usize, usize)>,
    /// `each`, `count` and the variables of `for`, innermost last.
    pub bindings: Vec<(&'a str, Data)>,
    /// Which branch or entry to take where a condition or a key is not known.
    assume: Option<usize>,
    /// The most that any such choice had to choose from.
    choices: usize,
    /// A key was missing, which `try` catches.
    failed: bool,
    depth: usize,
    peak: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(budget: &'a Budget, variables: Data, locals: &'a Locals<'a>) -> Self {
        let (cache, bindings) = (HashMap::new(), Vec::new());
        Self {
            budget,
            variables,
            locals,
            cache,
            bindings,
            assume: None,
            choices: 0,
            failed: false,
            depth: 0,
            peak: 0,
        }
    }

    pub fn value(&mut self, file: &'a File, expr: &'a Expr) -> Data {
        if !self.reach(self.depth + 1) {
            return Data::Unknown;
        }
        self.depth += 1;
        let value = self.compute(file, expr);
        self.depth -= 1;
        if self.budget.spend(value.weight()) { value } else { Data::Unknown }
    }

    pub fn object(
        &mut self,
        file: &'a File,
        entries: impl Iterator<Item = &'a (Expr, Expr)>,
    ) -> Vec<(Text, Data)> {
        entries.map(|(key, value)| (self.text(file, key), self.value(file, value))).collect()
    }

    /// The values that an expression takes over the branches of an unknown condition, or the entries that
    /// an unknown key may pick.
    pub fn possible_values(&mut self, file: &'a File, expr: &'a Expr) -> Vec<Data> {
        let mut values = Vec::new();
        self.choices = 1;
        while values.len() < self.choices.min(MAX_CHOICES) {
            self.assume = Some(values.len());
            values.push(self.value(file, expr));
        }
        self.assume = None;
        values
    }

    fn choose(&mut self, among: usize) -> Option<usize> {
        self.choices = self.choices.max(among);
        self.assume?.checked_rem(among)
    }

    fn reach(&mut self, depth: usize) -> bool {
        self.peak = self.peak.max(depth);
        self.budget.allows_depth(depth / STEPS_PER_LEVEL)
    }

    fn text(&mut self, file: &'a File, expr: &'a Expr) -> Text {
        match self.value(file, expr) {
            Data::Text(text) | Data::Atom(text) => text,
            _ => Text::hole(Some(Place::new(&file.source, expr.span()))),
        }
    }

    fn compute(&mut self, file: &'a File, expr: &'a Expr) -> Data {
        let place = || Place::new(&file.source, expr.span());
        match &expr.kind {
            Kind::Unknown => Data::Unknown,
            Kind::Null => Data::Null,
            Kind::Verbatim => Text::at(&file.source, expr.span(), Quoting::Quoted).into(),
            Kind::Atom => match file.text(expr).parse::<f64>() {
                Ok(number) => Data::atom(number, &place()),
                Err(_) => Data::atom(file.text(expr), &place()),
            },
            Kind::Decoded(text) => (**text).clone().into(),
            Kind::Template(parts) => match &parts[..] {
                [only] => self.value(file, only),
                _ => {
                    Text::join(&parts.iter().map(|part| self.text(file, part)).collect::<Vec<_>>(), "").into()
                }
            },
            Kind::List(items) => Data::list(items.iter().map(|item| self.value(file, item))),
            Kind::Object(entries) => Data::map(self.object(file, entries.iter()), false),
            Kind::Variable => self.bound(file.text(expr)).unwrap_or_default(),
            Kind::Traversal(parts) => self.traverse(file, parts),
            Kind::Conditional(parts) => {
                match self.value(file, &parts[0]).truth().or_else(|| Some(self.choose(2)? == 0)) {
                    Some(holds) => self.value(file, &parts[if holds { 1 } else { 2 }]),
                    None => Data::Unknown,
                }
            }
            Kind::Call(arguments) => self.call(file, expr, arguments),
            Kind::Not(inner) => {
                self.value(file, inner).truth().map_or(Data::Unknown, |holds| Data::atom(!holds, &place()))
            }
            Kind::Binary(operator, sides) => {
                let (left, right) = (self.value(file, &sides[0]), self.value(file, &sides[1]));
                operate(*operator, &left, &right).map_or(Data::Unknown, |result| Data::atom(result, &place()))
            }
            Kind::For(each) => self.for_each(file, each, &place()).unwrap_or_default(),
            Kind::First(list) => match self.value(file, list) {
                Data::List(items) => items.first().cloned().unwrap_or(Data::Null),
                _ => Data::Unknown,
            },
        }
    }

    fn bound(&self, name: &str) -> Option<Data> {
        self.bindings.iter().rev().find(|(bound, _)| *bound == name).map(|(_, value)| value.clone())
    }

    fn local(&mut self, name: &'a str) -> Data {
        if let Some((value, height, choices)) = self.cache.get(&(name, self.assume)).cloned() {
            self.choices = self.choices.max(choices);
            self.reach(self.depth + height);
            return value;
        }
        let Some(&(file, expr)) = self.locals.get(name) else { return Data::Unknown };
        // A local that refers to itself finds this, which ends the cycle.
        self.cache.insert((name, self.assume), (Data::Unknown, 0, 0));
        let outer =
            (std::mem::take(&mut self.bindings), std::mem::replace(&mut self.peak, self.depth), self.failed);
        let value = self.value(file, expr);
        self.cache.insert((name, self.assume), (value.clone(), self.peak - self.depth, self.choices));
        (self.bindings, self.peak, self.failed) = (outer.0, self.peak.max(outer.1), outer.2);
        value
    }

    fn traverse(&mut self, file: &'a File, parts: &'a [Expr]) -> Data {
        let (mut value, steps) = match parts {
            [root, name, steps @ ..] if file.text(root) == "local" => (self.local(file.text(name)), steps),
            [root, name, steps @ ..] if file.text(root) == "var" => {
                (self.variables.get(file.text(name)).clone(), steps)
            }
            [root, steps @ ..] => (self.value(file, root), steps),
            [] => return Data::Unknown,
        };
        for step in steps {
            let key = self.value(file, step);
            let Some(key) = key.known() else {
                let index = self.choose(value.entries().len());
                value = index.map_or(Data::Unknown, |index| value.entries()[index].1.clone());
                continue;
            };
            let next = match &value {
                Data::List(items) => key.parse().ok().and_then(|index: usize| items.get(index)),
                Data::Map(map) if map.open || value.has(key) => Some(value.get(key)),
                Data::Unknown => return Data::Unknown,
                _ => None,
            };
            self.failed |= next.is_none();
            value = next.cloned().unwrap_or_default();
        }
        value
    }

    fn call(&mut self, file: &'a File, expr: &Expr, arguments: &'a [Expr]) -> Data {
        let name = file.name(expr);
        let place = Place::new(&file.source, expr.span().start + name.len()..expr.span().end);
        if name == "try" {
            let outer = self.failed;
            let first = arguments.iter().find_map(|argument| {
                self.failed = false;
                Some(self.value(file, argument)).filter(|_| !self.failed)
            });
            self.failed = outer || first.is_none();
            return first.unwrap_or_default();
        }
        let mut values: Vec<Data> = arguments.iter().map(|argument| self.value(file, argument)).collect();
        // An empty span at the end marks `list...`.
        if arguments.last().is_some_and(|last| last.span().is_empty() && matches!(last.kind, Kind::Unknown)) {
            values.pop();
            let Some(Data::List(items)) =
                values.pop().filter(|list| self.budget.spend(functions::size(list)))
            else {
                return Data::Unknown;
            };
            values.extend(items.iter().cloned());
        }
        functions::call(name, &values, &place, self.budget).unwrap_or_default()
    }

    fn for_each(&mut self, file: &'a File, each: &'a For, place: &Place) -> Option<Data> {
        let collection = self.value(file, &each.collection);
        let (mut entries, mut items, mut open) = (Vec::new(), Vec::new(), !collection.is_closed());
        for (key, value) in pairs(&collection, place, self.budget)? {
            let outer = self.bindings.len();
            if each.is_block {
                self.bindings.push((&each.value_name, key_and_value(key, value, place)));
            } else {
                self.bindings.extend(each.key_name.as_deref().map(|name| (name, key)));
                self.bindings.push((&each.value_name, value));
            }
            let wanted =
                each.condition.as_ref().map_or(Some(true), |condition| self.value(file, condition).truth());
            open |= wanted.is_none();
            match &each.key {
                _ if wanted == Some(false) => {}
                Some(key) => entries.push((self.text(file, key), self.value(file, &each.value))),
                None => items.push(self.value(file, &each.value)),
            }
            self.bindings.truncate(outer);
        }
        if each.key.is_some() { Some(Data::map(entries, open)) } else { (!open).then(|| Data::list(items)) }
    }
}

/// A map's keys and values, or a list's indexes and items.
pub fn pairs(collection: &Data, place: &Place, budget: &Budget) -> Option<Vec<(Data, Data)>> {
    match collection {
        _ if !budget.spend(functions::size(collection)) => None,
        Data::Map(map) => {
            Some(map.entries().iter().map(|(key, value)| (key.clone().into(), value.clone())).collect())
        }
        Data::List(items) => Some(
            items.iter().enumerate().map(|(index, item)| (Data::atom(index, place), item.clone())).collect(),
        ),
        _ => None,
    }
}

pub fn key_and_value(key: Data, value: Data, place: &Place) -> Data {
    let name = |name: &str| Text::derived(name, Some(place.clone()));
    Data::map(vec![(name("key"), key), (name("value"), value)], false)
}

fn operate(operator: BinaryOperator, left: &Data, right: &Data) -> Option<String> {
    use BinaryOperator as Op;
    let numbers = || left.number().zip(right.number());
    let holds = match operator {
        Op::Eq => equal(left, right)?,
        Op::NotEq => !equal(left, right)?,
        Op::And | Op::Or => {
            let decisive = operator == Op::Or;
            let sides = [left.truth(), right.truth()];
            if sides.contains(&Some(decisive)) { decisive } else { sides[0].and(sides[1])? }
        }
        Op::Less => numbers().map(|(a, b)| a < b)?,
        Op::LessEq => numbers().map(|(a, b)| a <= b)?,
        Op::Greater => numbers().map(|(a, b)| a > b)?,
        Op::GreaterEq => numbers().map(|(a, b)| a >= b)?,
        Op::Plus => return numbers().map(|(a, b)| (a + b).to_string()),
        Op::Minus => return numbers().map(|(a, b)| (a - b).to_string()),
        Op::Mul => return numbers().map(|(a, b)| (a * b).to_string()),
        Op::Div => return numbers().filter(|(_, b)| *b != 0.0).map(|(a, b)| (a / b).to_string()),
        Op::Mod => return numbers().filter(|(_, b)| *b != 0.0).map(|(a, b)| (a % b).to_string()),
    };
    Some(holds.to_string())
}

pub fn equal(left: &Data, right: &Data) -> Option<bool> {
    match (left, right) {
        (Data::Unknown, _) | (_, Data::Unknown) => None,
        (Data::Null, other) | (other, Data::Null) => Some(other.is_null()),
        // `1` and `"1"` differ, unless a type that cannot be seen converts one of them.
        (Data::Atom(a), Data::Text(b)) | (Data::Text(a), Data::Atom(b)) if a.as_str() == b.as_str() => None,
        _ => Some(left.known()? == right.known()?),
    }
}
