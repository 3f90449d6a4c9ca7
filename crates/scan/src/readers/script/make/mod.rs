//! Makefiles: make expands its own variables in a recipe, and hands the result to a shell.

mod expand;
mod lines;
mod variables;

use std::cell::Cell;

use chrono::{DateTime, Utc};
use expand::Scope;
use lines::{Line, logical_lines};
use variables::Variables;

use crate::jobs::Scan;
use crate::languages::shell::syntax::Dialect;
use crate::readers::end_state::Script;
use crate::text::Traced;
use crate::text::limits::Budget;

struct Make<'a> {
    budget: &'a Budget,
    variables: Variables,
    /// A function that is not followed holds a schedule.
    hides_job: Cell<bool>,
}

struct Rule {
    targets: Traced,
    recipe: Vec<Traced>,
}

pub fn read(text: &Traced, budget: &Budget, now: DateTime<Utc>, scan: &mut Scan) {
    let mut make = Make { budget, variables: Variables::of(text), hides_job: Cell::new(false) };
    let rules = make.read_lines(text);
    make.variables.doubt_inherited(budget);
    let one_shell = text.contains(".ONESHELL");
    // Each target is a script of its own, since any of them may be the one that is made.
    for Rule { targets, recipe } in rules.iter().filter(|rule| !rule.recipe.is_empty()) {
        for target in targets.split_whitespace().map(|name| targets.part(name)) {
            let (scope, mut script) = (Scope::of(&target), Script::new(budget, now));
            let environment = |name: &str| {
                make.variables.exported.contains(name).then(|| make.value_of(name, scope, &mut Vec::new()))?
            };
            let commands: Vec<Traced> =
                recipe.iter().flat_map(|line| commands(&make.expand(line, scope, &mut Vec::new()))).collect();
            for together in commands.chunk_by(|_, _| one_shell).map(|lines| Traced::join(lines, "\n")) {
                if ["scheduler", "bq", "config"].iter().any(|word| together.contains(word)) {
                    super::read(together, Dialect::Bash, &environment, &mut script, scan);
                }
            }
            script.finish(scan);
        }
    }
    if (make.hides_job.get() || make.variables.follows_none && text.contains("--schedule"))
        && let Some(place) = text.place()
    {
        scan.skip(&place.source, "a command stands inside a make function that cronvoy does not follow");
    }
}

/// The commands in an expanded line of a recipe, without make's own marks and indents.
fn commands(line: &Traced) -> Vec<Traced> {
    let command = |whole: &str| {
        let mut command = Traced::default();
        for piece in whole.trim_start_matches(['@', '-', '+', ' ', '\t']).split_inclusive('\n') {
            command.push(&line.part(piece.strip_prefix('\t').unwrap_or(piece)));
        }
        command
    };
    logical_lines(line).map(command).collect()
}

impl Make<'_> {
    /// Collects the variables, and returns the rules.
    fn read_lines(&mut self, text: &Traced) -> Vec<Rule> {
        let mut rules: Vec<Rule> = Vec::new();
        // For each open conditional, the variable that it only gives a default.
        let mut conditionals: Vec<Option<String>> = Vec::new();
        let (mut lines, mut is_in_rule) = (logical_lines(text), false);
        while let Some(written) = lines.next().filter(|line| self.budget.spend(line.len())) {
            if let (true, Some(rule), Some(command)) =
                (is_in_rule, rules.last_mut(), written.strip_prefix('\t'))
            {
                rule.recipe.push(text.part(command));
                continue;
            }
            match Line::read(text, written, &mut lines) {
                Line::Other => {}
                Line::If { undefined } => conditionals.push(undefined),
                Line::Else => conditionals.last_mut().into_iter().for_each(|name| *name = None),
                Line::EndIf => drop(conditionals.pop()),
                Line::Include => self.variables.doubt_all(self.budget),
                Line::Export(names, is_on) => {
                    names.split_whitespace().for_each(|name| self.variables.export(name, is_on))
                }
                Line::Assignment { targets, assignment } => {
                    is_in_rule = false;
                    self.assign(targets.as_ref(), &assignment.under(&conditionals));
                }
                Line::Rule { targets, prerequisites, command } => {
                    let [targets, prerequisites] =
                        [targets, prerequisites].map(|names| self.expand_now(&names));
                    self.variables.add_prerequisites(&targets, &prerequisites, self.budget);
                    rules.push(Rule { targets, recipe: command.into_iter().collect() });
                    is_in_rule = true;
                }
            }
        }
        rules
    }
}
