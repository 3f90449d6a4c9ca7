//! The part of a sentence that gives the days.

use super::Writer;
use super::times::Shape;
use crate::schedule::days::{Group, ODD_DATES, Wording};
use crate::schedule::parse::CronField::{Date, Month, Weekday};
use crate::schedule::words::{ORDINALS, ordinal, ordinal_suffix};
use crate::schedule::{
    ALL_DATES, ALL_MONTHS, ALL_WEEKDAYS, Count, Days, MONTH_NAMES, Term, WEEKDAY_NAMES, bits, dates_in,
};

impl Writer {
    pub(super) fn days(&mut self, days: &Days, shape: Shape) {
        let Wording { groups, exceptions } = days.wording();
        let first = groups[0].terms[0];
        let reads_as_aside = first.is_weekly() && is_one_range(first.weekdays) && first != Term::EVERY_DAY
            || shape == Shape::AroundTheClock && self.text.contains(',')
            || shape == Shape::Ranges && first == Term::EVERY_DAY;
        self.put(if reads_as_aside { ", " } else { " " });
        self.groups(&groups, ", and also ");
        if !exceptions.is_empty() {
            self.put(", except ");
            self.groups(&exceptions, ", and except ");
        }
    }

    fn groups(&mut self, groups: &[Group], link: &str) {
        let terms =
            groups.iter().flat_map(|group| group.terms.iter().enumerate().map(move |term| (group, term)));
        for (overall, (group, (index, term))) in terms.enumerate() {
            self.put(if overall == 0 { "" } else { link });
            self.term(*term, group.months, overall == 0);
            self.months_of(*term, group.months, index > 0 && link.ends_with("also ") && group.leap.is_none());
            if let Some(is_leap) = group.leap {
                self.put(if is_leap { " in leap years" } else { " in common years" });
            }
        }
    }

    fn term(&mut self, term: Term, months: u16, is_first: bool) {
        let Term { count, numbers, from_end, weekdays } = term;
        let named_weekdays = |out: &mut Self, last_word| {
            out.list(from_monday(weekdays), last_word, |out, day| out.put(WEEKDAY_NAMES[day]))
        };
        match count {
            _ if term == Term::EVERY_DAY => self.marked(Date, |out| out.put("every day")),
            _ if term.is_weekly() => {
                let lead = if is_one_range(weekdays) { "" } else { "on " };
                self.put(if is_first { lead } else { "on every " });
                self.marked(Weekday, |out| out.weekdays(weekdays, if is_first { "s" } else { "" }));
            }
            Count::Weeks => {
                self.put("on the ");
                self.marked(Weekday, |out| {
                    out.list(bits::members(numbers), "and", |out, nth| out.place(nth, from_end));
                    out.put(" ");
                    named_weekdays(out, "and");
                });
            }
            Count::Dates if !from_end => {
                let possible = bits::members(months).fold(0, |dates, month| dates | dates_in(month as usize));
                self.put("on ");
                self.marked(Date, |out| out.dates(numbers, possible));
                if weekdays != ALL_WEEKDAYS {
                    self.put(" when it is a ");
                    self.marked(Weekday, |out| named_weekdays(out, "or"));
                }
            }
            Count::Dates | Count::BusinessDays => {
                self.put("on the ");
                self.marked(Date, |out| {
                    out.counted_days(
                        numbers,
                        from_end,
                        if count == Count::Dates { " day" } else { " business day" },
                    )
                });
            }
            Count::NearestWeekday => {
                self.put("on the weekday nearest ");
                self.marked(Date, |out| out.dates(numbers, ALL_DATES));
            }
        }
    }

    /// `second`, `last`, `second to last`
    fn place(&mut self, index: u32, from_end: bool) {
        if index > 0 || !from_end {
            self.put(&ORDINALS.get(index as usize).map_or_else(|| ordinal(index + 1), |word| (*word).into()));
        }
        if from_end {
            self.put(if index == 0 { "last" } else { " to last" });
        }
    }

    /// `last day`, `first 3 business days`
    fn counted_days(&mut self, numbers: u32, from_end: bool, noun: &str) {
        if numbers > 1 && (numbers + 1).is_power_of_two() {
            self.place(0, from_end);
            self.put(" ");
            self.number(numbers.count_ones());
            self.text.extend([noun, "s"]);
        } else {
            self.list(bits::members(numbers), "and", |out, index| out.place(index, from_end));
            self.put(noun);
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

    fn months_of(&mut self, term: Term, months: u16, named_before: bool) {
        let is_within_month =
            term.count == Count::Weeks || term.weekdays == ALL_WEEKDAYS && !term.is_weekly();
        if months == ALL_MONTHS {
            if is_within_month {
                let in_every_month = [28, 4, 20, 28][term.count as usize];
                let may_be_missing = term.numbers.trailing_zeros() >= in_every_month;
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
