//! Expands words into arguments, as far as the script itself says what they hold.

use std::rc::Rc;

use cronvoy_core::schedule::Span;

use super::interpreter::Shell;
use super::variables::Binding;
use crate::languages::shell::syntax::{Dialect, Operator, Parameter, Part, PartKind, Word};
use crate::readers::clients::{Argument, Split};
use crate::text::{Quoting, Traced};

impl Shell<'_, '_> {
    /// The arguments that `words` become.
    pub(super) fn arguments(&mut self, script: &Rc<Traced>, words: &[Word]) -> Vec<Argument> {
        let mut arguments = Vec::with_capacity(words.len());
        // A script that sets IFS nearly always takes the space out of it.
        let splits_at_spaces = self.dialect == Dialect::Bash
            && self
                .variables
                .get("IFS")
                .is_none_or(|marks| matches!(marks, Binding::Scalar(marks) if marks.contains(' ')));
        for word in words {
            let mut fields = Fields { arguments: &mut arguments, word: &word.span, open: false, any: false };
            for part in &word.parts {
                let is_parameter = matches!(part.kind, PartKind::Parameter(_));
                let splits = is_parameter && !part.quoted && splits_at_spaces;
                for (index, value) in self.part(script, part).into_iter().enumerate() {
                    fields.open &= index == 0;
                    if splits {
                        fields.add_split(&value, !keeps_quotes(part));
                    } else {
                        fields.add(value, part.quoted);
                    }
                }
            }
        }
        arguments
    }

    /// A word's value where the shell does not split it, as in an assignment.
    pub(super) fn joined(&mut self, script: &Rc<Traced>, word: &Word) -> Traced {
        let mut text = script.slice(word.span.start..word.span.start);
        for part in &word.parts {
            text.push(&Traced::join(&self.part(script, part), " "));
        }
        text
    }

    /// A part's value, or the several values of an array.
    fn part(&mut self, script: &Rc<Traced>, part: &Part) -> Vec<Traced> {
        let place = || script.place_of(part.span.clone());
        let values = match &part.kind {
            PartKind::Literal => {
                let quoting = if part.quoted { Quoting::Quoted } else { Quoting::Bare };
                Some(vec![script.slice(part.span.clone()).within(quoting)])
            }
            PartKind::Character(c) => Some(vec![Traced::derived(*c, place())]),
            PartKind::Parameter(parameter) => self.parameter(script, parameter, &part.span),
            PartKind::Substitution(statements) => {
                self.run_apart(script, statements);
                None
            }
            PartKind::Unknown => None,
        };
        let affordable =
            |values: &Vec<Traced>| self.script.budget.spend(values.iter().map(Traced::weight).sum());
        values.filter(affordable).unwrap_or_else(|| vec![Traced::hole(place())])
    }

    fn parameter(&mut self, script: &Rc<Traced>, parameter: &Parameter, span: &Span) -> Option<Vec<Traced>> {
        let name = self.variable_name(&script[parameter.name.clone()]);
        let subscript = parameter.subscript.as_ref().map(|word| self.joined(script, word));
        let whole = matches!(subscript.as_deref().unwrap_or(&name), "@" | "*");
        let binding = self.lookup(&name);
        // An empty variable is nearly always one that the user, a flag or a sourced file fills in.
        let is_unset = |binding: &Option<Binding>| match binding {
            Some(Binding::Scalar(text)) => text.is_empty(),
            other => other.is_none(),
        };
        let operation = parameter.operation.as_ref();
        if is_unset(&binding) {
            let (operator @ (Operator::Default | Operator::AssignDefault), word) = operation? else {
                return None;
            };
            let default = self.joined(script, word);
            if *operator == Operator::AssignDefault {
                self.variables.set(name, Binding::scalar(default.clone()));
            }
            return (!default.is_empty()).then(|| vec![default]);
        }
        let (place, reference) = (script.place_of(span.clone()), script.place_of(parameter.name.clone())?);
        let mut values = match binding? {
            Binding::Scalar(text) if !parameter.keys => vec![(*text).clone()],
            Binding::Array(array) if parameter.keys && array.keys.is_empty() => (0..array.values.len())
                .map(|index| Traced::derived(index.to_string(), place.clone()))
                .collect(),
            Binding::Array(array) if parameter.keys => array.keys.clone(),
            Binding::Array(array) if whole || self.dialect != Dialect::Bash && subscript.is_none() => {
                array.values.clone()
            }
            Binding::Array(array) => vec![array.get(subscript.as_deref().unwrap_or("0"))?.clone()],
            Binding::Either(alternatives) if whole => shared_start(&alternatives, Traced::hole(place)),
            _ => return None,
        };
        match operation {
            None | Some((Operator::Default | Operator::AssignDefault | Operator::Require, _)) => {}
            Some((Operator::From, word)) if name == "@" => {
                let first: usize = self.joined(script, word).trim().parse().ok()?;
                values.drain(..first.saturating_sub(1).min(values.len()));
            }
            Some((operator, word)) => {
                let pattern = self.joined(script, word);
                values =
                    values.iter().map(|value| trim(value, *operator, &pattern)).collect::<Option<_>>()?;
            }
        }
        if subscript.as_deref().unwrap_or(&name) == "*" {
            values = vec![Traced::join(&values, " ")];
        }
        Some(values.into_iter().map(|value| value.through(&reference)).collect())
    }
}

