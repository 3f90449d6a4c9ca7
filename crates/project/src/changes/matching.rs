//! Which job of the new version is which of the old.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use chrono::{DateTime, Utc};
use cronvoy_core::job::Job;

use super::Item;
use super::row::have_same_runs;

/// No one writes more schedules than this under one name and then changes them all.
const MOST_TRIED: usize = 50;

/// What two items must share, besides their name.
#[derive(Clone, Copy, PartialEq)]
enum Shared {
    File,
    Environment,
    Service,
    Spelling,
    Runs,
    /// A name, and not the lack of one.
    RealName,
}

/// From the surest to the least. A job that stays in its file is matched before any is taken to have moved.
const PASSES: [&[Shared]; 9] = {
    use Shared::*;
    [
        &[File, Environment, Service, Spelling],
        &[File, Environment, Service, Runs],
        &[File, Environment, Service],
        &[Environment, Service, Spelling],
        &[Environment, Service, Runs],
        &[Environment, Service, RealName],
        &[Service, Runs, RealName],
        &[File, Service, RealName],
        &[Environment, RealName],
    ]
};

fn key<'a>(item: &'a Item<'_>, pass: &[Shared]) -> impl std::hash::Hash + Eq + use<'a> {
    let (job, has): (&Job, _) = (&item.job, |shared| pass.contains(&shared));
    // A variables file keeps its name when its folder moves.
    let environment = item.environment.as_deref().map(Path::new);
    let environment =
        if has(Shared::File) { environment } else { environment.and_then(Path::file_name).map(Path::new) };
    (
        item.name,
        // What has left its reader's sight may have stopped running.
        item.placed.unclaimed,
        has(Shared::File).then_some(item.scope),
        environment.filter(|_| has(Shared::Environment)),
        has(Shared::Service).then_some(job.service),
        has(Shared::Spelling).then_some((&job.schedule, &job.time_zone, &job.project, &job.location)),
    )
}

pub(super) type Pair<'a> = (Option<&'a Item<'a>>, Option<&'a Item<'a>>);

pub(super) fn pairs<'a>(old: &'a [Item<'a>], new: &'a [Item<'a>], now: DateTime<Utc>) -> Vec<Pair<'a>> {
    let (mut old, mut new): (Vec<&Item>, Vec<&Item>) = (old.iter().collect(), new.iter().collect());
    let mut pairs = Vec::new();
    for pass in PASSES {
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, item) in old
            .iter()
            .enumerate()
            .filter(|(_, item)| item.name.is_some() || !pass.contains(&Shared::RealName))
        {
            waiting.entry(key(item, pass)).or_default().push_back(index);
        }
        let mut is_taken = vec![false; old.len()];
        new.retain(|item| {
            let Some(candidates) = waiting.get_mut(&key(item, pass)) else { return true };
            let fits = |index: &usize| {
                let other = old[*index];
                // Without the environment in the key, one of the two has to have none.
                (pass.contains(&Shared::Environment)
                    || other.environment.is_none()
                    || item.environment.is_none())
                    && (!pass.contains(&Shared::Runs) || have_same_runs(&other.job, &item.job, now))
            };
            let found =
                candidates.iter().take(MOST_TRIED).position(fits).and_then(|at| candidates.remove(at));
            found.inspect(|index| is_taken[*index] = true);
            pairs.extend(found.map(|index| (Some(old[index]), Some(*item))));
            found.is_none()
        });
        old = old.into_iter().zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|(item, _)| item).collect();
    }
    pairs.extend(old.into_iter().map(|item| (Some(item), None)));
    pairs.extend(new.into_iter().map(|item| (None, Some(item))));
    pairs
}
