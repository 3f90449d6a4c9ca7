//! Turns safe fixes into edits, and applies those that a fresh reading shows to be right.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use chrono::{DateTime, Utc};
use cronvoy_core::job::{Field, Job, Text, Value};
use cronvoy_core::rules::Finding;
use cronvoy_scan::text::{Piece, Quoting};
use cronvoy_scan::{Place, PlacedJob, Role, Scan, Source, Unit, text};

use super::{Linter, Report, Review};

/// One fix can uncover another, such as a wrapped range inside a schedule that had no quotes.
const MAX_PASSES: usize = 8;
/// How much text may be read again, in one pass, to single out the edits that don't hold.
const RETRY_BYTES: usize = 8 << 20;

#[derive(Clone, Debug)]
pub struct Edit {
    pub place: Place,
    pub text: String,
}

type EditKey = ((*const Source, usize, usize), String);

impl Edit {
    pub(crate) fn key(&self) -> EditKey {
        (self.place.key(), self.text.clone())
    }
}

/// The edit that would give one job's field a new value.
pub(crate) struct Proposal {
    pub job: usize,
    pub field: Field,
    pub value: String,
    pub edit: Edit,
}

/// The edit for a finding's safe fix, or why there can be none.
pub(crate) fn edit_for(placed: &PlacedJob, finding: &Finding) -> Option<Result<Edit, String>> {
    let new = &finding.fix.as_ref().filter(|fix| fix.safe && fix.time_zone.is_none())?.value;
    let old = match finding.field {
        _ if placed.builder_findings.is_some() => None,
        Field::Schedule => placed.job.schedule.text(),
        Field::TimeZone => placed.job.time_zone.text(),
        _ => None,
    };
    let edit = smallest_edit(placed.origin(finding.field), old.filter(|old| old != new)?, new);
    Some(edit.ok_or_else(|| "the new text cannot go in one literal as that is quoted".into()))
}

fn smallest_edit(pieces: &[Piece], old: &str, new: &str) -> Option<Edit> {
    // What the two share at each end, in whole words.
    let same_start =
        old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
    let start = old[..same_start].trim_end_matches(char::is_alphanumeric).len();
    let same_end = old[start..].chars().rev().zip(new[start..].chars().rev()).take_while(|(a, b)| a == b);
    let tail = &old[old.len() - same_end.map(|(c, _)| c.len_utf8()).sum::<usize>()..];
    let kept = tail.trim_start_matches(char::is_alphanumeric).len();
    let inserted = &new[start..new.len() - kept];
    let (piece, span) = text::literal_holding(pieces, start..old.len() - kept)?;
    let is_word = inserted.chars().all(|c| c.is_ascii_alphanumeric() || ":/_+-,".contains(c));
    if !inserted.chars().all(|c| c.is_ascii_alphanumeric() || ":/_+-,* ".contains(c)) {
        return None;
    }
    let needs_quotes = match piece.quoting {
        Quoting::Bare | Quoting::Sealed => !is_word,
        Quoting::Plain => start == 0 && new.starts_with('*'),
        _ => false,
    };
    if !needs_quotes {
        return Some(Edit { place: Place::new(&piece.source, span), text: inserted.to_owned() });
    }
    let (file, literal) = (&piece.source.text, piece.span());
    let text = format!("\"{}{inserted}{}\"", &file[literal.start..span.start], &file[span.end..literal.end]);
    (piece.quoting != Quoting::Sealed).then(|| Edit { place: Place::new(&piece.source, literal), text })
}

/// The edits that every job fed by the edited text asks for.
pub(crate) fn agreed(jobs: &[PlacedJob], proposals: &[Proposal]) -> HashSet<EditKey> {
    if proposals.is_empty() {
        return HashSet::new();
    }
    let mut backers: BTreeMap<EditKey, HashSet<(usize, Role)>> = BTreeMap::new();
    for proposal in proposals {
        backers.entry(proposal.edit.key()).or_default().insert((proposal.job, Role::Field(proposal.field)));
    }
    let mut vetoed = HashSet::new();
    for (index, placed) in jobs.iter().enumerate() {
        for (role, piece) in
            placed.origins().flat_map(|(role, pieces)| pieces.iter().map(move |piece| (role, piece)))
        {
            let (source, span) = (Arc::as_ptr(&piece.source), piece.span());
            let inside = backers
                .range(((source, span.start, 0), String::new())..((source, span.end + 1, 0), String::new()));
            vetoed
                .extend(inside.filter(|(_, backers)| !backers.contains(&(index, role))).map(|(key, _)| key));
        }
    }
    backers.keys().filter(|key| !vetoed.contains(key)).cloned().collect()
}

pub struct Fixed {
    /// The unit as it is after the edits.
    pub unit: Unit,
    /// What is left to report.
    pub report: Report,
    pub edits: usize,
}

