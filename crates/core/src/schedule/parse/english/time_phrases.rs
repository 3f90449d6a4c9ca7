//! Phrases that say at what times, or how often within a day.

use super::clause::Topic;
use super::half_day::{PartOfDay, Time, Writing};
use super::lexer::Token::{Clock, End, Month, Number, Ordinal, PastTheHour, Word};
use super::repeat::{Anchor, Repeat};
use super::{Parser, whole_minutes};
use crate::schedule::Window;
use crate::schedule::parse::Result;

impl Parser<'_> {
    /// Reads one phrase, or nothing if the next is not about times.
    pub(super) fn time_phrase(&mut self) -> Result<bool> {
        self.any_of(&[
            Self::tally,
            Self::part_of_day,
            Self::anchor,
            Self::period,
            Self::minutes_past,
            Self::hours,
            Self::active_range,
            Self::times,
        ])
    }

    /// The repetition that a phrase belongs to: the last one, unless that has such a part already.
    fn repeat(&mut self, first: usize, has_part: fn(&Repeat) -> bool) -> Result<&mut Repeat> {
        let span = self.span_from(first);
        if self.clause.repeats.last().is_none_or(has_part) {
            self.turn_to(Topic::Times)?;
            self.clause.repeats.push(Repeat { span: span.clone(), ..Repeat::default() });
        }
        self.clause.topic = Some(Topic::Times);
        let repeat = self.clause.repeats.last_mut().expect("one was just added");
        repeat.span.end = span.end;
        Ok(repeat)
    }

    /// What an interval is counted from.
    fn anchor(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let anchor = if self.eat_all(&["counted", "from", "when", "the", "job", "is", "created"]) {
            Anchor::Creation
        } else if self.eat_all(&["counted", "from", "midnight", "every", "day"]) {
            Anchor::Midnight
        } else if self.eat_all(&["restarting", "every", "day"]) {
            Anchor::WindowStart
        } else if self.eat_all(&["a", "window", "to"]) {
            return self.window_of_one_run().map(Some);
        } else if self.eat_all(&["starting", "on", "the", "hour"]) || self.eat_all(&["on", "the", "hour"]) {
            Anchor::PastTheHour(0)
        } else if self.eat_all(&["on", "the", "half", "hour"]) {
            Anchor::PastTheHour(30)
        } else if self.eat_all(&["starting", "at"]) || self.eat_all(&["starting", "from"]) {
            match self.take(|token| if let PastTheHour(minute) = token { Some(minute) } else { None }) {
                Some(minute) => Anchor::PastTheHour(minute),
                None => {
                    let time = self.required_time()?;
                    self.note_times(vec![time.clone()], false);
                    Anchor::Time(time.minute)
                }
            }
        } else {
            return Ok(None);
        };
        self.repeat(first, |repeat| repeat.anchor.is_some())?.anchor = Some(anchor);
        Ok(Some(()))
    }

    /// The rest of "once a day at 09:00 (a window until 10:00, in steps of 48 hours)".
    fn window_of_one_run(&mut self) -> Result<()> {
        let start = self.clause.times.ends().ok_or_else(|| self.expected("a time before the window"))?.0;
        let end = self.required_time()?.minute;
        self.require(&[",", "in", "steps", "of"])?;
        let step = self.length()?.ok_or_else(|| self.expected("an interval"))?;
        self.clause.window = Some(Window { step, start, end });
        Ok(())
    }

    /// "every 15 minutes", "hourly", "of every hour".
    fn period(&mut self) -> Result<Option<()>> {
        let first = self.at;
        if self.eat_all(&["of", "every", "hour"]) {
            let repeat = self.repeat(first, |_| false)?;
            repeat.step.get_or_insert(60);
            repeat.anchor.get_or_insert(Anchor::PastTheHour(0));
            return Ok(Some(()));
        }
        if self.eat("hourly") || self.eat_all(&["once", "a", "hour"]) {
            let repeat = self.repeat(first, |repeat| repeat.step.is_some())?;
            (repeat.step, repeat.follows_clock) = (Some(60), true);
            return Ok(Some(()));
        }
        if !self.eat("every") && !self.eat_all(&["once", "a"]) {
            return Ok(None);
        }
        if (self.peek(), self.peek_at(1)) == (Ordinal(2), End) {
            return Err(self
                .error(self.span(), "schedules run at most once a minute")
                .help("write `every minute`"));
        }
        let Some(step) = self.length()? else {
            return if matches!(self.peek(), Number(_)) && !matches!(self.peek_at(1), Word("of") | Month(_)) {
                self.at += 1;
                Err(self.expected("`minutes`, `hours`, `days`, `weeks` or `months`"))
            } else {
                Ok(None)
            };
        };
        self.repeat(first, |repeat| repeat.step.is_some())?.step = Some(step);
        Ok(Some(()))
    }

    /// "15 minutes", "hour", "half hour", "other hour", as minutes.
    fn length(&mut self) -> Result<Option<u32>> {
        self.attempt(|parser| {
            let first = parser.at;
            if parser.eat_all(&["half", "hour"])
                || parser.eat_all(&["half", "to", "hour"])
                || parser.eat_all(&["half", "a", "hour"])
            {
                return Ok(Some(30));
            }
            if parser.eat_all(&["quarter", "hour"]) {
                return Ok(Some(15));
            }
            if let Clock(hours, minutes) = parser.peek()
                && parser.text[parser.span()].contains(['h', 'H'])
            {
                parser.at += 1;
                parser.eat("minute");
                return whole_minutes(
                    (u64::from(hours) * 60 + u64::from(minutes)) * 60,
                    parser.span_from(first),
                )
                .map(Some);
            }
            let count = parser.take(|token| match token {
                Number(count) | Ordinal(count) => Some(count),
                Word("one") => Some(1),
                Word("other") => Some(2),
                _ => None,
            });
            let unit = parser.take(|token| match token {
                Word("seconds") | Ordinal(2) if count.is_some() => Some(1),
                Word("minute") => Some(60),
                Word("hour") => Some(3600),
                _ => None,
            });
            let minutes = |seconds: u64| {
                whole_minutes(u64::from(count.unwrap_or(1)) * seconds, parser.span_from(first))
            };
            unit.map(minutes).transpose()
        })
    }

    /// "at :00 and :45", "at 15 minutes past the hour", "at minute 5", "from :00 to :56".
    fn minutes_past(&mut self) -> Result<Option<()>> {
        let first = self.at;
        if let (Word("from"), PastTheHour(from), Word("to"), PastTheHour(to)) =
            (self.peek(), self.peek_at(1), self.peek_at(2), self.peek_at(3))
            && let Some(Repeat { step: Some(step), minutes: minutes @ 0, .. }) =
                self.clause.repeats.last_mut()
            && from <= to
        {
            *minutes = (from..=to).step_by(*step as usize).fold(0, |mask, minute| mask | 1 << minute);
            *step = 60;
            self.at += 4;
            return Ok(Some(()));
        }
        self.eat("at");
        let number = |parser: &mut Self| {
            Ok(parser.take(|token| if let Number(minute @ 0..60) = token { Some(minute) } else { None }))
        };
        let mut minutes = self.mask(60, |parser| {
            Ok(parser.take(|token| if let PastTheHour(minute) = token { Some(minute) } else { None }))
        })?;
        if minutes == 0 && self.eat("minute") {
            minutes = self.mask(60, number)?;
        } else if minutes == 0 {
            minutes = if self.eat("half") {
                1 << 30
            } else if self.eat("quarter") {
                1 << 15
            } else {
                self.mask(60, number)?
            };
            self.eat("minute");
            if minutes.count_ones() == 1
                && (self.eat_all(&["to", "the", "hour"]) || self.eat_all(&["before", "the", "hour"]))
            {
                minutes = 1 << ((60 - minutes.ilog2()) % 60);
            } else if self.peek() != Word("past")
                || matches!(self.peek_at(1), Number(_) | Word("noon" | "midnight"))
            {
                return Ok(None);
            }
        }
        if minutes == 0 {
            return Ok(None);
        }
        if self.eat("past")
            && !self.eat_all(&["the", "hour"])
            && !self.eat_all(&["every", "hour"])
            && self.clause.repeats.is_empty()
        {
            return Err(self.expected("`the hour`"));
        }
        self.repeat(first, |repeat| repeat.minutes != 0)?.minutes = minutes;
        Ok(Some(()))
    }

    /// "during hours 00, 03 and 09 to 12"
    fn hours(&mut self) -> Result<Option<()>> {
        let first = self.at;
        if !self.eat_all(&["during", "hour"]) {
            return Ok(None);
        }
        let hours = self.mask(24, |parser| {
            Ok(parser.take(|token| if let Number(hour @ 0..24) = token { Some(hour) } else { None }))
        })?;
        if hours == 0 {
            return Err(self.expected("an hour from 0 to 23"));
        }
        self.repeat(first, |_| false)?.hours |= hours as u32;
        Ok(Some(()))
    }

    /// "between 9am and 5pm", or the "from 2am" that an interval is counted from.
    fn active_range(&mut self) -> Result<Option<()>> {
        let first = self.at;
        if let Some(range) = self.attempt(Self::range_of_times)? {
            self.repeat(first, |_| false)?.ranges.push(range);
            return Ok(Some(()));
        }
        let start = if self.eat("from") { self.time()? } else { None };
        let Some(start) = start else { return Ok(None) };
        self.repeat(first, |repeat| repeat.anchor.is_some())?.anchor = Some(Anchor::Time(start.minute));
        self.note_times(vec![start], false);
        Ok(Some(()))
    }

    /// "between 9am and 5pm", "from 09:00 to 17:00", "9am-5pm".
    pub(super) fn range_of_times(&mut self) -> Result<Option<(u32, u32)>> {
        let link = if self.eat("between") { "and" } else { "to" };
        let is_announced = link == "and" || self.eat("from");
        let Some(start) = self.time()? else {
            return if link == "and" { Err(self.expected("a time")) } else { Ok(None) };
        };
        if !self.eat(link) && !self.eat("to") {
            return if link == "and" { Err(self.expected("`and` and a time")) } else { Ok(None) };
        }
        let Some(end) = self.time()? else {
            return if is_announced { Err(self.expected("a time")) } else { Ok(None) };
        };
        let range = (start.minute, end.minute);
        // The sentence for one of Google's windows keeps that format's 24-hour clock.
        if (self.peek(), self.peek_at(1)) != (Word(","), Word("restarting")) {
            self.note_times(vec![start, end], true);
        }
        Ok(Some(range))
    }

    /// "at 9am and 5:30 pm", "noon", "00:00".
    pub(super) fn listed_times(&mut self) -> Result<Vec<Time>> {
        let follows_part = self.at > 0 && PartOfDay::named(self.tokens[self.at - 1].0).is_some();
        let is_announced = self.eat("at") || follows_part;
        let times = self.list(|parser| {
            let is_worded = matches!(parser.peek_at(1), Word("o'clock" | "past" | "to"));
            Ok(parser.time()?.filter(|time| {
                is_announced || is_worded && time.span.len() > 2 || time.writing != Writing::Hour
            }))
        })?;
        if times.is_empty()
            && self.is_after("at")
            && !matches!(self.peek(), Word("the" | "every" | "last") | Ordinal(1))
        {
            return Err(self.expected("a time such as `9am` or `17:30`"));
        }
        Ok(times)
    }

    fn times(&mut self) -> Result<Option<()>> {
        let times = self.listed_times()?;
        let Some(earliest) = times.first() else { return Ok(None) };
        if !self.joined && !self.clause.times.is_empty() {
            return Err(self
                .error(earliest.span.clone(), "it is unclear which days `{}` goes with")
                .help("give each time its own days, as in `Mondays at 9am and Fridays at 5pm`"));
        }
        self.turn_to(Topic::Times)?;
        times.iter().for_each(|time| self.clause.times.insert(time.minute));
        self.note_times(times, false);
        Ok(Some(()))
    }
}
