//! A month of a given year, for walking the calendar.

use chrono::{Datelike, NaiveDate};

use super::Calendar;

#[derive(Clone, Copy)]
pub struct Month {
    year: i32,
    /// January is 0.
    index: u32,
    first_weekday: u32,
    /// Its 1st, in days since 1970.
    pub first_day: i64,
}

impl Month {
    /// The month that holds a day, counted from 1970.
    #[inline]
    pub fn containing(day: i64) -> Option<Self> {
        let date = NaiveDate::from_epoch_days(day.try_into().ok()?)?;
        let first_day = day - i64::from(date.day0());
        Some(Self { year: date.year(), index: date.month0(), first_weekday: weekday(first_day), first_day })
    }

    #[inline]
    pub fn length(self) -> u32 {
        let leap = || self.year % 4 == 0 && (self.year % 100 != 0 || self.year % 400 == 0);
        super::days::common_length(self.index as usize) + u32::from(self.index == 1 && leap())
    }

    #[inline]
    pub fn next(self) -> Self {
        let length = self.length();
        let (year, index) = if self.index == 11 { (self.year + 1, 0) } else { (self.year, self.index + 1) };
        let first_weekday = (self.first_weekday + length) % 7;
        Self { year, index, first_weekday, first_day: self.first_day + i64::from(length) }
    }

    /// The mask of dates on which any of the calendars runs.
    #[inline]
    pub fn dates(self, calendars: &[Calendar]) -> u32 {
        let dates = calendars
            .iter()
            .fold(0, |dates, part| dates | part.days.in_month(self.index, self.first_weekday));
        dates & ((1 << self.length()) - 1)
    }

    /// The index of the calendar that runs on one of [`Self::dates`].
    #[inline]
    pub fn owner(self, date: u32, calendars: &[Calendar]) -> usize {
        let last = calendars.len() - 1;
        let owns = |part: &Calendar| part.days.in_month(self.index, self.first_weekday) >> date & 1 == 1;
        calendars[..last].iter().position(owns).unwrap_or(last)
    }
}

/// Sunday is 0. 1 January 1970 was a Thursday.
#[inline]
pub fn weekday(day: i64) -> u32 {
    (day + 4).rem_euclid(7) as u32
}
