//! The part of a sentence that gives the days.

use super::Writer;
use super::times::Shape;
use crate::bits;
use crate::parse::CronField::{Date, Month, Weekday};
use crate::schedule::{ALL_MONTHS, ALL_WEEKDAYS, DayRule, Days, MONTH_NAMES, WEEKDAY_NAMES};
use crate::words::{ORDINALS, ordinal_suffix};

const ODD_DATES: u32 = 0x5555_5555;

enum Term {
    /// Dates, on every weekday or only on some.
    Dates(u32, u8),
    Nth(u8, u8),
    Weekdays(u8),
}

impl Writer {
    pub(super) fn days(&mut self, days: &Days, shape: Shape) {
        let rules = days.rules();
        let mut is_first = true;
        for rule in &rules {
            let months = if rules.len() == 1 { rule.written_months() } else { rule.months };
            let dates = (rule.dates != 0)
                .then_some((rule.dates, ALL_WEEKDAYS))
                .into_iter()
                .chain(rule.coinciding.iter().copied());
            let terms = dates.map(|(dates, weekdays)| Term::Dates(dates, weekdays));
            let terms =
                terms.chain(rule.nth.iter().map(|(ordinals, weekdays)| Term::Nth(*ordinals, *weekdays)));
            for (index, term) in
                terms.chain((rule.weekdays != 0).then_some(Term::Weekdays(rule.weekdays))).enumerate()
            {
                let reads_as_aside = matches!(term, Term::Weekdays(weekdays) if is_one_range(weekdays) && weekdays != ALL_WEEKDAYS);
                self.put(match is_first {
                    true if reads_as_aside || shape == Shape::AroundTheClock && self.text.contains(',') => {
                        ", "
                    }
                    true if shape == Shape::Ranges && matches!(term, Term::Weekdays(ALL_WEEKDAYS)) => ", ",
                    true => " ",
                    false => ", and also ",
                });
                self.term(&term, rule, is_first);
                self.months_of(&term, months, index > 0);
                is_first = false;
            }
        }
    }

    fn term(&mut self, term: &Term, rule: &DayRule, is_first: bool) {
        match *term {
            Term::Weekdays(ALL_WEEKDAYS) => self.marked(Date, |out| out.put("every day")),
            Term::Weekdays(weekdays) => {
                self.put(if !is_first {
                    "on every "
                } else if is_one_range(weekdays) {
                    ""
                } else {
                    "on "
                });
                self.marked(Weekday, |out| out.weekdays(weekdays, if is_first { "s" } else { "" }, "and"));
            }
            Term::Nth(ordinals, weekdays) => {
                self.put("on the ");
                self.marked(Weekday, |out| {
                    out.list(bits::members(ordinals), "and", |out, nth| out.put(ORDINALS[nth as usize]));
                    out.put(" ");
                    out.list(from_monday(weekdays), "and", |out, day| out.put(WEEKDAY_NAMES[day]));
                });
            }
            Term::Dates(dates, weekdays) => {
                self.put("on ");
                self.marked(Date, |out| out.dates(dates, rule.possible_dates()));
                if weekdays != ALL_WEEKDAYS {
                    self.put(" when it is a ");
                    self.marked(Weekday, |out| {
                        out.list(from_monday(weekdays), "or", |out, day| out.put(WEEKDAY_NAMES[day]))
                    });
                }
            }
        }
    }

    fn dates(&mut self, dates: u32, possible: u32) {
        if dates == ODD_DATES & possible {
            self.put("odd-numbered days");
        } else if dates == !ODD_DATES & possible {
            self.put("even-numbered days");
        } else {
            self.put("the ");
            self.ranges(dates.into(), "and", |out, date, _| {
                out.number(date + 1);
                out.put(ordinal_suffix(date + 1));
            });
        }
    }

    pub(super) fn weekdays(&mut self, weekdays: u8, plural: &str, last_word: &str) {
        let (turn, mask) = turned(weekdays.into(), 7, 1);
        self.ranges(mask, last_word, |out, day, in_range| {
            out.put(WEEKDAY_NAMES[(day + turn) as usize % 7]);
            out.put(if in_range { "" } else { plural });
        });
    }

    fn months_of(&mut self, term: &Term, months: u16, named_before: bool) {
        let is_within_month = matches!(term, Term::Nth(..) | Term::Dates(_, ALL_WEEKDAYS));
        if months == ALL_MONTHS {
            if is_within_month {
                let may_be_missing = matches!(*term, Term::Dates(dates, _) if dates.trailing_zeros() >= 28)
                    || matches!(*term, Term::Nth(0b10000, _));
                self.put(" of ");
                self.marked(Month, |out| {
                    out.put(if may_be_missing { "every month that has one" } else { "every month" })
                });
            }
            return;
        }
        self.put(if is_within_month { " of " } else { " in " });
        self.marked(Month, |out| {
            if named_before {
                return out.put("those months");
            }
            let (turn, mask) = turned(months.into(), 12, 0);
            out.ranges(mask, "and", |out, month, _| out.put(MONTH_NAMES[(month + turn) as usize % 12]));
        });
    }
}

fn from_monday(weekdays: u8) -> impl Iterator<Item = usize> {
    (1..=7).map(|day| day % 7).filter(move |day| weekdays >> day & 1 == 1)
}

fn is_one_range(weekdays: u8) -> bool {
    weekdays.count_ones() >= 3 && bits::stretches(turned(weekdays.into(), 7, 1).1).count() == 1
}

/// A mask turned to begin at `usual`, or at the start of its one range if that goes round the dial.
fn turned(mask: u64, size: u32, usual: u32) -> (u32, u64) {
    let turn = |by: u32| (mask >> by | mask << (size - by)) & bits::range(0, size - 1);
    let starts = mask & !turn(size - 1);
    let by = if starts.count_ones() == 1 && mask.count_ones() >= 3 { starts.trailing_zeros() } else { usual };
    (by, turn(by))
}
