use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The job is too large",
    details: "A job holds at most 1 MB, of which about 1 KB is overhead, and its headers less than 80 KB.",
    bad: "cronvoy scheduler http sync … --message-body-from-file=two-megabytes.json",
    good: r#"cronvoy scheduler http sync … --message-body='{"input":"gs://bucket/two-megabytes.json"}'"#,
};

pub(crate) const LARGEST_BODY: usize = 1023 * 1024;
const LARGEST_HEADERS: usize = 80 * 1024;

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let headers: usize = context
        .job
        .headers
        .entries()
        .iter()
        .map(|header| header.key.len() + header.value.shown().len())
        .sum();
    if headers >= LARGEST_HEADERS {
        return Some(Rule::JobSize.finding(
            Field::Headers,
            format!("the headers take {}; they must stay under 80 KB", words::count(headers as u64, "byte")),
        ));
    }
    let size = Some(context.job.body.bytes()?.len() + headers).filter(|size| *size > LARGEST_BODY)?;
    let finding = Rule::JobSize.finding(
        Field::Body,
        format!("the job holds {}, and the limit is 1 MB", words::count(size as u64, "byte")),
    );
    Some(finding.help("store the data elsewhere, and send its address"))
}
