//! Exactly a schedule's runs, also where no one schedule has them: by jobs in other zones, or by a guard.

use serde::Serialize;

use super::compare::{first_difference, shifts};
use super::{
    Conversion, Fidelity, MAX_LINES, NoEquivalent, Request, To, convert, pinned, shifted, spell, to_groc,
};
use crate::schedule::few::Few;
use crate::schedule::guard::Guard;
use crate::schedule::sentence::describe;
use crate::schedule::{
    ALL_MONTHS, ALL_WEEKDAYS, Calendar, ClockPolicy, Count, Days, Interval, MINUTES_A_DAY, Schedule, Service,
    Term, Times, Timing, Window, Zone, words,
};

/// The schedule of one job.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Line {
    /// As its service takes it.
    pub schedule: String,
    /// The zone that the job has to be given.
    pub time_zone: &'static str,
}

/// The jobs to create for a schedule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delivery {
    /// No two run at the same minute.
    pub lines: Vec<Line>,
    /// Where the lines run too often: the test that lets through only the wanted runs.
    pub guard: Option<Guard>,
    /// How close they are to the source.
    pub fidelity: Fidelity,
    /// How the result differs from the source, unless it is exact.
    pub difference: Option<String>,
    pub(crate) shift: i32,
    #[doc(hidden)]
    pub is_reshaped: bool,
}

impl Line {
    /// The schedule, and its zone after it if that is not the given one. No service takes it with the zone.
    pub fn shown_in(&self, zone: &str) -> String {
        if self.time_zone == zone {
            self.schedule.clone()
        } else {
            format!("{} {}", self.schedule, self.time_zone)
        }
    }
}

impl Delivery {
    /// The lines in a sentence, each with its zone if that is not the given one.
    pub(crate) fn spelled(&self, zone: &str) -> String {
        let quoted = |line: &Line| match line.time_zone == zone {
            true => words::quoted(&line.schedule),
            false => format!("`{}` in {}", line.schedule, line.time_zone),
        };
        words::join(self.lines.iter().map(quoted), "and")
    }

    pub(crate) fn describe_guarded(&self, zone: &str) -> String {
        format!("{}, with a guard that lets through exactly these runs", self.spelled(zone))
    }
}

impl Conversion {
    /// Its lines as jobs in a zone.
    #[doc(hidden)]
    pub fn in_zone(self, zone: &Zone) -> Delivery {
        let Self { lines, fidelity, difference, shift, is_reshaped } = self;
        let lines = lines.into_iter().map(|schedule| Line { schedule, time_zone: zone.name() }).collect();
        Delivery { lines, guard: None, fidelity, difference, shift, is_reshaped }
    }
}

/// What is wanted, and what may be written.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub source: Timing<'a>,
    /// The formats that will do, the preferred one first.
    pub formats: &'a [To],
    pub zone: &'a Zone,
    /// Whether a job may be in a zone of fixed offset instead.
    pub takes_other_zones: bool,
    pub service: Service,
    pub now: i64,
}

impl<'a> Order<'a> {
    /// The source in whatever the service takes.
    pub fn for_service(source: Timing<'a>, service: Service, preferred: To, now: i64) -> Self {
        let formats: &[To] = match (service.takes(preferred.other()), service.takes(preferred), preferred) {
            (true, true, To::Cron) => &[To::Cron, To::Groc],
            (true, true, To::Groc) => &[To::Groc, To::Cron],
            _ => service.dialect().formats,
        };
        let zone = if service.is_utc_only() { &crate::schedule::zone::UTC } else { source.zone };
        Self { source, formats, zone, takes_other_zones: service.takes_a_zone(), service, now }
    }

