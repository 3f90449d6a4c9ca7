//! Days in the terms that cron and Google's format have: dates, weekdays and nth weekdays.

use super::term::{add_weekday, by_weekday};
use super::{ALL_MONTHS, Days, FEBRUARY, LEAP_FEBRUARY, dates_in, dates_of_row, week_dates};
use crate::schedule::bits;
use crate::schedule::few::Few;

/// The union of the terms, within the months.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct DayRule {
    pub months: u16,
    /// Other months, which lack the rule's dates and so may be named or not.
    idle_months: u16,
    /// Whether it is for the February of leap years alone, or for the others alone.
    pub leap: Option<bool>,
    pub weekdays: u8,
    pub dates: u32,
    /// (ordinals, weekdays), as in "the first and third Monday".
    pub nth: Vec<(u8, u8)>,
    /// (dates, weekdays) that count only where they coincide, as in "Friday the 13th".
    pub coinciding: Vec<(u32, u8)>,
}

impl Days {
    /// One rule for each group of months that share a pattern.
    pub(crate) fn rules(&self) -> Vec<DayRule> {
        // Long months first, so that a group's first month shows all of its pattern.
        const LONGEST_FIRST: [usize; 12] = [0, 2, 4, 6, 7, 9, 11, 3, 5, 8, 10, 1];
        let mut rules = Vec::new();
        let mut left = self.months();
        if self.depends_on_leap_years() {
            left &= !(1 << FEBRUARY);
            for row in [FEBRUARY, LEAP_FEBRUARY].into_iter().filter(|row| self.0[*row] != [0; 7]) {
                let rule = DayRule::new(&self.0[row], dates_of_row(row));
                rules.push(DayRule { months: 1 << FEBRUARY, leap: Some(row == LEAP_FEBRUARY), ..rule });
            }
        }
        let row_of = |month: usize| &self.0[if month == FEBRUARY { LEAP_FEBRUARY } else { month }];
        while let Some(model) = LONGEST_FIRST.into_iter().find(|month| left >> month & 1 == 1) {
            let mut rule = DayRule::new(row_of(model), dates_in(model));
            for month in 0..12 {
                let expected = row_of(model).map(|dates| dates & dates_in(month));
                if expected == [0; 7] {
                    rule.idle_months |= 1 << month;
                } else if expected == *row_of(month) {
                    rule.months |= left & 1 << month;
                }
            }
            left &= !rule.months;
            rules.push(rule);
        }
        rules.order_by(|rule| rule.months.trailing_zeros());
        rules
    }
}

impl DayRule {
    fn new(row: &[u32; 7], possible: u32) -> Self {
        let by_weekday = by_weekday(row);
        let shared = by_weekday.iter().fold(possible, |shared, dates| shared & dates);
        let mut rule = Self { dates: if shared == possible { 0 } else { shared }, ..Self::default() };
        for (weekday, own) in by_weekday.into_iter().enumerate() {
            if own == possible {
                rule.weekdays |= 1 << weekday;
            } else if own != shared {
                let extra = own & !shared;
                let ordinals = (0..5)
                    .filter(|week| extra & week_dates(1 << week) != 0)
                    .fold(0, |all, week| all | 1 << week);
                if week_dates(ordinals) & possible | shared == own {
                    add_weekday(&mut rule.nth, ordinals, weekday);
                } else {
                    add_weekday(&mut rule.coinciding, extra, weekday);
                }
            }
        }
        rule
    }

    /// The months to write: all of them where the rest make no difference.
    pub(crate) fn written_months(&self) -> u16 {
        if self.months | self.idle_months == ALL_MONTHS { ALL_MONTHS } else { self.months }
    }

    /// The dates that exist in at least one of the months.
    pub(crate) fn possible_dates(&self) -> u32 {
        bits::members(self.months).fold(0, |dates, month| dates | dates_in(month as usize))
    }
}
