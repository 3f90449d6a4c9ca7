//! Reads a script one statement at a time. It never gives up: what it does not understand becomes a
//! command that matches nothing.

use cronvoy_core::schedule::Span;

use super::syntax::{Command, Dialect, Flaw, Statement, Word};
use crate::text::limits::Budget;

/// Words that end a list of statements.
const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

pub struct Parser<'a> {
    pub(super) script: &'a str,
    pub(super) dialect: Dialect,
    pub(super) at: usize,
    pub(super) in_backticks: bool,
    /// Those of the command being read.
    pub(super) flaws: Vec<(Flaw, Span)>,
    pub unclosed_quote: Option<usize>,
    /// The end markers of here-documents that begin on the next line.
    heredocs: Vec<String>,
    depth: usize,
    budget: &'a Budget,
}

impl Iterator for Parser<'_> {
    type Item = Statement;

    fn next(&mut self) -> Option<Statement> {
        loop {
            self.skip_separators();
            if self.rest().is_empty() {
                return None;
            }
            match self.closer() {
                Some(stray) => self.at += stray.len(),
                None => return Some(self.statement()),
            }
        }
    }
}

impl<'a> Parser<'a> {
    pub fn new(script: &'a str, dialect: Dialect, budget: &'a Budget) -> Self {
        let (flaws, heredocs) = (Vec::new(), Vec::new());
        Self {
            script,
            dialect,
            at: 0,
            in_backticks: false,
            flaws,
            unclosed_quote: None,
            heredocs,
            depth: 0,
            budget,
        }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.script[self.at..]
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(super) fn advance(&mut self) {
        self.at += self.peek().map_or(0, char::len_utf8);
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let placed = self.rest().starts_with(text);
        self.at += if placed { text.len() } else { 0 };
        placed
    }

    pub(super) fn escape(&self) -> char {
        if self.dialect == Dialect::PowerShell { '`' } else { '\\' }
    }

    pub(super) fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if !self.budget.allows_depth(self.depth + 1) {
            self.at = self.script.len();
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn at_keyword(&self, keyword: &str) -> bool {
        let ends_word = |c: char| c.is_ascii_whitespace() || ";&|()<>`".contains(c);
        self.rest().strip_prefix(keyword).is_some_and(|after| after.chars().next().is_none_or(ends_word))
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.at_keyword(keyword) && self.eat(keyword)
    }

    fn closer(&self) -> Option<&'static str> {
        let marks = [";;", ";&", ")", "`"].into_iter().filter(|mark| *mark != "`" || self.in_backticks);
        let mut placed = marks.filter(|mark| self.rest().starts_with(mark));
        placed.next().or_else(|| CLOSERS.into_iter().find(|word| self.at_keyword(word)))
    }

    pub(super) fn eat_continuation(&mut self) -> bool {
        let after = self.rest().strip_prefix(self.escape());
        let next_line = after.and_then(|after| after.strip_prefix('\n').or(after.strip_prefix("\r\n")));
        next_line.inspect(|next_line| self.at = self.script.len() - next_line.len()).is_some()
    }

    /// The white space, and any comment, between a backslash here and the end of a line that looks continued.
    pub(super) fn broken_continuation(&self) -> Option<Span> {
        let after = self.rest().strip_prefix(self.escape())?;
        let trimmed = after.trim_start_matches([' ', '\t']);
        let length = trimmed.starts_with(['\r', '\n', '#']).then(|| after.find(['\r', '\n']))??;
        let goes_on = after[length..].trim_start_matches('\r').get(1..)?.starts_with([' ', '\t', '-']);
        (trimmed.len() < after.len() && goes_on).then(|| self.at + 1..self.at + 1 + length)
    }

    fn skip_spaces(&mut self) {
        loop {
            if let Some(span) = self.broken_continuation() {
                self.at = span.end;
                self.flaws.push((Flaw::SpaceAfterBackslash, span));
                let _ = self.eat("\r\n") || self.eat("\n");
            } else if self.peek() == Some('\u{a0}') {
                let start = self.at;
                self.at = self.script.len() - self.rest().trim_start_matches('\u{a0}').len();
                self.flaws.extend(
                    (self.dialect != Dialect::PowerShell).then_some((Flaw::NoBreakSpace, start..self.at)),
                );
            } else if self.peek() == Some('#') {
                self.at += self.rest().find(['\r', '\n']).unwrap_or(self.rest().len());
            } else if self.dialect == Dialect::PowerShell && self.eat("<#") {
                self.at += self.rest().find("#>").map_or(self.rest().len(), |end| end + 2);
            } else if self.peek().is_some_and(|c| c != '\n' && c.is_ascii_whitespace()) {
                self.advance();
            } else if !self.eat_continuation() {
                return;
            }
        }
    }

    pub(super) fn skip_blank_lines(&mut self) {
        self.skip_spaces();
        while self.eat("\n") {
            for marker in std::mem::take(&mut self.heredocs) {
                for line in self.rest().split_inclusive('\n') {
                    self.at += line.len();
                    if line.trim() == marker {
                        break;
                    }
                }
            }
            self.skip_spaces();
        }
    }

    fn skip_separators(&mut self) {
        self.skip_blank_lines();
        while self.closer().is_none() && (self.eat(";") || self.eat("&") || self.eat("|")) {
            self.skip_blank_lines();
        }
    }

    pub(super) fn skip_balanced(&mut self, open: char, close: char) {
        let mut depth = 0;
        while let Some(c) = self.peek() {
            self.advance();
            depth += i32::from(c == open) - i32::from(c == close);
            if depth <= 0 {
                return;
            }
        }
    }

    fn list(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        self.skip_separators();
        while !self.rest().is_empty() && self.closer().is_none() {
            statements.push(self.statement());
            self.skip_separators();
        }
        statements
    }

    fn list_closed_by(&mut self, closer: &str) -> Vec<Statement> {
        let outer_flaws = std::mem::take(&mut self.flaws);
        let statements = self.list();
        self.eat(closer);
        self.flaws = outer_flaws;
        statements
    }

    pub(super) fn subshell(&mut self) -> Vec<Statement> {
        self.list_closed_by(")")
    }

    pub(super) fn backticks(&mut self) -> Vec<Statement> {
        self.in_backticks = true;
        let statements = self.list_closed_by("`");
        self.in_backticks = false;
        statements
    }

    /// A command or compound, with whatever `&&` and `||` join to it.
    fn statement(&mut self) -> Statement {
        let first = self.single();
        let (mut then, mut otherwise) = (Vec::new(), Vec::new());
        loop {
            self.skip_spaces();
            if self.eat("||") {
                otherwise.push(Vec::new());
            } else if !self.eat("&&") {
                break;
            }
            self.skip_blank_lines();
            otherwise.last_mut().unwrap_or(&mut then).push(self.single());
        }
        if then.is_empty() && otherwise.is_empty() {
            first
        } else {
            Statement::Chain { first: Box::new(first), then, otherwise }
        }
    }

    fn single(&mut self) -> Statement {
        while self.keyword("!") {
            self.skip_spaces();
        }
        let compound: fn(&mut Self) -> Vec<Statement> = if self.rest().starts_with("((") {
            self.skip_balanced('(', ')');
            return Statement::Test;
        } else if self.eat("(") {
            |parser| vec![Statement::Subshell(parser.subshell())]
        } else if self.dialect == Dialect::PowerShell && self.eat("{") {
            |parser| vec![Statement::Branches(vec![parser.list_closed_by("}"), Vec::new()])]
        } else if self.dialect == Dialect::PowerShell {
            return self.command();
        } else if self.keyword("{") {
            |parser| parser.list_closed_by("}")
        } else if self.keyword("if") {
            Self::conditional
        } else if self.keyword("while") || self.keyword("until") {
            Self::repetition
        } else if self.keyword("for") || self.keyword("select") {
            Self::for_loop
        } else if self.keyword("case") {
            Self::case
        } else if self.keyword("[[") {
            let rest = self.rest();
            let end = rest.as_bytes().windows(2).take(2000).position(|pair| pair == b"]]");
            self.at += end.map_or(0, |end| end + 2);
            return Statement::Test;
        } else {
            return self.function().unwrap_or_else(|| self.command());
        };
        Statement::Group(self.nested(compound))
    }

    fn conditional(&mut self) -> Vec<Statement> {
        let mut statements = self.list_closed_by("then");
        let mut branches = vec![self.list()];
        while self.keyword("elif") {
            let mut branch = self.list_closed_by("then");
            branch.extend(self.list());
            branches.push(branch);
        }
        branches.push(if self.keyword("else") { self.list() } else { Vec::new() });
        self.keyword("fi");
        statements.push(Statement::Branches(branches));
        statements
    }

    fn repetition(&mut self) -> Vec<Statement> {
        let mut statements = self.list_closed_by("do");
        statements.push(Statement::Branches(vec![self.list_closed_by("done"), Vec::new()]));
        statements
    }

    fn for_loop(&mut self) -> Vec<Statement> {
        self.skip_spaces();
        if self.rest().starts_with("((") {
            return self.repetition();
        }
        let name = self.word().span;
        self.skip_spaces();
        self.keyword("in");
        let words = self.simple_command().words;
        self.list_closed_by("do");
        vec![Statement::For { name, words, body: self.list_closed_by("done") }]
    }

    fn case(&mut self) -> Vec<Statement> {
        self.skip_spaces();
        self.word();
        self.skip_blank_lines();
        self.keyword("in");
        // The first is for when no pattern matches.
        let mut branches = vec![Vec::new()];
        let mut matches_all = false;
        loop {
            self.skip_blank_lines();
            matches_all |= self.script[self.at..].starts_with("*)");
            if self.keyword("esac") || !self.skip_case_pattern() {
                return vec![Statement::Branches(
                    branches.split_off(usize::from(matches_all).min(branches.len() - 1)),
                )];
            }
            branches.push(self.list());
            let _ = self.eat(";;&") || self.eat(";;") || self.eat(";&");
        }
    }

    fn skip_case_pattern(&mut self) -> bool {
        self.eat("(");
        loop {
            self.skip_spaces();
            match self.peek() {
                None | Some('\n') => return false,
                Some(')') => return self.eat(")"),
                Some('(') => self.skip_balanced('(', ')'),
                _ if self.word().span.is_empty() => self.advance(),
                _ => {}
            }
        }
    }

    fn function(&mut self) -> Option<Statement> {
        let start = self.at;
        let declared = self.keyword("function");
        self.skip_spaces();
        let length =
            self.rest().bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-:.".contains(byte));
        let name = self.at..self.at + length.count();
        let after = self.script[name.end..].trim_start_matches([' ', '\t']);
        let body = after.strip_prefix('(').and_then(|after| after.trim_start_matches(' ').strip_prefix(')'));
        let (Some(body), false) = (body.or(declared.then_some(after)), name.is_empty()) else {
            self.at = start;
            return None;
        };
        self.at = self.script.len() - body.len();
        self.skip_blank_lines();
        Some(Statement::Function { name, body: self.nested(|parser| vec![parser.single()]).into() })
    }

    fn command(&mut self) -> Statement {
        let start = self.at;
        let command = self.simple_command();
        if self.at == start && self.closer().is_none() {
            self.advance();
        }
        Statement::Command(command)
    }

    fn simple_command(&mut self) -> Command {
        let mut command = Command { span: self.at..self.at, ..Command::default() };
        self.flaws.clear();
        loop {
            self.skip_spaces();
            let opens_block =
                self.dialect == Dialect::PowerShell && (self.at_keyword("{") || self.at_keyword("}"));
            if opens_block && !command.words.is_empty() {
                break;
            }
            if self.redirection(&mut command) || !command.words.is_empty() && self.stranded_flags(&command) {
                continue;
            }
            let word = match self.dialect {
                Dialect::PowerShell => self.powershell_word(command.words.len() > 1),
                _ => self.word(),
            };
            if word.span.is_empty() {
                break;
            }
            command.span.end = self.at;
            command.words.push(word);
        }
        command.flaws = std::mem::take(&mut self.flaws);
        command
    }

    /// No command starts with `--`, so a line that does was meant to continue this one.
    fn stranded_flags(&mut self, command: &Command) -> bool {
        let (Some(next_line), []) = (self.rest().strip_prefix('\n'), &self.heredocs[..]) else {
            return false;
        };
        let flags = next_line.trim_start_matches([' ', '\t']);
        if !flags.strip_prefix("--").is_some_and(|name| name.starts_with(|c: char| c.is_ascii_lowercase())) {
            return false;
        }
        if !self.flaws.iter().any(|(flaw, _)| *flaw == Flaw::MissingBackslash) {
            self.flaws.push((Flaw::MissingBackslash, command.span.end..command.span.end));
        }
        self.at = self.script.len() - flags.len();
        true
    }

    fn redirection(&mut self, command: &mut Command) -> bool {
        let rest = self.rest();
        let operator = rest.strip_prefix(|c: char| c.is_ascii_digit() || c == '&').unwrap_or(rest);
        if !operator.starts_with(['<', '>']) || self.placeholder_length().is_some() {
            return false;
        }
        self.at += rest.len() - operator.len();
        if self.eat("<(") || self.eat(">(") {
            self.nested(Self::subshell);
        } else if self.eat("<<<") {
            command.here_string = Some(self.operand());
        } else if self.eat("<<-") || self.eat("<<") {
            let marker = self.operand().span;
            self.heredocs.push(self.script[marker].replace(['\'', '"', '\\'], ""));
        } else {
            self.advance();
            let _ = self.eat(">") || self.eat("&") || self.eat("|");
            self.operand();
        }
        true
    }

    fn operand(&mut self) -> Word {
        self.skip_spaces();
        if self.dialect == Dialect::PowerShell { self.powershell_word(true) } else { self.word() }
    }
}
