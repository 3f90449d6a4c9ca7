//! One time of day: "5:30pm", "0600", "quarter to nine".

use super::Parser;
use super::half_day::{PartOfDay, Time, Writing};
use super::lexer::Token::{Clock, Month, Number, Word};
use crate::schedule::MINUTES_A_DAY;
use crate::schedule::parse::Result;

impl Parser<'_> {
    pub(super) fn required_time(&mut self) -> Result<Time> {
        self.time()?.ok_or_else(|| self.expected("a time such as `9am` or `17:30`"))
    }

    pub(super) fn time(&mut self) -> Result<Option<Time>> {
        let first = self.at;
        let offset = self.minutes_from_hour();
        let is_four_digits = self.is_four_digits();
        let (hour, minute) = match (self.peek(), self.peek_at(1)) {
            (Number(12), Word("noon" | "midnight")) => {
                return self.attempt(|parser| (parser.at += 1, parser.time()).1);
            }
            (Word("one"), Word("am" | "pm" | "o'clock" | "in")) => (1, None),
            (Word("noon"), _) => (12, Some(0)),
            (Word("midnight"), _) => (0, Some(0)),
            (Clock(hour, minute), _) => (hour, Some(minute)),
            (Number(digits @ 100..1300), Word("am" | "pm")) if digits % 100 < 60 => {
                (digits / 100, Some(digits % 100))
            }
            (Number(digits), _) if is_four_digits && digits % 100 < 60 => (digits / 100, Some(digits % 100)),
            (
                Number(_),
                Month(_) | Word("minute" | "hour" | "day" | "week" | "seconds" | "times" | "business"),
            ) => return Ok(None),
            (Number(_), _) if self.dates_come_next() => return Ok(None),
            (Number(hour), _) => (hour, None),
            _ => return Ok(None),
        };
        let is_named = matches!(self.peek(), Word("noon" | "midnight"));
        let is_24_hour = is_four_digits
            || !is_named
                && (self.text[self.span()].starts_with('0')
                    || self.text[self.span()].contains('h') && minute.is_some());
        self.at += 1;
        let _ = self.eat("o'clock") || is_four_digits && self.eat("hour");
        let is_later = self.eat("pm");
        let has_meridiem = is_later || self.eat("am");
        let span = self.span_from(first);
        let writing = match (hour, minute) {
            _ if has_meridiem => Writing::Meridiem,
            _ if is_named => Writing::Settled,
            _ if is_24_hour || hour > 12 => Writing::TwentyFourHour,
            (_, None) => Writing::Hour,
            (10.., _) => Writing::FourDigits,
            _ => Writing::ThreeDigits,
        };
        let hour = match hour {
            1..=12 if has_meridiem => hour % 12 + if is_later { 12 } else { 0 },
            _ if has_meridiem => {
                return Err(
                    self.error(span, "`{}` is not a time; expected an hour from 1 to 12 with am or pm")
                );
            }
            24 => {
                return Err(self
                    .error(span, "`{}` is not a time; expected 00:00 to 23:59")
                    .help("the midnight that ends a day is 00:00 of the next"));
            }
            25.. => return Err(self.error(span, "`{}` is not a time; expected 00:00 to 23:59")),
            _ => hour,
        };
        let time = Time { minute: (hour * 60 + minute.unwrap_or(0) + offset) % MINUTES_A_DAY, writing, span };
        let next = [0, 1, 2].map(|ahead| self.peek_at(ahead));
        let (part, length) = match next {
            [Word("in"), Word("the"), part] => (PartOfDay::named(part), 3),
            [Word("at"), Word("night"), _] => (Some(PartOfDay::Night), 2),
            // These say more than the half of the day, so they are left to be read as phrases.
            [Word("every"), part, _] | [part, ..] => (PartOfDay::named(part), 0),
        };
        self.at += if part.is_some() { length } else { 0 };
        match part.or(self.clause.part.as_ref().map(|(part, _)| *part)) {
            Some(part) => self.within(part, Time { span: self.span_from(first), ..time }).map(Some),
            None => Ok(Some(time)),
        }
    }

    /// The "half past" or "ten to" before an hour, as minutes to add on a dial of one day.
    fn minutes_from_hour(&mut self) -> u32 {
        let minutes = match self.peek() {
            Word("half") => 30,
            Word("quarter") => 15,
            Number(minutes @ 1..30) => minutes,
            _ => return 0,
        };
        let link = 1 + usize::from(self.peek_at(1) == Word("minute"));
        // "10 to 6" is a range.
        let cannot_be_range = link == 2
            || self.peek() == Word("quarter")
            || self.is_after("at") && self.text[self.span()].starts_with(char::is_alphabetic);
        let offset = match (self.peek_at(link), self.peek_at(link + 1)) {
            (Word("past"), Number(1..=12) | Word("noon" | "midnight")) => minutes,
            (Word("to"), Number(1..=12) | Word("noon" | "midnight"))
                if cannot_be_range && !self.is_after("every") =>
            {
                MINUTES_A_DAY - minutes
            }
            _ => return 0,
        };
        self.at += link + 1;
        offset
    }

    /// Whether the next token is written as `0600` is.
    pub(super) fn is_four_digits(&self) -> bool {
        let written = &self.text[self.span()];
        written.len() == 4 && written.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Whether the numbers ahead are dates, as in "1, 15 of month".
    fn dates_come_next(&self) -> bool {
        let after = (0..)
            .map(|ahead| self.peek_at(ahead))
            .find(|token| !matches!(token, Number(_) | Word("," | "and" | "to")));
        matches!(after, Some(Word("of") | Month(_))) && !self.is_after("at")
    }
}
