//! How often a schedule really runs, on the wall clock, over the calendar's whole cycle.

use chrono::NaiveDate;
use serde::Serialize;

use super::{
    ALL_MONTHS, ALL_WEEKDAYS, Calendar, Interval, MINUTES_A_DAY, Month, Refinement, Schedule, Times, bits,
    words,
};

/// Dates and weekdays repeat after this long, so it is also how far ahead zones are compared.
pub const CYCLE_YEARS: u32 = 28;
/// Any cycle between 1901 and 2099 is the same.
const CYCLE_START: i32 = 2001;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Bounds {
    pub min: u32,
    pub max: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cadence {
    pub gap_minutes: Bounds,
    /// On the days, and in the months, that have any.
    pub runs_a_day: Bounds,
    pub runs_a_month: Bounds,
    pub runs_a_year: Bounds,
    /// The months that never have a run; bit 0 is January.
    #[serde(serialize_with = "month_names")]
    pub skipped_months: u16,
}

fn month_names<S: serde::Serializer>(months: &u16, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(bits::members(*months).map(|month| crate::schedule::MONTH_NAMES[month as usize]))
}

impl Bounds {
    const EMPTY: Self = Self { min: u32::MAX, max: 0 };

    fn add(&mut self, value: u32) {
        *self = Self { min: self.min.min(value), max: self.max.max(value) };
    }

    fn describe(self, unit: impl Fn(u32) -> String) -> String {
        if self.min == self.max {
            unit(self.min)
        } else {
            format!("{} to {}", unit(self.min), unit(self.max))
        }
    }
}

/// What a cadence needs to know of one day's times.
#[derive(Clone, Copy)]
struct DayShape {
    count: u32,
    first: u32,
    last: u32,
}

impl DayShape {
    fn of(times: &Times, gaps: &mut Bounds) -> Self {
        let (first, last) = times.ends().unwrap_or_default();
        times.iter().zip(times.iter().skip(1)).for_each(|(earlier, later)| gaps.add(later - earlier));
        Self { count: times.count(), first, last }
    }
}

impl Cadence {
    /// `None` for a schedule that runs less than twice, or more than once in a minute.
    pub fn of(schedule: &Schedule) -> Option<Self> {
        match schedule {
            Schedule::Interval(interval) => Some(Self::of_interval(*interval)),
            _ if schedule.never_runs() => None,
            Schedule::Refined(_, refinement) if refinement.seconds.count_ones() > 1 => None,
            _ => Self::of_calendars(&schedule.widened()?, schedule.refinement()),
        }
    }

    fn of_calendars(calendars: &[Calendar], refinement: Option<&Refinement>) -> Option<Self> {
        let mut gaps = Bounds::EMPTY;
        let shapes: Vec<DayShape> =
            calendars.iter().map(|part| DayShape::of(&part.times, &mut gaps)).collect();
        let (mut runs_a_day, mut runs_a_month, mut runs_a_year) =
            (Bounds::EMPTY, Bounds::EMPTY, Bounds::EMPTY);
        shapes.iter().for_each(|shape| runs_a_day.add(shape.count));

        // When every day is alike, one leap cycle shows everything.
        let is_daily = refinement.is_none() && matches!(calendars, [only] if only.days.is_all());
        let first_year = refinement.and_then(Refinement::first_whole_year).unwrap_or(CYCLE_START);
        let first_day = i64::from(NaiveDate::from_yo_opt(first_year, 1)?.to_epoch_days());
        let is_kept = |day: i64| {
            refinement
                .is_none_or(|it| NaiveDate::from_epoch_days(day as i32).is_some_and(|day| it.keeps(day)))
        };
        let mut month = Month::containing(first_day)?;
        let (mut first_run, mut last_run, mut months) = (None, None, 0);
        for year in first_year..first_year + if is_daily { 4 } else { CYCLE_YEARS as i32 } {
            let mut in_year = 0;
            for index in 0..12 {
                let mut in_month = 0;
                for date in bits::members(month.dates(calendars))
                    .filter(|date| is_kept(month.first_day + i64::from(*date)))
                {
                    let shape = shapes[month.owner(date, calendars)];
                    let midnight = ((month.first_day - first_day) as u32 + date) * MINUTES_A_DAY;
                    first_run.get_or_insert(midnight + shape.first);
                    if let Some(previous) = last_run.replace(midnight + shape.last) {
                        gaps.add(midnight + shape.first - previous);
                    }
                    in_month += shape.count;
                }
                if in_month > 0 {
                    runs_a_month.add(in_month);
                    months |= 1 << index;
                }
                in_year += in_month;
                month = month.next();
            }
            if refinement.is_none_or(|it| it.years.is_empty() || it.years.contains(&year)) {
                runs_a_year.add(in_year);
            }
        }
        if refinement.is_none() {
            gaps.add(first_run? + (month.first_day - first_day) as u32 * MINUTES_A_DAY - last_run?);
        }
        let skipped_months = ALL_MONTHS & !months;
        (months != 0 && gaps != Bounds::EMPTY).then_some(Self {
            gap_minutes: gaps,
            runs_a_day,
            runs_a_month,
            runs_a_year,
            skipped_months,
        })
    }

    /// The phase is unknown, so these are bounds over every phase.
    fn of_interval(Interval { minutes, weekdays }: Interval) -> Self {
        let runs_in = |fewest_days: u32, most_days: u32| Bounds {
            min: fewest_days * MINUTES_A_DAY / minutes,
            max: (most_days * MINUTES_A_DAY).div_ceil(minutes),
        };
        let nonzero = |bounds: Bounds| Bounds { min: bounds.min.max(1), ..bounds };
        let a_week = weekdays.count_ones();
        // The days of `weeks` whole weeks and up to `extra` more.
        let days = |weeks: u32, extra: u32| weeks * a_week + extra.min(a_week);
        let is_daily = u32::from(weekdays == ALL_WEEKDAYS);
        let two_weeks = u64::from(weekdays) | u64::from(weekdays) << 7;
        let pause =
            bits::stretches(!two_weeks & 0x3fff).map(|(first, last)| last - first + 1).max().unwrap_or(0);
        Self {
            gap_minutes: Bounds {
                min: minutes,
                max: ((pause * MINUTES_A_DAY).div_ceil(minutes) + 1) * minutes,
            },
            runs_a_day: nonzero(runs_in(1, 1)),
            runs_a_month: nonzero(runs_in(days(4, 0), days(4, 3))),
            runs_a_year: runs_in(days(52, is_daily), days(52, 2)),
            skipped_months: 0,
        }
    }

    /// `Always 5 minutes apart`, or the shortest and the longest gap.
    pub fn gaps_in_words(&self) -> String {
        let Bounds { min, max } = self.gap_minutes;
        if min == max {
            format!("{} between runs", words::minutes(min))
        } else {
            format!("shortest gap {}, longest {}", words::minutes(min), words::minutes(max))
        }
    }

    pub fn counts_in_words(&self) -> String {
        let count = |bounds: Bounds| bounds.describe(|runs| words::grouped(runs.into()));
        let Self { runs_a_day: day, runs_a_month: month, runs_a_year: year, .. } = *self;
        let runs = if day.max == 1 { "run" } else { "runs" };
        let every_day = self.gap_minutes.max <= MINUTES_A_DAY;
        let a_day = if every_day { "a day" } else { "on the days that it runs" };
        let a_month = if self.gap_minutes.max <= 35 * MINUTES_A_DAY { "a month" } else { "in those months" };
        format!("{} {runs} {a_day}, {} {a_month}, {} a year", count(day), count(month), count(year))
    }

    pub fn skipped_months_in_words(&self) -> Option<String> {
        match self.skipped_months.count_ones() {
            0 => None,
            1..=6 => Some(format!("no runs in {}", words::months(self.skipped_months))),
            _ => Some(format!("runs only in {}", words::months(ALL_MONTHS & !self.skipped_months))),
        }
    }
}
