use crate::job::{Value, google};
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The Pub/Sub message is empty, or its topic is in another project",
    details: "A message needs a body or at least one attribute, and the topic must be in the same project as the \
        job.",
    bad: r#"gcloud scheduler jobs create pubsub sync --location=us-central1 --schedule='0 9 * * *' \
  --topic=ticks --message-body=''"#,
    good: r#"gcloud scheduler jobs create pubsub sync --location=us-central1 --schedule='0 9 * * *' \
  --topic=ticks --message-body=tick"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let job = Some(context.job).filter(|job| job.target == Target::PubSub)?;
    let has_no_body = job.body.is_absent() || job.body.bytes() == Some(&[]);
    if has_no_body && job.attributes != Value::Unresolved && job.attributes.entries().is_empty() {
        let finding =
            Rule::PubsubMessage.finding(Field::Body, "a Pub/Sub message needs a body or an attribute");
        return Some(finding.help("any body will do, such as `tick`"));
    }
    let topic_project = google::split_topic(job.topic.text()?).0?;
    let project = job
        .project
        .text()
        .filter(|project| google::is_same_project(project, topic_project) == Some(false))?;
    Some(Rule::PubsubMessage.finding(
        Field::Topic,
        format!("the topic is in `{topic_project}`, and must be in the job's project, `{project}`"),
    ))
}
