//! A command, as an argument list and as text for sh, bash and zsh.

use super::Unwritable;
use crate::job::{Field, Part, Text, Value};
use crate::words;

/// Linux takes at most this many bytes in one argument, its closing NUL included.
const ARGUMENT_LIMIT: usize = 128 * 1024;

/// A program with its flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// The program and its subcommands, such as `gcloud scheduler jobs create http`.
    head: String,
    name: Option<Text>,
    flags: Vec<(String, Option<Text>)>,
    last: Option<Text>,
}

impl Command {
    /// `head` is the program and its subcommands, with spaces between them.
    pub fn new(head: impl Into<String>) -> Self {
        Self { head: head.into(), name: None, flags: Vec::new(), last: None }
    }

    /// Adds the thing that the command acts on. One that looks like a flag goes last, after `--`.
    pub fn named(mut self, name: impl Into<Text>) -> Self {
        let name = name.into();
        let place = if name.shown().starts_with('-') { &mut self.last } else { &mut self.name };
        *place = Some(name);
        self
    }

    /// Adds an argument after the flags.
    pub fn ending_with(self, argument: impl Into<Text>) -> Self {
        Self { last: Some(argument.into()), ..self }
    }

    /// Adds `--name=value`.
    pub fn flag(&mut self, name: &str, value: impl Into<Text>) {
        self.flags.push((name.into(), Some(value.into())));
    }

    /// Adds `--name=value` if the value is set.
    pub fn optional(&mut self, name: &str, value: &Value<Text>) {
        self.flags.extend(value.given().map(|value| (name.into(), Some(value.clone()))));
    }

    /// Adds `--name`.
    pub fn switch(&mut self, name: &str) {
        self.flags.push((name.into(), None));
    }

    /// Refuses a value that no program could be given, and blames the setting that is most likely to hold one.
    pub(crate) fn checked(self, field: Field) -> Result<Self, Unwritable> {
        let values =
            self.flags.iter().filter_map(|(flag, value)| Some((flag.len(), value.as_ref()?.shown())));
        for (flag_length, value) in values.chain(self.last.iter().map(|last| (0, last.shown()))) {
            if value.contains('\0') {
                return Err(Unwritable::by_client(field, "a command's argument cannot hold a NUL byte"));
            }
            if flag_length + value.len() + "--=\0".len() > ARGUMENT_LIMIT {
                let size = words::count(value.len() as u64, "byte");
                return Err(Unwritable::by_client(
                    field,
                    format!("{size} is too long for a command's argument, which holds 128 KB"),
                ));
            }
        }
        Ok(self)
    }

    /// The program's name, then its arguments, for running it without a shell.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments: Vec<String> = self.head.split(' ').map(String::from).collect();
        arguments.extend(self.name.iter().map(Text::to_string));
        for (flag, value) in &self.flags {
            arguments.push(value.as_ref().map_or(format!("--{flag}"), |value| format!("--{flag}={value}")));
        }
        arguments.extend(self.needs_dashes().then(|| "--".into()));
        arguments.extend(self.last.iter().map(Text::to_string));
        arguments
    }

    fn needs_dashes(&self) -> bool {
        self.last.as_ref().is_some_and(|last| last.shown().starts_with('-'))
    }

    /// One flag a line, with `indent` before each line but the first.
    pub fn to_lines(&self, indent: &str) -> String {
        self.to_text(&format!(" \\\n{indent}  "))
    }

    /// The command on one line.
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
        let dashes = if self.needs_dashes() { "-- " } else { "" };
        text.extend(self.last.iter().map(|last| format!("{separator}{dashes}{}", quote(last))));
        text
    }
}

/// One shell word that gives exactly the value, with its variables expanded.
pub fn quote(value: &Text) -> String {
    if let Some(literal) = value.literal() {
        return quote_literal(literal);
    }
    let (mut word, mut is_open) = (String::new(), false);
    for part in value.parts() {
        let (text, in_double_quotes) = match part {
            Part::Variable(name) => (format!("${{{name}}}"), true),
            Part::Unknown => ("…".into(), true),
            Part::Literal(text)
                if text.contains(|c| "\"\\`$!^\n\t".contains(c) || words::acts_on_terminal(c)) =>
            {
                (quote_literal(text), false)
            }
            Part::Literal(text) => (text.into(), true),
        };
        word.extend([if is_open == in_double_quotes { "" } else { "\"" }, &text]);
        is_open = in_double_quotes;
    }
    word + if is_open { "\"" } else { "" }
}

fn quote_literal(text: &str) -> String {
    // A terminal would act on a pasted control character, so the shell makes it instead.
    if text.contains(words::acts_on_terminal) {
        let piece = |piece: &str| {
            let plain = piece.trim_end_matches(words::acts_on_terminal);
            let octal: String = piece[plain.len()..].bytes().map(|byte| format!("\\{byte:03o}")).collect();
            let control = if octal.is_empty() { String::new() } else { format!("\"$(printf '{octal}')\"") };
            if plain.is_empty() { control } else { quote_literal(plain) + &control }
        };
        return text.split_inclusive(words::acts_on_terminal).map(piece).collect();
    }
    // shlex breaks a word into pieces at `^` and `!`; in single quotes neither needs it.
    match shlex::try_quote(text) {
        Ok(quoted) if quoted == text || text.contains('\'') => quoted.into(),
        _ => format!("'{text}'"),
    }
}
