//! Styles and the two output streams.

use std::borrow::Cow;
use std::io;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use cronvoy_core::schedule::words::acts_on_terminal;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default();

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// Writes styled text to standard output, without the styles unless they are wanted there.
pub fn print(text: &str) -> io::Result<()> {
    // Stripped in memory, so that it takes one write rather than one a line.
    let choice = anstream::AutoStream::choice(&io::stdout());
    let mut stripped = anstream::AutoStream::new(Vec::new(), choice);
    stripped.write_all(text.as_bytes())?;
    io::stdout().write_all(&stripped.into_inner())
}

/// Writes a result to standard output byte for byte.
pub fn print_exact(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes())
}

/// Writes styled text to standard error. If that fails there is nowhere left to say so.
pub fn remark(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn error(message: &str) {
    remark(&format!("{RED}error{RED:#}: {}\n", printable(message)));
}

/// Keeps users' text from acting as terminal control sequences.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(acts_on_terminal) {
        text.replace(acts_on_terminal, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// Users' text on one line, unable to act on a terminal or to start a command that a CI runner would obey.
pub fn escaped(text: &str) -> String {
    let line =
        replace_where(text, |c| c.is_control() || acts_on_terminal(c), |c| c.escape_default().to_string());
    if line.trim_start().starts_with("::") { line.replacen(':', "\\:", 1) } else { line.into() }
}

/// JSON leaves DEL, the C1 controls and the marks that reorder text as they are.
pub fn safe_json(json: &str) -> Cow<'_, str> {
    replace_where(json, acts_on_terminal, |c| format!("\\u{:04x}", u32::from(c)))
}

fn replace_where(
    text: &str,
    is_unsafe: impl Fn(char) -> bool,
    spell: impl Fn(char) -> String,
) -> Cow<'_, str> {
    if !text.contains(&is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { spell(c) } else { c.into() }).collect()
}

/// Lines under a label in the margin. Nothing if there are none.
pub fn section(label: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MARGIN: usize = 13;
    let mut label = Some(label);
    let line = |line: &str| format!("{DIM}{:MARGIN$}{DIM:#}{line}\n", label.take().unwrap_or_default());
    let lines: Vec<String> = lines.into_iter().map(|line| line.as_ref().to_owned()).collect();
    lines.iter().flat_map(|text| text.lines()).map(line).collect()
}

/// Ends a refusal with what each other command would do, and the command.
pub fn choices(choices: impl IntoIterator<Item = (String, String)>) {
    let each = choices.into_iter().map(|(description, command)| {
        let description = cronvoy_core::schedule::words::capitalized(&description);
        format!("\n{}:\n  {BOLD}{}{BOLD:#}\n", printable(&description), printable(&command))
    });
    let all: String = each.collect();
    if !all.is_empty() {
        remark(&format!("\nThese would work.\n{all}"));
    }
}

/// Breaks prose at spaces outside `code`, so that no line is much longer than `width`.
pub fn fold(text: &str, width: usize) -> String {
    let mut in_code = false;
    let words = text.split(|c| {
        in_code ^= c == '`';
        c == ' ' && !in_code
    });
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

pub fn note(message: &str) {
    remark(&format!("{BOLD}note{BOLD:#}: {}\n", printable(message)));
}

pub fn warning(message: &str) {
    remark(&format!("{YELLOW}warning{YELLOW:#}: {}\n", printable(message)));
}
