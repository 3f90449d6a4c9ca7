use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;

use crate::jobs::Problem;
use crate::text::Traced;

const LOST_BY_QUERY: &str = "label maximum_bytes_billed clustering_fields parameter time_partitioning_expiration \
    range_partitioning require_partition_filter schema_update_option destination_schema job_timeout_ms \
    external_table_definition udf_resource connection_property reservation_id dry_run";
const LOST_BY_MAKE: &str = "label description expiration schema clustering_fields time_partitioning_field \
    time_partitioning_type time_partitioning_expiration range_partitioning require_partition_filter \
    start_time end_time";

fn problem(name: &Traced, message: String, help: &str) -> Option<Problem> {
    Some(Problem::new(Rule::DroppedFlag.finding(Field::Target, message).help(help), name.place()?))
}

pub fn by_bq(verb: &str, name: &Traced) -> Option<Problem> {
    let (lost, command) = match verb {
        "query" => (LOST_BY_QUERY, "bq query --schedule"),
        "mk" => (LOST_BY_MAKE, "bq mk --transfer_config"),
        _ => return None,
    };
    let flag = lost.split(' ').find(|flag| *flag == name.as_str())?;
    let help = match flag {
        "dry_run" => "the scheduled query is really created; leave `--schedule` out for a dry run",
        "start_time" | "end_time" => "use `--schedule_start_time` and `--schedule_end_time`",
        "time_partitioning_field" => "set `partitioning_field` in `--params`",
        "clustering_fields" => "cluster the table with CREATE TABLE … CLUSTER BY",
        _ => "remove it: the schedule runs without it",
    };
    problem(name, format!("`{command}` ignores `--{flag}` without a word"), help)
}

/// For each use of a flag but the last.
pub fn repeated(name: &Traced) -> Option<Problem> {
    let message = format!("`--{}` is given again later, and gcloud sends only the last", name.as_str());
    problem(name, message, "give it once, with commas between the pairs")
}

pub fn clear_body(name: &Traced) -> Option<Problem> {
    let message = "gcloud ignores `--clear-message-body`, so the body stays".to_owned();
    problem(name, message, "use `--message-body=` with nothing after it")
}
