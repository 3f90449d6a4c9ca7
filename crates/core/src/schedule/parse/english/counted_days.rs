//! Days named by their place: "the 15th", "the last Friday", "the 3rd business day".

use super::Parser;
use super::lexer::Token::{Month, Number, Ordinal, Word};
use crate::schedule::parse::Result;
use crate::schedule::{Count, Term, bits};

/// Masks of places, from the start and from the end.
#[derive(Clone, Copy, Default)]
struct Places {
    forward: u32,
    backward: u32,
}

impl Parser<'_> {
    /// `is_marked` says that the words before show a bare number to be a date.
    pub(super) fn counted_days(&mut self, is_marked: bool) -> Result<Option<Vec<Term>>> {
        if let Some(term) = self.attempt(Self::days_before_the_last)? {
            return Ok(Some(vec![term]));
        }
        let first = self.at;
        let noun_before = self.take(|token| match token {
            Word("day") => Some(Count::Dates),
            Word("business") => Some(Count::BusinessDays),
            _ => None,
        });
        let is_marked = is_marked || noun_before.is_some() || !matches!(self.peek(), Number(_));
        let places = self.places()?;
        if places.forward | places.backward != 0
            && self.peek() == Word("week")
            && self.peek_at(1) == Word("of")
        {
            let error = self.error(self.span(), "a month does not begin or end with a whole week");
            return Err(
                error.help("write `the first 7 days`, `the last 7 days`, or a day such as `the last Friday`")
            );
        }
        let is_of_other_unit =
            matches!(self.peek(), Word("minute" | "hour" | "week" | "month" | "quarter" | "year"));
        if places.forward | places.backward == 0
            || is_of_other_unit
            || !is_marked && !matches!(self.peek(), Word("of") | Month(_))
        {
            return Ok(None);
        }
        let span = self.span_from(first);
        let term = match noun_before {
            Some(count) => Term::new(count, 0),
            None => self.counted_noun()?,
        };
        let (most, limit) = match term.count {
            Count::Weeks => (5, "a month has at most five of a weekday; expected first to fifth"),
            Count::BusinessDays => {
                (23, "days are counted within one month, which has at most 23 business days")
            }
            _ => (31, ""),
        };
        let may_be_date = places.forward >> usize::from(term.count == Count::BusinessDays) != 0
            && (term.count == Count::BusinessDays || places.forward >> most != 0);
        let written = self.text[span.clone()].to_ascii_lowercase();
        let is_set_apart = term.count != Count::Dates
            && written.starts_with(|c: char| c.is_ascii_digit())
            && written.contains("the last");
        if places.backward != 0 && (may_be_date || is_set_apart) {
            let error = self.error(self.span_from(first), "in `{}`, the number could be a date or a count");
            return Err(error.help("name each in full, as in `on the 15th day and on the last business day`"));
        }
        if (places.forward | places.backward) >> most != 0 {
            return Err(self.error(span, limit));
        }
        if term.count == Count::BusinessDays {
            self.note_holidays();
        }
        let terms =
            [Term { numbers: places.forward, ..term }, Term { numbers: places.backward, ..term.backwards() }];
        Ok(Some(terms.into_iter().filter(|term| term.numbers != 0).collect()))
    }

    /// What the places count, as a term without numbers.
    fn counted_noun(&mut self) -> Result<Term> {
        if self.eat("business") || self.eat("weekday") {
            return Ok(Term::new(Count::BusinessDays, 0));
        }
        if self.peek() == Word("weekend") {
            let error = self.error(self.span(), "a weekend can lie in two months, so it has no single place");
            return Err(error.help("name the day, as in `the first Saturday`"));
        }
        Ok(match self.weekdays()? {
            0 => {
                self.eat("day");
                Term::dates(0).on(self.coinciding_weekdays()?)
            }
            weekdays => Term::new(Count::Weeks, 0).on(weekdays),
        })
    }

    /// "1st to 5th and last", "second to last", "last 3"
    fn places(&mut self) -> Result<Places> {
        let each = self.list(|parser| {
            parser.eat("the");
            let counts_days = matches!(parser.peek_at(2), Word("day" | "business" | "weekday"));
            let (places, length) = match (parser.peek(), parser.peek_at(1), parser.peek_at(2)) {
                (Word("last"), Number(count @ 1..=31), _) if counts_days => {
                    (Places { forward: 0, backward: bits::range(0, count - 1) as u32 }, 2)
                }
                (Ordinal(1), Number(count @ 1..=31), _) if counts_days => {
                    (Places { forward: bits::range(0, count - 1) as u32, backward: 0 }, 2)
                }
                (Word("last"), ..) => (Places { forward: 0, backward: 1 }, 1),
                (Ordinal(nth @ 2..=31), Word("to" | "from"), Word("last")) => {
                    (Places { forward: 0, backward: 1 << (nth - 1) }, 3)
                }
                (Ordinal(nth @ 2..=31), Word("last"), _) => {
                    (Places { forward: 0, backward: 1 << (nth - 1) }, 2)
                }
                _ => {
                    return Ok(parser
                        .range(31, Self::date)?
                        .map(|dates| Places { forward: dates as u32, backward: 0 }));
                }
            };
            parser.at += length;
            Ok(Some(places))
        })?;
        let join = |all: Places, one: Places| Places {
            forward: all.forward | one.forward,
            backward: all.backward | one.backward,
        };
        Ok(each.into_iter().fold(Places::default(), join))
    }

    /// "2 days before the last day", "the business day before the last business day"
    fn days_before_the_last(&mut self) -> Result<Option<Term>> {
        let count = self.take(|token| match token {
            Number(count @ 1..=22) => Some(count),
            Word("one" | "a") => Some(1),
            _ => None,
        });
        let (noun, kind) = if self.peek() == Word("business") {
            ("business", Count::BusinessDays)
        } else {
            ("day", Count::Dates)
        };
        let is_found = self.eat_all(&[noun, "before", "the", "last", noun])
            || self.eat_all(&[noun, "before", "last", noun]);
        Ok(is_found.then(|| Term::new(kind, 1 << count.unwrap_or(1)).backwards()))
    }

    pub(super) fn dates(&mut self) -> Result<u32> {
        Ok(self.mask(31, Self::date)? as u32)
    }

    /// A date of the month, counted from zero.
    fn date(&mut self) -> Result<Option<u32>> {
        self.eat("the");
        match (self.peek(), self.peek_at(1)) {
            (Number(_), Word("am" | "pm" | "o'clock" | "noon" | "minute" | "past" | "times")) => Ok(None),
            (Number(_), _) if self.is_four_digits() => Ok(None),
            (Number(date @ 1..=31) | Ordinal(date @ 1..=31), _) => Ok(self.take(|_| Some(date - 1))),
            (Number(_) | Ordinal(_), _) => {
                Err(self.error(self.span(), "no month has a day `{}`; expected 1 to 31"))
            }
            _ => Ok(None),
        }
    }
}
