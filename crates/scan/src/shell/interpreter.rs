//! Follows a script's assignments, branches, loops and functions to the commands that it would run.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use cronvoy_core::job::Value;

use super::is_name;
use super::parser::Parser;
use super::syntax::{Command, Dialect, PartKind, Statement, Word};
use super::variables::{Array, Binding, Variables};
use crate::clients::{self, Argument, Invocation};
use crate::found::Scan;
use crate::limits::{Budget, JOB_WEIGHT};
use crate::text::Text;

const DECLARATIONS: [&str; 5] = ["export", "local", "readonly", "declare", "typeset"];

#[derive(Clone)]
struct Function {
    script: Rc<Text>,
    body: Rc<[Statement]>,
    called: bool,
}

struct Call {
    name: String,
    /// `None` for a function that the script never calls itself.
    arguments: Option<Vec<Text>>,
    /// What the variables that it declared local held before.
    shadowed: Vec<(String, Option<Binding>)>,
}

pub struct Shell<'a> {
    pub dialect: Dialect,
    pub(super) variables: Variables,
    pub(super) budget: &'a Budget,
    scan: &'a mut Scan,
    functions: BTreeMap<String, Function>,
    calls: Vec<Call>,
    depth: usize,
    /// The variables with several possible values that the current command has read.
    undecided: Vec<String>,
}

impl<'a> Shell<'a> {
    pub fn new(dialect: Dialect, budget: &'a Budget, scan: &'a mut Scan) -> Self {
        let (variables, functions) = (Variables::default(), BTreeMap::new());
        Self {
            dialect,
            variables,
            budget,
            scan,
            functions,
            calls: Vec::new(),
            depth: 0,
            undecided: Vec::new(),
        }
    }

    pub fn export(&mut self, name: &str, value: Text) {
        let prefix = if self.dialect == Dialect::PowerShell { "env:" } else { "" };
        self.variables.set(&self.variable_name(&format!("{prefix}{name}")), Binding::scalar(value));
    }

    pub fn run_script(&mut self, script: Text) {
        let script = Rc::new(script);
        let mut parser = Parser::new(&script, self.dialect, self.budget);
        for statement in parser.by_ref() {
            self.run(&script, &statement);
        }
        if let Some(open) = parser.unclosed_quote
            && self.depth == 0
            && self.budget.passed().is_none()
            && script[open..].contains("--schedule")
            && let Some(place) = script.place_of(open..open + 1)
        {
            self.scan.unparsed(place, "shell", "this quote is never closed");
        }
    }

    /// Runs the functions that nothing has called, since another script may.
    pub fn finish(mut self) {
        let names: Vec<String> = self.functions.keys().cloned().collect();
        let mentioned: HashSet<String> = self.functions.values().flat_map(Function::commands).collect();
        let (helpers, entry_points): (Vec<_>, Vec<_>) =
            names.iter().partition(|name| mentioned.contains(*name));
        for name in entry_points.into_iter().chain(helpers) {
            if !self.functions[name].called {
                self.variables.open_branch();
                self.call(name, None);
                self.variables.close_branch();
            }
        }
    }

    pub(super) fn variable_name(&self, written: &str) -> String {
        if self.dialect == Dialect::PowerShell { written.to_lowercase() } else { written.to_owned() }
    }

    pub(super) fn lookup(&mut self, name: &str) -> Option<Binding> {
        let arguments = self.calls.last().and_then(|call| call.arguments.as_ref());
        if matches!(name, "@" | "*") {
            return arguments.map(|arguments| Binding::Array(Rc::new(Array::of(arguments.clone()))));
        }
        if let Ok(position) = name.parse::<usize>() {
            return arguments?.get(position.checked_sub(1)?).cloned().map(Binding::scalar);
        }
        let binding = self.variables.get(name).cloned();
        if matches!(binding, Some(Binding::Either(_)))
            && self.undecided.len() < 16
            && !self.undecided.iter().any(|seen| seen == name)
        {
            self.undecided.push(name.to_owned());
        }
        binding
    }

