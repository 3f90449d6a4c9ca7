//! The part of a sentence that gives the times of day.

use super::Writer;
use crate::schedule::parse::CronField::{Hour, Minute};
use crate::schedule::{MINUTES_A_DAY, Stride, Times, bits};

/// Up to this many times are listed even if they are evenly spaced.
const SHORT_LIST: u32 = 4;
const LONG_LIST: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// "at 09:00 and 17:00"
    List,
    /// "every 5 minutes, starting on the hour", which needs no "every day".
    AroundTheClock,
    Ranges,
}

impl Writer {
    /// On a daily schedule, a range may be written across midnight.
    pub(super) fn times(&mut self, times: &Times, is_daily: bool) -> Shape {
        let count = times.count();
        if count <= SHORT_LIST {
            self.time_list(times.iter());
            return Shape::List;
        }
        let shared_minutes = times.shared_minutes();
        if let (Times::ALL_HOURS, Some(minutes)) = (times.hours(), shared_minutes) {
            self.around_the_clock(minutes);
            return Shape::AroundTheClock;
        }
        let (strides, singles) = split_into_strides(times, is_daily);
        match (&strides[..], shared_minutes) {
            ([stride], _) if singles.is_empty() && stride.fills_day() => {
                self.marked(Hour, |out| out.every(stride.step));
                self.put(", starting at ");
                self.clock(stride.first);
                return Shape::AroundTheClock;
            }
            _ if singles.is_empty()
                && strides.len() <= 3
                && strides.iter().all(|stride| stride.step == strides[0].step) =>
            {
                self.strides(&strides);
            }
            _ if count <= LONG_LIST => {
                self.time_list(times.iter());
                return Shape::List;
            }
            (_, Some(minutes)) if minutes.count_ones() > 1 => self.minutes_within_hours(times, minutes),
            _ => {
                self.strides(&strides);
                if !singles.is_empty() {
                    self.put(if strides.is_empty() { "" } else { " and " });
                    self.time_list(singles.into_iter());
                }
            }
        }
        Shape::Ranges
    }

    fn time_list(&mut self, times: impl Iterator<Item = u32>) {
        self.put("at ");
        self.list(times, "and", Self::clock);
    }

    fn around_the_clock(&mut self, minutes: u64) {
        let first = minutes.trailing_zeros();
        match even_step(minutes) {
            Some(1) => self.marked(Minute, |out| out.every(1)),
            Some(60) => {
                self.marked(Hour, |out| out.every(60));
                self.put(if first == 0 { ", " } else { " at " });
                self.start_in_hour(first);
            }
            Some(step) => {
                self.marked(Minute, |out| out.every(step));
                self.put(if first == 0 { ", starting " } else { ", starting at " });
                self.start_in_hour(first);
            }
            None => {
                self.minute_marks(minutes);
                self.of_every_hour();
            }
        }
    }

    fn start_in_hour(&mut self, minute: u32) {
        self.marked(
            Minute,
            |out| if minute == 0 { out.put("on the hour") } else { out.past_the_hour(minute) },
        );
    }

    fn of_every_hour(&mut self) {
        self.put(" of ");
        self.marked(Hour, |out| out.every(60));
    }

    fn minutes_within_hours(&mut self, times: &Times, minutes: u64) {
        match (bits::stretches(times.hours()).count(), times.ends()) {
            (1, Some((first, last))) => {
                self.minute_marks(minutes);
                self.of_every_hour();
                self.range(first, last);
            }
            _ => {
                match even_step(minutes) {
                    Some(step) if minutes & 1 == 1 => self.marked(Minute, |out| out.every(step)),
                    _ => self.minute_marks(minutes),
                }
                self.put(" during hours ");
                self.marked(Hour, |out| out.ranges(times.hours().into(), |out, hour| out.two_digits(hour)));
            }
        }
    }

    fn minute_marks(&mut self, minutes: u64) {
        match bits::progression(minutes) {
            Some((first, last, step)) if minutes.count_ones() > SHORT_LIST => self.marked(Minute, |out| {
                out.every(step);
                out.put(" from ");
                out.past_the_hour(first);
                out.put(" to ");
                out.past_the_hour(last);
            }),
            _ => {
                self.put("at ");
                self.marked(Minute, |out| out.ranges(minutes, |out, minute| out.past_the_hour(minute)));
            }
        }
    }

    fn past_the_hour(&mut self, minute: u32) {
        self.put(":");
        self.two_digits(minute);
    }

    fn strides(&mut self, strides: &[Stride]) {
        for (index, stride) in strides.iter().enumerate() {
            self.put(if index == 0 { "" } else { " and" });
            if index == 0 || strides[index - 1].step != stride.step {
                self.put(if index == 0 { "" } else { " " });
                self.marked(if stride.step < 60 { Minute } else { Hour }, |out| out.every(stride.step));
            }
            self.range(stride.first, stride.last());
        }
    }

    fn range(&mut self, first: u32, last: u32) {
        self.put(" from ");
        self.clock(first);
        self.put(" to ");
        self.clock(last);
    }
}

/// The step of minutes that are evenly spaced across the turn of the hour too.
fn even_step(minutes: u64) -> Option<u32> {
    let step = bits::progression(minutes).map_or(60, |(.., step)| step);
    (step * minutes.count_ones() == 60).then_some(step)
}

/// The stretches of three or more evenly spaced times, and the times left over.
fn split_into_strides(times: &Times, may_wrap: bool) -> (Vec<Stride>, Vec<u32>) {
    if let Some(stride) = times.as_stride() {
        return (vec![stride], Vec::new());
    }
    let mut list: Vec<u32> = times.iter().collect();
    // Begin after the longest pause, so that a night's runs stay together.
    let overnight = list[0] + MINUTES_A_DAY - list[list.len() - 1];
    let gap_before = |index: &usize| list[*index] - list[index - 1];
    if may_wrap
        && overnight == gap_before(&1).min(gap_before(&(list.len() - 1)))
        && let Some(longest) = (1..list.len()).max_by_key(gap_before)
// "From 11:00 to 10:00" could be on either clock.
&& (list[longest - 1] < 10 * 60 || list[longest] >= 13 * 60)
    {
        list[..longest].iter_mut().for_each(|time| *time += MINUTES_A_DAY);
        list.rotate_left(longest);
    }
    let (mut strides, mut singles) = (Vec::new(), Vec::new());
    let mut rest = &list[..];
    while let [first, others @ ..] = rest {
        let step = others.first().map_or(0, |second| second - first);
        let count = 1 + rest.windows(2).take_while(|pair| pair[1] - pair[0] == step).count();
        if count >= 3 {
            strides.push(Stride { first: *first, step, count: count as u32 });
            rest = &rest[count..];
        } else {
            singles.push(*first);
            rest = others;
        }
    }
    (strides, singles)
}
