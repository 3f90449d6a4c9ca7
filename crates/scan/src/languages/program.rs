//! The constants and calls of a JavaScript, TypeScript or Python file.

use std::collections::HashMap;

use tree_sitter::{Node, Parser};

use crate::text::limits::Budget;
use crate::text::{Place, Quoting, Traced, Tree};

/// The key under which an evaluated call keeps its function's name. Positional arguments are `0`, `1`, …
pub const CALLEE: &str = "()";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// JavaScript too.
    Tsx,
    /// Where `<T>x` is a cast.
    TypeScript,
    Python,
}

pub fn parse(text: &str, language: Language) -> Option<tree_sitter::Tree> {
    let grammar = match language {
        Language::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
        Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        Language::Python => tree_sitter_python::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    parser.parse(text, None)
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub node: Node<'a>,
    /// The variable, export or decorated function that takes its result.
    pub name: Option<&'a str>,
}

pub struct Program<'a> {
    pub text: &'a Traced,
    budget: &'a Budget,
    /// `None` for a name that is bound more than once, or changed.
    constants: HashMap<&'a str, Option<Node<'a>>>,
    pub calls: Vec<Call<'a>>,
    /// The first syntax error.
    pub error: Option<Node<'a>>,
}

fn children<'a>(node: Node<'a>) -> Vec<Node<'a>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

impl<'a> Program<'a> {
    /// `wanted` names the functions whose calls are collected.
    pub fn new(text: &'a Traced, tree: &'a tree_sitter::Tree, wanted: &[&str], budget: &'a Budget) -> Self {
        let mut program = Self { text, budget, constants: HashMap::new(), calls: Vec::new(), error: None };
        let mut cursor = tree.walk();
        // Each node, the name that it is assigned to, and whether the names in it are being bound.
        let mut pending = vec![(tree.root_node(), None, false)];
        while let Some((node, name, binds)) = pending.pop() {
            let (kind, field) = (node.kind(), |name| node.child_by_field_name(name));
            let (target, value) = match kind {
                "variable_declarator" => (field("name"), field("value")),
                "assignment" | "assignment_expression" => (field("left"), field("right")),
                "augmented_assignment"
                | "augmented_assignment_expression"
                | "for_statement"
                | "for_in_statement"
                | "for_in_clause" => (field("left"), None),
                "function_definition"
                | "lambda"
                | "function_declaration"
                | "function_expression"
                | "method_definition" => (field("parameters"), None),
                "arrow_function" => (field("parameters").or(field("parameter")), None),
                "identifier" | "shorthand_property_identifier_pattern" if binds => {
                    program.constants.insert(program.source(node), None);
                    continue;
                }
                _ => (None, None),
            };
            if node.is_error() || node.is_missing() {
                program.error.get_or_insert(node);
            }
            if node.child_count() == 0 || matches!(kind, "string" | "import_from_statement") {
                continue;
            }
            if program.callee(node).is_some_and(|callee| wanted.contains(&callee)) {
                program.calls.push(Call { node, name });
            }
            let defined = target.filter(|target| target.kind() == "identifier" && value.is_some());
            if let Some(defined) = defined {
                program
                    .constants
                    .entry(program.source(defined))
                    .and_modify(|earlier| *earlier = None)
                    .or_insert(value);
            }
            let decorated = (kind == "decorated_definition")
                .then(|| field("definition")?.child_by_field_name("name"))
                .flatten();
            let first = pending.len();
            for child in node.named_children(&mut cursor).filter(|child| Some(*child) != defined) {
                let name = match kind {
                    "decorator" => name,
                    _ => {
                        decorated.or(target.filter(|_| Some(child) == value)).map(|name| program.source(name))
                    }
                };
                pending.push((child, name, binds || Some(child) == target));
            }
            pending[first..].reverse();
        }
        program
    }

