//! Makes YAML of a file that is not yet YAML: a template, or one with a schedule that lacks its quotes.

use std::collections::HashSet;

use super::Template;
use crate::text::Traced;

pub struct Prepared {
    pub text: Traced,
    pub template: Template,
    /// Where in the file each schedule that needed quotes starts.
    pub unquoted: HashSet<usize>,
}

pub fn prepare(original: Traced) -> Prepared {
    let mut prepared = Prepared { text: Traced::default(), template: Template::No, unquoted: HashSet::new() };
    let masked = if original.contains("{{") || original.contains("{%") {
        mask_template(&original, &mut prepared)
    } else {
        original
    };
    let mut done = 0;
    for value in masked.lines().filter_map(unquoted_schedule) {
        let span = masked.span_of(value);
        let quote = masked.slice(span.start..span.start).becomes("\"");
        prepared.text.push_slice(&masked, done..span.start);
        prepared.text.push(&Traced::join([&quote, &masked.part(value), &quote], ""));
        prepared.unquoted.extend(masked.place_of(span.clone()).map(|place| place.span.start));
        done = span.end;
    }
    if done == 0 {
        return Prepared { text: masked, ..prepared };
    }
    prepared.text.push_slice(&masked, done..masked.len());
    prepared
}

/// Google's and Kubernetes' parsers let a closing bracket stand level with its key, though YAML does not.
pub fn indent_closing_brackets(text: &Traced) -> Traced {
    let mut indented = Traced::default();
    for line in text.split_inclusive('\n') {
        let span = text.span_of(line);
        if line.trim_start().starts_with([']', '}']) {
            indented.push(&text.slice(span.start..span.start).becomes("    "));
        }
        indented.push_slice(text, span);
    }
    indented
}

/// A value that YAML would take for an alias, or refuse.
fn unquoted_schedule(line: &str) -> Option<&str> {
    let entry = line.trim_start_matches([' ', '-']);
    let value = entry.strip_prefix("schedule:").or(entry.strip_prefix("cron:"))?;
    let value = value.split(" #").next()?.trim();
    (value.starts_with('*') && value.contains(' ') || value.starts_with('@')).then_some(value)
}

/// Replaces each action of Helm or Jinja with a hole, or with nothing if it has a line to itself.
fn mask_template(text: &Traced, prepared: &mut Prepared) -> Traced {
    let mut masked = Traced::default();
    let (mut done, mut from) = (0, 0);
    while let Some(start) = text[from..].find('{').map(|at| from + at) {
        from = start + 1;
        let closer = match text.as_bytes().get(from) {
            // `${{ … }}` is GitHub's, and valid YAML.
            Some(b'{') if !text[..start].ends_with('$') => "}}",
            Some(b'%') => "%}",
            _ => continue,
        };
        let Some(end) = text[start..].find(closer).map(|at| start + at + 2) else { break };
        let starts_line =
            text[..start].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n');
        let ends_line =
            text[end..].trim_start_matches([' ', '\t', '\r']).chars().next().is_none_or(|c| c == '\n');
        let action = text[start + 1..end].trim_start_matches(['{', '%', '-', ' ']);
        let is_control = closer == "%}"
            || ["if ", "else", "end", "range ", "with ", "define ", "/*"]
                .iter()
                .any(|word| action.starts_with(word))
            || action.contains(":=");
        masked.push_slice(text, done..start);
        let is_whole_line = starts_line && (ends_line || is_control);
        if !is_whole_line {
            masked.push(&Traced::hole(text.place_of(start..end)));
        }
        prepared.template = prepared.template.max(if is_whole_line && !is_control {
            Template::AddsLines
        } else {
            Template::Yes
        });
        (done, from) = (end, end);
    }
    masked.push_slice(text, done..text.len());
    masked
}
