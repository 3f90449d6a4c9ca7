use crate::job::METHODS;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The method is unknown, or cannot carry a body",
    details: "Only POST, PUT and PATCH requests have a body. An App Engine target takes neither PATCH nor \
        OPTIONS.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --http-method=get --message-body=full"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --http-method=post --message-body=full"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let job = context.job;
    let method = job.method.text()?;
    let allowed = if job.target == Target::AppEngine { &METHODS[..5] } else { METHODS };
    if !allowed.contains(&method) {
        let message =
            format!("`{method}` is not a method for this target; expected {}", words::join(allowed, "or"));
        return Some(Rule::HttpMethod.finding(Field::Method, message));
    }
    (job.body.bytes().is_some_and(|body| !body.is_empty()) && !matches!(method, "POST" | "PUT" | "PATCH"))
        .then(|| {
            Rule::HttpMethod
                .finding(Field::Body, format!("a {method} request cannot have a body"))
                .help("use POST, or put the data in the address")
        })
}
