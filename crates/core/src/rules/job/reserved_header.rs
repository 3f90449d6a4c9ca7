use crate::job::google::is_reserved_header;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Note,
    summary: "Cloud Scheduler sets this header itself",
    details: "Host, Content-Length, User-Agent and the `X-Google-`, `X-AppEngine-` and `X-CloudScheduler` \
        headers are ignored or overwritten, as is Authorization when the job has a token.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --headers=User-Agent=sync"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --headers=X-Caller=sync"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let is_reserved = |name: &&String| {
        is_reserved_header(name) || name.eq_ignore_ascii_case("authorization") && context.job.has_token()
    };
    let name = context.job.headers.entries().iter().map(|header| &header.key).find(is_reserved)?;
    Some(
        Rule::ReservedHeader
            .finding(Field::Headers, format!("Cloud Scheduler ignores or overwrites the `{name}` header")),
    )
}
