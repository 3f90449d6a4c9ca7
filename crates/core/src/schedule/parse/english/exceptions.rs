//! Days and times that are left out.

use super::Parser;
use super::clause::Clause;
use super::lexer::Token::{End, Number, Word};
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
        if is_open && goes_on || changes_earlier_part {
            return Err(self.error(self.span_from(first), "it is unclear how far `{}` reaches").help(
                "put it last, and separate parts with `;`, as in `hourly except on Sundays; Sundays at noon`",
            ));
        }
        Ok(Some(()))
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
        let outer = (std::mem::take(&mut self.clause), self.dates.take(), self.joined);
        let is_found = self.attempt(Self::month_and_dates)?.is_some()
            || self.attempt(Self::day_term)?.is_some() | self.attempt(Self::scope)?.is_some();
        self.close_days(None)?;
        let Clause { days, only_months, .. } = std::mem::replace(&mut self.clause, outer.0);
        (self.dates, self.joined) = (outer.1, outer.2);
        let days = days.or(only_months.map(|months| Days::new(Term::EVERY_DAY, months))).filter(|_| is_found);
        Ok(days.map(|days| self.clause.excepted = self.clause.excepted.union(&days)))
    }
}
