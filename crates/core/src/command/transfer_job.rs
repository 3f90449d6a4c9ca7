//! A scheduled query or a dataset copy from a form.

use super::flags::Prominence;
use super::{Form, Kind};
use crate::explain::rfc3339_utc;
use crate::job::{Field, Job, Target, Transfer, Value};
use crate::rules::bigquery::{script_destination, write_mode};
use crate::service::Service;
use crate::sql;
use crate::write::{Refusal, refuse, variables};

/// BigQuery takes 1 MB of SQL.
const LONGEST_SQL: usize = 1024 * 1024;

pub fn read(form: &Form) -> Result<Job, Refusal> {
    if let Some(flag) =
        form.kind.flags().find(|flag| flag.prominence == Prominence::Hidden && form.has(flag.name))
    {
        let message = format!("BigQuery has no retry settings, so there is no `--{}`", flag.name);
        return refuse(flag.field, message, "to run a query with retries, use `cronvoy scheduler bigquery`");
    }
    let schedule = form.raw("schedule").filter(|schedule| !schedule.trim().is_empty());
    if schedule.is_none() && !form.has("no-auto-scheduling") {
        return refuse(
            Field::Schedule,
            "`--schedule` needs a value, such as `every day 06:03`",
            "or give `--no-auto-scheduling`",
        );
    }
    let mut job = Job {
        service: Service::BigQuery,
        name: Value::Known(form.job_name()),
        project: form.line("project-id"),
        location: form.line("location"),
        schedule: schedule.map(String::from).into(),
        time_zone: form.line("time-zone"),
        ..Job::default()
    };
    let mut transfer = Transfer {
        dataset: form.line("target-dataset"),
        account: form.line("service-account-name"),
        kms_key: form.line("destination-kms-key"),
        start_time: form.time("schedule-start-time")?.map(rfc3339_utc),
        end_time: form.time("schedule-end-time")?.map(rfc3339_utc),
        failure_email: form.has("failure-email").then_some(true).into(),
        manual_only: form.has("no-auto-scheduling").then_some(true).into(),
        ..Transfer::default()
    };
    if let Some((project, dataset)) =
        transfer.dataset.text().and_then(|dataset| dataset.rsplit_once([':', '.']))
    {
        (transfer.dataset_project, transfer.dataset) = (project.into(), dataset.into());
    }
    let params = if form.kind == Kind::Copy {
        copy_params(form, &mut transfer)?
    } else {
        query_params(form, &mut transfer)?
    };
    transfer.params = Value::Known(
        params
            .into_iter()
            .filter(|(_, value)| !value.is_absent())
            .map(|(key, value)| (key.into(), value))
            .collect(),
    );
    // The destination has to be in the transfer's project, so naming its project names that too.
    if job.project.is_absent() {
        job.project = transfer.dataset_project.clone();
    }
    transfer.notification_topic = match (form.line("notification-pubsub-topic"), job.project.text()) {
        (Value::Known(topic), Some(project)) if !topic.contains('/') && !variables::has_any(&topic) => {
            Value::Known(format!("projects/{project}/topics/{topic}"))
        }
        (Value::Known(topic), _) if !topic.starts_with("projects/") && !variables::has_any(&topic) => {
            return refuse(
                Field::NotificationTopic,
                "the topic needs its project",
                "write `projects/PROJECT/topics/TOPIC`",
            );
        }
        (topic, _) => topic,
    };
    job.target = Target::Transfer(Box::new(transfer));
    Ok(job)
}

