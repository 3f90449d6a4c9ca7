//! HCL's expressions. Chains of operators and of conditions are kept flat, so only brackets nest.

use super::{Expr, For, Node, Parsed, Parser};

/// By rising precedence. An operator comes before any that it starts with.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

impl Parser<'_> {
    fn since(&self, start: usize, kind: Node) -> Expr {
        Expr::new(start..self.at, kind)
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let mut last = self.chain(0)?;
        let (start, mut parts) = (last.span().start, Vec::new());
        while self.eat("?") {
            parts.extend([last, self.inside(self.spans_lines, Self::expression)?]);
            self.expect(":")?;
            last = self.chain(0)?;
        }
        if parts.is_empty() {
            return Ok(last);
        }
        parts.push(last);
        Ok(self.since(start, Node::Conditional(parts.into())))
    }

    fn chain(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = OPERATORS.get(level) else { return self.unary() };
        let first = self.chain(level + 1)?;
        let mut others = Vec::new();
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            others.push((*operator, self.chain(level + 1)?));
        }
        if others.is_empty() {
            return Ok(first);
        }
        Ok(self.since(first.span().start, Node::Chain([("", first)].into_iter().chain(others).collect())))
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let (sign, start) = (self.peek().as_bytes().first(), self.at);
        if !self.eat("!") && !self.eat("-") {
            return self.traversal();
        }
        let operand = self.inside(self.spans_lines, Self::unary)?;
        let end = operand.span().end;
        Ok(match (sign, &operand.kind) {
            (Some(b'!'), _) => self.since(start, Node::Not(Box::new(operand))),
            (_, Node::Atom) if operand.span().start == start + 1 => Expr::new(start..end, Node::Atom),
            _ => self.since(start, Node::Unknown([operand].into())),
        })
    }

    fn traversal(&mut self) -> Parsed<Expr> {
        let (start, root) = (self.at, self.term()?);
        let (mut steps, mut end, mut is_splat) = (Vec::new(), self.at, false);
        while !self.peek().starts_with("...") {
            if self.eat(".*") || self.eat("[*]") {
                is_splat = true;
                steps.push(self.since(self.at, Node::Unknown(Box::default())));
            } else if self.eat("[") {
                steps.push(self.enclosed("]", Self::expression)?);
            } else if !self.eat(".") {
                break;
            } else if self.digits() > 0 {
                steps.push(
                    self.since(self.text[..self.at].trim_end_matches(char::is_numeric).len(), Node::Atom),
                );
            } else {
                steps.push(Expr::new(self.name()?, Node::Verbatim));
            }
            end = self.at;
        }
        if steps.is_empty() {
            return Ok(root);
        }
        let whole = Expr::new(start..end, Node::Traversal([root].into_iter().chain(steps).collect()));
        Ok(if is_splat { Expr::new(start..end, Node::Unknown([whole].into())) } else { whole })
    }

    fn digits(&mut self) -> usize {
        let count = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        self.at += count;
        count
    }

    /// Parses up to and including a closing bracket.
    pub(super) fn enclosed<T>(
        &mut self,
        closer: &str,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.inside(true, |parser| {
            let parsed = parse(parser)?;
            parser.expect(closer).map(|()| parsed)
        })
    }

    fn term(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let kind = match self.rest().as_bytes() {
            [b'"', ..] => return self.quoted(),
            [b'\\', b'"', ..] if self.is_in_json => return self.quoted(),
            [b'<', b'<', ..] => return self.heredoc(),
            [b'0'..=b'9', ..] => self.number(),
            _ if self.eat("(") => return self.enclosed(")", Self::expression),
            _ if self.eat("[") => self.enclosed("]", |parser| {
                if parser.starts_for() { parser.for_each(false) } else { parser.items("]").map(Node::List) }
            })?,
            _ if self.eat("{") => {
                self.enclosed(
                    "}",
                    |parser| if parser.starts_for() { parser.for_each(true) } else { parser.object() },
                )?
            }
            _ if self.peek_name().is_empty() => return self.fail("expected a value"),
            _ => return self.named(),
        };
        Ok(self.since(start, kind))
    }

    fn number(&mut self) -> Node {
        self.digits();
        for marks in [&["."][..], &["e", "E", "e+", "E+", "e-", "E-"]] {
            let has_digits = |mark: &&&str| {
                self.rest()
                    .strip_prefix(**mark)
                    .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            };
            self.at += marks.iter().find(has_digits).map_or(0, |mark| mark.len());
            self.digits();
        }
        Node::Atom
    }

    fn named(&mut self) -> Parsed<Expr> {
        let name = self.name()?;
        while self.eat("::") {
            self.name()?;
        }
        if self.eat("(") {
            let arguments = self.enclosed(")", |parser| parser.items(")"))?;
            return Ok(self.since(name.start, Node::Call(arguments)));
        }
        let kind = match &self.text[name.clone()] {
            "true" | "false" => Node::Atom,
            "null" => Node::Null,
            _ => Node::Variable,
        };
        Ok(Expr::new(name, kind))
    }

    fn items(&mut self, closer: &str) -> Parsed<Box<[Expr]>> {
        let mut items = Vec::new();
        while !self.peek().starts_with(closer) {
            let item = self.expression()?;
            items.push(if self.eat("...") {
                Expr::new(item.span(), Node::Spread(Box::new(item)))
            } else {
                item
            });
            if !self.eat(",") {
                break;
            }
        }
        Ok(items.into())
    }

    fn object(&mut self) -> Parsed<Node> {
        let mut entries = Vec::new();
        self.spans_lines = false;
        loop {
            self.skip(true);
            if self.is_at_line_end() {
                return Ok(Node::Object(entries.into()));
            }
            let (start, mut key) = (self.at, self.expression()?);
            let is_bare =
                key.span().start == start && self.text[start..].starts_with(|c: char| !c.is_ascii_digit());
            if is_bare && matches!(key.kind, Node::Variable | Node::Atom | Node::Null) {
                key.kind = Node::Verbatim;
            }
            if !self.eat(":") {
                self.expect("=")?;
            }
            entries.push((key, self.expression()?));
            if !self.eat(",") && !self.is_at_line_end() {
                return self.fail("expected `,` or the end of the line");
            }
        }
    }

    fn starts_for(&mut self) -> bool {
        let start = self.at;
        let is_for = self.eat_word("for") && !self.peek_name().is_empty();
        self.at = if is_for { self.at } else { start };
        is_for
    }

    /// What follows `for`: the key's name if there is one, the value's name, and the collection.
    pub(super) fn for_head(&mut self) -> Parsed<(Option<String>, String, Expr)> {
        let first = self.text[self.name()?].to_owned();
        let (key, value) =
            if self.eat(",") { (Some(first), self.text[self.name()?].to_owned()) } else { (None, first) };
        if self.eat_word("in") { Ok((key, value, self.expression()?)) } else { self.fail("expected `in`") }
    }

    fn for_each(&mut self, makes_object: bool) -> Parsed<Node> {
        let (start, (key_name, value_name, collection)) = (self.at, self.for_head()?);
        self.expect(":")?;
        let key = makes_object
            .then(|| self.expression().and_then(|key| self.expect("=>").map(|()| key)))
            .transpose()?;
        let (value, groups) = (self.expression()?, self.eat("..."));
        let condition = self.eat_word("if").then(|| self.expression()).transpose()?;
        let each = Node::For(Box::new(For {
            is_block: false,
            key_name,
            value_name,
            collection,
            key,
            value,
            condition,
        }));
        Ok(if groups { Node::Unknown([self.since(start, each)].into()) } else { each })
    }
}