    pub fn request(self, to: To) -> Request<'a> {
        Request { source: self.source, to, to_zone: self.zone, service: self.service, now: self.now }
    }

    /// The fewest lines in the one zone.
    pub fn converted(self) -> Result<Conversion, NoEquivalent> {
        let rank = |result: &Result<Conversion, _>| match result {
            Ok(conversion) => (conversion.lines.len(), conversion.fidelity),
            Err(_) => (usize::MAX, Fidelity::Approximate),
        };
        let first = convert(self.request(self.formats[0]));
        match self.formats.get(1) {
            Some(other) if rank(&first) != (1, Fidelity::Exact) => Some(convert(self.request(*other)))
                .filter(|second| rank(second) < rank(&first))
                .unwrap_or(first),
            _ => first,
        }
    }

    /// One job or several, with no guard.
    pub fn unguarded(self) -> Result<Delivery, NoEquivalent> {
        self.converted()
            .map(|conversion| conversion.in_zone(self.zone))
            .or_else(|failure| self.around_february().ok_or(failure))
    }

    /// The last day of February is 1 March on a clock that is far enough ahead.
    fn around_february(self) -> Option<Delivery> {
        let calendars = self
            .source
            .schedule
            .wall_clock()
            .filter(|parts| parts.iter().any(|part| part.days.depends_on_leap_years()))?;
        if !self.takes_other_zones {
            return None;
        }
        let keeping = |keep: &dyn Fn(&Days) -> Days| {
            Schedule::from_calendars(
                calendars.iter().map(|part| Calendar { times: part.times.clone(), days: keep(&part.days) }),
            )
        };
        let (ends, others) =
            (keeping(&Days::at_februarys_end), keeping(&|days| days.without(&days.at_februarys_end())));
        let split = || {
            let mut ahead = self.on_a_later_clock(&ends)?;
            if !others.never_runs() {
                let plain =
                    Order { source: Timing { schedule: &others, ..self.source }, ..self }.converted().ok()?;
                ahead.lines.splice(0..0, plain.in_zone(self.zone).lines);
            }
            Some(ahead).filter(|delivery| delivery.lines.len() <= MAX_LINES)
        };
        self.on_a_later_clock(self.source.schedule).filter(|whole| whole.lines.len() == 1).or_else(split)
    }

    /// The schedule in the nearest zone of fixed offset in which it does not depend on leap years.
    fn on_a_later_clock(self, schedule: &Schedule) -> Option<Delivery> {
        let (source, calendars) = (Timing { schedule, ..self.source }, schedule.wall_clock()?);
        let [to_utc] = &shifts(source, &Zone::utc(), self.now)[..] else { return None };
        let hours = (-12..=14).find(|hours| {
            let (moved, fits) = shifted(&calendars, to_utc.minutes + hours * 60);
            fits && moved
                .wall_clock()
                .is_some_and(|parts| parts.iter().all(|part| !part.days.depends_on_leap_years()))
        })?;
        // The names have the opposite sign.
        let zone = Zone::get(&if hours == 0 { "Etc/UTC".into() } else { format!("Etc/GMT{:+}", -hours) })?;
        Some(Order { source, zone: &zone, ..self }.converted().ok()?.in_zone(&zone))
    }

    /// One job if that will do. Else the schedule with the fewest runs that has all the wanted ones, and a guard.
    pub fn guarded(self) -> Result<Delivery, NoEquivalent> {
        let unguarded = self.unguarded();
        if unguarded.as_ref().is_ok_and(|delivery| delivery.lines.len() == 1) {
            return unguarded;
        }
        let guarded = match self.source.schedule {
            Schedule::Interval(interval) => self.guarded_interval(*interval),
            _ => self.guarded_calendars(),
        };
        match (guarded, unguarded) {
            (Some(guarded), Ok(plain)) if plain.lines.len() <= guarded.lines.len() => Ok(plain),
            (guarded, unguarded) => guarded.map_or(unguarded, Ok),
        }
    }

    fn guard(self, calendars: &[Calendar], checks_time_of_day: bool) -> Guard {
        let Timing { schedule, zone, .. } = self.source;
        let meaning = format!("{} ({})", describe(schedule), zone.name());
        Guard::new(calendars, schedule.refinement(), checks_time_of_day, zone.name(), meaning)
    }

    fn guarded_interval(self, interval: Interval) -> Option<Delivery> {
        if interval.weekdays == ALL_WEEKDAYS {
            return None;
        }
        if !self.formats.contains(&To::Groc) {
            let pinned = pinned(interval)?;
            let delivery =
                Order { source: Timing { schedule: &pinned, ..self.source }, ..self }.guarded().ok()?;
            return Some(Delivery { fidelity: Fidelity::SameCadence, ..delivery });
        }
        let days =
            Calendar { times: Times::all(), days: Days::new(Term::weekdays(interval.weekdays), ALL_MONTHS) };
        let line = Conversion::exact(vec![to_groc::interval(interval.minutes).ok()?]);
        Some(Delivery { guard: Some(self.guard(&[days], false)), ..line.in_zone(self.zone) })
    }

    fn guarded_calendars(self) -> Option<Delivery> {
        let Timing { schedule, zone, policy } = self.source;
        let wanted = schedule.widened()?;
        let on_the_clock = Schedule::Calendars(wanted.clone());
        // A guard reads the wall clock, to the minute.
        let leaves_the_clock = matches!(schedule, Schedule::Window(_))
            && first_difference(self.source, on_the_clock.in_zone(zone), self.now).is_some();
        if leaves_the_clock || schedule.refinement().is_some_and(|refinement| refinement.has_seconds()) {
            return None;
        }
        let utc = Zone::utc();
        let in_utc =
            (self.takes_other_zones && !self.formats.contains(&To::Cron) && !self.zone.is_utc(self.now))
                .then_some(&utc);
        let ways = [self.zone].into_iter().chain(in_utc).flat_map(|to_zone| {
            let is_moved = to_zone.name() != zone.name();
            let needed = all_on_the_clock_of(to_zone, on_the_clock.in_zone(zone), self.now);
            wider_calendars(&needed).into_iter().filter_map(move |wider| {
                let keeps_times = !is_moved && needed.iter().all(|part| part.times == wider.times);
                // A run that a clock change has moved would fail a test of its time.
                (keeps_times
                    || policy == ClockPolicy::default()
                    || zone.changes_after(self.now).next().is_none())
                .then_some(())?;
                let size = u64::from(wider.times.count()) * u64::from(wider.days.size());
                Some((size, wider, to_zone, keeps_times))
            })
        });
        let mut ways: Vec<_> = ways.collect();
        ways.order_by(|(size, ..)| *size);
        let mut best: Option<(Vec<String>, &Zone, bool)> = None;
        for (_, wider, to_zone, keeps_times) in ways {
            let lines =
                self.formats.iter().filter_map(|to| self.spelled(&wider, *to, to_zone)).min_by_key(Vec::len);
            if let Some(lines) =
                lines.filter(|lines| best.as_ref().is_none_or(|(fewest, ..)| lines.len() < fewest.len()))
            {
                best = Some((lines, to_zone, keeps_times));
            }
            if best.as_ref().is_some_and(|(lines, ..)| lines.len() == 1) {
                break;
            }
        }
        let (lines, to_zone, keeps_times) = best?;
        // A query that is started by hand has to be judged by its time too.
        let guard = self.guard(&wanted, !keeps_times || self.service.is_utc_only());
        Some(Delivery { guard: Some(guard), ..Conversion::exact(lines).in_zone(to_zone) })
    }

    fn spelled(self, calendar: &Calendar, to: To, to_zone: &Zone) -> Option<Vec<String>> {
        let times = || calendar.times.iter();
        let next_day = times().next()? + MINUTES_A_DAY;
        let shortest_gap =
            times().zip(times().skip(1).chain([next_day])).map(|(time, next)| next - time).min()?;
        let request = Request { to_zone, ..self.request(to) };
        (shortest_gap >= self.service.dialect().minimum_gap)
            .then(|| spell(&Schedule::Calendars(vec![calendar.clone()]), request).ok())?
    }
}

