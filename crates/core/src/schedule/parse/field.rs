//! One field of a cron expression.

use serde::Serialize;

use super::{
    Departure, DepartureKind, LAST_DAY_WORKAROUND, LAST_WEEKDAY_WORKAROUND, NEAREST_WEEKDAY_WORKAROUND,
    ParseError, Result,
};
use crate::schedule::{DayPattern, MONTH_NAMES, Service, Span, WEEKDAY_NAMES, week_dates};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CronField {
    Minute,
    Hour,
    Date,
    Month,
    Weekday,
}

impl CronField {
    pub const ALL: [Self; 5] = [Self::Minute, Self::Hour, Self::Date, Self::Month, Self::Weekday];

    pub fn title(self) -> &'static str {
        ["minute", "hour", "day of month", "month", "weekday"][self as usize]
    }

    pub fn allowed(self) -> &'static str {
        ["0-59", "0-23", "1-31", "1-12 or JAN-DEC", "0-6 or SUN-SAT"][self as usize]
    }

    /// The value that bit 0 of its mask stands for.
    pub fn first(self) -> u32 {
        [0, 0, 1, 1, 0][self as usize]
    }

    /// How many different values it has.
    pub fn size(self) -> u32 {
        [60, 24, 31, 12, 7][self as usize]
    }

    pub fn every_value(self) -> u64 {
        (1 << self.size()) - 1
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Month => &MONTH_NAMES,
            Self::Weekday => &WEEKDAY_NAMES,
            _ => &[],
        }
    }
}

/// Whether a word is written as a field of some cron is, right or wrong, and not as a command.
pub fn is_cron_field(word: &str) -> bool {
    let is_name = |letters: &str| {
        let starts = |name: &&str| {
            letters.len() >= 3
                && name.get(..letters.len()).is_some_and(|start| start.eq_ignore_ascii_case(letters))
        };
        matches!(letters, "" | "L" | "W" | "LW" | "H") || MONTH_NAMES.iter().chain(&WEEKDAY_NAMES).any(starts)
    };
    let is_mark = |c: char| c.is_ascii_digit() || "*,-/~?#()".contains(c) || !c.is_ascii();
    word.starts_with(|c: char| c.is_ascii_digit() || c == '*') && word.len() < 12
        || !word.starts_with(['/', '#']) && word.split(is_mark).all(is_name)
}

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// `5/15` is the value 5 alone, as Cloud Scheduler has been recorded to run it.
    pub ignores_step_after_value: bool,
    /// The number of Sunday: 0 in unix cron, 1 in Quartz and EventBridge.
    pub sunday: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FieldValue {
    pub mask: u64,
    /// The `MON#2` items of a weekday field.
    pub nth: DayPattern,
}

pub(super) struct FieldParser<'a> {
    text: &'a str,
    span: Span,
    at: usize,
    field: CronField,
    dialect: Dialect,
    departures: &'a mut Vec<Departure>,
}

