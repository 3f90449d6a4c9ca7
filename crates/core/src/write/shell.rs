//! A command, as an argument list and as text for sh, bash and zsh.

use super::variables::{self, Piece};
use super::{Refusal, refuse};
use crate::job::{Field, Value};

/// Linux takes at most this many bytes in one argument, its closing NUL included.
const ARGUMENT_LIMIT: usize = 128 * 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// The program and its subcommands, such as `gcloud scheduler jobs create http`.
    head: String,
    name: Option<String>,
    flags: Vec<(&'static str, Option<String>)>,
    last: Option<String>,
}

impl Command {
    pub fn new(head: impl Into<String>) -> Self {
        Self { head: head.into(), name: None, flags: Vec::new(), last: None }
    }

    /// The thing that the command acts on. One that looks like a flag goes last, after `--`.
    pub fn named(mut self, name: &str) -> Self {
        *if name.starts_with('-') { &mut self.last } else { &mut self.name } = Some(name.into());
        self
    }

    pub fn ending_with(self, argument: &str) -> Self {
        Self { last: Some(argument.into()), ..self }
    }

    pub fn flag(&mut self, name: &'static str, value: impl Into<String>) {
        self.flags.push((name, Some(value.into())));
    }

    pub fn optional(&mut self, name: &'static str, value: &Value<String>) {
        self.flags.extend(value.known().map(|value| (name, Some(value.clone()))));
    }

    pub fn switch(&mut self, name: &'static str) {
        self.flags.push((name, None));
    }

    /// Refuses a value that no program could be given. `field_of` gives a flag's field and the way out.
    pub fn checked(self, field_of: impl Fn(&str) -> (Field, &'static str)) -> Result<Self, Refusal> {
        let values = self.flags.iter().filter_map(|(flag, value)| Some((*flag, value.as_ref()?)));
        for (flag, value) in values.chain(self.last.iter().map(|last| ("", last))) {
            let (field, help) = field_of(flag);
            if value.contains('\0') {
                return refuse(field, "a command's argument cannot hold a NUL byte", help);
            }
            if flag.len() + value.len() + "--=\0".len() > ARGUMENT_LIMIT {
                return refuse(
                    field,
                    format!(
                        "{} is too long for a command's argument, which holds 128 KB",
                        crate::words::count(value.len() as u64, "byte")
                    ),
                    help,
                );
            }
        }
        Ok(self)
    }

    /// The program's name, then its arguments.
    pub fn arguments(&self) -> Vec<String> {
        let flags = self.flags.iter().map(|(flag, value)| {
            value.as_ref().map_or(format!("--{flag}"), |value| format!("--{flag}={value}"))
        });
        let last = self
            .last
            .iter()
            .flat_map(|last| last.starts_with('-').then(|| "--".into()).into_iter().chain([last.clone()]));
        self.head.split(' ').map(String::from).chain(self.name.clone()).chain(flags).chain(last).collect()
    }

    /// One flag a line, with `indent` before each line but the first.
    pub fn to_lines(&self, indent: &str) -> String {
        self.to_text(&format!(" \\\n{indent}  "))
    }

    pub fn to_line(&self) -> String {
        self.to_text(" ")
    }

    fn to_text(&self, separator: &str) -> String {
        let mut text = self.head.clone();
        text.extend(self.name.iter().map(|name| format!(" {}", quote(name))));
        for (flag, value) in &self.flags {
            text.extend([separator, "--", flag]);
            text.extend(value.iter().map(|value| format!("={}", quote(value))));
        }
        text.extend(self.last.iter().map(|last| {
            format!("{separator}{}{}", if last.starts_with('-') { "-- " } else { "" }, quote(last))
        }));
        text
    }
}

/// One shell word that gives exactly the value, with its variables expanded.
pub fn quote(value: &str) -> String {
    if !variables::has_any(value) {
        return quote_text(value);
    }
    let is_plain_in_double_quotes =
        |text: &str| !text.contains(|c: char| "\"\\`$!^".contains(c) || c.is_control());
    let word: String = variables::pieces(value)
        .map(|piece| match piece {
            Piece::Variable(name) => format!("${{{name}}}"),
            Piece::Text(text) if is_plain_in_double_quotes(text) => text.into(),
            Piece::Text(text) => format!("\"{}\"", quote_text(text)),
        })
        .collect();
    let word = word.strip_prefix('"').map_or_else(|| format!("\"{word}"), String::from);
    let ends_in_quoted_text = matches!(variables::pieces(value).last(), Some(Piece::Text(text)) if !is_plain_in_double_quotes(text));
    if ends_in_quoted_text { word[..word.len() - 1].into() } else { word + "\"" }
}

fn quote_text(text: &str) -> String {
    // A terminal would act on a pasted control character, so the shell makes it instead.
    let is_control = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if text.contains(is_control) {
        let piece = |piece: &str| {
            let plain = piece.trim_end_matches(is_control);
            let octal: String = piece[plain.len()..].bytes().map(|byte| format!("\\{byte:03o}")).collect();
            let control = if octal.is_empty() { String::new() } else { format!("\"$(printf '{octal}')\"") };
            if plain.is_empty() { control } else { quote_text(plain) + &control }
        };
        return text.split_inclusive(is_control).map(piece).collect();
    }
    // shlex breaks a word into pieces at `^` and `!`; in single quotes neither needs it.
    match shlex::try_quote(text) {
        Ok(quoted) if quoted == text || text.contains('\'') => quoted.into(),
        _ => format!("'{text}'"),
    }
}
