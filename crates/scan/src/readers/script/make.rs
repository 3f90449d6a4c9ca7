//! Makefiles: make expands its own variables in a recipe, and hands the result to a shell.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use chrono::{DateTime, Utc};

use crate::jobs::Scan;
use crate::languages::shell::is_name;
use crate::languages::shell::syntax::Dialect;
use crate::readers::end_state::Script;
use crate::text::Traced;
use crate::text::limits::Budget;

/// `None` for a value that cannot be known.
type Definitions<'a> = HashMap<&'a str, Option<Traced>>;

struct Make<'a> {
    text: &'a Traced,
    budget: &'a Budget,
    globals: Definitions<'a>,
    /// Those of `target: NAME = value`.
    by_target: HashMap<&'a str, Definitions<'a>>,
    exported: HashSet<&'a str>,
    prerequisites: HashMap<&'a str, Vec<&'a str>>,
    /// A function that is not followed holds a schedule.
    hides_job: Cell<bool>,
}

/// Where a variable is looked up, besides the globals.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    target: &'a str,
    /// `$(1)` and so on, inside `$(call …)`.
    arguments: &'a [Traced],
    /// The variable of `$(foreach …)`.
    item: Option<(&'a str, &'a Traced)>,
}

pub fn read(text: &Traced, budget: &Budget, now: DateTime<Utc>, scan: &mut Scan) {
    let mut make = Make {
        text,
        budget,
        globals: HashMap::new(),
        by_target: HashMap::new(),
        exported: HashSet::new(),
        prerequisites: HashMap::new(),
        hides_job: Cell::new(false),
    };
    let recipes = make.definitions_and_recipes();
    make.doubt_inherited_variables();
    let one_shell = text.contains(".ONESHELL");
    let environment = |name: &str| {
        let value = make.globals.get(make.exported.get(name)?)?.as_ref()?;
        Some(make.expand(value, Scope::default(), &mut Vec::new()))
    };
    // Each target is a script of its own, since any of them may be the one that is made.
    for recipe in recipes.chunk_by(|a, b| a.0 == b.0) {
        let (scope, mut script) =
            (Scope { target: recipe[0].0, ..Scope::default() }, Script::new(budget, now));
        for lines in recipe.chunk_by(|_, _| one_shell) {
            let lines: Vec<_> =
                lines.iter().map(|(_, line)| make.expand(&text.part(line), scope, &mut Vec::new())).collect();
            let commands = Traced::join(&lines, "\n");
            if ["scheduler", "bq", "config"].iter().any(|word| commands.contains(word)) {
                let commands = commands.part(commands.trim_start_matches(['@', '-', '+', ' ', '\t']));
                super::read(commands, Dialect::Bash, &environment, &mut script, scan);
            }
        }
        script.finish(scan);
    }
    if make.hides_job.get()
        && let Some(place) = text.place()
    {
        scan.skip(&place.source, "a command stands inside a make function that cronvoy does not follow");
    }
}

/// Lines, with those that end in a backslash joined to the next.
fn logical_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let mut ends = rest.match_indices('\n').map(|(at, _)| at);
        let end =
            ends.find(|&at| !rest[..at].trim_end_matches(['\r', ' ']).ends_with('\\')).unwrap_or(rest.len());
        let line = (!rest.is_empty()).then(|| rest[..end].trim_end_matches('\r'));
        rest = rest.get(end + 1..).unwrap_or_default();
        line
    })
}

