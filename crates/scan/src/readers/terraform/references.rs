//! What a job can know of the topics, accounts, datasets and Cloud Run jobs that its module creates.

use cronvoy_core::schedule::duration;

use crate::jobs::problems::callee::{Callee, Kind};
use crate::languages::hcl::NAMED_RESOURCES;
use crate::text::{Place, Traced, Tree};

/// The arguments that make up such a resource's name.
pub const NAMING_ARGUMENTS: [&str; 5] = ["name", "account_id", "dataset_id", "project", "location"];

/// For each of [`NAMED_RESOURCES`], what the provider makes of its arguments. A word in capitals is one of them.
const COMPUTED: [&[(&str, &str)]; NAMED_RESOURCES.len()] = [
    &[
        ("email", "ACCOUNT_ID|@|PROJECT|.iam.gserviceaccount.com"),
        ("name", "projects/|PROJECT|/serviceAccounts/|ACCOUNT_ID|@|PROJECT|.iam.gserviceaccount.com"),
        ("id", "projects/|PROJECT|/serviceAccounts/|ACCOUNT_ID|@|PROJECT|.iam.gserviceaccount.com"),
    ],
    &[("id", "projects/|PROJECT|/topics/|NAME")],
    &[("id", "projects/|PROJECT|/datasets/|DATASET_ID")],
    &[("id", "projects/|PROJECT|/locations/|LOCATION|/jobs/|NAME")],
];

/// A resource's attributes, from its naming arguments. Any other attribute is not known.
pub fn attributes(kind: &str, mut arguments: Vec<(Traced, Tree)>, place: &Place) -> Tree {
    arguments.retain(|(_, value)| !value.is_null());
    let given = Tree::map(arguments.clone(), true);
    let written = |text: &str| Traced::derived(text, Some(place.clone()));
    let part = |word: &str| match word.starts_with(char::is_uppercase) {
        // A project within a domain, and a name that is a whole path, follow other rules.
        true => given.get(&word.to_lowercase()).text().filter(|text| !text.contains([':', '/'])).cloned(),
        false => Some(written(word)),
    };
    let position = NAMED_RESOURCES.iter().position(|known| *known == kind);
    for (name, pattern) in position.map_or(&[][..], |position| COMPUTED[position]) {
        let parts: Vec<Traced> = pattern
            .split('|')
            .map(|word| part(word).unwrap_or_else(|| Traced::hole(Some(place.clone()))))
            .collect();
        arguments.push((written(name), Traced::join(&parts, "").into()));
    }
    Tree::map(arguments, true)
}

/// From the arguments of a `google_cloud_run_v2_job`.
pub fn run_job(arguments: &Tree) -> Option<Callee> {
    let timeout =
        arguments.at("template.template.timeout").known().and_then(|text| duration::parse(text).ok());
    Some(Callee { name: arguments.get("name").text()?.to_text(), kind: Kind::RunJob(timeout) })
}