    pub fn source(&self, node: Node) -> &'a str {
        self.text.as_str().get(node.byte_range()).unwrap_or_default()
    }

    pub fn place(&self, node: Node) -> Option<Place> {
        self.text.place_of(node.byte_range())
    }

    /// The last name in what a call calls: `DAG` for `models.DAG(…)`.
    pub fn callee(&self, call: Node) -> Option<&'a str> {
        let function = matches!(call.kind(), "call" | "call_expression")
            .then(|| call.child_by_field_name("function"))??;
        Some(self.source(member_name(function).unwrap_or(function)))
    }

    /// What a name stands for, if it is a constant.
    pub fn constant(&self, node: Node) -> Option<Node<'a>> {
        *self.constants.get(self.source(node))?
    }

    pub fn value(&self, node: Node<'a>) -> Tree {
        self.evaluate(node, &mut Vec::new())
    }

    /// `active` holds the nodes being evaluated, so that a cycle among constants ends.
    fn evaluate(&self, node: Node<'a>, active: &mut Vec<usize>) -> Tree {
        if active.contains(&node.id()) || !self.budget.allows_depth(active.len()) {
            return Tree::Unknown;
        }
        active.push(node.id());
        let value = self.compute(node, active).filter(|value| self.budget.spend(value.weight()));
        active.pop();
        value.unwrap_or_default()
    }

    fn compute(&self, node: Node<'a>, active: &mut Vec<usize>) -> Option<Tree> {
        let field = |name| node.child_by_field_name(name);
        Some(match node.kind() {
            "string" | "template_string" => self.string(node, active).into(),
            "number" | "integer" | "float" | "true" | "false" => {
                Tree::atom(self.source(node).replace('_', ""), &self.place(node)?)
            }
            "null" | "undefined" | "none" => Tree::Null,
            // An empty constant is a blank to fill in.
            "identifier" | "shorthand_property_identifier" => {
                Some(self.evaluate(self.constant(node)?, active))
                    .filter(|value| value.known() != Some(""))?
                    .through(&self.place(node)?)
            }
            "parenthesized_expression" | "as_expression" | "satisfies_expression" | "non_null_expression" => {
                self.evaluate(*children(node).first()?, active)
            }
            "concatenated_string" => self.concatenate(&children(node), active)?,
            "binary_expression" | "binary_operator" if self.source(field("operator")?) == "+" => {
                // A long sum is one level, however its tree leans.
                let (mut parts, mut left) = (Vec::new(), node);
                while left
                    .child_by_field_name("operator")
                    .is_some_and(|operator| self.source(operator) == "+")
                    && left.kind() == node.kind()
                {
                    parts.push(left.child_by_field_name("right")?);
                    left = left.child_by_field_name("left")?;
                }
                parts.push(left);
                parts.reverse();
                self.concatenate(&parts, active)?
            }
            "member_expression" | "attribute" => {
                let object = self.evaluate(field("object")?, active);
                (!object.has(CALLEE)).then_some(object.get(self.source(member_name(node)?)))?.clone()
            }
            "array" | "list" | "tuple" => {
                Tree::list(children(node).into_iter().map(|item| self.evaluate(item, active)))
            }
            "object" | "dictionary" => self.entries(node, Vec::new(), active),
            "call" | "call_expression" => {
                let name = |name: &str| Traced::derived(name, self.place(node));
                self.entries(
                    field("arguments")?,
                    vec![(name(CALLEE), name(self.callee(node)?).into())],
                    active,
                )
            }
            _ => return None,
        })
    }

    fn concatenate(&self, parts: &[Node<'a>], active: &mut Vec<usize>) -> Option<Tree> {
        let values: Vec<Tree> = parts.iter().map(|part| self.evaluate(*part, active)).collect();
        // Numbers that come before any text are added up, not joined.
        values.iter().take(2).any(|value| matches!(value, Tree::Text(_))).then_some(())?;
        let texts: Vec<Traced> =
            values.iter().zip(parts).map(|(value, part)| value.text_or_hole(self.place(*part))).collect();
        Some(Traced::join(&texts, "").into())
    }

    fn string(&self, node: Node<'a>, active: &mut Vec<usize>) -> Traced {
        let start = node.start_byte();
        let mut text = self.text.slice(start..start);
        for part in children(node) {
            text.push(&match (part.kind(), &children(part)[..]) {
                ("string_start" | "string_end", _) => continue,
                ("string_fragment" | "string_content", []) => {
                    self.text.slice(part.byte_range()).within(Quoting::Quoted)
                }
                ("template_substitution" | "interpolation", [inner]) => {
                    self.evaluate(*inner, active).text_or_hole(self.place(part))
                }
                _ => Traced::hole(self.place(part)),
            });
        }
        text
    }

    /// An object, a dictionary or a call's arguments.
    fn entries(&self, node: Node<'a>, mut entries: Vec<(Traced, Tree)>, active: &mut Vec<usize>) -> Tree {
        let mut open = false;
        for (index, child) in children(node).into_iter().enumerate() {
            let field = |name| child.child_by_field_name(name);
            match (child.kind(), field("key").or(field("name")), field("value")) {
                ("pair" | "keyword_argument", Some(key), Some(value)) => {
                    let key = match key.kind() {
                        "property_identifier" => self.text.slice(key.byte_range()),
                        _ if child.kind() == "keyword_argument" => self.text.slice(key.byte_range()),
                        _ => self.evaluate(key, active).text_or_hole(self.place(key)),
                    };
                    entries.push((key, self.evaluate(value, active)));
                }
                ("shorthand_property_identifier", ..) => {
                    entries.push((self.text.slice(child.byte_range()), self.evaluate(child, active)))
                }
                ("spread_element" | "dictionary_splat" | "list_splat", ..) => {
                    let spread =
                        children(child).first().map_or(Tree::Unknown, |inner| self.evaluate(*inner, active));
                    if matches!(spread, Tree::Map(_)) && spread.is_closed() && !spread.has(CALLEE) {
                        entries.extend_from_slice(spread.entries());
                        continue;
                    }
                    open = true;
                    // It may override what came before, except in a call, where Python refuses a repeat.
                    if node.kind() != "argument_list" {
                        entries.clear();
                    }
                }
                _ => entries.push((
                    Traced::derived(index.to_string(), self.place(child)),
                    self.evaluate(child, active),
                )),
            }
        }
        Tree::map(entries, open)
    }
}

pub fn member_name(node: Node) -> Option<Node> {
    node.child_by_field_name("property").or(node.child_by_field_name("attribute"))
}
