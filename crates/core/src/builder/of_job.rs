//! The form that asks for a job which exists already.

use chrono::{DateTime, Utc};

use super::flags::Input;
use super::{Builder, Form, build};
use crate::job::compare::compare;
use crate::job::formats::{Unwritable, gcloud};
use crate::job::{Field, Job, Pair, Row, Setting, Target, Text, Value, google};
use crate::rules::job::json_content_type::is_untyped_json;

impl Form {
    /// Changes a job so that building its form gives the same job: it spells out what a builder would
    /// otherwise choose better, and drops what no command sets. Gives the labels of what is not carried.
    pub fn adapt(job: &mut Job, now: DateTime<Utc>) -> Result<Vec<String>, String> {
        let original = job.clone();
        if !job.oidc_account.is_absent()
            && job.audience.is_absent()
            && job.uri.shown().is_some_and(|uri| uri.contains('?'))
        {
            job.audience = job.uri.clone();
        }
        if is_untyped_json(job) {
            job.headers = Value::Given(
                [job.headers.entries(), &[Pair::new("Content-Type", "application/octet-stream")]].concat(),
            );
        }
        job.failure_email = Value::Absent;
        let built = build(&Self::of(job).map_err(|refusal| refusal.message)?, now);
        match (built.findings.iter().find(|finding| finding.is_error()), built.jobs.first()) {
            (None, Some(again)) => {
                let changes = compare(&original, again, now).changes.into_iter();
                Ok(changes
                    .filter(|change| !matches!(change.field, Field::Paused | Field::Fault))
                    .map(|change| change.label())
                    .collect())
            }
            (error, _) => Err(error.map(|error| error.message.clone()).unwrap_or_default()),
        }
    }

    /// Each setting that a flag can carry, but for those at their default.
    pub fn of(job: &Job) -> Result<Self, Unwritable> {
        let kind = match (job.target, job.data_source.text()) {
            (Target::Http, _) => Builder::Http,
            (Target::PubSub, _) => Builder::PubSub,
            (Target::AppEngine, _) => Builder::AppEngine,
            (Target::Transfer, Some(google::SCHEDULED_QUERY)) => Builder::Query,
            (Target::Transfer, Some(google::DATASET_COPY)) => Builder::Copy,
            _ => return Err(Unwritable::new(Field::Target, "no builder makes a job of this kind")),
        };
        let mut form = Self::new(kind, job.name.given().cloned().unwrap_or_default());
        for row in job.target.rows() {
            let flag = kind.flag(&row.spelling(job.target).flag.replace('_', "-"));
            let (Some(flag), Some(setting)) = (flag, worth_writing(job, row)) else { continue };
            let values = match (setting, flag.input) {
                (Setting::Pairs(pairs), _) => pairs.chunks(1).map(gcloud::join_pairs).collect(),
                (_, Input::Switch) => vec![Text::default()],
                (setting, Input::Choice(_)) => {
                    Vec::from_iter(setting.to_text().map(|word| word.map_literals(str::to_ascii_lowercase)))
                }
                (setting, _) => {
                    vec![setting.to_text().ok_or(Unwritable::new(row.field, "its body is not text"))?]
                }
            };
            form.values.extend(values.into_iter().map(|value| (flag.name, value)));
        }
        if job.is_transfer() {
            form.add_transfer(job);
        }
        Ok(form)
    }

    fn add_transfer(&mut self, job: &Job) {
        let switch = |is_on: bool| is_on.then(Text::default);
        let text = |value: &Value<Text>| value.given().filter(|text| !text.shown().is_empty()).cloned();
        let destination = text(&job.dataset)
            .zip(text(&job.table))
            .map(|(dataset, table)| Text::format("{}.{}", &[&dataset, &table]));
        self.values.retain(|(flag, _)| *flag != "target-dataset" || destination.is_none());
        let more = [
            ("location", (job.location.text() == Some("europe")).then(|| "EU".into())),
            (
                "schedule",
                (job.is_query() && job.schedule.is_absent() && !job.manual_only.is_on())
                    .then(|| "every 24 hours".into()),
            ),
            ("destination-table", destination),
            ("replace", switch(job.write_mode.text() == Some("WRITE_TRUNCATE"))),
            ("append-table", switch(job.write_mode.text() == Some("WRITE_APPEND"))),
            ("time-partitioning-field", text(&job.partition_column)),
            ("time-partitioning-type", text(&job.partition_size)),
            ("source-project", text(&job.params.get("source_project_id"))),
            ("source-dataset", text(&job.params.get("source_dataset_id"))),
            ("overwrite", switch(job.params.get("overwrite_destination_table").text() == Some("true"))),
            ("sql", text(&job.sql)),
        ];
        for (flag, value) in more
            .into_iter()
            .filter_map(|(flag, value)| Some((self.kind.flag(flag)?.name, value?)))
            .collect::<Vec<_>>()
        {
            self.values.retain(|(other, _)| *other != flag);
            self.values.push((flag, value));
        }
    }
}

fn worth_writing(job: &Job, row: &Row) -> Option<Setting> {
    let setting = job.get(row.field).given()?.clone();
    let is_default = match (row.field, job.target) {
        (Field::Deadline, Target::PubSub) => true,
        (Field::Deadline, Target::AppEngine) | (Field::TimeZone, _) => false,
        _ => row.parse(&row.default.into()).is_ok_and(|default| default.given() == Some(&setting)),
    };
    (!is_default && !setting.to_text().is_some_and(|text| text.shown().is_empty())).then_some(setting)
}
