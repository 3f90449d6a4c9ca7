//! Airflow DAGs, as Cloud Composer runs them.

use chrono::{DateTime, Utc};
use cronvoy_core::job::{Field, Target};
use cronvoy_core::schedule::Service;

use super::zone_name;
use crate::jobs::Scan;
use crate::jobs::partial::PartialJob;
use crate::jobs::problems::{ignored_key, start_date};
use crate::languages::program::{CALLEE, Program};
use crate::text::{Traced, Tree};

pub const FUNCTIONS: [&str; 2] = ["DAG", "dag"];

pub fn read(program: &Program, now: DateTime<Utc>, scan: &mut Scan) {
    for call in program
        .calls
        .iter()
        .filter(|call| program.callee(call.node).is_some_and(|name| FUNCTIONS.contains(&name)))
    {
        let arguments = program.value(call.node);
        let misplaced = ["schedule", "schedule_interval", "catchup"]
            .into_iter()
            .filter(|key| !arguments.has(key) && arguments.is_closed());
        let misplaced = misplaced.filter(|key| {
            *key == "catchup"
                || !["schedule", "schedule_interval", "timetable"].iter().any(|own| arguments.has(own))
        });
        for key in misplaced.filter_map(|key| arguments.get("default_args").key(key)) {
            scan.problems.extend(ignored_key::problem(
                key,
                "Airflow ignores it in `default_args`",
                "give it to the DAG itself",
            ));
        }
        let Some(key) =
            ["schedule", "schedule_interval", "timetable"].into_iter().find_map(|key| arguments.key(key))
        else {
            continue;
        };
        let given = arguments.get(key);
        let (schedule, zone) = match (given, given.get(CALLEE).known()) {
            (_, Some("CronTriggerTimetable" | "CronDataIntervalTimetable")) => {
                (first_of(given, ["0", "cron"]), zone_name(first_of(given, ["1", "timezone"])))
            }
            // Run by hand or by data: there is no schedule to check.
            (Tree::Null | Tree::List(_), _) | (_, Some("Dataset" | "Asset")) => continue,
            (_, Some("timedelta" | "duration")) => {
                (&timedelta(given).unwrap_or_default(), start_zone(&arguments))
            }
            _ => (given, start_zone(&arguments)),
        };
        let Some(place) =
            call.node.child_by_field_name("function").and_then(|function| program.place(function))
        else {
            continue;
        };
        let mut partial = PartialJob::new(scan, place, Service::Composer, Target::Unknown);
        let decorated = call.name.filter(|_| program.callee(call.node) == Some("dag"));
        let name = match (first_of(&arguments, ["0", "dag_id"]), decorated) {
            (Tree::Null, Some(function)) => &program.text.part(function).into(),
            (id, _) => id,
        };
        partial.read(Field::Name, name);
        let description = first_of(&arguments, ["description", "doc_md"]);
        if description.known().is_some() {
            partial.read(Field::Description, description);
        }
        partial.read(Field::Schedule, schedule);
        partial.read(Field::TimeZone, zone);
        start_date::check(&partial.job, &arguments, now)
            .into_iter()
            .for_each(|problem| partial.report(problem));
        partial.finish();
    }
}

/// The call as text that the core reads, with each amount under its unit's name.
fn timedelta(call: &Tree) -> Option<Tree> {
    let argument = |(unit, amount): &(Traced, Tree)| {
        let unit = match unit.as_str() {
            "0" => "days",
            "1" => "seconds",
            named @ ("weeks" | "days" | "hours" | "minutes" | "seconds") => named,
            _ => return None,
        };
        Some(format!("{unit}={}", amount.number()?))
    };
    let arguments: Vec<String> = call
        .entries()
        .iter()
        .filter(|(key, _)| key.as_str() != CALLEE)
        .map(argument)
        .collect::<Option<_>>()?;
    let text = call.get(CALLEE).text()?.becomes(format!("timedelta({})", arguments.join(", ")));
    (call.is_closed() && !arguments.is_empty()).then(|| text.into())
}

fn first_of<'a>(arguments: &'a Tree, [first, second]: [&str; 2]) -> &'a Tree {
    arguments.get(if arguments.has(first) { first } else { second })
}

/// A DAG runs in the zone of its start date.
fn start_zone(arguments: &Tree) -> &Tree {
    let owner = if arguments.get("start_date").is_null() { arguments.get("default_args") } else { arguments };
    let start = owner.get("start_date");
    // A zone has these methods too, as in `berlin.datetime(…)`.
    let call = start.get(CALLEE).text().and_then(Traced::place);
    let receiver = call.as_ref().and_then(|call| call.text().split('(').next()?.rsplit('.').nth(1));
    let is_of_module =
        receiver.is_none_or(|name| ["pendulum", "datetime", "dt", "dates", "timezone"].contains(&name));
    match start.get(CALLEE).known() {
        Some("datetime" | "today" | "now" | "days_ago")
            if is_of_module
                && !start.has("7")
                && start.get("0").known().is_none_or(|first| first.parse::<u32>().is_ok()) =>
        {
            zone_name(first_of(start, ["tz", "tzinfo"]))
        }
        _ if start.is_null() => &Tree::Null,
        _ => &Tree::Unknown,
    }
}
