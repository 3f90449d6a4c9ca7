//! PowerShell's words, as pwsh hands them to a program. What is an expression and not a string is not known.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::parser::Parser;
use super::syntax::{Flaw, Parameter, PartKind, Word};

const SINGLE_QUOTES: [char; 4] = ['\'', '‘', '’', '‚'];
const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// A variable and what sets it. The groups are the start of a statement, a scope, the name and the operator.
static WRITE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?im)((?:^|[;{] )[ \t]*(?:\[\w+\])*)?\$(\{|script:|global:|local:)?((?:env:)?\w+)\}?\s*(=|[-+*/%]=|\?\?=|\+\+|--\B|in\b)",
    )
});
static LIST_WRITE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\$\w+[ \t]*,[ \t]*)+\$\w+[ \t]*="));
/// Blocks that run later, again, or only in part.
static OUT_OF_ORDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?im)(^|[;{}|])[ \t]*(function|filter|for|foreach|while|do|switch|try|trap|%)\b|[&=]\s*\{")
});
static FUNCTION_PARAMETERS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?is)\bfunction\s+[\w-]+\s*(\([^{]*|\{[^{}]*?\bparam\s*\(([^()]|\([^()]*(\([^()]*\)[^()]*)*\))*\))",
    )
});
static ANY_WRITE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(set|new|remove|clear)-variable\b"));
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$((?:env:)?\w+)"));

/// The variables, in lower case, whose value depends on more than the plain assignments above a use.
pub fn unfollowed_variables(script: &str) -> HashSet<String> {
    let names_in =
        |text: &str| NAME.captures_iter(text).map(|name| name[1].to_lowercase()).collect::<Vec<_>>();
    if ANY_WRITE.is_match(script) {
        return names_in(script).into_iter().collect();
    }
    let mut writes: HashMap<String, Vec<bool>> = HashMap::new();
    for write in WRITE.captures_iter(script) {
        let is_plain = write.get(1).is_some() && write.get(2).is_none() && &write[4] == "=";
        writes.entry(write[3].to_lowercase()).or_default().push(is_plain);
    }
    let is_in_order = !OUT_OF_ORDER.is_match(script);
    writes.retain(|_, all| all.len() > 1 && (all.contains(&false) || !is_in_order));
    let lists = FUNCTION_PARAMETERS.find_iter(script).chain(LIST_WRITE.find_iter(script));
    writes.into_keys().chain(lists.flat_map(|list| names_in(list.as_str()))).collect()
}

