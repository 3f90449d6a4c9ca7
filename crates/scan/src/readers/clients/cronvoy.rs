//! `cronvoy scheduler` and `cronvoy bq`, read as the jobs that their commands create.

use std::sync::LazyLock;

use cronvoy_core::builder::flags::{Flag, Input};
use cronvoy_core::builder::{Builder, Form, build};
use cronvoy_core::job::{Field, Job, Text, Value};

use super::flags::{Flags, Table};
use super::{Argument, Invocation, flags};
use crate::jobs::Scan;
use crate::jobs::partial::text_of;
use crate::readers::built;
use crate::readers::end_state::Effect;

static GLOBAL: LazyLock<Flags> =
    LazyLock::new(|| Flags::default().with_values("now").with_switches("help h quiet q run yes y"));

/// A flag's names, each also with underscores as bq has them.
fn spellings(flag: &Flag) -> impl Iterator<Item = String> {
    [&flag.name].into_iter().chain(flag.aliases).flat_map(|name| [(*name).to_owned(), name.replace('-', "_")])
}

pub fn read(arguments: &[Argument], invocation: &Invocation, scan: &mut Scan) -> Option<Effect> {
    let [group, builder] = flags::subcommand(arguments, &GLOBAL, 2)[..] else { return None };
    let kind =
        Builder::ALL.into_iter().find(|kind| kind.subcommand().split(' ').eq([group.as_str(), builder]))?;
    let own = kind.flags().fold(GLOBAL.clone(), |all, flag| {
        let takes_value = flag.input != Input::Switch && flag.name != "approximate";
        spellings(flag).fold(
            all,
            |all, name| if takes_value { all.with_values(&name) } else { all.with_switches(&name) },
        )
    });
    let table =
        Table { command: &format!("cronvoy {}", kind.subcommand()), own: &own, all: &own, negation: "--" };
    let parsed = flags::parse(arguments, &table, invocation);
    let mut positionals = parsed.positionals_after(group).skip(1);
    if parsed.has("help") || parsed.has("h") {
        return None;
    }
    let name = positionals.next()?;
    let is_open = parsed.open || positionals.any(|word| !word.is_known());

    let mut form = Form::new(kind, text_of(Field::Name, name));
    let mut written = vec![(Field::Name, name.clone())];
    for (name, value) in &parsed.flags {
        let Some(flag) = kind.flags().find(|flag| spellings(flag).any(|spelling| spelling == name.as_str()))
        else {
            continue;
        };
        let is_bare = flag.input == Input::Switch || flag.name == "approximate" && value.as_str() == "true";
        let text = text_of(flag.field, value);
        let text =
            if matches!(flag.input, Input::Choice(_)) { text.map_literals(str::to_lowercase) } else { text };
        form.values.push((flag.name, if is_bare { Text::default() } else { text }));
        written.extend((!is_bare).then(|| (flag.field, value.clone())));
    }
    if kind.flag("sql").is_some() && !form.has("sql") && !form.has("sql-file") {
        form = form.with("sql-file", "-");
    }

    let mut made = build(&form, invocation.now);
    // Flags that cannot be seen may be what it lacks, and may set anything.
    if is_open {
        made.findings.clear();
        made.jobs.iter_mut().chain([&mut made.asked]).for_each(leave_open);
    }
    built::add(made, &written, &invocation.place, scan, |partial| {
        if partial.job.project.is_absent() {
            partial.read(Field::Project, invocation.project);
        }
        parsed.report(partial);
    });
    Some(if parsed.has("run") || parsed.has("upsert") { Effect::Defines } else { Effect::Creates })
}

fn leave_open(job: &mut Job) {
    for row in
        job.target.rows().filter(|row| !row.spelling(job.target).terraform.is_empty()).collect::<Vec<_>>()
    {
        if job.get(row.field).is_absent() || row.field == Field::Schedule {
            job.set(row.field, Value::Unresolved);
        }
    }
}
