//! A month of a given year, for walking the calendar.

use chrono::{Datelike, NaiveDate};

use super::Calendar;
use super::days::{FEBRUARY, LEAP_FEBRUARY, LENGTHS};

/// The days that RFC 3339 can write, counted from 1970.
pub(super) const FIRST_DAY: i64 = -719_162;
pub(super) const LAST_DAY: i64 = 2_932_896;

#[derive(Clone, Copy)]
pub(crate) struct Month {
    year: u32,
    /// January is 0.
    index: u32,
    first_weekday: u32,
    /// Its 1st, in days since 1970.
    pub first_day: i64,
}

impl Month {
    /// The month that holds a day, counted from 1970, in the years 1 to 9999. This is Neri and Schneider's
    /// division-free conversion, in which a year runs from March so that the leap day comes last.
    #[inline]
    pub(crate) fn containing(day: i64) -> Option<Self> {
        let since_march_of_year_0 =
            (FIRST_DAY..=LAST_DAY).contains(&day).then_some((day + 719_468) as u32)?;
        let in_quarter_days = 4 * since_march_of_year_0 + 3;
        let (century, in_century) = (in_quarter_days / 146_097, (in_quarter_days % 146_097) | 3);
        let (year, day_of_year) = (100 * century + in_century / 1461, in_century % 1461 / 4);
        let scaled = 2141 * day_of_year + 132_377;
        let (index, date) = (scaled >> 16, (scaled & 0xffff) / 2141);
        let (year, index) = if index >= 12 { (year + 1, index - 12) } else { (year, index) };
        // 1 March of year 0 was a Wednesday.
        let first_weekday = (since_march_of_year_0 - date + 3) % 7;
        Some(Self { year, index, first_weekday, first_day: day - i64::from(date) })
    }

    /// Its row in a set of days.
    #[inline]
    fn row(self) -> usize {
        let is_leap_year = self.year.is_multiple_of(if self.year.is_multiple_of(25) { 16 } else { 4 });
        if self.index as usize == FEBRUARY && is_leap_year { LEAP_FEBRUARY } else { self.index as usize }
    }

    #[inline]
    pub(crate) fn length(self) -> u32 {
        LENGTHS[self.row()]
    }

    #[inline]
    pub(crate) fn next(self) -> Self {
        let length = self.length();
        let (year, index) = if self.index == 11 { (self.year + 1, 0) } else { (self.year, self.index + 1) };
        let first_weekday = (self.first_weekday + length) % 7;
        Self { year, index, first_weekday, first_day: self.first_day + i64::from(length) }
    }

    /// The mask of dates on which any of the calendars runs.
    #[inline]
    pub(crate) fn dates(self, calendars: &[Calendar]) -> u32 {
        calendars.iter().fold(0, |dates, part| dates | part.days.in_month(self.row(), self.first_weekday))
    }

    pub(crate) fn has_run_on(day: NaiveDate, calendars: &[Calendar]) -> bool {
        Self::containing(day.to_epoch_days().into())
            .is_some_and(|month| month.dates(calendars) >> day.day0() & 1 == 1)
    }

    /// The index of the calendar that runs on one of [`Self::dates`].
    #[inline]
    pub(crate) fn owner(self, date: u32, calendars: &[Calendar]) -> usize {
        let last = calendars.len() - 1;
        let owns = |part: &Calendar| part.days.in_month(self.row(), self.first_weekday) >> date & 1 == 1;
        calendars[..last].iter().position(owns).unwrap_or(last)
    }
}

/// Sunday is 0. 1 January 1970 was a Thursday.
#[inline]
pub(crate) fn weekday(day: i64) -> u32 {
    (day + 4).rem_euclid(7) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_chrono() {
        for day in (FIRST_DAY..=LAST_DAY).step_by(13) {
            let (month, date) =
                (Month::containing(day).unwrap(), NaiveDate::from_epoch_days(day as i32).unwrap());
            let first = date.with_day(1).unwrap();
            assert_eq!(
                (month.year as i32, month.index, month.first_day),
                (date.year(), date.month0(), first.to_epoch_days().into())
            );
            assert_eq!(
                (month.length(), month.first_weekday),
                (date.num_days_in_month().into(), first.weekday().num_days_from_sunday())
            );
        }
    }
}
