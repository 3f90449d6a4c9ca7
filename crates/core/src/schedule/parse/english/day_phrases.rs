//! Phrases that say on which days.

use super::Parser;
use super::clause::{Frequency, Topic};
use super::lexer::Token::{End, Month, Number, Ordinal, Weekday, Word};
use crate::schedule::days::{MONDAY_TO_FRIDAY, ODD_DATES};
use crate::schedule::parse::{ParseError, Result, WrittenDates};
use crate::schedule::{
    ALL_DATES, ALL_MONTHS, ALL_WEEKDAYS, Count, Days, QUARTER_STARTS, Term, bits, dates_in, words,
};

const WEEKEND: u64 = 0b100_0001;

/// What the places of days are counted in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Months(u16),
    /// Of leap years, or of the others.
    February(bool),
    Quarter,
    Year,
}

impl Parser<'_> {
    /// Reads one phrase, or nothing if the next is not about days.
    pub(super) fn day_phrase(&mut self) -> Result<bool> {
        self.any_of(&[Self::exception, Self::frequency, Self::month_and_dates, Self::day_term, Self::scope])
    }

    /// "daily", "every week", "once a month".
    fn frequency(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let is_announced = self.eat("every") || self.eat("once") && self.eat("a");
        match self.take(|token| Frequency::named(token, is_announced)) {
            None => return Ok(None),
            // "Every day in March" is a term of its own, which may stand beside others.
            Some(Frequency::Daily)
                if matches!((self.peek(), self.peek_at(1)), (Word("in" | "of" | "from"), Month(_)))
                    && !matches!(self.peek_at(2), Number(_) | Ordinal(_)) =>
            {
                self.add_terms(&[Term::EVERY_DAY], first)?;
            }
            Some(frequency) => self.set_frequency(frequency, first)?,
        }
        Ok(Some(()))
    }

    pub(super) fn set_frequency(&mut self, frequency: Frequency, first: usize) -> Result<()> {
        if self.peek() != End {
            self.turn_to(Topic::Days)?;
        }
        match self.clause.frequency.replace(frequency) {
            Some(earlier) if earlier != frequency => {
                Err(self.error(self.span_from(first), "`{}` contradicts how often it was said to run"))
            }
            _ => Ok(()),
        }
    }

    /// "on January 1st and 15th", "from December 24 to January 2"
    pub(super) fn month_and_dates(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let is_range = self.eat("from");
        self.eat("on");
        self.eat("every");
        let Some((month, dates)) = self.dates_of_month()? else { return Ok(None) };
        let end = self.attempt(|parser| {
            if dates.is_power_of_two() && parser.eat("to") { parser.dates_of_month() } else { Ok(None) }
        })?;
        let parts = match end {
            Some((last_month, last)) if last.is_power_of_two() && (last_month != month || last > dates) => {
                let from = |index: u32| if index == month { !(dates - 1) } else { !0 };
                let to = |index: u32| if index == last_month { last | (last - 1) } else { !0 };
                let months = bits::members(bits::cyclic_range(month, last_month, 12));
                months.map(|index| (index, from(index) & to(index) & dates_in(index as usize))).collect()
            }
            None if is_range && dates.is_power_of_two() => return Ok(None),
            None if dates >> 30 & dates & 1 == 0 || dates == ALL_DATES || dates.count_ones() == 2 => {
                vec![(month, dates)]
            }
            _ => {
                return Err(self
                    .error(self.span_from(first), "`{}` is no clear range of dates")
                    .help("write it as in `December 24 to January 2`"));
            }
        };
        for (month, dates) in parts {
            self.close_days(None)?;
            self.add_terms(&[Term::dates(dates)], first)?;
            self.close_days(Some(Scope::Months(1 << month)))?;
            self.joined = true;
        }
        Ok(Some(()))
    }

    fn dates_of_month(&mut self) -> Result<Option<(u32, u32)>> {
        let Some(month) = self.take(|token| if let Month(month) = token { Some(month) } else { None }) else {
            return Ok(None);
        };
        Ok(Some((month, self.dates()?)).filter(|(_, dates)| *dates != 0))
    }

    /// The months of the terms before it: "of the month", "in March and June", "of the quarter".
    pub(super) fn scope(&mut self) -> Result<Option<()>> {
        let is_announced = self.eat("of") || self.eat("in") || self.eat("during");
        let _ = self.eat("from") || self.eat("the") || self.eat("every") || self.eat("a");
        let is_of_weekdays = self.clause.pending.iter().all(|term| term.is_weekly());
        let scope = if !is_announced {
            Scope::Months(self.months()?)
        } else if self.eat("month") {
            self.eat_all(&["that", "has", "one"]);
            let is_limited = matches!(self.peek_at(1), Month(_))
                && !matches!(self.peek_at(2), Number(_) | Ordinal(_))
                && self.eat("from");
            Scope::Months(if is_limited { self.months()? } else { ALL_MONTHS })
        } else if is_of_weekdays && (self.eat("week") || self.eat("year")) {
            return Ok(Some(()));
        } else if self.eat("quarter") {
            Scope::Quarter
        } else if self.eat("year") {
            Scope::Year
        } else if self.eat_all(&["those", "month"]) {
            Scope::Months(self.clause.last_months.unwrap_or(0))
        } else if matches!(self.peek(), Ordinal(_) | Word("last")) {
            Scope::Months(self.months_of_quarter()?)
        } else {
            Scope::Months(self.months()?)
        };
        let scope = match scope {
            Scope::Months(0) if is_announced => {
                return Err(self.expected("`the month`, `the quarter` or a month's name"));
            }
            Scope::Months(0) => return Ok(None),
            Scope::Months(0b10) if self.eat_all(&["in", "leap", "year"]) => Scope::February(true),
            Scope::Months(0b10) if self.eat_all(&["in", "common", "year"]) => Scope::February(false),
            scope => scope,
        };
        match scope {
            Scope::Months(months) if self.clause.pending.is_empty() => {
                self.clause.only_months = Some(self.clause.only_months.unwrap_or(0) | months);
            }
            Scope::Quarter | Scope::Year if is_of_weekdays => {
                return Err(self.error(
                    self.span_from(self.at - 1),
                    "expected a place in the `{}` before it, as in `the first Monday of`",
                ));
            }
            _ => self.close_days(Some(scope))?,
        }
        self.clause.topic = Some(Topic::Days);
        Ok(Some(()))
    }

    fn months_of_quarter(&mut self) -> Result<u16> {
        let ordinals = self.mask(3, |parser| {
            Ok(parser.take(|token| match token {
                Ordinal(nth @ 1..=3) => Some(nth - 1),
                Word("last") => Some(2),
                _ => None,
            }))
        })?;
        self.require(&["month", "of"])?;
        let _ = self.eat("the") || self.eat("every");
        self.require(&["quarter"])?;
        Ok(QUARTER_STARTS * ordinals as u16)
    }

    /// "on Mondays", "the first Monday", "the 1st and 15th", "Friday the 13th", "odd days".
    pub(super) fn day_term(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let is_stretch = matches!(
            (self.peek(), self.peek_at(1)),
            (Word("in" | "during"), Word("the" | "weekday" | "weekend"))
        );
        let _ =
            self.eat("on") || self.eat("from") || self.eat("at") || is_stretch && self.take(Some).is_some();
        let _ = self.eat("every") || self.eat("the");
        let terms = match self.attempt(Self::named_days)? {
            Some(term) => Some(vec![term]),
            None => self.counted_days(self.at > first && !self.is_after("at"))?,
        };
        terms.map(|terms| self.add_terms(&terms, first)).transpose()
    }

    fn named_days(&mut self) -> Result<Option<Term>> {
        let parity = self.take(|token| match token {
            Word("odd") => Some(ODD_DATES),
            Word("even") => Some(!ODD_DATES & 0x7fff_ffff),
            _ => None,
        });
        if let Some(dates) = parity {
            let _ = self.eat_all(&["to", "numbered"]) || self.eat("numbered");
            self.require(&["day"])?;
            return Ok(Some(Term::dates(dates).on(self.coinciding_weekdays()?)));
        }
        let spellings = [
            ["weekday", "nearest"],
            ["business", "nearest"],
            ["nearest", "weekday"],
            ["nearest", "business"],
        ];
        if spellings.iter().any(|words| self.eat_all(words)) {
            self.eat("to");
            self.note_holidays();
            return Ok(Some(Term::new(Count::NearestWeekday, self.dates()?)).filter(|term| term.numbers != 0));
        }
        // "Business day 3 of the month" is a place.
        if matches!(
            (self.peek(), self.peek_at(1), self.peek_at(2)),
            (Word("business"), Number(_), Word("of"))
        ) {
            return Ok(None);
        }
        let weekdays = self.weekdays()?;
        if weekdays != 0 && matches!((self.peek(), self.peek_at(1)), (Word("the"), Ordinal(_))) {
            return Ok(Some(Term::dates(self.dates()?).on(weekdays)));
        }
        Ok((weekdays != 0).then_some(Term::weekdays(weekdays)))
    }

    pub(super) fn note_holidays(&mut self) {
        let note = "business days are Monday to Friday: holidays are not known, but `except December 25` leaves one out";
        if !self.assumptions.iter().any(|known| known == note) {
            self.assumptions.push(note.into());
        }
    }

    /// "when it is a Friday"; every weekday if that does not follow.
    pub(super) fn coinciding_weekdays(&mut self) -> Result<u8> {
        if !self.eat_all(&["when", "it", "is", "a"]) {
            return Ok(ALL_WEEKDAYS);
        }
        Some(self.weekdays()?).filter(|weekdays| *weekdays != 0).ok_or_else(|| self.expected("a weekday"))
    }

    pub(super) fn weekdays(&mut self) -> Result<u8> {
        let groups = self.list(|parser| {
            if parser.peek() == Word("business") {
                parser.note_holidays();
            }
            let named = parser.take(|token| match token {
                Word("weekday" | "business") => Some(MONDAY_TO_FRIDAY.into()),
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
            // A month before a date is that date's.
            let has_date = matches!(parser.peek_at(1), Ordinal(_) | Number(1..=31))
                && !matches!(parser.peek_at(2), Word("am" | "pm" | "o'clock"));
            Ok(parser.take(|token| {
                if let Month(month) = token
                    && !has_date
                {
                    Some(month)
                } else {
                    None
                }
            }))
        };
        Ok(self.mask(12, month)? as u16)
    }

    pub(super) fn add_terms(&mut self, terms: &[Term], first: usize) -> Result<()> {
        // In "daily at 5:30am, Mon-Fri", the days narrow down what came before.
        let is_afterthought = matches!(self.peek(), End | Word("only" | "."))
            && first > 0
            && self.tokens[first - 1].0 == Word(",");
        if !is_afterthought || self.clause.names_days() {
            self.turn_to(Topic::Days)?;
        }
        if !self.joined && self.clause.names_days() {
            return Err(self
                .error(self.span_from(first), "`{}` could add to the days before it, or narrow them down")
                .help(
                    "join them with `and` for either, or write `on the 13th when it is a Friday` for both",
                ));
        }
        let is_of_dates = |term: &&Term| term.count == Count::Dates && !term.from_end && !term.is_weekly();
        if let Some(term) = terms.iter().find(is_of_dates) {
            self.clause.pending_dates =
                Some(WrittenDates { dates: term.numbers, months: ALL_MONTHS, span: self.span_from(first) });
        }
        self.clause.pending.extend(terms);
        Ok(())
    }

    /// Gives the terms read so far their months. If none were named, how often it runs decides.
    pub(super) fn close_days(&mut self, named: Option<Scope>) -> Result<()> {
        let clause = &mut self.clause;
        let is_open = clause.last_months.is_none()
            && clause.only_months.is_none()
            && !clause.pending.iter().any(|term| term.is_weekly());
        let scope = named.unwrap_or(match clause.frequency {
            Some(Frequency::Quarterly) if is_open => Scope::Quarter,
            Some(Frequency::Yearly) if is_open => Scope::Year,
            _ => Scope::Months(ALL_MONTHS),
        });
        for term in std::mem::take(&mut clause.pending) {
            let months = match scope {
                Scope::Months(months) => months,
                Scope::February(_) => 0b10,
                Scope::Quarter => QUARTER_STARTS << if term.from_end { 2 } else { 0 },
                Scope::Year => 1 << if term.from_end { 11 } else { 0 },
            };
            let in_every_month = [if scope == Scope::Year { 31 } else { 30 }, 4, 20, 30][term.count as usize];
            if matches!(scope, Scope::Quarter | Scope::Year) && term.numbers >> in_every_month != 0 {
                return Err(ParseError::new(
                    clause.span.start..self.text.len(),
                    "in a quarter or a year, days are counted only within its first or last month",
                )
                .help("name the months, as in `the 5th business day of February and May`"));
            }
            if scope == Scope::Year && named.is_none() {
                self.assumptions.push(format!("no month was given, so it runs in {}", words::months(months)));
            }
            let days = Days::new(term, months);
            let days = if let Scope::February(is_leap) = scope { days.in_february(is_leap) } else { days };
            clause.days = Some(days.union(&clause.days.take().unwrap_or_default()));
            clause.last_months = named.map(|_| months).or(clause.last_months);
            if let Some(written) = clause.pending_dates.take() {
                self.dates = Some(WrittenDates {
                    months: months & clause.only_months.unwrap_or(ALL_MONTHS),
                    ..written
                });
            }
        }
        Ok(())
    }
}
