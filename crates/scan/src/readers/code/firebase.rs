//! Firebase's scheduled functions, which it deploys as Cloud Scheduler jobs.

use std::time::Duration;

use cronvoy_core::job::{Field, Target, Value};
use cronvoy_core::schedule::Service;

use crate::jobs::partial::PartialJob;
use crate::jobs::{Scan, problems};
use crate::languages::program::{CALLEE, Call, Program, member_name};
use crate::text::{Traced, Tree};

pub const FUNCTIONS: [&str; 5] =
    ["onSchedule", "on_schedule", "onRun", "setGlobalOptions", "set_global_options"];
const FIRST_GENERATION_ZONE: &str = "America/Los_Angeles";
const DEFAULT_REGION: &str = "us-central1";

/// The retry settings: in JavaScript, in Python, and in the first generation.
const RETRIES: [(Field, &str, &str, &str); 5] = [
    (Field::RetryCount, "retryCount", "retry_count", "retryCount"),
    (Field::RetryDuration, "maxRetrySeconds", "max_retry_seconds", "maxRetryDuration"),
    (Field::MinBackoff, "minBackoffSeconds", "min_backoff_seconds", "minBackoffDuration"),
    (Field::MaxBackoff, "maxBackoffSeconds", "max_backoff_seconds", "maxBackoffDuration"),
    (Field::MaxDoublings, "maxDoublings", "max_doublings", "maxDoublings"),
];

pub fn read(program: &Program, scan: &mut Scan) {
    let is_global =
        |call: &&Call| matches!(program.callee(call.node), Some("setGlobalOptions" | "set_global_options"));
    let global = program.calls.iter().find(is_global).map(|call| options(program.value(call.node)));
    let imports_sdk =
        ["firebase-functions", "firebase_functions"].iter().any(|name| program.text.contains(name));
    for call in &program.calls {
        match program.callee(call.node) {
            Some("onSchedule" | "on_schedule") if imports_sdk => {
                second_generation(program, call, global.as_ref(), scan)
            }
            Some("onRun") => first_generation(program, call, imports_sdk, scan),
            _ => None,
        };
    }
}

/// JavaScript passes one object, and Python keyword arguments.
fn options(arguments: Tree) -> Tree {
    match arguments.get("0") {
        _ if !arguments.has("0") => arguments.clone(),
        Tree::Text(schedule) => {
            Tree::map(vec![(schedule.becomes("schedule"), schedule.clone().into())], false)
        }
        object if object.has(CALLEE) => Tree::Unknown,
        object => object.clone(),
    }
}

fn second_generation(program: &Program, call: &Call, global: Option<&Tree>, scan: &mut Scan) -> Option<()> {
    let options = options(program.value(call.node));
    let option =
        |javascript, python| if options.has(python) { options.get(python) } else { options.get(javascript) };
    let inherited = |javascript, python| match (option(javascript, python), global) {
        (Tree::Null, Some(global)) => {
            if global.has(python) {
                global.get(python)
            } else {
                global.get(javascript)
            }
        }
        // Global options may be set in any file that the entry point loads first.
        (Tree::Null, None) if !is_entry_point(program) => &Tree::Unknown,
        (own, _) => own,
    };
    let place = program.place(call.node.child_by_field_name("function")?)?;
    let mut partial = PartialJob::new(scan, place, Service::Scheduler, Target::Unknown);
    partial.read(Field::Schedule, options.get("schedule"));
    partial.read(Field::TimeZone, super::zone_name(option("timeZone", "timezone")));
    partial.read_seconds(Field::HandlerTimeout, inherited("timeoutSeconds", "timeout_sec"));
    partial.job.deadline = partial
        .job
        .handler_timeout
        .clone()
        .map(|timeout| timeout.clamp(Duration::from_secs(180), Duration::from_secs(1800)));
    for (field, javascript, python, _) in RETRIES {
        if python.ends_with("seconds") {
            partial.read_seconds(field, option(javascript, python));
        } else {
            partial.read(field, number(option(javascript, python)));
        }
    }
    finish(inherited("region", "region"), program, call, partial);
    Some(())
}

