//! Everything that a schedule will do, as one report for the terminal, JSON and the page.

use chrono::{DateTime, SecondsFormat, Utc};
use serde::Serialize;
use serde::ser::SerializeStruct;

use super::schedule::long_interval;
use super::{Context, Finding, Rule};
use crate::schedule::cadence::Cadence;
use crate::schedule::clock_changes::{ClockChange, Effect, is_second_occurrence, seen_from, times_of_day};
use crate::schedule::convert::{Conversion, Fidelity, Line, To};
use crate::schedule::parse::{Format, Stance};
use crate::schedule::sentence::Mark;
use crate::schedule::zone::UTC;
use crate::schedule::{Repeated, Run, Schedule, Service, Timing, Zone, convert, parse, sentence, words};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    pub schedule: String,
    pub service: Service,
    /// `None` if the schedule or its zone cannot be read; the findings say why.
    pub sentence: Option<String>,
    #[serde(skip)]
    pub marks: Vec<Mark>,
    pub format: Option<Format>,
    /// `None` where the host decides. The runs are then given as if in UTC.
    pub time_zone: Option<&'static str>,
    pub next_runs: Vec<ListedRun>,
    /// An interval's runs are listed as if the job were created now.
    pub depends_on_creation_time: bool,
    /// The first time of day on the reader's own clock, where that varies over the year.
    pub local_time: Option<String>,
    /// For Composer: when each release of Airflow would make the first run, and the date that the run would carry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub run_dates: Vec<String>,
    pub cadence: Option<Cadence>,
    pub clock_changes: Vec<ClockChange>,
    /// The verdict of the service that was asked about.
    pub answer: Option<Verdict>,
    /// Those of Google's services.
    pub verdicts: Vec<Verdict>,
    /// The schedule in the formats that it is not written in.
    pub conversions: Vec<OtherFormat>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListedRun {
    pub run: Run,
    /// The second run at a repeated wall-clock time, which Google does not document.
    pub undocumented: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Accepted,
    /// Neither documented nor recorded as refused.
    Undocumented,
    /// Not as written, but `write` has the same runs or the same cadence.
    Rewrite,
    /// Only `write` together with a guard has the same runs.
    Guarded,
    Impossible,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub service: Service,
    pub status: Status,
    /// A line that is in another zone than the schedule ends with that zone.
    pub write: Vec<String>,
    #[serde(skip)]
    pub lines: Vec<Line>,
    /// Why it is impossible, or what to know about `write`.
    pub remark: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct OtherFormat {
    pub to: To,
    #[serde(flatten)]
    pub conversion: Option<Conversion>,
    /// Why there is no conversion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Whether a finding only says that words, or a pasted line, are not what a service reads. In a file that is an
/// error; where runs were asked for, it is not.
pub fn is_only_translation(finding: &Finding, context: &Context<'_>) -> bool {
    let Some(parsed) = context.parsed() else { return false };
    match parsed.format {
        _ if finding.rule == Rule::ZoneInSchedule && context.has_two_zones() => false,
        _ if finding.rule == Rule::ExtraText => true,
        Format::PlainEnglish => finding.rule.is_about_spelling(),
        Format::Groc => {
            matches!(finding.rule, Rule::GoogleGrammar | Rule::WrongFormat | Rule::ZoneInSchedule)
        }
        _ => false,
    }
}

/// `local_zone` is the reader's own.
pub fn explain(context: &Context<'_>, run_count: usize, local_zone: Option<&Zone>) -> Explanation {
    let mut report = outline(context, run_count, local_zone);
    add_alternatives(&mut report, context);
    report
}

/// All but the verdicts and the conversions.
pub fn outline(context: &Context<'_>, run_count: usize, local_zone: Option<&Zone>) -> Explanation {
    let mut report = Explanation {
        schedule: context.text.into(),
        service: context.service,
        time_zone: context.zone.as_ref().map(Zone::name),
        findings: context.findings(),
        ..Explanation::default()
    };
    report.findings.retain(|finding| !is_only_translation(finding, context));
    let (Some(parsed), Some(timing)) = (context.parsed(), context.timing_or_utc()) else {
        return report;
    };
    let (sentence, marks) = sentence::describe_with_marks(&parsed.schedule);
    (report.sentence, report.marks, report.format) = (Some(sentence), marks, Some(parsed.format));
    report.next_runs = list_runs(timing, context.now, run_count);
    report
        .next_runs
        .iter_mut()
        .for_each(|listed| listed.undocumented &= !context.service.dialect().is_known_to_repeat);
    if timing.next_after(context.now).is_none() {
        return report;
    }
    report.depends_on_creation_time = matches!(parsed.schedule, Schedule::Interval(_));
    report.cadence = context.cadence().cloned();
    if context.service == Service::Composer {
        report.run_dates = airflow_dates(timing, context.now).unwrap_or_default();
    }
    report.clock_changes = context.clock_changes().to_vec();
    report.local_time =
        context.zone.as_ref().and(local_zone).and_then(|zone| local_time(timing, zone, context.now));
    report
}

pub fn add_alternatives(report: &mut Explanation, context: &Context<'_>) {
    let timing = context.timing_or_utc().filter(|timing| timing.next_after(context.now).is_some());
    let (Some(parsed), Some(timing)) = (context.parsed(), timing) else { return };
    report.verdicts = Service::GOOGLE.into_iter().filter_map(|service| verdict(context, service)).collect();
    report.answer = report
        .verdicts
        .iter()
        .find(|verdict| verdict.service == context.service)
        .cloned()
        .or_else(|| verdict(context, context.service));
    let others: &[To] = match parsed.format {
        Format::Cron if report.verdicts[0].status == Status::Accepted => &[To::Groc],
        Format::Groc => &[To::Cron],
        _ => &[To::Cron, To::Groc],
    };
    let to_other = |&to: &To| {
        let request = convert::Request {
            source: timing,
            to,
            to_zone: timing.zone,
            service: context.service,
            now: context.now,
        };
        let result = convert::convert(request);
        OtherFormat {
            to,
            reason: result.as_ref().err().map(|failure| failure.reason.clone()),
            conversion: result.ok(),
        }
    };
    report.conversions = others.iter().map(to_other).collect();
}

pub fn list_runs(timing: Timing<'_>, after: i64, count: usize) -> Vec<ListedRun> {
    // A job that runs every hour is plainly meant to run in both of a repeated one.
    let is_occasional = matches!(timing.schedule, Schedule::Calendars(parts) if parts.iter().any(|part| part.times.hours().count_ones() < 24));
    let listed = |run| ListedRun {
        run,
        undocumented: is_occasional
            && timing.policy.repeated == Repeated::Both
            && is_second_occurrence(timing.zone, run),
    };
    timing.runs_after(after).take(count).map(listed).collect()
}

fn airflow_dates(timing: Timing<'_>, now: i64) -> Option<Vec<String>> {
    // An interval's first mark is the start date itself.
    let start =
        matches!(timing.schedule, Schedule::Interval(_)).then(|| timing.zone.at(now - now.rem_euclid(60)));
    let mut marks = start.into_iter().chain(timing.runs_after(now));
    let (first, second) = (marks.next()?, marks.next()?);
    let carried = first.utc().date_naive();
    Some(vec![
        format!(
            "Airflow 2 waits for an interval to end, and a run carries the time of the one before. With a start date of now, the first run is on {}, with `ds` {carried}",
            words::stamp(second)
        ),
        format!(
            "On Airflow 3 a run carries its own time by default. The first run is on {}, with `ds` {carried}",
            words::stamp(first)
        ),
    ])
}

fn local_time(timing: Timing<'_>, zone: &Zone, now: i64) -> Option<String> {
    let calendars = timing.schedule.widened()?;
    calendars.first().filter(|part| part.times.hours().count_ones() < 24)?;
    let (there, _) = seen_from(timing, zone, now).filter(|(_, varies)| *varies)?;
    Some(format!(
        "In {2}, {0} {1} is {there}",
        times_of_day(timing.schedule, 0)?,
        timing.zone.name(),
        zone.name()
    ))
}

fn verdict(context: &Context<'_>, service: Service) -> Option<Verdict> {
    let (parsed, timing) = (context.parsed()?, context.timing_or_utc()?);
    let verdict = |status, remark: Option<String>| Verdict {
        service,
        status,
        write: Vec::new(),
        lines: Vec::new(),
        remark,
    };
    let shortest_step = match timing.schedule {
        Schedule::Window(window) => window.step,
        _ => context.cadence().map_or(u32::MAX, |cadence| cadence.gap_minutes.min),
    };
    let minimum = service.dialect().minimum_gap;
    if shortest_step < minimum {
        return Some(verdict(
            Status::Impossible,
            Some(format!("it needs at least {} between runs", words::minutes(minimum))),
        ));
    }
    let needs_moving = service.is_utc_only()
        && convert::compare::first_difference(timing, timing.schedule.in_zone(&UTC), context.now).is_some();
    // Another service may read the same text as other runs.
    let is_read_alike =
        parse::parse(context.text, service).is_ok_and(|there| there.schedule == parsed.schedule);
    let stance = if needs_moving || !is_read_alike { Stance::Excluded } else { parsed.stance(service) };
    if stance == Stance::Accepted {
        let is_known = service != Service::BigQuery || !long_interval::applies(timing.schedule);
        return Some(verdict(if is_known { Status::Accepted } else { Status::Undocumented }, None));
    }
    if context.is_ambiguous() {
        return Some(verdict(Status::Impossible, Some("the schedule has more than one reading".into())));
    }
    let mut order = context.order(service)?;
    if service != context.service {
        order.source = timing.schedule.in_zone(timing.zone);
    }
    let status = if stance < Stance::Excluded { Status::Undocumented } else { Status::Rewrite };
    let (delivery, status, reason) = match order.unguarded() {
        Ok(delivery) => (delivery, status, None),
        Err(_) if status == Status::Undocumented => return Some(verdict(status, None)),
        Err(failure) => match order.guarded() {
            Ok(delivery) => (delivery, Status::Guarded, Some(failure.reason)),
            Err(_) => return Some(verdict(Status::Impossible, Some(failure.reason))),
        },
    };
    let remarks = [
        (delivery.lines.len() > 1).then(|| format!("as {} jobs", delivery.lines.len())),
        (service.is_utc_only() && !timing.zone.is_utc(context.now) && (needs_moving || reason.is_some()))
            .then(|| "in UTC".into()),
        (delivery.fidelity == Fidelity::SameCadence).then(|| "same cadence, pinned to the clock".into()),
        reason.map(|reason| format!("since {reason}")),
    ];
    Some(Verdict {
        write: delivery.lines.iter().map(|line| line.shown_in(order.zone.name())).collect(),
        lines: delivery.lines,
        ..verdict(status, remarks.into_iter().flatten().reduce(|all, next| all + ", " + &next))
    })
}

impl Explanation {
    /// What the coming year's clock changes do, in one sentence if that is nothing.
    pub fn clock_changes_in_words(&self) -> Vec<String> {
        let changes = &self.clock_changes;
        if changes.is_empty() || changes.iter().any(|change| change.effect != Effect::None) {
            return changes.iter().map(|change| words::capitalized(&change.text)).collect();
        }
        let day = |change: &ClockChange| {
            words::date(Run { timestamp: change.period.start, offset: change.period.offset_before })
        };
        vec![format!("The changes on {} do not disturb it", words::join(changes.iter().map(day), "and"))]
    }
}

impl Status {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Accepted => "takes it as written",
            Self::Undocumented => "not documented as written",
            Self::Rewrite => "not as written",
            Self::Guarded => "needs a guard",
            Self::Impossible => "has no equivalent",
        }
    }
}

/// RFC 3339, with the zone's offset.
pub fn rfc3339(run: Run) -> String {
    run.local().to_rfc3339_opts(SecondsFormat::Secs, false)
}

pub fn rfc3339_utc(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

impl Serialize for ListedRun {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("ListedRun", 3)?;
        fields.serialize_field("time", &rfc3339(self.run))?;
        fields.serialize_field("utc", &rfc3339_utc(self.run.utc()))?;
        fields.serialize_field("undocumented", &self.undocumented)?;
        fields.end()
    }
}
