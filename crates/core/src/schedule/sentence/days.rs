//! The part of a sentence that gives the days.

use super::Writer;
use super::times::Shape;
use crate::schedule::parse::CronField::{Date, Month, Weekday};
use crate::schedule::words::{ORDINALS, ordinal_suffix};
use crate::schedule::{ALL_MONTHS, ALL_WEEKDAYS, DayRule, Days, MONTH_NAMES, WEEKDAY_NAMES, bits};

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
                self.marked(Weekday, |out| out.weekdays(weekdays, if is_first { "s" } else { "" }));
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
            self.ranges(dates.into(), |out, date| {
                out.number(date + 1);
                out.put(ordinal_suffix(date + 1));
            });
        }
    }

    pub(super) fn weekdays(&mut self, weekdays: u8, plural: &str) {
        self.names(weekdays.into(), &WEEKDAY_NAMES, 1, is_one_range(weekdays), plural);
    }

    /// The names in a mask as one range, or as a list that begins at `usual` unless they are all in a row.
    fn names(&mut self, mask: u64, names: &[&str], usual: u32, as_range: bool, suffix: &str) {
        let size = names.len() as u32;
        let first = start_of_range(mask, size).unwrap_or(usual);
        let name = |step: u32| names[((first + step) % size) as usize];
        if as_range {
            self.text.extend([name(0), " through ", name(mask.count_ones() - 1)]);
        } else {
            let steps = (0..size).filter(|step| mask >> ((first + step) % size) & 1 == 1);
            self.list(steps, "and", |out, step| out.text.extend([name(step), suffix]));
        }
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
        let as_range =
            !named_before && months.count_ones() > 3 && start_of_range(months.into(), 12).is_some();
        self.put(match (is_within_month, as_range) {
            (true, true) => " of every month from ",
            (true, false) => " of ",
            (false, true) => " from ",
            (false, false) => " in ",
        });
        self.marked(Month, |out| {
            if named_before {
                out.put("those months")
            } else {
                out.names(months.into(), &MONTH_NAMES, 0, as_range, "")
            }
        });
    }
}

fn from_monday(weekdays: u8) -> impl Iterator<Item = usize> {
    (1..=7).map(|day| day % 7).filter(move |day| weekdays >> day & 1 == 1)
}

fn is_one_range(weekdays: u8) -> bool {
    weekdays.count_ones() >= 3 && start_of_range(weekdays.into(), 7).is_some()
}

/// Where the members begin, if they are all in a row on a dial of `size` positions.
fn start_of_range(mask: u64, size: u32) -> Option<u32> {
    let starts = mask & !(mask << 1 | mask >> (size - 1));
    (starts.count_ones() == 1).then(|| starts.trailing_zeros())
}
