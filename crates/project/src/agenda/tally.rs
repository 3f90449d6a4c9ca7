//! Counts the runs of many jobs by column and by minute, a day at a time.

use std::collections::HashMap;

use cronvoy_core::schedule::{DAY, Times};
use rayon::prelude::*;

use super::{Entry, Period, Runs};

const WEEK: i64 = 7 * DAY;

/// Equal stretches of time.
#[derive(Clone, Copy)]
pub struct Columns {
    pub start: i64,
    pub width: i64,
    pub count: usize,
}

#[derive(Clone)]
pub struct Track {
    pub in_column: Vec<u32>,
    pub first: Option<i64>,
}

impl Track {
    pub fn count(&self) -> u64 {
        self.in_column.iter().copied().map(u64::from).sum()
    }
}

pub struct Tally {
    /// For each entry in turn.
    pub tracks: Vec<Result<Track, String>>,
    load: Load,
}

/// For each minute, how many more jobs start in it than a week before. Days that repeat from week to week,
/// as most do, are then two entries for all of them.
struct Load {
    first_minute: i64,
    steps: Vec<i32>,
}

impl Load {
    fn add(&mut self, midnight: i64, times: &Times, jobs: i32) {
        let base = midnight.div_euclid(60) - self.first_minute;
        for time in times.iter() {
            self.steps.get_mut((base + i64::from(time)) as usize).into_iter().for_each(|step| *step += jobs);
        }
    }

    fn track(&mut self, runs: Runs<'_>, jobs: i32, columns: Columns) -> Track {
        let mut track = Track { in_column: vec![0; columns.count], first: runs.each().next() };
        // For each weekday, when its latest day would repeat, and with what times.
        let mut expected: [(i64, Times); 7] = Default::default();
        for (midnight, times) in runs.timing.by_day(runs.after, runs.until) {
            let column_of =
                |time: i64| ((time - columns.start) / columns.width).clamp(0, columns.count as i64 - 1);
            let mut counted = 0;
            for column in column_of(midnight)..=column_of(midnight + DAY - 1) {
                let end = columns.start + (column + 1) * columns.width - midnight;
                let before_end = times.count_before(((end + 59) / 60) as u32);
                track.in_column[column as usize] += before_end - std::mem::replace(&mut counted, before_end);
            }
            let slot = &mut expected[midnight.div_euclid(DAY).rem_euclid(7) as usize];
            if slot.0 != midnight || slot.1 != times {
                self.add(slot.0, &slot.1, -jobs);
                self.add(midnight, &times, jobs);
            }
            *slot = (midnight + WEEK, times);
        }
        expected.iter().for_each(|(midnight, times)| self.add(*midnight, times, -jobs));
        track
    }
}

impl Tally {
    pub fn new(entries: &[Entry<'_>], period: &Period, columns: Columns) -> Self {
        // Many jobs may have the same runs.
        let (mut distinct, mut positions) = (Vec::<(Runs, i32)>::new(), HashMap::new());
        let mut position_of = |runs, entry: &'_ Entry| {
            let Runs { timing, after, until } = runs;
            let key =
                (entry.context.service, entry.context.text.to_owned(), timing.zone.name(), after, until);
            let position = *positions.entry(key).or_insert(distinct.len());
            distinct.extend((position == distinct.len()).then_some((runs, 0)));
            distinct[position].1 += 1;
            position
        };
        let owners: Vec<Result<usize, String>> =
            entries.iter().map(|entry| Ok(position_of(entry.runs(period)?, entry))).collect();

        let first_minute = period.start() / 60;
        let empty = || Load { first_minute, steps: vec![0; (period.end() / 60 - first_minute + 1) as usize] };
        let share = distinct.len().div_ceil(rayon::current_num_threads()).max(1);
        let count_share = |share: &[(Runs, i32)]| {
            let mut load = empty();
            (share.iter().map(|(runs, jobs)| load.track(*runs, *jobs, columns)).collect::<Vec<_>>(), load)
        };
        let (mut tracks, mut load) = (Vec::new(), empty());
        for (some, part) in distinct.par_chunks(share).map(count_share).collect::<Vec<_>>() {
            tracks.extend(some);
            load.steps.iter_mut().zip(part.steps).for_each(|(sum, step)| *sum += step);
        }
        Self { tracks: owners.into_iter().map(|owner| Ok(tracks[owner?].clone())).collect(), load }
    }

    /// The minutes in which the most jobs start, if that is more than one: how many, and the Unix time.
    pub fn busiest(&self, most: usize) -> Vec<(u32, i64)> {
        let mut jobs = self.load.steps.clone();
        let week = (WEEK / 60) as usize;
        (week..jobs.len()).for_each(|minute| jobs[minute] += jobs[minute - week]);
        let minutes = (self.load.first_minute..).zip(jobs).filter(|(_, jobs)| *jobs > 1);
        let mut busiest: Vec<(u32, i64)> = minutes.map(|(minute, jobs)| (jobs as u32, minute * 60)).collect();
        busiest.sort_by_key(|(jobs, instant)| (std::cmp::Reverse(*jobs), *instant));
        busiest.truncate(most);
        busiest
    }
}
