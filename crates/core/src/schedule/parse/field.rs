//! One field of a cron expression.

use serde::Serialize;

use super::{Departure, DepartureKind, ParseError, Result};
use crate::schedule::{Count, MONTH_NAMES, Service, Span, Term, WEEKDAY_NAMES};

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

#[derive(Default)]
pub(super) struct FieldValue {
    pub mask: u64,
    /// The items of a day field that are no plain values, such as `L` and `MON#2`.
    pub terms: Vec<Term>,
    /// One of its items is `*` or `?`.
    pub has_star: bool,
    /// One of them is `*/1`.
    pub has_step_of_one: bool,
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
            return Ok(FieldValue { mask: field.every_value(), has_star: true, ..FieldValue::default() });
        }
        let mut parser = Self { text: &text[..span.end], at: span.start, span, field, dialect, departures };
        let mut value = FieldValue::default();
        loop {
            // The comma itself is read below.
            if parser.peek().is_none_or(|byte| byte == b',') && parser.span.len() > 1 {
                let comma = parser.at.min(parser.span.end - 1);
                parser.departures.push(Departure { kind: DepartureKind::EmptyItem, span: comma..comma + 1 });
            } else if !parser.counted_day(&mut value)? {
                parser.item(&mut value)?;
            }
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

    /// `*`, a value or a range, each with or without a step.
    fn item(&mut self, value: &mut FieldValue) -> Result<()> {
        let (start, size) = (self.at, self.field.size());
        let is_star = self.eat(b'*') || self.question_mark();
        let first = if is_star { 0 } else { self.value()? };
        let range_end = if !is_star && self.eat(b'-') { Some(self.range_end()?) } else { None };
        let ends_on_name = self.text.as_bytes()[self.at - 1].is_ascii_alphabetic();
        let step = if self.eat(b'/') { Some(self.step()?) } else { None };

        let last = match (range_end, step) {
            (Some(last), _) => self.range(start, first, last, step.is_some(), ends_on_name),
            _ if is_star => size - 1,
            (None, None) => first,
            (None, Some(step)) => self.step_from_value(start, first, step),
        };
        value.has_star |= is_star && step.is_none();
        value.has_step_of_one |= is_star && step == Some(1);
        let step = step.unwrap_or(1);
        // Weekdays go up to 7, like months and dates to their size; minutes and hours stop one short.
        if step > size || step == size && matches!(self.field, CronField::Minute | CronField::Hour) {
            self.depart(DepartureKind::OversizeStep { one_turn: step == size }, start);
        } else if step == size && self.field == CronField::Weekday {
            self.depart(DepartureKind::StepOfSeven, start);
        }
        let mut index = first;
        while index <= last {
            value.mask |= 1 << if index < size { index } else { index % size };
            index = index.saturating_add(step);
        }
        Ok(())
    }

    fn question_mark(&mut self) -> bool {
        let is_usual = self.span.len() == 1 && matches!(self.field, CronField::Date | CronField::Weekday);
        let is_there = self.eat(b'?');
        if is_there {
            self.depart(
                if is_usual { DepartureKind::QuestionMark } else { DepartureKind::OddQuestionMark },
                self.at - 1,
            );
        }
        is_there
    }

    fn range_end(&mut self) -> Result<u32> {
        if self.field == CronField::Date && (self.eat(b'L') || self.eat(b'l')) {
            self.depart(DepartureKind::Last, self.at - 1);
            return Ok(self.field.size() - 1);
        }
        let last = self.value()?;
        // A range that ends on 7 is a departure of its own.
        self.departures
            .pop_if(|departure| departure.kind == DepartureKind::Seven && departure.span.end == self.at);
        Ok(last)
    }

    /// The end of a range, counted on past the top of the field if the range wraps.
    fn range(&mut self, start: usize, first: u32, last: u32, stepped: bool, named: bool) -> u32 {
        let is_weekday = self.field == CronField::Weekday;
        if last == first {
            self.depart(DepartureKind::SameEnds, start);
        } else if is_weekday && last == 7 {
            self.depart(DepartureKind::RangeToSeven, start);
        } else if last < first && is_weekday && last == 0 && first < 7 && !stepped {
            self.depart(DepartureKind::RangeToSunday { named }, start);
        } else if last < first {
            self.depart(DepartureKind::WrappedRange { stepped }, start);
        }
        if last < first { last + self.field.size() } else { last }
    }

    /// The last value that `5/15` may reach.
    fn step_from_value(&mut self, start: usize, first: u32, step: u32) -> u32 {
        let top = self.field.size() - 1;
        self.depart(DepartureKind::StepFromValue, start);
        if first == top {
            self.depart(DepartureKind::StepFromTop, start);
        }
        if self.field == CronField::Weekday && first > 0 && (7 - first).is_multiple_of(step) {
            self.depart(DepartureKind::StepToSeven, start);
        }
        if self.dialect.ignores_step_after_value { first } else { first.max(top) }
    }

    /// Reads an item such as `L`, `15W` or `MON#2`, if that is what comes next.
    fn counted_day(&mut self, value: &mut FieldValue) -> Result<bool> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        if !rest.bytes().take_while(|byte| *byte != b',').any(|byte| b"LlWw#".contains(&byte)) {
            return Ok(false);
        }
        let item = &rest[..rest.find([',', ' ', '\t']).unwrap_or(rest.len())];
        let has_mark = |marks: &[u8]| item.bytes().any(|byte| marks.contains(&byte));
        let found = match self.field {
            CronField::Date if has_mark(b"LlWw") => self.counted_date(item),
            CronField::Weekday if has_mark(b"Ll#") => self.counted_weekday(item)?,
            _ => None,
        };
        let Some((term, kind)) = found else { return Ok(false) };
        self.at = start + item.len();
        self.depart(kind, start);
        value.terms.push(term);
        Ok(true)
    }

    fn counted_date(&self, item: &str) -> Option<(Term, DepartureKind)> {
        let upper = item.to_ascii_uppercase();
        let below = |digits: &str, limit: u32| digits.parse::<u32>().ok().filter(|number| *number < limit);
        Some(match upper.as_str() {
            "L" => (Term::dates(1).backwards(), DepartureKind::Last),
            "LW" => (Term::new(Count::BusinessDays, 1).backwards(), DepartureKind::QuartzDay),
            _ if upper.starts_with("L-") => {
                (Term::dates(1 << below(&upper[2..], 31)?).backwards(), DepartureKind::QuartzDay)
            }
            _ => {
                let date = below(upper.strip_suffix('W')?, 32)?.checked_sub(1)?;
                let kind = if item.len() == self.span.len() {
                    DepartureKind::NearestWeekday
                } else {
                    DepartureKind::QuartzDay
                };
                (Term::new(Count::NearestWeekday, 1 << date), kind)
            }
        })
    }

    fn counted_weekday(&mut self, item: &str) -> Result<Option<(Term, DepartureKind)>> {
        let (start, last) = (self.at, Term::new(Count::Weeks, 1).backwards());
        let (name, term, kind) =
            match (item.split_once('#'), item.strip_prefix(['L', 'l']), item.strip_suffix(['L', 'l'])) {
                (Some((name, week)), ..) => {
                    let week = week.parse::<u32>().ok().filter(|week| (1..=5).contains(week));
                    let fault = || {
                        ParseError::new(start..start + item.len(), "expected 1 to 5 after `#`, as in `MON#2`")
                    };
                    (
                        0..name.len(),
                        Term::new(Count::Weeks, 1 << (week.ok_or_else(fault)? - 1)),
                        DepartureKind::NthWeekday,
                    )
                }
                (_, Some(name), _) if name.parse::<u8>().is_ok() => {
                    (1..item.len(), last, DepartureKind::Last)
                }
                (.., Some(name)) if !name.is_empty() => (0..name.len(), last, DepartureKind::QuartzDay),
                _ => return Ok(None),
            };
        let text = &self.text[..start + name.end];
        let mut inner = FieldParser {
            text,
            span: self.span.clone(),
            at: start + name.start,
            departures: self.departures,
            ..*self
        };
        let weekday = inner.value()?;
        if inner.at < text.len() {
            return Err(inner.unexpected("one weekday, as in `MON#2`"));
        }
        Ok(Some((term.on(1 << (weekday % 7)), kind)))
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
        match (self.field, word.to_ascii_uppercase().as_str()) {
            (CronField::Weekday, "L") => {
                ParseError::new(span, "`L` alone is Saturday in Quartz, and no weekday elsewhere")
                    .help("write SAT for Saturday, or `5L` for the last Friday of the month")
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
