//! HCL text, laid out as `terraform fmt` would.

use crate::job::{Part, Text};
use crate::schedule::words;

#[derive(Default)]
pub(super) struct Body(Vec<(String, Item)>);

enum Item {
    /// An expression on one line.
    Attribute(String),
    /// An attribute whose text, ending in a line break, stands on the lines below.
    Heredoc(String),
    /// A block or a map. Its key is the text before its brace.
    Nested(Body),
}

impl Body {
    /// Sets an attribute, inside the blocks that its path names before its last dot.
    pub(super) fn set(&mut self, path: &str, expression: impl ToString) {
        let (body, key) = self.parent_of(path);
        body.0.push((key.into(), Item::Attribute(expression.to_string())));
    }

    /// Adds an entry to the map at a path.
    pub(super) fn set_entry(&mut self, path: &str, key: &str, value: &Text, strings: &mut Strings) {
        let is_bare = !matches!(key, "" | "for" | "null" | "true" | "false")
            && key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        let item = match value.literal().filter(|text| fits_heredoc(text)) {
            Some(text) => Item::Heredoc(text.replace("${", "$${").replace("%{", "%%{")),
            None => Item::Attribute(strings.quoted(value)),
        };
        let (body, name) = self.parent_of(path);
        body.nested(&format!("{name} ="))
            .0
            .push((if is_bare { key.into() } else { strings.quoted(&key.into()) }, item));
    }

    /// Adds a block, even where there is one of that name.
    pub(super) fn add_block(&mut self, header: String, body: Self) {
        self.0.push((header, Item::Nested(body)));
    }

    fn parent_of<'p>(&mut self, path: &'p str) -> (&mut Self, &'p str) {
        match path.split_once('.') {
            Some((block, rest)) => self.nested(block).parent_of(rest),
            None => (self, path),
        }
    }

    fn nested(&mut self, header: &str) -> &mut Self {
        let index = self.0.iter().position(|(key, _)| key == header).unwrap_or_else(|| {
            self.add_block(header.into(), Self::default());
            self.0.len() - 1
        });
        match &mut self.0[index].1 {
            Item::Nested(body) => body,
            _ => unreachable!("no path of the schema is both an attribute and a block"),
        }
    }

    /// Attributes come first, lined up at their `=`.
    pub(super) fn render(&self, indent: &str) -> String {
        let (nested, plain): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|(_, item)| matches!(item, Item::Nested(_)));
        let items = [plain, nested].concat();
        let render_group = |group: &[&(String, Item)]| {
            let width = group.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
            let line = |(key, item): &&(String, Item)| match item {
                Item::Attribute(expression) => format!("{indent}{key:width$} = {expression}\n"),
                Item::Heredoc(text) => format!("{indent}{key} = <<EOT\n{text}EOT\n"),
                Item::Nested(body) if body.0.is_empty() => format!("{indent}{key} {{}}\n"),
                Item::Nested(body) => {
                    format!("{indent}{key} {{\n{}{indent}}}\n", body.render(&format!("{indent}  ")))
                }
            };
            group.iter().map(line).collect::<String>()
        };
        let groups =
            items.chunk_by(|one, next| matches!((&one.1, &next.1), (Item::Attribute(_), Item::Attribute(_))));
        groups.map(render_group).collect::<Vec<_>>().join("\n")
    }
}

fn fits_heredoc(text: &str) -> bool {
    text.ends_with('\n')
        && text.lines().count() > 1
        && !text.lines().any(|line| line.trim() == "EOT")
        && !text.contains(words::acts_on_terminal)
        && !text.contains("$${")
        && !text.contains("%%{")
}

/// Writes strings, and notes the variables in them.
#[derive(Default)]
pub(super) struct Strings {
    pub(super) variables: std::collections::BTreeSet<String>,
    /// Variables are sensitive, and are to be used as if they were not.
    pub(super) reveals: bool,
}

impl Strings {
    /// A quoted string, with the value's variables as Terraform's.
    pub(super) fn quoted(&mut self, value: &Text) -> String {
        let parts: Vec<Part<'_>> = value.parts().collect();
        if let [Part::Variable(name)] = parts[..] {
            return self.reference(name);
        }
        let written = parts.iter().enumerate().map(|(index, part)| match part {
            Part::Literal(text) => escape(text, index + 1 < parts.len()),
            Part::Variable(name) => format!("${{{}}}", self.reference(name)),
            Part::Unknown => "…".into(),
        });
        format!("\"{}\"", written.collect::<String>())
    }

    fn reference(&mut self, name: &str) -> String {
        self.variables.insert(name.into());
        if self.reveals { format!("nonsensitive(var.{name})") } else { format!("var.{name}") }
    }
}

fn escape(text: &str, precedes_variable: bool) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        // Left as it is, a `$` or `%` would join the `${` or `%{` after it.
        let precedes_template =
            rest.starts_with("${") || rest.starts_with("%{") || rest.is_empty() && precedes_variable;
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            '\n' => escaped += "\\n",
            '\r' => escaped += "\\r",
            '\t' => escaped += "\\t",
            '$' | '%' if rest.starts_with('{') => escaped.extend([c, c]),
            _ if words::acts_on_terminal(c) || matches!(c, '$' | '%') && precedes_template => {
                escaped += &format!("\\u{:04x}", u32::from(c));
            }
            _ => escaped.push(c),
        }
    }
    escaped
}
