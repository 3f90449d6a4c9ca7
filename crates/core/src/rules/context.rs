//! What rules know of a job beyond its fields, worked out once.

use std::cell::OnceCell;

use chrono::{DateTime, Utc};

use super::{Finding, Fix};
use crate::job::{Job, Target, Text, Value};
use crate::schedule::cadence::Cadence;
use crate::schedule::clock_changes::ClockChange;
use crate::schedule::convert::{Conversion, Fidelity, NoEquivalent, Order, To};
use crate::schedule::parse::{CronField, DepartureKind, Format, ParseError, Parsed};
use crate::schedule::zone::UTC;
use crate::schedule::{
    ClockPolicy, Schedule, Service, Span, Timing, Zone, clock_changes, convert, parse, words,
};

#[doc(hidden)]
pub struct Context<'a> {
    pub job: &'a Job,
    pub service: Service,
    /// Unix time.
    pub now: i64,
    /// The schedule as written; empty if it is absent or unresolved.
    pub text: &'a str,
    pub parse_result: Option<Result<Parsed, ParseError>>,
    /// The zone that the schedule is meant in, unless that is unresolved, wrong or the host's.
    pub zone: Option<Zone>,
    /// A zone was named, but no runs can be worked out in it.
    pub zone_is_wrong: bool,
    cadence: OnceCell<Option<Cadence>>,
    clock_changes: OnceCell<Vec<ClockChange>>,
    respelling: OnceCell<Option<Result<Conversion, NoEquivalent>>>,
}

impl<'a> Context<'a> {
    pub fn new(job: &'a Job, now: DateTime<Utc>) -> Self {
        Self::with_dialect(job, now, None)
    }

    /// `dialect` says how to read six cron fields.
    pub fn with_dialect(job: &'a Job, now: DateTime<Utc>, dialect: Option<Format>) -> Self {
        let mut context = Self {
            job,
            service: job.service,
            now: now.timestamp(),
            text: job.schedule.text().unwrap_or_default(),
            parse_result: job.schedule.text().map(|text| parse::parse_as(text, job.service, dialect)),
            zone: None,
            zone_is_wrong: false,
            cadence: OnceCell::new(),
            clock_changes: OnceCell::new(),
            respelling: OnceCell::new(),
        };
        context.zone = match context.zone_setting().or(context.zone_in_text().map(|(name, _)| name)) {
            Some(name) => {
                let zone = if context.has_two_zones() || context.refuses_zone(name) {
                    None
                } else {
                    Zone::get(name)
                };
                context.zone_is_wrong = zone.is_none();
                zone
            }
            None if job.time_zone.is_unresolved() && !job.service.is_utc_only() => None,
            None => job.implied_zone.and_then(Zone::get).or(job.service.defaults_to_utc().then(Zone::utc)),
        };
        if context.sets_cron_tz()
            && let Some(Ok(parsed)) = &mut context.parse_result
        {
            // cronie guards only against the changes of the host's own clock.
            parsed.policy = ClockPolicy::default();
        }
        context
    }

    /// Whether a crontab names its zone, which otherwise is the host's.
    pub fn sets_cron_tz(&self) -> bool {
        let is_set_in_file = self.job.target == Target::Command
            && !self.job.time_zone.is_absent()
            && self.job.time_zone.text() != Some("");
        self.service == Service::Crontab
            && (is_set_in_file
                || self.parsed().is_some_and(|parsed| parsed.find(DepartureKind::ZonePrefix).is_some()))
    }

    pub fn parsed(&self) -> Option<&Parsed> {
        self.parse_result.as_ref()?.as_ref().ok()
    }

