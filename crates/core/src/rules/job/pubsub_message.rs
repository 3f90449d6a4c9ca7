use crate::job::Target;
use crate::rules::prelude::*;

pub static RULE: RuleDoc = RuleDoc {
    id: "pubsub-message",
    severity: Severity::Error,
    summary: "The Pub/Sub message is empty, or its topic is in another project",
    details: "A message needs a body or at least one attribute, and the topic must be in the same project as the \
        job.",
    bad: r#"gcloud scheduler jobs create pubsub sync --location=us-central1 --schedule='0 9 * * *' \
  --topic=ticks --message-body=''"#,
    good: r#"gcloud scheduler jobs create pubsub sync --location=us-central1 --schedule='0 9 * * *' \
  --topic=ticks --message-body=tick"#,
};

pub fn check(context: &Context<'_>) -> Option<Finding> {
    let Target::PubSub(message) = &context.job.target else {
        return None;
    };
    let has_no_body = message.body.is_absent() || message.body.known().is_some_and(Vec::is_empty);
    if has_no_body && !message.attributes.is_unresolved() && message.attributes.entries().is_empty() {
        let finding = RULE.finding(Field::Body, "a Pub/Sub message needs a body or an attribute");
        return Some(finding.help("any body will do, such as `--message-body=tick`"));
    }
    let topic_project = message.topic.text()?.strip_prefix("projects/")?.split('/').next()?;
    let project =
        context.job.project.text().filter(|project| super::are_different_projects(project, topic_project))?;
    Some(RULE.finding(
        Field::Topic,
        format!("the topic is in `{topic_project}`, and must be in the job's project, `{project}`"),
    ))
}
