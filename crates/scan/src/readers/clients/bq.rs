//! `bq query --schedule`, and `bq mk`, `update` and `rm` with `--transfer_config`.

use std::sync::LazyLock;

use cronvoy_core::job::formats::bq::{QUERY_FLAGS, SHARED_BY_QUERY, WRITE_MODES};
use cronvoy_core::job::{Field, Job, Target, Text, Type, Value, google};
use cronvoy_core::schedule::Service;

use super::flags::{Flags, Parsed, Table};
use super::{Argument, Invocation, flags};
use crate::jobs::partial::PartialJob;
use crate::jobs::{Action, Scan, problems};
use crate::readers::end_state::{Effect, Patch};
use crate::text::{Traced, Tree};

/// Those of every command, which say nothing about a job.
static GLOBAL: LazyLock<Flags> = LazyLock::new(|| {
    Flags::default()
        .with_values("alpha api api_version apilog bigqueryrc ca_certificates_file dataset_id discovery_file format job_id")
        .with_values("job_property location max_rows_per_request project_id proxy_address proxy_password proxy_port")
        .with_values("proxy_username request_reason trace universe_domain")
        .with_switches("debug_mode disable_ssl_validation enable_gdrive fingerprint_job_id headless help mtls quiet q")
        .with_switches("sync synchronous_mode use_google_auth")
});

/// The flags of `query`, `mk` and `update`.
static OWN: LazyLock<[Flags; 3]> = LazyLock::new(|| {
    let with_rows = |flags: Flags, is_wanted: fn(Field) -> bool| {
        Target::Transfer.rows().filter(|row| is_wanted(row.field)).fold(flags, |flags, row| match row.holds {
            Type::Switch => flags.with_switches(row.spelling(Target::Transfer).flag),
            _ => flags.with_values(row.spelling(Target::Transfer).flag),
        })
    };
    let shared = GLOBAL
        .clone()
        .with_values(
            "time_partitioning_field time_partitioning_type time_partitioning_expiration range_partitioning",
        )
        .with_values("clustering_fields external_table_definition priority reservation_id")
        .with_switches("use_legacy_sql require_partition_filter");
    let query = with_rows(shared.clone(), |field| SHARED_BY_QUERY.contains(&field))
        .with_values(
            "destination_table connection_property destination_schema job_timeout_ms label max_rows n",
        )
        .with_values(
            "maximum_billing_tier maximum_bytes_billed parameter schema_update_option start_row udf_resource",
        )
        .with_switches("append_table replace replace_data allow_large_results batch dry_run flatten_results")
        .with_switches("require_cache rpc use_cache");
    let config = with_rows(shared, |field| field != Field::DataSource)
        .with_values("params p event_driven_schedule description expiration schema")
        .with_switches("transfer_config");
    let make = config
        .clone()
        .with_values("data_source label start_time end_time data_location")
        .with_switches("force f");
    [query, make, config.with_values("set_label source").with_switches("update_credentials")]
});

static ALL: LazyLock<Flags> = LazyLock::new(|| Flags::union(&*OWN));

