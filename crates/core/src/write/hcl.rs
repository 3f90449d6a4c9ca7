//! HCL text, laid out as `terraform fmt` would.

use super::variables::{self, Piece};
use crate::job::Value;

#[derive(Default)]
pub struct Body(Vec<Item>);

enum Item {
    /// A key and an expression on one line.
    Attribute(String, String),
    /// An attribute whose text, ending in a line break, stands on the lines below.
    Heredoc(String, String),
    /// A block or a map, by the text before its brace.
    Nested(String, Body),
}

impl Body {
    pub fn expression(&mut self, key: &str, expression: Option<impl ToString>) {
        self.0.extend(expression.map(|expression| Item::Attribute(key.into(), expression.to_string())));
    }

    pub fn text(&mut self, key: &str, value: &Value<String>) {
        self.expression(key, value.text().map(string));
    }

    /// Leaves out a block that is empty, which the provider would refuse.
    pub fn block(&mut self, header: &str, fill: impl FnOnce(&mut Self)) {
        let mut body = Self::default();
        fill(&mut body);
        if !body.0.is_empty() {
            self.0.push(Item::Nested(header.into(), body));
        }
    }

    pub fn map(&mut self, key: &str, entries: &[(String, Value<String>)]) {
        self.block(&format!("{key} ="), |map| {
            for (key, value) in entries {
                let is_bare = !matches!(key.as_str(), "" | "for" | "null" | "true" | "false")
                    && key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
                let (key, value) =
                    (if is_bare { key.clone() } else { string(key) }, value.text().unwrap_or_default());
                map.0.push(if fits_heredoc(value) {
                    Item::Heredoc(key, escape_templates(value))
                } else {
                    Item::Attribute(key, string(value))
                });
            }
        });
    }

    pub fn render(&self, indent: &str) -> String {
        let groups =
            self.0.chunk_by(|one, next| matches!((one, next), (Item::Attribute(..), Item::Attribute(..))));
        let render_group = |group: &[Item]| {
            let width = group
                .iter()
                .map(|item| if let Item::Attribute(key, _) = item { key.chars().count() } else { 0 })
                .max()
                .unwrap_or(0);
            let line = |item: &Item| match item {
                Item::Attribute(key, expression) => format!("{indent}{key:width$} = {expression}\n"),
                Item::Heredoc(key, text) => format!("{indent}{key} = <<EOT\n{text}EOT\n"),
                Item::Nested(header, body) => {
                    format!("{indent}{header} {{\n{}{indent}}}\n", body.render(&format!("{indent}  ")))
                }
            };
            group.iter().map(line).collect::<String>()
        };
        groups.map(render_group).collect::<Vec<_>>().join("\n")
    }
}

fn fits_heredoc(text: &str) -> bool {
    text.ends_with('\n')
        && text.lines().count() > 1
        && !text.lines().any(|line| line.trim() == "EOT")
        && !text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t'))
        && !text.contains("$${")
        && !text.contains("%%{")
        && !variables::has_any(text)
}

fn escape_templates(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

/// A quoted string, with the value's variables as Terraform's.
pub fn string(value: &str) -> String {
    let pieces: Vec<Piece<'_>> = variables::pieces(value).collect();
    if let [Piece::Variable(name)] = pieces[..] {
        return format!("var.{name}");
    }
    let mut quoted = String::from('"');
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Variable(name) => quoted += &format!("${{var.{name}}}"),
            Piece::Text(text) => quoted += &escape(text, index + 1 < pieces.len()),
        }
    }
    quoted + "\""
}

fn escape(text: &str, precedes_variable: bool) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            '\n' => escaped += "\\n",
            '\r' => escaped += "\\r",
            '\t' => escaped += "\\t",
            '$' | '%' if rest.starts_with('{') => escaped.extend([c, c]),
            // Left as it is, this sign would join the `${` or `%{` after it.
            '$' | '%'
                if rest.starts_with("${")
                    || rest.starts_with("%{")
                    || rest.is_empty() && precedes_variable =>
            {
                escaped += &format!("\\u{:04x}", u32::from(c));
            }
            _ if c.is_control() => escaped += &format!("\\u{:04x}", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    escaped
}
