//! Runs that repeat within a day, and the times that they fall on.

use crate::schedule::parse::{ParseError, Result};
use crate::schedule::{MINUTES_A_DAY, Span, bits, clock, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Creation,
    Midnight,
    WindowStart,
    PastTheHour(u32),
    Time(u32),
}

#[derive(Default)]
pub(super) struct Repeat {
    pub step: Option<u32>,
    /// "Hourly" is cron's macro, where "every hour" is Google's interval.
    pub follows_clock: bool,
    pub anchor: Option<Anchor>,
    pub minutes: u64,
    pub hours: u32,
    pub ranges: Vec<(u32, u32)>,
    pub span: Span,
}

impl Repeat {
    /// Minutes after midnight on the wall clock; those past 24 hours are on the next day.
    pub(super) fn times(&self, assumptions: &mut Vec<String>) -> Result<Vec<u32>> {
        let error = |message: &str, help: &str| Err(ParseError::new(self.span.clone(), message).help(help));
        let Some(step) = self
            .step
            .or((self.minutes != 0 || matches!(self.anchor, Some(Anchor::PastTheHour(_)))).then_some(60))
        else {
            return error(
                "this does not say how often to run",
                "add an interval, as in `every 15 minutes between 9am and 5pm`",
            );
        };
        if self.minutes != 0 && step % 60 != 0 {
            return error(
                "minutes past the hour go with an interval of whole hours",
                "write `every hour at :15`",
            );
        }
        let first = match (self.anchor, self.ranges.is_empty()) {
            (None, _) => 0,
            (Some(Anchor::PastTheHour(first)), true) if step % 60 == 0 || 60 % step == 0 => first,
            (Some(Anchor::PastTheHour(0)), false)
                if self.minutes != 0 || self.ranges.iter().all(|(start, _)| start % 60 == 0) =>
            {
                0
            }
            (Some(Anchor::Time(first)), true) => first,
            _ => {
                return error(
                    "this interval cannot be counted in that way",
                    "give it a range, as in `every 45 minutes between 00:00 and 23:59`",
                );
            }
        };
        let mut ranges = self.ranges.clone();
        if ranges.is_empty() {
            let cycle = if self.hours == 0 { MINUTES_A_DAY } else { 60 };
            if cycle % step != 0 {
                let message = format!(
                    "{} does not divide {}, so the interval needs a start and an end",
                    words::minutes(step),
                    words::minutes(cycle)
                );
                return error(&message, "give it a range, as in `between 00:00 and 23:59`");
            }
            if first >= step {
                let help = format!(
                    "write `starting at {}` to go round the clock, or `between {} and 23:59`",
                    clock(first % step),
                    clock(first)
                );
                return error("it is unclear whether this stops at midnight", &help);
            }
            if step > 60 && !matches!(self.anchor, Some(Anchor::Time(_))) || step > 1 && self.is_unanchored()
            {
                assumptions.push("no start was given, so the interval is counted from 00:00".into());
            }
            ranges.push((first, MINUTES_A_DAY - 1));
        }
        let mut times = Vec::new();
        for (start, end) in ranges {
            let end = if end < start { end + MINUTES_A_DAY } else { end };
            if self.minutes == 0 {
                times.extend((start..=end).step_by(step as usize));
            } else {
                let hours = (start / 60 * 60..=end).step_by(step as usize);
                let marked =
                    hours.flat_map(|hour| bits::members(self.minutes).map(move |minute| hour + minute));
                times.extend(marked.filter(|time| (start..=end).contains(time)));
            }
        }
        times.retain(|time| self.hours == 0 || self.hours >> (time / 60 % 24) & 1 == 1);
        if times.is_empty() { error("no run falls within this range", "widen the range") } else { Ok(times) }
    }

    fn is_unanchored(&self) -> bool {
        self.anchor.is_none() && !self.follows_clock && self.minutes == 0 && self.hours == 0
    }
}
