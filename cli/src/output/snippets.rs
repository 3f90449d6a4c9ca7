//! Findings for a terminal: the source line with the fault underlined, what will happen, and the fix.

use std::collections::HashMap;
use std::io;
use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use cronvoy_core::job::Field;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::rules::{Finding, Rule};
use cronvoy_project::files::shown;
use cronvoy_project::lint::Diagnostic;
use cronvoy_scan::Place;

use super::findings::level;
use super::one_line;

/// How much of a long line is shown after the fault, and of a long fault.
const CONTEXT_BYTES: usize = 100;
/// The renderer counts the column from the text that it is given, so that is cut only on a huge line.
const MAX_LEAD_BYTES: usize = 4096;
const MAX_REPEATS_NAMED: usize = 20;

pub fn write(out: &mut dyn Write, diagnostics: &[Diagnostic], secrets: &Secrets) -> io::Result<()> {
    let renderer = Renderer::styled();
    let file = |diagnostic: &Diagnostic| diagnostic.place.as_ref().map(|place| place.path().to_owned());
    for in_file in diagnostics.chunk_by(|a, b| a.place.is_some() && file(a) == file(b)) {
        for repeats in by_cause(in_file) {
            writeln!(out, "{}\n", renderer.render(&[describe(repeats[0], &repeats[1..], secrets)]))?;
        }
    }
    Ok(())
}

/// Groups the findings that say the same thing, in the order of each one's first.
fn by_cause(diagnostics: &[Diagnostic]) -> Vec<Vec<&Diagnostic>> {
    let mut groups: Vec<Vec<&Diagnostic>> = Vec::new();
    let mut positions = HashMap::new();
    for diagnostic in diagnostics {
        let finding = &diagnostic.finding;
        let position =
            *positions.entry((finding.rule, finding.severity, &finding.message)).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.push(diagnostic),
            None => groups.push(vec![diagnostic]),
        }
    }
    groups
}

fn describe<'a>(diagnostic: &'a Diagnostic, repeats: &[&Diagnostic], secrets: &Secrets) -> Group<'a> {
    let finding = &diagnostic.finding;

    let mut group = Group::with_title(
        level(finding.severity).primary_title(one_line(&finding.message)).id(finding.rule.id()),
    );
    group = match &diagnostic.place {
        Some(place) if place.source.text.is_empty() => {
            group.element(Origin::path(one_line(&shown(place.path()))))
        }
        // Nothing is known of such a file, not even where its secrets are.
        Some(place) if finding.rule == Rule::UnparsedFile => group.element(
            Origin::path(one_line(&shown(place.path())))
                .line(place.start().line)
                .char_column(place.start().column),
        ),
        Some(place) => {
            let (start, (line, span)) = (place.start(), excerpt(place, &diagnostic.secret_parts, secrets));
            let snippet = Snippet::source(line).path(one_line(&shown(place.path()))).line_start(start.line);
            group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
        }
        None => {
            group.element(Origin::path(one_line(diagnostic.job.as_deref().unwrap_or("a job with no name"))))
        }
    };
    let notes = [used_by(diagnostic), also_at(diagnostic, repeats)].into_iter().flatten();
    // A guard is cronvoy's own code, to be copied whole. Any other line gets its lead, so that none can pose as a CI command.
    let advice = advice(diagnostic).into_iter().flat_map(|advice| match diagnostic.finding.rule {
        Rule::InexactCommand => vec![advice],
        _ => advice.lines().map(one_line).collect(),
    });
    group
        .elements(notes.map(|note| Level::NOTE.message(one_line(&note))))
        .elements(advice.map(|line| Level::HELP.message(line)))
}

/// What to do: the help, the fix where the help doesn't spell it out, and whether `--fix` applies it.
pub fn advice(diagnostic: &Diagnostic) -> Option<String> {
    let Finding { help, fix, .. } = &diagnostic.finding;
    let fix = fix.as_ref().filter(|fix| help.as_ref().is_none_or(|help| !help.contains(&fix.value)));
    let parts: Vec<String> =
        help.iter().cloned().chain(fix.map(|fix| format!("write `{}`", fix.value))).collect();
    let mending = match &diagnostic.mending {
        Some(Ok(_)) => " (--fix does this)".into(),
        Some(Err(reason)) => format!(" (--fix leaves this: {reason})"),
        None => String::new(),
    };
    (!parts.is_empty()).then(|| parts.join("; ") + &mending)
}

/// Names the job where the literal stands apart from it.
fn used_by(diagnostic: &Diagnostic) -> Option<String> {
    let (place, job) = (diagnostic.place.as_ref()?, diagnostic.defined_at.as_ref()?);
    let name = diagnostic.job.as_ref().map_or("the job".to_owned(), |name| format!("`{name}`"));
    (place.path() != job.path())
        .then(|| format!("used by {name} at {}:{}", shown(job.path()), job.start().line))
}

fn also_at(first: &Diagnostic, repeats: &[&Diagnostic]) -> Option<String> {
    let line = |diagnostic: &Diagnostic| diagnostic.place.as_ref().map(|place| place.start().line);
    let mut lines: Vec<usize> = repeats
        .iter()
        .filter_map(|repeat| line(repeat))
        .filter(|&other| Some(other) != line(first))
        .collect();
    lines.dedup();
    let named: Vec<String> = lines.iter().take(MAX_REPEATS_NAMED).map(usize::to_string).collect();
    match lines.len() {
        0 => None,
        1 => Some(format!("also at line {}", named[0])),
        all if all == named.len() => Some(format!("also at lines {}", named.join(", "))),
        all => Some(format!("also at lines {} and {} more", named.join(", "), all - named.len())),
    }
}

/// The first line of a place, cut to a readable length, and the part of that to underline.
fn excerpt(place: &Place, secret_parts: &[Range<usize>], secrets: &Secrets) -> (String, Range<usize>) {
    let text = &place.source.text;
    let line = place.source.line_span(place.start().line).unwrap_or(place.span.clone());
    let snap = |at: usize| {
        (line.start..=at.clamp(line.start, line.end))
            .rev()
            .find(|&at| text.is_char_boundary(at))
            .unwrap_or(line.start)
    };
    let start = snap(place.span.start);
    let end = snap(place.span.end.min(start + CONTEXT_BYTES));
    let shown_end = snap(end + CONTEXT_BYTES);
    let shown_start =
        if start - line.start <= MAX_LEAD_BYTES { line.start } else { snap(start - CONTEXT_BYTES) };
    // Secrets are recognised by what stands before them, which may be out of view.
    let searched_start = snap(shown_start.saturating_sub(MAX_LEAD_BYTES));
    let mut redacted =
        secrets.hide_in(Field::Command, &text[searched_start..snap(shown_end + CONTEXT_BYTES)]);
    for span in secret_parts {
        let [from, to] =
            [span.start, span.end].map(|at| at.saturating_sub(searched_start).min(redacted.len()));
        // Marks stay, so that a fault among them can still be seen.
        let starred: String = redacted[from..to]
            .chars()
            .map(|c| if c.is_alphanumeric() { "*".repeat(c.len_utf8()) } else { c.into() })
            .collect();
        redacted.replace_range(from..to, &starred);
    }
    let part =
        |range: Range<usize>| one_line(&redacted[range.start - searched_start..range.end - searched_start]);
    let before = format!("{}{}", if shown_start > line.start { "…" } else { "" }, part(shown_start..start));
    let (fault, after) = (part(start..end), part(end..shown_end));
    let span = before.len()..before.len() + fault.len();
    (format!("{before}{fault}{after}{}", if shown_end < line.end { "…" } else { "" }), span)
}
