use cronvoy_core::finding::{RuleDoc, Severity};
use cronvoy_core::job::Field;

use crate::found::Problem;
use crate::traced::Traced;

pub static DOC: RuleDoc = RuleDoc {
    id: "wrong-flag",
    severity: Severity::Error,
    summary: "A flag belongs to another subcommand",
    details: "The client refuses the command. This often hides in a script that gives one list of flags to \
        both `create` and `update`: the first deploy works, and every later one fails.",
    bad: "gcloud scheduler jobs update http report --headers=Accept=text/csv",
    good: "gcloud scheduler jobs update http report --update-headers=Accept=text/csv",
};

/// `takes` says whether `command` has a flag.
pub fn problem(name: &Traced, command: &str, takes: impl Fn(&str) -> bool) -> Option<Problem> {
    let flag = name.as_str();
    let counterpart = match flag {
        "uri" => "relative-url".to_owned(),
        "relative-url" => "uri".to_owned(),
        _ => flag.strip_prefix("update-").map_or_else(|| format!("update-{flag}"), str::to_owned),
    };
    let help = match flag {
        _ if takes(&counterpart) => format!("here it is called `--{counterpart}`"),
        _ if command == "bq query" => "only `bq mk --transfer_config` can set it".to_owned(),
        "destination_table" | "append_table" | "replace" => "set it in `--params`".to_owned(),
        _ => "remove it".to_owned(),
    };
    let finding =
        DOC.finding(Field::Target, format!("`{command}` has no flag `--{flag}`, so the command fails"));
    Some(Problem::new(finding.help(help), name.place()?))
}
