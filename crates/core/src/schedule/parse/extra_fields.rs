//! Cron with six or seven fields. Quartz puts seconds first, Airflow puts them last, and EventBridge ends with the year.

use cron::TimeUnitSpec;

use super::cron::from_fields;
use super::field::Dialect;
use super::{DepartureKind, Format, ParseError, Parsed, Result, Stance};
use crate::schedule::{Refinement, Service, Span, sentence};

pub(super) fn parse(text: &str, spans: &[Span], service: Service, dialect: Option<Format>) -> Result<Parsed> {
    if dialect.is_some() || !service.dialect().has_seconds_last {
        return quartz_or_eventbridge(text, spans, dialect);
    }
    match with_seconds_last(text, spans, service) {
        Ok(parsed) if parsed.stance(service) < Stance::Excluded => Ok(parsed),
        own => quartz_or_eventbridge(text, spans, None).or(own),
    }
}

fn with_seconds_last(text: &str, spans: &[Span], service: Service) -> Result<Parsed> {
    let fields = std::array::from_fn(|index| spans[index].clone());
    let mut parsed =
        from_fields(text, fields, Dialect { ignores_step_after_value: false, sunday: 0 }, service)?;
    parsed.schedule = parsed.schedule.refined(seconds_and_years(text, spans.get(5), spans.get(6))?);
    if let Some(year) = spans.get(6) {
        parsed.depart(DepartureKind::YearField, year.clone());
    }
    Ok(parsed)
}

fn quartz_or_eventbridge(text: &str, spans: &[Span], dialect: Option<Format>) -> Result<Parsed> {
    let has_question_mark_at =
        |places: [usize; 2]| places.into_iter().any(|place| &text[spans[place].clone()] == "?");
    let format = match dialect {
        Some(Format::EventBridge) if spans.len() == 7 => {
            return Err(ParseError::new(spans[6].clone(), "found 7 fields; EventBridge cron has 6"));
        }
        Some(format) => format,
        // Both dialects need a `?` in one of the day fields, which they have in different places.
        None if spans.len() == 7 || has_question_mark_at([3, 5]) => Format::Quartz,
        None if has_question_mark_at([2, 4]) => Format::EventBridge,
        None => return only_reading(text, spans),
    };
    let mut parsed = read(text, spans, format, 1)?;
    // Spring writes the same six fields, with Sunday as 0.
    if (dialect, format, spans.len()) == (None, Format::Quartz, 6)
        && read(text, spans, format, 0).is_ok_and(|spring| spring.schedule != parsed.schedule)
    {
        parsed
            .assumptions
            .push("it is read as Quartz, where weekday 1 is Sunday; in Spring it is Monday".into());
    }
    Ok(parsed)
}

/// Without a `?` the fields may also be Spring's or node-cron's: seconds first, and Sunday is 0.
fn only_reading(text: &str, spans: &[Span]) -> Result<Parsed> {
    let last = &text[spans[5].clone()];
    let may_end_with_year =
        last.starts_with('*') || last.get(..4).is_some_and(|year| year.parse::<u16>().is_ok());
    let readings: Vec<Parsed> =
        [(Format::Quartz, 1), (Format::Quartz, 0), (Format::EventBridge, 1), (Format::EventBridge, 0)]
            .into_iter()
            .filter(|(format, _)| *format == Format::Quartz || may_end_with_year)
            .filter_map(|(format, sunday)| read(text, spans, format, sunday).ok())
            .collect();
    let whole = spans[0].start..spans[5].end;
    let Some(first) = readings.first() else {
        return Err(ParseError::new(
            whole,
            "found 6 fields; cron has 5: minute, hour, day of month, month and weekday",
        ));
    };
    let Some(other) =
        readings.iter().find(|other| other.format != first.format || other.schedule != first.schedule)
    else {
        return Ok(first.clone());
    };
    let choice = if other.format == first.format {
        "with seconds first, Sunday is 1 in Quartz and 0 elsewhere"
    } else {
        "the extra one may be seconds (Quartz) or a year (EventBridge)"
    };
    let mut error = ParseError::new(whole, format!("found 6 fields where cron has 5, and {choice}"));
    for (index, reading) in readings.iter().enumerate() {
        if readings[..index].iter().all(|earlier| earlier.schedule != reading.schedule) {
            error.readings.extend(plainly(text, reading));
        }
    }
    Err(error.help("remove the extra field"))
}

/// A text that has only this reading: its five fields if they say it all, and else its sentence.
fn plainly(text: &str, reading: &Parsed) -> Option<String> {
    let [minute, .., weekday] = reading.fields.as_ref()?;
    let is_same = |text: &String| {
        super::parse(text, Service::Scheduler).is_ok_and(|again| again.schedule == reading.schedule)
    };
    [text[minute.start..weekday.end].to_owned(), sentence::describe(&reading.schedule)]
        .into_iter()
        .find(is_same)
}

fn read(text: &str, spans: &[Span], format: Format, sunday: u32) -> Result<Parsed> {
    let first = usize::from(format == Format::Quartz);
    let fields: [Span; 5] = std::array::from_fn(|index| spans[first + index].clone());
    let mut parsed =
        from_fields(text, fields, Dialect { ignores_step_after_value: false, sunday }, Service::Scheduler)?;
    let (seconds, years) = (spans[..first].first(), spans.get(5 + first));
    parsed.schedule = parsed.schedule.refined(seconds_and_years(text, seconds, years)?);
    parsed.format = format;
    parsed.departures.clear();
    parsed.depart(DepartureKind::ExtraFields, spans[0].start..spans[spans.len() - 1].end);
    Ok(parsed)
}

fn seconds_and_years(text: &str, seconds: Option<&Span>, years: Option<&Span>) -> Result<Refinement> {
    let read = |span: &Span, pattern: &str, expected: &str| {
        let written = &text[span.clone()];
        let fault = |_| ParseError::new(span.clone(), format!("`{written}` is no {expected}"));
        pattern.replace("{}", written).parse::<cron::Schedule>().map_err(fault)
    };
    let mut refinement = Refinement::default();
    if let Some(span) = seconds {
        let read = read(span, "{} * * * * * *", "second; expected 0-59")?;
        refinement.seconds = read.seconds().iter().fold(0, |mask, second| mask | 1 << second);
    }
    if let Some(span) = years {
        let read = read(span, "0 * * * * * {}", "year; expected 1970-2100")?;
        if !read.years().is_all() {
            refinement.years = read.years().iter().map(|year| year as i32).collect();
        }
    }
    Ok(refinement)
}
