//! How a job as it is meant differs from one that is found. Defaults are no difference.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Address, Field, Job, Row, Setting, Target, Text, Type, Value, google};
use crate::schedule::convert::compare::{first_difference, horizon};
use crate::schedule::parse::parse;
use crate::schedule::{Zone, words};

/// One setting, or one pair of a setting, that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The setting.
    pub field: Field,
    /// Which header, attribute or parameter.
    pub key: Option<String>,
    /// The value in force in the wanted job, defaults included.
    pub wanted: Option<Setting>,
    /// The value in force in the job that was found.
    pub found: Option<Setting>,
}

impl Change {
    /// What a sentence calls it, such as ``header `accept` ``.
    pub fn label(&self) -> String {
        label(self.field, self.key.as_deref())
    }
}

fn label(field: Field, key: Option<&str>) -> String {
    key.map_or_else(|| field.label(), |key| format!("{} {}", field.row().label, words::quoted(key)))
}

/// The outcome of [`compare`]. Two jobs are the same only if both lists are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// What differs.
    pub changes: Vec<Change>,
    /// The labels of what could not be compared: it is not wholly known on one side, or has no row.
    pub not_compared: Vec<String>,
}

/// Compares every setting but the name, project and location, by which the caller has matched the two.
/// Schedules compare by their runs, and zones by their rules.
///
/// ```
/// use cronvoy_core::job::{Field, Job, Target, compare::compare};
/// use cronvoy_core::Service;
///
/// let job = |schedule, zone| Job { target: Target::Http, ..Job::bare(schedule, zone, Service::Scheduler) };
/// let (wanted, found) = (job("0 9 * * MON", Some("Europe/Berlin")), job("every monday 09:00", None));
/// let changes = compare(&wanted, &found, "2027-01-02T00:00:00Z".parse()?).changes;
/// assert_eq!(changes.iter().map(|change| change.field).collect::<Vec<_>>(), [Field::TimeZone]);
/// # Ok::<(), chrono::ParseError>(())
/// ```
pub fn compare(wanted: &Job, found: &Job, now: DateTime<Utc>) -> Comparison {
    let mut result = Comparison::default();
    let jobs = [wanted, found];
    if jobs.iter().any(|job| job.target == Target::Unknown) {
        result.not_compared.push(Field::Target.label());
    } else if wanted.target != found.target {
        let [wanted, found] = jobs.map(|job| Some(Setting::Text(job.target.title().into())));
        result.changes.push(Change { field: Field::Target, key: None, wanted, found });
    }

    let is_shared = |row: &&Row| found.target.rows().any(|theirs| theirs.field == row.field);
    for row in wanted.target.rows().filter(is_shared).filter(|row| !is_moot(row.field, jobs, now)) {
        match jobs.map(|job| in_force(job, row)) {
            [Value::Given(Setting::Pairs(ours)), Value::Given(Setting::Pairs(theirs))] => {
                result.add_pairs(row.field, [ours, theirs].map(|pairs| comparable_pairs(row.field, pairs)));
            }
            values => result
                .add(row.field, None, values, |ours, theirs| means_the_same(row, [ours, theirs], jobs, now)),
        }
    }
    let extras: BTreeSet<&String> = wanted.extras.iter().chain(&found.extras).collect();
    result.not_compared.extend(extras.into_iter().cloned());
    result
}

impl Comparison {
    /// `means_the_same` judges two different texts, and gives `None` if it cannot tell.
    fn add(
        &mut self,
        field: Field,
        key: Option<&str>,
        mut values: [Value<Setting>; 2],
        means_the_same: impl Fn(&str, &str) -> Option<bool>,
    ) {
        let is_known = |value: &mut Value<Setting>| match value {
            Value::Given(setting) => setting.texts().iter().all(|(_, text)| text.literal().is_some()),
            other => other.is_absent(),
        };
        let verdict = match (values.iter_mut().all(is_known), &values) {
            (false, _) => None,
            (_, [ours, theirs]) if ours == theirs => Some(true),
            (_, [Value::Given(Setting::Text(ours)), Value::Given(Setting::Text(theirs))]) => {
                means_the_same(ours.shown(), theirs.shown())
            }
            _ => Some(false),
        };
        let [wanted, found] = values.map(|value| value.given().cloned());
        match verdict {
            Some(true) => {}
            Some(false) => self.changes.push(Change { field, key: key.map(String::from), wanted, found }),
            None => self.not_compared.push(label(field, key)),
        }
    }

    fn add_pairs(&mut self, field: Field, sides: [BTreeMap<String, Text>; 2]) {
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
        let is_same_json = |ours: &str, theirs: &str| {
            Some(field == Field::Params && json(ours).is_some_and(|ours| Some(ours) == json(theirs)))
        };
        for key in sides.iter().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>() {
            let values = sides.each_ref().map(|side| side.get(key).cloned().map(Setting::Text).into());
            self.add(field, Some(key), values, is_same_json);
        }
    }
}

