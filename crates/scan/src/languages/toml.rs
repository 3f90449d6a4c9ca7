//! TOML as a tree whose texts know where they were written.

use std::sync::Arc;

use cronvoy_core::schedule::Span;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::{Place, Quoting, Source, Traced, Tree};

/// The error is the place and the cause of a syntax error.
pub fn parse(source: &Arc<Source>) -> Result<Tree, (Place, String)> {
    let text = Traced::whole(source);
    match DeTable::parse(&text) {
        Ok(root) => Ok(table(&text, root.get_ref())),
        Err(error) => {
            let place = text.place_of(error.span().unwrap_or_default());
            Err((place.unwrap_or(Place::new(source, 0..0)), error.message().to_owned()))
        }
    }
}

fn table(text: &Traced, table: &DeTable) -> Tree {
    Tree::map(
        table
            .iter()
            .map(|(key, item)| (string(text, key.span(), key.get_ref()), value(text, item)))
            .collect(),
        false,
    )
}

fn value(text: &Traced, item: &Spanned<DeValue>) -> Tree {
    match item.get_ref() {
        // Git may convert a file's line ends, and that must not change its values.
        DeValue::String(value) if text[item.span()].contains("\r\n") => {
            string(text, item.span(), &value.replace("\r\n", "\n")).into()
        }
        DeValue::String(value) => string(text, item.span(), value).into(),
        DeValue::Array(items) => Tree::list(items.iter().map(|item| value(text, item))),
        DeValue::Table(inner) => table(text, inner),
        _ => Tree::Atom(text.slice(item.span())),
    }
}

/// `span` includes the quotes, if there are any.
fn string(text: &Traced, span: Span, value: &str) -> Traced {
    let raw = &text[span.clone()];
    let quote =
        ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| raw.starts_with(quote)).unwrap_or_default();
    let inner = span.start + quote.len()..span.end - quote.len();
    text.decoded(inner, value, quote.starts_with('"')).within(Quoting::Quoted)
}
