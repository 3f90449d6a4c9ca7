use crate::job::Address;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The target's address is not one that Cloud Scheduler takes",
    details: "An HTTP target starts with `http://` or `https://`. An App Engine target is a path that starts \
        with `/` and has no spaces. Either has at most 2083 characters.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=example.com/sync"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync"#,
};

const LONGEST: usize = 2083;

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let uri = context.job.uri.text()?;
    let Address { scheme, host, .. } = Address::new(uri);
    match context.job.target {
        Target::AppEngine if !uri.is_empty() && (!uri.starts_with('/') || uri.contains(' ')) => {
            Some(Rule::TargetUri.finding(Field::Uri, "an App Engine path starts with `/` and has no spaces"))
        }
        Target::Http if !matches!(scheme, "http" | "https") || host.is_empty() => Some(
            Rule::TargetUri
                .finding(Field::Uri, "the address must start with `https://` or `http://`, and name a host"),
        ),
        _ => check_length(uri),
    }
}

fn check_length(uri: &str) -> Option<Finding> {
    // Each byte that has to be encoded becomes three characters.
    let length: usize = uri.bytes().map(|byte| if byte.is_ascii_graphic() { 1 } else { 3 }).sum();
    (length > LONGEST).then(|| {
        Rule::TargetUri.finding(
            Field::Uri,
            format!("the address has {length} characters once encoded; the limit is {LONGEST}"),
        )
    })
}
