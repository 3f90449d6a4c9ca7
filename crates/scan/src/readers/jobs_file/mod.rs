//! A jobs file: `*.cronvoy.toml`. A table's path is a builder's command line, and its keys are that builder's flags.

mod schema;
mod table;
mod variables;

use std::sync::Arc;

use chrono::{DateTime, Utc};
use cronvoy_core::builder::Builder;
use cronvoy_core::builder::jobs_file::{PAUSED, builders, keys};
use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;
use cronvoy_core::schedule::words;
pub use schema::schema;
use table::Reader;
use variables::Variables;

use super::terraform::Files;
use crate::jobs::{Environment, Problem, Scan};
use crate::languages::toml;
use crate::text::limits::{Budget, JOB_WEIGHT};
use crate::text::{Source, Traced, Tree};

/// What the user has said about the variables.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Without one, each environment is read in turn.
    pub environment: Option<String>,
    /// These win over the environment's.
    pub variables: Vec<(String, String)>,
}

pub(super) fn read(
    source: &Arc<Source>,
    choice: &Choice,
    files: Option<&dyn Files>,
    budget: &Budget,
    now: DateTime<Utc>,
    scan: &mut Scan,
) {
    let root = match toml::parse(source) {
        Ok(root) => root,
        Err((place, cause)) => {
            scan.skip(source, "it is not valid TOML");
            let finding = Rule::JobsFile.finding(Field::Target, format!("this is not valid TOML: {cause}"));
            return scan.problems.push(Problem::new(finding, place));
        }
    };
    let tables = job_tables(&root, scan);
    let every_key: Vec<&str> = builders().flat_map(keys).map(|flag| flag.name).chain([PAUSED]).collect();
    for (key, _) in root.get("defaults").entries() {
        if key.as_str() != PAUSED && builders().all(|kind| table::flag_of(kind, key).is_none()) {
            report_unknown(scan, key, "no job takes the key", &every_key);
        }
    }
    for environment in environments(source, &root, choice, scan) {
        let own = environment.map_or(&Tree::Null, |name| root.get("env").get(name));
        let variables =
            Variables { given: &choice.variables, own, environment: environment.map(Traced::as_str), budget };
        let reader = Reader { defaults: root.get("defaults"), variables, files, now };
        let first = scan.jobs.len();
        for (kind, name, table) in tables.iter().take_while(|_| budget.spend(JOB_WEIGHT)) {
            reader.read(*kind, name, table, scan);
        }
        let label = environment.map(|name| Environment::Named(name.as_str().into()));
        scan.jobs[first..].iter_mut().for_each(|placed| placed.environments.extend(label.clone()));
    }
}

fn report(scan: &mut Scan, at: &Traced, message: String, help: Option<String>) {
    let mut finding = Rule::JobsFile.finding(Field::Target, message);
    finding.help = help;
    scan.problems.extend(at.place().map(|place| Problem::new(finding, place)));
}

fn report_unknown(scan: &mut Scan, key: &Traced, lead: &str, known: &[&str]) {
    let help = match words::nearest(&key.to_lowercase(), known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if known.len() > 8 => "the keys are the flags that the builder's `--help` lists".into(),
        None => format!("expected {}", words::join(known.iter().map(words::quoted), "or")),
    };
    report(scan, key, format!("{lead} {}", words::quoted(key.as_str())), Some(help));
}

/// The entries of a table that are tables themselves. Any other is reported.
fn subtables<'a>(table: &'a Tree, example: &str, scan: &mut Scan) -> Vec<&'a (Traced, Tree)> {
    let (tables, others): (Vec<_>, Vec<_>) =
        table.entries().iter().partition(|(_, value)| matches!(value, Tree::Map(_)));
    for (key, _) in others {
        let message = format!("{} stands where only a table can", words::quoted(key.as_str()));
        report(scan, key, message, Some(format!("put it under a heading such as `[{example}]`")));
    }
    tables
}

/// Each job's builder, name and table.
fn job_tables<'a>(root: &'a Tree, scan: &mut Scan) -> Vec<(Builder, &'a Traced, &'a Tree)> {
    let mut tables = Vec::new();
    for (group, members) in subtables(root, "defaults", scan) {
        let word = |kind: Builder| kind.subcommand().strip_prefix(group.as_str())?.strip_prefix(' ');
        let known: Vec<&str> = builders().filter_map(word).collect();
        match group.as_str() {
            "defaults" | "env" => continue,
            _ if known.is_empty() => {
                report_unknown(scan, group, "there is no table", &["defaults", "env", "scheduler", "bq"]);
                continue;
            }
            _ => {}
        }
        for (member, jobs) in subtables(members, &format!("{}.{}.NAME", group.as_str(), known[0]), scan) {
            let Some(kind) = builders().find(|kind| word(*kind) == Some(member)) else {
                report_unknown(scan, member, &format!("`{}` has no kind of job", group.as_str()), &known);
                continue;
            };
            let example = format!("{}.{}.NAME", group.as_str(), member.as_str());
            tables
                .extend(subtables(jobs, &example, scan).into_iter().map(|(name, table)| (kind, name, table)));
        }
    }
    tables
}

/// The names of those to read. A file that has none is read once.
fn environments<'a>(
    source: &Source,
    root: &'a Tree,
    choice: &Choice,
    scan: &mut Scan,
) -> Vec<Option<&'a Traced>> {
    let names: Vec<&Traced> =
        subtables(root.get("env"), "env.prod", scan).into_iter().map(|(name, _)| name).collect();
    match &choice.environment {
        _ if names.is_empty() => vec![None],
        None => names.into_iter().map(Some).collect(),
        Some(chosen) => {
            let found = names.iter().copied().find(|name| name.as_str() == chosen);
            if found.is_none() {
                let (chosen, all) =
                    (words::quoted(chosen), names.iter().map(|name| words::quoted(name.as_str())));
                scan.skip(source, format!("it has no environment {chosen}"));
                report(
                    scan,
                    names[0],
                    format!("there is no environment {chosen}"),
                    Some(format!("choose {}", words::join(all, "or"))),
                );
            }
            found.into_iter().map(Some).collect()
        }
    }
}
