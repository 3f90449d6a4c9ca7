//! The requests that start a Cloud Run job, a workflow or a query.

use super::scheduler_job::{add_content_type, lowercased_place};
use super::transfer_job::{Destination, read_sql};
use super::{Form, Kind};
use crate::job::{Field, Http, Token, Value};
use crate::rules::bigquery::unrendered_template;
use crate::sql;
use crate::write::bq::json;
use crate::write::variables::{self, Piece};
use crate::write::{Refusal, refuse};

const LARGEST_ARGUMENT: usize = 32 * 1024;

pub fn request(form: &Form) -> Result<Http, Refusal> {
    let project = path_part(form.line("project"), Field::Project)?;
    let target = |flag: &str| {
        let region =
            form.line("region").known().or(form.line("location").known()).cloned().map(lowercased_place);
        let name = form.line(flag).known().cloned().unwrap_or(form.job_name());
        Ok::<_, Refusal>((
            path_part(region.into(), Field::TargetLocation)?,
            path_part(Value::Known(name), Field::Uri)?,
        ))
    };
    let (uri, body) = match form.kind {
        Kind::RunJob => {
            let (region, job) = target("job")?;
            (run_job_uri(&project, &region, &job), None)
        }
        Kind::Workflow => {
            let (region, workflow) = target("workflow")?;
            let uri = format!(
                "https://workflowexecutions.googleapis.com/v1/projects/{project}/locations/{region}/workflows/{workflow}/executions"
            );
            (uri, workflow_body(form)?)
        }
        _ => (
            format!("https://bigquery.googleapis.com/bigquery/v2/projects/{project}/jobs"),
            Some(query_body(form, &project)?),
        ),
    };
    Ok(oauth_post(uri, body, form.line("oauth-service-account-email")))
}

pub fn run_job_uri(project: &str, region: &str, job: &str) -> String {
    format!("https://run.googleapis.com/v2/projects/{project}/locations/{region}/jobs/{job}:run")
}

pub fn oauth_post(uri: String, body: Option<String>, account: Value<String>) -> Http {
    let mut request = Http {
        uri: Value::Known(uri),
        method: "POST".into(),
        body: body.map(String::into_bytes).into(),
        token: Value::Known(Token::OAuth { account, scope: Value::Absent }),
        ..Http::default()
    };
    add_content_type(&mut request);
    request
}

/// A value that goes into an address, where other characters would change what is called.
pub fn path_part(value: Value<String>, field: Field) -> Result<String, Refusal> {
    let value = value.known().cloned().unwrap_or_default();
    let text = variables::pieces(&value)
        .filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None });
    let wrong = text.flat_map(str::chars).find(|c| !c.is_ascii_alphanumeric() && !"-_.:".contains(*c));
    match wrong {
        Some(wrong) => {
            let help = if wrong == '$' { "add `--vars` to keep it as a variable" } else { "" };
            refuse(
                field,
                format!(
                    "`{}` is not a valid id: it holds `{}`",
                    variables::display(&value),
                    wrong.escape_debug()
                ),
                help,
            )
        }
        None => Ok(value),
    }
}

/// The API takes the argument as JSON inside a string.
fn workflow_body(form: &Form) -> Result<Option<String>, Refusal> {
    let Some(argument) = form.raw("argument").filter(|argument| !argument.trim().is_empty()) else {
        return Ok(None);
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
    Ok(Some(format!("{{\"argument\":{}}}", json(argument))))
}

/// There is no job id: a fixed one would work only once.
fn query_body(form: &Form, project: &str) -> Result<String, Refusal> {
    let query = read_sql(form)?;
    if let Some((parameter, replacement)) = run_parameter(&query, form.line("time-zone").text()) {
        let message = format!(
            "`{parameter}` exists only in a scheduled query, and this query is started by Cloud Scheduler"
        );
        return refuse(Field::Sql, message, format!("write `{replacement}`"));
    }
    if let Some(finding) = unrendered_template::check_sql(&query).filter(|finding| finding.is_error()) {
        return Err(Box::new(finding));
    }
    let mut settings = format!("\"query\":{},\"useLegacySql\":false", json(&query));
    if let Some(Destination { project: own_project, dataset, table, write_mode }) =
        Destination::read(form, &query)?
    {
        if table.contains(['{', '}']) {
            return refuse(
                Field::Table,
                "only a scheduled query fills in a table template",
                "name the table in the SQL, or use `cronvoy bq query`",
            );
        }
        let project = json(own_project.as_deref().unwrap_or(project));
        let table = format!(
            "{{\"projectId\":{project},\"datasetId\":{},\"tableId\":{}}}",
            json(&dataset),
            json(&table)
        );
        settings += &format!(",\"destinationTable\":{table},\"writeDisposition\":\"{write_mode}\"");
    }
    let reference = match form.line("query-location") {
        Value::Absent => String::new(),
        location => format!(
            "\"jobReference\":{{\"projectId\":{},\"location\":{}}},",
            json(project),
            json(&path_part(location, Field::TargetLocation)?)
        ),
    };
    Ok(format!("{{{reference}\"configuration\":{{\"query\":{{{settings}}}}}}}"))
}

/// A scheduled query's parameter that the SQL uses, and what stands in for it elsewhere.
pub fn run_parameter(query: &str, zone: Option<&str>) -> Option<(&'static str, String)> {
    let today = format!("CURRENT_DATE({})", zone.map(|zone| format!("'{zone}'")).unwrap_or_default());
    [("@run_date", today), ("@run_time", "CURRENT_TIMESTAMP()".into())]
        .into_iter()
        .find(|(name, _)| sql::find_parameter(query, name).is_some())
}
