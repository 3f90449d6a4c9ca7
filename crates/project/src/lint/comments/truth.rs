//! Whether a claim is true of a job's runs, or nearly, on any clock that its author may have meant.

use chrono::{DateTime, Datelike, Timelike, Utc};
use cronvoy_core::rules::Context;
use cronvoy_core::schedule::cadence::Cadence;
use cronvoy_core::schedule::zone::names;
use cronvoy_core::schedule::{MINUTES_A_DAY as DAY, Schedule, Zone};

use super::claims::{Claim, What};

const HOUR: i64 = 3600;
const HALF_YEAR: i64 = 182 * 24 * HOUR;

pub(super) struct Runs {
    cadence: Cadence,
    /// Those of nine weeks, and at least a dozen, at most one in half an hour. An interval has none that are fixed.
    samples: Vec<i64>,
    /// Seconds ahead of UTC. `None` if neither the job nor the text names a zone.
    offsets: Option<Vec<i64>>,
}

impl Runs {
    pub(super) fn new(
        context: &Context<'_>,
        text: &str,
        claims: &[Claim],
        has_hidden_zone: bool,
    ) -> Option<Self> {
        let needs_clock = claims.iter().any(|claim| !matches!(claim.what, What::Every(_)));
        let timing = context.timing_or_utc()?;
        let spaced = std::iter::successors(timing.next_after(context.now), |run| {
            timing.next_after(run.timestamp + HOUR / 2 - 1)
        });
        let wanted = spaced
            .enumerate()
            .take_while(|(index, run)| *index < 12 || run.timestamp < context.now + 63 * 24 * HOUR);
        let is_fixed = !matches!(timing.schedule, Schedule::Interval(_));
        let samples: Vec<i64> =
            wanted.take_while(|_| is_fixed && needs_clock).map(|(_, run)| run.timestamp).collect();

        let mut zones = if needs_clock { zones_named(text) } else { Vec::new() };
        let is_stated = context.zone_setting().is_some() || context.zone_in_text().is_some();
        let is_known = (is_stated || !zones.is_empty())
            && !has_hidden_zone
            && !text.to_ascii_lowercase().contains("local");
        // "9am PT" on a job in UTC is the commonest slip. Elsewhere the name may be a place that the job is about.
        let is_local_time =
            |claim: &Claim| matches!(claim.what, What::Time(..)) && !zones_named(&claim.after).is_empty();
        let is_utc_for_local = timing.zone.name().ends_with("UTC") && claims.iter().any(is_local_time);
        // A host's clock may be the named zone's, or UTC.
        if zones.is_empty()
            || context.zone.is_none()
            || is_stated && !is_utc_for_local && zones.iter().all(|zone| zone.name() != "UTC")
        {
            zones.push(timing.zone.clone());
        }
        let seasons = |zone: &Zone| {
            [0, HALF_YEAR / 2, HALF_YEAR].map(|later| i64::from(zone.at(context.now + later).offset))
        };
        // Midnight belongs to the day that it ends, too.
        let slack = if text.to_ascii_lowercase().contains("midnight") { 60 } else { 0 };
        Some(Self {
            cadence: context.cadence()?.clone(),
            samples,
            offsets: is_known.then(|| {
                zones.iter().flat_map(seasons).flat_map(|offset| [offset, offset - slack]).collect()
            }),
        })
    }

