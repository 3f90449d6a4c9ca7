//! The blocks that bear on jobs, in a form a tenth the size of the parser's own.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use cronvoy_core::finding::Span;
use hcl_edit::Span as _;
use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::structure::{self, Body, Structure};
use hcl_edit::template::Element;

use super::JOB_RESOURCES;
use crate::limits::{Limit, MAX_MAP_ENTRIES};
use crate::source::{Place, Source};
use crate::text::{Quoting, Text};

/// A file is parsed this much at a time, so that the parser's tree for all of it never exists at once.
const CHUNK: usize = 128 << 10;

pub struct Expr {
    span: Range<u32>,
    pub kind: Kind,
}

pub type Entries = Box<[(Expr, Expr)]>;

pub enum Kind {
    Unknown,
    Null,
    /// A string or name that is exactly its span.
    Verbatim,
    /// A number or boolean.
    Atom,
    Decoded(Box<Text>),
    Template(Box<[Expr]>),
    List(Box<[Expr]>),
    Object(Entries),
    Variable,
    /// A value, and the keys to follow in it.
    Traversal(Box<[Expr]>),
    Conditional(Box<[Expr; 3]>),
    Call(Box<[Expr]>),
    Not(Box<Expr>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    For(Box<For>),
    /// The first item of a list, as with a `dynamic` block that may appear once.
    First(Box<Expr>),
}

pub struct For {
    /// A `dynamic` block has one variable, with a `key` and a `value`.
    pub is_block: bool,
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expr,
    pub key: Option<Expr>,
    pub value: Expr,
    pub condition: Option<Expr>,
}

impl Expr {
    pub fn span(&self) -> Span {
        self.span.start as usize..self.span.end as usize
    }
}

pub struct Block {
    /// `variable`, `locals`, `module` or a resource's type. Empty for the contents of a `.tfvars` file.
    pub kind: &'static str,
    pub name: String,
    pub header: Span,
    pub body: Entries,
}

pub struct File {
    pub source: Arc<Source>,
    pub blocks: Vec<Block>,
}

impl File {
    pub fn text(&self, expr: &Expr) -> &str {
        &self.source.text[expr.span()]
    }

    /// The name that a call or a variable starts with.
    pub fn name(&self, expr: &Expr) -> &str {
        self.text(expr).split(['(', ' ']).next().unwrap_or_default()
    }

    pub fn attribute<'a>(&self, block: &'a Block, name: &str) -> Option<&'a Expr> {
        block.body.iter().find(|(key, _)| self.text(key) == name).map(|(_, value)| value)
    }

    pub fn parse(source: &Arc<Source>) -> Result<Self, Refusal> {
        let text = &source.text;
        if has_oversize_map(text) {
            return Err(Refusal::Limit(Limit::MapSize));
        }
        let mut blocks = Vec::new();
        let (mut start, mut size) = (source.body().start, CHUNK);
        while start < text.len() {
            let end = chunk_end(text, start + size);
            match parse_body(&text[start..end]) {
                Ok(body) => {
                    Converter { source, base: start }.top_level(&body, &mut blocks);
                    (start, size) = (end, CHUNK);
                }
                Err(error) if error.message().contains("depth") => return Err(Refusal::Limit(Limit::Depth)),
                // The cut may have fallen inside a heredoc.
                Err(_) if end < text.len() => size = (end - start) * 2,
                Err(error) => {
                    let at = text.floor_char_boundary(start + error.location().offset());
                    return Err(Refusal::Syntax(Place::new(source, at..at), error.message().to_owned()));
                }
            }
        }
        Ok(Self { source: Arc::clone(source), blocks })
    }
}

pub enum Refusal {
    Syntax(Place, String),
    Limit(Limit),
}

/// Terraform lets a map repeat a key, and the parser does not. So it is shown another name of the same
/// length there; keys are read from the file itself.
fn parse_body(text: &str) -> Result<Body, hcl_edit::parser::Error> {
    let mut text = Cow::Borrowed(text);
    for letter in ('A'..='Z').chain('a'..='z') {
        let error = match hcl_edit::parser::parse_body(&text) {
            Err(error) if error.message().contains("redefined object key") => error,
            result => return result,
        };
        let start = error.location().offset();
        let key = text.get(start..).and_then(|rest| match rest.strip_prefix('"') {
            Some(inner) => Some(inner.find('"')? + 2).filter(|&length| !rest[..length].contains(['$', '\\'])),
            None => rest.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c)),
        });
        let length = key.ok_or(error)?;
        text.to_mut().replace_range(start..start + length, &letter.to_string().repeat(length));
    }
    hcl_edit::parser::parse_body(&text)
}

