//! A set of days. Masks count from zero: bit 0 is the 1st, January or Sunday.

mod rule;
mod term;
mod wording;

use std::array::from_fn;

pub(crate) use rule::DayRule;
pub(crate) use term::{Count, Term};
pub(crate) use wording::{Group, Wording};

use super::bits;

pub(crate) const ALL_MONTHS: u16 = 0xfff;
pub(crate) const ALL_WEEKDAYS: u8 = 0x7f;
pub(crate) const MONDAY_TO_FRIDAY: u8 = 0b011_1110;
pub(crate) const QUARTER_STARTS: u16 = 0b0010_0100_1001;
pub(crate) const ALL_DATES: u32 = bits::range(0, 30) as u32;
pub(crate) const ODD_DATES: u32 = 0x5555_5555;
pub(crate) const FEBRUARY: usize = 1;
/// The row that follows December's.
pub(super) const LEAP_FEBRUARY: usize = 12;
pub(super) const LENGTHS: [u32; 13] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 29];

/// The dates that a month can have.
pub(crate) const fn dates_in(month: usize) -> u32 {
    dates_of_row(if month == FEBRUARY { LEAP_FEBRUARY } else { month })
}

const fn dates_of_row(row: usize) -> u32 {
    (1 << LENGTHS[row]) - 1
}

const fn month_of_row(row: usize) -> usize {
    if row == LEAP_FEBRUARY { FEBRUARY } else { row }
}

/// The dates on which the first, second, … fifth of a weekday can fall.
pub(crate) fn week_dates(ordinals: u8) -> u32 {
    bits::members(ordinals).fold(0, |dates, week| dates | 0x7f << (7 * week)) & ALL_DATES
}

/// For each month, and each weekday that it can begin on, a mask of dates. A leap year's February has a row
/// of its own. Dates that never exist are clear and every other combination does occur, so equal days are
/// equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Days([[u32; 7]; 13]);

impl Days {
    #[inline]
    pub(crate) fn new(term: Term, months: u16) -> Self {
        let mut days = Self([term.in_months_of(31); 13]);
        for (row, masks) in days.0.iter_mut().enumerate() {
            // Other terms are only cut short by a shorter month.
            if LENGTHS[row] < 31 && (term.from_end || term.count == Count::NearestWeekday) {
                *masks = term.in_months_of(LENGTHS[row]);
            }
            let kept = if months >> month_of_row(row) & 1 == 1 { dates_of_row(row) } else { 0 };
            masks.iter_mut().for_each(|dates| *dates &= kept);
        }
        days
    }

    pub(crate) fn any_of(terms: &[Term], months: u16) -> Self {
        terms.iter().fold(Self::default(), |days, term| days.union(&Self::new(*term, months)))
    }

    pub(crate) const fn all() -> Self {
        let (mut masks, mut row) = ([[0; 7]; 13], 0);
        while row < 13 {
            masks[row] = [dates_of_row(row); 7];
            row += 1;
        }
        Self(masks)
    }

    /// Those of February's days that lie so near its end that leap years move them.
    pub(crate) fn at_februarys_end(&self) -> Self {
        let mut end = Self::default();
        for first in 0..7 {
            let (common, leap) = (self.0[FEBRUARY][first], self.0[LEAP_FEBRUARY][first]);
            let fixed = common & leap;
            // A stretch that reaches the end moves as a whole.
            let stretch = if common == leap & dates_of_row(FEBRUARY) {
                0
            } else {
                !0 << (28 - (common << 4).leading_ones())
            };
            (end.0[FEBRUARY][first], end.0[LEAP_FEBRUARY][first]) =
                (common & (!fixed | stretch), leap & (!fixed | stretch));
        }
        end
    }

    /// Only those in the February of leap years, or of the others.
    pub(crate) fn in_february(&self, is_leap: bool) -> Self {
        let kept = if is_leap { LEAP_FEBRUARY } else { FEBRUARY };
        Self(from_fn(|row| if row == kept { self.0[row] } else { [0; 7] }))
    }

    #[inline]
    pub(super) fn in_month(&self, row: usize, first_weekday: u32) -> u32 {
        self.0[row][first_weekday as usize]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(|row| *row == [0; 7])
    }

    pub(crate) fn is_all(&self) -> bool {
        const ALL: Days = Days::all();
        *self == ALL
    }

    /// The months that have any day.
    pub(crate) fn months(&self) -> u16 {
        (0..13).filter(|row| self.0[*row] != [0; 7]).fold(0, |months, row| months | 1 << month_of_row(row))
    }

    /// Whether a date of February is in it in some years only, as the 28th is when it has to be the last.
    pub(crate) fn depends_on_leap_years(&self) -> bool {
        self.0[LEAP_FEBRUARY].map(|dates| dates & dates_of_row(FEBRUARY)) != self.0[FEBRUARY]
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours | theirs)
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & theirs)
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & !theirs)
    }

    fn combine(&self, other: &Self, merge: impl Fn(u32, u32) -> u32) -> Self {
        Self(from_fn(|row| from_fn(|first| merge(self.0[row][first], other.0[row][first]))))
    }

    /// A measure of how many days it has.
    pub(crate) fn size(&self) -> u32 {
        self.0.as_flattened().iter().map(|dates| dates.count_ones()).sum()
    }

    /// A key that sorts disjoint sets by their earliest day, in a year of months that begin on Monday.
    pub(super) fn order(&self) -> Option<(usize, usize, u32)> {
        let mut cells = (0..7).flat_map(|shift| (0..13).map(move |row| (shift, row)));
        cells.find_map(|(shift, row)| Some((shift, row, bits::members(self.0[row][(shift + 1) % 7]).next()?)))
    }

    /// Every day moved by a few days. March does not know February's length, so the answer is for common
    /// years, and the flag says whether it also holds in leap years.
    pub(crate) fn shifted(&self, days: i32) -> (Self, bool) {
        (0..days.abs()).fold((self.clone(), true), |(moved, exact), _| {
            let (next, step_exact) =
                if days > 0 { moved.a_day_later() } else { (moved.a_day_earlier(), true) };
            (next, exact && step_exact)
        })
    }

    fn a_day_later(&self) -> (Self, bool) {
        // Whether a month that ends just before weekday `next` ends with one of the days.
        let ends_with_one = |row: usize, next: usize| {
            self.0[row][(next + 35 - LENGTHS[row] as usize) % 7] >> (LENGTHS[row] - 1)
        };
        let moved = Self(from_fn(|row| {
            let before = (month_of_row(row) + 11) % 12;
            from_fn(|first| (self.0[row][first] << 1 | ends_with_one(before, first)) & dates_of_row(row))
        }));
        (moved, (0..7).all(|next| ends_with_one(FEBRUARY, next) == ends_with_one(LEAP_FEBRUARY, next)))
    }

    fn a_day_earlier(&self) -> Self {
        Self(from_fn(|row| {
            let (after, length) = ((month_of_row(row) + 1) % 12, LENGTHS[row] as usize);
            from_fn(|first| {
                self.0[row][first] >> 1 | (self.0[after][(first + length) % 7] & 1) << (length - 1)
            })
        }))
    }
}