pub fn read(arguments: &[Argument], invocation: &Invocation, scan: &mut Scan) -> Option<Effect> {
    let verb = flags::subcommand(arguments, &GLOBAL, 1).first()?.as_str();
    let own = match verb {
        "ls" | "show" => return Some(Effect::Looks),
        "query" => &OWN[0],
        "mk" => &OWN[1],
        "update" => &OWN[2],
        "rm" => &*ALL,
        _ => return None,
    };
    let mut parsed = flags::parse(
        arguments,
        &Table { command: &format!("bq {verb}"), own, all: &ALL, negation: "no" },
        invocation,
    );
    let marks: &[&str] =
        if verb == "query" { &["schedule", "no_auto_scheduling"] } else { &["transfer_config"] };
    if !marks.iter().any(|flag| parsed.has(flag)) || parsed.has("help") {
        return None;
    }
    let positionals: Vec<Traced> = parsed.positionals_after(verb).cloned().collect();
    let is_hidden =
        positionals.len() > usize::from(verb != "mk") && positionals.iter().any(|word| !word.is_known());
    parsed.open |= is_hidden;

    let mut partial = PartialJob::new(scan, invocation.place.clone(), Service::BigQuery, Target::Transfer);
    let left_out = if verb == "update" || parsed.open { Tree::Unknown } else { Tree::Null };
    for row in Target::Transfer.rows() {
        let value = match (row.field, row.spelling(Target::Transfer).flag) {
            (Field::Project, flag) => parsed.project(flag, invocation),
            (Field::Location, _) if parsed.has("data_location") => parsed.value("data_location"),
            (_, flag) if parsed.has(flag) => parsed.value(flag),
            (field, flag)
                if verb != "update" && (flag.is_empty() || !own.has(flag)) && field != Field::Params =>
            {
                Tree::Null
            }
            _ => left_out.clone(),
        };
        partial.read(row.field, &value);
    }
    // The server picks a transfer's id, so a script cannot name one of its own by a literal.
    let names_another = positionals.first().is_some_and(Traced::is_known);
    if verb == "rm" {
        return (!names_another)
            .then(|| Effect::Deletes(Box::new(Job { name: Value::Unresolved, ..partial.job })));
    }
    let params = if verb == "query" {
        query_params(&parsed, &positionals, &mut partial)
    } else {
        config_params(&parsed, &mut partial)
    };
    if let Some(params) = params.as_ref().or(parsed.open.then_some(&left_out)) {
        Target::Transfer
            .rows()
            .for_each(|row| row.param().into_iter().for_each(|key| partial.read(row.field, params.get(key))));
        partial.read(Field::Params, params);
    }
    parsed
        .last("event_driven_schedule")
        .inspect(|value| partial.add_extra("--event_driven_schedule", &(*value).clone().into()));
    parsed
        .flags
        .iter()
        .filter_map(|(name, _)| problems::dropped_flag::by_bq(verb, name))
        .for_each(|problem| partial.report(problem));
    parsed.report(&mut partial);
    if verb != "update" {
        partial.finish();
        return Some(Effect::Creates);
    }

    let patch = patch(&mut partial.job, &parsed, params.is_some());
    if names_another && !parsed.has("display_name") {
        partial.job.name = Value::Given(Text::unknown());
    }
    let placed = partial.finish();
    placed.action = Action::Updates { keeps_schedule: !is_hidden && !parsed.has("schedule") };
    (!names_another || parsed.has("display_name")).then_some(Effect::Updates(patch))
}

/// What an update sends. The parameters that it leaves out may stay, so in its own job they are unresolved.
fn patch(job: &mut Job, parsed: &Parsed, has_params: bool) -> Patch {
    let is_timed = parsed.has("schedule");
    let mut patch = Vec::new();
    for row in Target::Transfer.rows() {
        let (field, flag) = (row.field, row.spelling(Target::Transfer).flag);
        let is_param = row.param().is_some() || field == Field::Params;
        match field {
            Field::Name | Field::Project | Field::Location | Field::DataSource => {}
            Field::ManualOnly if is_timed => patch.push((field, Value::Absent)),
            Field::Schedule | Field::StartTime | Field::EndTime if job.manual_only.is_on() => {
                patch.push((field, Value::Absent))
            }
            _ if is_param && (has_params || parsed.open) => patch.push((field, job.get(field))),
            // bq passes over an empty value.
            _ if (parsed.has(flag) || parsed.open && !flag.is_empty()) && !job.get(field).is_absent() => {
                patch.push((field, job.get(field)))
            }
            _ => {}
        }
        if is_param && (field == Field::Params || job.get(field).is_absent()) {
            job.set(field, Value::Unresolved);
        }
    }
    patch.into()
}