/// `${X:-"a b"}` is not split, although no quotes surround it.
fn keeps_quotes(part: &Part) -> bool {
    let PartKind::Parameter(parameter) = &part.kind else { return false };
    parameter.operation.as_ref().is_some_and(|(_, word)| word.parts.iter().any(|part| part.quoted))
}

/// The elements that an array starts with on every branch, and a hole for the rest.
fn shared_start(alternatives: &[Option<Binding>], hole: Traced) -> Vec<Traced> {
    let mut arrays = alternatives.iter().map(|binding| match binding {
        Some(Binding::Array(array)) => &array.values[..],
        _ => &[],
    });
    let first = arrays.next().unwrap_or_default();
    let shared =
        arrays.map(|other| first.iter().zip(other).take_while(|(a, b)| a.as_str() == b.as_str()).count());
    first[..shared.min().unwrap_or(0)].iter().cloned().chain([hole]).collect()
}

/// `${x#*|}` and `${x%%|*}`: patterns of plain text with at most a star on the side that is dropped.
fn trim(value: &Traced, operator: Operator, pattern: &Traced) -> Option<Traced> {
    let plain = |text: &&str| !text.contains(['*', '?', '[']) && value.is_known() && pattern.is_known();
    let kept = match operator {
        Operator::DropPrefix { longest } => {
            let mark = Some(pattern.strip_prefix('*').unwrap_or(pattern)).filter(plain)?;
            match (pattern.starts_with('*'), longest) {
                (false, _) => value.strip_prefix(mark),
                (true, false) => value.split_once(mark).map(|(_, after)| after),
                (true, true) => value.rsplit_once(mark).map(|(_, after)| after),
            }
        }
        Operator::DropSuffix { longest } => {
            let mark = Some(pattern.strip_suffix('*').unwrap_or(pattern)).filter(plain)?;
            match (pattern.ends_with('*'), longest) {
                (false, _) => value.strip_suffix(mark),
                (true, false) => value.rsplit_once(mark).map(|(before, _)| before),
                (true, true) => value.split_once(mark).map(|(before, _)| before),
            }
        }
        _ => return None,
    };
    Some(value.part(kept.unwrap_or(value)))
}

/// Collects the arguments that one word becomes.
struct Fields<'a> {
    arguments: &'a mut Vec<Argument>,
    word: &'a Span,
    /// The last argument is still being added to.
    open: bool,
    any: bool,
}

impl Fields<'_> {
    fn add(&mut self, text: Traced, quoted: bool) {
        match self.arguments.last_mut() {
            Some(last) if self.open => {
                last.text.push(&text);
                last.quoted |= quoted;
            }
            _ => self.arguments.push(Argument { written: self.word.clone(), quoted, ..Argument::new(text) }),
        }
        (self.open, self.any) = (true, true);
    }

    fn add_split(&mut self, value: &Traced, splits: bool) {
        if !splits {
            return self.add(value.clone(), true);
        }
        // Quotes added to the variable's value would be part of it, so nothing that needs them can go in.
        let value = &value.clone().within(Quoting::Quoted).within(Quoting::Bare);
        let mut done = 0;
        for field in value.split_ascii_whitespace() {
            let span = value.span_of(field);
            let gap = (span.start > done && self.any).then(|| value.slice(done..span.start));
            self.open &= span.start == done;
            self.add(value.slice(span.clone()), false);
            if let Some(last) = self.arguments.last_mut() {
                match gap {
                    Some(gap) => last.split = Split::After(gap),
                    None if !value.is_known() => last.split = Split::Possible,
                    None => {}
                }
            }
            done = span.end;
        }
        self.open &= done == value.len();
    }
}
