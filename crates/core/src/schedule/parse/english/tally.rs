//! "Twice a day" names no times. It is checked against those that the rest of the text names.

use chrono::NaiveDate;

use super::Parser;
use super::clause::Frequency;
use super::lexer::Token::{Number, Word};
use crate::schedule::parse::{ParseError, Result};
use crate::schedule::{Calendar, Month, Span};

pub(super) struct Tally {
    count: u32,
    /// `None` for an hour.
    within: Option<Frequency>,
    span: Span,
}

impl Parser<'_> {
    /// "3 times a week", "twice daily"
    pub(super) fn tally(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let (Number(count), Word("times")) = (self.peek(), self.peek_at(1)) else { return Ok(None) };
        self.at += 2;
        let is_announced = self.eat("a") || self.eat("every");
        let within = self.take(|token| Frequency::named(token, is_announced));
        if within.is_none() && !self.eat(if is_announced { "hour" } else { "hourly" }) {
            return Err(self.expected("`a day`, `a week` or `a month`"));
        }
        self.tally = Some(Tally { count, within, span: self.span_from(first) });
        self.clause.frequency = within.or(self.clause.frequency).filter(|_| within == Some(Frequency::Daily));
        Ok(Some(()))
    }
}

impl Tally {
    /// `calendars` is empty if the rest of the text is no whole schedule.
    pub(super) fn check(&self, calendars: &[Calendar], text: &str) -> Result<()> {
        let runs_in = |days: usize| {
            let year = NaiveDate::default().iter_days().take(days);
            let of_part = |part| {
                year.clone().filter(|day| Month::has_run_on(*day, std::slice::from_ref(part))).count() as u32
                    * Calendar::times(part).count()
            };
            calendars.iter().map(of_part).sum::<u32>()
        };
        let is_each = |count: fn(&Calendar) -> Option<u32>| {
            !calendars.is_empty() && calendars.iter().all(|part| count(part) == Some(self.count))
        };
        let makes = |runs: u32, periods: u32| self.count.checked_mul(periods) == Some(runs);
        let (is_met, example) = match self.within {
            None => (
                is_each(|part| Some(part.times.shared_minutes()?.count_ones())),
                "the minutes, as in `at :00 and :30`",
            ),
            Some(Frequency::Daily) => {
                (is_each(|part| Some(part.times.count())), "the times, as in `at 09:00 and 17:00`")
            }
            Some(Frequency::Weekly) => (makes(runs_in(364), 52), "the days, as in `on Monday and Thursday`"),
            Some(Frequency::Monthly) => (makes(runs_in(365), 12), "the dates, as in `on the 1st and 15th`"),
            Some(Frequency::Quarterly) => {
                (makes(runs_in(365), 4), "the dates, as in `on the first and last day of the quarter`")
            }
            Some(Frequency::Yearly) => (makes(runs_in(365), 1), "the dates, as in `on January 1 and July 1`"),
        };
        let problem = if calendars.is_empty() {
            "does not say when"
        } else {
            "is not how often the rest of the schedule runs"
        };
        let error = ParseError::new(self.span.clone(), format!("`{}` {problem}", &text[self.span.clone()]));
        if is_met { Ok(()) } else { Err(error.help(format!("name {example}"))) }
    }
}
