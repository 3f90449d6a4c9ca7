//! Times as people type them: with an offset, on a zone's clock, or as a date.

use chrono::{DateTime, NaiveDate, Utc};

use super::Zone;

/// The date, if that is all that the text is.
pub fn date(text: &str) -> Option<NaiveDate> {
    text.trim().parse().ok()
}

/// A date stands for its first moment. `zone` is for a time that has no offset.
pub fn read(text: &str, zone: Option<&str>) -> Result<DateTime<Utc>, String> {
    let ending_with = |end: &str| DateTime::parse_from_rfc3339(&[text, end].concat()).ok();
    if let Some(time) = ending_with("") {
        return Ok(time.to_utc());
    }
    let wall = ["Z", ":00Z", "T00:00:00Z"].into_iter().find_map(ending_with);
    let wall = wall
        .ok_or(format!("`{text}` is not a time; expected a form such as `2027-03-01`, `2027-03-01 09:00` or `2027-03-01T09:00:00Z`"))?
        .timestamp();
    let name =
        zone.ok_or(format!("`{text}` has no offset; add one, such as `Z` or `+01:00`, or give a time zone"))?;
    let zone = Zone::get(name).ok_or(format!("`{name}` is not a time zone"))?;
    let first = zone.at(zone.first_instant_at(wall));
    let later = zone.period_at(zone.period_at(first.timestamp).end);
    if first.wall() != wall && date(text).is_none() {
        return Err(format!("the clocks in {name} skip `{text}`"));
    }
    if wall - i64::from(later.offset) >= later.start && later.start > first.timestamp && date(text).is_none()
    {
        return Err(format!("`{text}` happens twice in {name}; add its offset"));
    }
    DateTime::from_timestamp(first.timestamp, 0).ok_or(format!("`{text}` is out of range"))
}
