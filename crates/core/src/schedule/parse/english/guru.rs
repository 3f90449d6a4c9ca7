//! crontab.guru's wording, which names cron's fields in order: "At minute 0 past every 2nd hour on Monday."

use super::Parser;
use super::lexer::Token::{self, Clock, End, Month, Number, Ordinal, Weekday, Word};
use crate::schedule::parse::Result;
use crate::schedule::{ALL_MONTHS, Days, Schedule, Term, Times};

struct Field {
    unit: &'static str,
    size: u32,
    /// A value, counted from zero.
    read: fn(Token) -> Option<u32>,
}

const MINUTE: Field = Field {
    unit: "minute",
    size: 60,
    read: |token| if let Number(minute @ 0..60) = token { Some(minute) } else { None },
};
const HOUR: Field = Field {
    unit: "hour",
    size: 24,
    read: |token| if let Number(hour @ 0..24) = token { Some(hour) } else { None },
};
const DATE: Field = Field {
    unit: "day-of-month",
    size: 31,
    read: |token| if let Number(date @ 1..=31) = token { Some(date - 1) } else { None },
};
const WEEKDAY: Field = Field {
    unit: "day-of-week",
    size: 7,
    read: |token| if let Weekday(day) = token { Some(day) } else { None },
};
const MONTH: Field = Field {
    unit: "month",
    size: 12,
    read: |token| if let Month(month) = token { Some(month) } else { None },
};

impl Parser<'_> {
    /// The schedule, if the whole text is in this wording.
    pub(super) fn guru(&mut self) -> Result<Option<Schedule>> {
        let is_marked = |pair: &[(Token, _)]| {
            matches!(
                (pair[0].0, pair[1].0),
                (Word("at"), Word("minute" | "every"))
                    | (_, Word("day-of-month" | "day-of-week"))
                    | (Ordinal(_) | Word("every"), Word("month"))
            )
        };
        if !self.tokens.windows(2).any(is_marked) || !self.eat("at") {
            return Ok(None);
        }
        let Some(times) = self.guru_times()? else { return Ok(None) };
        let dates = self.field_after(&["on"], &DATE)?.map(|dates| Term::dates(dates as u32));
        let needs_both = self.eat("if");
        let link: &[&str] = if dates.is_some() && !needs_both { &["and", "on"] } else { &["on"] };
        let weekdays = self.field_after(link, &WEEKDAY)?.map(|weekdays| weekdays as u8);
        let months = self.field_after(&["in"], &MONTH)?.map_or(ALL_MONTHS, |months| months as u16);
        let terms = match (dates, weekdays) {
            (Some(dates), Some(weekdays)) if needs_both => vec![dates.on(weekdays)],
            _ if needs_both => return Ok(None),
            (None, None) => vec![Term::EVERY_DAY],
            _ => dates.into_iter().chain(weekdays.map(Term::weekdays)).collect(),
        };
        self.eat(".");
        Ok((self.peek() == End).then(|| Schedule::calendar(times, Days::any_of(&terms, months))))
    }

    fn guru_times(&mut self) -> Result<Option<Times>> {
        if let Clock(hour @ 0..24, minute) = self.peek() {
            let is_24_hour = self.span().len() == "00:00".len();
            self.at += 1;
            return Ok(is_24_hour.then(|| Times::product(1 << hour, 1 << minute)));
        }
        let Some(minutes) = self.field_after(&[], &MINUTE)? else { return Ok(None) };
        let hours = self.field_after(&["past"], &HOUR)?.map_or(Times::ALL_HOURS, |hours| hours as u32);
        Ok(Some(Times::product(hours, minutes)))
    }

    fn field_after(&mut self, link: &[&str], field: &Field) -> Result<Option<u64>> {
        self.attempt(|parser| {
            let items = if parser.eat_all(link) {
                parser.list(|parser| Ok(parser.field_item(field)))?
            } else {
                Vec::new()
            };
            Ok(items.into_iter().reduce(|mask, item| mask | item))
        })
    }

    /// "minute 5", "every 2nd hour from 9 through 17"
    fn field_item(&mut self, field: &Field) -> Option<u64> {
        self.eat(field.unit);
        if !self.eat("every") {
            return self.take(field.read).map(|value| 1 << value);
        }
        let step =
            self.take(|token| if let Ordinal(step @ 1..) = token { Some(step) } else { None }).unwrap_or(1);
        self.eat(field.unit).then_some(())?;
        let (mut first, mut last) = (0, field.size - 1);
        if self.eat("from") {
            first = self.take(field.read)?;
            (self.text[self.span()].eq_ignore_ascii_case("through") && self.eat("to")).then_some(())?;
            // Sunday is also 7.
            last = self
                .take(field.read)
                .map(|last| if field.size == 7 && last == 0 && first > 0 { 7 } else { last })?;
        }
        (first <= last).then(|| {
            (first..=last).step_by(step as usize).fold(0, |mask, value| mask | 1 << (value % field.size))
        })
    }
}
