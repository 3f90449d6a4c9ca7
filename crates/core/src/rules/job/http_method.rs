use crate::job::{Http, Target};
use crate::rules::prelude::*;

pub static RULE: RuleDoc = RuleDoc {
    id: "http-method",
    severity: Severity::Error,
    summary: "The method is unknown, or cannot carry a body",
    details: "Only POST, PUT and PATCH requests have a body. An App Engine target takes neither PATCH nor \
        OPTIONS.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --http-method=get --message-body=full"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --http-method=post --message-body=full"#,
};

const METHODS: [&str; 7] = ["POST", "GET", "HEAD", "PUT", "DELETE", "PATCH", "OPTIONS"];

pub fn check(context: &Context<'_>) -> Option<Finding> {
    check_request(context.job.request()?, matches!(context.job.target, Target::AppEngine(_)))
}

pub fn check_request(request: &Http, is_app_engine: bool) -> Option<Finding> {
    let method = request.method.text()?;
    let allowed = &METHODS[..if is_app_engine { 5 } else { 7 }];
    if !allowed.contains(&method) {
        let message =
            format!("`{method}` is not a method for this target; expected {}", words::join(allowed, "or"));
        return Some(RULE.finding(Field::Method, message));
    }
    (request.body.known().is_some_and(|body| !body.is_empty()) && !matches!(method, "POST" | "PUT" | "PATCH"))
        .then(|| {
            RULE.finding(Field::Body, format!("a {method} request cannot have a body"))
                .help("use POST, or put the data in the address")
        })
}