type Params = Vec<(&'static str, Value<String>)>;

fn query_params(form: &Form, transfer: &mut Transfer) -> Result<Params, Refusal> {
    transfer.data_source = Transfer::QUERY.into();
    let query = read_sql(form)?;
    let destination = Destination::read(form, &query)?;
    let (column, size) = (
        form.line("time-partitioning-field"),
        form.line("time-partitioning-type").map(|size| size.to_ascii_uppercase()),
    );
    let mut params = vec![(Transfer::SQL, Value::Known(query))];
    match destination {
        None if column.is_absent() && size.is_absent() => {}
        None => {
            return refuse(
                Field::Partitioning,
                "partitioning needs a destination table",
                "add `--destination-table`",
            );
        }
        Some(destination)
            if transfer.dataset.text().is_some_and(|dataset| dataset != destination.dataset) =>
        {
            return refuse(
                Field::Dataset,
                "`--target-dataset` and `--destination-table` name different datasets",
                "",
            );
        }
        Some(Destination { project, dataset, table, write_mode }) => {
            (transfer.dataset_project, transfer.dataset) = (project.into(), Value::Known(dataset));
            params
                .extend([(Transfer::TABLE, Value::Known(table)), (Transfer::WRITE_MODE, write_mode.into())]);
            params.extend([(Transfer::PARTITION_FIELD, column), (Transfer::PARTITION_TYPE, size)]);
        }
    }
    Ok(params)
}

fn copy_params(form: &Form, transfer: &mut Transfer) -> Result<Params, Refusal> {
    transfer.data_source = Transfer::COPY.into();
    let source = form.line("source-dataset").known().cloned().unwrap_or_default();
    let (written, dataset) = source
        .rsplit_once([':', '.'])
        .map_or((None, source.as_str()), |(project, dataset)| (Some(project), dataset));
    let (given, own) = (form.line("source-project"), form.line("project-id"));
    let project = match (written, given.text()) {
        (Some(written), Some(given)) if written != given => {
            return refuse(
                Field::Params,
                "`--source-dataset` and `--source-project` name different projects",
                "",
            );
        }
        _ => written.or(given.text()).or(own.text()),
    };
    let Some(project) = project else {
        return refuse(
            Field::Params,
            "the source dataset needs its project",
            "write `--source-dataset=PROJECT:DATASET`",
        );
    };
    if own.text().or(transfer.dataset_project.text()) == Some(project)
        && transfer.dataset.text() == Some(dataset)
    {
        return refuse(Field::Dataset, "the source and the target are the same dataset", "");
    }
    let overwrite = form.has("overwrite").then(|| "true".into()).into();
    Ok(vec![
        ("source_project_id", project.into()),
        ("source_dataset_id", dataset.into()),
        ("overwrite_destination_table", overwrite),
    ])
}

pub fn read_sql(form: &Form) -> Result<String, Refusal> {
    let bytes = form.bytes("sql", "sql-file")?.known().cloned().unwrap_or_default();
    if bytes.len() > LONGEST_SQL {
        return refuse(
            Field::Sql,
            "the SQL is longer than the 1 MB that BigQuery takes",
            "move it into a procedure or a view",
        );
    }
    let Ok(text) = String::from_utf8(bytes) else {
        return refuse(Field::Sql, "the SQL is not UTF-8 text", "save the file as UTF-8");
    };
    if text.contains('\0') || variables::has_any(&text) {
        return refuse(
            Field::Sql,
            "the SQL holds a NUL byte or a Unicode noncharacter",
            "save the file as UTF-8",
        );
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if sql::tokens(&text).next().is_none() {
        return refuse(Field::Sql, "there is no SQL to run", "give it with `--sql` or `--sql-file`");
    }
    Ok(text)
}

pub struct Destination {
    pub project: Option<String>,
    pub dataset: String,
    pub table: String,
    pub write_mode: &'static str,
}

impl Destination {
    pub fn read(form: &Form, query: &str) -> Result<Option<Self>, Refusal> {
        let (written, modes) =
            (form.line("destination-table"), (form.has("replace"), form.has("append-table")));
        let Some(written) = written.text().map(|table| table.trim_matches('`')) else {
            return match modes {
                (false, false) => Ok(None),
                _ => refuse(
                    Field::WriteMode,
                    "a write mode needs a destination table",
                    "add `--destination-table`",
                ),
            };
        };
        match sql::kind(query) {
            sql::Kind::Script => return Err(Box::new(script_destination::on_script())),
            sql::Kind::Statement => return Err(Box::new(write_mode::on_statement())),
            _ => {}
        }
        let write_mode = match modes {
            (true, false) => "WRITE_TRUNCATE",
            (false, true) => "WRITE_APPEND",
            _ => {
                let finding = write_mode::RULE
                    .finding(Field::WriteMode, "a destination needs one of `--replace` and `--append-table`");
                return Err(Box::new(finding.help("there is no default, since one discards the table's rows and the other can duplicate them")));
            }
        };
        // Dots and colons inside a template belong to the table's name.
        let before_template = written.find('{').unwrap_or(written.len());
        let Some(dot) =
            written[..before_template].rfind('.').filter(|dot| *dot > 0 && dot + 1 < written.len())
        else {
            return match form.line("target-dataset") {
                Value::Known(dataset) if !written[..before_template].contains(['.', ':']) => {
                    Ok(Some(Self { project: None, dataset, table: written.into(), write_mode }))
                }
                _ => refuse(
                    Field::Table,
                    "the destination needs a dataset and a table",
                    "write `DATASET.TABLE`",
                ),
            };
        };
        let (project, dataset) = written[..dot]
            .rsplit_once([':', '.'])
            .map_or((None, &written[..dot]), |(project, dataset)| (Some(project), dataset));
        if dataset.is_empty() || !dataset.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return refuse(
                Field::Table,
                format!("`{dataset}` is not a dataset's name, which has letters, digits and `_`"),
                "write `DATASET.TABLE`",
            );
        }
        Ok(Some(Self {
            project: project.map(String::from),
            dataset: dataset.into(),
            table: written[dot + 1..].into(),
            write_mode,
        }))
    }
}