/// Every time at which some calendars run on another zone's clock, in any season.
fn all_on_the_clock_of(to_zone: &Zone, source: Timing<'_>, now: i64) -> Vec<Calendar> {
    let calendars = source.schedule.widened().unwrap_or_default();
    let mut all = Vec::new();
    for shift in shifts(source, to_zone, now) {
        for (parts, fits_leap_years) in calendars.iter().map(|calendar| calendar.shifted(shift.minutes)) {
            // What lands after 28 February is on 1 March in some years only.
            let slack = Days::new(Term::dates(if fits_leap_years { 0 } else { 0b11 }), 0b100);
            all.extend(parts.into_iter().map(|part| Calendar { days: part.days.union(&slack), ..part }));
        }
    }
    all
}

/// Calendars that hold all of some others, in the shapes that one line of cron or Google's format can have.
fn wider_calendars(parts: &[Calendar]) -> Vec<Calendar> {
    let times = Calendar::all_times(parts);
    let days = parts.iter().fold(Days::default(), |all, part| all.union(&part.days));
    let Some((first, last)) = times.ends() else { return Vec::new() };
    let minutes = (0..24).fold(0, |minutes, hour| minutes | times.minutes_in(hour));
    let step = times.iter().fold(0, |step, time| greatest_divisor(step, time - first)).max(1);
    let mut wider_times =
        vec![Times::product(times.hours(), minutes), Window { step, start: first, end: last }.times(), times];
    wider_times.dedup();

    let touched = |size: u32, term: &dyn Fn(u32) -> Term| {
        (0..size)
            .map(|index| 1 << index)
            .filter(|bit| !days.intersection(&Days::new(term(*bit), ALL_MONTHS)).is_empty())
            .sum::<u32>()
    };
    let weekdays = touched(7, &|bit| Term::weekdays(bit as u8)) as u8;
    let weeks = Term::new(Count::Weeks, touched(5, &|bit| Term::new(Count::Weeks, bit))).on(weekdays);
    let terms = [Term::dates(touched(31, &Term::dates)), Term::weekdays(weekdays), weeks];
    let wider_days: Vec<Days> =
        terms.map(|term| Days::new(term, days.months())).into_iter().chain([days, Days::all()]).collect();
    let with_each_days = |times: &Times| {
        wider_days
            .iter()
            .map(|days| Calendar { times: times.clone(), days: days.clone() })
            .collect::<Vec<_>>()
    };
    wider_times.iter().flat_map(with_each_days).collect()
}

fn greatest_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}
