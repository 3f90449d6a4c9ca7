//! `bq query --schedule`, and `bq mk` and `bq update` with `--transfer_config`.

use cronvoy_core::job::{Field, Job, Target, Transfer, Value};
use cronvoy_core::service::Service;

use super::flags::{self, Names, Table};
use super::{Argument, Invocation};
use crate::data::Data;
use crate::draft::Draft;
use crate::found::Scan;
use crate::rules;
use crate::source::Place;
use crate::text::Text;

const GLOBAL: Names = "alpha api api_version apilog bigqueryrc ca_certificates_file dataset_id debug_mode! \
    disable_ssl_validation! discovery_file enable_gdrive! fingerprint_job_id! format headless! help! job_id \
    job_property location max_rows_per_request mtls! project_id proxy_address proxy_password proxy_port \
    proxy_username quiet! q! request_reason sync! synchronous_mode! trace universe_domain use_google_auth!";
const SHARED: Names = "schedule no_auto_scheduling! display_name target_dataset destination_kms_key use_legacy_sql! \
    time_partitioning_field time_partitioning_type time_partitioning_expiration range_partitioning \
    require_partition_filter! clustering_fields external_table_definition priority";
const QUERY: Names = "destination_table append_table! replace! replace_data! allow_large_results! batch! \
    connection_property destination_schema dry_run! flatten_results! job_timeout_ms label max_rows n \
    maximum_billing_tier maximum_bytes_billed parameter require_cache! reservation_id rpc! schema_update_option \
    start_row udf_resource use_cache!";
const CONFIG: Names = "transfer_config! params refresh_window_days service_account_name notification_pubsub_topic \
    schedule_start_time schedule_end_time event_driven_schedule description expiration schema reservation_id p";
const MAKE: Names = "data_source force! f! label start_time end_time data_location";
const UPDATE: Names = "update_credentials! set_label source";
const ALL: &[Names] = &[SHARED, GLOBAL, QUERY, CONFIG, MAKE, UPDATE];

pub fn read(arguments: &[Argument], invocation: &Invocation, place: &Place, scan: &mut Scan) {
    let Some(verb) = flags::subcommand(arguments, &[GLOBAL], 1).first().map(|verb| verb.as_str()) else {
        return;
    };
    let own: &[Names] = match verb {
        "query" => &[SHARED, GLOBAL, QUERY],
        "mk" => &[SHARED, GLOBAL, CONFIG, MAKE],
        "update" => &[SHARED, GLOBAL, CONFIG, UPDATE],
        _ => return,
    };
    let table = Table { command: format!("bq {verb}"), own, all: ALL, negation: "no" };
    let parsed = flags::parse(arguments, &table, invocation);
    let has = |flag| parsed.named(flag).next().is_some();
    let is_transfer =
        if verb == "query" { has("schedule") || has("no_auto_scheduling") } else { has("transfer_config") };
    if !is_transfer || has("help") {
        return;
    }
    let positionals: Vec<_> =
        parsed.positionals.iter().skip_while(|word| word.as_str() != verb).skip(1).collect();
    let expected = usize::from(verb != "mk");
    let hidden = positionals.len() > expected && positionals.iter().any(|word| !word.is_known());
    let unseen = parsed.open || hidden;
    let (update, keeps_schedule) = (verb == "update", verb == "update" && !hidden && !has("schedule"));
    let mut draft = Draft::new(scan, place.clone());
    let dropped = parsed.flags.iter().filter_map(|(name, _)| rules::dropped_flag::by_bq(verb, name));
    dropped.chain(parsed.problems).for_each(|problem| draft.report(problem));
    let flags = Data::map(parsed.flags, unseen || update);
    let mut transfer = Transfer {
        kms_key: draft.optional(Field::KmsKey, flags.get("destination_kms_key")),
        manual_only: draft.flag(Field::ManualOnly, flags.get("no_auto_scheduling")),
        ..Transfer::default()
    };
    if verb == "query" {
        // With no argument, bq reads the SQL from standard input.
        let sql = if positionals.is_empty() || unseen {
            Data::Unknown
        } else {
            Text::join(positionals, " ").into()
        };
        read_query(&flags, sql, &mut transfer, &mut draft);
    } else {
        read_config(&flags, update, &mut transfer, &mut draft);
    }
    let job = Job {
        service: Service::BigQuery,
        name: draft.text(Field::Name, flags.get("display_name")),
        project: draft.optional(Field::Project, flags.get("project_id")),
        location: draft.optional(
            Field::Location,
            flags.get(if flags.has("data_location") { "data_location" } else { "location" }),
        ),
        schedule: draft.optional(Field::Schedule, flags.get("schedule")),
        paused: if update { Value::Unresolved } else { Value::Absent },
        target: Target::Transfer(Box::new(transfer)),
        ..Job::default()
    };
    let found = draft.finish(job);
    (found.update, found.keeps_schedule) = (update, keeps_schedule);
}

