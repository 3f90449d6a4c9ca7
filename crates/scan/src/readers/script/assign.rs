//! The statements that set variables.

use std::rc::Rc;

use super::interpreter::Shell;
use super::variables::{Array, Binding};
use crate::languages::shell::is_name;
use crate::languages::shell::parser::Parser;
use crate::languages::shell::syntax::{Command, PartKind, Statement, Word};
use crate::readers::clients::Argument;
use crate::text::Traced;

impl Shell<'_, '_> {
    pub(super) fn assign(&mut self, script: &Rc<Traced>, word: &Word, local: bool) {
        let text = self.joined(script, word);
        let (target, value) = match text.split_once('=') {
            Some((target, value)) => (target, Some(text.part(value))),
            None => (text.as_str(), None),
        };
        let (target, appends) = target.strip_suffix('+').map_or((target, false), |target| (target, true));
        let (name, key) =
            target.split_once('[').map_or((target, None), |(name, key)| (name, key.strip_suffix(']')));
        let elements = word.elements.as_ref().map(|elements| self.arguments(script, elements));
        if local && let Some(call) = self.calls.last_mut() {
            call.shadowed.push((name.to_owned(), self.variables.replace(name, None)));
        }
        let Some(value) = value else { return };
        let earlier = self.variables.replace(name, None).filter(|_| appends || key.is_some());
        let binding = match (elements, key, earlier) {
            (Some(elements), _, earlier) => self.with_array(earlier, &|array| add_elements(array, &elements)),
            (None, Some(key), earlier) => {
                self.with_array(earlier, &|array| array.insert(text.part(key), value.clone()))
            }
            (None, None, Some(Binding::Scalar(earlier))) if self.script.budget.spend(earlier.weight()) => {
                Binding::scalar(Traced::join([&*earlier, &value], ""))
            }
            (None, None, _) if appends => Binding::Unknown,
            (None, None, _) => self.copied(script, word).unwrap_or_else(|| Binding::scalar(value)),
        };
        self.variables.set(name, binding);
    }

    /// A sourced file may set any variable again.
    pub(super) fn doubt_variables(&mut self) {
        let names: Vec<String> = self.variables.keys().filter(|name| *name != "IFS").cloned().collect();
        for name in names.into_iter().take_while(|name| self.script.budget.spend(name.len())) {
            // An empty one already counts as left for something else to fill in.
            if let Some(known @ (Binding::Scalar(_) | Binding::Either(_))) = self.variables.get(&name)
                && !matches!(known, Binding::Scalar(text) if text.is_empty())
            {
                self.variables.set(name, Binding::merge(vec![Some(known.clone()), Some(Binding::Unknown)]));
            }
        }
    }

    /// `a="$b"` hands on all the values that `b` may have.
    fn copied(&mut self, script: &Traced, word: &Word) -> Option<Binding> {
        let [target, source] = &word.parts[..] else { return None };
        let PartKind::Parameter(parameter) = &source.kind else { return None };
        let reference = script.place_of(parameter.name.clone())?;
        let is_plain = script[target.span.clone()].ends_with('=')
            && parameter.operation.is_none()
            && parameter.subscript.is_none();
        self.lookup(&script[parameter.name.clone()])
            .filter(|binding| is_plain && matches!(binding, Binding::Either(_)))
            .map(|binding| binding.through(&reference))
    }

    fn with_array(&self, earlier: Option<Binding>, change: &dyn Fn(&mut Array)) -> Binding {
        let mut array = match earlier {
            None => Rc::default(),
            Some(Binding::Array(array)) => array,
            Some(Binding::Either(alternatives)) => {
                let changed =
                    alternatives.iter().map(|binding| Some(self.with_array(binding.clone(), change)));
                return Binding::Either(changed.collect());
            }
            Some(_) => return Binding::Unknown,
        };
        if Rc::strong_count(&array) > 1 && !self.script.budget.spend(array.weight()) {
            return Binding::Unknown;
        }
        change(Rc::make_mut(&mut array));
        Binding::Array(array)
    }

    /// `IFS='|' read -r name schedule <<< "$entry"`. Any other input is unknown.
    pub(super) fn read(
        &mut self,
        script: &Rc<Traced>,
        command: &Command,
        assignments: &[Word],
        words: &[Word],
    ) {
        let assignments: Vec<Traced> = assignments.iter().map(|word| self.joined(script, word)).collect();
        let separators = assignments.iter().find_map(|text| text.strip_prefix("IFS=")).unwrap_or(" \t\n");
        let words: Vec<&str> = words.iter().map(|word| &script[word.span.clone()]).collect();
        let is_plain = words.iter().all(|word| *word == "-r" || is_name(word));
        let input = command.here_string.as_ref().map(|word| self.joined(script, word)).filter(|_| is_plain);
        let names: Vec<&str> = words.into_iter().filter(|word| is_name(word)).collect();
        let is_blank = |c: char| c.is_ascii_whitespace() && separators.contains(c);
        let mut rest = input.as_deref().and_then(|input| input.lines().next());
        for (index, name) in names.iter().enumerate() {
            let remaining = rest.map(|rest| rest.trim_matches(is_blank));
            let split = remaining
                .filter(|_| index + 1 < names.len())
                .and_then(|rest| rest.split_once(|c| separators.contains(c)));
            let value = split.map(|(value, _)| value).or(remaining);
            rest = split.map(|(_, rest)| rest);
            let binding = input.as_ref().zip(value).map(|(input, value)| Binding::scalar(input.part(value)));
            self.variables.set(*name, binding.unwrap_or(Binding::Unknown));
        }
    }

    /// `$name = "text"`, with or without a type in front. Any other value is unknown.
    pub(super) fn powershell_assignment(&mut self, script: &Rc<Traced>, words: &[Word]) -> bool {
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        let line = &script[first.span.start..last.span.end];
        let Some((target, value)) = line.split_once('=') else { return false };
        let name = target.rsplit(']').next().and_then(|name| name.trim().strip_prefix('$'));
        let Some(name) = name.filter(|name| is_name(name.trim_start_matches("env:"))) else { return false };
        // A comma may end a parameter, or go on to an array's next item.
        let after = script[last.span.end..].trim_start();
        let ends_there =
            !after.starts_with(['|', ',']) && (!value.ends_with(',') || after.starts_with(['$', '[', '#']));
        let is_text = target.rsplit('[').next().is_some_and(|kind| {
            kind.split_once(']')
                .is_none_or(|(kind, _)| kind.ends_with(')') || kind.eq_ignore_ascii_case("string"))
        });
        let value = Rc::new(script.part(value.trim().trim_end_matches(',')));
        let mut binding = Binding::Unknown;
        match Parser::new(&value, self.dialect, self.script.budget).next() {
            Some(Statement::Command(command))
                if command.words.len() == 1
                    && value.starts_with(['"', '\'', '@', '“', '‘'])
                    && ends_there
                    && is_text =>
            {
                binding = Binding::scalar(self.joined(&value, &command.words[0]));
            }
            Some(statement) => self.deeper(|shell| shell.run(&value, &statement)),
            None => {}
        }
        self.variables.set(self.variable_name(name), binding);
        true
    }
}

fn add_elements(array: &mut Array, elements: &[Argument]) {
    for Argument { text, .. } in elements {
        match text.strip_prefix('[').and_then(|entry| entry.split_once("]=")) {
            Some((key, value)) => array.insert(text.part(key), text.part(value)),
            None => array.values.push(text.clone()),
        }
    }
}
