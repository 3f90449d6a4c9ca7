//! Expands make's references: variables, `call` and `foreach`. Any other function is not known.

use super::Make;
use super::variables::{Variable, with_space};
use crate::text::Traced;

/// Where a variable is looked up, besides the globals.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    target: Option<&'a Traced>,
    /// `$(1)` and so on, inside `$(call …)`.
    arguments: &'a [Traced],
    /// The variable of `$(foreach …)`.
    item: Option<(&'a str, &'a Traced)>,
}

impl<'a> Scope<'a> {
    pub fn of(target: &'a Traced) -> Self {
        Self { target: Some(target), ..Self::default() }
    }
}

impl Make<'_> {
    pub(super) fn expand_now(&self, text: &Traced) -> Traced {
        self.expand(text, Scope::default(), &mut Vec::new())
    }

    /// `active` holds the variables being expanded, so that a cycle ends.
    pub(super) fn expand(&self, text: &Traced, scope: Scope, active: &mut Vec<String>) -> Traced {
        let mut result = Traced::default();
        let mut done = 0;
        while let Some(start) = text[done..].find('$').map(|at| done + at) {
            result.push_slice(text, done..start);
            let after = &text[start + 1..];
            let (reference, length) = match after.chars().next() {
                Some('(' | '{') => closing(after).map_or(("", after.len()), |end| (&after[1..end], end + 1)),
                other => (&after[..other.map_or(0, char::len_utf8)], other.map_or(0, char::len_utf8)),
            };
            done = start + 1 + length;
            let value = match reference {
                "$" => Some(text.part(reference)),
                "" => None,
                _ => self.reference(text, reference, scope, active),
            };
            result.push(&value.unwrap_or_else(|| Traced::hole(text.place_of(start..done))));
        }
        result.push_slice(text, done..text.len());
        result
    }

    /// `parts` is `NAME,LIST,TEXT`.
    fn for_each(&self, text: &Traced, parts: &str, scope: Scope, active: &mut Vec<String>) -> Option<Traced> {
        let (name, rest) = parts.split_once(',')?;
        let list = top_level_parts(rest).next()?;
        let (body, items) =
            (text.part(rest.get(list.len() + 1..)?), self.expand(&text.part(list), scope, active));
        let expand = |item| {
            self.expand(&body, Scope { item: Some((name.trim(), &items.part(item))), ..scope }, active)
        };
        let each: Vec<Traced> =
            items.split_whitespace().take_while(|_| self.budget.spend(body.weight())).map(expand).collect();
        Some(Traced::join(&each, " "))
    }

    fn reference(
        &self,
        text: &Traced,
        reference: &str,
        scope: Scope,
        active: &mut Vec<String>,
    ) -> Option<Traced> {
        if let Some(argument) =
            reference.parse::<usize>().ok().and_then(|n| scope.arguments.get(n.checked_sub(1)?))
        {
            let place = text.place_of(text.span_of(reference))?;
            return self.budget.spend(argument.weight()).then(|| argument.clone().through(&place));
        }
        if !self.budget.allows_depth(active.len()) || !self.budget.spend(reference.len()) {
            return None;
        }
        if let Some((_, item)) = scope.item.filter(|(name, _)| *name == reference) {
            return Some(item.clone().through(&text.place_of(text.span_of(reference))?));
        }
        if reference == "@" {
            return scope.target.filter(|target| !target.contains('%')).cloned();
        }
        if let Some(parts) = reference.strip_prefix("foreach ") {
            active.push(String::new());
            let expanded = self.for_each(text, parts, scope, active);
            active.pop();
            return expanded;
        }
        let mut arguments = Vec::new();
        let mut name = reference;
        if let Some(call) = reference.strip_prefix("call ") {
            let mut parts = top_level_parts(call);
            name = parts.next()?.trim();
            active.push(String::new());
            arguments.extend(parts.map(|part| self.expand(&text.part(part), scope, active)));
            active.pop();
        }
        self.hides_job.set(self.hides_job.get() || name.contains("--schedule"));
        let arguments = if reference.starts_with("call ") { &arguments } else { scope.arguments };
        active.push(String::new());
        let computed = self.expand(&text.part(name), scope, active);
        active.pop();
        let expanded = self.value_of(&computed, Scope { arguments, ..scope }, active)?;
        Some(expanded.through(&text.place_of(text.span_of(name))?))
    }

    /// An empty variable is nearly always one that the user fills in, so it has no value here.
    pub(super) fn value_of(&self, name: &str, scope: Scope, active: &mut Vec<String>) -> Option<Traced> {
        let [own, global] = self.variables.get(name, scope.target.map_or("", Traced::as_str))?;
        if active.iter().any(|seen| seen == name) {
            return None;
        }
        active.push(name.to_owned());
        let mut expanded = |variable: &Variable| {
            let value = variable.value.as_ref().filter(|value| self.budget.spend(value.weight()))?;
            Some(if variable.is_expanded { value.clone() } else { self.expand(value, scope, active) })
        };
        let value = match own {
            Some(own) if own.appends && !self.variables.is_unset(name) => {
                let (inherited, added) =
                    (global.and_then(&mut expanded), expanded(own).filter(|added| !added.is_empty()));
                inherited.zip(added).map(|(inherited, added)| with_space(&inherited, &added))
            }
            _ => own.or(global).and_then(expanded),
        };
        active.pop();
        value.filter(|value| !value.is_empty() && self.budget.spend(value.weight()))
    }
}

/// What stands between the commas that no bracket encloses.
fn top_level_parts(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i32::from(c == '(' || c == '{') - i32::from(c == ')' || c == '}');
        c == ',' && depth == 0
    })
}

/// Where the bracket that `text` starts with closes.
fn closing(text: &str) -> Option<usize> {
    let (open, close) = if text.starts_with('(') { (b'(', b')') } else { (b'{', b'}') };
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })
}
