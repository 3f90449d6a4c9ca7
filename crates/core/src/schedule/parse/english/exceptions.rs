//! Days and times that are left out.

use super::Parser;
use super::clause::Clause;
use super::lexer::Token::{End, Month, Number, Ordinal, Weekday, Word};
use crate::schedule::parse::Result;
use crate::schedule::{Days, MINUTES_A_DAY, Term, clock};

impl Parser<'_> {
    /// "except Sundays", "but not in December", "except 2027-12-27", "except between 1am and 3am".
    pub(super) fn exception(&mut self) -> Result<Option<()>> {
        let first = self.at;
        if !self.eat("except") {
            return Ok(None);
        }
        let is_of_times = self.attempt(Self::excepted_times)?.is_some();
        if !is_of_times && self.list(Self::excepted_days)?.is_empty() {
            return Err(self.expected("days, months, a date or a range of times"));
        }
        // In "hourly except on Sundays from 1am to 3am", the range could belong to either.
        let is_open = if is_of_times {
            self.clause.names_days() || self.peek() == Word("on")
        } else {
            self.clause.has_times()
        };
        let goes_on = !matches!(self.peek(), End | Word("," | ";" | "." | "and" | "starting"));
        let changes_earlier_part = self.finished[self.part_start..].iter().any(|earlier| {
            is_of_times
                || !earlier
                    .days
                    .clone()
                    .unwrap_or_else(Days::all)
                    .intersection(&self.clause.excepted)
                    .is_empty()
        });
        let help = match (is_open && goes_on, changes_earlier_part) {
            (true, _) => {
                "an exception is of days or of times; for both, give those days a part of their own, as in `hourly except on Sundays; Sundays at noon`"
            }
            (_, true) => {
                "put `;` before it if it is about every part, or between the parts if it is about the last"
            }
            _ => return Ok(Some(())),
        };
        Err(self.error(self.span_from(first), "it is unclear how far `{}` reaches").help(help))
    }

    /// An exception that stands alone after `;` is about all the parts before it.
    pub(super) fn spread_exception(&mut self) {
        let count = self.finished.len();
        let is_alone = |last: &mut Clause| {
            count > 1
                && !last.has_times()
                && !last.names_days()
                && last.frequency.is_none()
                && last.only_months.is_none()
        };
        let Some(last) = self.finished.pop_if(is_alone) else { return };
        for clause in &mut self.finished {
            clause.excepted = clause.excepted.union(&last.excepted);
            clause.excepted_times = clause.excepted_times.union(&last.excepted_times);
        }
    }

    /// After "every Friday", "the last" could be a Friday or a date.
    fn check_place_has_noun(&self, first: usize, outer: &Clause) -> Result<()> {
        let tokens = || self.tokens[first..self.at].iter().map(|(token, _)| *token);
        let is_named = tokens().any(|token| {
            matches!(token, Word("day" | "business" | "weekday" | "weekend") | Weekday(_) | Month(_))
        });
        let written = &self.text[self.span_from(first)];
        let is_date = written.contains(|c: char| c.is_ascii_digit())
            && tokens().any(|token| token == Word("of"))
            || tokens().any(|token| matches!(token, Ordinal(6..)));
        if is_named
            || is_date
            || !outer.pending.iter().any(|term| term.is_weekly() && *term != Term::EVERY_DAY)
        {
            return Ok(());
        }
        Err(self
            .error(self.span_from(first), "`{}` could be a date, or one of the weekdays before it")
            .help("say which, as in `except the last day` or `except the last Friday`"))
    }

    fn excepted_times(&mut self) -> Result<Option<()>> {
        if let Some((start, end)) = self.attempt(Self::range_of_times)? {
            let length = (end + MINUTES_A_DAY - start) % MINUTES_A_DAY;
            (start..=start + length).for_each(|time| self.clause.excepted_times.insert(time % MINUTES_A_DAY));
            self.assumptions.push(format!("{} and {} themselves are left out too", clock(start), clock(end)));
            return Ok(Some(()));
        }
        let times = self.listed_times()?;
        times.iter().for_each(|time| self.clause.excepted_times.insert(time.minute));
        let is_found = !times.is_empty();
        self.note_times(times, false);
        Ok(is_found.then_some(()))
    }

    /// One date, or one phrase about days, which is read as a clause of its own.
    fn excepted_days(&mut self) -> Result<Option<()>> {
        if let Some(date) = self.attempt(Self::full_date)? {
            self.refinement.skipped.push(date);
            return Ok(Some(()));
        }
        if matches!((self.peek(), self.peek_at(1)), (Word("in" | "every"), Number(_))) {
            return Ok(None);
        }
        let first = self.at;
        let outer = (std::mem::take(&mut self.clause), self.dates.take(), self.joined);
        let is_found = self.attempt(Self::month_and_dates)?.is_some()
            || self.attempt(Self::day_term)?.is_some() | self.attempt(Self::scope)?.is_some();
        if is_found {
            self.check_place_has_noun(first, &outer.0)?;
        }
        self.close_days(None)?;
        let Clause { days, only_months, .. } = std::mem::replace(&mut self.clause, outer.0);
        (self.dates, self.joined) = (outer.1, outer.2);
        let days = days.or(only_months.map(|months| Days::new(Term::EVERY_DAY, months))).filter(|_| is_found);
        Ok(days.map(|days| self.clause.excepted = self.clause.excepted.union(&days)))
    }
}
