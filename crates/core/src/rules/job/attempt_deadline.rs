use std::time::Duration;

use crate::job::retry::SHORTEST_DEADLINE;
use crate::rules::prelude::*;
use crate::schedule::duration::compact;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The attempt deadline is out of range",
    details: "An HTTP job's deadline is 15 seconds to 30 minutes, and an App Engine job's up to 24 hours and 15 \
        seconds. A Pub/Sub job ignores it, and Terraform then shows a change on every plan, which is a \
        warning.",
    bad: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --attempt-deadline=1h"#,
    good: r#"gcloud scheduler jobs create http sync --location=us-central1 --schedule='0 9 * * *' \
  --uri=https://example.com/sync --attempt-deadline=30m"#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    if context.service != Service::Scheduler {
        return None;
    }
    let deadline = *context.job.deadline.given()?;
    let longest = Duration::from_secs(match context.job.target {
        Target::Http => 30 * 60,
        // Zero asks for the default.
        Target::AppEngine if !deadline.is_zero() => 24 * 3600 + 15,
        Target::PubSub if !deadline.is_zero() => {
            let finding = Rule::AttemptDeadline
                .finding(Field::Deadline, "a Pub/Sub job ignores the attempt deadline")
                .severity(Severity::Warning);
            return Some(finding.help("remove it; Terraform shows it as a change on every plan"));
        }
        _ => return None,
    });
    (!(SHORTEST_DEADLINE..=longest).contains(&deadline)).then(|| {
        let range = format!("{} to {}", compact(SHORTEST_DEADLINE), compact(longest));
        Rule::AttemptDeadline.finding(
            Field::Deadline,
            format!("the attempt deadline is {}, and this kind of job takes {range}", compact(deadline)),
        )
    })
}
