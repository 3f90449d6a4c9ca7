//! Evaluates expressions in one instance of a module, as far as the source decides them.

use std::collections::HashMap;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::files::{self, Fault, Folder};
use super::operators::{number, operate, truth, whole_number};
use super::syntax::{Expr, File, For, Node};
use super::types::{ordered, unified};
use super::{NAMED_RESOURCES, functions};
use crate::text::limits::Budget;
use crate::text::{Place, Quoting, Traced, Tree};

/// A reference takes several steps of evaluation, so this many count as one level of nesting.
const STEPS_PER_LEVEL: usize = 8;

/// Past this many branches of one expression, the rest count as one that is not known.
const MAX_BRANCHES: usize = 256;

pub type Locals<'a> = HashMap<&'a str, (&'a File, &'a Expr)>;

pub struct Evaluator<'a> {
    pub budget: &'a Budget,
    /// `None` where no file may be read.
    pub folder: Option<Folder<'a>>,
    /// The texts that were to be decoded and could not be.
    pub faults: Vec<Fault>,
    /// `path`, and each type of resource whose attributes are known.
    globals: HashMap<&'a str, Tree>,
    variables: Tree,
    locals: &'a Locals<'a>,
    /// Each local's value, how deep its evaluation went, and whether that met a choice.
    cache: HashMap<&'a str, (Tree, usize, bool)>,
    /// The same for the locals that meet a choice, as `choices` now stand.
    branch_cache: HashMap<&'a str, (Tree, usize, bool)>,
    /// `each`, `count` and the variables of `for`, innermost last.
    pub bindings: Vec<(&'a str, Tree)>,
    /// While branches are being tried, what is assumed of each condition or key that is not known.
    choices: Option<Vec<Choice<'a>>>,
    met_choice: bool,
    /// A key was missing, which `try` catches.
    failed: bool,
    depth: usize,
    peak: usize,
}

