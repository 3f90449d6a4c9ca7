//! A scheduled query's dates are in UTC, so moving its schedule there can move them to another day.

use crate::job::table_template::{Part, Template};
use crate::job::{Field, sql};
use crate::rules::{Context, Finding, Rule};
use crate::schedule::convert::compare::shifts;
use crate::schedule::convert::{Delivery, Fidelity};
use crate::schedule::{Calendar, DAY, MINUTES_A_DAY, Times, Zone, clock, words};

pub(crate) fn check(context: &Context<'_>, delivery: &Delivery) -> Vec<Finding> {
    let Some(timing) = context.timing() else {
        return Vec::new();
    };
    // An interval may run at any time of day.
    let times = timing.schedule.widened().map_or(Times::all(), |parts| Calendar::all_times(&parts));
    let real: Vec<i32> =
        shifts(timing, &Zone::utc(), context.now).iter().map(|shift| shift.minutes).collect();
    let is_approximate = delivery.fidelity == Fidelity::Approximate;
    let applied = if is_approximate { vec![delivery.shift] } else { real.clone() };
    // A time whose date, once `offset` minutes are added, is another on a clock that is `shift` ahead.
    let changing_date = |shift: i32, offset: i64| {
        let day = |time: u32, shift: i32| {
            (i64::from(time) + i64::from(shift) + offset).div_euclid(MINUTES_A_DAY.into())
        };
        times.iter().find(|time| day(*time, shift) != day(*time, 0))
    };
    let Some((time, shift)) = applied.iter().find_map(|shift| Some((changing_date(*shift, 0)?, *shift)))
    else {
        return Vec::new();
    };
    let zone = timing.zone.name();
    let cause = format!(
        "a run at {} in {zone} falls on the {} day in UTC",
        clock(time),
        if shift < 0 { "previous" } else { "next" }
    );
    let mut findings = Vec::new();

    if let Some(span) = context.of_query(&context.job.sql).and_then(sql::find_utc_date) {
        // An approximate run may cross midnight on the local clock too, for part of the year.
        let keeps_local_date =
            !is_approximate || real.iter().all(|real| changing_date(shift - real, 0).is_none());
        let zone = if keeps_local_date { zone.into() } else { words::offset(-shift * 60) };
        let finding =
            Rule::RunDateMoves.finding(Field::Sql, format!("{cause}, so this would be the wrong day"));
        findings.push(
            finding
                .at(span)
                .help(format!("write `DATE(@run_time, '{zone}')`, or name `'UTC'` there if that is meant")),
        );
    }
    let table = context.of_query(&context.job.table).unwrap_or_default();
    // An offset is right if it makes up for the move, or if the move makes no difference to its date.
    let is_wrong = |part: &Part| {
        let Part::RunTime { offset_seconds, .. } = part else { return false };
        applied.iter().any(|shift| {
            (offset_seconds + i64::from(*shift) * 60) % DAY != 0
                && changing_date(*shift, offset_seconds / 60).is_some()
        })
    };
    if let Some(template) = Template::parse(table).ok().filter(|template| template.0.iter().any(is_wrong)) {
        let help = match applied.len() {
            1 => format!("name the table `{}`", template.with_added_offset(table, i64::from(-shift) * 60)),
            _ => "no fixed offset is right all year; give the schedule in UTC, or name the table in the SQL"
                .into(),
        };
        findings.push(
            Rule::RunDateMoves
                .finding(Field::Table, format!("{cause}, so it would write the wrong day's table"))
                .help(help),
        );
    }
    findings
}
