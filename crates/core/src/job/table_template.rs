//! BigQuery's templates for a destination table's name, such as `events_{run_time-1h|"%Y%m%d"}`.

use std::fmt::Write;

use chrono::{DateTime, TimeDelta, Utc};

use crate::schedule::Span;

const DATE_FORMAT: &str = "%Y%m%d";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template(pub Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Text(char),
    /// `{run_date}` is this with no offset and `%Y%m%d`.
    RunTime {
        offset_seconds: i64,
        format: String,
        span: Span,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemplateError {
    pub span: Span,
    pub message: String,
}

impl Template {
    pub fn parse(text: &str) -> Result<Self, TemplateError> {
        let mut parts = Vec::new();
        let mut chars = text.char_indices();
        while let Some((start, c)) = chars.next() {
            let fail =
                |end: usize, message: &str| TemplateError { span: start..end, message: message.into() };
            parts.push(match c {
                '\\' => Part::Text(chars.next().map_or(c, |(_, escaped)| escaped)),
                '}' => return Err(fail(start + 1, "this `}` closes nothing")),
                '{' => {
                    let mut escaped = false;
                    let closes =
                        |(_, c): &(usize, char)| !std::mem::replace(&mut escaped, *c == '\\') && *c == '}';
                    let (close, _) =
                        chars.find(closes).ok_or_else(|| fail(text.len(), "this `{` is never closed"))?;
                    let (offset_seconds, format) = parameter(text[start + 1..close].trim())
                        .map_err(|message| fail(close + 1, message))?;
                    Part::RunTime { offset_seconds, format, span: start..close + 1 }
                }
                _ => Part::Text(c),
            });
        }
        let template = Self(parts);
        template.check_partition().map(|()| template)
    }

    fn check_partition(&self) -> Result<(), TemplateError> {
        let after_dollar = self.0.windows(2).find_map(|pair| match pair {
            [Part::Text('$'), Part::RunTime { format, span, .. }] if format != DATE_FORMAT => {
                Some(span.clone())
            }
            _ => None,
        });
        after_dollar.map_or(Ok(()), |span| {
            Err(TemplateError {
                span,
                message: format!("a partition's suffix must have the format `{DATE_FORMAT}`"),
            })
        })
    }

    pub fn names_a_partition(&self) -> bool {
        self.0.contains(&Part::Text('$'))
    }

    pub fn varies(&self) -> bool {
        self.0.iter().any(|part| matches!(part, Part::RunTime { .. }))
    }

    /// The table's name for a run, or `None` for a format that cronvoy cannot evaluate.
    pub fn render(&self, run_time: DateTime<Utc>) -> Option<String> {
        let mut name = String::new();
        for part in &self.0 {
            match part {
                Part::Text(c) => name.push(*c),
                Part::RunTime { offset_seconds, format, .. } => {
                    let time = run_time.checked_add_signed(TimeDelta::try_seconds(*offset_seconds)?)?;
                    write!(name, "{}", time.format(format)).ok()?;
                }
            }
        }
        Some(name)
    }

    /// The template's text with every time moved by some seconds more.
    pub fn with_added_offset(&self, text: &str, seconds: i64) -> String {
        let mut moved = text.to_owned();
        for part in self.0.iter().rev() {
            if let Part::RunTime { offset_seconds, format, span } = part {
                let offset = match offset_seconds + seconds {
                    0 => String::new(),
                    total if total % 3600 == 0 => format!("{:+}h", total / 3600),
                    total if total % 60 == 0 => format!("{:+}m", total / 60),
                    total => format!("{total:+}s"),
                };
                moved.replace_range(span.clone(), &format!("{{run_time{offset}|\"{format}\"}}"));
            }
        }
        moved
    }
}

fn parameter(inner: &str) -> Result<(i64, String), &'static str> {
    if inner == "run_date" {
        return Ok((0, DATE_FORMAT.into()));
    }
    if inner.starts_with("run_date") {
        return Err("`run_date` takes no offset or format; write `{run_time-24h|\"%Y%m%d\"}`");
    }
    let rest = inner.strip_prefix("run_time").ok_or("expected `{run_date}` or `{run_time|\"%Y%m%d\"}`")?;
    let (offset, format) =
        rest.split_once('|').ok_or("`run_time` needs a format, as in `{run_time|\"%Y%m%d\"}`")?;
    if offset.contains(' ') || format.starts_with(' ') {
        return Err("no spaces may stand between `run_time`, its offset and its format");
    }
    let format = format.strip_prefix('"').and_then(|format| format.strip_suffix('"'));
    let format = format
        .filter(|format| !format.is_empty())
        .ok_or("the format goes in straight double quotes, as in `\"%Y%m%d\"`")?;
    Ok((offset_seconds(offset)?, format.replace("\\\"", "\"").replace("\\|", "|")))
}

fn offset_seconds(offset: &str) -> Result<i64, &'static str> {
    const EXPECTED: &str =
        "expected an offset in hours, minutes and seconds, in that order, such as `-1h30m`";
    if offset.is_empty() {
        return Ok(0);
    }
    if offset.contains('d') {
        return Err("an offset cannot count days; write `24h` for one");
    }
    let mut rest = offset.strip_prefix(['+', '-']).filter(|rest| !rest.is_empty()).ok_or(EXPECTED)?;
    let mut seconds = 0.0;
    for (unit, size) in [('h', 3600.0), ('m', 60.0), ('s', 1.0)] {
        if let Some((amount, after)) = rest.split_once(unit) {
            seconds += size * crate::schedule::duration::decimal(amount).ok_or(EXPECTED)?;
            rest = after;
        }
    }
    let seconds = crate::schedule::duration::from_seconds(seconds)
        .filter(|_| rest.is_empty())
        .ok_or(EXPECTED)?
        .as_secs() as i64;
    Ok(if offset.starts_with('-') { -seconds } else { seconds })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renders_googles_examples() {
        let run_time = "2018-02-15T00:01:00Z".parse().unwrap();
        let table = [
            ("t_{run_date}", "t_20180215"),
            ("t_{run_time+25h|\"%Y%m%d\"}", "t_20180216"),
            ("t_{ run_time-1h|\"%Y%m%d\" }", "t_20180214"),
            ("t_{run_time+1.5h|\"%Y%m%d%H\"}", "t_2018021501"),
            ("t_{run_time+90m|\"%Y%m%d%H\"}", "t_2018021501"),
            ("{run_time+97s|\"%H%M%S\"}", "000237"),
            ("t${run_date}", "t$20180215"),
        ];
        for (text, name) in table {
            assert_eq!(Template::parse(text).unwrap().render(run_time).unwrap(), name);
        }
    }

    #[test]
    fn names_the_fault() {
        let table = [
            ("t_{run_time-1d|\"%Y\"}", "cannot count days"),
            ("t_{run_date-1}", "takes no offset"),
            ("t_{run_time|%Y}", "double quotes"),
            ("t_{run_time+5m1h|\"%Y\"}", "in that order"),
            ("t_{run_date", "never closed"),
            ("t${run_time|\"%Y%m\"}", "partition"),
            ("t_{{ ds }}", "expected `{run_date}`"),
        ];
        for (text, cause) in table {
            assert!(Template::parse(text).unwrap_err().message.contains(cause), "{text}");
        }
    }
}
