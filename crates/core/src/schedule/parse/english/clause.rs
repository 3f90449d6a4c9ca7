//! What the phrases of one clause said, and the schedule that follows from it.

use crate::schedule::parse::{ParseError, Result, WrittenDates};
use crate::schedule::{
    ALL_MONTHS, ALL_WEEKDAYS, Calendar, Days, MINUTES_A_DAY, Schedule, Span, Term, Times, Window, bits,
    clock, words,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Times,
    Days,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Frequency {
    Daily,
    Weekly,
    Months(u16),
    Yearly,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Creation,
    Midnight,
    WindowStart,
    PastTheHour(u32),
    Time(u32),
}

/// Runs that repeat within a day.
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

/// One set of times on one set of days.
#[derive(Default)]
pub(super) struct Clause {
    pub span: Span,
    /// What the latest phrase was about.
    pub topic: Option<Topic>,
    pub times: Times,
    pub repeats: Vec<Repeat>,
    pub window: Option<Window>,
    /// "Every 2 weeks", as minutes, the unit and its place.
    pub whole_days: Option<(u32, &'static str, Span)>,
    pub frequency: Option<Frequency>,
    /// Day terms that may yet be given months.
    pub pending: Vec<Term>,
    pub pending_dates: Option<WrittenDates>,
    pub days: Option<Days>,
    pub last_months: Option<u16>,
    pub only_months: Option<u16>,
    pub excepted: Days,
}

pub(super) fn assemble(clauses: &[Clause], assumptions: &mut Vec<String>) -> Result<Schedule> {
    if let [only] = clauses
        && let Some(schedule) = only.as_interval()?
    {
        return Ok(schedule);
    }
    let mut calendars = Vec::new();
    for clause in clauses {
        if clauses.len() > 1 && !clause.is_complete() {
            return Err(ParseError::new(
                clause.span.clone(),
                "each part of a schedule needs its own times and days",
            )
            .help("write it as in `Mondays at 9am and Fridays at 5pm`"));
        }
        calendars.extend(clause.calendars(assumptions)?);
    }
    Ok(Schedule::from_calendars(calendars))
}

impl Clause {
    pub(super) fn starting_at(start: usize) -> Self {
        Self { span: start..start, ..Self::default() }
    }

    fn has_times(&self) -> bool {
        !self.times.is_empty() || !self.repeats.is_empty()
    }

    fn names_days(&self) -> bool {
        !self.pending.is_empty() || self.days.is_some()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.has_times() && (self.names_days() || self.frequency.is_some())
    }

    pub(super) fn allowed_months(&self) -> u16 {
        let by_frequency = match self.frequency {
            Some(Frequency::Months(months)) => months,
            _ => ALL_MONTHS,
        };
        by_frequency & self.only_months.unwrap_or(ALL_MONTHS)
    }

    /// The weekdays that the clause allows, if it limits the days in no other way.
    fn only_weekdays(&self) -> Option<u8> {
        let days = self.days.clone().unwrap_or_else(Days::all).without(&self.excepted);
        let weekdays = days.rules().first()?.weekdays;
        let is_plain = self.only_months.is_none() && matches!(self.frequency, None | Some(Frequency::Daily));
        (is_plain && days == Days::new(Term::weekdays(weekdays), ALL_MONTHS)).then_some(weekdays)
    }

    /// The forms that step in elapsed time.
    fn as_interval(&self) -> Result<Option<Schedule>> {
        let weekdays = self.only_weekdays();
        let is_daily = weekdays == Some(ALL_WEEKDAYS);
        let is_counted_from_creation =
            |repeat: &Repeat| repeat.step.is_none() && repeat.anchor == Some(Anchor::Creation);
        if let Some((minutes, ..)) = self.whole_days {
            let stands_alone =
                is_daily && self.times.is_empty() && self.repeats.iter().all(is_counted_from_creation);
            return Ok(stands_alone.then(|| Schedule::interval(minutes, ALL_WEEKDAYS)));
        }
        if let Some(window) = self.window
            && is_daily
            && self.repeats.is_empty()
            && self.times.count() == 1
        {
            return Ok(Some(Schedule::Window(window)));
        }
        let [Repeat { step: Some(step), follows_clock: false, anchor, minutes: 0, hours: 0, ranges, .. }] =
            &self.repeats[..]
        else {
            return Ok(None);
        };
        Ok(match (anchor, &ranges[..]) {
            _ if !self.times.is_empty() => None,
            (None | Some(Anchor::Creation), []) => {
                weekdays.map(|weekdays| Schedule::interval(*step, weekdays))
            }
            (Some(Anchor::Midnight), []) if is_daily => Some(Schedule::Window(Window::synchronized(*step))),
            (Some(Anchor::WindowStart), &[(start, end)]) if is_daily => {
                Some(Schedule::Window(Window { step: *step, start, end }))
            }
            _ => None,
        })
    }

    fn calendars(&self, assumptions: &mut Vec<String>) -> Result<Vec<Calendar>> {
        if self.window.is_some() {
            return Err(ParseError::new(
                self.span.clone(),
                "a window has one start time, and runs every day",
            ));
        }
        let days = self.chosen_days(assumptions)?;
        let (mut times, mut next_morning) = (self.times.clone(), Times::default());
        for repeat in &self.repeats {
            if !self.times.is_empty() && repeat.ranges.is_empty() && repeat.hours == 0 && repeat.minutes == 0
            {
                return Err(ParseError::new(
                    repeat.span.clone(),
                    "an interval with a time of day has no single reading",
                )
                .help("give it a range, as in `every 2 hours between 9am and 5pm`"));
            }
            for time in repeat.times(assumptions)? {
                if time < MINUTES_A_DAY { &mut times } else { &mut next_morning }
                    .insert(time % MINUTES_A_DAY);
            }
        }
        if !self.has_times() {
            times.insert(0);
            assumptions.push("no time was given, so it runs at 00:00".into());
        }
        let mut calendars = vec![Calendar { times, days: days.clone() }];
        if !next_morning.is_empty() {
            let (next_days, exact) = days.shifted(1);
            if !exact {
                return Err(ParseError::new(
                    self.span.clone(),
                    "the night after 28 February ends on another date in leap years",
                )
                .help("end the range before midnight"));
            }
            if !days.is_all() {
                assumptions.push(
                    "the range passes midnight, so it starts on the days given and ends on the next".into(),
                );
            }
            calendars.push(Calendar { times: next_morning, days: next_days });
        }
        Ok(calendars)
    }

    fn chosen_days(&self, assumptions: &mut Vec<String>) -> Result<Days> {
        let frequency = match &self.whole_days {
            None => self.frequency,
            Some((MINUTES_A_DAY, "day", _)) => Some(Frequency::Daily),
            Some((10_080, "week", _)) => Some(Frequency::Weekly),
            Some((_, _, span)) => {
                let reason = "an interval of days or weeks is counted from the job's creation, so with a time or a weekday it has no equivalent";
                return Err(ParseError::new(span.clone(), reason)
                    .help("name the days (`on the 1st and 15th`, `on Mondays`), or run daily and have the job skip the others"));
            }
        };
        let unclear = |message: &str| Err(ParseError::new(self.span.clone(), message));
        let names_months = self.last_months.is_some() || self.only_months.is_some();
        let mut months = self.allowed_months();
        if frequency == Some(Frequency::Yearly) && !names_months {
            months = 1;
            assumptions.push("no month was given, so it runs in January".into());
        }
        let mut assume = |pattern: Term, day: &str| {
            assumptions.push(format!("no day was given, so it runs {day}"));
            Days::new(pattern, ALL_MONTHS)
        };
        let days = match (&self.days, frequency) {
            (Some(days), Some(Frequency::Months(_) | Frequency::Yearly))
                if days.rules().iter().any(|rule| rule.weekdays != 0) =>
            {
                return unclear("a weekday comes several times a month; say which, as in `the first Monday`");
            }
            (Some(days), Some(Frequency::Weekly)) if days.rules().iter().any(|rule| rule.weekdays == 0) => {
                return unclear("a weekly schedule names weekdays, not dates");
            }
            (Some(days), _) => days.clone(),
            (None, Some(Frequency::Weekly)) => assume(Term::weekdays(1), "on Sundays"),
            (None, Some(Frequency::Months(_) | Frequency::Yearly)) => assume(Term::dates(1), "on the 1st"),
            (None, None) if !self.has_times() => {
                return unclear("expected a time or a day, as in `on the 1st at 09:00`");
            }
            (None, None) if self.repeats.is_empty() => assume(Term::EVERY_DAY, "every day"),
            (None, _) => Days::all(),
        };
        Ok(days.intersection(&Days::new(Term::EVERY_DAY, months)).without(&self.excepted))
    }
}

impl Repeat {
    /// Minutes after midnight on the wall clock; those past 24 hours are on the next day.
    fn times(&self, assumptions: &mut Vec<String>) -> Result<Vec<u32>> {
        let error = |message: &str, help: &str| Err(ParseError::new(self.span.clone(), message).help(help));
        let Some(step) = self.step.or((self.minutes != 0).then_some(60)) else {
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
