//! Rules about the source rather than the job, and a team's own policy.

pub(crate) mod bad_ignore;
pub(crate) mod bad_value;
pub(crate) mod broken_command;
pub mod dropped_flag;
pub(crate) mod limit;
pub(crate) mod misspelt_flag;
pub(crate) mod policy_interval;
pub(crate) mod policy_zone;
pub(crate) mod unescaped_percent;
pub mod unparsed_file;
pub(crate) mod unquoted_schedule;
pub(crate) mod wrong_flag;

use cronvoy_core::finding::RuleDoc;
use cronvoy_core::words;

static ALL: [&RuleDoc; 12] = [
    &unquoted_schedule::DOC,
    &broken_command::DOC,
    &misspelt_flag::DOC,
    &wrong_flag::DOC,
    &dropped_flag::DOC,
    &bad_value::DOC,
    &unescaped_percent::DOC,
    &unparsed_file::DOC,
    &limit::DOC,
    &bad_ignore::DOC,
    &policy_zone::DOC,
    &policy_interval::DOC,
];

pub fn all() -> impl Iterator<Item = &'static RuleDoc> {
    ALL.into_iter()
}

/// Every rule that `lint` runs: the core's, then these.
pub fn with_core() -> impl Iterator<Item = &'static RuleDoc> {
    cronvoy_core::rules::all().chain(all())
}

/// Says that there is no such rule, and names the closest.
pub fn check_id(id: &str) -> Result<(), String> {
    if with_core().any(|rule| rule.id == id) {
        return Ok(());
    }
    Err(match words::nearest(id, with_core().map(|rule| rule.id)) {
        Some(meant) => format!("there is no rule `{id}`; did you mean `{meant}`?"),
        None => format!("there is no rule `{id}`; `cronvoy rule` lists them"),
    })
}
