//! A scheduled query or a dataset copy from a form.

use super::flags::Prominence;
use super::refusal::{Refusal, ask_for, refuse};
use super::{Builder, Form};
use crate::job::{Body, Field, Job, Pair, Target, Text, Value, google, sql};
use crate::rules::bigquery::{script_destination, write_mode};
use crate::rules::{Finding, Remedy, Rule};
use crate::schedule::Service;

/// BigQuery takes 1 MB of SQL.
const LONGEST_SQL: usize = 1024 * 1024;

pub(super) fn read(form: &Form) -> Result<Job, Refusal> {
    if let Some(flag) =
        form.kind.flags().find(|flag| flag.prominence == Prominence::Hidden && form.has(flag.name))
    {
        let message = format!("BigQuery has no retry settings, so there is no `--{}`", flag.name);
        return refuse(flag.field, message, "to run a query with retries, use `cronvoy scheduler bigquery`");
    }
    let mut job =
        Job { service: Service::BigQuery, time_zone: form.line("time-zone"), ..form.job(Target::Transfer)? };
    if job.schedule.is_absent() && !job.manual_only.is_on() {
        return ask_for(
            &["schedule", "no-auto-scheduling"],
            Field::Schedule,
            "it needs a schedule, such as `every day 06:03`",
        );
    }
    job.failure_email = form.has("failure-email").then_some(true).into();
    if let Some(dataset) = job.dataset.given() {
        (job.dataset_project, job.dataset) = split_project(dataset);
    }
    if form.kind == Builder::Copy {
        read_copy(form, &mut job)?;
    } else {
        read_query(form, &mut job)?;
    }
    // The destination has to be in the transfer's project, so naming its project names that too.
    if job.project.is_absent() {
        job.project = job.dataset_project.clone();
    }
    match (job.notification_topic.text(), job.project.given()) {
        (Some(topic), Some(project)) if !topic.contains('/') => {
            job.notification_topic =
                Value::Given(Text::format("projects/{}/topics/{}", &[project, &topic.into()]));
        }
        (Some(topic), _) if !topic.starts_with("projects/") => {
            return refuse(
                Field::NotificationTopic,
                "the topic needs its project",
                "write `projects/PROJECT/topics/TOPIC`",
            );
        }
        _ => {}
    }
    Ok(job)
}

/// `PROJECT:DATASET`, `PROJECT.DATASET` or `DATASET`.
fn split_project(written: &Text) -> (Value<Text>, Value<Text>) {
    let bare = written.shown().trim_matches('`');
    match bare.rsplit_once([':', '.']) {
        Some((project, dataset)) => {
            (Value::Given(written.piece(project)), Value::Given(written.piece(dataset)))
        }
        None => (Value::Absent, Value::Given(written.piece(bare))),
    }
}

fn read_query(form: &Form, job: &mut Job) -> Result<(), Refusal> {
    job.data_source = google::SCHEDULED_QUERY.into();
    job.sql = read_sql(form)?;
    job.partition_column = form.line("time-partitioning-field");
    job.partition_size =
        form.line("time-partitioning-type").map(|size| size.map_literals(str::to_ascii_uppercase));
    read_destination(form, job)?;
    if job.table.is_absent() && !(job.partition_column.is_absent() && job.partition_size.is_absent()) {
        return ask_for(
            &["destination-table"],
            Field::PartitionColumn,
            "partitioning needs a destination table",
        );
    }
    Ok(())
}

fn read_copy(form: &Form, job: &mut Job) -> Result<(), Refusal> {
    job.data_source = google::DATASET_COPY.into();
    let (written, dataset) = split_project(&form.line("source-dataset").given().cloned().unwrap_or_default());
    let given = form.line("source-project");
    if written.text().zip(given.text()).is_some_and(|(written, given)| written != given) {
        return refuse(Field::Params, "the source dataset is not in the source project", "");
    }
    let Some(project) = written.given().or(given.given()).or(job.project.given()) else {
        return refuse(
            Field::Params,
            "the source dataset needs its project",
            "write it as `PROJECT:DATASET`",
        );
    };
    let is_own_project =
        job.project.given().or(job.dataset_project.given()) == Some(project) && !project.has_unknown();
    if is_own_project && job.dataset.text().is_some_and(|target| Some(target) == dataset.text()) {
        return refuse(Field::Dataset, "the source and the target are the same dataset", "");
    }
    let mut params = vec![Pair::new("source_project_id", project.clone())];
    params.extend(dataset.given().map(|dataset| Pair::new("source_dataset_id", dataset.clone())));
    params.extend(form.has("overwrite").then(|| Pair::new("overwrite_destination_table", "true")));
    job.params = Value::Given(params);
    Ok(())
}

