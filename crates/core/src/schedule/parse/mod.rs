//! Text to [`Schedule`]. The parsers understand more than any one service accepts, and record each
//! departure from the plain forms so that a service's table can judge it.

mod cron;
mod day_fields;
mod departure;
mod english;
mod extra_fields;
mod field;
mod groc;
mod pasted;
mod tidy;

pub use departure::{Departure, DepartureKind, Stance};
pub use field::{CronField, is_cron_field};
use serde::Serialize;

use super::convert::To;
use super::zone::names;
use super::{ClockPolicy, Schedule, Service, Span, Timing, Zone, words};

/// The longest schedule, in bytes.
pub const MAX_LENGTH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Cron,
    Quartz,
    #[serde(rename = "eventbridge")]
    EventBridge,
    /// Google's English-like format.
    Groc,
    PlainEnglish,
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::Cron => "cron",
            Self::Quartz => "Quartz cron",
            Self::EventBridge => "EventBridge cron",
            Self::Groc => "Google's English-like format",
            Self::PlainEnglish => "plain English",
        }
    }

    pub fn is_words(self) -> bool {
        matches!(self, Self::Groc | Self::PlainEnglish)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parsed {
    pub schedule: Schedule,
    pub format: Format,
    pub policy: ClockPolicy,
    pub departures: Vec<Departure>,
    /// Where the schedule proper is, without quotes or a zone.
    pub body: Span,
    /// A zone named in the text.
    pub zone: Option<Span>,
    /// The zone that it stands for, if it is a city or a short name.
    zone_meant: Option<&'static str>,
    /// Where cron's fields are, in the order of [`CronField::ALL`].
    pub fields: Option<[Span; 5]>,
    /// Dates that were asked for, whether or not the months have them.
    pub dates: Option<WrittenDates>,
    /// Both of cron's day fields are restricted, and a day that matches one of them counts.
    pub takes_either_day: bool,
    /// The gaps that were filled, each as a sentence.
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenDates {
    pub dates: u32,
    pub months: u16,
    pub span: Span,
}

/// Why a text is no schedule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct ParseError {
    /// The part of the text at fault.
    pub span: Span,
    /// The cause.
    pub message: String,
    /// What to write instead.
    pub help: Option<String>,
    /// Where the text has several readings: the text once for each, so changed that it has only that one.
    pub readings: Vec<String>,
    /// It would be a schedule with a date to count from.
    pub(crate) lacks_start: bool,
    /// Services on which the text is valid, though it has no runs that cronvoy can list.
    pub(crate) valid_on: &'static [Service],
}

type Result<T> = std::result::Result<T, ParseError>;

/// Reads a schedule in any format. The service settles what schedulers disagree on, such as `5/15`.
pub fn parse(text: &str, service: Service) -> Result<Parsed> {
    parse_as(text, service, None)
}

/// `dialect` may name Quartz or EventBridge, for six fields that could be either.
pub fn parse_as(text: &str, service: Service, dialect: Option<Format>) -> Result<Parsed> {
    if text.len() > MAX_LENGTH {
        let message = format!("the schedule is {} bytes long; the limit is {MAX_LENGTH} (4 KB)", text.len());
        return Err(ParseError::new(0..0, message));
    }
    tidy::with_tidy_text(text, |text| parse_line(text, service, dialect)).map_err(|error| {
        match &error.readings[..] {
            [] => error,
            readings => {
                let help = format!("write {}", words::join(readings.iter().map(words::quoted), "or"));
                error.help(help)
            }
        }
    })
}

fn parse_line(line: &str, service: Service, dialect: Option<Format>) -> Result<Parsed> {
    let (whole, extras) = pasted::find_schedule(line)?;
    let tidy::Parts { body, zone, departure } = tidy::split(line, whole.clone());
    if body.is_empty() {
        return Err(ParseError::new(0..line.len(), "the schedule is empty")
            .help("write cron (`0 9 * * 1-5`), Google's format (`every day 09:00`) or plain English"));
    }
    // The parsers see the text up to the end of the body, so that their spans need no adjusting.
    let (text, start) = (&line[..body.end], body.start);
    let result = match dialect.is_some() || cron::looks_like_cron(&text[start..]) {
        true => cron::parse(text, start, service, dialect),
        false => parse_words(text, start),
    };
    let mut parsed = result.map_err(|mut error| {
        let with_zone =
            |reading: &String| [&line[whole.start..start], reading, &line[body.end..whole.end]].concat();
        error.readings = error.readings.iter().map(with_zone).collect();
        error
    })?;
    if let (Some(_), Some(second)) = (&parsed.zone, &zone) {
        return Err(ParseError::new(second.clone(), "a schedule has one time zone"));
    }
    parsed.departures.extend(departure);
    if line.contains('\t') || line.trim_ascii().len() < line.len() {
        parsed.depart(DepartureKind::Padding, body.clone());
    }
    if !extras.is_empty() {
        let verb = if extras.len() == 1 { "was" } else { "were" };
        parsed
            .assumptions
            .push(format!("{} {verb} left out", words::join(extras.iter().map(|(_, what)| what), "and")));
        extras.into_iter().for_each(|(span, _)| parsed.depart(DepartureKind::ExtraText, span));
    }
    (parsed.body, parsed.zone) = (body, zone.or(parsed.zone));
    if let Some(zone) = parsed.zone.clone().filter(|_| parsed.find(DepartureKind::ZonePrefix).is_none()) {
        parsed.zone_meant = zone_meant(line, whole, zone.clone())?;
        parsed
            .assumptions
            .extend(parsed.zone_meant.map(|meant| format!("`{}` is read as the zone {meant}", &line[zone])));
    }
    Ok(parsed)
}

/// The one zone that a city or a short name stands for.
fn zone_meant(line: &str, whole: Span, name: Span) -> Result<Option<&'static str>> {
    match &names::meanings(&line[name.clone()])[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        several => {
            let reading =
                |zone: &&str| [&line[whole.start..name.start], zone, &line[name.end..whole.end]].concat();
            let error = ParseError::new(
                name.clone(),
                format!("`{}` could be {}", &line[name.clone()], words::join(several, "or")),
            );
            Err(ParseError { readings: several.iter().map(reading).collect(), ..error })
        }
    }
}

