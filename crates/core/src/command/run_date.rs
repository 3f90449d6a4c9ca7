//! A scheduled query's dates are in UTC, so moving its schedule there can move them to another day.

use crate::convert::compare::shifts;
use crate::convert::{Conversion, Fidelity};
use crate::finding::{Finding, RuleDoc, Severity};
use crate::job::{Field, Transfer};
use crate::rules::Context;
use crate::schedule::{DAY, MINUTES_A_DAY, clock};
use crate::table_template::{Part, Template};
use crate::zone::Zone;
use crate::{sql, words};

pub static RULE: RuleDoc = RuleDoc {
    id: "run-date-moves",
    severity: Severity::Error,
    summary: "In UTC the run falls on another date",
    details: "`@run_date` and the date in a table's name are in UTC. A run at 06:00 in Tokyo is at 21:00 UTC on the \
        day before, so it would read and write the wrong day. Name the zone in the SQL, and the offset in the template.",
    bad: "cronvoy bq query daily --schedule='every day 06:03' --time-zone=Asia/Tokyo \\\n  \
        --sql='DELETE FROM sales.orders WHERE day < @run_date'",
    good: "cronvoy bq query daily --schedule='every day 06:03' --time-zone=Asia/Tokyo \\\n  \
        --sql=\"DELETE FROM sales.orders WHERE day < DATE(@run_time, 'Asia/Tokyo')\"",
};

pub fn check(context: &Context<'_>, conversion: &Conversion) -> Vec<Finding> {
    let Some((timing, calendars)) =
        context.timing().and_then(|timing| Some((timing, timing.schedule.wall_clock()?)))
    else {
        return Vec::new();
    };
    let real: Vec<i32> =
        shifts(timing, &Zone::utc(), context.now).iter().map(|shift| shift.minutes).collect();
    let applied =
        if conversion.fidelity == Fidelity::Approximate { vec![conversion.shift] } else { real.clone() };
    let leaving_day = |by: i32| {
        calendars
            .iter()
            .flat_map(|part| part.times.iter())
            .find(|time| !(0..MINUTES_A_DAY as i32).contains(&(*time as i32 + by)))
    };
    let Some((time, shift)) = applied.iter().find_map(|shift| Some((leaving_day(*shift)?, *shift))) else {
        return Vec::new();
    };
    let zone = timing.zone.name();
    let cause = format!(
        "{} in {zone} falls on the {} day in UTC",
        clock(time),
        if shift < 0 { "previous" } else { "next" }
    );
    let mut findings = Vec::new();

    if let Some((written, span)) =
        context.query_param(Transfer::SQL).known().and_then(|query| utc_date(query))
    {
        // An approximate run may cross midnight on the local clock too, for part of the year.
        let keeps_local_date = conversion.fidelity != Fidelity::Approximate
            || real.iter().all(|real| leaving_day(shift - real).is_none());
        let zone = if keeps_local_date { zone.into() } else { words::offset(-shift * 60) };
        let finding = RULE.finding(Field::Sql, format!("{cause}, so `{written}` would be the wrong day"));
        findings.push(finding.at(span).help(format!("write `DATE(@run_time, '{zone}')`")));
    }
    let table = context.query_param(Transfer::TABLE).known().copied().unwrap_or_default();
    // An offset that is not whole days shows that the zone has been thought of.
    let is_utc_date =
        |part: &Part| matches!(part, Part::RunTime { offset_seconds, .. } if offset_seconds % DAY == 0);
    if let Some(template) = Template::parse(table).ok().filter(|template| template.0.iter().any(is_utc_date))
    {
        let local = template.with_added_offset(table, i64::from(-shift) * 60);
        let finding =
            RULE.finding(Field::Table, format!("{cause}, so the run would write the wrong day's table"));
        findings.push(finding.help(format!("name the table `{local}`")));
    }
    findings
}

/// The first place where the SQL takes the run's date in UTC.
fn utc_date(query: &str) -> Option<(&'static str, crate::finding::Span)> {
    let tokens: Vec<_> = sql::tokens(query).collect();
    let is_bare_date = |four: &&[(&str, _)]| {
        four.iter()
            .zip(["date", "(", "@run_time", ")"])
            .all(|((token, _), word)| token.eq_ignore_ascii_case(word))
    };
    // `tokens` passes over strings, so a zone argument shows as a comma.
    let bare_date = tokens
        .windows(4)
        .find(is_bare_date)
        .map(|four: &[(&str, crate::finding::Span)]| ("DATE(@run_time)", four[0].1.start..four[3].1.end));
    sql::find_parameter(query, "@run_date").map(|span| ("@run_date", span)).or(bare_date)
}