impl<'a> FieldParser<'a> {
    #[inline]
    pub(super) fn parse(
        text: &'a str,
        span: Span,
        field: CronField,
        dialect: Dialect,
        departures: &'a mut Vec<Departure>,
    ) -> Result<FieldValue> {
        if text.as_bytes()[span.clone()] == *b"*" {
            return Ok(FieldValue { mask: field.every_value(), ..FieldValue::default() });
        }
        let mut parser = Self { text: &text[..span.end], at: span.start, span, field, dialect, departures };
        let mut value = FieldValue::default();
        loop {
            parser.item(&mut value)?;
            parser.skip_spaces();
            if parser.at == parser.span.end {
                return Ok(value);
            }
            if !parser.eat(b',') {
                return Err(parser.unexpected("`,`, `-`, `/` or the end of the field"));
            }
            parser.skip_spaces();
        }
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn take_while(&mut self, wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
        let start = self.at;
        while self.peek().as_ref().is_some_and(&wanted) {
            self.at += 1;
        }
        &self.text.as_bytes()[start..self.at]
    }

    fn skip_spaces(&mut self) {
        let start = self.at;
        if !self.take_while(u8::is_ascii_whitespace).is_empty() {
            self.depart(DepartureKind::SpaceInList, start);
        }
    }

    fn depart(&mut self, kind: DepartureKind, start: usize) {
        self.departures.push(Departure { kind, span: start..self.at });
    }

    fn item(&mut self, value: &mut FieldValue) -> Result<()> {
        let (start, size) = (self.at, self.field.size());
        if matches!(self.field, CronField::Date | CronField::Weekday) && self.eat(b'?') {
            self.depart(DepartureKind::QuestionMark, start);
            value.mask |= self.field.every_value();
            return Ok(());
        }
        let is_star = self.eat(b'*');
        let first = if is_star { 0 } else { self.value()? };
        if self.field == CronField::Weekday && !is_star && self.eat(b'#') {
            let week = self.number().filter(|week| (1..=5).contains(week));
            let week = week
                .ok_or_else(|| ParseError::new(start..self.at, "expected 1 to 5 after `#`, as in `MON#2`"))?;
            self.depart(DepartureKind::NthWeekday, start);
            value.nth =
                value.nth.or(DayPattern::dates_on_weekdays(week_dates(1 << (week - 1)), 1 << (first % size)));
            return Ok(());
        }
        let range_end = if !is_star && self.eat(b'-') { Some(self.value()?) } else { None };
        let ends_on_name = self.text.as_bytes()[self.at - 1].is_ascii_alphabetic();
        let step = if self.eat(b'/') { Some(self.step()?) } else { None };

        let last = match range_end {
            Some(last) => self.range_end(start, first, last, step.is_some(), ends_on_name),
            None if is_star => size - 1,
            None if step.is_none() => first,
            None => {
                self.depart(DepartureKind::StepFromValue, start);
                if self.dialect.ignores_step_after_value { first } else { first.max(size - 1) }
            }
        };
        let step = step.unwrap_or(1);
        // Weekdays go up to 7, like months and dates to their size; minutes and hours stop one short.
        if step > size || step == size && matches!(self.field, CronField::Minute | CronField::Hour) {
            self.depart(DepartureKind::OversizeStep { one_turn: step == size }, start);
        }
        if is_star && step == 1 {
            value.mask = self.field.every_value();
            return Ok(());
        }
        let mut index = first;
        while index <= last {
            value.mask |= 1 << if index < size { index } else { index % size };
            index = index.saturating_add(step);
        }
        Ok(())
    }

    /// The end of a range, counted on past the top of the field if the range wraps.
    fn range_end(&mut self, start: usize, first: u32, last: u32, stepped: bool, named: bool) -> u32 {
        let is_weekday = self.field == CronField::Weekday;
        if last >= first {
            if last == first || is_weekday && last == 7 {
                self.depart(DepartureKind::OddRange, start);
            }
            return last;
        }
        let to_sunday = is_weekday && last == 0 && named;
        self.depart(
            if to_sunday { DepartureKind::RangeToSunday } else { DepartureKind::WrappedRange { stepped } },
            start,
        );
        last + self.field.size()
    }

    fn number(&mut self) -> Option<u32> {
        let digits = self.take_while(u8::is_ascii_digit);
        let add = |number: u32, digit: u8| number.saturating_mul(10).saturating_add((digit - b'0').into());
        (!digits.is_empty()).then(|| digits.iter().copied().fold(0, add))
    }

    fn step(&mut self) -> Result<u32> {
        let start = self.at;
        match self.number() {
            Some(0) => Err(ParseError::new(start..self.at, "a step cannot be 0; expected 1 or more")),
            Some(step) => Ok(step),
            None => Err(self.unexpected("a number after `/`")),
        }
    }

    /// A number or a name, counted from the field's first value. A unix weekday may be 7.
    fn value(&mut self) -> Result<u32> {
        let (start, field) = (self.at, self.field);
        let number = self.number();
        let letters = self.take_while(u8::is_ascii_alphabetic);
        let is_weekday = field == CronField::Weekday;
        match number {
            Some(7) if letters.is_empty() && is_weekday && self.dialect.sunday == 0 => {
                self.depart(DepartureKind::Seven, start);
                Ok(7)
            }
            Some(number) if letters.is_empty() => {
                let first = if is_weekday { self.dialect.sunday } else { field.first() };
                number
                    .checked_sub(first)
                    .filter(|index| *index < field.size())
                    .ok_or_else(|| self.out_of_range(start))
            }
            None if letters.is_empty() => Err(self.unexpected(&format!("{} or `*`", self.allowed()))),
            _ => {
                let word = &self.text[start..self.at];
                let is_it = |name: &&str| {
                    name.as_bytes()[..3].eq_ignore_ascii_case(word.as_bytes())
                        || name.eq_ignore_ascii_case(word)
                        || [("Tuesday", "tues"), ("Thursday", "thurs")]
                            .contains(&(name, &word.to_ascii_lowercase()))
                };
                let index = field.names().iter().position(is_it).ok_or_else(|| self.unknown_word(start))?;
                if word.len() > 3 {
                    self.depart(DepartureKind::LongName, start);
                }
                Ok(index as u32)
            }
        }
    }

    fn allowed(&self) -> &'static str {
        if self.field == CronField::Weekday && self.dialect.sunday == 1 {
            "1-7 or SUN-SAT"
        } else {
            self.field.allowed()
        }
    }

