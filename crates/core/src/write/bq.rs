//! `bq` commands for scheduled queries and other transfers.

use super::{Command, Refusal, USE_TERRAFORM, refuse};
use crate::job::{Field, Job, Transfer, Value};

pub fn create(job: &Job) -> Result<Command, Refusal> {
    let transfer = carried_transfer(job)?;
    let command = as_query(job, transfer).unwrap_or_else(|| {
        let mut command = Command::new("bq mk");
        command.switch("transfer_config");
        command.optional("data_source", &transfer.data_source);
        common_flags(&mut command, job, transfer);
        config_flags(&mut command, transfer);
        command
    });
    check(command)
}

/// `config` is the existing transfer's resource name.
pub fn update(job: &Job, config: &str) -> Result<Command, Refusal> {
    let transfer = carried_transfer(job)?;
    let mut command = Command::new("bq update").ending_with(config);
    command.switch("transfer_config");
    common_flags(&mut command, job, transfer);
    if transfer.account.known().is_some() {
        command.switch("update_credentials");
    }
    config_flags(&mut command, transfer);
    check(command)
}

fn check(command: Command) -> Result<Command, Refusal> {
    command.checked(|_| (Field::Sql, USE_TERRAFORM))
}

fn carried_transfer(job: &Job) -> Result<&Transfer, Refusal> {
    let Some(transfer) = job.transfer() else {
        return refuse(Field::Target, "the job is not a BigQuery transfer", "");
    };
    if transfer.failure_email == Value::Known(true) {
        return refuse(
            Field::FailureEmail,
            "bq has no flag for failure emails",
            "use `--as terraform`, or a Pub/Sub topic",
        );
    }
    if job.paused == Value::Known(true) {
        return refuse(Field::Paused, "bq cannot create a disabled transfer", USE_TERRAFORM);
    }
    let is_timed =
        [&job.schedule, &transfer.start_time, &transfer.end_time].iter().any(|value| value.known().is_some());
    if is_timed && transfer.manual_only == Value::Known(true) {
        let message =
            "bq refuses `--no_auto_scheduling` together with a schedule, a start time or an end time";
        return refuse(Field::ManualOnly, message, "leave one of them out, or use `--as terraform`");
    }
    Ok(transfer)
}

fn common_flags(command: &mut Command, job: &Job, transfer: &Transfer) {
    command.optional("project_id", &job.project);
    command.optional("location", &job.location);
    command.optional("display_name", &job.name);
    command.optional("schedule", &job.schedule);
    if transfer.manual_only == Value::Known(true) {
        command.switch("no_auto_scheduling");
    }
    command.optional("destination_kms_key", &transfer.kms_key);
}

fn config_flags(command: &mut Command, transfer: &Transfer) {
    command.optional("schedule_start_time", &transfer.start_time);
    command.optional("schedule_end_time", &transfer.end_time);
    command.optional("service_account_name", &transfer.account);
    command.optional("notification_pubsub_topic", &transfer.notification_topic);
    command.optional("target_dataset", &transfer.dataset);
    let members = transfer
        .params
        .entries()
        .iter()
        .map(|(key, value)| format!("{}:{}", json(key), json(value.text().unwrap_or_default())));
    command.flag("params", format!("{{{}}}", members.collect::<Vec<_>>().join(",")));
}

pub fn json(text: &str) -> String {
    serde_json::to_string(text).expect("any text is JSON")
}

/// `bq query --schedule`, unless it would drop or mangle something.
fn as_query(job: &Job, transfer: &Transfer) -> Option<Command> {
    let needs_config =
        [&transfer.account, &transfer.start_time, &transfer.end_time, &transfer.notification_topic];
    // With neither flag, bq would run the query at once.
    let is_scheduled = job.schedule.known().is_some() || transfer.manual_only == Value::Known(true);
    if !transfer.is_query() || !is_scheduled || needs_config.iter().any(|value| value.known().is_some()) {
        return None;
    }
    // SQL that starts with a comment's dashes is taken for a flag.
    let sql = *transfer.params.get(Transfer::SQL).known().filter(|sql| !sql.starts_with('-'))?;
    let mut command = Command::new("bq query").ending_with(sql);
    command.flag("use_legacy_sql", "false");
    common_flags(&mut command, job, transfer);
    match (transfer.dataset.text(), transfer.params.get(Transfer::TABLE)) {
        // bq splits the destination at its last dot or colon, wherever that is.
        (Some(dataset), Value::Known(table)) if !table.contains(['.', ':', '\n']) => {
            command.flag("destination_table", format!("{dataset}.{table}"))
        }
        (_, Value::Known(_)) => return None,
        _ => command.optional("target_dataset", &transfer.dataset),
    }
    for (key, value) in transfer.params.entries() {
        match (key.as_str(), value.text()?) {
            (Transfer::SQL | Transfer::TABLE, _) => {}
            (Transfer::WRITE_MODE, "WRITE_APPEND") => command.switch("append_table"),
            (Transfer::WRITE_MODE, "WRITE_TRUNCATE") => command.switch("replace"),
            (Transfer::PARTITION_FIELD, field) if !field.is_empty() => {
                command.flag("time_partitioning_field", field)
            }
            (Transfer::PARTITION_TYPE, unit) if !unit.is_empty() => {
                command.flag("time_partitioning_type", unit)
            }
            _ => return None,
        }
    }
    Some(command)
}