    fn run_all(&mut self, script: &Rc<Text>, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.run(script, statement));
    }

    /// Runs statements as a subshell does, leaving the variables as they were.
    pub(super) fn run_apart(&mut self, script: &Rc<Text>, statements: &[Statement]) {
        self.variables.open_branch();
        self.deeper(|shell| shell.run_all(script, statements));
        self.variables.close_branch();
    }

    fn deeper(&mut self, run: impl FnOnce(&mut Self)) {
        self.depth += 1;
        if self.budget.allows_depth(self.depth) {
            run(self);
        }
        self.depth -= 1;
    }

    fn run(&mut self, script: &Rc<Text>, statement: &Statement) {
        if !self.budget.spend(0) {
            return;
        }
        match statement {
            Statement::Command(command) => self.command(script, command),
            Statement::Group(statements) => self.run_all(script, statements),
            Statement::Branches(branches) => {
                let changes = branches.iter().map(|branch| {
                    self.variables.open_branch();
                    self.deeper(|shell| shell.run_all(script, branch));
                    self.variables.close_branch()
                });
                let changes = changes.collect();
                self.variables.merge(changes);
            }
            Statement::For { name, words, body } => {
                let name = &script[name.clone()];
                let mut values: Vec<_> = self.arguments(script, words).into_iter().map(loop_value).collect();
                if values.is_empty() {
                    values.push(Binding::Unknown);
                }
                for value in values {
                    self.variables.set(name, value);
                    self.deeper(|shell| shell.run_all(script, body));
                }
            }
            Statement::Function { name, body } => {
                let function = Function { script: Rc::clone(script), body: Rc::clone(body), called: false };
                self.functions.insert(script[name.clone()].to_owned(), function);
            }
        }
    }

    fn command(&mut self, script: &Rc<Text>, command: &Command) {
        let written = |word: &Word| &script[word.span.clone()];
        let mut words = &command.words[..];
        if self.dialect == Dialect::PowerShell && self.powershell_assignment(script, words) {
            return;
        }
        // A prompt, in documentation.
        if words.first().is_some_and(|word| matches!(written(word), "$" | "%")) {
            words = &words[1..];
        }
        let (assignments, words) =
            words.split_at(words.iter().take_while(|word| is_assignment(written(word))).count());
        match words.first().map(written) {
            None => assignments.iter().for_each(|word| self.assign(script, word, false)),
            Some(keyword) if DECLARATIONS.contains(&keyword) => {
                for word in words[1..].iter().filter(|word| !written(word).starts_with('-')) {
                    self.assign(script, word, !matches!(keyword, "export" | "readonly"));
                }
            }
            Some("read") => self.read(script, command, assignments, &words[1..]),
            Some(_) => self.execute(script, command, words),
        }
    }

    fn execute(&mut self, script: &Rc<Text>, command: &Command, words: &[Word]) {
        self.undecided.clear();
        let arguments = self.arguments(script, words);
        let Some((program, rest)) = arguments.split_first() else { return };
        let texts = || rest.iter().map(|argument| &argument.text);
        match program.text.as_str() {
            "shift" => {
                let count = rest.first().map_or(Some(1), |count| count.text.parse().ok());
                if let Some(call) = self.calls.last_mut() {
                    let remaining = call.arguments.take().zip(count);
                    call.arguments =
                        remaining.map(|(arguments, count)| arguments.into_iter().skip(count).collect());
                }
            }
            "unset" => texts().for_each(|name| _ = self.variables.replace(name, None)),
            "mapfile" | "readarray" | "getopts" => {
                texts().for_each(|name| self.variables.set(name, Binding::Unknown));
            }
            "printf" if rest.len() > 1 && &*rest[0].text == "-v" => {
                self.variables.set(&rest[1].text, Binding::Unknown)
            }
            "eval" => self.deeper(|shell| shell.run_script(Text::join(texts(), " "))),
            name if self.functions.contains_key(name) && !matches!(name, "gcloud" | "bq") => {
                self.call(name, Some(texts().cloned().collect()));
            }
            _ => match (clients::inline_script(&arguments), clients::pause(&arguments)) {
                (Some(inner), _) => self.deeper(|shell| shell.run_script(inner.clone())),
                (_, Some((name, paused))) => self.pause(name, paused),
                _ => self.client(script, command, words, &arguments),
            },
        }
    }

    /// Reads a gcloud or bq command. Where a branch picks its schedule, that gives one job for each.
    fn client(&mut self, script: &Rc<Text>, command: &Command, words: &[Word], arguments: &[Argument]) {
        let Some(mut result) = self.read_client(script, command, arguments) else { return };
        let undecided = if result.jobs.iter().any(|found| found.is_unchecked()) {
            std::mem::take(&mut self.undecided)
        } else {
            Vec::new()
        };
        for name in undecided {
            let Some(Binding::Either(alternatives)) = self.variables.get(&name).cloned() else { continue };
            let mut decided = Scan::default();
            for alternative in alternatives.iter() {
                self.variables.open_branch();
                self.variables.replace(&name, alternative.clone());
                let arguments = self.arguments(script, words);
                self.variables.close_branch();
                let scan = self.read_client(script, command, &arguments).unwrap_or_default();
                if scan.jobs.iter().any(|found| !found.is_unchecked()) {
                    decided.jobs.extend(scan.jobs);
                    decided.problems.extend(scan.problems);
                }
            }
            if !decided.jobs.is_empty() {
                result = decided;
                break;
            }
        }
        self.scan.jobs.append(&mut result.jobs);
        self.scan.problems.append(&mut result.problems);
    }

    /// gcloud cannot create a job paused, so scripts pause it afterwards.
    fn pause(&mut self, name: &str, paused: bool) {
        let mut earlier = self.scan.jobs.iter_mut().rev().take_while(|_| self.budget.spend(0));
        if let Some(found) = earlier.find(|found| !found.update && found.job.name.text() == Some(name)) {
            // Inside a branch or a function, it may not happen.
            found.job.paused = if self.depth == 0 { Value::Known(paused) } else { Value::Unresolved };
        }
    }

    fn read_client(&self, script: &Text, command: &Command, arguments: &[Argument]) -> Option<Scan> {
        let mut scan = Scan::default();
        let invocation = Invocation { arguments, script, span: command.span.clone(), flaws: &command.flaws };
        clients::read(&invocation, &mut scan);
        (!scan.jobs.is_empty() && self.budget.spend(JOB_WEIGHT)).then_some(scan)
    }

    fn call(&mut self, name: &str, arguments: Option<Vec<Text>>) {
        let is_running = self.calls.iter().any(|call| call.name == name);
        let Some(function) = self.functions.get_mut(name).filter(|_| !is_running) else { return };
        function.called = true;
        let Function { script, body, .. } = function.clone();
        self.calls.push(Call { name: name.to_owned(), arguments, shadowed: Vec::new() });
        self.deeper(|shell| shell.run_all(&script, &body));
        for (name, earlier) in self.calls.pop().into_iter().flat_map(|call| call.shadowed).rev() {
            self.variables.replace(&name, earlier);
        }
    }

    fn assign(&mut self, script: &Rc<Text>, word: &Word, local: bool) {
        let text = self.joined(script, word);
        let (target, value) = match text.split_once('=') {
            Some((target, value)) => (target, Some(text.part(value))),
            None => (text.as_str(), None),
        };
        let (target, appends) = target.strip_suffix('+').map_or((target, false), |target| (target, true));
        let (name, key) =
            target.split_once('[').map_or((target, None), |(name, key)| (name, key.strip_suffix(']')));
        let elements = word.elements.as_ref().map(|elements| self.arguments(script, elements));
        if let Some(call) = self.calls.last_mut().filter(|_| local) {
            call.shadowed.push((name.to_owned(), self.variables.replace(name, None)));
        }
        let Some(value) = value else { return };
        let earlier = self.variables.replace(name, None).filter(|_| appends || key.is_some());
        let binding = match (elements, key, earlier) {
            (Some(elements), _, earlier) => self.with_array(earlier, &|array| add_elements(array, &elements)),
            (None, Some(key), earlier) => {
                self.with_array(earlier, &|array| array.insert(text.part(key), value.clone()))
            }
            (None, None, Some(Binding::Scalar(earlier))) if self.budget.spend(earlier.weight()) => {
                Binding::scalar(Text::join([&*earlier, &value], ""))
            }
            (None, None, _) if appends => Binding::Unknown,
            (None, None, _) => self.copied(script, word).unwrap_or_else(|| Binding::scalar(value)),
        };
        self.variables.set(name, binding);
    }

    /// `a="$b"` hands on all the values that `b` may have.
    fn copied(&mut self, script: &Text, word: &Word) -> Option<Binding> {
        let [target, source] = &word.parts[..] else { return None };
        let PartKind::Parameter(parameter) = &source.kind else { return None };
        let is_plain = script[target.span.clone()].ends_with('=')
            && parameter.operation.is_none()
            && parameter.subscript.is_none();
        self.lookup(&script[parameter.name.clone()])
            .filter(|binding| is_plain && matches!(binding, Binding::Either(_)))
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
        if Rc::strong_count(&array) > 1 && !self.budget.spend(array.weight()) {
            return Binding::Unknown;
        }
        change(Rc::make_mut(&mut array));
        Binding::Array(array)
    }

    /// `IFS='|' read -r name schedule <<< "$entry"`. Any other input is unknown.
    fn read(&mut self, script: &Rc<Text>, command: &Command, assignments: &[Word], words: &[Word]) {
        let assignments: Vec<Text> = assignments.iter().map(|word| self.joined(script, word)).collect();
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
            self.variables.set(name, binding.unwrap_or(Binding::Unknown));
        }
    }

    /// `$name = "text"`, with or without a type in front. Any other value is unknown.
    fn powershell_assignment(&mut self, script: &Rc<Text>, words: &[Word]) -> bool {
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        let line = &script[first.span.start..last.span.end];
        let Some((target, value)) = line.split_once('=') else { return false };
        let name = target.rsplit(']').next().and_then(|name| name.trim().strip_prefix('$'));
        let Some(name) = name.filter(|name| is_name(name.trim_start_matches("env:"))) else { return false };
        let value = Rc::new(script.part(value.trim().trim_end_matches(',')));
        let mut binding = Binding::Unknown;
        match Parser::new(&value, self.dialect, self.budget).next() {
            Some(Statement::Command(command))
                if command.words.len() == 1 && value.starts_with(['"', '\'']) =>
            {
                binding = Binding::scalar(self.joined(&value, &command.words[0]));
            }
            Some(statement) => self.deeper(|shell| shell.run(&value, &statement)),
            None => {}
        }
        self.variables.set(&self.variable_name(name), binding);
        true
    }
}

impl Function {
    /// The first word of every command in the body.
    fn commands(&self) -> Vec<String> {
        let mut names = Vec::new();
        let mut pending: Vec<&Statement> = self.body.iter().collect();
        while let Some(statement) = pending.pop() {
            match statement {
                Statement::Command(command) => {
                    names.extend(command.words.first().map(|word| self.script[word.span.clone()].to_owned()));
                }
                Statement::Branches(branches) => pending.extend(branches.iter().flatten()),
                Statement::Group(body) | Statement::For { body, .. } => pending.extend(body),
                Statement::Function { .. } => {}
            }
        }
        names
    }
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(target, _)| is_name(target.split(['[', '+']).next().unwrap_or(target)))
}

fn loop_value(argument: Argument) -> Binding {
    let is_pattern = !argument.quoted && argument.text.contains(['*', '?', '{']);
    if is_pattern { Binding::Unknown } else { Binding::scalar(argument.text) }
}

fn add_elements(array: &mut Array, elements: &[Argument]) {
    for Argument { text, .. } in elements {
        match text.strip_prefix('[').and_then(|entry| entry.split_once("]=")) {
            Some((key, value)) => array.insert(text.part(key), text.part(value)),
            None => array.values.push(text.clone()),
        }
    }
}
