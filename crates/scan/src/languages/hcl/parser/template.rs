//! HCL's strings and heredocs, with what is interpolated in them.

use cronvoy_core::schedule::Span;

use super::{Expr, For, Node, Parsed, Parser};
use crate::text::{Place, Traced};

#[derive(Default)]
struct Template {
    parts: Vec<Expr>,
    /// The directives whose end has not come yet, outermost first.
    open: Vec<Directive>,
    /// A `~` asks for the space at the start of the next text to be dropped.
    strips_next: bool,
    /// It has a directive or a strip marker, so its parts are no longer its lines.
    is_reshaped: bool,
}

struct Directive {
    start: usize,
    /// The parts that came before it.
    outer: Vec<Expr>,
    head: Head,
}

enum Head {
    /// The condition and, after `else`, what stands before that.
    If(Expr, Option<Expr>),
    For(Option<String>, String, Expr),
}

impl Template {
    fn push_text(&mut self, text: &str, mut span: Span) {
        if std::mem::take(&mut self.strips_next) {
            // Terraform strips one token, and a token ends with its line.
            let line = text[span.clone()].split_inclusive('\n').next().unwrap_or_default();
            span.start += line.len() - line.trim_start().len();
        }
        self.parts.extend((!span.is_empty()).then(|| Expr::new(span, Node::Verbatim)));
    }

    /// Drops the space at the end of the text that ends at `at`.
    fn strip_last(&mut self, text: &str, at: usize) {
        if let Some(last) =
            self.parts.last_mut().filter(|last| matches!(last.kind, Node::Verbatim) && last.span().end == at)
        {
            let line = text[last.span()].split_inclusive('\n').next_back().unwrap_or_default();
            *last = Expr::new(last.span().start..at - (line.len() - line.trim_end().len()), Node::Verbatim);
        }
    }

    /// The parts since the last directive, as a text even if there is only one.
    fn take_text(&mut self, at: usize) -> Expr {
        let empty = || Expr::new(at..at, Node::Verbatim);
        Expr::new(at..at, Node::Template(self.parts.drain(..).chain([empty(), empty()]).collect()))
    }

    fn finish(mut self, span: Span) -> Expr {
        match self.parts[..] {
            _ if !self.open.is_empty() => Expr::new(span, Node::Unknown(self.parts.into())),
            [] => Expr::new(span.start..span.start, Node::Verbatim),
            [_] => self.parts.remove(0),
            _ => Expr::new(span, Node::Template(self.parts.into())),
        }
    }
}

