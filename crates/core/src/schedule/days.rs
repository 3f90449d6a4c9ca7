//! A set of days. Masks count from zero: bit 0 is the 1st, January or Sunday.

use std::array::from_fn;

use super::bits;

pub(crate) const ALL_MONTHS: u16 = 0xfff;
pub(crate) const ALL_WEEKDAYS: u8 = 0x7f;
pub(crate) const QUARTER_STARTS: u16 = 0b0010_0100_1001;
const ALL_DATES: u32 = bits::range(0, 30) as u32;
pub(super) const LONGEST_MONTHS: [u32; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const FEBRUARY: usize = 1;

/// The dates that a month can have.
pub(crate) const fn dates_in(month: usize) -> u32 {
    (1 << LONGEST_MONTHS[month]) - 1
}

/// The dates on which the first, second, … fifth of a weekday can fall.
pub(crate) fn week_dates(ordinals: u8) -> u32 {
    bits::members(ordinals).fold(0, |dates, week| dates | 0x7f << (7 * week)) & ALL_DATES
}

/// Turns dates by their own weekday into dates by the weekday of their month's 1st, and back: every
/// seventh date keeps its place and moves to another row.
#[inline]
fn transposed(rows: &[u32; 7], to_first_weekday: bool) -> [u32; 7] {
    const EVERY_SEVENTH: u32 = 0x1020_4081;
    if rows.iter().all(|dates| *dates == rows[0]) {
        return *rows;
    }
    let source =
        |row: usize, date: usize| if to_first_weekday { (row + date) % 7 } else { (row + 7 - date) % 7 };
    let mut turned = [0; 7];
    for date in 0..7 {
        for (row, dates) in turned.iter_mut().enumerate() {
            *dates |= rows[source(row, date)] & EVERY_SEVENTH << date;
        }
    }
    turned
}

/// For each weekday, the dates on which it counts. This holds cron's OR rule and "2nd Tuesday" alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DayPattern(pub [u32; 7]);

impl DayPattern {
    pub fn dates_on_weekdays(dates: u32, weekdays: u8) -> Self {
        Self(from_fn(|weekday| if weekdays >> weekday & 1 == 1 { dates } else { 0 }))
    }

    pub fn dates(dates: u32) -> Self {
        Self([dates; 7])
    }

    pub fn weekdays(weekdays: u8) -> Self {
        Self::dates_on_weekdays(ALL_DATES, weekdays)
    }

    pub fn or(self, other: Self) -> Self {
        Self(from_fn(|weekday| self.0[weekday] | other.0[weekday]))
    }

    pub fn and(self, other: Self) -> Self {
        Self(from_fn(|weekday| self.0[weekday] & other.0[weekday]))
    }
}

/// For each month, and each weekday that it can begin on, a mask of dates. Dates that never exist are
/// clear and every other combination does occur, so equal days are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Days([[u32; 7]; 12]);

/// Days as people and schedule formats name them: the union of the terms, within the months.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DayRule {
    pub months: u16,
    /// Other months, which lack the rule's dates and so may be named or not.
    pub idle_months: u16,
    pub weekdays: u8,
    pub dates: u32,
    /// (ordinals, weekdays), as in "the first and third Monday".
    pub nth: Vec<(u8, u8)>,
    /// (dates, weekdays) that count only where they coincide, as in "Friday the 13th".
    pub coinciding: Vec<(u32, u8)>,
}

impl Days {
    #[inline]
    pub fn new(pattern: &DayPattern, months: u16) -> Self {
        let row = transposed(&pattern.0, true);
        Self(from_fn(|month| {
            let dates = if months >> month & 1 == 1 { dates_in(month) } else { 0 };
            row.map(|mask| mask & dates)
        }))
    }

    pub const fn all() -> Self {
        let (mut masks, mut month) = ([[0; 7]; 12], 0);
        while month < 12 {
            masks[month] = [dates_in(month); 7];
            month += 1;
        }
        Self(masks)
    }

    /// February's mask may hold the 29th, whatever the year.
    #[inline]
    pub fn in_month(&self, month: u32, first_weekday: u32) -> u32 {
        self.0[month as usize][first_weekday as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|row| *row == [0; 7])
    }

    pub fn is_all(&self) -> bool {
        const ALL: Days = Days::all();
        *self == ALL
    }

