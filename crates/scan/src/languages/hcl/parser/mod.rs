//! Parses HCL in one pass, never going back, so that a broken file costs no more than a good one.

mod expression;
pub mod json;
mod template;

use std::sync::Arc;

use cronvoy_core::schedule::Span;

use super::syntax::{Block, Entries, Expr, File, For, Node};
use crate::text::limits::{Limit, MAX_DEPTH};
use crate::text::{Place, Source};

pub enum Refusal {
    Syntax(Place, String),
    Limit(Limit),
}

type Parsed<T> = Result<T, Refusal>;

struct Parser<'a> {
    source: &'a Arc<Source>,
    /// The file, up to the end of what is being parsed.
    text: &'a str,
    at: usize,
    depth: usize,
    /// Inside round or square brackets, a line break is only space.
    spans_lines: bool,
    /// The text is a string of JSON's, with that format's escapes.
    is_in_json: bool,
}

#[derive(Default)]
struct Body {
    attributes: Vec<(Expr, Expr)>,
    blocks: Vec<Nested>,
}

struct Nested {
    word: Span,
    /// Without their quotes.
    labels: Vec<Span>,
    header: Span,
    body: Body,
}

pub fn parse(source: &Arc<Source>) -> Parsed<File> {
    let mut parser = Parser::new(source, source.body());
    let Body { attributes, blocks } = parser.body()?;
    if !parser.rest().is_empty() {
        return parser.fail("this closes no block");
    }
    let block = |Nested { word, labels, header, body }| {
        let labels: Vec<&str> = labels.into_iter().map(|label| &source.text[label]).collect();
        Block::new(&source.text[word], &labels, header, parser.entries(body))
    };
    Ok(File {
        source: Arc::clone(source),
        blocks: blocks.into_iter().map(block).collect(),
        attributes: attributes.into(),
    })
}

/// A whole file as one template, as `templatefile` reads it.
pub fn template_file(source: &Arc<Source>) -> Parsed<Expr> {
    Parser::new(source, 0..source.text.len()).bare_template()
}

impl<'a> Parser<'a> {
    fn new(source: &'a Arc<Source>, span: Span) -> Self {
        Self {
            source,
            text: &source.text[..span.end],
            at: span.start,
            depth: 0,
            spans_lines: false,
            is_in_json: false,
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn fail<T>(&self, cause: &str) -> Parsed<T> {
        Err(Refusal::Syntax(Place::new(self.source, self.at..self.at), cause.into()))
    }

    /// Passes over space and comments.
    fn skip(&mut self, line_breaks_too: bool) {
        loop {
            let rest = self.rest();
            self.at += match rest.as_bytes() {
                [b' ' | b'\t' | b'\r', ..] => 1,
                [b'\n', ..] if line_breaks_too => 1,
                [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                _ => return,
            };
        }
    }

    fn peek(&mut self) -> &'a str {
        self.skip(self.spans_lines);
        self.rest()
    }

    fn eat(&mut self, mark: &str) -> bool {
        let is_next = self.peek().starts_with(mark);
        self.at += if is_next { mark.len() } else { 0 };
        is_next
    }

    fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { self.fail(&format!("expected `{mark}`")) }
    }

    fn peek_name(&mut self) -> &'a str {
        let rest = self.peek();
        let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').unwrap_or(rest.len());
        if rest.starts_with(|c: char| c.is_ascii_digit() || c == '-') { "" } else { &rest[..length] }
    }

    fn name(&mut self) -> Parsed<Span> {
        match self.peek_name().len() {
            0 => self.fail("expected a name"),
            length => {
                self.at += length;
                Ok(self.at - length..self.at)
            }
        }
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.peek_name() == word && self.eat(word)
    }

    /// Parses what stands one level further in.
    fn inside<T>(&mut self, spans_lines: bool, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            return Err(Refusal::Limit(Limit::Depth));
        }
        let outer = std::mem::replace(&mut self.spans_lines, spans_lines);
        self.depth += 1;
        let parsed = parse(self);
        (self.depth, self.spans_lines) = (self.depth - 1, outer);
        parsed
    }

    fn is_at_line_end(&mut self) -> bool {
        matches!(self.peek().as_bytes(), [] | [b'\n' | b'}', ..])
    }

    fn body(&mut self) -> Parsed<Body> {
        let mut body = Body::default();
        loop {
            self.skip(true);
            if self.is_at_line_end() {
                return self.refuse_repeats(&body.attributes).map(|()| body);
            }
            let word = self.name()?;
            if self.eat("=") {
                body.attributes.push((Expr::new(word, Node::Verbatim), self.expression()?));
            } else {
                body.blocks.push(self.block(word)?);
            }
            if !self.is_at_line_end() {
                return self.fail("expected the end of the line");
            }
        }
    }

    fn refuse_repeats(&mut self, attributes: &[(Expr, Expr)]) -> Parsed<()> {
        let mut names: Vec<_> =
            attributes.iter().map(|(key, _)| (&self.text[key.span()], key.span().start)).collect();
        names.sort_unstable();
        let Some([_, (name, at)]) = names.windows(2).find(|pair| pair[0].0 == pair[1].0) else {
            return Ok(());
        };
        self.at = *at;
        self.fail(&format!("`{name}` is set twice"))
    }

    fn block(&mut self, word: Span) -> Parsed<Nested> {
        let (mut labels, mut header) = (Vec::new(), word.clone());
        while !self.eat("{") {
            labels.push(match self.peek() {
                rest if rest.starts_with('"') => self.quoted()?.span(),
                _ if self.peek_name().is_empty() => return self.fail("expected `=` or `{`"),
                _ => self.name()?,
            });
            header.end = self.at;
        }
        let body = self.inside(false, Self::body)?;
        self.expect("}")?;
        Ok(Nested { word, labels, header, body })
    }

    /// A nested block is an attribute whose value is an object.
    fn entries(&self, Body { mut attributes, blocks }: Body) -> Entries {
        for Nested { word, labels, body, .. } in blocks {
            attributes.push(match labels.first() {
                Some(label) if &self.text[word.clone()] == "dynamic" => (
                    Expr::new(label.clone(), Node::Verbatim),
                    Expr::new(word, self.dynamic(label.clone(), body)),
                ),
                _ => (
                    Expr::new(word.clone(), Node::Verbatim),
                    Expr::new(word, Node::Object(self.entries(body))),
                ),
            });
        }
        attributes.into()
    }

    fn dynamic(&self, label: Span, body: Body) -> Node {
        let mut entries = self.entries(body).into_vec();
        let mut take = |name: &str| {
            Some(entries.swap_remove(entries.iter().position(|(key, _)| &self.text[key.span()] == name)?).1)
        };
        let value_name = self.text[take("iterator").map_or(label.clone(), |name| name.span())].to_owned();
        let Some((collection, value)) = take("for_each").zip(take("content")) else {
            return Node::Unknown(Box::default());
        };
        let each =
            For { is_block: true, key_name: None, value_name, collection, key: None, value, condition: None };
        Node::First(Box::new(Expr::new(label, Node::For(Box::new(each)))))
    }
}
