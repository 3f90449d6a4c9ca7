//! Follows a script's branches, loops and functions to the commands that it would run.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::variables::{Array, Binding};
use crate::jobs::Scan;
use crate::languages::shell::is_name;
use crate::languages::shell::parser::Parser;
use crate::languages::shell::powershell::unfollowed_variables;
use crate::languages::shell::syntax::{Command, Dialect, Statement, Word};
use crate::readers::branching::Branching;
use crate::readers::clients;
use crate::readers::clients::Argument;
use crate::readers::end_state::Script;
use crate::text::Traced;

const DECLARATIONS: [&str; 5] = ["export", "local", "readonly", "declare", "typeset"];
/// Commands that are run for what they do, so that what follows their `&&` is meant to run.
const DEEDS: [&str; 9] = ["gcloud", "bq", "cronvoy", ":", "true", "cd", "echo", "printf", "sleep"];

/// The variables that a script starts with.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<Traced>;

#[derive(Clone)]
struct Function {
    script: Rc<Traced>,
    body: Rc<[Statement]>,
    called: bool,
}

pub(super) struct Call {
    name: String,
    /// `None` for a function that the script never calls itself.
    arguments: Option<Vec<Traced>>,
    /// What the variables that it declared local held before.
    pub(super) shadowed: Vec<(String, Option<Binding>)>,
}

/// How the current branch has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Exit,
    Return,
    Failure,
}

pub struct Shell<'a, 's> {
    pub dialect: Dialect,
    pub(super) variables: Branching<String, Binding>,
    pub(super) script: &'a mut Script<'s>,
    pub(super) scan: &'a mut Scan,
    pub(super) calls: Vec<Call>,
    /// The variables with several possible values that the current command has read.
    pub(super) undecided: Vec<String>,
    /// How many commands so far were run to see whether they succeed.
    pub(super) tests: usize,
    /// Inside a `for` loop: whether a `continue` or a `break` may have come before this point.
    pub(super) may_have_skipped: Option<bool>,
    /// PowerShell's variables that are set in ways that are not followed.
    pub(super) unfollowed: HashSet<String>,
    environment: Environment<'a>,
    functions: BTreeMap<String, Function>,
    ending: Option<Ending>,
    /// An `exit` may have come before this point, as against only a `return`.
    may_have_exited: bool,
    depth: usize,
}

impl<'a, 's> Shell<'a, 's> {
    pub fn new(
        dialect: Dialect,
        environment: Environment<'a>,
        script: &'a mut Script<'s>,
        scan: &'a mut Scan,
    ) -> Self {
        Self {
            dialect,
            variables: Branching::default(),
            script,
            scan,
            calls: Vec::new(),
            undecided: Vec::new(),
            tests: 0,
            may_have_skipped: None,
            unfollowed: HashSet::new(),
            environment,
            functions: BTreeMap::new(),
            ending: None,
            may_have_exited: false,
            depth: 0,
        }
    }

    pub fn run_script(&mut self, text: Traced) {
        if self.dialect == Dialect::PowerShell {
            self.unfollowed.extend(unfollowed_variables(&text));
        }
        let text = Rc::new(text);
        let mut parser = Parser::new(&text, self.dialect, self.script.budget);
        for statement in parser.by_ref() {
            self.run(&text, &statement);
        }
        if let Some(open) = parser.unclosed_quote
            && self.depth == 0
            && self.script.budget.passed().is_none()
            && (text[open..].contains("--schedule") || clients::is_mentioned(text[open..].as_bytes()))
            && let Some(place) = text.place_of(open..open + 1)
        {
            self.scan.unparsed(place, "shell", "this quote is never closed");
        }
    }

    /// Runs each function that nothing has called as a script of its own, since another script may call it.
    pub fn finish(mut self) {
        let names: Vec<String> = self.functions.keys().cloned().collect();
        let mentioned: HashSet<String> = self.functions.values().flat_map(Function::commands).collect();
        let (helpers, entry_points): (Vec<_>, Vec<_>) =
            names.iter().partition(|name| mentioned.contains(*name));
        for name in entry_points.into_iter().chain(helpers) {
            if !self.functions[name].called {
                let apart = self.script.sibling();
                let main = std::mem::replace(self.script, apart);
                (self.ending, self.may_have_exited) = (None, false);
                self.variables.open_branch();
                self.call(name, None);
                self.variables.close_branch();
                std::mem::replace(self.script, main).finish(self.scan);
            }
        }
        self.script.may_have_ended = false;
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
        if self.unfollowed.contains(name) {
            return Some(Binding::Unknown);
        }
        let inherited = || match self.dialect {
            Dialect::PowerShell => {
                (self.environment)(&name.strip_prefix("env:")?.to_uppercase()).map(Binding::scalar)
            }
            _ => (self.environment)(name).map(Binding::scalar),
        };
        let binding = match self.variables.get(name) {
            Some(Binding::Either(all)) => {
                Binding::Either(all.iter().map(|one| one.clone().or_else(inherited)).collect())
            }
            other => other.cloned().or_else(inherited)?,
        };
        if matches!(binding, Binding::Either(_))
            && self.undecided.len() < 16
            && !self.undecided.iter().any(|seen| seen == name)
        {
            self.undecided.push(name.to_owned());
        }
        Some(binding)
    }

