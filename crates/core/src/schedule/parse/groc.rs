//! Google's English-like format. Like Google's parser, this needs no spaces between words.

use super::{Departure, DepartureKind, Format, ParseError, Parsed, WrittenDates};
use crate::schedule::words::{ORDINALS, ordinal_suffix};
use crate::schedule::{
    ALL_MONTHS, ALL_WEEKDAYS, Count, Days, MINUTES_A_DAY, MONTH_NAMES, QUARTER_STARTS, Schedule, Span, Term,
    Times, WEEKDAY_NAMES, Window,
};

pub(super) enum Failure {
    /// Not this grammar, which expects something else at the span. It may still be plain English.
    Expected(&'static str, Span),
    /// This grammar, with a value that is wrong.
    Invalid(ParseError),
}

type Result<T> = std::result::Result<T, Failure>;

pub(super) fn parse(text: &str, start: usize) -> Result<Parsed> {
    let mut parser = Parser { text, at: start, departures: Vec::new(), dates: None };
    let schedule = parser.schedule()?;
    if parser.next_start() < text.len() {
        return Err(parser.expected("nothing more"));
    }
    if let Some(capital) = text[start..].find(|c: char| c.is_ascii_uppercase()) {
        parser
            .departures
            .push(Departure { kind: DepartureKind::Capitals, span: parser.word_at(start + capital) });
    }
    Ok(Parsed { departures: parser.departures, dates: parser.dates, ..Parsed::new(schedule, Format::Groc) })
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    departures: Vec<Departure>,
    dates: Option<WrittenDates>,
}

impl Parser<'_> {
    fn schedule(&mut self) -> Result<Schedule> {
        let start = self.next_start();
        let pattern = if self.eat("every") {
            if let Some(minutes) = self.period()? {
                return self.interval(minutes, start);
            }
            Term::weekdays(if self.eat("day") {
                ALL_WEEKDAYS
            } else {
                self.weekdays("`day`, a weekday or an interval")?
            })
        } else if let Some(ordinals) = self.list(Self::ordinal, "an ordinal such as `3rd`")? {
            let span = start..self.at;
            if self.eat("day") {
                if ordinals >> 5 != 0 {
                    self.departures.push(Departure { kind: DepartureKind::LargeOrdinal, span: span.clone() });
                }
                self.written_dates(ordinals, span)
            } else {
                let weekdays = self.weekdays("`day` or a weekday")?;
                if ordinals >> 5 != 0 {
                    return Err(invalid(span, "a month has at most five of a weekday; expected 1st to 5th"));
                }
                Term::new(Count::Weeks, ordinals).on(weekdays)
            }
        } else {
            let dates = self.list(Self::date, "a date from 1 to 31")?;
            let dates = dates.ok_or_else(|| self.expected("`every`, an ordinal or a date"))?;
            if !self.sees("of") {
                return Err(self.expected("`of`"));
            }
            self.written_dates(dates, start..self.at)
        };
        let months = if self.eat("of") { self.scope()? } else { ALL_MONTHS };
        if let Some(dates) = &mut self.dates {
            dates.months = months;
        }
        Ok(Schedule::calendar(Times::from_iter([self.time()?]), Days::new(pattern, months)))
    }

    fn written_dates(&mut self, dates: u32, span: Span) -> Term {
        self.dates = Some(WrittenDates { dates, months: ALL_MONTHS, span });
        Term::dates(dates)
    }

    /// The minutes in `5 minutes` or `hour`, if an interval comes next.
    fn period(&mut self) -> Result<Option<u32>> {
        let start = self.next_start();
        let count = self.number();
        let unit_start = self.next_start();
        let units = [("minutes", 1), ("mins", 1), ("hours", 60), ("minute", 1), ("hour", 60)];
        let Some((unit, size)) = units.into_iter().find(|(unit, _)| self.eat(unit)) else {
            return if count.is_some() { Err(self.expected("`minutes` or `hours`")) } else { Ok(None) };
        };
        let kind = match (count, unit) {
            (Some(0), _) => {
                return Err(invalid(start..self.at, "an interval cannot be 0; expected 1 or more"));
            }
            (Some(100_000..), _) => {
                return Err(invalid(start..self.at, "an interval's number is at most 99999"));
            }
            (Some(_), "minute" | "hour") => Some(DepartureKind::SingularUnit),
            (Some(_), _) => None,
            (None, "minute") => Some(DepartureKind::EveryMinute),
            (None, "hour") => Some(DepartureKind::EveryHour),
            (None, _) => return Err(Failure::Expected("a number", unit_start..self.at)),
        };
        self.departures.extend(kind.map(|kind| Departure { kind, span: unit_start..self.at }));
        Ok(Some(count.unwrap_or(1) * size))
    }

    fn interval(&mut self, step: u32, start: usize) -> Result<Schedule> {
        let tail = self.next_start();
        if self.eat("synchronized") {
            if !MINUTES_A_DAY.is_multiple_of(step) {
                let error = ParseError::new(
                    start..self.at,
                    "`synchronized` needs an interval that divides 24 hours evenly",
                );
                return Err(Failure::Invalid(
                    error.help("write `from 00:00 to 23:59` to restart the count each midnight"),
                ));
            }
            Ok(Schedule::Window(Window::synchronized(step)))
        } else if self.eat("from") {
            let start = self.time()?;
            let end = if self.eat("to") { self.time()? } else { return Err(self.expected("`to`")) };
            if end < start {
                self.departures.push(Departure { kind: DepartureKind::AcrossMidnight, span: tail..self.at });
            }
            Ok(Schedule::Window(Window { step, start, end }))
        } else if self.eat("on") {
            let weekdays = self.weekdays("a weekday")?;
            self.departures.push(Departure { kind: DepartureKind::OnDays, span: tail..self.at });
            Ok(Schedule::interval(step, weekdays))
        } else {
            Ok(Schedule::interval(step, ALL_WEEKDAYS))
        }
    }

