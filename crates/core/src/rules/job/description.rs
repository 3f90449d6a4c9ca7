use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The description is too long or has several lines",
    details: "The docs allow 500 characters, but the server takes at most 499, on one line.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --description='Copies orders.
Owned by sales.'"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --description='Copies orders. Owned by sales.'"#,
};

const LONGEST: usize = 499;

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    if !matches!(context.service, Service::Scheduler | Service::AppEngine) {
        return None;
    }
    let text = context.job.description.text()?;
    let length = text.chars().count();
    let message = if length > LONGEST {
        format!("the description has {length} characters, and {} takes at most {LONGEST}", context.service)
    } else if text.contains('\n') && context.service == Service::Scheduler {
        "the description has a line break, and Cloud Scheduler refuses more than one line".into()
    } else {
        return None;
    };
    Some(Rule::Description.finding(Field::Description, message))
}
