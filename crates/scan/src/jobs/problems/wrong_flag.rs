use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;

use crate::jobs::Problem;
use crate::text::Traced;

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
    let finding = Rule::WrongFlag
        .finding(Field::Target, format!("`{command}` has no flag `--{flag}`, so the command fails"));
    Some(Problem::new(finding.help(help), name.place()?))
}
