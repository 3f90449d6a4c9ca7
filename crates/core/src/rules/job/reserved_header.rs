use crate::rules::prelude::*;

pub static RULE: RuleDoc = RuleDoc {
    id: "reserved-header",
    severity: Severity::Note,
    summary: "Cloud Scheduler sets this header itself",
    details: "Host, Content-Length, User-Agent and the `X-Google-`, `X-AppEngine-` and `X-CloudScheduler` \
        headers are ignored or overwritten, as is Authorization when the job has a token.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --headers=User-Agent=sync"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --headers=X-Caller=sync"#,
};

pub fn check(context: &Context<'_>) -> Option<Finding> {
    let request = context.job.request()?;
    let is_reserved = |name: &str| {
        is_set_by_scheduler(name)
            || name.eq_ignore_ascii_case("authorization") && request.token.known().is_some()
    };
    let (name, _) = request.headers.entries().iter().find(|(name, _)| is_reserved(name))?;
    Some(RULE.finding(Field::Headers, format!("Cloud Scheduler ignores or overwrites the `{name}` header")))
}

pub fn is_set_by_scheduler(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    matches!(name.as_str(), "host" | "content-length" | "user-agent")
        || ["x-google-", "x-appengine-", "x-cloudscheduler"].iter().any(|prefix| name.starts_with(prefix))
}
