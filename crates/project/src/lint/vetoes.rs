//! Says why an edit is not to be made: its text has a use that cronvoy cannot judge.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use cronvoy_core::schedule::words::quoted;
use cronvoy_scan::text::{MAX_REFERENCES, Piece};
use cronvoy_scan::{FileKind, Place, PlacedJob, Source};
use regex::Regex;

use super::fix::Edit;

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Za-z0-9_]+").expect("a valid pattern"));

static EXPORTS_ALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mR)^[ \t]*(set +-[a-z]*a|set +-o +allexport|\.EXPORT_ALL_VARIABLES|export *$)")
        .expect("a valid pattern")
});

type Key = (*const Source, usize);

pub struct Vetoes<'a> {
    /// Sorted, and merged where they overlap.
    protected: Vec<(Key, usize, &'a str)>,
    /// For each name that a job's value came through, a line where it is used otherwise.
    other_uses: HashMap<(*const Source, &'a str), usize>,
}

fn key(place: &Place) -> Key {
    (Arc::as_ptr(&place.source), place.span.start)
}

/// The name in a reference such as `${NAME}`, and where it starts.
fn name_in(reference: &Place) -> Option<(&str, usize)> {
    let word = WORD.find_iter(reference.text()).find(|word| word.as_str() != "env")?;
    Some((word.as_str(), reference.span.start + word.start()))
}

impl<'a> Vetoes<'a> {
    pub fn new(jobs: &'a [PlacedJob], protected: &'a [(Place, String)], kind: FileKind) -> Self {
        let mut protected: Vec<_> =
            protected.iter().map(|(place, reason)| (key(place), place.span.end, reason.as_str())).collect();
        protected.sort_unstable();
        protected.dedup_by(|later, earlier| {
            let overlaps = later.0.0 == earlier.0.0 && later.0.1 < earlier.1;
            earlier.1 = earlier.1.max(if overlaps { later.1 } else { 0 });
            overlaps
        });

        let (mut sources, mut names, mut understood) = (HashMap::new(), HashSet::new(), HashSet::new());
        for reference in jobs.iter().flat_map(|placed| &placed.pieces).flat_map(Piece::references) {
            let (source, Some((name, start))) = (Arc::as_ptr(&reference.source), name_in(reference)) else {
                continue;
            };
            sources.insert(source, &reference.source);
            names.insert((source, name));
            understood.insert((source, start));
        }
        let mut other_uses = HashMap::new();
        for (id, source) in sources {
            if let Some(exporter) = EXPORTS_ALL.find(&source.text) {
                other_uses.extend(names.iter().map(|name| (*name, source.line_at(exporter.start()))));
            }
            for word in WORD.find_iter(&source.text).filter(|word| !understood.contains(&(id, word.start())))
            {
                let name = (id, word.as_str());
                if names.contains(&name)
                    && !other_uses.contains_key(&name)
                    && is_use(source, word.range(), kind)
                {
                    other_uses.insert(name, source.line_at(word.start()));
                }
            }
        }
        Self { protected, other_uses }
    }

    /// `within` is the job or command that the edit is for, and `pieces` are those of the edited value.
    pub fn against(&self, edit: &Edit, within: Option<&Place>, pieces: &[Piece]) -> Option<String> {
        let protection = [&edit.place].into_iter().chain(within).find_map(|place| {
            let (source, start) = key(place);
            let (from, end, reason) =
                self.protected[..self.protected.partition_point(|span| span.0 <= (source, start))].last()?;
            (from.0 == source && start <= *end).then(|| (*reason).to_owned())
        });
        let is_edited = |piece: &&Piece| {
            piece.span().start <= edit.place.span.end && edit.place.span.start <= piece.span().end
        };
        let other_use = |(index, reference): (usize, &Place)| {
            let (name, _) = name_in(reference)?;
            match self.other_uses.get(&(key(reference).0, name)) {
                Some(line) => Some(format!("{} has another use, at line {line}", quoted(name))),
                None => (index + 1 == MAX_REFERENCES).then(|| "it passes through too many variables".into()),
            }
        };
        protection.or_else(|| {
            pieces
                .iter()
                .filter(is_edited)
                .flat_map(|piece| piece.references().enumerate())
                .find_map(other_use)
        })
    }
}

/// Whether a name is read there, or handed to other programs, as against defined, printed or spoken of.
fn is_use(source: &Source, word: std::ops::Range<usize>, kind: FileKind) -> bool {
    let line = source.line_span(source.line_at(word.start)).unwrap_or(word.clone());
    let (before, after) =
        (source.text[line.start..word.start].trim_start(), &source.text[word.end..line.end]);
    if before.starts_with('#') || before.starts_with("//") {
        return false;
    }
    if matches!(kind, FileKind::Code(_)) {
        let is_defined = after.trim_start().starts_with(['=', ':'])
            && !after.trim_start().starts_with("==")
            && !before.contains('?');
        return before.starts_with("export const") && before.split_whitespace().count() == 2
            || !is_defined && !before.ends_with('.');
    }
    let command = before.trim_start_matches(['@', '-', ' ']);
    let is_printed =
        ["echo ", "printf ", "log ", "Write-Host "].iter().any(|printer| command.starts_with(printer))
            && [before, after].iter().all(|part| {
                !part.contains(['>', '|', ';', '&', '`']) && (kind == FileKind::Make || !part.contains("$("))
            });
    let is_expanded = before.trim_end_matches(['{', '(', '#', '!']).ends_with('$')
        || before.ends_with("env:")
        || before.ends_with("env.");
    // `A=${A:-…}`, `${A:?}` and `[ -z "$A" ]` only ask whether it is set.
    let lead = before.trim_end_matches(['$', '{', '"']);
    let is_tested = lead.strip_suffix('=').is_some_and(|target| target.ends_with(&source.text[word]))
        || command.starts_with(": ")
        || lead.ends_with("-z ")
        || lead.ends_with("-n ") && lead.contains('[');
    is_expanded && !is_printed && !is_tested
        || before.contains("((")
        || command.starts_with("export ") && !before.contains(['"', '\''])
}
