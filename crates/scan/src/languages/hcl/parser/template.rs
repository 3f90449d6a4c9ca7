//! HCL's strings and heredocs, with what is interpolated in them.

use cronvoy_core::schedule::Span;

use super::{Expr, Node, Parsed, Parser};
use crate::text::{Place, Traced};

#[derive(Default)]
struct Template {
    parts: Vec<Expr>,
    /// Directives and strip markers are not evaluated.
    is_unknown: bool,
}

impl Template {
    fn push_text(&mut self, span: Span) {
        self.parts.extend((!span.is_empty()).then(|| Expr::new(span, Node::Verbatim)));
    }

    fn finish(mut self, span: Span) -> Expr {
        match self.parts[..] {
            _ if self.is_unknown => Expr::new(span, Node::Unknown(self.parts.into())),
            [] => Expr::new(span.start..span.start, Node::Verbatim),
            [_] => self.parts.remove(0),
            _ => Expr::new(span, Node::Template(self.parts.into())),
        }
    }
}

impl Parser<'_> {
    pub(super) fn quoted(&mut self) -> Parsed<Expr> {
        self.at += 1;
        let (start, mut template) = (self.at, Template::default());
        loop {
            self.read_until(b"\"\\\n", &mut template)?;
            match self.rest().as_bytes() {
                [b'\\', ..] => template.parts.push(self.escape()?),
                [b'"', ..] => break,
                _ => return self.fail("this string has no closing quote"),
            }
        }
        self.at += 1;
        Ok(template.finish(start..self.at - 1))
    }

    /// All that is left, as the text of a JSON string is read.
    pub(super) fn bare_template(&mut self) -> Parsed<Expr> {
        let (start, mut template) = (self.at, Template::default());
        self.read_until(b"", &mut template)?;
        Ok(template.finish(start..self.at))
    }

    fn read_until(&mut self, ends: &[u8], template: &mut Template) -> Parsed<()> {
        let mut start = self.at;
        loop {
            self.at +=
                self.rest().bytes().take_while(|byte| !b"$%".contains(byte) && !ends.contains(byte)).count();
            match self.rest().as_bytes() {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => {
                    template.push_text(start..self.at);
                    (start, self.at) = (self.at + 1, self.at + 3);
                }
                [mark @ (b'$' | b'%'), b'{', ..] => {
                    template.push_text(start..self.at);
                    self.at += 2;
                    self.enclosed("}", |parser| parser.interpolation(*mark == b'%', template))?;
                    start = self.at;
                }
                [b'$' | b'%', ..] => self.at += 1,
                _ => break,
            }
        }
        template.push_text(start..self.at);
        Ok(())
    }

    fn interpolation(&mut self, is_directive: bool, template: &mut Template) -> Parsed<()> {
        template.is_unknown |= self.eat("~") || is_directive;
        if !is_directive || self.eat_word("if") {
            // Wrapped, so that a string inside is not taken for the template's own text.
            let inner = self.expression()?;
            template.parts.push(Expr::new(inner.span(), Node::Template([inner].into())));
        } else if self.eat_word("for") {
            template.parts.push(self.for_head()?.2);
        } else {
            self.name()?;
        }
        template.is_unknown |= self.eat("~");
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
            template.push_text(self.at + usize::from(end == 1)..self.at + end + 1);
            self.at += end + 1;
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