impl Linter<'_> {
    /// Fixes what can be fixed, in memory.
    pub fn fix(&self, unit: &Unit) -> Fixed {
        let (mut unit, mut edits) = (unit.clone(), 0);
        for pass in 0.. {
            let Review { mut report, jobs, proposals, faults } = self.review(&unit);
            let offered = report.diagnostics.iter().filter_map(|diagnostic| diagnostic.edit().cloned());
            let candidates = if pass < MAX_PASSES { apart(offered.collect()) } else { Vec::new() };
            let before = jobs.into_iter().map(Fingerprint::of).collect();
            let accepted =
                Trial { unit: &unit, before, proposals, faults, now: self.now }.sound_edits(&candidates);
            if accepted.is_empty() {
                for diagnostic in
                    report.diagnostics.iter_mut().filter(|diagnostic| diagnostic.edit().is_some())
                {
                    diagnostic.mending =
                        Some(Err("the edited file did not read back as the same jobs".into()));
                }
                return Fixed { unit, report, edits };
            }
            edits += accepted.len();
            unit = apply(&unit, &accepted);
        }
        unreachable!("the last pass offers no edits")
    }
}

/// Sorts edits, and leaves any that overlaps an earlier one for the next pass.
fn apart(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by(|a, b| {
        (a.place.path(), a.place.span.start, b.place.span.end).cmp(&(
            b.place.path(),
            b.place.span.start,
            a.place.span.end,
        ))
    });
    edits.dedup_by(|later, earlier| {
        later.place.path() == earlier.place.path() && later.place.span.start <= earlier.place.span.end
    });
    edits
}

/// `edits` must be in order.
fn apply(unit: &Unit, edits: &[&Edit]) -> Unit {
    let mut changed = HashMap::new();
    for edits in edits.chunk_by(|a, b| a.place.path() == b.place.path()) {
        let source = &edits[0].place.source;
        let (mut text, mut done) = (String::with_capacity(source.text.len()), 0);
        for edit in edits {
            text.extend([&source.text[done..edit.place.span.start], &edit.text]);
            done = edit.place.span.end;
        }
        text.push_str(&source.text[done..]);
        changed.insert(&source.path, Source::new(&source.path, text));
    }
    let updated = |sources: &[Arc<Source>]| {
        sources.iter().map(|source| Arc::clone(changed.get(&source.path).unwrap_or(source))).collect()
    };
    Unit { sources: updated(&unit.sources), chosen: updated(&unit.chosen), ..unit.clone() }
}

/// Checks edits by reading the edited text: each job must be as before, but for its own fixes.
struct Trial<'a> {
    unit: &'a Unit,
    /// Kept in place of the jobs, so that two readings are never in memory together.
    before: Vec<Fingerprint>,
    proposals: Vec<Proposal>,
    faults: usize,
    now: DateTime<Utc>,
}

/// How much is wrong with the files themselves. An edit must not add to it.
pub(crate) fn faults(scan: &Scan) -> usize {
    scan.problems.len() + scan.skipped.len()
}

/// A job's schedule and zone, and a hash of the rest.
#[derive(Clone, PartialEq)]
struct Fingerprint {
    schedule: Value<Text>,
    time_zone: Value<Text>,
    rest: u64,
}

impl Fingerprint {
    fn of(placed: PlacedJob) -> Self {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        let mut job: Job = placed.job;
        let (schedule, time_zone) = (std::mem::take(&mut job.schedule), std::mem::take(&mut job.time_zone));
        Self { schedule, time_zone, rest: BuildHasherDefault::<DefaultHasher>::default().hash_one(job) }
    }
}

impl Trial<'_> {
    /// Tries all the edits together, and halves any batch that fails.
    fn sound_edits<'e>(&self, candidates: &'e [Edit]) -> Vec<&'e Edit> {
        let size: usize = self.unit.sources.iter().map(|source| source.text.len()).sum();
        let mut accepted = Vec::new();
        let mut batches = vec![candidates];
        for _ in 0..(RETRY_BYTES / size.max(1)).clamp(3, 200) {
            let Some(batch) = batches.pop().filter(|batch| !batch.is_empty()) else { break };
            let with_batch: Vec<&Edit> = accepted.iter().copied().chain(batch).collect();
            if self.holds(&with_batch) {
                accepted = with_batch;
            } else if batch.len() > 1 {
                let (first, second) = batch.split_at(batch.len() / 2);
                batches.extend([second, first]);
            }
        }
        accepted
    }

    fn holds(&self, edits: &[&Edit]) -> bool {
        let mut expected = self.before.clone();
        let applied: HashSet<EditKey> = edits.iter().map(|edit| edit.key()).collect();
        for proposal in self.proposals.iter().filter(|proposal| applied.contains(&proposal.edit.key())) {
            let job = &mut expected[proposal.job];
            let setting =
                if proposal.field == Field::Schedule { &mut job.schedule } else { &mut job.time_zone };
            *setting = proposal.value.as_str().into();
        }
        drop(applied);
        let (after, _) = apply(self.unit, edits).scan_all_environments(self.now);
        faults(&after) <= self.faults && after.jobs.into_iter().map(Fingerprint::of).eq(expected)
    }
}
