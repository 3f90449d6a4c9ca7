use crate::job::Address;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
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

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let job = context.job;
    let address = Address::new(job.uri.shown()?);
    let field = [Field::OidcAccount, Field::OauthAccount]
        .into_iter()
        .find(|field| job.get(*field).given().is_some())?;
    let host = job.uri.given()?.piece(address.host);
    let finding = |message: String| Rule::AuthToken.finding(field, message);
    Some(match (address.scheme, field, host.literal()) {
        ("http", ..) => {
            finding("the token would be sent unencrypted".into()).help("use an `https://` address")
        }
        ("https", Field::OidcAccount, _) if address.is_google_api() => {
            finding(format!("{} takes an OAuth token, not an OIDC one", address.host))
                .remedy(Remedy::Give(&["oauth-service-account-email"]))
        }
        ("https", Field::OauthAccount, Some(host)) if !address.is_google_api() => {
            finding(format!("an OAuth token is for Google's APIs, and {host} is not one of them"))
                .remedy(Remedy::Give(&["oidc-service-account-email"]))
        }
        _ => return None,
    })
}
