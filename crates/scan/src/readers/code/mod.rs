//! Schedules in program code.

mod airflow;
mod firebase;

use std::sync::Arc;

use chrono::{DateTime, Utc};

use crate::jobs::Scan;
use crate::languages::program::{self, CALLEE, Language, Program};
use crate::text::limits::Budget;
use crate::text::{Source, Traced, Tree};

pub fn is_promising(bytes: &[u8], language: Language) -> bool {
    let has = |word: &str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
    match language {
        Language::Python => {
            has("airflow") && (has("schedule") || has("timetable")) && (has("DAG(") || has("dag("))
                || has("on_schedule") && has("firebase")
        }
        _ => has("chedule") && (has("onSchedule") && has("firebase") || has("onRun") && has("schedule(")),
    }
}

pub fn read(source: &Arc<Source>, language: Language, budget: &Budget, now: DateTime<Utc>, scan: &mut Scan) {
    let text = Traced::whole(source);
    let Some(tree) = program::parse(&text, language) else {
        return scan.skip(source, "its parser could not start");
    };
    let program =
        Program::new(&text, &tree, &[&firebase::FUNCTIONS[..], &airflow::FUNCTIONS].concat(), budget);
    firebase::read(&program, scan);
    if language == Language::Python && text.contains("airflow") {
        airflow::read(&program, now, scan);
    }
    // The parser reads past errors, and knows less syntax than the newest compilers.
    if program.error.is_some() && program.calls.is_empty() {
        scan.skip(source, "it has a syntax error, or is a template");
    }
}

/// The name in `"X"`, `ZoneInfo("X")` or `pendulum.timezone("X")`.
fn zone_name(zone: &Tree) -> &Tree {
    let name = match zone.get(CALLEE).known() {
        Some("Timezone" | "ZoneInfo" | "timezone" | "gettz") if matches!(zone.get("0"), Tree::Text(_)) => {
            zone.get("0")
        }
        _ => zone,
    };
    // To pendulum, `local` is the machine's zone and a number is an offset.
    if name.known() == Some("local") || matches!(name, Tree::Atom(_)) { &Tree::Unknown } else { name }
}
