use crate::job::{Http, Token};
use crate::rules::prelude::*;

pub static RULE: RuleDoc = RuleDoc {
    id: "auth-token",
    severity: Severity::Error,
    summary: "The token is sent in the clear, or is the wrong kind for the target",
    details: "Google's APIs on `googleapis.com` take an OAuth token. Everything else, Cloud Run services and \
        functions included, takes an OIDC token. Over `http://`, anyone on the path can read and reuse \
        either.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --oauth-service-account-email=caller@example.iam.gserviceaccount.com"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --oidc-service-account-email=caller@example.iam.gserviceaccount.com"#,
};

pub fn check(context: &Context<'_>) -> Option<Finding> {
    check_request(context.job.request()?)
}

pub fn check_request(request: &Http) -> Option<Finding> {
    let (uri, token) = (request.uri.text()?, request.token.known()?);
    let host = super::host(uri)?;
    let (message, help) = match (token, host.to_ascii_lowercase().ends_with(".googleapis.com")) {
        _ if uri.starts_with("http://") => {
            ("the token would be sent unencrypted".into(), "use an `https://` address")
        }
        (Token::Oidc { .. }, true) => {
            (format!("{host} takes an OAuth token, not an OIDC one"), "use `--oauth-service-account-email`")
        }
        (Token::OAuth { .. }, false) => (
            format!("an OAuth token is for Google's APIs, and {host} is not one of them"),
            "use `--oidc-service-account-email`",
        ),
        _ => return None,
    };
    Some(RULE.finding(Field::Account, message).help(help))
}
