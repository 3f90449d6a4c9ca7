//! Phrases that say on which days.

use super::Parser;
use super::clause::{Frequency, Topic};
use super::lexer::Token::{Month, Number, Ordinal, Weekday, Word};
use crate::schedule::parse::{
    LAST_DAY_WORKAROUND, LAST_WEEKDAY_WORKAROUND, NEAREST_WEEKDAY_WORKAROUND, ParseError, Result,
    WrittenDates,
};
use crate::schedule::{ALL_MONTHS, ALL_WEEKDAYS, Count, Days, QUARTER_STARTS, Term};

const MONDAY_TO_FRIDAY: u64 = 0b011_1110;
const WEEKEND: u64 = 0b100_0001;
const ODD_DATES: u32 = 0x5555_5555;

impl Parser<'_> {
    /// Reads one phrase, or nothing if the next is not about days.
    pub(super) fn day_phrase(&mut self) -> Result<bool> {
        for read in [Self::exception, Self::frequency, Self::month_and_dates, Self::scope, Self::day_term] {
            if self.attempt(read)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// "except Sundays", "except in December".
    fn exception(&mut self) -> Result<Option<()>> {
        if !self.eat("except") {
            return Ok(None);
        }
        let _ = self.eat("on") || self.eat("in");
        let excepted = match (self.weekdays()?, self.months()?) {
            (0, 0) => return Err(self.expected("weekdays or months")),
            (0, months) => Days::new(Term::EVERY_DAY, months),
            (weekdays, _) => {
                let months = if self.eat("in") { self.months()? } else { ALL_MONTHS };
                Days::new(Term::weekdays(weekdays), months)
            }
        };
        self.clause.excepted = self.clause.excepted.union(&excepted);
        Ok(Some(()))
    }

    /// "daily", "every week", "once a month".
    fn frequency(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let is_announced = self.eat("every") || self.eat_all(&["once", "a"]);
        let frequency = self.take(|token| match (token, is_announced) {
            (Word("day"), true) | (Word("daily"), false) => Some(Frequency::Daily),
            (Word("week"), true) | (Word("weekly"), false) => Some(Frequency::Weekly),
            (Word("month"), true) | (Word("monthly"), false) => Some(Frequency::Months(ALL_MONTHS)),
            (Word("quarter"), true) | (Word("quarterly"), false) => Some(Frequency::Months(QUARTER_STARTS)),
            (Word("year"), true) | (Word("yearly"), false) => Some(Frequency::Yearly),
            _ => None,
        });
        match frequency {
            None => return Ok(None),
            // "Every day in March" is a term of its own, which may stand beside others.
            Some(Frequency::Daily)
                if matches!((self.peek(), self.peek_at(1)), (Word("in" | "of" | "from"), Month(_))) =>
            {
                self.add_term(Term::EVERY_DAY, first)?;
            }
            Some(frequency) => self.set_frequency(frequency, first)?,
        }
        Ok(Some(()))
    }

    pub(super) fn set_frequency(&mut self, frequency: Frequency, first: usize) -> Result<()> {
        self.turn_to(Topic::Days);
        match self.clause.frequency.replace(frequency) {
            Some(earlier) if earlier != frequency => {
                Err(self.error(self.span_from(first), "`{}` contradicts how often it was said to run"))
            }
            _ => Ok(()),
        }
    }

    /// "on January 1st and 15th"
    fn month_and_dates(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let _ = self.eat("on") || self.eat("every");
        let Some(month) = self.take(|token| if let Month(month) = token { Some(month) } else { None }) else {
            return Ok(None);
        };
        let dates = self.dates()?;
        if dates == 0 {
            return Ok(None);
        }
        self.close_days(None);
        self.add_dates(dates, ALL_WEEKDAYS, first)?;
        self.close_days(Some(1 << month));
        Ok(Some(()))
    }

    /// The months of the terms before it: "of the month", "in March and June", "of the quarter".
    fn scope(&mut self) -> Result<Option<()>> {
        let is_announced = self.eat("of") || self.eat("in") || self.eat("during");
        let _ = self.eat("from") || self.eat("the") || self.eat("every");
        let months = if !is_announced {
            self.months()?
        } else if self.eat("month") {
            self.eat_all(&["that", "has", "one"]);
            let is_limited = matches!(self.peek_at(1), Month(_)) && self.eat("from");
            if is_limited { self.months()? } else { ALL_MONTHS }
        } else if self.eat("quarter") {
            QUARTER_STARTS
        } else if self.eat("week") || self.eat("year") && self.clause.last_months.is_some() {
            return Ok(Some(()));
        } else if self.tokens[self.at - 1].0 == Word("year") {
            1
        } else if self.eat_all(&["those", "month"]) {
            self.clause.last_months.unwrap_or(0)
        } else if matches!(self.peek(), Ordinal(_)) {
            self.months_of_quarter()?
        } else {
            self.months()?
        };
        if months == 0 {
            return if is_announced {
                Err(self.expected("`the month`, `the quarter` or a month's name"))
            } else {
                Ok(None)
            };
        }
        if !self.clause.pending.is_empty() {
            self.close_days(Some(months));
        } else {
            self.clause.only_months = Some(self.clause.only_months.unwrap_or(0) | months);
        }
        self.clause.topic = Some(Topic::Days);
        Ok(Some(()))
    }

    fn months_of_quarter(&mut self) -> Result<u16> {
        let ordinals = self.mask(3, |parser| {
            Ok(parser.take(|token| if let Ordinal(nth @ 1..=3) = token { Some(nth - 1) } else { None }))
        })?;
        self.require(&["month", "of"])?;
        let _ = self.eat("the") || self.eat("every");
        self.require(&["quarter"])?;
        Ok(QUARTER_STARTS * ordinals as u16)
    }

    /// "on Mondays", "the first Monday", "the 1st and 15th", "Friday the 13th", "odd days".
    fn day_term(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let _ = self.eat("on") || self.eat("from");
        let _ = self.eat("every") || self.eat("the");
        if self.eat("last") {
            return Err(self.last_of_month(first));
        }
        if let Some(dates) = self.take(|token| match token {
            Word("odd") => Some(ODD_DATES),
            Word("even") => Some(!ODD_DATES & 0x7fff_ffff),
            _ => None,
        }) {
            let _ = self.eat_all(&["to", "numbered"]) || self.eat("numbered");
            self.require(&["day"])?;
            let weekdays = self.coinciding_weekdays()?;
            return self.add_term(Term::dates(dates).on(weekdays), first).map(Some);
        }
        let weekdays = self.weekdays()?;
        if weekdays != 0 {
            let dates = if self.peek() == Word("the") {
                self.attempt(|parser| Ok(Some(parser.dates()?).filter(|dates| *dates != 0)))?
            } else {
                None
            };
            return match dates {
                Some(dates) => self.add_dates(dates, weekdays, first),
                None => self.add_term(Term::weekdays(weekdays), first),
            }
            .map(Some);
        }
        let is_marked = self.eat("day") || self.at > first || matches!(self.peek(), Ordinal(_));
        let numbers = self.dates()?;
        if numbers == 0 || !is_marked && !matches!(self.peek(), Word("of") | Month(_)) {
            return Ok(None);
        }
        if matches!(self.peek(), Word("weekday" | "weekend")) {
            self.at += 1;
            return Err(ParseError::month_end(
                self.span_from(first),
                "this date depends on where the weekends fall",
                NEAREST_WEEKDAY_WORKAROUND,
            ));
        }
        let span = self.span_from(first);
        match self.weekdays()? {
            0 => {
                self.eat("day");
                let weekdays = self.coinciding_weekdays()?;
                self.add_dates(numbers, weekdays, first)
            }
            _ if numbers >> 5 != 0 => {
                Err(self.error(span, "a month has at most five of a weekday; expected first to fifth"))
            }
            weekdays => self.add_term(Term::new(Count::Weeks, numbers).on(weekdays), first),
        }
        .map(Some)
    }

    fn last_of_month(&mut self, first: usize) -> ParseError {
        let (meaning, workaround) = match self.peek() {
            Weekday(_) => ("this is the last of that weekday in the month", LAST_WEEKDAY_WORKAROUND),
            Word("weekday") => ("this is the last weekday of the month", NEAREST_WEEKDAY_WORKAROUND),
            _ => ("this is the last day of the month", LAST_DAY_WORKAROUND),
        };
        ParseError { valid_on: &[], ..ParseError::month_end(self.span_from(first), meaning, workaround) }
    }

    /// "when it is a Friday"; every weekday if that does not follow.
    fn coinciding_weekdays(&mut self) -> Result<u8> {
        if !self.eat_all(&["when", "it", "is", "a"]) {
            return Ok(ALL_WEEKDAYS);
        }
        Some(self.weekdays()?).filter(|weekdays| *weekdays != 0).ok_or_else(|| self.expected("a weekday"))
    }

    fn weekdays(&mut self) -> Result<u8> {
        let groups = self.list(|parser| {
            let named = parser.take(|token| match token {
                Word("weekday") => Some(MONDAY_TO_FRIDAY),
                Word("weekend") => Some(WEEKEND),
                _ => None,
            });
            let listed = |parser: &mut Self| {
                parser.mask(7, |parser| {
                    Ok(parser.take(|token| if let Weekday(day) = token { Some(day) } else { None }))
                })
            };
            Ok(Some(named.map_or_else(|| listed(parser), Ok)?).filter(|mask| *mask != 0))
        })?;
        Ok(groups.into_iter().fold(0, |mask, group| mask | group as u8))
    }

    fn months(&mut self) -> Result<u16> {
        let month = |parser: &mut Self| {
            Ok(parser.take(|token| if let Month(month) = token { Some(month) } else { None }))
        };
        Ok(self.mask(12, month)? as u16)
    }

    fn dates(&mut self) -> Result<u32> {
        let dates = self.mask(31, |parser| {
            parser.eat("the");
            match (parser.peek(), parser.peek_at(1)) {
                (Number(_), Word("am" | "pm" | "o'clock" | "noon" | "minute" | "past")) => Ok(None),
                (Number(date @ 1..=31) | Ordinal(date @ 1..=31), _) => Ok(parser.take(|_| Some(date - 1))),
                (Number(_) | Ordinal(_), _) => {
                    Err(parser.error(parser.span(), "no month has a day `{}`; expected 1 to 31"))
                }
                _ => Ok(None),
            }
        })?;
        Ok(dates as u32)
    }

    fn add_dates(&mut self, dates: u32, weekdays: u8, first: usize) -> Result<()> {
        self.add_term(Term::dates(dates).on(weekdays), first)?;
        self.clause.pending_dates =
            Some(WrittenDates { dates, months: ALL_MONTHS, span: self.span_from(first) });
        Ok(())
    }

    fn add_term(&mut self, pattern: Term, first: usize) -> Result<()> {
        self.turn_to(Topic::Days);
        if !self.joined && (!self.clause.pending.is_empty() || self.clause.days.is_some()) {
            return Err(self
                .error(self.span_from(first), "`{}` could add to the days before it, or narrow them down")
                .help(
                    "join them with `and` for either, or write `on the 13th when it is a Friday` for both",
                ));
        }
        self.clause.pending.push(pattern);
        Ok(())
    }

    /// Gives the terms read so far their months: all of them if none were named.
    pub(super) fn close_days(&mut self, months: Option<u16>) {
        let clause = &mut self.clause;
        clause.last_months = months.or(clause.last_months);
        let terms = std::mem::take(&mut clause.pending);
        if terms.is_empty() {
            return;
        }
        let months = months.unwrap_or(ALL_MONTHS);
        clause.days = Some(Days::any_of(&terms, months).union(&clause.days.take().unwrap_or_default()));
        if let Some(written) = clause.pending_dates.take() {
            self.dates = Some(WrittenDates { months: months & clause.allowed_months(), ..written });
        }
    }
}