    pub(super) fn bear_out(&self, claim: &Claim) -> bool {
        match claim.what {
            What::Every(minutes) => self.come_every(minutes),
            _ if self.samples.is_empty() => true,
            What::Weekdays(claimed) => self.on_some_clock(|runs| {
                let real =
                    runs.iter().fold(0_u8, |days, run| days | 1 << run.weekday().num_days_from_sunday());
                let (missing, extra) = ((claimed & !real).count_ones(), (real & !claimed).count_ones());
                let is_near =
                    claimed.count_ones() >= 4 && missing + extra <= 1 || claimed == 0b100_0001 && extra == 0;
                missing + extra == 0
                    || is_near
                    || self.cadence.runs_a_day.max > 2 && missing == 0 && extra == 1
            }),
            What::Date(date) => self.on_some_clock(|runs| {
                runs.iter().any(|run| run.day() == date)
                    && self.cadence.runs_a_month.max <= 4 * self.cadence.runs_a_day.max
            }),
            What::Time(..) if self.offsets.is_none() || self.cadence.runs_a_day.max > 12 => true,
            What::Time(claimed, may_be_later) => self.on_some_clock(|runs| {
                let is_near = |real: u32, claimed: u32| {
                    let late = (real + DAY - claimed) % DAY;
                    late < if claimed.is_multiple_of(60) { 60 } else { 16 } || DAY - late <= 15
                };
                let mut times = runs.iter().map(|run| run.hour() * 60 + run.minute());
                times.any(|real| {
                    is_near(real, claimed) || may_be_later && is_near(real, (claimed + DAY / 2) % DAY)
                })
            }),
        }
    }

    fn come_every(&self, minutes: u32) -> bool {
        let Cadence { gap_minutes, runs_a_year, runs_a_day, .. } = &self.cadence;
        let is_within =
            |real: f64, factor: f64| (1.0 / factor..=factor).contains(&(real / f64::from(minutes)));
        let usual_gap = f64::from(365 * DAY) / f64::from(runs_a_year.max.max(1));
        // "Twice a day" says how many, whatever the gaps and the days.
        let is_daily_count = minutes < DAY && is_within(f64::from(DAY) / f64::from(runs_a_day.max), 1.15);
        is_within(gap_minutes.min.into(), 1.15)
            || is_within(usual_gap, if minutes < DAY { 1.15 } else { 1.45 })
            || is_daily_count
    }

    /// The test is given the runs as a clock shows them.
    fn on_some_clock(&self, holds: impl Fn(&[DateTime<Utc>]) -> bool) -> bool {
        let any_zone = || (-8..=11).map(|hours| hours * HOUR).collect();
        let shown = |offset: i64| {
            self.samples
                .iter()
                .filter_map(|run| DateTime::from_timestamp(run + offset, 0))
                .collect::<Vec<_>>()
        };
        self.offsets.clone().unwrap_or_else(any_zone).into_iter().any(|offset| holds(&shown(offset)))
    }
}

/// A time with no zone right after it may be on any clock, if another time has one, is equated with it, or
/// stands among words of another language.
pub(super) fn drop_times_of_no_zone(claims: &mut Vec<Claim>, text: &str) {
    let is_time = |claim: &Claim| matches!(claim.what, What::Time(..));
    let has_zone = |claim: &Claim| !zones_named(&claim.after).is_empty();
    if claims.iter().filter(|claim| is_time(claim)).count() > 1
        && (claims.iter().any(|claim| is_time(claim) && has_zone(claim)) || text.contains('='))
        || text.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
    {
        claims.retain(|claim| !is_time(claim) || has_zone(claim));
    }
}

/// Every zone that a word, or two in a row, may stand for.
fn zones_named(text: &str) -> Vec<Zone> {
    let spaced = text.split(|c: char| !c.is_alphanumeric() && !"_+-".contains(c));
    let words: Vec<&str> = spaced
        .map(|word| word.trim_start_matches(|c: char| !c.is_alphabetic()))
        .filter(|word| !word.is_empty())
        .collect();
    let pairs = words
        .windows(2)
        .filter(|pair| pair.iter().all(|word| word.starts_with(char::is_uppercase)))
        .map(|pair| pair.join(" "));
    let meanings = |name: String| match name.to_ascii_uppercase().as_str() {
        "UTC" | "GMT" => vec!["UTC"],
        _ if names::as_offset(&name).is_some() => names::suggest(&name),
        "AT" | "AM" | "PM" | "ON" | "THE" | "DAY" | "EVERY" | "RUN" | "RUNS" => Vec::new(),
        _ => names::meanings(&name),
    };
    words
        .iter()
        .map(|word| (*word).to_owned())
        .chain(pairs)
        .flat_map(meanings)
        .filter_map(Zone::get)
        .collect()
}
