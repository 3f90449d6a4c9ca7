//! Plain English: phrases about times and about days, in any order. It reads every sentence that
//! [`crate::schedule::sentence`] writes, and refuses what has two readings.

mod clause;
mod day_phrases;
mod half_day;
mod lexer;
mod time_phrases;

use clause::{Clause, Topic};
use lexer::Token;
use lexer::Token::{End, Word};
pub(super) use lexer::is_calendar_word;

use super::{Format, ParseError, Parsed, Result, WrittenDates};
use crate::schedule::Span;

/// The longest interval that Google's format can spell: 99999 hours.
const LONGEST_INTERVAL: u64 = 99_999 * 60;

/// Words that show a text beginning with numbers to be English rather than cron.
pub(super) fn is_link_word(word: &str) -> bool {
    ["of", "and", "at", "past"].iter().any(|link| link.eq_ignore_ascii_case(word))
}

pub(super) fn whole_minutes(seconds: u64, span: Span) -> Result<u32> {
    let problem = match seconds {
        0 => "an interval cannot be 0; expected 1 or more",
        1..60 => "schedules run at most once a minute",
        _ if !seconds.is_multiple_of(60) => {
            "schedules run on whole minutes, and this interval is not a whole number of them"
        }
        _ if seconds / 60 > LONGEST_INTERVAL => "an interval is at most 99999 hours",
        _ if seconds / 60 > 99_999 && !seconds.is_multiple_of(3600) => {
            "an interval of more than 99999 minutes is in whole hours"
        }
        _ => return Ok((seconds / 60) as u32),
    };
    Err(ParseError::new(span, problem))
}

pub(super) fn parse(text: &str, start: usize) -> Result<Parsed> {
    let tokens = lexer::tokenize(text, start)?;
    let clause = Clause::starting_at(start);
    let mut parser = Parser {
        text,
        tokens,
        at: 0,
        joined: false,
        clause,
        finished: Vec::new(),
        assumptions: Vec::new(),
        dates: None,
        times: Vec::new(),
    };
    parser.eat("run");
    while parser.peek() != End {
        parser.phrase()?;
    }
    if parser.joined && parser.tokens[parser.at - 1].0 != Word(".") {
        return Err(parser.expected("a time or a day"));
    }
    parser.check_halves_of_day()?;
    parser.finish_clause();
    let schedule = clause::assemble(&parser.finished, &mut parser.assumptions)?;
    Ok(Parsed {
        assumptions: parser.assumptions,
        dates: parser.dates,
        ..Parsed::new(schedule, Format::PlainEnglish)
    })
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    /// Whether "and" or a comma stands before the next phrase.
    joined: bool,
    clause: Clause,
    finished: Vec<Clause>,
    assumptions: Vec<String>,
    dates: Option<WrittenDates>,
    /// Every time of day so far, in the order of the text.
    times: Vec<half_day::Mention>,
}

impl Parser<'_> {
    fn phrase(&mut self) -> Result<()> {
        if self.eat(",") || self.eat("and") || self.eat("also") || self.peek_at(1) == End && self.eat(".") {
            self.joined = true;
            return Ok(());
        }
        if self.eat(";") {
            self.finish_clause();
        } else if self.peek() == Word("synchronized") {
            return Err(self
                .error(self.span(), "`synchronized` goes straight after an interval, with no days")
                .help(
                    "write `every 2 hours synchronized`, or give a day a time, as in `every monday 09:00`",
                ));
        } else if !(self.eat("only") || self.time_phrase()? || self.day_phrase()?) {
            return Err(self.expected("a time such as `at 9am`, a day such as `on Mondays`, or `every …`"));
        }
        self.joined = false;
        Ok(())
    }

    /// Starts a new clause where "Mondays at 9 and Fridays at 5pm" turns back to what it began with.
    fn turn_to(&mut self, topic: Topic) {
        if self.joined && self.clause.is_complete() && self.clause.topic != Some(topic) {
            self.finish_clause();
        }
        self.clause.topic = Some(topic);
    }

    fn finish_clause(&mut self) {
        self.close_days(None);
        let here = self.span().start;
        let mut clause = std::mem::replace(&mut self.clause, Clause::starting_at(here));
        clause.span.end = here.max(clause.span.start);
        self.finished.push(clause);
    }

    fn peek(&self) -> Token {
        self.peek_at(0)
    }

    fn peek_at(&self, ahead: usize) -> Token {
        self.tokens.get(self.at + ahead).map_or(End, |(token, _)| *token)
    }

    fn eat(&mut self, word: &str) -> bool {
        self.eat_all(&[word])
    }

    /// Takes the words if they all come next, in order.
    fn eat_all(&mut self, words: &[&str]) -> bool {
        let found = words
            .iter()
            .enumerate()
            .all(|(ahead, word)| matches!(self.peek_at(ahead), Word(next) if next == *word));
        self.at += if found { words.len() } else { 0 };
        found
    }

    fn require(&mut self, words: &[&str]) -> Result<()> {
        if self.eat_all(words) { Ok(()) } else { Err(self.expected(&format!("`{}`", words.join(" ")))) }
    }

    /// Runs a reader, and puts back what it took if it finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let start = self.at;
        let found = read(self)?;
        if found.is_none() {
            self.at = start;
        }
        Ok(found)
    }

    /// Items separated by commas, "and" or "or". A separator that no item follows is left alone.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<Option<T>>) -> Result<Vec<T>> {
        let mut items: Vec<T> = self.attempt(&item)?.into_iter().collect();
        let further = |parser: &mut Self| {
            let separated = parser.eat(",") | (parser.eat("and") || parser.eat("or"));
            if separated { item(parser) } else { Ok(None) }
        };
        while !items.is_empty()
            && let Some(next) = self.attempt(further)?
        {
            items.push(next);
        }
        Ok(items)
    }

    /// The mask of a list of values and ranges on a dial of `size` positions; 0 if there is none.
    fn mask(&mut self, size: u32, value: impl Fn(&mut Self) -> Result<Option<u32>>) -> Result<u64> {
        let ranges = self.list(|parser| {
            let Some(first) = value(parser)? else {
                return Ok(None);
            };
            let last = parser.attempt(|parser| if parser.eat("to") { value(parser) } else { Ok(None) })?;
            Ok(Some(crate::schedule::bits::cyclic_range(first, last.unwrap_or(first), size)))
        })?;
        Ok(ranges.into_iter().fold(0, |mask, range| mask | range))
    }

    /// Takes the next token if `read` makes something of it.
    fn take<T>(&mut self, read: impl FnOnce(Token) -> Option<T>) -> Option<T> {
        read(self.peek()).inspect(|_| self.at += 1)
    }

    fn span(&self) -> Span {
        self.tokens[self.at.min(self.tokens.len() - 1)].1.clone()
    }

    /// From the token at `first` to the last one taken.
    fn span_from(&self, first: usize) -> Span {
        self.tokens[first].1.start..self.tokens[self.at.max(first + 1) - 1].1.end
    }

    /// `{}` in the message stands for the text at fault.
    fn error(&self, span: Span, message: &str) -> ParseError {
        ParseError::new(span.clone(), message.replacen("{}", &self.text[span], 1))
    }

    fn expected(&self, expected: &str) -> ParseError {
        match self.peek() {
            End => self.error(
                self.span_from(self.at.saturating_sub(1)),
                &format!("expected {expected} after `{{}}`"),
            ),
            _ => self.error(self.span(), &format!("unexpected `{{}}`; expected {expected}")),
        }
    }
}
