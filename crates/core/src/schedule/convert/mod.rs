//! Between cron, Google's format and time zones: exactly, or with the reason why not.

mod approximate;
pub mod compare;
mod deliver;
mod to_cron;
mod to_groc;
mod ways;

pub use approximate::{Side, approximate};
use compare::{Shift, first_difference, shifts};
pub use deliver::{Delivery, Line, Order};
use serde::Serialize;
pub use ways::Way;

use super::{
    ALL_MONTHS, ALL_WEEKDAYS, Calendar, Count, Days, Interval, MINUTES_A_DAY, Schedule, Service, Term, Times,
    Timing, Window, Zone, words,
};

/// More lines than this would be more jobs than anyone wants to keep.
pub const MAX_LINES: usize = 12;
const ON_DAYS_UNDOCUMENTED: &str = "Google documents `every 60 minutes on mon,wed` but not when that runs, so cronvoy takes that form only as you write it";
const MINUTES_A_WEEK: u32 = 7 * MINUTES_A_DAY;

/// A format to convert to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum To {
    /// Five fields.
    Cron,
    /// Google's English-like format.
    #[serde(rename = "english")]
    Groc,
}

impl To {
    pub(crate) fn other(self) -> Self {
        if self == Self::Cron { Self::Groc } else { Self::Cron }
    }

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        if self == Self::Cron { "cron" } else { "Google's format" }
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub source: Timing<'a>,
    pub to: To,
    pub to_zone: &'a Zone,
    /// Whose cron dialect to write.
    pub service: Service,
    pub now: i64,
}

/// How close a conversion is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fidelity {
    /// The same runs.
    Exact,
    /// An interval with no anchor, pinned to the clock.
    SameCadence,
    /// Some runs differ.
    Approximate,
}

/// A schedule in another format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Conversion {
    /// Schedules that never run at the same minute.
    pub lines: Vec<String>,
    /// How close they are to the source.
    pub fidelity: Fidelity,
    /// How the result differs from the source, unless it is exact.
    pub difference: Option<String>,
    /// For an approximation, the minutes by which the times were moved.
    #[serde(skip)]
    pub(crate) shift: i32,
    /// An approximation that does more than shift the clock: it has other days, or other gaps.
    #[serde(skip)]
    pub(crate) is_reshaped: bool,
}

/// Why no schedule in the format has the same runs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct NoEquivalent {
    /// The cause.
    pub reason: String,
    /// The zones' offset varies, so an approximation has an earlier and a later side.
    pub drifts: bool,
}

impl From<String> for NoEquivalent {
    fn from(reason: String) -> Self {
        Self { reason, drifts: false }
    }
}

impl Conversion {
    pub(crate) fn exact(lines: Vec<String>) -> Self {
        Self { lines, fidelity: Fidelity::Exact, difference: None, shift: 0, is_reshaped: false }
    }
}

pub fn convert(request: Request<'_>) -> Result<Conversion, NoEquivalent> {
    let Request { source, to, to_zone, now, .. } = request;
    let calendars = match source.schedule {
        Schedule::Interval(interval) => return convert_interval(*interval, request),
        Schedule::Refined(calendars, refinement) => {
            refinement.check_is_moot(calendars, source.zone, now)?;
            let plain = Schedule::Calendars(calendars.clone());
            return convert(Request { source: Timing { schedule: &plain, ..source }, ..request });
        }
        schedule => schedule.wall_clock().unwrap_or_default(),
    };
    let shifts = shifts(source, to_zone, now);
    let differs =
        |moved: &Schedule| first_difference(source, Timing { schedule: moved, zone: to_zone, ..source }, now);
    let mut failure = "it never runs".to_owned();
    for shift in &shifts {
        if let (Schedule::Window(window), To::Groc) = (source.schedule, to) {
            let moved = shifted_window(*window, shift.minutes);
            if moved.start <= moved.end && differs(&Schedule::Window(moved)).is_none() {
                return Ok(Conversion::exact(vec![to_groc::window(moved)]));
            }
        }
        let (moved, fits_leap_years) = shifted(&calendars, shift.minutes);
        failure = match differs(&moved) {
            _ if !fits_leap_years || lands_on_month_end(&calendars, &moved) => {
                month_end_reason(&calendars, shift.minutes, to_zone)
            }
            Some(difference) => clock_change_reason(request, difference),
            None => return Ok(Conversion::exact(spell(&moved, request)?)),
        };
    }
    Err(match &shifts[..] {
        [first, second, ..] => NoEquivalent { reason: drift_reason(request, first, second), drifts: true },
        _ => failure.into(),
    })
}