impl Parser<'_> {
    pub(super) fn quoted(&mut self) -> Parsed<Expr> {
        let quote = if self.is_in_json { "\\\"" } else { "\"" };
        self.at += quote.len();
        let (start, mut template) = (self.at, Template::default());
        loop {
            self.read_until(b"\"\\\n", &mut template)?;
            match self.rest() {
                rest if rest.starts_with(quote) => break,
                rest if rest.starts_with('\\') && !self.is_in_json => template.parts.push(self.escape()?),
                _ => return self.fail("this string has no closing quote"),
            }
        }
        self.at += quote.len();
        Ok(template.finish(start..self.at - quote.len()))
    }

    /// All that is left, as a template file or a string of JSON's is read.
    pub(super) fn bare_template(&mut self) -> Parsed<Expr> {
        let (start, mut template) = (self.at, Template::default());
        loop {
            self.read_until(if self.is_in_json { b"\\" } else { b"" }, &mut template)?;
            if self.rest().is_empty() {
                return Ok(template.finish(start..self.at));
            }
            template.parts.push(self.escape()?);
        }
    }

    fn read_until(&mut self, ends: &[u8], template: &mut Template) -> Parsed<()> {
        let mut start = self.at;
        loop {
            self.at +=
                self.rest().bytes().take_while(|byte| !b"$%".contains(byte) && !ends.contains(byte)).count();
            match self.rest().as_bytes() {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => {
                    template.push_text(self.text, start..self.at);
                    (start, self.at) = (self.at + 1, self.at + 3);
                }
                [mark @ (b'$' | b'%'), b'{', ..] => {
                    template.push_text(self.text, start..self.at);
                    self.at += 2;
                    // What it holds lies as deep as the directives around it.
                    let around = template.open.len();
                    self.depth += around;
                    self.enclosed("}", |parser| parser.interpolation(*mark == b'%', template))?;
                    self.depth -= around;
                    start = self.at;
                }
                [b'$' | b'%', ..] => self.at += 1,
                _ => break,
            }
        }
        template.push_text(self.text, start..self.at);
        Ok(())
    }

    fn interpolation(&mut self, is_directive: bool, template: &mut Template) -> Parsed<()> {
        let start = self.at - "${".len();
        let strips_last = self.eat("~");
        if strips_last {
            template.strip_last(self.text, start);
        }
        if is_directive {
            self.directive(start, template)?;
        } else {
            // Wrapped, so that a string inside is not taken for the template's own text.
            let inner = self.expression()?;
            template.parts.push(Expr::new(inner.span(), Node::Template([inner].into())));
        }
        template.strips_next = self.eat("~");
        template.is_reshaped |= is_directive || strips_last || template.strips_next;
        Ok(())
    }

    fn directive(&mut self, start: usize, template: &mut Template) -> Parsed<()> {
        let word = &self.text[self.name()?];
        if let "if" | "for" = word {
            let head = match word {
                "if" => self.expression().map(|condition| Head::If(condition, None)),
                _ => self.for_head().map(|(key, value, collection)| Head::For(key, value, collection)),
            };
            template.open.push(Directive { start, outer: std::mem::take(&mut template.parts), head: head? });
            return Ok(());
        }
        let Some(Directive { start, outer, head }) = template.open.pop() else {
            return self.fail("this ends no directive");
        };
        let text = template.take_text(self.at);
        let kind = match (word, head) {
            ("else", Head::If(condition, None)) => {
                template.open.push(Directive { start, outer, head: Head::If(condition, Some(text)) });
                return Ok(());
            }
            ("endif", Head::If(condition, Some(first))) => Node::Conditional([condition, first, text].into()),
            ("endif", Head::If(condition, None)) => {
                Node::Conditional([condition, text, template.take_text(self.at)].into())
            }
            ("endfor", Head::For(key_name, value_name, collection)) => {
                let each = For {
                    is_block: false,
                    key_name,
                    value_name,
                    collection,
                    key: None,
                    value: text,
                    condition: None,
                };
                Node::Joined(Box::new(Expr::new(start..self.at, Node::For(Box::new(each)))))
            }
            _ => return self.fail("this does not fit the directive before it"),
        };
        template.parts = outer;
        template.parts.push(Expr::new(start..self.at, kind));
        Ok(())
    }

    fn escape(&mut self) -> Parsed<Expr> {
        let code = |length: usize| {
            Some((char::from_u32(u32::from_str_radix(self.rest().get(2..length)?, 16).ok()?)?, length))
        };
        let decoded = match self.rest().as_bytes().get(1) {
            Some(b'n') => Some(('\n', 2)),
            Some(b'r') => Some(('\r', 2)),
            Some(b't') => Some(('\t', 2)),
            Some(&same @ (b'"' | b'\\')) => Some((same.into(), 2)),
            Some(b'u') => code(6),
            Some(b'U') => code(10),
            _ => None,
        };
        let Some((character, length)) = decoded else {
            return self.fail("this is no escape; a backslash is written `\\\\`");
        };
        let span = self.at..self.at + length;
        self.at = span.end;
        Ok(Expr::new(
            span.clone(),
            Node::Decoded(Box::new(Traced::derived(character, Some(Place::new(self.source, span))))),
        ))
    }

    pub(super) fn heredoc(&mut self) -> Parsed<Expr> {
        let start = self.at;
        self.at += "<<".len();
        let is_indented = self.eat("-");
        let marker = &self.text[self.name()?];
        let line_break = ["\n", "\r\n"].into_iter().find(|mark| self.rest().starts_with(mark));
        let Some(line_break) = line_break else { return self.fail("expected the end of the line") };
        self.at += line_break.len();

        let (mut template, mut line_starts, mut indent) = (Template::default(), Vec::new(), usize::MAX);
        loop {
            let text = self.rest().trim_start_matches([' ', '\t']);
            let after_marker =
                text.strip_prefix(marker).map(|rest| rest.trim_start_matches([' ', '\t', '\r']));
            if let Some(rest) = after_marker.filter(|rest| rest.is_empty() || rest.starts_with('\n')) {
                self.at = self.text.len() - rest.len();
                break;
            }
            if !text.starts_with(['\r', '\n']) {
                indent = indent.min(self.rest().len() - text.len());
                line_starts.push(template.parts.len());
            }
            self.read_until(b"\r\n", &mut template)?;
            let Some(end) = self.rest().find('\n') else {
                self.at = start;
                return self.fail(&format!("this heredoc has no line `{marker}` to end it"));
            };
            // Windows line ends read as clean ones do.
            template.push_text(self.text, self.at + usize::from(end == 1)..self.at + end + 1);
            self.at += end + 1;
        }

        // How directives and strip markers bear on the indent is not modelled.
        if is_indented && indent > 0 && template.is_reshaped {
            return Ok(Expr::new(start..self.at, Node::Unknown(template.parts.into())));
        }
        if is_indented && indent > 0 {
            for index in line_starts {
                let span = template.parts[index].span();
                template.parts[index] = Expr::new(span.start + indent..span.end, Node::Verbatim);
            }
        }
        Ok(template.finish(start..self.at))
    }
}
