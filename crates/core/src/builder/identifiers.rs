//! Projects, accounts, topics and the like that cannot exist. Only their characters are judged, not their length.

use super::refusal::{Refusal, ask_for, refuse};
use crate::job::{Field, Job, Part, Text, google};
use crate::rules::{Finding, Rule};

/// What a choice puts where only the user knows the value.
pub const PLACEHOLDERS: [&str; 2] = ["PROJECT", "SERVICE_ACCOUNT"];

/// What a kind of name is made of.
struct Shape {
    noun: &'static str,
    example: &'static str,
    takes: fn(char) -> bool,
    /// Of a name with no variables in it.
    is_whole: fn(&str) -> bool,
}

const PROJECT: Shape = Shape {
    noun: "a project's id",
    example: "my-project",
    takes: |c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.:".contains(c),
    // A dot belongs only to the domain of `example.com:my-project`.
    is_whole: |id| {
        id.rsplit(':')
            .next()
            .is_some_and(|own| !own.is_empty() && !own.contains('.') && own.trim_matches('-') == own)
    },
};
const LOCATION: Shape = Shape {
    noun: "a location",
    example: "europe-west1",
    takes: |c| c.is_ascii_alphanumeric() || c == '-',
    is_whole: |_| true,
};
const ACCOUNT: Shape = Shape {
    noun: "a service account's address",
    example: "scheduler@my-project.iam.gserviceaccount.com",
    takes: |c| c.is_ascii_alphanumeric() || "-_.@".contains(c),
    is_whole: |address| address.split('@').map(str::is_empty).eq([false, false]),
};
const TOPIC: Shape = Shape {
    noun: "a topic",
    example: "ticks",
    takes: |c| c.is_ascii_alphanumeric() || "-_.~+%/:".contains(c),
    is_whole: |topic| {
        let id = google::split_topic(topic).1;
        id.starts_with(char::is_alphabetic) && !id.starts_with("goog") && !id.contains(['/', ':'])
    },
};
const DATASET: Shape = Shape {
    noun: "a dataset's name",
    example: "sales",
    takes: |c| c.is_ascii_alphanumeric() || c == '_',
    is_whole: |name| !name.is_empty(),
};

/// Refuses the first malformed name, and warns of each placeholder.
pub(super) fn check(job: &Job) -> Result<Vec<Finding>, Refusal> {
    use Field::*;
    let names = [
        (Project, job.project.clone(), PROJECT),
        (Location, job.location.clone(), LOCATION),
        (OidcAccount, job.oidc_account.clone(), ACCOUNT),
        (OauthAccount, job.oauth_account.clone(), ACCOUNT),
        (Account, job.account.clone(), ACCOUNT),
        (Topic, job.topic.clone(), TOPIC),
        (NotificationTopic, job.notification_topic.clone(), TOPIC),
        (Dataset, job.dataset.clone(), DATASET),
        (Params, job.params.get("source_project_id"), PROJECT),
        (Params, job.params.get("source_dataset_id"), DATASET),
    ];
    let mut findings = Vec::new();
    for (field, name, shape) in &names {
        match name.given() {
            Some(name) if PLACEHOLDERS.contains(&name.shown()) => findings.push(
                Rule::InexactCommand
                    .finding(*field, format!("`{name}` is a placeholder"))
                    .help(format!("give {}", shape.noun)),
            ),
            Some(name) => check_name(*field, name, shape)?,
            None => {}
        }
    }
    // An address may hold a secret, so it is not quoted.
    match [(Uri, &job.uri), (Audience, &job.audience)]
        .into_iter()
        .find(|(_, uri)| uri.shown().is_some_and(|uri| uri.contains(char::is_whitespace)))
    {
        Some((field, _)) => refuse(field, "an address cannot hold a space", "write it as `%20`"),
        None => Ok(findings),
    }
}

fn check_name(field: Field, name: &Text, shape: &Shape) -> Result<(), Refusal> {
    let literals =
        name.parts().filter_map(|part| if let Part::Literal(text) = part { Some(text) } else { None });
    let wrong = literals.flat_map(str::chars).find(|c| !(shape.takes)(*c));
    let message = format!("`{name}` is not {}", shape.noun);
    let help = format!("write one such as `{}`", shape.example);
    match wrong {
        Some('$') if !matches!(field, Field::Dataset) => {
            ask_for(&["vars"], field, message + ": it holds `$`")
        }
        Some(wrong) => refuse(field, format!("{message}: it holds `{}`", wrong.escape_debug()), help),
        None if name.literal().is_some_and(|name| !(shape.is_whole)(name)) => refuse(field, message, help),
        None => Ok(()),
    }
}