impl<'a> Make<'a> {
    /// Collects the variables, and returns each recipe line with its target.
    fn definitions_and_recipes(&mut self) -> Vec<(&'a str, &'a str)> {
        let text = self.text;
        let mut recipes = Vec::new();
        let mut target = None;
        let mut conditionals = 0_usize;
        let mut lines = logical_lines(text);
        while let Some(line) = lines.next() {
            if line.starts_with('\t')
                && let Some(target) = target
            {
                recipes.push((target, line.trim_start().trim_start_matches(['@', '-', '+'])));
                continue;
            }
            let line = line.split('#').next().unwrap_or(line).trim();
            let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
            match keyword {
                "" | "else" => {}
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => conditionals += 1,
                "endif" => conditionals = conditionals.saturating_sub(1),
                "define" => {
                    let body = lines.by_ref().take_while(|line| line.trim() != "endef");
                    let body: Vec<_> =
                        body.map(|line| text.part(line.trim_start().trim_start_matches('@'))).collect();
                    self.globals.insert(
                        rest.trim_end_matches(['=', ':', ' ']).trim(),
                        Some(Traced::join(&body, "\n")),
                    );
                }
                "export" | "override" => {
                    if keyword == "export" {
                        self.exported.extend(
                            rest.split(['=', ':', '?', '+']).next().unwrap_or(rest).split_whitespace(),
                        );
                    }
                    self.define(None, rest, conditionals > 0);
                }
                _ if self.define(None, line, conditionals > 0) => {}
                _ => {
                    let Some((name, after)) = line.split_once(':') else { continue };
                    target = Some(name.trim());
                    if !self.define(target, after.trim().trim_start_matches("export "), conditionals > 0) {
                        self.prerequisites.entry(name.trim()).or_default().extend(after.split_whitespace());
                    }
                }
            }
        }
        recipes
    }

    /// A target's own variables hold for its prerequisites too, so theirs depend on which target is made.
    fn doubt_inherited_variables(&mut self) {
        let mut pending: Vec<(&str, &str)> =
            self.by_target.iter().flat_map(|(target, own)| own.keys().map(|name| (*target, *name))).collect();
        while let Some((target, name)) = pending.pop() {
            for &needed in
                self.prerequisites.get(target).into_iter().flatten().take_while(|_| self.budget.spend(64))
            {
                self.by_target.entry(needed).or_default().entry(name).or_insert_with(|| {
                    pending.push((needed, name));
                    None
                });
            }
        }
    }

    fn define(&mut self, target: Option<&'a str>, line: &'a str, conditional: bool) -> bool {
        let Some((left, value)) = line.split_once('=') else { return false };
        let name = left.trim_end_matches([':', '?', '+', '!']).trim();
        if !is_name(&name.replace(['-', '.'], "_")) {
            return false;
        }
        let mut value = self.text.part(value.trim_start());
        if left.ends_with(':') {
            value = self.expand(&value, Scope::default(), &mut Vec::new());
            // It is expanded again where it is used, so its dollars must survive that.
            let parts: Vec<_> = value.split('$').map(|part| value.part(part)).collect();
            value = Traced::join(&parts, "$$");
        }
        let definitions =
            target.map_or(&mut self.globals, |target| self.by_target.entry(target).or_default());
        let value = match (left.chars().last(), definitions.remove(name)) {
            (Some('?'), Some(earlier)) if !conditional => earlier,
            (Some('!'), _) => None,
            (_, Some(_)) if conditional => None,
            (Some('+'), Some(earlier)) => earlier.map(|mut earlier| {
                earlier.push(&value.becomes(" "));
                earlier.push(&value);
                earlier
            }),
            _ => Some(value).filter(|value| !value.is_empty()),
        };
        definitions.insert(name, value);
        true
    }

    /// `active` holds the variables being expanded, so that a cycle ends.
    fn expand(&self, text: &Traced, scope: Scope, active: &mut Vec<String>) -> Traced {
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
        let own = self.by_target.get(scope.target).and_then(|definitions| definitions.get(name));
        let value = own.or(self.globals.get(name))?.as_ref()?;
        if active.iter().any(|seen| seen == name) || !self.budget.spend(value.weight()) {
            return None;
        }
        active.push(name.to_owned());
        let arguments = if arguments.is_empty() { scope.arguments } else { &arguments };
        let expanded = self.expand(value, Scope { arguments, ..scope }, active);
        active.pop();
        let place = text.place_of(text.span_of(name))?;
        self.budget.spend(expanded.weight()).then(|| expanded.through(&place))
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
