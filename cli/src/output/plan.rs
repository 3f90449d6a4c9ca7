//! The steps of `cronvoy apply`, before and after they are taken.

use chrono::{DateTime, Utc};
use cronvoy_core::builder::meaning_of_whole;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::rules::Context;
use cronvoy_core::schedule::{sentence, words};
use cronvoy_project::apply::{Plan, Step, Verb};
use cronvoy_project::deployed::Difference;

use super::terminal::{BOLD, DIM, GREEN, YELLOW, escaped};

const VERBS: [(Verb, &str, &str); 4] = [
    (Verb::Create, "create", "created"),
    (Verb::Update, "update", "updated"),
    (Verb::Pause, "pause", "paused"),
    (Verb::Resume, "resume", "resumed"),
];

pub fn name(step: &Step, secrets: &Secrets) -> String {
    escaped(&secrets.hide(step.job.name.shown().unwrap_or_default()))
}

pub fn verb(step: &Step) -> &'static str {
    VERBS[step.verb as usize].1
}

pub fn past(step: &Step) -> &'static str {
    VERBS[step.verb as usize].2
}

/// Such as `2 to create and 1 to pause`.
pub fn to_do(plan: &Plan) -> String {
    let counts = VERBS.map(|(verb, word, _)| (plan.steps().filter(|step| step.verb == verb).count(), word));
    words::join(
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} to {word}")),
        "and",
    )
}

pub fn render(plan: &Plan, secrets: &Secrets, now: DateTime<Utc>) -> String {
    let entry = |step: &Step| {
        let (job, style) = (&step.job, if step.verb == Verb::Create { GREEN } else { YELLOW });
        let place =
            [job.project.text(), job.location.text()].into_iter().flatten().collect::<Vec<_>>().join(", ");
        let context = Context::new(job, now);
        let when = match context.timing() {
            Some(timing) => format!("{} ({})", sentence::describe(timing.schedule), timing.zone.name()),
            None => "Only when started by hand".into(),
        };
        let details = match step.verb {
            Verb::Create => [when + if job.paused.is_on() { ", paused" } else { "" }]
                .into_iter()
                .chain(meaning_of_whole(job).map(|whole| secrets.hide(&whole)))
                .collect(),
            _ if step.is_left_over => vec!["left over: the schedule no longer needs this job".into()],
            _ => {
                let differences = step.changes.iter().map(|change| Difference::new(change, secrets));
                differences
                    .map(|each| format!("{}: {} now, {} after", each.label, each.deployed, each.wanted))
                    .collect()
            }
        };
        let details: String = details.iter().map(|line| format!("{:8}{}\n", "", escaped(line))).collect();
        format!(
            "{style}{:8}{style:#}{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}\n{details}",
            verb(step),
            name(step, secrets),
            escaped(&secrets.hide(&place))
        )
    };
    plan.steps().map(entry).collect()
}
