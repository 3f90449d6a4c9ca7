//! Plain English: phrases about times and about days, in any order. It reads every sentence that
//! [`crate::schedule::sentence`] writes, and refuses what has two readings.

mod clause;
mod clock_time;
mod counted_days;
mod cycle;
mod day_phrases;
mod exceptions;
mod guru;
mod half_day;
mod lead_in;
mod lexer;
mod repeat;
mod tally;
mod time_phrases;
mod vocabulary;
mod zone_words;

use clause::{Clause, Topic};
use lexer::Token::{End, Word};
use lexer::{Lexed, Token};
pub(super) use vocabulary::is_calendar_word;

use super::{Format, ParseError, Parsed, Result, WrittenDates};
use crate::schedule::few::Few;
use crate::schedule::{ALL_WEEKDAYS, Refinement, Schedule, Span, Unit, bits};

/// The longest interval that Google's format can spell: 99999 hours.
const LONGEST_INTERVAL: u64 = 99_999 * 60;

/// Words that show a text beginning with numbers to be English rather than cron.
pub(super) fn is_link_word(word: &str) -> bool {
    ["of", "and", "at", "past", "daily", "every"].iter().any(|link| link.eq_ignore_ascii_case(word))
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
    let (after_lead_in, task) = lead_in::skip(text, start);
    let Lexed { tokens, zone } = lexer::tokenize(text, after_lead_in)?;
    let assumptions = task.map(|task| format!("`{}` was left out", &text[task])).into_iter().collect();
    let mut parser =
        Parser { text, start, tokens, clause: Clause::starting_at(start), assumptions, ..Parser::default() };
    let schedule = match parser.attempt(Parser::guru)? {
        Some(schedule) => schedule,
        None => parser.schedule()?,
    };
    Ok(Parsed {
        assumptions: parser.assumptions,
        dates: parser.dates,
        zone,
        ..Parsed::new(schedule, Format::PlainEnglish)
    })
}

/// Takes a phrase of one kind, if that comes next.
type Reader<'a> = fn(&mut Parser<'a>) -> Result<Option<()>>;

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    start: usize,
    tokens: Vec<(Token, Span)>,
    at: usize,
    /// Whether "and" or a comma stands before the next phrase.
    joined: bool,
    /// The phrase just read passes that on to the next.
    joins_next: bool,
    clause: Clause,
    finished: Vec<Clause>,
    /// The first of the finished clauses that no `;` parts from the open one.
    part_start: usize,
    cycle: Option<cycle::Cycle>,
    tally: Option<tally::Tally>,
    refinement: Refinement,
    assumptions: Vec<String>,
    dates: Option<WrittenDates>,
    /// Every time of day so far, in the order of the text.
    times: Vec<half_day::Mention>,
}

impl<'a> Parser<'a> {
    fn schedule(&mut self) -> Result<Schedule> {
        while self.peek() != End {
            self.phrase()?;
        }
        if self.joined && !self.is_after(".") && !self.is_after(",") {
            return Err(self.expected("a time or a day"));
        }
        self.check_halves_of_day()?;
        self.finish_clause()?;
        self.spread_exception();
        if let Some(interval) = self.interval()? {
            return Ok(interval);
        }
        self.settle_cycle()?;
        let schedule = clause::assemble(&self.finished, &mut self.assumptions);
        if let Some(tally) = &self.tally {
            let says_when = self.finished.iter().any(|clause| clause.has_times() || clause.names_days());
            let calendars = schedule.as_ref().ok().and_then(Schedule::widened).filter(|_| says_when);
            tally.check(&calendars.unwrap_or_default(), self.text)?;
        }
        let schedule = schedule?;
        self.check_start(&schedule)?;
        let mut refinement = std::mem::take(&mut self.refinement);
        refinement.skipped.order_by(|each| *each);
        refinement.skipped.dedup();
        refinement.years.order_by(|each| *each);
        refinement.years.dedup();
        Ok(schedule.refined(refinement))
    }

