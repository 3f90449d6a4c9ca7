//! What each line of a Makefile is.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::Traced;

/// A continued line's end, and an escaped `#`.
static ESCAPES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[ \t]*(?:\\ *\r?\n[ \t]*)+|\\(#)").expect("a valid pattern"));

pub enum Line {
    Assignment {
        targets: Option<Traced>,
        assignment: Assignment,
    },
    Rule {
        targets: Traced,
        prerequisites: Traced,
        command: Option<Traced>,
    },
    /// With the name in `ifndef NAME`.
    If {
        undefined: Option<String>,
    },
    Else,
    EndIf,
    Include,
    /// `export` or `unexport`.
    Export(Traced, bool),
    Other,
}

pub struct Assignment {
    pub name: Traced,
    pub operator: Operator,
    pub value: Traced,
    pub overrides: bool,
    pub exports: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    /// `=`
    Deferred,
    /// `:=`
    Immediate,
    /// `?=`
    Default,
    /// `+=`
    Append,
    /// What it leaves in the variable is not modelled.
    Unknown,
}

impl Assignment {
    /// What it comes to inside some conditionals. `ifndef NAME` around `NAME = …` is a default.
    pub fn under(self, conditionals: &[Option<String>]) -> Self {
        let operator = match conditionals {
            [] => self.operator,
            [Some(name)] if name == self.name.as_str() && self.operator == Operator::Deferred => {
                Operator::Default
            }
            _ => Operator::Unknown,
        };
        Self { operator, ..self }
    }
}

/// Lines, with those that end in a backslash joined to the next.
pub fn logical_lines(text: &str) -> impl Iterator<Item = &str> {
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

/// Where the first of some marks stands outside any reference, and not after a backslash.
fn find_mark(text: &str, marks: &[u8]) -> Option<usize> {
    let (mut depth, mut previous) = (0_usize, 0);
    text.bytes().position(|byte| {
        let is_it = depth == 0 && previous != b'\\' && marks.contains(&byte);
        match byte {
            b'(' | b'{' if depth > 0 || previous == b'$' => depth += 1,
            b')' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = byte;
        is_it
    })
}

fn unescaped(text: &Traced, part: &str) -> Traced {
    let part = text.part(part);
    part.substitute(&ESCAPES, |found| {
        Some(found.get(1).map_or_else(
            || part.slice(found.get_match().range()).becomes(" "),
            |mark| part.slice(mark.range()),
        ))
    })
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_at(text.find([' ', '\t']).unwrap_or(text.len()));
    (word, rest.trim_start())
}

impl Line {
    /// Reads a line that is no part of a recipe. A `define` takes its body from the lines that follow.
    pub fn read<'a>(text: &Traced, written: &str, following: &mut impl Iterator<Item = &'a str>) -> Self {
        let line = unescaped(text, &written[..find_mark(written, b"#").unwrap_or(written.len())]);
        if let Some(mut assignment) = assignment(&line, &line) {
            if line.split_whitespace().take(3).any(|word| word == "define") {
                assignment.value = defined_body(text, following);
            }
            return Self::Assignment { targets: None, assignment };
        }
        match split_word(&line) {
            ("ifndef", name) => Self::If { undefined: Some(name.trim().into()) },
            (word, _) if ["ifeq", "ifneq", "ifdef"].contains(&word.split('(').next().unwrap_or(word)) => {
                Self::If { undefined: None }
            }
            ("else", _) => Self::Else,
            ("endif", _) => Self::EndIf,
            ("include" | "-include" | "sinclude", _) => Self::Include,
            (word @ ("export" | "unexport"), names) => Self::Export(line.part(names), word == "export"),
            _ => Self::rule(text, written, &line).unwrap_or(Self::Other),
        }
    }

    fn rule(text: &Traced, written: &str, line: &Traced) -> Option<Self> {
        let colon = find_mark(line, b":")?;
        let (targets, after) = (line.slice(0..colon), line[colon..].trim_start_matches(':'));
        let prerequisites = &after[..find_mark(after, b";").unwrap_or(after.len())];
        if assignment(line, prerequisites).is_some() {
            return Some(Self::Assignment { targets: Some(targets), assignment: assignment(line, after)? });
        }
        let command = find_mark(written, b";#").and_then(|at| written[at..].strip_prefix(';'));
        Some(Self::Rule {
            targets,
            prerequisites: line.part(prerequisites),
            command: command.map(|command| text.part(command)),
        })
    }
}

fn assignment(line: &Traced, mut rest: &str) -> Option<Assignment> {
    let mut keywords = Vec::new();
    while let (word @ ("override" | "export" | "private" | "define" | "undefine"), after) = split_word(rest) {
        keywords.push(word);
        rest = after;
    }
    let (left, value) = match find_mark(rest, b"=") {
        Some(equals) => (&rest[..equals], rest[equals + 1..].trim_start()),
        None if keywords.last()?.ends_with("define") => (rest, &rest[rest.len()..]),
        None => return None,
    };
    let name = left.trim_end_matches([':', '?', '+', '!']);
    let operator = match &left[name.len()..] {
        _ if keywords.contains(&"undefine") || keywords.contains(&"private") => Operator::Unknown,
        "" => Operator::Deferred,
        ":" | "::" => Operator::Immediate,
        "?" => Operator::Default,
        "+" => Operator::Append,
        _ => Operator::Unknown,
    };
    find_mark(name.trim(), b": \t").is_none().then(|| Assignment {
        name: line.part(name.trim()),
        operator,
        value: line.part(value),
        overrides: keywords.contains(&"override"),
        exports: keywords.contains(&"export"),
    })
}

fn defined_body<'a>(text: &Traced, following: &mut impl Iterator<Item = &'a str>) -> Traced {
    let body = following.take_while(|line| split_word(line).0 != "endef");
    Traced::join(&body.map(|line| unescaped(text, line)).collect::<Vec<_>>(), "\n")
}
