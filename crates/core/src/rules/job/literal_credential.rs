use crate::job::secrets::names_credential;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A header holds a credential",
    details: "A header's value is stored in the job, where anyone who may view jobs can read it, and in whatever \
        file holds the command. An OIDC token needs no secret. The value itself is never printed.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --headers='Authorization=Bearer 8c1f0e7d2b9a4c63'"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --oidc-service-account-email=caller@example.iam.gserviceaccount.com"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let is_literal = |value: &str| {
        let secret = value.rsplit(' ').next().unwrap_or_default();
        let lower = secret.to_ascii_lowercase();
        let is_placeholder = secret.contains(['<', '[', '{', '$'])
            || ["your", "xxx", "example", "replace", "change"].iter().any(|word| lower.contains(word));
        let is_name = secret.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        secret.len() >= 6 && !is_placeholder && !is_name
    };
    let mut headers = context.job.headers.entries().iter();
    let name = &headers
        .find(|header| names_credential(&header.key) && header.value.literal().is_some_and(is_literal))?
        .key;
    let message =
        format!("the `{name}` header holds a credential, which anyone who can view the job can read");
    Some(
        Rule::LiteralCredential
            .finding(Field::Headers, message)
            .help("use an OIDC token, or at least keep the value in a variable"),
    )
}
