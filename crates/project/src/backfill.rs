//! The runs that a scheduled query would have for a past period, and the command that starts them.

use chrono::{DateTime, TimeDelta, Utc};
use cronvoy_core::job::formats::Command;
use cronvoy_core::job::table_template::Template;
use cronvoy_core::job::{Job, Value, sql};
use cronvoy_core::rules::explain::rfc3339_utc;
use cronvoy_core::schedule::{sentence, words};

use crate::agenda::Entry;
use crate::deployed::Deployed;

const LONGEST: TimeDelta = TimeDelta::days(180);

pub struct Backfill {
    pub sentence: String,
    /// Each run's Unix time, and the table that it writes.
    pub runs: Vec<(i64, Option<String>)>,
    /// Whole sentences.
    pub remarks: Vec<String>,
    pub command: Command,
}

/// `place` says where the transfers were looked for.
pub fn find<'a>(deployed: &'a [Deployed], name: &str, place: &str) -> Result<&'a Deployed, String> {
    let transfers = || deployed.iter().filter(|each| each.job.is_transfer());
    match transfers()
        .filter(|each| each.job.name.text() == Some(name) || each.resource == name)
        .collect::<Vec<_>>()[..]
    {
        [only] => Ok(only),
        [] => {
            let names = || transfers().filter_map(|each| each.job.name.text());
            let near = names().find(|other| *other == format!("{name}-1")).or(words::nearest(name, names()));
            let hint =
                near.map(|other| format!("; did you mean {}?", words::quoted(other))).unwrap_or_default();
            Err(format!("there is no scheduled query {} in {place}{hint}", words::quoted(name)))
        }
        ref several => {
            let names = words::join(several.iter().map(|each| &each.resource), "or");
            Err(format!("{} transfers have this display name; give {names}", several.len()))
        }
    }
}

impl Backfill {
    /// Both ends are included.
    pub fn new(
        found: &Deployed,
        from: DateTime<Utc>,
        to: DateTime<Utc>,
        now: DateTime<Utc>,
    ) -> Result<Self, String> {
        // bq's end is exclusive, and has to be in the past.
        let end = (to + TimeDelta::seconds(1)).min(now);
        let refusal = match () {
            () if from > to => Some("`--to` is before `--from`"),
            () if from >= now || to - now >= TimeDelta::days(1) => {
                Some("a backfill is for times that have passed")
            }
            () if end - from > LONGEST => {
                Some("a backfill covers at most 180 days; do it in pieces, one after another")
            }
            () if found.job.paused.is_on() => {
                Some("it is disabled, and BigQuery refuses to backfill it until it is enabled")
            }
            () if found.job.manual_only.is_on() => Some(
                "it has no schedule to give the times; start each run with `bq mk --transfer_run --run_time`",
            ),
            () => None,
        };
        refusal.map_or(Ok(()), Err)?;

        // A start time and an end time do not limit a backfill.
        let schedule =
            if found.job.schedule.is_absent() { "every 24 hours".into() } else { found.job.schedule.clone() };
        let job = Job { schedule, start_time: Value::Absent, end_time: Value::Absent, ..found.job.clone() };
        let entry = Entry::new(&job, found.next_run, now);
        let mut remarks = Vec::new();
        let times: Vec<i64> = match entry.runs(&(from.timestamp()..=end.timestamp() - 1)) {
            Ok(runs) if runs.count() == 0 => return Err("its schedule has no run in that period".into()),
            Ok(runs) => runs.each().collect(),
            Err(reason) => {
                remarks.push(format!("Its runs cannot be listed ({reason})."));
                Vec::new()
            }
        };
        let template = job.table.text().and_then(|table| Template::parse(table).ok());
        let table = |time| {
            Some(format!(
                "{}.{}",
                job.dataset.text()?,
                template.as_ref()?.render(DateTime::from_timestamp(time, 0)?)?
            ))
        };
        remarks.extend(effects(&job, template.as_ref()).map(String::from));

        let mut command = Command::new("bq mk").ending_with(found.resource.as_str());
        command.switch("transfer_run");
        command.flag("start_time", rfc3339_utc(from));
        command.flag("end_time", rfc3339_utc(end));
        let sentence = entry
            .context
            .parsed()
            .map_or("Its schedule cannot be read".into(), |parsed| sentence::describe(&parsed.schedule));
        Ok(Self {
            sentence,
            runs: times.into_iter().map(|time| (time, table(time))).collect(),
            remarks,
            command,
        })
    }
}

fn effects(job: &Job, template: Option<&Template>) -> impl Iterator<Item = &'static str> {
    let is_parameter =
        |token: &str| ["@run_time", "@run_date"].iter().any(|name| token.eq_ignore_ascii_case(name));
    let ignores_time =
        job.sql.text().is_some_and(|query| !sql::tokens(query).any(|(token, _)| is_parameter(token)));
    let mode = job.write_mode.text();
    let effects = [
        (ignores_time, "The query uses neither @run_time nor @run_date, so every run selects today's rows."),
        (
            mode == Some("WRITE_APPEND"),
            "Each run appends, so a time that has already run gets its rows twice.",
        ),
        (
            mode == Some("WRITE_TRUNCATE") && template.is_some_and(Template::varies),
            "Each run replaces its table.",
        ),
        (
            mode == Some("WRITE_TRUNCATE") && !template.is_some_and(Template::varies),
            "Every run replaces the same table, which is left with the rows of a past time.",
        ),
        (true, "BigQuery takes one backfill at a time. The command's end time is exclusive."),
    ];
    effects.into_iter().filter(|(holds, _)| *holds).map(|(_, effect)| effect)
}
