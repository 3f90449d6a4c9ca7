//! What the phrases of one clause said, and the schedule that follows from it.

use super::half_day::PartOfDay;
use super::lexer::Token;
use super::repeat::{Anchor, Repeat};
use crate::schedule::parse::{ParseError, Result, WrittenDates};
use crate::schedule::{
    ALL_MONTHS, ALL_WEEKDAYS, Calendar, Days, MINUTES_A_DAY, QUARTER_STARTS, Schedule, Span, Term, Times,
    Window,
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
    Monthly,
    Quarterly,
    Yearly,
}

impl Frequency {
    /// By its noun after a word such as "every", or else by its adverb.
    pub(super) fn named(token: Token, is_announced: bool) -> Option<Self> {
        let names = [
            (Self::Daily, "daily", "day"),
            (Self::Weekly, "weekly", "week"),
            (Self::Monthly, "monthly", "month"),
            (Self::Quarterly, "quarterly", "quarter"),
            (Self::Yearly, "yearly", "year"),
        ];
        let found = names
            .into_iter()
            .find(|(_, adverb, noun)| token == Token::Word(if is_announced { noun } else { adverb }));
        found.map(|(frequency, ..)| frequency)
    }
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
    /// The part of the day that its times are in, with where that was said.
    pub part: Option<(PartOfDay, Span)>,
    pub frequency: Option<Frequency>,
    /// Day terms that may yet be given months.
    pub pending: Vec<Term>,
    pub pending_dates: Option<WrittenDates>,
    pub days: Option<Days>,
    pub last_months: Option<u16>,
    pub only_months: Option<u16>,
    pub excepted: Days,
    pub excepted_times: Times,
}

pub(super) fn assemble(clauses: &[Clause], assumptions: &mut Vec<String>) -> Result<Schedule> {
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

    pub(super) fn has_times(&self) -> bool {
        !self.times.is_empty() || !self.repeats.is_empty()
    }

    pub(super) fn names_days(&self) -> bool {
        !self.pending.is_empty() || self.days.is_some()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.has_times() && (self.names_days() || self.frequency.is_some())
    }

    /// The weekdays that the clause allows, if it limits the days in no other way.
    fn only_weekdays(&self) -> Option<u8> {
        let days = self.days.clone().unwrap_or_else(Days::all).without(&self.excepted);
        let weekdays = days.rules().first()?.weekdays;
        let is_plain = self.only_months.is_none() && matches!(self.frequency, None | Some(Frequency::Daily));
        (is_plain && days == Days::new(Term::weekdays(weekdays), ALL_MONTHS)).then_some(weekdays)
    }

    /// Whether it adds nothing to an interval of days or weeks.
    pub(super) fn is_bare(&self) -> bool {
        let is_counted_from_creation =
            |repeat: &Repeat| repeat.step.is_none() && repeat.anchor == Some(Anchor::Creation);
        self.only_weekdays() == Some(ALL_WEEKDAYS)
            && self.times.is_empty()
            && self.part.is_none()
            && self.repeats.iter().all(is_counted_from_creation)
    }

    /// The forms that step in elapsed time.
    pub(super) fn as_interval(&self) -> Option<Schedule> {
        let weekdays = self.only_weekdays().filter(|_| self.excepted_times.is_empty());
        let is_daily = weekdays == Some(ALL_WEEKDAYS);
        if let Some(window) = self.window
            && is_daily
            && self.repeats.is_empty()
            && self.times.count() == 1
        {
            return Some(Schedule::Window(window));
        }
        let [Repeat { step: Some(step), follows_clock: false, anchor, minutes: 0, hours: 0, ranges, .. }] =
            &self.repeats[..]
        else {
            return None;
        };
        match (anchor, &ranges[..]) {
            _ if !self.times.is_empty() => None,
            (None | Some(Anchor::Creation), []) => {
                weekdays.map(|weekdays| Schedule::interval(*step, weekdays))
            }
            (Some(Anchor::Midnight), []) if is_daily => Some(Schedule::Window(Window::synchronized(*step))),
            (Some(Anchor::WindowStart), &[(start, end)]) if is_daily => {
                Some(Schedule::Window(Window { step: *step, start, end }))
            }
            _ => None,
        }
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
        let (times, next_morning) =
            (times.without(&self.excepted_times), next_morning.without(&self.excepted_times));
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
        let frequency = self.frequency;
        let unclear = |message: &str| Err(ParseError::new(self.span.clone(), message));
        let months = match (self.only_months, frequency) {
            (Some(months), _) => months,
            (None, Some(Frequency::Quarterly)) if self.days.is_none() => QUARTER_STARTS,
            (None, Some(Frequency::Yearly)) if self.days.is_none() => {
                assumptions.push("no month was given, so it runs in January".into());
                1
            }
            _ => ALL_MONTHS,
        };
        let mut assume = |pattern: Term, day: &str| {
            assumptions.push(format!("no day was given, so it runs {day}"));
            Days::new(pattern, ALL_MONTHS)
        };
        let days = match (&self.days, frequency) {
            (Some(days), Some(Frequency::Monthly | Frequency::Quarterly | Frequency::Yearly))
                if days.rules().iter().any(|rule| rule.weekdays != 0) =>
            {
                return unclear("a weekday comes several times a month; say which, as in `the first Monday`");
            }
            (Some(days), Some(Frequency::Weekly)) if days.rules().iter().any(|rule| rule.weekdays == 0) => {
                return unclear("a weekly schedule names weekdays, not dates");
            }
            (Some(days), _) => days.clone(),
            (None, Some(Frequency::Weekly)) => assume(Term::weekdays(1), "on Sundays"),
            (None, Some(Frequency::Monthly | Frequency::Quarterly | Frequency::Yearly)) => {
                assume(Term::dates(1), "on the 1st")
            }
            (None, None) if !self.has_times() => {
                return unclear("expected a time or a day, as in `on the 1st at 09:00`");
            }
            (None, None) if self.repeats.is_empty() && self.excepted.is_empty() => {
                assume(Term::EVERY_DAY, "every day")
            }
            (None, _) => Days::all(),
        };
        Ok(days.intersection(&Days::new(Term::EVERY_DAY, months)).without(&self.excepted))
    }
}
