//! A scheduled query's dates are in UTC, so moving its schedule there can move them to another day.

use super::{Choice, Form};
use crate::job::table_template::{Part, Template};
use crate::job::{Field, sql};
use crate::rules::{Context, Finding, Rule};
use crate::schedule::convert::compare::shifts;
use crate::schedule::convert::{Delivery, Fidelity};
use crate::schedule::{Calendar, DAY, MINUTES_A_DAY, Span, Times, Zone, clock, words};

/// What a move to UTC does to a query's dates.
struct Move {
    cause: String,
    /// Where the SQL takes a date in UTC, and the zone that it should name.
    in_sql: Option<(Span, String)>,
    /// The table's name is wrong; with the right one, if any is right all year.
    in_table: Option<Option<String>>,
}

pub(crate) fn check(context: &Context<'_>, delivery: &Delivery) -> Vec<Finding> {
    let Some(Move { cause, in_sql, in_table }) = find_move(context, delivery) else { return Vec::new() };
    let in_sql = in_sql.map(|(span, zone)| {
        Rule::RunDateMoves
            .finding(Field::Sql, format!("{cause}, so this would be the wrong day"))
            .at(span)
            .help(format!("write `DATE(@run_time, '{zone}')`, or name `'UTC'` there if that is meant"))
    });
    let in_table = in_table.map(|right| {
        let otherwise =
            "no fixed offset is right all year; give the schedule in UTC, or name the table in the SQL";
        Rule::RunDateMoves
            .finding(Field::Table, format!("{cause}, so it would write the wrong day's table"))
            .help(right.map_or(otherwise.into(), |name| format!("name the table `{name}`")))
    });
    in_sql.into_iter().chain(in_table).collect()
}

/// The form with `@run_date` and the table's name on the local date again.
pub(super) fn redate(form: &Form, context: &Context<'_>, delivery: &Delivery) -> Option<Choice> {
    let Move { in_sql, in_table, .. } = find_move(context, delivery)?;
    let (mut form, mut changes) = (form.clone(), Vec::new());
    if let Some((_, zone)) = in_sql {
        let local_date = format!("DATE(@run_time, '{zone}')");
        form = form.with_sql(&sql::replace_parameter(context.job.sql.text()?, "@run_date", &local_date));
        changes.push(format!("`@run_date` becomes `{local_date}`"));
    }
    if let Some(right) = in_table {
        let (right, destination) = (right?, form.raw("destination-table")?);
        let (before, after) = destination.rsplit_once(context.job.table.text()?)?;
        let destination = [before, &right, after].concat();
        form = form.with("destination-table", destination.as_str());
        changes.push(format!("the table is named `{right}`"));
    }
    (!changes.is_empty()).then(|| Choice { description: changes.join(", and "), form })
}

fn find_move(context: &Context<'_>, delivery: &Delivery) -> Option<Move> {
    let timing = context.timing().filter(|_| context.job.is_query())?;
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
    let (time, shift) = applied.iter().find_map(|shift| Some((changing_date(*shift, 0)?, *shift)))?;
    let zone = timing.zone.name();
    let cause = format!(
        "a run at {} in {zone} falls on the {} day in UTC",
        clock(time),
        if shift < 0 { "previous" } else { "next" }
    );
    let in_sql = context.of_query(&context.job.sql).and_then(sql::find_utc_date).map(|span| {
        // An approximate run may cross midnight on the local clock too, for part of the year.
        let keeps_local_date =
            !is_approximate || real.iter().all(|real| changing_date(shift - real, 0).is_none());
        (span, if keeps_local_date { zone.into() } else { words::offset(-shift * 60) })
    });
    let table = context.of_query(&context.job.table).unwrap_or_default();
    // An offset is right if it makes up for the move, or if the move makes no difference to its date.
    let is_wrong = |part: &Part| {
        let Part::RunTime { offset_seconds, .. } = part else { return false };
        applied.iter().any(|shift| {
            (offset_seconds + i64::from(*shift) * 60) % DAY != 0
                && changing_date(*shift, offset_seconds / 60).is_some()
        })
    };
    let template = Template::parse(table).ok().filter(|template| template.0.iter().any(is_wrong));
    let in_table = template.map(|template| {
        (applied.len() == 1).then(|| template.with_added_offset(table, i64::from(-shift) * 60))
    });
    Some(Move { cause, in_sql, in_table })
}