struct Choice<'a> {
    /// The condition or key as it is written. Where it recurs, so does the choice.
    text: &'a str,
    taken: usize,
    among: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(budget: &'a Budget, variables: Tree, locals: &'a Locals<'a>) -> Self {
        let (cache, bindings) = (HashMap::new(), Vec::new());
        Self {
            budget,
            folder: None,
            faults: Vec::new(),
            globals: HashMap::new(),
            variables,
            locals,
            cache,
            bindings,
            branch_cache: HashMap::new(),
            choices: None,
            met_choice: false,
            failed: false,
            depth: 0,
            peak: 0,
        }
    }

    /// Gives a name its value. A local that has met it as unknown is worked out again.
    pub fn define(&mut self, name: &'a str, value: Tree) {
        self.globals.insert(name, value);
        self.cache.clear();
    }

    pub fn value(&mut self, file: &'a File, expr: &'a Expr) -> Tree {
        if !self.reach(self.depth + 1) {
            return Tree::Unknown;
        }
        self.depth += 1;
        let value = match self.compute(file, expr) {
            // Terraform composes accents in every string.
            Tree::Text(text) if !text.is_ascii() && !is_nfc(&text) => {
                text.becomes(text.nfc().collect::<String>()).into()
            }
            value => value,
        };
        self.depth -= 1;
        if self.budget.spend(value.weight()) { value } else { Tree::Unknown }
    }

    pub fn object(
        &mut self,
        file: &'a File,
        entries: impl Iterator<Item = &'a (Expr, Expr)>,
    ) -> Vec<(Traced, Tree)> {
        entries.map(|(key, value)| (self.text(file, key), self.value(file, value))).collect()
    }

    /// The values that an expression takes over the branches of an unknown condition, or the entries that
    /// an unknown key may pick.
    pub fn possible_values(&mut self, file: &'a File, expr: &'a Expr) -> Vec<Tree> {
        let (mut values, mut choices) = (Vec::new(), Vec::new());
        loop {
            self.branch_cache.clear();
            self.choices = Some(choices);
            values.push(self.value(file, expr));
            choices = self.choices.take().unwrap_or_default();
            while choices.pop_if(|last| last.taken + 1 == last.among).is_some() {}
            match choices.last_mut() {
                Some(last) if values.len() < MAX_BRANCHES => last.taken += 1,
                Some(_) => return values.into_iter().chain([Tree::Unknown]).collect(),
                None => return values,
            }
        }
    }

    fn choose(&mut self, text: &'a str, among: usize) -> Option<usize> {
        self.met_choice = true;
        let choices = self.choices.as_mut().filter(|choices| among > 0 && choices.len() < MAX_BRANCHES)?;
        let earlier = choices
            .iter()
            .find(|choice| (choice.text, choice.among) == (text, among))
            .map(|choice| choice.taken);
        choices.extend(earlier.is_none().then_some(Choice { text, taken: 0, among }));
        earlier.or(Some(0))
    }

    fn reach(&mut self, depth: usize) -> bool {
        self.peak = self.peak.max(depth);
        self.budget.allows_depth(depth / STEPS_PER_LEVEL)
    }

    fn text(&mut self, file: &'a File, expr: &'a Expr) -> Traced {
        match self.value(file, expr) {
            Tree::Text(text) | Tree::Atom(text) => text,
            _ => Traced::hole(Some(Place::new(&file.source, expr.span()))),
        }
    }

    fn compute(&mut self, file: &'a File, expr: &'a Expr) -> Tree {
        let place = || Place::new(&file.source, expr.span());
        match &expr.kind {
            Node::Unknown(_) | Node::Spread(_) => Tree::Unknown,
            Node::Null => Tree::Null,
            Node::Verbatim => Traced::at(&file.source, expr.span(), Quoting::Quoted).into(),
            Node::Atom => {
                let written = Tree::atom(file.text(expr), &place());
                let as_number =
                    || number(&written).map_or(Tree::Unknown, |number| Tree::atom(number, &place()));
                if truth(&written).is_some() { written } else { as_number() }
            }
            Node::Decoded(text) => (**text).clone().into(),
            Node::Template(parts) => match &parts[..] {
                [only] => self.value(file, only),
                _ => Traced::join(&parts.iter().map(|part| self.text(file, part)).collect::<Vec<_>>(), "")
                    .into(),
            },
            Node::List(items) => Tree::list(items.iter().map(|item| self.value(file, item))),
            Node::Object(entries) => Tree::map(self.object(file, entries.iter()), false),
            Node::Variable => self
                .bound(file.text(expr))
                .or_else(|| self.globals.get(file.text(expr)).cloned())
                .unwrap_or_default(),
            Node::Traversal(parts) => match self.traverse(file, parts) {
                // A finding is about this use of another resource, not about that resource.
                Tree::Text(text) if NAMED_RESOURCES.contains(&file.text(&parts[0])) => {
                    Traced::derived(text.as_str(), Some(place())).into()
                }
                value => value,
            },
            Node::Conditional(parts) => self.conditional(file, parts).unwrap_or_default(),
            Node::Call(arguments) => self.call(file, expr, arguments),
            Node::Not(inner) => {
                truth(&self.value(file, inner)).map_or(Tree::Unknown, |holds| Tree::atom(!holds, &place()))
            }
            Node::Chain(operands) => {
                let first = self.value(file, &operands[0].1);
                operands[1..].iter().fold(first, |left, (operator, right)| {
                    operate(operator, &left, &self.value(file, right), &place()).unwrap_or_default()
                })
            }
            Node::For(each) => self.for_each(file, each, &place()).unwrap_or_default(),
            Node::Joined(list) => {
                let parts = [Traced::derived("", Some(place())).into(), self.value(file, list)];
                functions::call("join", &parts, &place(), self.budget).unwrap_or_default()
            }
            Node::First(list) => match self.value(file, list) {
                Tree::List(items) => items.first().cloned().unwrap_or(Tree::Null),
                _ => Tree::Unknown,
            },
        }
    }

    fn conditional(&mut self, file: &'a File, parts: &'a [Expr]) -> Option<Tree> {
        let mut rest = parts;
        while let [condition, _, later @ ..] = rest {
            if truth(&self.value(file, condition))
                .or_else(|| Some(self.choose(file.text(condition), 2)? == 0))?
            {
                rest = &rest[1..];
                break;
            }
            rest = later;
        }
        let chosen = rest.first()?;
        let value = self.value(file, chosen);
        if matches!(value, Tree::Text(_) | Tree::Null | Tree::Unknown) {
            return Some(value);
        }
        // The branches that are not taken still have a say in the type.
        let outer = (self.choices.take(), self.met_choice, self.failed, self.faults.clone());
        let others =
            parts.iter().skip(1).step_by(2).chain(parts.last()).filter(|other| !std::ptr::eq(*other, chosen));
        let others: Vec<Tree> = others.map(|other| self.value(file, other)).collect();
        (self.choices, self.met_choice, self.failed, self.faults) = outer;
        Some(unified(&value, others.iter().chain([&value]), self.budget))
    }

    fn bound(&self, name: &str) -> Option<Tree> {
        self.bindings.iter().rev().find(|(bound, _)| *bound == name).map(|(_, value)| value.clone())
    }

    fn local(&mut self, name: &'a str) -> Tree {
        let is_trying = self.choices.is_some();
        let settled = self.cache.get(name).filter(|(_, _, met_choice)| !(is_trying && *met_choice));
        if let Some((value, height, met_choice)) =
            settled.or(self.branch_cache.get(name).filter(|_| is_trying)).cloned()
        {
            self.met_choice |= met_choice;
            self.reach(self.depth + height);
            return value;
        }
        let Some(&(file, expr)) = self.locals.get(name) else { return Tree::Unknown };
        // A local that refers to itself finds this, which ends the cycle.
        self.remember(name, (Tree::Unknown, 0, false));
        let (bindings, peak) =
            (std::mem::take(&mut self.bindings), std::mem::replace(&mut self.peak, self.depth));
        let (failed, met_choice) = (self.failed, std::mem::take(&mut self.met_choice));
        let value = self.value(file, expr);
        self.remember(name, (value.clone(), self.peak - self.depth, self.met_choice));
        (self.bindings, self.peak, self.failed) = (bindings, self.peak.max(peak), failed);
        self.met_choice |= met_choice;
        value
    }

    fn remember(&mut self, name: &'a str, entry: (Tree, usize, bool)) {
        if self.choices.is_some() { &mut self.branch_cache } else { &mut self.cache }.insert(name, entry);
    }

    pub fn traverse(&mut self, file: &'a File, parts: &'a [Expr]) -> Tree {
        let (mut value, steps) = match parts {
            [root, name, steps @ ..] if file.text(root) == "local" => (self.local(file.text(name)), steps),
            [root, name, steps @ ..] if file.text(root) == "var" => {
                (self.variables.get(file.text(name)).clone(), steps)
            }
            [root, steps @ ..] => (self.value(file, root), steps),
            [] => return Tree::Unknown,
        };
        for step in steps {
            let key = self.value(file, step);
            let index = whole_number(&key).and_then(|index| usize::try_from(index).ok());
            let Some(key) = key.known() else {
                let among = value.entries().len() + value.items().len() + usize::from(!value.is_closed());
                let entry =
                    |index| value.entries().get(index).map(|(_, value)| value).or(value.items().get(index));
                value = self.choose(file.text(step), among).and_then(entry).cloned().unwrap_or_default();
                continue;
            };
            let next = match &value {
                Tree::List(items) => index.and_then(|index| items.get(index)),
                Tree::Map(map) if map.open || value.has(key) => Some(value.get(key)),
                Tree::Unknown => return Tree::Unknown,
                _ => None,
            };
            self.failed |= next.is_none();
            value = next.cloned().unwrap_or_default();
        }
        value
    }

    fn call(&mut self, file: &'a File, expr: &Expr, arguments: &'a [Expr]) -> Tree {
        let name = file.name(expr);
        let place = Place::new(&file.source, expr.span().start + name.len()..expr.span().end);
        if matches!(name, "try" | "can") {
            let (outer, faults) = (self.failed, self.faults.len());
            let first = arguments.iter().find_map(|argument| {
                self.failed = false;
                let value = self.value(file, argument);
                (!self.failed).then_some(value)
            });
            // What is only partly known may yet fail.
            let first = first.map(|value| {
                if value.text().is_some_and(|text| !text.is_known()) { Tree::Unknown } else { value }
            });
            self.faults.truncate(faults);
            self.failed = outer || first.is_none() && name == "try";
            return if name == "try" { first.unwrap_or_default() } else { Tree::Unknown };
        }
        let mut values: Vec<Tree> = arguments.iter().map(|argument| self.value(file, argument)).collect();
        if let Some(Node::Spread(list)) = arguments.last().map(|last| &last.kind) {
            values.pop();
            let Some(Tree::List(items)) =
                Some(self.value(file, list)).filter(|list| self.budget.spend(functions::size(list)))
            else {
                return Tree::Unknown;
            };
            values.extend(items.iter().cloned());
        }
        let result = match (self.folder, &values[..]) {
            (_, [Tree::Text(text)]) if matches!(name, "jsondecode" | "yamldecode") => {
                files::decode(name, text, self.budget).map_err(|fault| self.faults.extend(fault)).ok()
            }
            (Some(folder), _) if name.contains("file") => {
                files::call(name, &values, folder, &place, self.budget)
            }
            _ => functions::call(name, &values, &place, self.budget),
        };
        result.unwrap_or_default()
    }

    fn for_each(&mut self, file: &'a File, each: &'a For, place: &Place) -> Option<Tree> {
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
                each.condition.as_ref().map_or(Some(true), |condition| truth(&self.value(file, condition)));
            open |= wanted.is_none();
            match &each.key {
                _ if wanted == Some(false) => {}
                Some(key) => entries.push((self.text(file, key), self.value(file, &each.value))),
                None => items.push(self.value(file, &each.value)),
            }
            self.bindings.truncate(outer);
        }
        let is_in_order = ordered(&collection).is_some() || collection.items().is_empty();
        if each.key.is_some() {
            Some(Tree::map(entries, open))
        } else {
            (!open && is_in_order).then(|| Tree::list(items))
        }
    }
}

/// A map's keys and values, a list's indexes and items, or each member of a set twice.
pub fn pairs(collection: &Tree, place: &Place, budget: &Budget) -> Option<Vec<(Tree, Tree)>> {
    match collection {
        _ if !budget.spend(functions::size(collection)) => None,
        Tree::Map(map) => {
            Some(map.entries().iter().map(|(key, value)| (key.clone().into(), value.clone())).collect())
        }
        Tree::Set(items) => Some(items.iter().map(|item| (item.clone(), item.clone())).collect()),
        Tree::List(items) => Some(
            items.iter().enumerate().map(|(index, item)| (Tree::atom(index, place), item.clone())).collect(),
        ),
        _ => None,
    }
}

pub fn key_and_value(key: Tree, value: Tree, place: &Place) -> Tree {
    let name = |name: &str| Traced::derived(name, Some(place.clone()));
    Tree::map(vec![(name("key"), key), (name("value"), value)], false)
}