/// Where the fields of cron are, even if it is half typed. Empty for words and macros.
pub fn cron_fields(text: &str) -> Vec<Span> {
    let body = text.trim_start();
    if cron::looks_like_cron(body) && !body.starts_with(['@', 'c', 'C', 'T']) {
        cron::Fields { text, at: 0, joins_at_commas: true }.collect()
    } else {
        Vec::new()
    }
}

/// Text that fits Google's grammar has Google's meaning. Anything else is plain English.
fn parse_words(text: &str, start: usize) -> Result<Parsed> {
    match groc::parse(text, start) {
        Ok(parsed) => Ok(parsed),
        Err(groc::Failure::Invalid(error)) => Err(error),
        Err(groc::Failure::Expected(expected, span)) => {
            let mut parsed = english::parse(text, start)?;
            let is_daily = text[start..].split_ascii_whitespace().collect::<Vec<_>>();
            let kind = match is_daily[..] {
                ["daily", time] if time.len() == 5 && time.contains(':') => DepartureKind::Daily,
                _ => DepartureKind::PlainEnglish { expected },
            };
            parsed.depart(kind, span);
            Ok(parsed)
        }
    }
}

impl Parsed {
    fn new(schedule: Schedule, format: Format) -> Self {
        Self {
            schedule,
            format,
            policy: ClockPolicy::default(),
            departures: Vec::new(),
            body: 0..0,
            zone: None,
            zone_meant: None,
            fields: None,
            dates: None,
            takes_either_day: false,
            assumptions: Vec::new(),
        }
    }

    fn depart(&mut self, kind: DepartureKind, span: Span) {
        self.departures.push(Departure { kind, span });
    }

    pub fn timing<'a>(&'a self, zone: &'a Zone) -> Timing<'a> {
        Timing { schedule: &self.schedule, zone, policy: self.policy }
    }

    /// The zone that the text names.
    pub fn zone_name<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.zone_meant.or(self.zone.clone().map(|span| &text[span]))
    }

    pub fn field(&self, field: CronField) -> Option<Span> {
        Some(self.fields.as_ref()?[field as usize].clone())
    }

    /// Where the first departure of a kind is.
    pub fn find(&self, kind: DepartureKind) -> Option<Span> {
        self.departures
            .iter()
            .find(|departure| departure.kind == kind)
            .map(|departure| departure.span.clone())
    }

    /// What a service makes of the text as it is written.
    pub fn stance(&self, service: Service) -> Stance {
        let of_format = if self.format_suits(service) { Stance::Accepted } else { Stance::Excluded };
        self.departures.iter().map(|departure| departure.kind.stance(service)).fold(of_format, Stance::max)
    }

    /// Whether the text is in a format that the service reads at all.
    pub fn format_suits(&self, service: Service) -> bool {
        service.takes(if self.format.is_words() { To::Groc } else { To::Cron })
    }
}

impl ParseError {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: None,
            readings: Vec::new(),
            lacks_start: false,
            valid_on: &[],
        }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn valid_on(self, valid_on: &'static [Service]) -> Self {
        Self { valid_on, ..self }
    }
}