    #[cold]
    fn out_of_range(&self, start: usize) -> ParseError {
        let (number, title) = (&self.text[start..self.at], self.field.title());
        let error = ParseError::new(
            start..self.at,
            format!("there is no {title} {number}; expected {}", self.allowed()),
        );
        match (self.field, number) {
            (CronField::Hour, "24") => error.help("midnight is hour 0"),
            (CronField::Minute, "60") => error.help("the top of the hour is minute 0"),
            _ => error,
        }
    }

    #[cold]
    fn unknown_word(&self, start: usize) -> ParseError {
        let (span, word) = (start..self.at, &self.text[start..self.at]);
        let upper = word.to_ascii_uppercase();
        let letters = upper.trim_start_matches(|c: char| c.is_ascii_digit());
        let means = |meaning: &str, workaround| {
            ParseError::month_end(span.clone(), &format!("`{word}` {meaning}"), workaround)
        };
        let is_last_weekday = letters == "L" || letters.len() == 4 && letters.ends_with('L');
        match (self.field, letters) {
            (CronField::Date, "L") if self.peek() == Some(b'-') => {
                means("counts back from the last day of the month", LAST_DAY_WORKAROUND)
            }
            (CronField::Date, "L") => means("means the last day of the month", LAST_DAY_WORKAROUND),
            (CronField::Date, "LW") => {
                means("means the last weekday of the month", NEAREST_WEEKDAY_WORKAROUND)
            }
            (CronField::Date, "W") => {
                means("means the weekday nearest to a date", NEAREST_WEEKDAY_WORKAROUND)
            }
            (CronField::Weekday, _) if upper == "L" && self.at == self.span.end => means(
                "alone means Saturday in Quartz, and after a weekday its last in the month",
                "write SAT for Saturday",
            ),
            (CronField::Weekday, _) if is_last_weekday => {
                means("means the last of that weekday in the month", LAST_WEEKDAY_WORKAROUND)
            }
            (_, "H") => ParseError::new(span, "`H` is Jenkins's way to pick a value at random")
                .help(format!("choose one from {}", self.allowed())),
            _ => ParseError::new(
                span,
                format!("`{word}` is no {}; expected {}", self.field.title(), self.allowed()),
            ),
        }
    }

    #[cold]
    fn unexpected(&self, expected: &str) -> ParseError {
        let title = self.field.title();
        match self.text[self.at..].chars().next() {
            None => ParseError::new(
                self.span.clone(),
                format!("the {title} field stops short; expected {expected}"),
            ),
            Some(found) => {
                let message = format!(
                    "unexpected `{}` in the {title} field; expected {expected}",
                    found.escape_debug()
                );
                // cronie reads `~` as a random value.
                let valid_on: &[Service] = if found == '~' { &[Service::Crontab] } else { &[] };
                ParseError::new(self.at..self.at + found.len_utf8(), message).valid_on(valid_on)
            }
        }
    }
}
