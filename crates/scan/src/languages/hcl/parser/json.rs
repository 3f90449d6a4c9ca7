//! Terraform's JSON syntax, brought into the shape of its native one.

use std::sync::Arc;

use super::{Block, Entries, Expr, File, Node, Parsed, Parser, Refusal};
use crate::languages::hcl::{JOB_RESOURCES, is_variables_file};
use crate::languages::yaml;
use crate::languages::yaml::Template;
use crate::text::limits::Budget;
use crate::text::{Place, Quoting, Source, Traced, Tree};

/// What a string stands for, which depends on where it is.
#[derive(Clone, Copy, PartialEq)]
enum Strings {
    Literal,
    Templates,
    /// Templates, in a block whose own blocks may each be written as a list of one.
    JobTemplates,
    Expressions,
}

pub fn parse(source: &Arc<Source>) -> Parsed<File> {
    let (text, budget) = (Traced::whole(source), Budget::new(source.text.len()));
    let mut root = Tree::Null;
    let parsed = yaml::documents(&text, Template::No, Tree::Text, &budget, |document| root = document);
    if let Some(limit) = budget.passed() {
        return Err(Refusal::Limit(limit));
    }
    if let Err(error) = parsed {
        let at = source.body().start + error.at;
        return Err(Refusal::Syntax(Place::new(source, at..at), error.cause));
    }
    let mut file = File { source: Arc::clone(source), blocks: Vec::new(), attributes: Entries::default() };
    if is_variables_file(&source.path) {
        file.attributes = entries(&root, |_| Strings::Literal);
        return Ok(file);
    }
    for (word, content) in root.entries() {
        add_blocks(word, &[], content, &mut file.blocks);
    }
    file.blocks.sort_by_key(|block| block.header.start);
    Ok(file)
}

fn add_blocks(word: &Traced, labels: &[&Traced], content: &Tree, blocks: &mut Vec<Block>) {
    let wanted_labels = match word.as_str() {
        "resource" | "data" => 2,
        "locals" | "terraform" => 0,
        _ => 1,
    };
    if let Tree::List(items) = content {
        items.iter().for_each(|item| add_blocks(word, labels, item, blocks));
    } else if labels.len() < wanted_labels {
        for (label, inner) in content.entries() {
            add_blocks(word, &[labels, &[label]].concat(), inner, blocks);
        }
    } else {
        let names: Vec<&str> = labels.iter().map(|label| label.as_str()).collect();
        let strings = |key: &str| match (word.as_str(), key) {
            ("variable", "type") => Strings::Expressions,
            ("variable", _) => Strings::Literal,
            ("resource", _) if JOB_RESOURCES.contains(&names[0]) => Strings::JobTemplates,
            _ => Strings::Templates,
        };
        let header = labels.last().unwrap_or(&word).place().map_or(0..0, |place| place.span);
        blocks.push(Block::new(word, &names, header, entries(content, strings)));
    }
}

fn entries(map: &Tree, strings: impl Fn(&str) -> Strings) -> Entries {
    let entries = map.entries().iter().filter(|(key, _)| key.as_str() != "//");
    entries.map(|(key, value)| (string(key, Strings::Literal), convert(value, key, strings(key)))).collect()
}

fn convert(tree: &Tree, key: &Traced, strings: Strings) -> Expr {
    let kind = match tree {
        Tree::Text(text) | Tree::Atom(text) => return string(text, strings),
        Tree::List(items) => match &items[..] {
            [block @ Tree::Map(_)] if strings == Strings::JobTemplates => {
                return convert(block, key, strings);
            }
            _ => Node::List(items.iter().map(|item| convert(item, key, strings)).collect()),
        },
        Tree::Map(_) => Node::Object(entries(tree, |_| strings)),
        Tree::Null => Node::Null,
        Tree::Set(_) | Tree::Unknown => Node::Unknown(Box::default()),
    };
    Expr::new(key.place().map_or(0..0, |place| place.span), kind)
}

fn string(text: &Traced, strings: Strings) -> Expr {
    let Some(place) = text.place() else { return Expr::new(0..0, Node::Verbatim) };
    let is_code = strings == Strings::Expressions
        || strings != Strings::Literal && (text.contains("${") || text.contains("%{"));
    let unknown = || Expr::new(place.span.clone(), Node::Unknown(Box::default()));
    let mut parser = Parser { is_in_json: true, ..Parser::new(&place.source, place.span.clone()) };
    let kind = match (is_code, place.text() == text.as_str()) {
        _ if text.pieces()[0].quoting == Quoting::Plain => Node::Atom,
        (false, true) => Node::Verbatim,
        (false, false) => Node::Decoded(Box::new(text.clone())),
        (true, _) if strings == Strings::Expressions => {
            return parser.expression().unwrap_or_else(|_| unknown());
        }
        (true, _) => return parser.bare_template().unwrap_or_else(|_| unknown()),
    };
    Expr::new(place.span.clone(), kind)
}
