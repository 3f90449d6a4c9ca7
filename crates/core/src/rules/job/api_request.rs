use crate::job::Address;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "One of Google's APIs will refuse the request",
    details: "A Cloud Run job is started with POST. A workflow takes its input as `argument`, which is JSON \
        inside a string. A Firestore export to a fixed folder works once, since the folder is then taken; that \
        is a warning, as something else may clear it.",
    bad: r#"gcloud scheduler jobs update http etl --http-method=get \
  --uri=https://run.googleapis.com/v2/projects/shop/locations/us-central1/jobs/etl:run"#,
    good: r#"gcloud scheduler jobs update http etl --http-method=post \
  --uri=https://run.googleapis.com/v2/projects/shop/locations/us-central1/jobs/etl:run"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let job = context.job;
    let address = Some(Address::new(job.uri.shown()?)).filter(Address::is_google_api)?;
    let is_of = |api: &str, end: &str| {
        address.host.ends_with(&format!("{api}.googleapis.com")) && address.path.ends_with(end)
    };
    if is_of("run", ":run") {
        let method = job.method.text().filter(|method| *method != "POST")?;
        return Some(
            Rule::ApiRequest
                .finding(Field::Method, format!("a Cloud Run job is started with POST, not {method}")),
        );
    }
    let body: serde_json::Map<String, serde_json::Value> = serde_json::from_slice(job.body.bytes()?).ok()?;
    let finding = |message: &str| Rule::ApiRequest.finding(Field::Body, message);
    if is_of("workflowexecutions", "/executions") {
        let is_known = |key: &str| {
            [
                "argument",
                "callLogLevel",
                "labels",
                "executionHistoryLevel",
                "disableConcurrencyQuotaOverflowBuffering",
            ]
            .contains(&words::camel_case(key).as_str())
        };
        let is_wrapped = body.keys().all(|key| is_known(key))
            && body.get("argument").is_none_or(|argument| argument.is_string() || argument.is_null());
        return (!is_wrapped).then(|| {
            finding("a workflow takes its input only as a string under `argument`")
                .help(r#"write it as in `{"argument": "{\"day\": 1}"}`"#)
        });
    }
    let prefix = body.get("outputUriPrefix").or(body.get("output_uri_prefix"))?.as_str()?;
    let has_folder = prefix.strip_prefix("gs://")?.trim_end_matches('/').contains('/');
    (is_of("firestore", ":exportDocuments") && has_folder).then(|| {
        finding("an export to a fixed folder works only once")
            .severity(Severity::Warning)
            .help("name the bucket alone, and Firestore makes a folder for each export")
    })
}
