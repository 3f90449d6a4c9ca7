use crate::job::Http;
use crate::rules::prelude::*;

pub static RULE: RuleDoc = RuleDoc {
    id: "json-content-type",
    severity: Severity::Warning,
    summary: "A JSON body has no Content-Type",
    details: "Without the header the body is sent as `application/octet-stream`, which most frameworks do not \
        parse as JSON.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --message-body='{"full":true}'"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --message-body='{"full":true}' --headers=Content-Type=application/json"#,
};

pub fn check(context: &Context<'_>) -> Option<Finding> {
    is_untyped_json(context.job.request()?).then(|| {
        RULE.finding(
            Field::Body,
            "the body is JSON, but without a Content-Type it is sent as `application/octet-stream`",
        )
        .help("add the header `Content-Type=application/json`")
    })
}

pub fn is_untyped_json(request: &Http) -> bool {
    let is_json = |body: &Vec<u8>| {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        matches!(body.trim_ascii_start().first(), Some(b'{' | b'['))
            && serde_json::from_slice::<serde::de::IgnoredAny>(body).is_ok()
    };
    request.headers.get("Content-Type").is_absent() && request.body.known().is_some_and(is_json)
}

/// For a body that is being written, where a slip in its JSON costs it the header.
pub fn check_nearly_json(request: &Http) -> Option<Finding> {
    let opens_object = request.body.known()?.trim_ascii_start().starts_with(b"{");
    (opens_object && request.headers.get("Content-Type").is_absent())
        .then(|| RULE.finding(Field::Body, "the body is not valid JSON, so it gets no Content-Type"))
}