pub(super) fn read_sql(form: &Form) -> Result<Value<Text>, Refusal> {
    let given = form.body("sql", "sql-file")?;
    let bytes = match (&given, given.bytes()) {
        (Value::Given(Body::Text(text)), None) => return Ok(Value::Given(text.clone())),
        (Value::Unresolved, _) => return Ok(Value::Unresolved),
        (_, bytes) => bytes.unwrap_or_default(),
    };
    let (text, has_bad_bytes) = (form.decoded(bytes), str::from_utf8(bytes).is_err());
    if text.len() > LONGEST_SQL {
        return refuse(
            Field::Sql,
            "the SQL is longer than the 1 MB that BigQuery takes",
            "move it into a procedure or a view",
        );
    }
    // In a comment, a byte that is no character does no harm.
    let is_garbled =
        has_bad_bytes && sql::lexemes(text).any(|(lexeme, _)| lexeme.contains(char::REPLACEMENT_CHARACTER));
    if is_garbled || text.contains('\0') {
        return refuse(Field::Sql, "the SQL is not UTF-8 text", "save the file as UTF-8");
    }
    if sql::tokens(text).next().is_none() {
        return ask_for(&["sql", "sql-file"], Field::Sql, "there is no SQL to run");
    }
    Ok(text.replace("\r\n", "\n").as_str().into())
}

/// Sets the dataset, its project, the table and the write mode of a job that has its SQL.
pub(super) fn read_destination(form: &Form, job: &mut Job) -> Result<(), Refusal> {
    let modes = (form.has("replace"), form.has("append-table"));
    let Value::Given(destination) = form.line("destination-table") else {
        return match modes {
            (false, false) => Ok(()),
            _ => ask_for(&["destination-table"], Field::WriteMode, "a write mode needs a destination table"),
        };
    };
    job.write_mode = match (job.sql.text().map(sql::kind), modes) {
        (Some(sql::QueryShape::Script), _) => {
            return Err(Box::new(Finding { field: Field::Table, ..script_destination::on_script() }));
        }
        (Some(sql::QueryShape::Statement), _) => {
            return Err(Box::new(Finding { field: Field::Table, ..write_mode::on_statement() }));
        }
        (_, (true, false)) => "WRITE_TRUNCATE".into(),
        (_, (false, true)) => "WRITE_APPEND".into(),
        _ => {
            let message = "a destination needs one write mode; there is no default, since replacing discards its rows and appending can duplicate them";
            return Err(Box::new(
                Rule::WriteMode
                    .finding(Field::WriteMode, message)
                    .remedy(Remedy::Give(&["replace", "append-table"])),
            ));
        }
    };

    // Dots and colons inside a template belong to the table's name.
    let written = destination.shown().trim_matches('`');
    let before_template = written.split('{').next().unwrap_or(written);
    let Some(dot) = before_template.rfind('.').filter(|dot| *dot > 0 && dot + 1 < written.len()) else {
        if destination.has_unknown() {
            (job.dataset, job.table) = (Value::Unresolved, Value::Unresolved);
        } else if job.dataset.is_absent() || before_template.contains(['.', ':']) {
            return refuse(
                Field::Table,
                "the destination needs a dataset and a table",
                "write `DATASET.TABLE`",
            );
        } else {
            job.table = written.into();
        }
        return Ok(());
    };
    let (project, dataset) = split_project(&destination.piece(&written[..dot]));
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    if let Some(wrong) = dataset.text().filter(|name| !is_name(name)) {
        let message = format!("`{wrong}` is not a dataset's name, which has letters, digits and `_`");
        return refuse(Field::Table, message, "write `DATASET.TABLE`");
    }
    if job.dataset.text().zip(dataset.text()).is_some_and(|(target, own)| target != own) {
        return refuse(Field::Dataset, "the destination table is not in the target dataset", "");
    }
    if !project.is_absent() {
        job.dataset_project = project;
    }
    (job.dataset, job.table) = (dataset, Value::Given(destination.piece(&written[dot + 1..])));
    Ok(())
}
