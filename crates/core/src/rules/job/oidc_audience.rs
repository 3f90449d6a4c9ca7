use crate::job::{Address, Value};
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "The OIDC token's audience includes a query string, or lacks the function's name",
    details: "The audience defaults to the whole address, query string included, and Cloud Run and functions \
        then turn the token down. On `cloudfunctions.net`, the audience is the function's address, and not the host alone.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri='https://example.com/sync?full=1' --oidc-service-account-email=caller@example.iam.gserviceaccount.com"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri='https://example.com/sync?full=1' --oidc-service-account-email=caller@example.iam.gserviceaccount.com \
  --oidc-token-audience=https://example.com/sync"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let job = context.job;
    job.oidc_account.given()?;
    let (field, in_force, cause) = match job.audience {
        Value::Absent => (Field::Uri, job.uri.shown()?, "the audience defaults to this whole address, and"),
        _ => (Field::Audience, job.audience.shown()?, "the audience"),
    };
    let address = Address::new(in_force);
    if field == Field::Audience && address.host.ends_with(".cloudfunctions.net") && address.path.len() < 2 {
        let finding = Rule::OidcAudience
            .finding(field, "the audience is only the host, which all the project's functions share");
        return Some(finding.help("add the function's name, as in its address"));
    }
    let (without_query, _) = in_force.split_once('?')?;
    let finding = Rule::OidcAudience.finding(field, format!("{cause} must not include the query string"));
    Some(finding.help(format!("set the audience to `{without_query}`")))
}