    fn scope(&mut self) -> Result<u16> {
        if self.eat("month") {
            return Ok(ALL_MONTHS);
        }
        if self.eat("quarter") {
            return Ok(QUARTER_STARTS);
        }
        let start = self.next_start();
        if let Some(ordinals) = self.list(Self::ordinal, "`1st`, `2nd` or `3rd`")? {
            if ordinals >> 3 != 0 {
                return Err(invalid(start..self.at, "a quarter has three months; expected 1st, 2nd or 3rd"));
            }
            let complete = self.eat("month") && self.eat("of") && self.eat("quarter");
            return if complete {
                Ok(QUARTER_STARTS * ordinals as u16)
            } else {
                Err(self.expected("`month of quarter`"))
            };
        }
        let months = self.list(|parser| Ok(parser.name(&MONTH_NAMES)), "a month's name")?;
        months
            .map(|months| months as u16)
            .ok_or_else(|| self.expected("`month`, `quarter` or a month's name"))
    }

    fn weekdays(&mut self, expected: &'static str) -> Result<u8> {
        let weekdays = self.list(|parser| Ok(parser.name(&WEEKDAY_NAMES)), "a weekday")?;
        weekdays.map(|weekdays| weekdays as u8).ok_or_else(|| self.expected(expected))
    }

    /// The mask of a comma-separated list, or `None` if not even one item comes next.
    fn list(
        &mut self,
        item: impl Fn(&mut Self) -> Result<Option<u32>>,
        expected: &'static str,
    ) -> Result<Option<u32>> {
        let Some(first) = item(self)? else {
            return Ok(None);
        };
        let mut mask = 1 << first;
        while self.eat(",") {
            mask |= 1 << item(self)?.ok_or_else(|| self.expected(expected))?;
        }
        Ok(Some(mask))
    }

    fn name(&mut self, names: &[&str]) -> Option<u32> {
        let index = names.iter().position(|name| self.sees(&name[..3]))?;
        let _ = self.eat(names[index]) || self.eat(&names[index][..3]);
        Some(index as u32)
    }

    fn ordinal(&mut self) -> Result<Option<u32>> {
        let start = self.at;
        match self.number() {
            Some(number @ 1..=31) if self.eat(ordinal_suffix(number)) => return Ok(Some(number - 1)),
            _ => self.at = start,
        }
        Ok(ORDINALS[..5].iter().position(|word| self.eat(word)).map(|index| index as u32))
    }

    fn date(&mut self) -> Result<Option<u32>> {
        let start = self.next_start();
        match self.number() {
            Some(date @ 1..=31) => Ok(Some(date - 1)),
            Some(_) => Err(Failure::Expected("a date from 1 to 31", start..self.at)),
            None => Ok(None),
        }
    }

    fn time(&mut self) -> Result<u32> {
        let start = self.next_start();
        let digit = |byte: &u8| u32::from(byte - b'0');
        let (hour, rest) = match &self.text.as_bytes()[start..] {
            [tens @ b'0'..=b'2', units @ b'0'..=b'9', rest @ ..] => (digit(tens) * 10 + digit(units), rest),
            [units @ b'0'..=b'9', rest @ ..] => (digit(units), rest),
            _ => (24, &[][..]),
        };
        match rest {
            [b':', tens @ b'0'..=b'5', units @ b'0'..=b'9', rest @ ..] if hour < 24 => {
                self.at = self.text.len() - rest.len();
                Ok(hour * 60 + digit(tens) * 10 + digit(units))
            }
            _ => Err(self.expected("a 24-hour time such as `09:00`")),
        }
    }

    fn number(&mut self) -> Option<u32> {
        let start = self.next_start();
        let length = self.text[start..].bytes().take_while(u8::is_ascii_digit).count();
        (length > 0).then(|| {
            self.at = start + length;
            self.text[start..self.at].parse().unwrap_or(u32::MAX)
        })
    }

    fn next_start(&self) -> usize {
        self.text.len() - self.text.as_bytes()[self.at..].trim_ascii_start().len()
    }

    fn sees(&self, word: &str) -> bool {
        self.text.as_bytes()[self.next_start()..]
            .get(..word.len())
            .is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()))
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.sees(word);
        if found {
            self.at = self.next_start() + word.len();
        }
        found
    }

    fn word_at(&self, at: usize) -> Span {
        let is_gap = |byte: &u8| byte.is_ascii_whitespace() || *byte == b',';
        let bytes = self.text.as_bytes();
        let start = bytes[..at].iter().rposition(is_gap).map_or(0, |gap| gap + 1);
        start..bytes[at..].iter().position(is_gap).map_or(bytes.len(), |length| at + length.max(1))
    }

    fn expected(&self, expected: &'static str) -> Failure {
        let at = self.next_start();
        Failure::Expected(expected, if at == self.text.len() { at..at } else { self.word_at(at) })
    }
}

fn invalid(span: Span, message: &str) -> Failure {
    Failure::Invalid(ParseError::new(span, message))
}
