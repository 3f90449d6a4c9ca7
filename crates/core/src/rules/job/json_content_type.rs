use crate::job::Job;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A JSON body has no Content-Type",
    details: "Without the header the body is sent as `application/octet-stream`, which most frameworks do not \
        parse as JSON.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --message-body='{"full":true}'"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --message-body='{"full":true}' --headers=Content-Type=application/json"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    is_untyped_json(context.job).then(|| {
        Rule::JsonContentType
            .finding(
                Field::Body,
                "the body is JSON, but without a Content-Type it is sent as `application/octet-stream`",
            )
            .help("add the header `Content-Type=application/json`")
    })
}

pub(crate) fn is_json(body: &[u8]) -> bool {
    matches!(body.trim_ascii_start().first(), Some(b'{' | b'['))
        && serde_json::from_slice::<serde::de::IgnoredAny>(body).is_ok()
}

pub(crate) fn is_untyped_json(job: &Job) -> bool {
    job.is_request() && job.headers.get("Content-Type").is_absent() && job.body.bytes().is_some_and(is_json)
}

/// For a body that is being written, where a slip in its JSON costs it the header.
pub(crate) fn check_nearly_json(job: &Job) -> Option<Finding> {
    let opens_object = job.is_request() && job.body.bytes()?.trim_ascii_start().starts_with(b"{");
    (opens_object && job.headers.get("Content-Type").is_absent()).then(|| {
        Rule::JsonContentType.finding(Field::Body, "the body is not valid JSON, so it gets no Content-Type")
    })
}
