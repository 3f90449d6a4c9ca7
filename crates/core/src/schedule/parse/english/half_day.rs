//! Which half of the day a time is in. That is taken from the text, or asked; it is never guessed.

use super::Parser;
use super::clause::Frequency;
use super::lexer::Token;
use super::lexer::Token::Word;
use crate::schedule::parse::{ParseError, Result};
use crate::schedule::{MINUTES_A_DAY, Span, clock};

const HALF_DAY: u32 = MINUTES_A_DAY / 2;

#[derive(Clone)]
pub(super) struct Time {
    /// After midnight. An unsettled time is read on the 24-hour clock.
    pub(super) minute: u32,
    pub(super) writing: Writing,
    pub(super) span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writing {
    /// `6pm`, or an hour in a part of the day.
    Meridiem,
    /// `06:00`, `18`
    TwentyFourHour,
    /// `noon`
    Settled,
    /// `6`
    Hour,
    /// `6:30`
    ThreeDigits,
    /// `10:30`, which is also how the 24-hour clock writes it.
    FourDigits,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PartOfDay {
    Morning,
    Afternoon,
    Evening,
    Night,
}

/// A time, and where it stands among the others.
pub(super) struct Mention {
    time: Time,
    clause: usize,
    /// It goes on from the time before it, in one list or range.
    continues: bool,
    ends_range: bool,
}

impl Time {
    fn is_settled(&self) -> bool {
        matches!(self.writing, Writing::Meridiem | Writing::TwentyFourHour | Writing::Settled)
    }

    fn is_short(&self) -> bool {
        matches!(self.writing, Writing::Hour | Writing::ThreeDigits)
    }
}

fn other_half(minute: u32) -> u32 {
    (minute + HALF_DAY) % MINUTES_A_DAY
}

/// `5pm`, `12:30am`
fn with_meridiem(minute: u32) -> String {
    let past = if minute.is_multiple_of(60) { String::new() } else { format!(":{:02}", minute % 60) };
    format!("{}{past}{}", (minute / 60 + 11) % 12 + 1, if minute < HALF_DAY { "am" } else { "pm" })
}

impl PartOfDay {
    pub(super) fn named(token: Token) -> Option<Self> {
        match token {
            Word("morning") => Some(Self::Morning),
            Word("afternoon") => Some(Self::Afternoon),
            Word("evening") => Some(Self::Evening),
            Word("night" | "nightly") => Some(Self::Night),
            _ => None,
        }
    }

    /// Six o'clock is left out of the night: a nightly job may run at either.
    fn holds(self, minute: u32) -> bool {
        match self {
            Self::Morning => (1..12).contains(&(minute / 60)),
            Self::Afternoon => (12..19).contains(&(minute / 60)),
            Self::Evening => (16..24).contains(&(minute / 60)),
            Self::Night => !(6..19).contains(&(minute / 60)),
        }
    }
}

impl Parser<'_> {
    /// "every morning", "nightly", the "evenings" of "Monday evenings".
    pub(super) fn part_of_day(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let is_daily = self.eat("every") || self.peek() == Word("nightly");
        let _ = self.eat_all(&["in", "the"]) || self.peek_at(1) == Word("night") && self.eat("at");
        let Some(part) = self.take(PartOfDay::named) else { return Ok(None) };
        if is_daily {
            self.set_frequency(Frequency::Daily, first)?;
        }
        let clause = self.finished.len();
        if let Some(open) =
            self.times.iter().find(|mention| mention.clause == clause && !mention.time.is_settled())
        {
            return Err(self.two_readings(&[&open.time], 0));
        }
        // "Every morning at 8 and every evening at 6" goes on with more times.
        self.joins_next = self.joined && !self.clause.times.is_empty();
        self.clause.part = Some((part, self.span_from(first)));
        Ok(Some(()))
    }

    /// A part of the day gives no time by itself, and a night lies in two days.
    pub(super) fn check_part_of_day(&mut self) -> Result<()> {
        let clause = &self.clause;
        let Some((part, span)) = clause.part.clone() else { return Ok(()) };
        let is_nightly = part == PartOfDay::Night && clause.frequency == Some(Frequency::Daily);
        let has_range = clause.repeats.iter().any(|repeat| !repeat.ranges.is_empty());
        if clause.times.is_empty() && !has_range && !(is_nightly && clause.repeats.is_empty()) {
            return Err(self
                .error(span, "`{}` needs a time, as in `every morning at 8` or `hourly from 10pm to 6am`"));
        }
        let early = clause
            .times
            .ends()
            .map(|(first, _)| first)
            .filter(|first| *first < 6 * 60 && part == PartOfDay::Night && clause.names_days());
        match early {
            Some(time) if is_nightly => self
                .assumptions
                .push(format!("{} is on those days themselves, not on the mornings after", clock(time))),
            Some(time) => {
                let message =
                    format!("{} of that `{{}}` could be on the day named, or on the next", clock(time));
                return Err(self
                    .error(span, &message)
                    .help(format!("name the day that it is on, as in `Saturday at {}`", clock(time))));
            }
            None => {}
        }
        Ok(())
    }
    /// Settles a time by the part of the day that it was said to be in, unless it is settled already.
    pub(super) fn within(&mut self, part: PartOfDay, time: Time) -> Result<Time> {
        if time.is_settled() {
            if part != PartOfDay::Night && !part.holds(time.minute) && part.holds(other_half(time.minute)) {
                let (written, read) = (&self.text[time.span.clone()], clock(time.minute));
                self.assumptions.push(format!("`{written}` is {read}, whatever the part of the day"));
            }
            return Ok(time);
        }
        let readings = [time.minute, other_half(time.minute)];
        match readings.into_iter().find(|minute| part.holds(*minute)) {
            Some(minute) => Ok(Time { minute, writing: Writing::Meridiem, ..time }),
            None => Err(self.two_readings(&[&time], 0)),
        }
    }

    pub(super) fn note_times(&mut self, times: Vec<Time>, is_range: bool) {
        let clause = self.finished.len();
        let mention =
            |(index, time)| Mention { time, clause, continues: index > 0, ends_range: is_range && index > 0 };
        self.times.extend(times.into_iter().enumerate().map(mention));
    }

    /// An unsettled time is on the 24-hour clock, unless the times around it cast doubt on that.
    pub(super) fn check_halves_of_day(&mut self) -> Result<()> {
        let times: Vec<&Time> = self.times.iter().map(|mention| &mention.time).collect();
        let any_is = |writing| times.iter().any(|time| time.writing == writing);
        let Some(first_unsettled) = times.iter().position(|time| !time.is_settled()) else { return Ok(()) };

        let is_24_hour = any_is(Writing::TwentyFourHour);
        let turns_back = |index: usize| {
            let (earlier, later) = (&self.times[index - 1], &self.times[index]);
            let is_doubtful = |at: &usize| {
                times[*at].is_short() || !times[*at].is_settled() && later.continues && !is_24_hour
            };
            let is_backwards = (earlier.clause == later.clause
                || earlier.time.is_short() && later.time.is_short())
                && later.time.minute < earlier.time.minute + u32::from(later.ends_range);
            if is_backwards { [index, index - 1].into_iter().find(is_doubtful) } else { None }
        };
        let beside_meridiem = any_is(Writing::Meridiem).then_some(first_unsettled);
        if let Some(doubtful) = (1..times.len()).find_map(turns_back).or(beside_meridiem) {
            return Err(self.two_readings(&times, doubtful));
        }

        for bare in times.iter().filter(|time| time.writing == Writing::Hour && !is_24_hour) {
            let (written, read) = (&self.text[bare.span.clone()], clock(bare.minute));
            self.assumptions.push(format!("`{written}` has no am or pm, so it is read as {read}"));
        }
        Ok(())
    }

    /// Offers the text with the doubtful time in each half of the day, and no time left unsettled.
    fn two_readings(&self, times: &[&Time], doubtful: usize) -> ParseError {
        let reading = |chosen: u32| {
            let (mut text, mut done, mut previous) = (String::new(), self.start, 0);
            for (index, time) in times.iter().enumerate() {
                // The times after the doubtful one go on from it where they can.
                let would_turn_back = index > doubtful && time.minute < previous && time.minute < HALF_DAY;
                previous = match time.minute {
                    _ if index == doubtful => chosen,
                    minute if would_turn_back && !time.is_settled() => minute + HALF_DAY,
                    minute => minute,
                };
                if !time.is_settled() {
                    text.extend([&self.text[done..time.span.start], &with_meridiem(previous)]);
                    done = time.span.end;
                }
            }
            text + &self.text[done..]
        };
        let time = times[doubtful];
        let [early, late] = [time.minute % HALF_DAY, time.minute % HALF_DAY + HALF_DAY];
        let error =
            self.error(time.span.clone(), &format!("`{{}}` could be {} or {}", clock(early), clock(late)));
        ParseError { readings: vec![reading(early), reading(late)], ..error }
    }
}