/// The best way to give a schedule to a service, in the formats and the zone that it takes.
pub fn for_service(
    source: Timing<'_>,
    service: Service,
    preferred: To,
    now: i64,
) -> Result<Conversion, NoEquivalent> {
    Order::for_service(source, service, preferred, now).converted()
}

fn convert_interval(interval: Interval, request: Request<'_>) -> Result<Conversion, NoEquivalent> {
    let is_daily = interval.weekdays == ALL_WEEKDAYS;
    if request.to == To::Groc && is_daily {
        return Ok(Conversion::exact(vec![to_groc::interval(interval.minutes)?]));
    }
    let length = words::minutes(interval.minutes);
    let pinned = pinned(interval).ok_or_else(|| match request.to {
        To::Cron => format!("cron starts its count afresh every day and every month, so it cannot keep {length} between all runs"),
        To::Groc => ON_DAYS_UNDOCUMENTED.into(),
    })?;
    // Without weekdays an interval has no zone to be moved from.
    let zone = if is_daily { request.to_zone } else { request.source.zone };
    let lines = match convert(Request { source: pinned.in_zone(zone), ..request }) {
        Err(failure) if request.to == To::Groc => {
            return Err(NoEquivalent { reason: ON_DAYS_UNDOCUMENTED.into(), ..failure });
        }
        result => result?.lines,
    };
    let start = if interval.minutes == MINUTES_A_WEEK { "midnight on Sunday" } else { "midnight" };
    let difference = format!(
        "the original counts {length} from when the job is created; this follows the clock, from {start}"
    );
    Ok(Conversion {
        lines,
        fidelity: Fidelity::SameCadence,
        difference: Some(difference),
        shift: 0,
        is_reshaped: false,
    })
}

fn pinned(Interval { minutes, weekdays }: Interval) -> Option<Schedule> {
    let weekdays = match minutes {
        MINUTES_A_WEEK if weekdays == ALL_WEEKDAYS => 1,
        _ if MINUTES_A_DAY.is_multiple_of(minutes) => weekdays,
        _ => return None,
    };
    Some(Schedule::calendar(
        Window::synchronized(minutes).times(),
        Days::new(Term::weekdays(weekdays), ALL_MONTHS),
    ))
}

fn shifted_window(window: Window, minutes: i32) -> Window {
    let moved = |time: u32| (time as i32 + minutes).rem_euclid(MINUTES_A_DAY as i32) as u32;
    Window { start: moved(window.start), end: moved(window.end), ..window }
}

/// The calendars on a clock that is `minutes` ahead, and whether that is exact in leap years too.
fn shifted(calendars: &[Calendar], minutes: i32) -> (Schedule, bool) {
    if minutes == 0 {
        return (Schedule::Calendars(calendars.to_vec()), true);
    }
    let moved: Vec<_> = calendars.iter().map(|calendar| calendar.shifted(minutes)).collect();
    let exact = moved.iter().all(|(_, exact)| *exact);
    (Schedule::from_calendars(moved.into_iter().flat_map(|(parts, _)| parts)), exact)
}

/// Whether a move has made days depend on February's length that did not.
fn lands_on_month_end(calendars: &[Calendar], moved: &Schedule) -> bool {
    let depends = |parts: &[Calendar]| parts.iter().any(|part| part.days.depends_on_leap_years());
    matches!(moved, Schedule::Calendars(parts) if depends(parts)) && !depends(calendars)
}

