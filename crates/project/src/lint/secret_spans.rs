//! Finds what stands on a finding's line that must not reach a log: header values, bodies, commands.

use std::collections::HashMap;
use std::sync::Arc;

use cronvoy_core::job::Field;
use cronvoy_core::schedule::Span;
use cronvoy_scan::text::Quoting;
use cronvoy_scan::{PlacedJob, Role, Source};

use super::Diagnostic;

/// A line with more secret parts than this has all between them hidden too.
const MAX_PARTS: usize = 32;

pub fn mark(jobs: &[PlacedJob], diagnostics: &mut [Diagnostic]) {
    if diagnostics.is_empty() {
        return;
    }
    let key = |source: &Arc<Source>, offset| (Arc::as_ptr(source), source.line_at(offset));
    let places = diagnostics.iter().filter_map(|diagnostic| diagnostic.place.as_ref());
    let mut lines: HashMap<_, Vec<Span>> =
        places.map(|place| (key(&place.source, place.span.start), Vec::new())).collect();
    let origins = jobs.iter().flat_map(PlacedJob::origins);
    let secret =
        origins.filter(|(role, _)| matches!(role, Role::Secret | Role::Field(Field::Body | Field::Command)));
    for piece in secret.flat_map(|(_, pieces)| pieces) {
        let span = piece.span();
        // The name of a variable is no secret.
        if piece.quoting == Quoting::Derived && piece.source.text[span.clone()].starts_with('$') {
            continue;
        }
        for offset in [span.start, span.end] {
            let Some(parts) = lines.get_mut(&key(&piece.source, offset)) else { continue };
            if parts.last() != Some(&span) {
                parts.push(span.clone());
            }
            if parts.len() > MAX_PARTS {
                let all = parts.drain(..).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
                parts.extend(all);
            }
        }
    }
    for diagnostic in diagnostics {
        if let Some(place) = &diagnostic.place {
            diagnostic.secret_parts = lines[&key(&place.source, place.span.start)].clone();
        }
    }
}