/// `functions.region(…).runWith(…).pubsub.schedule(…).timeZone(…).retryConfig(…).onRun(…)`
fn first_generation(program: &Program, call: &Call, imports_sdk: bool, scan: &mut Scan) -> Option<()> {
    let mut steps: Vec<(Traced, Tree)> = Vec::new();
    let mut node = call.node.child_by_field_name("function")?;
    let mut is_pubsub = false;
    // Bounded, since constants can refer to one another in a circle.
    for _ in 0..32 {
        is_pubsub |= program.source(member_name(node).unwrap_or(node)).eq_ignore_ascii_case("pubsub");
        if let Some(method) = program.callee(node) {
            let arguments = program.value(node);
            steps.push((
                program.text.part(method),
                if arguments.has("1") { Tree::Unknown } else { arguments.get("0").clone() },
            ));
        }
        let inner = node.child_by_field_name("function").or(node.child_by_field_name("object"));
        match inner.or_else(|| program.constant(node)) {
            Some(inner) => node = inner,
            None => break,
        }
    }
    // The builder may have been set up elsewhere.
    let is_fresh = matches!(
        program.source(node),
        "functions" | "pubsub" | "require" | "region" | "runWith" | "functionsV1" | "v1"
    );
    steps.reverse();
    let chain = Tree::map(steps, false);
    let inherited = |method| if is_fresh || chain.has(method) { chain.get(method) } else { &Tree::Unknown };
    let place = chain.key("schedule").filter(|_| is_pubsub || imports_sdk)?.place()?;
    // The job only publishes a message, so the function's timeout has no deadline to outlast.
    let mut partial = PartialJob::new(scan, place, Service::Scheduler, Target::Unknown);
    partial.job.implied_zone = Some(FIRST_GENERATION_ZONE);
    partial.read(Field::Schedule, chain.get("schedule"));
    partial.read(Field::TimeZone, chain.get("timeZone"));
    for (field, .., key) in RETRIES {
        let value = chain.get("retryConfig").get(key);
        if key.ends_with("Duration") {
            read_duration(field, value, &mut partial)
        } else {
            partial.read(field, number(value))
        }
    }
    finish(inherited("region"), program, call, partial);
    Some(())
}

/// Firebase drops a duration's last character, whatever that is, and takes the rest for seconds.
fn read_duration(field: Field, value: &Tree, partial: &mut PartialJob) {
    let Some(written) = value.text().filter(|text| text.is_known() && !text.is_empty()) else {
        return partial.read(field, value);
    };
    let seconds = Tree::from(written.slice(0..written.floor_char_boundary(written.len() - 1)));
    partial.read_seconds(field, &seconds);
    if let (false, Some(place)) = (written.ends_with('s') && seconds.number().is_some(), written.place()) {
        partial.report(problems::bad_value::firebase_duration(field, place, written, seconds.number()));
    }
}

/// Code has ways to write a number that only its own language reads.
fn number(value: &Tree) -> &Tree {
    if value.is_null() || value.known().is_some_and(|text| text.parse::<i64>().is_ok()) {
        value
    } else {
        &Tree::Unknown
    }
}

/// Elsewhere, a function may be exported again under another name or in a group.
fn is_entry_point(program: &Program) -> bool {
    let Some(place) = program.text.place_of(0..0) else { return false };
    let stem = place.path().file_stem().and_then(|stem| stem.to_str());
    let folder = place.path().parent().and_then(|folder| folder.file_name()).and_then(|name| name.to_str());
    matches!(stem, Some("index" | "main"))
        && folder.is_none_or(|folder| matches!(folder, "src" | "functions"))
}

fn finish(region: &Tree, program: &Program, call: &Call, mut partial: PartialJob) {
    let function = call.name.map(|name| name.trim_start_matches("module.").trim_start_matches("exports."));
    partial.read(Field::Location, region);
    let job = &mut partial.job;
    if job.location.is_absent() {
        job.location = DEFAULT_REGION.into();
    }
    job.name = match (
        function.filter(|name| crate::languages::shell::is_name(name) && is_entry_point(program)),
        job.location.text(),
    ) {
        (Some(function), Some(region)) => {
            Value::Given(format!("firebase-schedule-{function}-{region}").into())
        }
        _ => Value::Unresolved,
    };
    // A first-generation job lives in the project's App Engine region, wherever its function runs.
    if job.implied_zone.is_some() {
        job.location = Value::Unresolved;
    }
    partial.finish().label = function.map(str::to_owned);
}