    /// The job's own zone setting. An empty one is none.
    pub fn zone_setting(&self) -> Option<&'a str> {
        let is_padding = |c: char| c.is_whitespace() || c == '\u{feff}';
        self.job.time_zone.text().map(|name| name.trim_matches(is_padding)).filter(|name| !name.is_empty())
    }

    pub fn zone_in_text(&self) -> Option<(&'a str, Span)> {
        let parsed = self.parsed()?;
        Some((parsed.zone_name(self.text)?, parsed.zone.clone()?))
    }

    /// Whether the schedule names one zone and the setting another.
    pub fn has_two_zones(&self) -> bool {
        let (Some(setting), Some((written, _))) = (self.zone_setting(), self.zone_in_text()) else {
            return false;
        };
        let horizon = convert::compare::horizon(self.now);
        !matches!((Zone::get(setting), Zone::get(written)), (Some(one), Some(other)) if one.agrees_with(&other, self.now, horizon))
    }

    /// The tz database has `EST`, as a fixed offset, but Google has been recorded to refuse it.
    pub fn refuses_zone(&self, name: &str) -> bool {
        self.service.is_google() && name.eq_ignore_ascii_case("EST")
    }

    /// The schedule in its zone, if both are known.
    pub fn timing(&self) -> Option<Timing<'_>> {
        Some(self.parsed()?.timing(self.zone.as_ref()?))
    }

    /// The same, with UTC standing in for a zone that is not known.
    pub fn timing_or_utc(&self) -> Option<Timing<'_>> {
        (!self.zone_is_wrong).then_some(self.parsed()?.timing(self.zone.as_ref().unwrap_or(&UTC)))
    }

    /// The schedule as an order to a service. Cloud Scheduler's console takes only cron, so that is preferred.
    pub fn order(&self, service: Service) -> Option<Order<'_>> {
        let preferred = if self.parsed()?.format == Format::Groc { To::Groc } else { To::Cron };
        let order = Order::for_service(self.timing_or_utc()?, service, preferred, self.now);
        Some(Order { takes_other_zones: order.takes_other_zones && self.zone.is_some(), ..order })
    }

    pub fn cadence(&self) -> Option<&Cadence> {
        self.cadence.get_or_init(|| Cadence::of(&self.parsed()?.schedule)).as_ref()
    }

    pub fn clock_changes(&self) -> &[ClockChange] {
        let timing = self.timing().filter(|timing| !timing.schedule.never_runs());
        self.clock_changes.get_or_init(|| {
            timing.map_or(Vec::new(), |timing| clock_changes::in_coming_year(timing, self.now))
        })
    }

    /// The text of a cron field.
    pub fn field(&self, field: CronField) -> Option<&'a str> {
        Some(&self.text[self.parsed()?.field(field)?])
    }

    /// The schedule with one part replaced.
    pub fn with_replaced(&self, span: Span, replacement: &str) -> String {
        [&self.text[..span.start], replacement, &self.text[span.end..]].concat()
    }

    /// Whether the author may have meant other runs than cronvoy reads.
    pub fn is_ambiguous(&self) -> bool {
        self.parsed().is_some_and(|parsed| {
            parsed.departures.iter().any(|departure| departure.kind.is_ambiguous(self.service))
        })
    }

    /// The same runs in a form that the service documents, in the text's own format where that will do.
    pub fn respelling(&self) -> Option<&Result<Conversion, NoEquivalent>> {
        let respell = || {
            let preferred = if self.parsed()?.format.is_words() { To::Groc } else { To::Cron };
            Some(convert::for_service(self.timing_or_utc()?, self.service, preferred, self.now))
        };
        self.respelling.get_or_init(respell).as_ref()
    }

    /// Adds the accepted spelling to a finding about how the schedule is written.
    pub fn offer_respelling(&self, finding: Finding) -> Finding {
        let (Some(parsed), Some(respelling)) = (self.parsed(), self.respelling()) else {
            return finding;
        };
        let conversion = match respelling {
            Ok(conversion) => conversion,
            Err(failure) => return finding.help(format!("there is no exact equivalent: {}", failure.reason)),
        };
        let spelled = words::join(conversion.lines.iter().map(words::quoted), "and");
        let [line] = &conversion.lines[..] else {
            return finding.help(format!("it takes {} jobs: {spelled}", conversion.lines.len()));
        };
        let has_window = |schedule: &Schedule| matches!(schedule, Schedule::Window(_));
        let depends_on_zone = has_window(&parsed.schedule)
            != parse::parse(line, self.service).is_ok_and(|new| has_window(&new.schedule));
        let is_safe = conversion.fidelity == Fidelity::Exact
            && parsed.assumptions.is_empty()
            && parsed.zone.is_none()
            && !self.is_ambiguous()
            && (self.zone.is_some() || !depends_on_zone);
        let caveat = conversion.difference.as_ref().or(parsed.assumptions.first());
        let caveat = caveat.map(|caveat| format!(" ({caveat})")).unwrap_or_default();
        let mut finding = self.offer_line(finding, line, |line| format!("write {line}{caveat}"));
        finding.fix.iter_mut().for_each(|fix| fix.safe = is_safe && fix.time_zone.is_none());
        finding
    }

    /// Suggests a line that was converted for the service. It names no zone, and may be in UTC, so the fix sets
    /// the zone with it.
    pub(crate) fn offer_line(
        &self,
        finding: Finding,
        line: &str,
        help: impl Fn(String) -> String,
    ) -> Finding {
        let time_zone = match self.service.is_utc_only() {
            true => (self.zone.is_some() && !self.is_in_utc()).then_some("UTC"),
            false => self.zone_in_text().and(self.zone.as_ref()).map(Zone::name),
        };
        let place = time_zone.map(|zone| format!(" in {zone}")).unwrap_or_default();
        let fix = Fix { value: line.into(), safe: false, time_zone: time_zone.map(String::from) };
        Finding { fix: Some(fix), ..finding.help(help(words::quoted(line) + &place)) }
    }

    pub fn is_in_utc(&self) -> bool {
        self.zone.as_ref().is_some_and(|zone| zone.is_utc(self.now))
    }

    /// Whether this is a scheduled query, or a bare schedule meant for one.
    pub fn is_query(&self) -> bool {
        self.service == Service::BigQuery && (!self.job.is_transfer() || self.job.is_query())
    }

    /// One of the job's parameters, if it is a scheduled query and the value is known and not empty.
    pub(crate) fn of_query(&self, param: &'a Value<Text>) -> Option<&'a str> {
        param.text().filter(|text| self.job.is_query() && !text.is_empty())
    }
}