    /// The months that have any day.
    pub fn months(&self) -> u16 {
        (0..12).filter(|month| self.0[*month] != [0; 7]).fold(0, |months, month| months | 1 << month)
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours | theirs)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & theirs)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & !theirs)
    }

    fn combine(&self, other: &Self, merge: impl Fn(u32, u32) -> u32) -> Self {
        Self(from_fn(|month| from_fn(|first| merge(self.0[month][first], other.0[month][first]))))
    }

    /// A key that sorts disjoint sets by their earliest day, in a year of months that begin on Monday.
    pub(super) fn order(&self) -> Option<(usize, usize, u32)> {
        let mut cells = (0..7).flat_map(|shift| (0..12).map(move |month| (shift, month)));
        cells.find_map(|(shift, month)| {
            Some((shift, month, bits::members(self.0[month][(shift + 1) % 7]).next()?))
        })
    }

    /// Every day moved by a few days. The answer is for common years, and the flag says whether it also
    /// holds in leap years, which differ around the end of February.
    pub fn shifted(&self, days: i32) -> (Self, bool) {
        (0..days.abs()).fold((self.clone(), true), |(moved, exact), _| {
            let (next, step_exact) = if days > 0 { moved.a_day_later() } else { moved.a_day_earlier() };
            (next, exact && step_exact)
        })
    }

    fn a_day_later(&self) -> (Self, bool) {
        // Whether the month before, if it has `length` days and ends just before weekday `first`, ends with a run.
        let carried = |month: usize, first: usize, length: u32| {
            self.0[(month + 11) % 12][(first + 35 - length as usize) % 7] >> (length - 1) & 1
        };
        let moved = Self(from_fn(|month| {
            from_fn(|first| {
                (self.0[month][first] << 1 | carried(month, first, common_length((month + 11) % 12)))
                    & dates_in(month)
            })
        }));
        (moved, (0..7).all(|first| carried(FEBRUARY + 1, first, 28) == carried(FEBRUARY + 1, first, 29)))
    }

    fn a_day_earlier(&self) -> (Self, bool) {
        // The last day of a month of `length` days, if the next month begins with a run.
        let borrowed = |month: usize, first: usize, length: u32| {
            (self.0[(month + 1) % 12][(first + length as usize) % 7] & 1) << (length - 1)
        };
        let moved = Self(from_fn(|month| {
            from_fn(|first| {
                let common = common_length(month);
                let within = (self.0[month][first] & bits::range(0, common - 1) as u32) >> 1;
                // A run that only common years have on the 28th must not come twice in leap years.
                let leap_day = if month == FEBRUARY {
                    borrowed(month, first, 29) & (self.0[month][first] | !(borrowed(month, first, 28) << 1))
                } else {
                    0
                };
                within | borrowed(month, first, common) | leap_day
            })
        }));
        (moved, (0..7).all(|first| self.0[FEBRUARY][first] >> 28 == borrowed(FEBRUARY, first, 28) >> 27))
    }

    /// One rule for each group of months that share a pattern.
    pub fn rules(&self) -> Vec<DayRule> {
        // Long months first, so that a group's first month shows all of its pattern.
        const LONGEST_FIRST: [usize; 12] = [0, 2, 4, 6, 7, 9, 11, 3, 5, 8, 10, 1];
        let mut rules = Vec::new();
        let mut left = self.months();
        while let Some(model) = LONGEST_FIRST.into_iter().find(|month| left >> month & 1 == 1) {
            let row = &self.0[model];
            let (mut months, mut idle_months) = (0, 0);
            for month in 0..12 {
                let expected = row.map(|dates| dates & dates_in(month));
                if expected == [0; 7] {
                    idle_months |= 1 << month;
                } else if expected == self.0[month] {
                    months |= left & 1 << month;
                }
            }
            left &= !months;
            rules.push(DayRule::new(transposed(row, false), dates_in(model), months, idle_months));
        }
        rules.sort_by_key(|rule| rule.months.trailing_zeros());
        rules
    }
}

fn common_length(month: usize) -> u32 {
    if month == FEBRUARY { 28 } else { LONGEST_MONTHS[month] }
}

impl DayRule {
    fn new(pattern: [u32; 7], possible: u32, months: u16, idle_months: u16) -> Self {
        let shared = pattern.iter().fold(possible, |shared, dates| shared & dates);
        let dates = if shared == possible { 0 } else { shared };
        let mut rule =
            Self { months, idle_months, weekdays: 0, dates, nth: Vec::new(), coinciding: Vec::new() };
        for (weekday, own) in pattern.into_iter().enumerate() {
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
    pub fn written_months(&self) -> u16 {
        if self.months | self.idle_months == ALL_MONTHS { ALL_MONTHS } else { self.months }
    }

    /// The dates that exist in at least one of the months.
    pub fn possible_dates(&self) -> u32 {
        bits::members(self.months).fold(0, |dates, month| dates | dates_in(month as usize))
    }
}

fn add_weekday<K: PartialEq>(groups: &mut Vec<(K, u8)>, key: K, weekday: usize) {
    match groups.iter_mut().find(|(existing, _)| *existing == key) {
        Some((_, weekdays)) => *weekdays |= 1 << weekday,
        None => groups.push((key, 1 << weekday)),
    }
}