fn read_query(flags: &Data, sql: Data, transfer: &mut Transfer, draft: &mut Draft) {
    let Some(anchor) = flags.key("schedule").or(flags.key("no_auto_scheduling")) else { return };
    let mut params = vec![(anchor.becomes("query"), sql)];
    let mut dataset = flags.get("target_dataset").clone();
    if let Some(destination) = flags.get("destination_table").text() {
        let (owner, table) = split_destination(destination, draft);
        let (project, name) =
            match owner.text().and_then(|owner| Some((owner, owner.rsplit_once([':', '.'])?))) {
                Some((owner, (project, name))) => (owner.part(project).into(), owner.part(name).into()),
                None => (Data::Null, owner.clone()),
            };
        transfer.dataset_project = draft.optional(Field::Target, &project);
        dataset = name;
        params.push((anchor.becomes("destination_table_name_template"), table));
    }
    let modes = [
        ("append_table", "WRITE_APPEND"),
        ("replace", "WRITE_TRUNCATE"),
        ("replace_data", "WRITE_TRUNCATE_DATA"),
    ];
    for (flag, mode) in modes {
        if let Some(key) = flags.key(flag).filter(|_| flags.get(flag).truth() != Some(false)) {
            let mode = flags.get(flag).truth().map_or(Data::Unknown, |_| key.becomes(mode).into());
            params.push((key.becomes("write_disposition"), mode));
        }
    }
    for name in ["partitioning_field", "partitioning_type"] {
        let flag = format!("time_{name}");
        params.extend(flags.key(&flag).map(|key| (key.becomes(name), flags.get(&flag).clone())));
    }
    transfer.data_source = Transfer::QUERY.into();
    transfer.dataset = draft.optional(Field::Dataset, &dataset);
    transfer.params = draft.params(&Data::map(params, !flags.is_closed()));
}

/// bq splits `project:dataset.table` at the last dot, even inside a template.
fn split_destination(destination: &Text, draft: &mut Draft) -> (Data, Data) {
    let Some((owner, table)) = destination.rsplit_once('.') else {
        return (Data::Unknown, destination.clone().into());
    };
    if owner.contains("{run_time") && table.contains('}') && !table.contains('{') {
        if let Some(place) = destination.place_of(owner.len()..owner.len() + 1) {
            draft.report(rules::bad_value::dot_in_template(place));
        }
        return (Data::Unknown, Data::Unknown);
    }
    (destination.part(owner).into(), destination.part(table).into())
}

fn read_config(flags: &Data, update: bool, transfer: &mut Transfer, draft: &mut Draft) {
    let given = if flags.has("p") { flags.get("p") } else { flags.get("params") };
    let params = given.text().map_or(given.clone(), |json| params(json, update, draft));
    transfer.data_source = draft.text(Field::DataSource, flags.get("data_source"));
    transfer.params = draft.params(&params);
    transfer.dataset = draft.optional(Field::Dataset, flags.get("target_dataset"));
    transfer.account = draft.optional(Field::Account, flags.get("service_account_name"));
    transfer.start_time = draft.optional(Field::StartTime, flags.get("schedule_start_time"));
    transfer.end_time = draft.optional(Field::EndTime, flags.get("schedule_end_time"));
    transfer.notification_topic =
        draft.optional(Field::NotificationTopic, flags.get("notification_pubsub_topic"));
    if update {
        transfer.failure_email = Value::Unresolved;
    }
}

fn params(json: &Text, open: bool, draft: &mut Draft) -> Data {
    let object: serde_json::Map<_, _> = match serde_json::from_str(json) {
        Ok(object) => object,
        Err(error) => {
            let is_literal = json.is_known()
                && json.trim_start().starts_with('{')
                && !json.contains("...")
                && !json.contains('…');
            if let Some(place) = json.place().filter(|_| is_literal) {
                draft.report(rules::bad_value::problem(
                    Field::Params,
                    place,
                    format!("`--params` is not JSON: {error}"),
                ));
            }
            return Data::Unknown;
        }
    };
    let place = json.place();
    let is_small = object.len() < 100;
    let entries = object.iter().map(|(key, value)| {
        // Finding each value takes a search of the text.
        let start = is_small.then(|| value_start(json, key)).flatten();
        let text = match (value.as_str(), start) {
            (Some(value), Some(start)) => json.decoded(start..json.len(), value, true),
            (text, _) => Text::derived(text.map_or_else(|| value.to_string(), str::to_owned), place.clone()),
        };
        (Text::derived(key, place.clone()), text.into())
    });
    Data::map(entries.collect(), open)
}

/// Where the string under `key` starts, after its quote.
fn value_start(json: &str, key: &str) -> Option<usize> {
    let (_, after) = json.split_once(&format!("\"{key}\""))?;
    let value = after.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')?;
    Some(json.len() - value.len())
}