fn query_params(parsed: &Parsed, positionals: &[Traced], partial: &mut PartialJob) -> Option<Tree> {
    let anchor = parsed.name("schedule").or(parsed.name("no_auto_scheduling"))?;
    let key = |field: Field| anchor.becomes(field.row().param().unwrap_or_default());
    // With no argument, bq reads the SQL from standard input.
    let sql = if positionals.is_empty() || parsed.open {
        Tree::Unknown
    } else {
        Traced::join(positionals, " ").into()
    };
    let mut params = vec![(key(Field::Sql), sql)];
    if let Some(destination) = parsed.last("destination_table") {
        let (owner, table) = split_destination(destination, partial);
        match owner.text().and_then(|owner| Some((owner, owner.rsplit_once([':', '.'])?))) {
            Some((owner, (project, dataset))) => {
                partial.read(Field::DatasetProject, &owner.part(project).into());
                partial.read(Field::Dataset, &owner.part(dataset).into());
            }
            None => partial.read(Field::Dataset, &owner),
        }
        params.push((key(Field::Table), table));
    }
    for (flag, mode) in WRITE_MODES {
        let is_on = parsed.value(flag).truth();
        if is_on != Some(false)
            && let Some(name) = parsed.name(flag)
        {
            params.push((key(Field::WriteMode), is_on.map_or(Tree::Unknown, |_| name.becomes(mode).into())));
        }
    }
    params.extend(
        QUERY_FLAGS
            .into_iter()
            .filter_map(|(flag, field)| Some((key(field), parsed.last(flag)?.clone().into()))),
    );
    partial.job.data_source = google::SCHEDULED_QUERY.into();
    Some(Tree::map(params, parsed.open))
}

/// bq splits `project:dataset.table` at the last dot, even inside a template.
fn split_destination(destination: &Traced, partial: &mut PartialJob) -> (Tree, Tree) {
    let Some((owner, table)) = destination.rsplit_once('.') else {
        return (Tree::Unknown, destination.clone().into());
    };
    if owner.contains("{run_time") && table.contains('}') && !table.contains('{') {
        if let Some(place) = destination.place_of(owner.len()..owner.len() + 1) {
            partial.report(problems::bad_value::dot_in_template(place));
        }
        return (Tree::Unknown, Tree::Unknown);
    }
    (destination.part(owner).into(), destination.part(table).into())
}

fn config_params(parsed: &Parsed, partial: &mut PartialJob) -> Option<Tree> {
    let json = parsed.last("p").or(parsed.last("params"))?;
    let object: serde_json::Map<_, _> = match serde_json::from_str(json) {
        Ok(object) => object,
        Err(error) => {
            partial.withhold(Field::Params, Some("secret"), json, false);
            let is_literal = json.is_known()
                && json.trim_start().starts_with('{')
                && !json.contains("...")
                && !json.contains('…');
            if is_literal && let Some(place) = json.place() {
                partial.report(problems::bad_value::problem(
                    Field::Params,
                    place,
                    format!("`--params` is not JSON: {error}"),
                ));
            }
            return Some(Tree::Unknown);
        }
    };
    let place = json.place();
    let is_small = object.len() < 100;
    let entries = object.iter().map(|(key, value)| {
        // Finding each value takes a search of the text.
        let start = is_small.then(|| value_start(json, key)).flatten();
        let value = match (value.as_str(), start) {
            (Some(value), Some(start)) => json.decoded(start..json.len(), value, true).into(),
            (Some(value), None) => Traced::derived(value, place.clone()).into(),
            (None, _) => Tree::Atom(Traced::derived(value.to_string(), place.clone())),
        };
        (Traced::derived(key, place.clone()), value)
    });
    Some(Tree::map(entries.collect(), false))
}

/// Where the string under `key` starts, after its quote.
fn value_start(json: &str, key: &str) -> Option<usize> {
    let (_, after) = json.split_once(&format!("\"{key}\""))?;
    let value = after.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')?;
    Some(json.len() - value.len())
}