    /// The schedule, if it steps in elapsed time.
    fn interval(&self) -> Result<Option<Schedule>> {
        let ([only], true) =
            (&self.finished[..], self.refinement == Refinement::default() && self.tally.is_none())
        else {
            return Ok(None);
        };
        let days = match &self.cycle {
            None => return Ok(only.as_interval()),
            Some(cycle) if !only.is_bare() || cycle.is_ordinal || cycle.unit == Unit::Month => {
                return Ok(None);
            }
            Some(cycle) => u64::from(cycle.count) * if cycle.unit == Unit::Week { 7 } else { 1 },
        };
        Ok(Some(Schedule::interval(whole_minutes(days * 86_400, only.span.clone())?, ALL_WEEKDAYS)))
    }

    fn phrase(&mut self) -> Result<()> {
        if self.eat("also") {
            // Months that are named later are not about the days before it.
            self.joined = true;
            return self.close_days(None);
        }
        if self.eat(",") || self.eat("and") || self.peek_at(1) == End && self.eat(".") {
            self.joined = true;
            return Ok(());
        }
        if self.eat(";") {
            self.finish_clause()?;
            self.part_start = self.finished.len();
        } else if let Some(refusal) = self.known_refusal() {
            return Err(refusal);
        } else if !(self.eat("only") || self.overall_phrase()? || self.time_phrase()? || self.day_phrase()?) {
            return Err(match self.eat("every") {
                true => self.expected("an interval such as `5 minutes`, `day`, or a weekday"),
                false => self.expected("a time such as `at 9am`, a day such as `on Mondays`, or `every …`"),
            });
        }
        self.joined = std::mem::take(&mut self.joins_next);
        Ok(())
    }

    /// The cause and the way out, if what comes next is often asked for but cannot be read.
    fn known_refusal(&self) -> Option<ParseError> {
        let (message, help) = match [0, 1, 2].map(|ahead| self.peek_at(ahead)) {
            [Word("synchronized"), ..] => (
                "`synchronized` goes straight after an interval, with no days",
                "write `every 2 hours synchronized`, or give a day a time, as in `every monday 09:00`",
            ),
            [Word("business"), Word("hour"), _] | [_, Word("business"), Word("hour")] => (
                "business hours differ from place to place",
                "name them, as in `every hour between 9am and 5pm on weekdays`",
            ),
            [Word("to"), Token::Date(_), _] => {
                ("a schedule has no last day", "leave that out, and pause the job when the day comes")
            }
            [Word("every"), Word("other") | Token::Number(_), Word("weekday" | "business")] => (
                "only days, weeks and months can be counted from a date",
                "name the days, as in `on Mondays, Wednesdays and Fridays`",
            ),
            _ => return None,
        };
        Some(self.error(self.span(), message).help(help))
    }

    /// Starts a new clause where "Mondays at 9 and Fridays at 5pm" turns back to what it began with.
    fn turn_to(&mut self, topic: Topic) -> Result<()> {
        if self.joined && self.clause.is_complete() && self.clause.topic != Some(topic) {
            self.finish_clause()?;
        }
        self.clause.topic = Some(topic);
        Ok(())
    }

    fn finish_clause(&mut self) -> Result<()> {
        self.close_days(None)?;
        self.check_part_of_day()?;
        let here = self.span().start;
        let mut clause = std::mem::replace(&mut self.clause, Clause::starting_at(here));
        clause.span.end = here.max(clause.span.start);
        self.finished.push(clause);
        Ok(())
    }

    /// Runs the first reader that finds its phrase.
    fn any_of(&mut self, readers: &[Reader<'a>]) -> Result<bool> {
        for read in readers {
            if self.attempt(read)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_after(&self, word: &'static str) -> bool {
        self.at > 0 && self.tokens[self.at - 1].0 == Word(word)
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
        let ranges = self.list(|parser| parser.range(size, &value))?;
        Ok(ranges.into_iter().fold(0, |mask, range| mask | range))
    }

    /// The mask of one value or range.
    fn range(&mut self, size: u32, value: impl Fn(&mut Self) -> Result<Option<u32>>) -> Result<Option<u64>> {
        let Some(first) = value(self)? else { return Ok(None) };
        let last = self.attempt(|parser| if parser.eat("to") { value(parser) } else { Ok(None) })?;
        Ok(Some(bits::cyclic_range(first, last.unwrap_or(first), size)))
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
