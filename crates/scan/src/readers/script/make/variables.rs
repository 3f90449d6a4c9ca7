//! make's variables: the global ones, and those of single targets.

use std::collections::{HashMap, HashSet};

use super::Make;
use super::expand::Scope;
use super::lines::{Assignment, Operator};
use crate::text::Traced;
use crate::text::limits::Budget;

#[derive(Clone, Default)]
pub struct Variable {
    /// `None` for a value that cannot be known.
    pub value: Option<Traced>,
    /// It was expanded where it was set, and is not expanded again.
    pub is_expanded: bool,
    /// A target's variable that adds to the value that it inherits.
    pub appends: bool,
    overrides: bool,
}

#[derive(Default)]
pub struct Variables {
    globals: HashMap<String, Variable>,
    by_target: HashMap<String, HashMap<String, Variable>>,
    prerequisites: HashMap<String, Vec<String>>,
    pub exported: HashSet<String>,
    /// The names that `eval` or a pattern's rule sets, which can happen anywhere.
    unfollowed: HashSet<String>,
    /// `eval` may set any name.
    pub follows_none: bool,
    /// Something unseen, such as an included file, may have set any name so far.
    has_unseen: bool,
}

impl Variables {
    pub fn of(makefile: &str) -> Self {
        let mut variables = Self::default();
        for (at, _) in makefile.match_indices("eval ").filter(|(at, _)| makefile[..*at].ends_with(['(', '{']))
        {
            let inside = &makefile[at + "eval ".len()..];
            let (words, rest) = inside.split_at(inside.find(['=', '$', ')', '\n']).unwrap_or(inside.len()));
            variables.follows_none |= !rest.starts_with('=');
            variables.unfollowed.extend(words.split([' ', ':', '?', '+', '!']).map(String::from));
        }
        variables
    }

    /// A target's own variable, and the global one. `None` for a name that is not followed.
    pub fn get(&self, name: &str, target: &str) -> Option<[Option<&Variable>; 2]> {
        let own = self.by_target.get(target).and_then(|own| own.get(name));
        (!self.follows_none && !self.unfollowed.contains(name)).then(|| [own, self.globals.get(name)])
    }

    pub fn is_unset(&self, name: &str) -> bool {
        !self.has_unseen && !self.globals.contains_key(name)
    }

    pub fn export(&mut self, name: &str, is_on: bool) {
        let _ = if is_on { self.exported.insert(name.into()) } else { self.exported.remove(name) };
    }

    pub fn doubt_all(&mut self, budget: &Budget) {
        self.has_unseen = budget.spend(self.globals.len());
        self.globals.values_mut().for_each(|variable| variable.value = None);
    }

    pub fn add_prerequisites(&mut self, targets: &str, prerequisites: &str, budget: &Budget) {
        for target in targets.split_whitespace().take_while(|_| budget.spend(prerequisites.len())) {
            self.prerequisites
                .entry(target.into())
                .or_default()
                .extend(prerequisites.split_whitespace().map(String::from));
        }
    }

    /// A target's own variables hold for its prerequisites too, so theirs depend on which target is made.
    pub fn doubt_inherited(&mut self, budget: &Budget) {
        let pairs = self
            .by_target
            .iter()
            .flat_map(|(target, own)| own.keys().map(|name| (target.clone(), name.clone())));
        let mut pending: Vec<(String, String)> = pairs.collect();
        while let Some((target, name)) = pending.pop() {
            for needed in
                self.prerequisites.get(&target).into_iter().flatten().take_while(|_| budget.spend(64))
            {
                if !is_plain_name(needed) {
                    self.unfollowed.insert(name.clone());
                }
                let inherited =
                    self.by_target.entry(needed.clone()).or_default().entry(name.clone()).or_insert_with(
                        || {
                            pending.push((needed.clone(), name.clone()));
                            Variable::default()
                        },
                    );
                inherited.value.take_if(|_| inherited.appends);
            }
        }
    }
}

fn is_plain_name(name: &str) -> bool {
    !name.contains(['%', crate::text::HOLE])
}

impl Make<'_> {
    pub(super) fn assign(&mut self, targets: Option<&Traced>, assignment: &Assignment) {
        let name = self.expand_now(&assignment.name);
        if !name.is_known() {
            return self.variables.doubt_all(self.budget);
        }
        if assignment.exports {
            self.variables.export(&name, true);
        }
        let Some(targets) = targets.map(|targets| self.expand_now(targets)) else {
            let variable = self.assigned(self.variables.globals.get(name.as_str()), &name, assignment, None);
            self.variables.globals.insert(name.to_string(), variable);
            return;
        };
        for target in targets.split_whitespace().take_while(|_| self.budget.spend(assignment.value.weight()))
        {
            let [own, global] = self.variables.get(&name, target).unwrap_or_default();
            // A target's default yields to a global value that is set by then.
            if own.is_none()
                && global.is_some_and(|global| global.value.is_some())
                && assignment.operator == Operator::Default
            {
                continue;
            }
            let variable = self.assigned(own, &name, assignment, Some(&targets.part(target)));
            // Which targets an export of one target's variable reaches is not modelled.
            self.variables
                .unfollowed
                .extend((!is_plain_name(target) || assignment.exports).then(|| name.to_string()));
            self.variables.by_target.entry(target.into()).or_default().insert(name.to_string(), variable);
        }
    }

    /// What a variable holds after an assignment.
    fn assigned(
        &self,
        earlier: Option<&Variable>,
        name: &str,
        assignment: &Assignment,
        target: Option<&Traced>,
    ) -> Variable {
        let expanded =
            || self.expand(&assignment.value, target.map(Scope::of).unwrap_or_default(), &mut Vec::new());
        let unknown = Variable { overrides: assignment.overrides, ..Variable::default() };
        let deferred = Variable { value: Some(assignment.value.clone()), ..unknown.clone() };
        let earlier =
            earlier.filter(|earlier| self.budget.spend(earlier.value.as_ref().map_or(0, Traced::weight)));
        match (assignment.operator, earlier) {
            (_, Some(earlier)) if earlier.overrides && !assignment.overrides => earlier.clone(),
            (Operator::Deferred, _) => deferred,
            (Operator::Immediate, _) => Variable { value: Some(expanded()), is_expanded: true, ..unknown },
            (Operator::Default, Some(earlier)) => earlier.clone(),
            (Operator::Append, None) if target.is_some() => Variable { appends: true, ..deferred },
            (Operator::Default | Operator::Append, None) if self.variables.is_unset(name) => deferred,
            (Operator::Append, Some(earlier)) => {
                let added = if earlier.is_expanded { expanded() } else { assignment.value.clone() };
                let value = earlier.value.as_ref().map(|value| with_space(value, &added));
                Variable { value, overrides: assignment.overrides, ..earlier.clone() }
            }
            _ => unknown,
        }
    }
}

pub fn with_space(first: &Traced, second: &Traced) -> Traced {
    Traced::join([first, second].into_iter().filter(|part| !part.is_empty()), " ")
}