/// Why a format cannot name some days.
fn unnameable(days: &Days, to: To, usual: &str) -> String {
    let terms = days.wording().groups.into_iter().flat_map(|group| group.terms);
    let what = terms
        .filter_map(|term| match term.count {
            Count::BusinessDays | Count::NearestWeekday => Some("count business days"),
            _ => term.from_end.then_some("count days from the end of a month"),
        })
        .next();
    match what.or(days.depends_on_leap_years().then_some("tell leap years from others")) {
        Some(what) => format!("{} cannot {what}", to.title()),
        None => usual.into(),
    }
}

/// Writes calendars that are already in the target's zone.
fn spell(schedule: &Schedule, request: Request<'_>) -> Result<Vec<String>, String> {
    let lines_for = |calendars: &[Calendar]| {
        let mut lines = Vec::new();
        for calendar in calendars {
            lines.extend(match request.to {
                To::Cron => to_cron::lines(calendar, request.service)?,
                To::Groc => to_groc::lines(calendar, request.to_zone, request.now)?,
            });
            if lines.len() > MAX_LINES {
                return Err(too_many_lines(request.to));
            }
        }
        Ok(lines)
    };
    let by_days = schedule.wall_clock().unwrap_or_default();
    let first = lines_for(&by_days);
    if by_days.len() == 1 {
        return first;
    }
    match (first, lines_for(&grouped_by_times(&by_days))) {
        (Ok(first), Ok(second)) => Ok(if second.len() < first.len() { second } else { first }),
        (first, second) => first.or(second),
    }
}

fn too_many_lines(to: To) -> String {
    format!("it would take more than {MAX_LINES} separate schedules in {}", to.title())
}

/// The same runs as calendars that share no time, where the canonical ones share no day.
fn grouped_by_times(calendars: &[Calendar]) -> Vec<Calendar> {
    let mut groups: Vec<Calendar> = Vec::new();
    for time in Calendar::all_times(calendars).iter() {
        let owners = calendars.iter().filter(|part| part.times.contains(time));
        let days = owners.fold(Days::default(), |days, part| days.union(&part.days));
        match groups.iter_mut().find(|group| group.days == days) {
            Some(group) => group.times.insert(time),
            None => groups.push(Calendar { times: Times::from_iter([time]), days }),
        }
    }
    groups
}

fn drift_reason(request: Request<'_>, first: &Shift, second: &Shift) -> String {
    let (from, to) = (request.source.zone.name(), request.to_zone.name());
    let relation = |shift: &Shift| match shift.minutes {
        0 => "level with".to_owned(),
        ..0 => format!("{} ahead of", words::minutes(shift.minutes.unsigned_abs())),
        _ => format!("{} behind", words::minutes(shift.minutes.unsigned_abs())),
    };
    format!(
        "{from} is {} {to} at the next run but {} it on {}, so a schedule in {to} would drift by {}",
        relation(first),
        relation(second),
        words::date(second.first_run),
        words::minutes(first.minutes.abs_diff(second.minutes)),
    )
}

fn month_end_reason(calendars: &[Calendar], minutes: i32, zone: &Zone) -> String {
    let landing = match (minutes < 0, calendars.iter().all(|part| part.days.months() == ALL_MONTHS)) {
        (true, true) => "the last day of each month, which neither format can name",
        (true, false) => "the last day of February, which neither format can name",
        (false, _) => "the day after 28 February, which is another date in leap years",
    };
    format!("in {} a run lands on {landing}", zone.name())
}

fn clock_change_reason(request: Request<'_>, difference: compare::Difference) -> String {
    let cause = match request.source.schedule {
        Schedule::Window(_) => "a window steps in elapsed time and a calendar on the wall clock",
        _ => "the two zones skip or repeat different times",
    };
    format!("{cause}, so the runs part when the clocks change: {}", difference.describe(request.source.zone))
}
