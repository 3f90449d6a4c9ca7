//! Five-field cron and its macros.

use super::day_fields::{DayField, DayFields};
use super::field::{CronField, Dialect, FieldParser};
use super::{DepartureKind, Format, ParseError, Parsed, Result, Stance, extra_fields};
use crate::schedule::Service::{Composer, Crontab, Kubernetes};
use crate::schedule::service::Spared;
use crate::schedule::{ALL_WEEKDAYS, ClockPolicy, Schedule, Service, Span, Times};

const MACROS: [(&str, &str, &[Service]); 8] = [
    ("@hourly", "0 * * * *", &[Crontab, Kubernetes, Composer]),
    ("@daily", "0 0 * * *", &[Crontab, Kubernetes, Composer]),
    ("@midnight", "0 0 * * *", &[Crontab, Kubernetes, Composer]),
    ("@weekly", "0 0 * * 0", &[Crontab, Kubernetes, Composer]),
    ("@monthly", "0 0 1 * *", &[Crontab, Kubernetes, Composer]),
    ("@quarterly", "0 0 1 */3 *", &[Composer]),
    ("@yearly", "0 0 1 1 *", &[Crontab, Kubernetes, Composer]),
    ("@annually", "0 0 1 1 *", &[Crontab, Kubernetes, Composer]),
];

pub(super) fn looks_like_cron(body: &str) -> bool {
    let is_numeric = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit() || b",-/?~".contains(&byte));
    let is_english = |word: &str| word.contains(':') || super::english::is_link_word(word);
    let is_macro = body.starts_with('@') && !body[1..].starts_with(|c: char| c == ' ' || c.is_ascii_digit());
    let words = || body.split_ascii_whitespace();
    (body.contains('*') && !body.starts_with(['e', 'E']))
        || is_macro
        || body.starts_with("cron(")
        || body.starts_with("timedelta(")
        || words().take(2).all(is_numeric) && !words().take(5).any(is_english)
}

pub(super) fn parse(text: &str, start: usize, service: Service, dialect: Option<Format>) -> Result<Parsed> {
    let body = &text[start..];
    if body.starts_with('@') {
        return parse_macro(text, start, service);
    }
    if body.starts_with("cron(") && body.ends_with(')') {
        return parse(&text[..text.len() - 1], start + "cron(".len(), service, Some(Format::EventBridge));
    }
    if let Some(arguments) = body.strip_prefix("timedelta(").and_then(|rest| rest.strip_suffix(')')) {
        return parse_timedelta(arguments, start..text.len());
    }
    let joins_at_commas = DepartureKind::EmptyItem.stance(service) != Stance::Accepted
        || body.split_ascii_whitespace().count() != 5;
    let mut fields = Fields { text, at: start, joins_at_commas };
    if let (None, Some(minute), Some(hour), Some(date), Some(month), Some(weekday), None) =
        (dialect, fields.next(), fields.next(), fields.next(), fields.next(), fields.next(), fields.next())
    {
        let dialect =
            Dialect { ignores_step_after_value: service.dialect().ignores_step_after_value, sunday: 0 };
        return from_fields(text, [minute, hour, date, month, weekday], dialect, service);
    }
    let spans: Vec<Span> = Fields { text, at: start, joins_at_commas }.collect();
    match spans.len() {
        6 | 7 => extra_fields::parse(text, &spans, service, dialect),
        count => Err(wrong_count(start..text.len(), count, dialect)),
    }
}

fn wrong_count(span: Span, count: usize, dialect: Option<Format>) -> ParseError {
    let found = format!("found {count} field{}", if count == 1 { "" } else { "s" });
    if let Some(dialect) = dialect {
        return ParseError::new(
            span,
            format!("{found}; {} has 6, or 7 in Quartz with a year", dialect.title()),
        );
    }
    let error =
        ParseError::new(span, format!("{found}; cron has 5: minute, hour, day of month, month and weekday"));
    if count < 5 { error.help("separate the fields with spaces, and write `*` for any value") } else { error }
}

/// The spans of the fields.
pub(super) struct Fields<'a> {
    pub text: &'a str,
    pub at: usize,
    /// A space beside a comma does not end a field.
    pub joins_at_commas: bool,
}

impl Iterator for Fields<'_> {
    type Item = Span;

    #[inline]
    fn next(&mut self) -> Option<Span> {
        let bytes = self.text.as_bytes();
        let scan = |mut at: usize, spaces: bool| {
            while at < bytes.len() && bytes[at].is_ascii_whitespace() == spaces {
                at += 1;
            }
            at
        };
        let start = Some(scan(self.at, true)).filter(|start| *start < bytes.len())?;
        let mut end = scan(start, false);
        loop {
            self.at = scan(end, true);
            if self.at == bytes.len()
                || !self.joins_at_commas
                || bytes[end - 1] != b',' && bytes[self.at] != b','
            {
                return Some(start..end);
            }
            end = scan(self.at, false);
        }
    }
}

