//! Reads one shell word: quotes, escapes, parameters and substitutions.

use cronvoy_core::schedule::Span;

use super::parser::Parser;
use super::syntax::{Flaw, Operator, Parameter, Part, PartKind, Word};

const OPERATORS: [(&str, Operator); 12] = [
    (":-", Operator::Default),
    ("-", Operator::Default),
    (":=", Operator::AssignDefault),
    ("=", Operator::AssignDefault),
    (":?", Operator::Require),
    ("?", Operator::Require),
    ("##", Operator::DropPrefix { longest: true }),
    ("#", Operator::DropPrefix { longest: false }),
    ("%%", Operator::DropSuffix { longest: true }),
    ("%", Operator::DropSuffix { longest: false }),
    (":+", Operator::Other),
    (":", Operator::From),
];

impl Word {
    pub(super) fn add(&mut self, span: Span, quoted: bool, kind: PartKind) {
        match (self.parts.last_mut(), &kind) {
            (Some(last @ Part { kind: PartKind::Literal, .. }), PartKind::Literal)
                if last.span.end == span.start && last.quoted == quoted =>
            {
                last.span.end = span.end;
            }
            _ => self.parts.push(Part { span, quoted, kind }),
        }
    }
}

impl Parser<'_> {
    pub(super) fn word(&mut self) -> Word {
        let mut word = self.word_until(false, |c| c.is_ascii_whitespace() || ";&|<>()\u{a0}".contains(c));
        if self.script[word.span.clone()].ends_with('=') && self.eat("(") {
            word.elements = Some(self.nested(Self::elements));
        }
        word
    }

    fn elements(&mut self) -> Vec<Word> {
        let mut elements = Vec::new();
        loop {
            self.skip_blank_lines();
            if self.rest().is_empty() || self.eat(")") {
                return elements;
            }
            match self.word() {
                word if word.span.is_empty() => self.advance(),
                word => elements.push(word),
            }
        }
    }

    fn word_until(&mut self, quoted: bool, ends: fn(char) -> bool) -> Word {
        let mut word = Word { span: self.at..self.at, ..Word::default() };
        while let Some(c) = self.peek() {
            let start = self.at;
            if !quoted && let Some(length) = self.placeholder_length() {
                self.at += length;
                word.add(start..self.at, true, PartKind::Unknown);
            } else if ends(c) || c == '`' && self.in_backticks || self.broken_continuation().is_some() {
                break;
            } else if c == '\'' && !quoted {
                self.single_quoted(&mut word);
            } else if c == '"' {
                self.double_quoted(&mut word, '"');
            } else if let Some(close) = self.curly_quote(&word) {
                self.double_quoted(&mut word, close);
                self.flaws.push((Flaw::CurlyQuotes, start..self.at));
            } else if !quoted && self.rest().starts_with("$'") {
                self.ansi_quoted(&mut word);
            } else {
                self.character(&mut word, quoted);
            }
        }
        word.span.end = self.at;
        word
    }

    /// Documentation's `<your schedule>`, which a shell would take for two redirections.
    pub(super) fn placeholder_length(&self) -> Option<usize> {
        let inner = self.rest().strip_prefix('<')?;
        let length = inner.bytes().take(120).position(|byte| b"<>\n;&".contains(&byte))?;
        let is_name =
            inner.starts_with(|c: char| c.is_alphabetic()) && !inner[..length].ends_with([' ', '2']);
        (is_name && inner[length..].starts_with('>')).then_some(length + 2)
    }

    /// The closing mark, if a value opens here with a typographic quote that closes on the same line.
    fn curly_quote(&self, word: &Word) -> Option<char> {
        let close = match self.peek()? {
            '“' | '”' => '”',
            '‘' | '’' => '’',
            _ => return None,
        };
        let opens_value = word.parts.is_empty() || self.script[..self.at].ends_with('=');
        let mut line = self.rest().chars().skip(1).take(500).take_while(|&c| c != '\n');
        (opens_value && line.any(|c| c == close)).then_some(close)
    }

    fn single_quoted(&mut self, word: &mut Word) {
        let open = self.at;
        match self.script[open + 1..].find('\'') {
            Some(length) => {
                word.add(open + 1..open + 1 + length, true, PartKind::Literal);
                self.at = open + length + 2;
            }
            None => self.unclosed(word, open),
        }
    }

    fn double_quoted(&mut self, word: &mut Word, close: char) {
        let open = self.at;
        self.advance();
        if self.peek() == Some(close) {
            word.add(self.at..self.at, true, PartKind::Literal);
        }
        loop {
            match self.peek() {
                None => return self.unclosed(word, open),
                Some(c) if c == close => return self.advance(),
                Some(_) => self.character(word, true),
            }
        }
    }

    fn ansi_quoted(&mut self, word: &mut Word) {
        let open = self.at;
        self.at += 2;
        word.add(self.at..self.at, true, PartKind::Literal);
        while !self.eat("'") {
            let start = self.at;
            let escaped = self.eat("\\");
            let Some(c) = self.peek() else { return self.unclosed(word, open) };
            self.advance();
            let kind = match c {
                _ if !escaped => PartKind::Literal,
                'n' => PartKind::Character('\n'),
                't' => PartKind::Character('\t'),
                'r' => PartKind::Character('\r'),
                '\\' | '\'' | '"' => PartKind::Character(c),
                _ => PartKind::Unknown,
            };
            word.add(start..self.at, true, kind);
        }
    }

    pub(super) fn unclosed(&mut self, word: &mut Word, open: usize) {
        self.unclosed_quote.get_or_insert(open);
        self.at = self.script.len();
        word.add(open..self.at, false, PartKind::Unknown);
    }

    /// Reads a character, an escape or an expansion.
    fn character(&mut self, word: &mut Word, quoted: bool) {
        let start = self.at;
        if self.eat_continuation() {
            return;
        }
        let Some(c) = self.peek() else { return };
        self.advance();
        let kind = match c {
            '\\' => match self.peek() {
                Some(next) if !quoted || "$`\"\\".contains(next) => {
                    self.advance();
                    return word.add(start + 1..self.at, true, PartKind::Literal);
                }
                _ => PartKind::Literal,
            },
            '\r' if self.peek() == Some('\n') => return,
            '`' if !self.in_backticks => PartKind::Substitution(self.nested(Self::backticks)),
            '$' => self.expansion(quoted),
            _ => PartKind::Literal,
        };
        word.add(start..self.at, quoted, kind);
    }

    fn expansion(&mut self, quoted: bool) -> PartKind {
        if self.rest().starts_with("((") {
            self.skip_balanced('(', ')');
            PartKind::Unknown
        } else if self.rest().starts_with("{{") {
            self.skip_balanced('{', '}');
            PartKind::Unknown
        } else if self.eat("(") {
            PartKind::Substitution(self.nested(Self::subshell))
        } else if self.eat("{") {
            self.nested(|parser| Some(parser.braced_parameter(quoted))).unwrap_or(PartKind::Unknown)
        } else {
            let name = self.parameter_name(false);
            if name.is_empty() {
                return PartKind::Literal;
            }

            PartKind::Parameter(Box::new(Parameter { name, subscript: None, keys: false, operation: None }))
        }
    }

    fn parameter_name(&mut self, braced: bool) -> Span {
        let start = self.at;

        let rest = self.rest();
        self.at += match rest.bytes().next() {
            Some(b'0'..=b'9') if !braced => 1,
            Some(b'@' | b'*' | b'#' | b'?' | b'$' | b'!') => 1,
            _ => rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count(),
        };
        start..self.at
    }

    fn braced_parameter(&mut self, quoted: bool) -> PartKind {
        let keys = self.eat("!");
        let name = self.parameter_name(true);
        let subscript = self.eat("[").then(|| self.word_until(false, |c| "]}\n".contains(c)));
        self.eat("]");
        let operation = (!self.rest().starts_with('}')).then(|| {
            let operator =
                OPERATORS.iter().find(|(mark, _)| self.eat(mark)).map_or(Operator::Other, |placed| placed.1);
            (operator, self.word_until(quoted, |c| c == '}'))
        });
        self.eat("}");
        PartKind::Parameter(Box::new(Parameter { name, subscript, keys, operation }))
    }
}
