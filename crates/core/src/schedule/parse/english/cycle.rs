//! Phrases that hold for the whole schedule: a start, a count of days, weeks or months from it, years and seconds.

use chrono::{Datelike, NaiveDate};

use super::Parser;
use super::clause::Frequency;
use super::lexer::Token::{Date, Month, Number, Ordinal, Weekday, Word};
use crate::schedule::parse::{ParseError, Result, WrittenDates};
use crate::schedule::{self, ALL_MONTHS, Days, Schedule, Span, Term, Unit, WEEKDAY_NAMES};

/// The longest cycle, in any unit.
const LONGEST: u32 = 4166;

/// "every 2 weeks", "every other Monday"
#[derive(Clone)]
pub(super) struct Cycle {
    pub count: u32,
    pub unit: Unit,
    /// The weekdays of "every other Monday".
    weekdays: u8,
    /// "Every second Monday" could also be a place in the month.
    pub is_ordinal: bool,
    /// It follows all the times and days, and so is about all of them.
    is_trailing: bool,
    span: Span,
}

impl Parser<'_> {
    /// Reads one phrase, or nothing if the next is of another kind.
    pub(super) fn overall_phrase(&mut self) -> Result<bool> {
        self.any_of(&[Self::cycle, Self::start, Self::years, Self::seconds])
    }

    fn cycle(&mut self) -> Result<Option<()>> {
        let first = self.at;
        self.eat("on");
        let is_announced = self.eat("every");
        let count = self.take(|token| match token {
            Word("other") => Some((2, false)),
            Word("one") if is_announced => Some((1, false)),
            Number(count) if is_announced => Some((count, false)),
            Ordinal(count @ 2..) if is_announced => Some((count, true)),
            _ => None,
        });
        let Some((count, is_ordinal)) = count else { return Ok(None) };
        let is_counted = matches!(self.tokens[self.at - 1].0, Number(_));
        let weekdays = if matches!(self.peek(), Weekday(_)) && !is_counted { self.weekdays()? } else { 0 };
        let unit = match weekdays {
            0 => self.take(|token| {
                [Unit::Day, Unit::Week, Unit::Month].into_iter().find(|unit| token == Word(unit.name()))
            }),
            _ => Some(Unit::Week),
        };
        let is_scoped = is_ordinal
            && matches!(
                (self.peek(), self.peek_at(1)),
                (Word("of"), _) | (Word("in"), Month(_) | Word("the" | "every"))
            );
        let Some(unit) = unit.filter(|_| !is_scoped && self.peek() != Word("before")) else {
            return Ok(None);
        };
        let span = self.span_from(first);
        if !(1..=LONGEST).contains(&count) {
            return Err(self.error(span, &format!("`{{}}` is out of range; expected 1 to {LONGEST}")));
        }
        if weekdays != 0 {
            self.add_terms(&[Term::weekdays(weekdays)], first)?;
        }
        let is_ordinal = is_ordinal && (weekdays != 0 || unit == Unit::Day);
        let cycle = Cycle {
            count,
            unit,
            weekdays,
            is_ordinal,
            is_trailing: weekdays == 0 && self.clause.has_times(),
            span: span.clone(),
        };
        match self.cycle.replace(cycle) {
            Some(_) => Err(self.error(span, "`{}` contradicts how often it was said to run")),
            None => Ok(Some(())),
        }
    }

    /// "starting on 11 January 2027", "from 2027-01-11"
    fn start(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let is_announced = self.eat("starting") | self.eat("from");
        match self.attempt(Self::full_date)? {
            Some(date) if is_announced && self.refinement.start.replace(date).is_none() => Ok(Some(())),
            Some(_) => Err(self
                .error(self.span_from(first), "`{}` is a single day, where a schedule repeats")
                .help("a date with its year goes after `starting` or `except`")),
            None if self.tokens[first].0 == Word("starting")
                && matches!(self.peek(), Word("on" | "in") | Month(_) | Weekday(_) | Ordinal(_))
                && self.peek_at(2) != Word("hour") =>
            {
                Err(self.expected("a date with its year, such as `2027-01-11`"))
            }
            None => Ok(None),
        }
    }

    /// "2027-01-11", "on Monday, Jan 11th, 2027", "the 11th of January 2027"
    pub(super) fn full_date(&mut self) -> Result<Option<NaiveDate>> {
        self.eat("on");
        let first = self.at;
        let weekday = self.take(|token| if let Weekday(day) = token { Some(day) } else { None });
        if weekday.is_some() {
            self.eat(",");
        }
        self.eat("the");
        let (month, day, length) = match (self.peek(), self.peek_at(1), self.peek_at(2)) {
            (Date(date), ..) => (date.month0(), date.day(), 0),
            (Month(month), Number(day) | Ordinal(day), _) | (Number(day) | Ordinal(day), Month(month), _) => {
                (month, day, 2)
            }
            (Ordinal(day), Word("of"), Month(month)) => (month, day, 3),
            _ => return Ok(None),
        };
        self.at += length;
        self.eat(",");
        let year = self.take(|token| match token {
            Date(date) if length == 0 => Some(date.year()),
            Number(year @ 2020..2100) => Some(year as i32),
            _ => None,
        });
        let Some(year) = year else { return Ok(None) };
        let date =
            NaiveDate::from_ymd_opt(year, month + 1, day).filter(|date| (1970..2400).contains(&date.year()));
        let date = date.ok_or_else(|| {
            self.error(self.span_from(first), "`{}` is not a date of the years 1970 to 2399")
        })?;
        let real = date.weekday().num_days_from_sunday();
        if weekday.is_some_and(|written| written != real) {
            return Err(ParseError::new(
                self.span_from(first),
                format!("{date} is a {}", WEEKDAY_NAMES[real as usize]),
            ));
        }
        Ok(Some(date))
    }

    /// "in 2030 through 2032"
    fn years(&mut self) -> Result<Option<()>> {
        let year = |parser: &mut Self| {
            parser.take(|token| if let Number(year @ 1970..=2100) = token { Some(year as i32) } else { None })
        };
        if !self.eat("in") {
            return Ok(None);
        }
        let ranges = self.list(|parser| {
            let first = year(parser);
            let last = if parser.eat("to") { year(parser) } else { first };
            Ok(first.zip(last).filter(|(first, last)| first <= last))
        })?;
        self.refinement.years.extend(ranges.iter().flat_map(|(first, last)| *first..=*last));
        Ok((!ranges.is_empty()).then_some(()))
    }

    /// "at second 30"
    fn seconds(&mut self) -> Result<Option<()>> {
        if !self.eat("at")
            || self.take(|token| matches!(token, Ordinal(2) | Word("seconds")).then_some(())).is_none()
        {
            return Ok(None);
        }
        let seconds = self.mask(60, |parser| {
            Ok(parser.take(|token| if let Number(second @ 0..60) = token { Some(second) } else { None }))
        })?;
        Ok((seconds != 0).then(|| self.refinement.seconds = seconds))
    }

    /// Gives the clauses what the cycle and the start imply, and keeps of the cycle what calendars cannot hold.
    pub(super) fn settle_cycle(&mut self) -> Result<()> {
        let Some(cycle) = self.cycle.clone().or_else(|| self.cycle_of_frequency()) else { return Ok(()) };
        let Cycle { count, unit, span, .. } = cycle.clone();
        let own_days = Days::new(Term::weekdays(cycle.weekdays), ALL_MONTHS);
        if self.finished.len() > 1 && !cycle.is_trailing
            || cycle.weekdays != 0 && self.finished[0].days != Some(own_days)
        {
            return Err(self
                .error(span, "it is unclear which days `{}` is about")
                .help("make each a job of its own"));
        }
        let start = self.refinement.start;
        let is_also_place =
            |start: NaiveDate| if unit == Unit::Day { start.day() } else { start.day0() / 7 + 1 } == count;
        if cycle.is_ordinal && start.is_none_or(is_also_place) {
            return Err(self
                .error(span, "`{}` has two readings: an interval, or a place in the month")
                .help("add `of the month`, or write an interval with a number and a start, as in `every 2 weeks starting 2027-01-11`"));
        }
        let fits_year = unit == Unit::Month && 12 % count == 0;
        if start.is_none() && count > 1 && !fits_year {
            return Err(ParseError {
                lacks_start: true,
                ..self.error(span, "`{}` needs a date to count from")
            }
            .help("add one, as in `starting 2027-01-11`"));
        }
        if fits_year && count > 1 && start.is_none() {
            self.assumptions.push("no first month was given, so the months are counted from January".into());
        }
        let first_month = start.map_or(0, |start| start.month0());
        let months = if fits_year {
            (0..12).step_by(count as usize).map(|month| 1 << ((first_month + month) % 12)).sum()
        } else {
            ALL_MONTHS
        };
        let is_whole_weeks = unit == Unit::Day && count % 7 == 0;
        let (count, unit) = if is_whole_weeks { (count / 7, Unit::Week) } else { (count, unit) };
        self.refinement.every = (count > 1 && !fits_year).then_some((count, unit));

        for clause in &mut self.finished {
            if clause.frequency.is_some_and(|frequency| frequency != Frequency::Daily) && self.cycle.is_some()
            {
                return Err(ParseError::new(span, "this contradicts how often it was said to run"));
            }
            let is_daily = clause.frequency == Some(Frequency::Daily) && !clause.names_days();
            let day_of_start = start.map(|start| match unit {
                _ if is_daily && !is_whole_weeks => Term::EVERY_DAY,
                Unit::Day => Term::EVERY_DAY,
                Unit::Week => Term::weekdays(1 << start.weekday().num_days_from_sunday()),
                Unit::Month => Term::dates(1 << start.day0()),
            });
            if let Some(term) = day_of_start.filter(|_| is_whole_weeks || !clause.names_days()) {
                clause.days = Some(
                    Days::new(term, ALL_MONTHS).intersection(&clause.days.take().unwrap_or_else(Days::all)),
                );
                if unit == Unit::Month {
                    self.dates = Some(WrittenDates { dates: term.numbers, months, span: span.clone() });
                }
            }
            clause.frequency = Some(match unit {
                Unit::Week => Frequency::Weekly,
                Unit::Month if !is_daily => Frequency::Monthly,
                _ => Frequency::Daily,
            });
            clause.only_months = Some(clause.only_months.unwrap_or(ALL_MONTHS) & months);
        }
        Ok(())
    }

    /// "Weekly starting 2027-01-11" takes its day from that date.
    fn cycle_of_frequency(&self) -> Option<Cycle> {
        let [only] = &self.finished[..] else { return None };
        let (count, unit) = match only
            .frequency
            .filter(|_| self.refinement.start.is_some() && !only.names_days() && only.only_months.is_none())?
        {
            Frequency::Daily => return None,
            Frequency::Weekly => (1, Unit::Week),
            Frequency::Monthly => (1, Unit::Month),
            Frequency::Quarterly => (3, Unit::Month),
            Frequency::Yearly => (12, Unit::Month),
        };
        Some(Cycle {
            count,
            unit,
            weekdays: 0,
            is_ordinal: false,
            is_trailing: true,
            span: only.span.clone(),
        })
    }

    /// If the start's own week or month has no run left, the count could begin there or with the next.
    pub(super) fn check_start(&mut self, schedule: &Schedule) -> Result<()> {
        let (
            Some(start),
            Some(Cycle { count: 2.., unit: unit @ (Unit::Week | Unit::Month), span, .. }),
            Some(calendars),
        ) = (self.refinement.start, &self.cycle, schedule.widened())
        else {
            return Ok(());
        };
        let has_run = |day: &NaiveDate| schedule::Month::has_run_on(*day, &calendars);
        let within =
            |from: NaiveDate| from.iter_days().take_while(|day| unit.opening(*day) == unit.opening(start));
        if !within(start).any(|day| has_run(&day)) {
            let message = format!(
                "there is no run in the rest of the {} of {start}, so the count has no clear start",
                unit.name()
            );
            return Err(ParseError::new(span.clone(), message).help("start on the day of the first run"));
        }
        if *unit == Unit::Week && within(unit.opening(start)).any(|day| day < start && has_run(&day)) {
            self.assumptions.push("weeks are counted from Monday to Sunday".into());
        }
        Ok(())
    }
}
