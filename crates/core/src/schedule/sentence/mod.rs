//! One sentence that is true of a schedule's runs. It is written from the model, not from the text, so
//! spellings with the same runs get the same sentence, and the plain-English parser reads it back.

mod days;
mod times;

use serde::Serialize;

use super::parse::CronField;
use super::{ALL_WEEKDAYS, Calendar, Interval, MINUTES_A_DAY, Refinement, Schedule, Span, Window};

/// The words of a sentence that come from one cron field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mark {
    pub field: CronField,
    pub span: Span,
}

pub fn describe(schedule: &Schedule) -> String {
    write(schedule, None).text
}

/// The sentence, and which of its words belong to which cron field. Marks are in order and never overlap.
pub fn describe_with_marks(schedule: &Schedule) -> (String, Vec<Mark>) {
    let writer = write(schedule, Some(Vec::new()));
    (writer.text, writer.marks.unwrap_or_default())
}

fn write(schedule: &Schedule, marks: Option<Vec<Mark>>) -> Writer {
    let mut out = Writer { text: String::with_capacity(96), marks };
    match schedule {
        Schedule::Calendars(parts) if parts.is_empty() => out.put("never: the months have no such date"),
        Schedule::Calendars(parts) | Schedule::Refined(parts, _) => {
            for (index, part) in Calendar::fewest(parts).iter().enumerate() {
                out.put(if index == 0 { "" } else { "; " });
                let is_daily = part.days.is_all();
                let shape = out.times(&part.times, is_daily);
                if !is_daily {
                    out.days(&part.days, shape);
                } else if shape != times::Shape::AroundTheClock {
                    out.put(if shape == times::Shape::List { " " } else { ", " });
                    out.marked(CronField::Date, |out| out.put("every day"));
                }
            }
        }
        Schedule::Window(window) => out.window(*window),
        Schedule::Interval(interval) => out.interval(*interval),
    }
    if let Some(refinement) = schedule.refinement() {
        out.refinement(refinement);
    }
    out.text[..1].make_ascii_uppercase();
    out
}

struct Writer {
    text: String,
    marks: Option<Vec<Mark>>,
}

impl Writer {
    fn refinement(&mut self, refinement: &Refinement) {
        if refinement.has_seconds() {
            self.put(if refinement.seconds.count_ones() == 1 { ", at second " } else { ", at seconds " });
            self.ranges(refinement.seconds, Self::number);
        }
        if let Some((count, unit)) = refinement.every {
            self.text += &format!(", every {count} {}s", unit.name());
        }
        if let Some(start) = refinement.start {
            self.text += &format!("{} starting {start}", if refinement.every.is_some() { "" } else { "," });
        }
        if !refinement.years.is_empty() {
            self.put(", in ");
            self.list(refinement.years.chunk_by(|year, next| year + 1 == *next), "and", |out, years| {
                out.number(years[0] as u32);
                if let [_, .., last] = years {
                    out.text += &format!(" through {last}");
                }
            });
        }
        if !refinement.skipped.is_empty() {
            self.put(", except ");
            self.list(refinement.skipped.iter(), "and", |out, day| out.put(&day.to_string()));
        }
    }

    fn interval(&mut self, Interval { minutes, weekdays }: Interval) {
        if weekdays == ALL_WEEKDAYS && minutes > MINUTES_A_DAY && minutes % MINUTES_A_DAY == 0 {
            self.put("every ");
            self.number(minutes / MINUTES_A_DAY);
            self.put(" days");
        } else {
            self.every(minutes);
        }
        self.put(", counted from when the job is created");
        if weekdays != ALL_WEEKDAYS {
            self.put(", only on ");
            self.weekdays(weekdays, "s");
        }
    }

    fn window(&mut self, window: Window) {
        if window.is_synchronized() {
            self.every(window.step);
            self.put(", counted from midnight each day");
        } else if window.step > window.length() {
            self.put("once a day at ");
            self.clock(window.start);
            self.put(" (a window until ");
            self.clock(window.end);
            self.put(", in steps of ");
            self.length(window.step);
            self.put(")");
        } else {
            self.every(window.step);
            self.put(" from ");
            self.clock(window.start);
            self.put(if window.length().is_multiple_of(window.step) { " to " } else { " until " });
            self.clock(window.end);
            self.put(", restarting each day");
        }
    }

    fn every(&mut self, minutes: u32) {
        self.put("every ");
        match minutes {
            1 => self.put("minute"),
            60 => self.put("hour"),
            _ => self.length(minutes),
        }
    }

    fn length(&mut self, minutes: u32) {
        let (count, unit) =
            if minutes.is_multiple_of(60) { (minutes / 60, " hour") } else { (minutes, " minute") };
        self.number(count);
        self.put(unit);
        self.put(if count == 1 { "" } else { "s" });
    }

    #[inline]
    fn put(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn number(&mut self, number: u32) {
        if number >= 10 {
            self.number(number / 10);
        }
        self.text.push(char::from(b'0' + (number % 10) as u8));
    }

    fn two_digits(&mut self, number: u32) {
        self.number(number / 10);
        self.number(number % 10);
    }

    fn clock(&mut self, time: u32) {
        self.marked(CronField::Hour, |out| out.two_digits(time / 60 % 24));
        self.put(":");
        self.marked(CronField::Minute, |out| out.two_digits(time % 60));
    }

    #[inline]
    fn marked(&mut self, field: CronField, write: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        write(self);
        if let Some(marks) = &mut self.marks {
            marks.push(Mark { field, span: start..self.text.len() });
        }
    }

    /// `a, b and c`
    fn list<T>(&mut self, items: impl Iterator<Item = T>, last_word: &str, write: impl Fn(&mut Self, T)) {
        let mut items = items.enumerate().peekable();
        while let Some((index, item)) = items.next() {
            match (index, items.peek()) {
                (0, _) => {}
                (_, Some(_)) => self.put(", "),
                (_, None) => self.text.extend([" ", last_word, " "]),
            }
            write(self, item);
        }
    }

    /// The members of a mask, with three or more in a row written as a range.
    fn ranges(&mut self, mask: u64, write: impl Fn(&mut Self, u32)) {
        let items = super::bits::stretches(mask).flat_map(|(first, last)| {
            let is_pair = last == first + 1;
            [Some((first, if is_pair { first } else { last })), is_pair.then_some((last, last))]
                .into_iter()
                .flatten()
        });
        self.list(items, "and", |out, (first, last)| {
            write(out, first);
            if first != last {
                out.put(" through ");
                write(out, last);
            }
        });
    }
}