    fn run_all(&mut self, text: &Rc<Traced>, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.run(text, statement));
    }

    /// Runs statements as a subshell does, leaving the variables as they were.
    pub(super) fn run_apart(&mut self, text: &Rc<Traced>, statements: &[Statement]) {
        let outer = (
            self.ending,
            self.may_have_exited,
            self.script.may_have_ended,
            std::mem::take(&mut self.undecided),
        );
        self.variables.open_branch();
        self.deeper(|shell| shell.run_all(text, statements));
        self.variables.close_branch();
        (self.ending, self.may_have_exited, self.script.may_have_ended, self.undecided) = outer;
    }

    pub(super) fn deeper(&mut self, run: impl FnOnce(&mut Self)) {
        self.depth += 1;
        if self.script.budget.allows_depth(self.depth) {
            run(self);
        }
        self.depth -= 1;
    }

    pub(super) fn run(&mut self, text: &Rc<Traced>, statement: &Statement) {
        if !self.script.budget.spend(0) {
            return;
        }
        match statement {
            Statement::Command(command) => self.command(text, command),
            Statement::Test => self.tests += 1,
            Statement::Group(statements) => self.run_all(text, statements),
            // PowerShell's brackets, as around its parameters, only group.
            Statement::Subshell(statements) if self.dialect == Dialect::PowerShell => {
                self.run_all(text, statements)
            }
            Statement::Subshell(statements) => self.run_apart(text, statements),
            Statement::Branches(branches) => self.branch(text, branches.iter().map(Vec::as_slice), None),
            Statement::Chain { first, then, otherwise } => {
                let tests = self.tests;
                self.run(text, first);
                let nothing = otherwise.is_empty().then_some(&[][..]);
                let branches =
                    [&then[..]].into_iter().chain(otherwise.iter().map(Vec::as_slice)).chain(nothing);
                self.branch(text, branches, (!then.is_empty()).then_some(tests));
            }
            Statement::For { name, words, body } => {
                let mut values: Vec<_> = self.arguments(text, words).into_iter().map(loop_value).collect();
                if values.is_empty() {
                    values.push(Binding::Unknown);
                }
                let outer = self.may_have_skipped;
                self.may_have_skipped = outer.or(Some(false));
                for value in values {
                    self.variables.set(&text[name.clone()], value);
                    self.deeper(|shell| shell.run_all(text, body));
                }
                self.may_have_skipped = outer;
            }
            Statement::Function { name, body } => {
                let function = Function { script: Rc::clone(text), body: Rc::clone(body), called: false };
                self.functions.insert(text[name.clone()].to_owned(), function);
            }
        }
    }

    /// Runs each of some branches, and goes on with what any of them may leave. With `tests_before`, the first
    /// is the way that things are meant to go, unless something has been tested since that count.
    fn branch<'b>(
        &mut self,
        text: &Rc<Traced>,
        branches: impl Iterator<Item = &'b [Statement]>,
        tests_before: Option<usize>,
    ) {
        let (ending, may_have_ended) = (self.ending.take(), self.script.may_have_ended);
        let (mut variables, mut outcomes, mut is_meant, mut may_end) = (Vec::new(), Vec::new(), false, false);
        for (index, branch) in branches.enumerate() {
            self.variables.open_branch();
            self.script.open_branch();
            self.deeper(|shell| shell.run_all(text, branch));
            let (changes, outcome) = (self.variables.close_branch(), self.script.close_branch());
            is_meant |= index == 0 && tests_before == Some(self.tests) && self.ending.is_none();
            match self.ending.take() {
                Some(Ending::Failure) => {}
                ending => {
                    variables.extend((ending != Some(Ending::Exit)).then_some(changes));
                    outcomes.extend((index == 0 || !is_meant || outcome.changes_jobs()).then_some(outcome));
                    may_end |= self.script.may_have_ended;
                }
            }
            self.script.may_have_ended = may_have_ended;
        }
        self.variables.merge(variables, |_, all| Some(Binding::merge(all)));
        self.script.merge(outcomes, &self.scan.jobs);
        // Leaving before anything is done, as after printing the usage, casts no doubt on what follows.
        (self.ending, self.script.may_have_ended) =
            (ending, may_have_ended || may_end && self.script.has_named_jobs());
    }

    fn command(&mut self, text: &Rc<Traced>, command: &Command) {
        let written = |word: &Word| &text[word.span.clone()];
        let mut words = &command.words[..];
        if self.dialect == Dialect::PowerShell && self.powershell_assignment(text, words) {
            return;
        }
        // A prompt, in documentation.
        if words.first().is_some_and(|word| matches!(written(word), "$" | "%")) {
            words = &words[1..];
        }
        let (assignments, words) =
            words.split_at(words.iter().take_while(|word| is_assignment(written(word))).count());
        match words.first().map(written) {
            None => assignments.iter().for_each(|word| self.assign(text, word, false)),
            Some(keyword) if DECLARATIONS.contains(&keyword) => {
                for word in words[1..].iter().filter(|word| !written(word).starts_with('-')) {
                    self.assign(text, word, !matches!(keyword, "export" | "readonly"));
                }
            }
            Some("read") => self.read(text, command, assignments, &words[1..]),
            Some(_) => self.execute(text, command, assignments, words),
        }
    }

    fn execute(&mut self, text: &Rc<Traced>, command: &Command, assignments: &[Word], words: &[Word]) {
        self.undecided.clear();
        let arguments = self.arguments(text, words);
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
            keyword @ ("exit" | "return") => {
                self.end(keyword == "exit", rest.first().map(|status| status.text.as_str()))
            }
            "continue" | "break" => self.may_have_skipped = self.may_have_skipped.map(|_| true),
            "source" | "." if !texts().any(|path| path.ends_with("/activate")) => self.doubt_variables(),
            "unset" => {
                // Words are split without an IFS, and not with an empty one.
                let empty =
                    |name: &Traced| (name.as_str() != "IFS").then(|| Binding::scalar(name.becomes("")));
                texts().for_each(|name| drop(self.variables.replace(name.as_str(), empty(name))))
            }
            "mapfile" | "readarray" | "getopts" => {
                texts().for_each(|name| self.variables.set(name.as_str(), Binding::Unknown))
            }
            "printf" if rest.len() > 1 && &*rest[0].text == "-v" => {
                self.variables.set(rest[1].text.as_str(), Binding::Unknown)
            }
            "eval" => self.deeper(|shell| shell.run_script(Traced::join(texts(), " "))),
            name if self.functions.contains_key(name) && !matches!(name, "gcloud" | "bq" | "cronvoy") => {
                self.call(name, Some(texts().cloned().collect()));
            }
            _ => match clients::inline_script(&arguments) {
                Some(inner) => {
                    let outer = (self.ending, self.script.may_have_ended);
                    self.deeper(|shell| shell.run_script(inner.clone()));
                    (self.ending, self.script.may_have_ended) = outer;
                }
                None => {
                    let looks =
                        texts().any(|word| matches!(word.as_str(), "describe" | "list" | "show" | "ls"));
                    self.tests += usize::from(looks || !DEEDS.contains(&clients::program(program)));
                    self.client(text, command, assignments, words, &arguments);
                }
            },
        }
    }

    fn end(&mut self, exits: bool, status: Option<&str>) {
        let fails = status.is_some_and(|status| status.parse::<u8>().is_ok_and(|status| status != 0));
        self.ending.get_or_insert(match (exits, fails) {
            (true, true) => Ending::Failure,
            (true, false) => Ending::Exit,
            (false, _) => Ending::Return,
        });
        self.may_have_exited |= exits && !fails && self.script.has_named_jobs();
        self.script.may_have_ended |= exits || !fails;
    }

    fn call(&mut self, name: &str, arguments: Option<Vec<Traced>>) {
        let is_running = self.calls.iter().any(|call| call.name == name);
        let (Some(function), false) = (self.functions.get_mut(name), is_running) else { return };
        function.called = true;
        let Function { script, body, .. } = function.clone();
        let may_have_ended = self.script.may_have_ended;
        self.calls.push(Call { name: name.to_owned(), arguments, shadowed: Vec::new() });
        self.deeper(|shell| shell.run_all(&script, &body));
        for (name, earlier) in self.calls.pop().into_iter().flat_map(|call| call.shadowed).rev() {
            self.variables.replace(name, earlier);
        }
        self.ending.take_if(|ending| *ending == Ending::Return);
        self.script.may_have_ended = may_have_ended || self.may_have_exited || self.ending.is_some();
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
                Statement::Chain { first, then, otherwise } => {
                    pending.extend([&**first].into_iter().chain(then).chain(otherwise.iter().flatten()));
                }
                Statement::Group(body) | Statement::Subshell(body) | Statement::For { body, .. } => {
                    pending.extend(body)
                }
                Statement::Function { .. } | Statement::Test => {}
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
