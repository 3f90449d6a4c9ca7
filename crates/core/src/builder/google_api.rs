//! The requests that start a Cloud Run job, a workflow or a query.

use serde_json::json;

use super::refusal::{Refusal, ask_for, refuse};
use super::scheduler_job::lowercased_place;
use super::transfer_job::{read_destination, read_sql};
use super::{Builder, Form};
use crate::job::{Body, Field, Job, Part, Text, Value, sql};
use crate::rules::bigquery::unrendered_template;

const LARGEST_ARGUMENT: usize = 32 * 1024;

/// Gives a job the address and the body of the form's API.
pub(super) fn aim(form: &Form, job: &mut Job) -> Result<(), Refusal> {
    let project = path_part(&job.project, Field::Project)?;
    let target = |pattern: &str, flag: &str| {
        let region = match form.has("region") {
            true => path_part(&form.line("region").map(lowercased_place), Field::TargetLocation)?,
            false => path_part(&job.location, Field::Location)?,
        };
        let name = if form.has(flag) {
            path_part(&form.line(flag), Field::Uri)?
        } else {
            path_part(&job.name, Field::Name)?
        };
        Ok::<_, Refusal>(Text::format(pattern, &[&project, &region, &name]))
    };
    let (uri, body) = match form.kind {
        Builder::RunJob => (
            target("https://run.googleapis.com/v2/projects/{}/locations/{}/jobs/{}:run", "job")?,
            Value::Absent,
        ),
        Builder::Workflow => {
            let pattern = "https://workflowexecutions.googleapis.com/v1/projects/{}/locations/{}/workflows/{}/executions";
            (target(pattern, "workflow")?, workflow_body(form)?)
        }
        _ => (
            Text::format("https://bigquery.googleapis.com/bigquery/v2/projects/{}/jobs", &[&project]),
            query_body(form, &project)?,
        ),
    };
    (job.uri, job.body) = (Value::Given(uri), body.map(Body::Text));
    Ok(())
}

/// A value that goes into an address, where other characters would change what is called.
fn path_part(value: &Value<Text>, field: Field) -> Result<Text, Refusal> {
    if value.is_absent() {
        return refuse(field, "an id cannot be empty", "");
    }
    let value = value.given().cloned().unwrap_or_else(Text::unknown);
    let literals =
        value.parts().filter_map(|part| if let Part::Literal(text) = part { Some(text) } else { None });
    let Some(wrong) =
        literals.flat_map(str::chars).find(|c| !c.is_ascii_alphanumeric() && !"-_.:".contains(*c))
    else {
        return Ok(value);
    };
    let message = format!("`{value}` is not a valid id: it holds `{}`", wrong.escape_debug());
    if wrong == '$' { ask_for(&["vars"], field, message) } else { refuse(field, message, "") }
}

/// The API takes the argument as JSON inside a string.
fn workflow_body(form: &Form) -> Result<Value<Text>, Refusal> {
    let argument = match form.value("argument").map(Text::literal) {
        Some(Some(argument)) if !argument.trim().is_empty() => argument,
        Some(None) => return Ok(Value::Unresolved),
        _ => return Ok(Value::Absent),
    };
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(argument) {
        return refuse(Field::Body, format!("the argument is not JSON: {error}"), "");
    }
    if argument.len() > LARGEST_ARGUMENT {
        return refuse(
            Field::Body,
            "a workflow's argument is at most 32 KB",
            "store the data elsewhere, and pass its address",
        );
    }
    Ok(json!({ "argument": argument }).to_string().as_str().into())
}

/// There is no job id: a fixed one would work only once.
fn query_body(form: &Form, project: &Text) -> Result<Value<Text>, Refusal> {
    let mut query = Job { sql: read_sql(form)?, ..Job::default() };
    let Some(sql) = query.sql.text().map(str::to_owned) else { return Ok(Value::Unresolved) };
    if let Some((parameter, replacement)) = run_parameter(&sql, form.zone_name()) {
        let message = format!(
            "`{parameter}` exists only in a scheduled query, and this query is started by Cloud Scheduler"
        );
        return refuse(Field::Sql, message, format!("write `{replacement}`"));
    }
    if let Some(finding) = unrendered_template::check_sql(&sql).filter(|finding| finding.is_error()) {
        return Err(Box::new(finding));
    }
    read_destination(form, &mut query)?;
    if query.table.shown().is_some_and(|table| table.contains(['{', '}'])) {
        let help = "name the table in the SQL, or use `cronvoy bq query`";
        return refuse(Field::Table, "only a scheduled query fills in a table template", help);
    }

    // The values may hold variables, so the JSON is put together as text.
    let filled = |pattern: &str, values: &[&Text]| {
        let strings: Vec<Text> = values.iter().map(|value| value.to_json()).collect();
        Text::format(pattern, &strings.iter().collect::<Vec<_>>())
    };
    let destination = match [&query.dataset, &query.table, &query.write_mode].map(Value::given) {
        [Some(dataset), Some(table), Some(mode)] => filled(
            r#","destinationTable":{"projectId":{},"datasetId":{},"tableId":{}},"writeDisposition":{}"#,
            &[query.dataset_project.given().unwrap_or(project), dataset, table, mode],
        ),
        [None, None, None] => Text::default(),
        _ => return Ok(Value::Unresolved),
    };
    let reference = match form.line("query-location") {
        Value::Absent => Text::default(),
        place => filled(
            r#""jobReference":{"projectId":{},"location":{}},"#,
            &[project, &path_part(&place, Field::TargetLocation)?],
        ),
    };
    let pattern = r#"{{}"configuration":{"query":{"query":{},"useLegacySql":false{}}}}"#;
    Ok(Value::Given(Text::format(pattern, &[&reference, &Text::from(sql).to_json(), &destination])))
}

/// A scheduled query's parameter that the SQL uses, and what stands in for it elsewhere.
pub(super) fn run_parameter(query: &str, zone: Option<&str>) -> Option<(&'static str, String)> {
    let today = format!("CURRENT_DATE({})", zone.map(|zone| format!("'{zone}'")).unwrap_or_default());
    [("@run_date", today), ("@run_time", "CURRENT_TIMESTAMP()".into())]
        .into_iter()
        .find(|(name, _)| sql::find_parameter(query, name).is_some())
}