impl Parser<'_> {
    /// `takes_brackets` says that `(` opens an argument here, and not a statement's condition.
    pub(super) fn powershell_word(&mut self, takes_brackets: bool) -> Word {
        let mut word = Word { span: self.at..self.at, ..Word::default() };
        let mut is_expression = false;
        while let Some(c) = self.peek() {
            let start = self.at;
            let opens_bracket =
                c == '(' && (takes_brackets || is_expression || self.script[..start].ends_with(['$', '@']));
            if let Some(length) = self.placeholder_length() {
                self.at += length;
                word.add(start..self.at, true, PartKind::Unknown);
                continue;
            } else if c.is_whitespace()
                || ";&|<>()".contains(c) && !opens_bracket
                || self.broken_continuation().is_some()
            {
                break;
            }
            // A string that opens a word ends it. A comma makes an array, which Windows hands on with spaces.
            let so_far = &self.script[word.span.start..start];
            let follows_string = so_far.starts_with('@')
                || so_far.starts_with(SINGLE_QUOTES)
                || so_far.starts_with(DOUBLE_QUOTES);
            let opens_value = so_far.is_empty() || so_far.starts_with(['$', '[']) && so_far.ends_with('=');
            is_expression |= follows_string || opens_bracket || c == ',';
            if self.eat("(") {
                word.add(start..start, true, PartKind::Substitution(self.nested(Self::subshell)));
            } else if opens_value && (self.rest().starts_with("@'") || self.rest().starts_with("@\"")) {
                self.here_string(&mut word);
            } else if SINGLE_QUOTES.contains(&c) || DOUBLE_QUOTES.contains(&c) {
                self.powershell_string(
                    &mut word,
                    if SINGLE_QUOTES.contains(&c) { SINGLE_QUOTES } else { DOUBLE_QUOTES },
                );
            } else if !self.eat_continuation() {
                self.powershell_character(&mut word, false);
            }
        }
        word.span.end = self.at;
        let written = &self.script[word.span.clone()];
        if let Some(at) = written.find("\\\"").filter(|at| at + 2 < written.len()) {
            // In single quotes it is how Windows PowerShell is made to hand on a quote.
            if !written[..at].contains(SINGLE_QUOTES)
                && !written[..at].ends_with('`')
                && !written[at + 2..].starts_with('"')
            {
                self.flaws.push((Flaw::BackslashEscape, word.span.start + at..word.span.start + at + 2));
            }
            is_expression = true;
        }
        if is_expression || written.contains("\\`\"") {
            word.forget_value(self.script);
        }
        word
    }

    fn powershell_string(&mut self, word: &mut Word, quotes: [char; 4]) {
        let open = self.at;
        self.advance();
        word.add(self.at..self.at, true, PartKind::Literal);
        while let Some(c) = self.peek() {
            if quotes.contains(&c) {
                self.advance();
                // Two quotes stand for one.
                if !self.rest().starts_with(quotes) {
                    return;
                }
            } else if quotes == DOUBLE_QUOTES {
                self.powershell_character(word, true);
                continue;
            }
            let start = self.at;
            self.advance();
            word.add(start..self.at, true, PartKind::Literal);
        }
        self.unclosed(word, open);
    }

    fn here_string(&mut self, word: &mut Word) {
        let (open, quote) = (self.at, &self.rest()[1..2]);
        let Some(length) = self.rest().find(&format!("\n{quote}@")) else { return self.unclosed(word, open) };
        let end = open + self.rest()[..length].trim_end_matches('\r').len();
        self.at += self.rest().find('\n').map_or(0, |line| line + 1);
        word.add(self.at..self.at, true, PartKind::Literal);
        while self.at < end {
            let start = self.at;
            if quote == "\"" || self.rest().starts_with("\r\n") {
                self.powershell_character(word, true);
            } else {
                self.advance();
                word.add(start..self.at, true, PartKind::Literal);
            }
        }
        self.at = self.at.max(open + length + "\n'@".len());
    }

    /// Reads a character, an escape or an expansion.
    fn powershell_character(&mut self, word: &mut Word, quoted: bool) {
        let (start, Some(c)) = (self.at, self.peek()) else { return };
        self.advance();
        let kind = match (c, self.peek()) {
            ('\r', Some('\n')) => return,
            ('`', Some(escaped)) => {
                self.advance();
                match escaped {
                    'n' => PartKind::Character('\n'),
                    't' => PartKind::Character('\t'),
                    'r' => PartKind::Character('\r'),
                    '0' | 'a' | 'b' | 'e' | 'f' | 'u' | 'v' => PartKind::Unknown,
                    _ => return word.add(start + 1..self.at, true, PartKind::Literal),
                }
            }
            ('$', _) => self.powershell_expansion(quoted),
            _ => PartKind::Literal,
        };
        word.add(start..self.at, quoted, kind);
    }

    fn powershell_expansion(&mut self, quoted: bool) -> PartKind {
        if self.eat("(") {
            return PartKind::Substitution(self.nested(Self::subshell));
        }
        let (is_braced, start) = (self.eat("{"), self.at);
        let is_in_name = |c: char| {
            if is_braced { c != '}' && c != '\n' } else { c.is_alphanumeric() || "_?:".contains(c) }
        };
        self.at += self.rest().find(|c| !is_in_name(c)).unwrap_or(self.rest().len());
        let name = start..self.at;
        self.at += usize::from(is_braced && self.rest().starts_with('}'));
        match self.peek() {
            _ if name.is_empty() => PartKind::Literal,
            // `$job.Schedule` and `$jobs[0]`.
            Some('.' | '[') if !quoted => PartKind::Unknown,
            _ => PartKind::Parameter(Box::new(Parameter {
                name,
                subscript: None,
                keys: false,
                operation: None,
            })),
        }
    }
}

impl Word {
    /// Keeps a flag's name and the commands that the word runs, and nothing else of it.
    fn forget_value(&mut self, script: &str) {
        let written = &script[self.span.clone()];
        let flag = written.find('=').filter(|end| {
            written.starts_with("--")
                && written[..*end].bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        });
        let value_start = self.span.start + flag.map_or(0, |end| end + 1);
        let mut commands = std::mem::take(&mut self.parts);
        commands.retain(|part| matches!(part.kind, PartKind::Substitution(_)));
        self.add(self.span.start..value_start, false, PartKind::Literal);
        self.add(value_start..self.span.end, true, PartKind::Unknown);
        self.parts.extend(commands);
    }
}
