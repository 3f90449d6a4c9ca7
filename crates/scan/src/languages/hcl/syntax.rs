//! A Terraform file's blocks and expressions.

use std::ops::Range;
use std::sync::Arc;

use cronvoy_core::schedule::Span;

use super::{JOB_RESOURCES, NAMED_RESOURCES};
use crate::text::{Source, Traced};

pub struct Expr {
    span: Range<u32>,
    pub kind: Node,
}

pub type Entries = Box<[(Expr, Expr)]>;

pub enum Node {
    /// Something that is not evaluated, with the expressions inside it.
    Unknown(Box<[Expr]>),
    Null,
    /// A string or name that is exactly its span.
    Verbatim,
    /// A number or boolean.
    Atom,
    Decoded(Box<Traced>),
    Template(Box<[Expr]>),
    List(Box<[Expr]>),
    Object(Entries),
    Variable,
    /// A value, and the keys to follow in it.
    Traversal(Box<[Expr]>),
    /// Conditions and their values in turn, then the value if none holds.
    Conditional(Box<[Expr]>),
    Call(Box<[Expr]>),
    /// A call's last argument, written with `...`.
    Spread(Box<Expr>),
    Not(Box<Expr>),
    /// Operands of one precedence. The operator of the first means nothing.
    Chain(Box<[(&'static str, Expr)]>),
    For(Box<For>),
    /// The items of a list as one text, as with `%{ for }`.
    Joined(Box<Expr>),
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
    pub fn new(span: Span, kind: Node) -> Self {
        Self { span: span.start as u32..span.end as u32, kind }
    }

    pub fn span(&self) -> Span {
        self.span.start as usize..self.span.end as usize
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Node::Null | Node::Verbatim | Node::Atom | Node::Decoded(_) | Node::Variable => Vec::new(),
            Node::Unknown(parts)
            | Node::Template(parts)
            | Node::List(parts)
            | Node::Traversal(parts)
            | Node::Conditional(parts)
            | Node::Call(parts) => parts.iter().collect(),
            Node::Object(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Node::Spread(inner) | Node::Not(inner) | Node::Joined(inner) | Node::First(inner) => vec![inner],
            Node::Chain(operands) => operands.iter().map(|(_, operand)| operand).collect(),
            Node::For(each) => {
                [&each.collection, &each.value].into_iter().chain(&each.key).chain(&each.condition).collect()
            }
        }
    }
}

pub struct Block {
    /// `variable`, `locals`, `module`, `provider`, the type of a job or of a resource that one may name, or else empty.
    pub kind: &'static str,
    pub name: String,
    pub header: Span,
    pub body: Entries,
}

impl Block {
    pub fn new(word: &str, labels: &[&str], header: Span, body: Entries) -> Self {
        let kind = match (word, labels) {
            ("resource", [kind, _]) => {
                JOB_RESOURCES.into_iter().chain(NAMED_RESOURCES).find(|known| known == kind)
            }
            _ => ["variable", "locals", "module", "provider"].into_iter().find(|known| *known == word),
        };
        Self {
            kind: kind.unwrap_or_default(),
            name: labels.last().copied().unwrap_or_default().into(),
            header,
            body,
        }
    }
}

pub struct File {
    pub source: Arc<Source>,
    pub blocks: Vec<Block>,
    /// What stands outside any block, as all of a `.tfvars` file does.
    pub attributes: Entries,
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
}