/// Settings that make no difference to these two jobs.
fn is_moot(field: Field, [wanted, found]: [&Job; 2], now: DateTime<Utc>) -> bool {
    match field {
        Field::Name | Field::Project | Field::Location => true,
        // Pub/Sub ignores the deadline, and App Engine's default depends on how its service scales.
        Field::Deadline => {
            found.target == Target::PubSub
                || wanted.target == Target::AppEngine && wanted.deadline.is_absent()
        }
        Field::Audience => wanted.oidc_account.is_absent() || found.oidc_account.is_absent(),
        Field::Scope => wanted.oauth_account.is_absent() || found.oauth_account.is_absent(),
        Field::Schedule if wanted.schedule.is_absent() => {
            wanted.manual_only.is_on() && found.manual_only.is_on()
        }
        // It runs as whoever created it.
        Field::Account => wanted.account.is_absent(),
        Field::StartTime => {
            wanted.start_time.is_absent() && found.period()[0].is_some_and(|start| start <= now)
        }
        _ => false,
    }
}

/// A setting with the service's default filled in. The services store a zero or an empty value as none.
fn in_force(job: &Job, row: &Row) -> Value<Setting> {
    let is_blank = |setting: &Setting| setting.to_text().is_some_and(|text| text.literal() == Some(""));
    match job.get(row.field) {
        Value::Given(Setting::Count(0)) => {}
        Value::Given(Setting::Duration(duration)) if duration.is_zero() => {}
        Value::Given(setting) if is_blank(&setting) => {}
        Value::Absent => {}
        value => return value,
    }
    let default = match row.field {
        Field::Audience => return job.get(Field::Uri),
        Field::TimeZone => job.implied_zone.unwrap_or(row.default),
        Field::Schedule if job.is_query() && !job.manual_only.is_on() => "every 24 hours",
        _ => row.default,
    };
    match (row.holds, default) {
        (Type::Pairs, _) => Value::Given(Setting::Pairs(Vec::new())),
        (_, "") => Value::Absent,
        _ => row.parse(&default.into()).unwrap_or(Value::Unresolved),
    }
}

fn comparable_pairs(field: Field, pairs: Vec<super::Pair>) -> BTreeMap<String, Text> {
    let comparable = |super::Pair { key, value, .. }| match field {
        Field::Headers
            if google::is_reserved_header(&key) || google::is_added_header(&key, value.shown()) =>
        {
            None
        }
        Field::Headers => Some((key.to_ascii_lowercase(), value)),
        // An empty parameter is as good as none; an empty header or attribute is sent.
        Field::Params if value.shown().is_empty() => None,
        _ => Some((key, value)),
    };
    pairs.into_iter().filter_map(comparable).collect()
}

fn means_the_same(row: &Row, texts: [&str; 2], jobs: [&Job; 2], now: DateTime<Utc>) -> Option<bool> {
    fn are_equal<T: PartialEq>([ours, theirs]: [T; 2]) -> bool {
        ours == theirs
    }
    let now = now.timestamp();
    Some(match row.field {
        Field::TimeZone => match texts.map(|name| Zone::get(name.trim())) {
            [Some(ours), Some(theirs)] => ours.agrees_with(&theirs, now, horizon(now)),
            _ => false,
        },
        Field::Schedule => {
            let zone =
                jobs.iter().find_map(|job| Zone::get(job.time_zone.text().or(job.implied_zone)?.trim()));
            let zone = zone.unwrap_or(Zone::utc());
            match texts.map(|text| parse(text, jobs[0].service)) {
                [Ok(ours), Ok(theirs)] if ours.zone.is_none() && theirs.zone.is_none() => {
                    first_difference(ours.timing(&zone), theirs.timing(&zone), now).is_none()
                }
                _ => false,
            }
        }
        Field::Topic | Field::NotificationTopic => {
            let [(our_project, our_id), (their_project, their_id)] = texts.map(google::split_topic);
            // A bare id is in the job's own project, which is where it was found.
            let [ours, theirs] =
                [our_project, their_project].map(|project| project.or(jobs[1].project.text()));
            our_id == their_id && google::is_same_project(ours?, theirs?)?
        }
        Field::Uri | Field::Audience => are_equal(texts.map(as_served)),
        // Space around a query means nothing, and heredocs add some.
        Field::Sql => are_equal(texts.map(|sql| sql.replace("\r\n", "\n").trim().to_owned())),
        _ if row.holds == Type::Time => {
            are_equal(texts.map(|time| DateTime::parse_from_rfc3339(time).map_err(|_| time)))
        }
        _ => false,
    })
}

/// The server encodes what needs it, and gives a bare host its `/`.
fn as_served(uri: &str) -> String {
    const ENCODED: &AsciiSet = &CONTROLS.add(b' ');
    let address = Address::new(uri);
    let slash = if address.path.is_empty() && !address.scheme.is_empty() { "/" } else { "" };
    let whole = [address.base, slash, &uri[address.base.len()..]].concat();
    utf8_percent_encode(&whole, ENCODED).to_string()
}