pub(super) fn from_fields(
    text: &str,
    spans: [Span; 5],
    dialect: Dialect,
    service: Service,
) -> Result<Parsed> {
    let mut departures = Vec::new();
    let mut read =
        |field| FieldParser::parse(text, spans[field as usize].clone(), field, dialect, &mut departures);
    let (minutes, hours) = (read(CronField::Minute)?.mask, read(CronField::Hour)?);
    let (dates, months, weekdays) =
        (read(CronField::Date)?, read(CronField::Month)?.mask as u16, read(CronField::Weekday)?);

    let day_field = |field: CronField, value| DayField {
        value,
        span: spans[field as usize].clone(),
        text: &text[spans[field as usize].clone()],
    };
    let fields = DayFields {
        dates: day_field(CronField::Date, dates),
        weekdays: day_field(CronField::Weekday, weekdays),
        months,
        service,
    };
    let schedule = Schedule::calendar(Times::product(hours.mask as u32, minutes), fields.days());
    fields.add_departures(&mut departures);

    let (policy, spared) = service.dialect().clocks;
    let is_spared = match spared {
        Spared::None => false,
        Spared::Starred => spans[..2].iter().any(|span| text[span.clone()].starts_with('*')),
        // croniter does not see that `*,5` is every hour.
        Spared::EveryHour => {
            hours.mask == CronField::Hour.every_value() && (!hours.has_star || spans[1].len() == 1)
        }
    };
    Ok(Parsed {
        policy: if is_spared { ClockPolicy::default() } else { policy },
        departures,
        dates: fields.written_dates(),
        takes_either_day: fields.takes_either(),
        fields: Some(spans),
        ..Parsed::new(schedule, Format::Cron)
    })
}

fn parse_macro(text: &str, start: usize, service: Service) -> Result<Parsed> {
    let (span, name) = (start..text.len(), text[start..].to_ascii_lowercase());
    let no_clock = |meaning: &str, valid_on| {
        Err(ParseError::new(span.clone(), format!("`{name}` {meaning}, so it has no times to list"))
            .valid_on(valid_on))
    };
    let (mut parsed, known_to) = match name.as_str() {
        "@reboot" => return no_clock("runs when the machine starts", &[Crontab]),
        "@once" => return no_clock("is Airflow's preset for a single run", &[Composer]),
        "@continuous" => {
            return no_clock("is Airflow's preset for running again as soon as a run ends", &[Composer]);
        }
        _ if name.starts_with("@every ") => parse_every(&text[start + "@every ".len()..], span.clone())?,
        _ => {
            let Some((_, expansion, known_to)) = MACROS.iter().find(|(known, ..)| *known == name) else {
                let expected = "expected @hourly, @daily, @weekly, @monthly or @yearly";
                return Err(ParseError::new(
                    span,
                    format!("`{}` is not a cron macro; {expected}", &text[start..]),
                ));
            };
            (Parsed { fields: None, dates: None, ..parse(expansion, 0, service, None)? }, *known_to)
        }
    };
    let written = text[start..].split(' ').next().unwrap_or_default();
    let has_capitals = written.bytes().any(|byte| byte.is_ascii_uppercase());
    // Airflow's own preset is matched as it is written, and no service trims a macro but cron.
    let is_missed = has_capitals && name == "@quarterly"
        || text[..start].trim().is_empty() && start > 0 && service != Crontab;
    parsed.depart(DepartureKind::Macro(if is_missed { &[] } else { known_to }), span.clone());
    if has_capitals {
        parsed.depart(DepartureKind::MacroCapitals, span);
    }
    Ok(parsed)
}

/// Python's `timedelta(days=1, hours=6)`, which Airflow takes as an interval.
fn parse_timedelta(arguments: &str, span: Span) -> Result<Parsed> {
    let units =
        [("weeks", 604_800.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0)];
    let seconds = |argument: &str| {
        let (unit, amount) = argument.split_once('=')?;
        let (sign, digits) =
            amount.trim().strip_prefix('-').map_or((1.0, amount.trim()), |rest| (-1.0, rest));
        let size = units.iter().find(|(name, _)| *name == unit.trim())?.1;
        Some(sign * size * crate::schedule::duration::decimal(digits)?)
    };
    let total = arguments
        .split(',')
        .map(seconds)
        .sum::<Option<f64>>()
        .and_then(crate::schedule::duration::from_seconds);
    let total = total.ok_or_else(|| {
        ParseError::new(span.clone(), "expected numbers with their units, as in `timedelta(hours=6)`")
    })?;
    let minutes = super::english::whole_minutes(total.as_secs(), span.clone())
        .map_err(|error| error.valid_on(&[Composer]))?;
    let mut parsed = Parsed::new(Schedule::interval(minutes, ALL_WEEKDAYS), Format::Cron);
    parsed.depart(DepartureKind::Macro(&[Composer]), span);
    Ok(parsed)
}

/// The interval, and the services that take its spelling.
fn parse_every(written: &str, span: Span) -> Result<(Parsed, &'static [Service])> {
    let duration = crate::schedule::duration::parse(written)
        .map_err(|message| ParseError::new(span.clone(), message))?;
    // Go's durations have no days or weeks, and no capitals.
    let is_gos = written.bytes().all(|byte| byte.is_ascii_digit() || b".hms".contains(&byte));
    let known_to: &[Service] = if is_gos { &[Kubernetes] } else { &[] };
    let minutes =
        super::english::whole_minutes(duration.as_secs(), span).map_err(|error| error.valid_on(known_to))?;
    Ok((Parsed::new(Schedule::interval(minutes, ALL_WEEKDAYS), Format::Cron), known_to))
}
