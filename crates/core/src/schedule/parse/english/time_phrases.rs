//! Phrases that say at what times, or how often within a day.

use super::clause::{Anchor, Frequency, Repeat, Topic};
use super::half_day::{PartOfDay, Time, Writing};
use super::lexer::Token::{Clock, Month, Number, Ordinal, PastTheHour, Weekday, Word};
use super::{Parser, whole_minutes};
use crate::schedule::parse::Result;
use crate::schedule::{ALL_MONTHS, Window};

impl Parser<'_> {
    /// Reads one phrase, or nothing if the next is not about times.
    pub(super) fn time_phrase(&mut self) -> Result<bool> {
        let readers = [
            Self::part_of_day,
            Self::anchor,
            Self::period,
            Self::minutes_past,
            Self::hours,
            Self::range,
            Self::times,
        ];
        for read in readers {
            if self.attempt(read)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The repetition that a phrase belongs to: the last one, unless that has such a part already.
    fn repeat(&mut self, first: usize, has_part: fn(&Repeat) -> bool) -> &mut Repeat {
        let span = self.span_from(first);
        if self.clause.repeats.last().is_none_or(has_part) {
            self.turn_to(Topic::Times);
            self.clause.repeats.push(Repeat { span: span.clone(), ..Repeat::default() });
        }
        self.clause.topic = Some(Topic::Times);
        let repeat = self.clause.repeats.last_mut().expect("one was just added");
        repeat.span.end = span.end;
        repeat
    }

    /// "every morning", "nightly", the "evenings" of "Monday evenings".
    fn part_of_day(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let is_daily = self.eat("every") || self.peek() == Word("nightly");
        let Some(part) =
            self.take(|token| PartOfDay::named(token).filter(|part| is_daily || *part != PartOfDay::Night))
        else {
            return Ok(None);
        };
        if !self.clause.times.is_empty() || !self.eat("at") && part != PartOfDay::Night {
            return Err(
                self.error(self.span_from(first), "`{}` needs a time after it, as in `every morning at 8`")
            );
        }
        if is_daily {
            self.set_frequency(Frequency::Daily, first)?;
        }
        let times = self.list(Self::time)?;
        self.turn_to(Topic::Times);
        let times: Vec<Time> =
            times.into_iter().map(|time| self.within(part, time)).collect::<Result<_>>()?;
        times.iter().for_each(|time| self.clause.times.insert(time.minute));
        self.note_times(times, false);
        Ok(Some(()))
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
        } else if self.eat_all(&["(", "a", "window", "to"]) {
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
        self.repeat(first, |repeat| repeat.anchor.is_some()).anchor = Some(anchor);
        Ok(Some(()))
    }

    /// The rest of "once a day at 09:00 (a window until 10:00, in steps of 48 hours)".
    fn window_of_one_run(&mut self) -> Result<()> {
        let start = self.clause.times.ends().ok_or_else(|| self.expected("a time before the window"))?.0;
        let end = self.required_time()?.minute;
        self.require(&[",", "in", "steps", "of"])?;
        let (step, _) = self.length()?.ok_or_else(|| self.expected("an interval"))?;
        self.clause.window = Some(Window { step, start, end });
        self.require(&[")"])
    }

    /// "every 15 minutes", "hourly", "of every hour", "every 2 weeks", "every 3 months".
    fn period(&mut self) -> Result<Option<()>> {
        let first = self.at;
        if self.eat_all(&["of", "every", "hour"]) {
            let repeat = self.repeat(first, |_| false);
            repeat.step.get_or_insert(60);
            repeat.anchor.get_or_insert(Anchor::PastTheHour(0));
            return Ok(Some(()));
        }
        if self.eat("hourly") || self.eat_all(&["once", "a", "hour"]) {
            let repeat = self.repeat(first, |repeat| repeat.step.is_some());
            (repeat.step, repeat.follows_clock) = (Some(60), true);
            return Ok(Some(()));
        }
        self.eat_all(&["once"]);
        if !self.eat("every") {
            return Ok(None);
        }
        self.refuse_every_other(first)?;
        if let (Number(months), Word("month")) = (self.peek(), self.peek_at(1)) {
            self.at += 2;
            return self.every_few_months(months, first).map(Some);
        }
        // "every day" and "every week" are calendars; with a number they are intervals.
        if matches!(self.peek(), Word("day" | "week")) {
            return Ok(None);
        }
        let Some((step, unit)) = self.length()? else {
            return if matches!(self.peek(), Number(_)) && self.peek_at(1) != Word("of") {
                self.at += 1;
                Err(self.expected("`minutes`, `hours`, `days`, `weeks` or `months`"))
            } else {
                Ok(None)
            };
        };
        if matches!(unit, "day" | "week") {
            self.clause.whole_days = Some((step, unit, self.span_from(first)));
        } else {
            self.repeat(first, |repeat| repeat.step.is_some()).step = Some(step);
        }
        Ok(Some(()))
    }

    fn refuse_every_other(&mut self, first: usize) -> Result<()> {
        let is_scoped = (0..4).any(|ahead| matches!(self.peek_at(2 + ahead), Word("of" | "in")));
        let (message, help) = match (self.peek(), self.peek_at(1)) {
            (Word("other"), Weekday(_)) => (
                "`{}` has no equivalent: no schedule format counts alternate weeks",
                "run on the first and third of that weekday, or run every week and have the job skip alternate ones",
            ),
            (Ordinal(2..), Weekday(_) | Word("day" | "minute" | "hour" | "week" | "month")) if !is_scoped => {
                (
                    "`{}` has two readings: an interval, or a place in the month",
                    "write an interval with a number (`every 2 days`), or add `of the month`",
                )
            }
            (Ordinal(2), super::End) => ("schedules run at most once a minute", "write `every minute`"),
            _ => return Ok(()),
        };
        self.at = (self.at + 2).min(self.tokens.len() - 1);
        Err(self.error(self.span_from(first), message).help(help))
    }

    fn every_few_months(&mut self, months: u32, first: usize) -> Result<()> {
        if months == 0 || 12 % months != 0 {
            return Err(self.error(
                self.span_from(first),
                "`{}` has no equivalent: only 1, 2, 3, 4, 6 or 12 months fit a year",
            ));
        }
        let mask = (0..12).step_by(months as usize).fold(0, |mask, month| mask | 1 << month);
        if mask != ALL_MONTHS {
            self.assumptions.push("no first month was given, so the months are counted from January".into());
        }
        self.set_frequency(Frequency::Months(mask), first)
    }

    /// "15 minutes", "hour", "half hour", "other day", as minutes and the unit.
    fn length(&mut self) -> Result<Option<(u32, &'static str)>> {
        self.attempt(|parser| {
            let first = parser.at;
            if parser.eat_all(&["half", "hour"]) || parser.eat_all(&["half", "a", "hour"]) {
                return Ok(Some((30, "minute")));
            }
            if parser.eat_all(&["quarter", "hour"]) {
                return Ok(Some((15, "minute")));
            }
            let count = parser.take(|token| match token {
                Number(count) => Some(count),
                Word("one") => Some(1),
                Word("other") => Some(2),
                _ => None,
            });
            let unit = parser.take(|token| match token {
                Word("seconds") | Ordinal(2) if count.is_some() => Some(("second", 1)),
                Word("minute") => Some(("minute", 60)),
                Word("hour") => Some(("hour", 3600)),
                Word("day") => Some(("day", 86_400)),
                Word("week") => Some(("week", 604_800)),
                _ => None,
            });
            let minutes = |seconds: u64| {
                whole_minutes(u64::from(count.unwrap_or(1)) * seconds, parser.span_from(first))
            };
            unit.map(|(unit, seconds)| Ok((minutes(seconds)?, unit))).transpose()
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
            minutes = if self.eat("half") { 1 << 30 } else { self.mask(60, number)? };
            self.eat("minute");
            if self.peek() != Word("past") {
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
        self.repeat(first, |repeat| repeat.minutes != 0).minutes = minutes;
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
        self.repeat(first, |_| false).hours |= hours as u32;
        Ok(Some(()))
    }

    /// "between 9am and 5pm", "from 09:00 to 17:00", "9am-5pm".
    fn range(&mut self) -> Result<Option<()>> {
        let first = self.at;
        let link = if self.eat("between") { "and" } else { "to" };
        let is_announced = link == "and" || self.eat("from");
        let Some(start) = self.time()? else {
            return if link == "and" { Err(self.expected("a time")) } else { Ok(None) };
        };
        if !self.eat(link) && !self.eat("to") {
            return if is_announced { Err(self.expected(&format!("`{link}` and a time"))) } else { Ok(None) };
        }
        let Some(end) = self.time()? else {
            return if is_announced { Err(self.expected("a time")) } else { Ok(None) };
        };
        let range = (start.minute, end.minute);
        self.repeat(first, |_| false).ranges.push(range);
        // The sentence for one of Google's windows keeps that format's 24-hour clock.
        if (self.peek(), self.peek_at(1)) != (Word(","), Word("restarting")) {
            self.note_times(vec![start, end], true);
        }
        Ok(Some(()))
    }

    /// "at 9am and 5:30 pm", "noon", "00:00".
    fn times(&mut self) -> Result<Option<()>> {
        let is_announced = self.eat("at");
        let times = self
            .list(|parser| Ok(parser.time()?.filter(|time| is_announced || time.writing != Writing::Hour)))?;
        if times.is_empty() {
            return if is_announced {
                Err(self.expected("a time such as `9am` or `17:30`"))
            } else {
                Ok(None)
            };
        }

        if !self.joined && !self.clause.times.is_empty() {
            return Err(self
                .error(times[0].span.clone(), "it is unclear which days `{}` goes with")
                .help("give each time its own days, as in `Mondays at 9am and Fridays at 5pm`"));
        }
        self.turn_to(Topic::Times);
        times.iter().for_each(|time| self.clause.times.insert(time.minute));
        self.note_times(times, false);
        Ok(Some(()))
    }

    fn required_time(&mut self) -> Result<Time> {
        self.time()?.ok_or_else(|| self.expected("a time such as `9am` or `17:30`"))
    }

    fn time(&mut self) -> Result<Option<Time>> {
        let first = self.at;
        let (hour, minute) = match (self.peek(), self.peek_at(1)) {
            (Number(12), Word("noon" | "midnight")) => {
                return self.attempt(|parser| (parser.at += 1, parser.time()).1);
            }
            (Word("noon"), _) => (12, Some(0)),
            (Word("midnight"), _) => (0, Some(0)),
            (Clock(hour, minute), _) => (hour, Some(minute)),
            (Number(_), Month(_) | Word("minute" | "hour" | "day" | "week" | "seconds")) => return Ok(None),
            (Number(_), _) if self.dates_come_next() => return Ok(None),
            (Number(hour), _) => (hour, None),
            _ => return Ok(None),
        };
        let is_named = matches!(self.peek(), Word(_));
        let has_leading_zero = self.text[self.span()].starts_with('0');
        self.at += 1;
        self.eat("o'clock");
        let is_later = self.eat("pm");
        let has_meridiem = is_later || self.eat("am");
        let span = self.span_from(first);
        let writing = match (hour, minute) {
            _ if has_meridiem => Writing::Meridiem,
            _ if is_named => Writing::Settled,
            _ if has_leading_zero || hour > 12 => Writing::TwentyFourHour,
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
                    .help("midnight is 00:00"));
            }
            25.. => return Err(self.error(span, "`{}` is not a time; expected 00:00 to 23:59")),
            _ => hour,
        };
        let time = Time { minute: hour * 60 + minute.unwrap_or(0), writing, span };
        match (self.peek(), self.peek_at(1), PartOfDay::named(self.peek_at(2))) {
            (Word("in"), Word("the"), Some(part)) => {
                self.at += 3;
                self.within(part, Time { span: self.span_from(first), ..time }).map(Some)
            }
            _ => Ok(Some(time)),
        }
    }

    /// Whether the numbers ahead are dates, as in "1, 15 of month".
    fn dates_come_next(&self) -> bool {
        let after = (0..)
            .map(|ahead| self.peek_at(ahead))
            .find(|token| !matches!(token, Number(_) | Word("," | "and" | "to")));
        let is_announced = self.at > 0 && self.tokens[self.at - 1].0 == Word("at");
        matches!(after, Some(Word("of") | Month(_))) && !is_announced
    }
}
