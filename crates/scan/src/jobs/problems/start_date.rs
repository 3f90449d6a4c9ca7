use std::sync::LazyLock;

use chrono::{DateTime, NaiveDate, Utc};
use cronvoy_core::job::{Field, Job};
use cronvoy_core::rules::{Context, Rule, Severity};
use cronvoy_core::schedule::{MINUTES_A_DAY, words};
use regex::Regex;

use crate::jobs::Problem;
use crate::languages::program::CALLEE;
use crate::text::Tree;

/// The most runs that are counted.
const MANY: usize = 10_000;

/// A value that moves with the clock, and the days taken from it.
static MOVING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?-u)^["']?\s*[:=]\s*[\w.]*(?:days_ago\((\d+)\)|(?:now|today)\(\)\s*-\s*[\w.]*timedelta\((?:days\s*=\s*)?(\d+)\))\s*(?:[,)}#]|$)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// `arguments` are those of a DAG.
pub fn check(job: &Job, arguments: &Tree, now: DateTime<Utc>) -> Option<Problem> {
    let owner = if arguments.has("start_date") { arguments } else { arguments.get("default_args") };
    let place = owner.key("start_date")?.place()?;
    let finding = |message: String| Rule::StartDate.finding(Field::Target, message);
    let rest = place.source.text[place.span.end..].lines().next()?;
    let context = Context::new(job, now);
    if ["now(", "today(", "days_ago("].iter().any(|call| rest.contains(call)) {
        let days: u32 = MOVING.captures(rest)?.iter().skip(1).flatten().next()?.as_str().parse().ok()?;
        let gap = context.cadence()?.gap_minutes.max;
        let message = format!(
            "it moves with the clock, so on Airflow 2 the run after a gap of {} never comes",
            words::minutes(gap)
        );
        return (gap / MINUTES_A_DAY > days)
            .then(|| Problem::new(finding(message).help("give a fixed date, with `catchup=False`"), place));
    }
    let start =
        Some(owner.get("start_date")).filter(|start| start.get(CALLEE).known() == Some("datetime"))?;
    let [year, month, day] =
        ["0", "1", "2"].map(|position| start.get(position).number().map(|number| number as u32));
    let first =
        NaiveDate::from_ymd_opt(year? as i32, month?, day?)?.and_hms_opt(0, 0, 0)?.and_utc().timestamp();
    let timing = context.timing_or_utc().filter(|_| arguments.get("catchup").is_null() && first >= 0)?;
    // The first time only opens an interval.
    let ends = timing.runs_after(first - 1).skip(1);
    let missed = ends.take(MANY).take_while(|run| run.timestamp <= now.timestamp()).count();
    let count =
        format!("{} {}", if missed == MANY { "over" } else { "about" }, words::count(missed as u64, "run"));
    let note = finding(format!(
        "`catchup` is not set, so by default Airflow 2 queues {count} when the DAG is first turned on"
    ));
    (missed > 1).then(|| {
        Problem::new(
            note.severity(Severity::Note).help("set `catchup=False`, or `True` if that is meant"),
            place,
        )
    })
}