/// The parser compares each key of a map with all before it.
fn has_oversize_map(text: &str) -> bool {
    let (mut entries, mut in_string) = (Vec::new(), false);
    text.len() > MAX_MAP_ENTRIES
        && text.bytes().any(|byte| {
            match byte {
                b'"' => in_string = !in_string,
                b'\n' => in_string = false,
                _ if in_string => {}
                b'{' => entries.push(0),
                b'}' => entries.truncate(entries.len().saturating_sub(1)),
                b'=' | b':' => entries.last_mut().into_iter().for_each(|count| *count += 1),
                _ => {}
            }
            entries.last().is_some_and(|&count| count > MAX_MAP_ENTRIES)
        })
}

/// Where the first resource past `from` starts.
fn chunk_end(text: &str, from: usize) -> usize {
    let rest = text.as_bytes().get(from..).unwrap_or_default();
    memchr::memmem::find(rest, b"\nresource \"").map_or(text.len(), |at| from + at + 1)
}

struct Converter<'a> {
    source: &'a Arc<Source>,
    base: usize,
}

impl Converter<'_> {
    fn span(&self, span: Option<Span>) -> Span {
        span.map_or(self.base..self.base, |span| self.base + span.start..self.base + span.end)
    }

    fn at(&self, span: Span, kind: Kind) -> Expr {
        Expr { span: span.start as u32..span.end as u32, kind }
    }

    fn top_level(&self, body: &Body, blocks: &mut Vec<Block>) {
        for block in body.blocks() {
            let labels: Vec<&str> = block.labels.iter().map(|label| label.as_str()).collect();
            let kind = match (block.ident.as_str(), &labels[..]) {
                ("resource", [kind, _]) => JOB_RESOURCES.into_iter().find(|known| known == kind),
                (kind, _) => ["variable", "locals", "module"].into_iter().find(|known| *known == kind),
            };
            if let Some(kind) = kind {
                let start = self.span(block.ident.span());
                let header =
                    start.start..block.labels.last().map_or(start.end, |label| self.span(label.span()).end);
                let name = labels.last().copied().unwrap_or_default().to_owned();
                blocks.push(Block { kind, name, header, body: self.entries(block.body.iter()) });
            }
        }
        if body.attributes().next().is_some() {
            let body = self.entries(body.iter().filter(|structure| structure.is_attribute()));
            blocks.push(Block { kind: "", name: String::new(), header: 0..0, body });
        }
    }

    fn entries<'b>(&self, structures: impl Iterator<Item = &'b Structure>) -> Entries {
        let entry = |structure: &Structure| match structure {
            Structure::Attribute(attribute) => {
                (self.at(self.span(attribute.key.span()), Kind::Verbatim), self.expr(&attribute.value))
            }
            Structure::Block(block) => self.nested_block(block),
        };
        structures.map(entry).collect()
    }

    fn nested_block(&self, block: &structure::Block) -> (Expr, Expr) {
        let span = self.span(block.ident.span());
        let object = |body: &Body| self.at(span.clone(), Kind::Object(self.entries(body.iter())));
        let Some(label) = block.labels.first().filter(|_| block.ident.as_str() == "dynamic") else {
            return (self.at(span.clone(), Kind::Verbatim), object(&block.body));
        };
        let iterator = block.body.get_attribute("iterator").and_then(|name| name.value.as_variable());
        let parts = block.body.get_attribute("for_each").zip(block.body.get_blocks("content").next());
        let kind = parts.map_or(Kind::Unknown, |(collection, content)| {
            let each = For {
                is_block: true,
                key_name: None,
                value_name: iterator.map_or(label.as_str(), |name| name.as_str()).to_owned(),
                collection: self.expr(&collection.value),
                key: None,
                value: object(&content.body),
                condition: None,
            };
            Kind::First(Box::new(self.at(span.clone(), Kind::For(Box::new(each)))))
        });
        let name = Text::derived(label.as_str(), Some(Place::new(self.source, self.span(label.span()))));
        (self.at(self.span(label.span()), Kind::Decoded(Box::new(name))), self.at(span, kind))
    }

    fn literal(&self, span: Span, value: &str, escapes: bool) -> Expr {
        let kind = match self.source.text.get(span.clone()) {
            None => return self.at(self.span(None), Kind::Unknown),
            Some(raw) if raw == value => Kind::Verbatim,
            Some(raw) => {
                let value = if escapes { value.to_owned() } else { value.replace("\r\n", "\n") };
                Kind::Decoded(Box::new(Text::at(self.source, span.clone(), Quoting::Quoted).decoded(
                    0..raw.len(),
                    &value,
                    escapes,
                )))
            }
        };
        self.at(span, kind)
    }

    fn template<'b>(&self, elements: impl Iterator<Item = &'b Element>, escapes: bool) -> Kind {
        let part = |element: &Element| match element {
            Element::Literal(literal) => self.literal(self.span(literal.span()), literal, escapes),
            Element::Interpolation(inner) if !inner.strip.strip_start() && !inner.strip.strip_end() => {
                self.expr(&inner.expr)
            }
            other => self.at(self.span(other.span()), Kind::Unknown),
        };
        Kind::Template(elements.map(part).collect())
    }

    fn expr(&self, expr: &Expression) -> Expr {
        let span = self.span(expr.span());
        let kind = match expr {
            Expression::Null(_) => Kind::Null,
            Expression::Bool(_) | Expression::Number(_) => Kind::Atom,
            Expression::String(value) => {
                return self.literal(span.start + 1..span.end.saturating_sub(1), value, true);
            }
            Expression::StringTemplate(template) => self.template(template.iter(), true),
            Expression::HeredocTemplate(heredoc) => self.template(heredoc.template.iter(), false),
            Expression::Array(items) => Kind::List(items.iter().map(|item| self.expr(item)).collect()),
            Expression::Object(object) => Kind::Object(
                object.iter().map(|(key, value)| (self.key(key), self.expr(value.expr()))).collect(),
            ),
            Expression::Parenthesis(inner) => return self.expr(inner.inner()),
            Expression::Variable(_) => Kind::Variable,
            Expression::Traversal(traversal) => {
                let steps = traversal.operators.iter().map(|operator| self.step(operator, &span));
                Kind::Traversal([self.expr(&traversal.expr)].into_iter().chain(steps).collect())
            }
            Expression::Conditional(choice) => Kind::Conditional(Box::new(
                [&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(|part| self.expr(part)),
            )),
            Expression::FuncCall(call) if !call.name.is_namespaced() => {
                let arguments = call.args.iter().map(|argument| self.expr(argument));
                let spread = call.args.expand_final().then(|| self.at(span.start..span.start, Kind::Unknown));
                Kind::Call(arguments.chain(spread).collect())
            }
            Expression::UnaryOp(unary) if *unary.operator.value() == UnaryOperator::Not => {
                Kind::Not(Box::new(self.expr(&unary.expr)))
            }
            Expression::BinaryOp(binary) => Kind::Binary(
                *binary.operator.value(),
                Box::new([self.expr(&binary.lhs_expr), self.expr(&binary.rhs_expr)]),
            ),
            Expression::ForExpr(each) if !each.grouping => Kind::For(Box::new(For {
                is_block: false,
                key_name: each.intro.key_var.as_ref().map(|name| name.as_str().to_owned()),
                value_name: each.intro.value_var.as_str().to_owned(),
                collection: self.expr(&each.intro.collection_expr),
                key: each.key_expr.as_ref().map(|key| self.expr(key)),
                value: self.expr(&each.value_expr),
                condition: each.cond.as_ref().map(|condition| self.expr(&condition.expr)),
            })),
            _ => Kind::Unknown,
        };
        self.at(span, kind)
    }

    fn key(&self, key: &ObjectKey) -> Expr {
        match key {
            ObjectKey::Ident(name) => {
                let span = self.span(name.span());
                let quotes = usize::from(self.source.text[span.clone()].starts_with('"'));
                self.at(span.start + quotes..span.end - quotes, Kind::Verbatim)
            }
            ObjectKey::Expression(expr) => self.expr(expr),
        }
    }

    fn step(&self, operator: &TraversalOperator, whole: &Span) -> Expr {
        match operator {
            TraversalOperator::GetAttr(name) => self.at(self.span(name.span()), Kind::Verbatim),
            TraversalOperator::LegacyIndex(index) => self.at(self.span(index.span()), Kind::Atom),
            TraversalOperator::Index(index) => self.expr(index),
            _ => self.at(whole.clone(), Kind::Unknown),
        }
    }
}
