//! `bq` commands for scheduled queries and other transfers.

use super::{Command, Unwritable, check_known};
use crate::job::{Field, Job, Pair, Setting, Target, Text, Value};

/// `bq query`'s switch for each write mode.
pub const WRITE_MODES: [(&str, &str); 3] = [
    ("append_table", "WRITE_APPEND"),
    ("replace", "WRITE_TRUNCATE"),
    ("replace_data", "WRITE_TRUNCATE_DATA"),
];

/// The settings that `bq query --schedule` has a flag for, under the same name as `bq mk`.
pub const SHARED_BY_QUERY: [Field; 7] = [
    Field::Name,
    Field::Project,
    Field::Location,
    Field::Schedule,
    Field::ManualOnly,
    Field::KmsKey,
    Field::Dataset,
];

/// The parameters that `bq query` has a flag for.
pub const QUERY_FLAGS: [(&str, Field); 2] =
    [("time_partitioning_field", Field::PartitionColumn), ("time_partitioning_type", Field::PartitionSize)];

/// `bq query --schedule` where that carries everything, and otherwise `bq mk --transfer_config`.
pub fn create(job: &Job) -> Result<Command, Unwritable> {
    check_carried(job)?;
    let mut command = Command::new("bq mk");
    command.switch("transfer_config");
    add_flags(&mut command, job, |_| true);
    command.flag("params", params(job));
    as_query(job).unwrap_or(command).checked(Field::Sql)
}

/// The command that changes the transfer whose resource name is `config`.
pub fn update(job: &Job, config: &str) -> Result<Command, Unwritable> {
    check_carried(job)?;
    let mut command = Command::new("bq update").ending_with(config);
    command.switch("transfer_config");
    if job.account.given().is_some() {
        command.switch("update_credentials");
    }
    add_flags(&mut command, job, |field| field != Field::DataSource);
    command.flag("params", params(job));
    command.checked(Field::Sql)
}

fn check_carried(job: &Job) -> Result<(), Unwritable> {
    check_known(job)?;
    let is_timed =
        [&job.schedule, &job.start_time, &job.end_time].iter().any(|value| value.given().is_some());
    let (field, obstacle) = if !job.is_transfer() {
        return Err(Unwritable::new(Field::Target, "the job is not a BigQuery transfer"));
    } else if job.failure_email.is_on() {
        (Field::FailureEmail, "bq has no flag for failure emails")
    } else if job.paused.is_on() {
        (Field::Paused, "bq cannot create a disabled transfer")
    } else if is_timed && job.manual_only.is_on() {
        (
            Field::ManualOnly,
            "bq refuses `--no_auto_scheduling` together with a schedule, a start time or an end time",
        )
    } else {
        return Ok(());
    };
    Err(Unwritable::by_client(field, obstacle))
}

fn add_flags(command: &mut Command, job: &Job, is_wanted: impl Fn(Field) -> bool) {
    for row in Target::Transfer.rows().filter(|row| is_wanted(row.field)) {
        match (row.spelling(Target::Transfer).flag, job.get(row.field)) {
            ("", _)
            | (
                _,
                Value::Absent | Value::Unresolved | Value::Given(Setting::Switch(false) | Setting::Count(0)),
            ) => {}
            (flag, Value::Given(Setting::Switch(true))) => command.switch(flag),
            // That is how a transfer's name spells it.
            (flag @ "location", _) if job.location.text() == Some("europe") => command.flag(flag, "EU"),
            (flag, Value::Given(setting)) => command.optional(flag, &setting.to_text().into()),
        }
    }
}

/// Every parameter, those with a row of their own first.
pub(super) fn all_params(job: &Job) -> Vec<Pair> {
    let own = Target::Transfer
        .rows()
        .filter_map(|row| Some(Pair::new(row.param()?, job.get(row.field).given()?.to_text()?)));
    own.chain(job.params.entries().iter().cloned()).collect()
}

fn params(job: &Job) -> Text {
    let member = |pair: Pair| {
        let value = if pair.is_json { pair.value } else { pair.value.to_json() };
        Text::format("{}:{}", &[&Text::from(pair.key).to_json(), &value])
    };
    let members: Vec<Text> = all_params(job).into_iter().map(member).collect();
    Text::format("{{}}", &[&Text::join(&members, ",")])
}

/// `bq query --schedule`, unless it would drop or mangle something.
fn as_query(job: &Job) -> Option<Command> {
    let needs_config = Target::Transfer.rows().any(|row| {
        let is_shared = row.field == Field::DataSource || SHARED_BY_QUERY.contains(&row.field);
        !is_shared && !row.spelling(Target::Transfer).flag.is_empty() && !job.get(row.field).is_absent()
    });
    // With neither flag, bq would run the query at once.
    let is_scheduled = job.schedule.given().is_some() || job.manual_only.is_on();
    let has_empty_param = all_params(job).iter().any(|param| param.value.shown().is_empty());
    if !job.is_query() || !is_scheduled || needs_config || has_empty_param || !job.params.entries().is_empty()
    {
        return None;
    }
    // SQL that starts with a comment's dashes is taken for a flag.
    let sql = job.sql.given().filter(|sql| !sql.shown().starts_with('-'))?;
    let mut command = Command::new("bq query").ending_with(sql.clone());
    command.flag("use_legacy_sql", "false");
    add_flags(&mut command, job, |field| {
        SHARED_BY_QUERY.contains(&field) && (field != Field::Dataset || job.table.is_absent())
    });
    if let Some(table) = job.table.given() {
        // bq splits the destination at its last dot or colon, wherever that is.
        let dataset = job.dataset.given().filter(|_| !table.shown().contains(['.', ':', '\n']))?;
        command.flag("destination_table", Text::format("{}.{}", &[dataset, table]));
    }
    if !job.write_mode.is_absent() {
        command.switch(WRITE_MODES.iter().find(|(_, mode)| Some(*mode) == job.write_mode.text())?.0);
    }
    for (flag, field) in QUERY_FLAGS {
        command.optional(flag, &job.get(field).and_then(|setting| setting.to_text().into()));
    }
    Some(command)
}
