//! One job's table, with the defaults, as a builder's form.

use chrono::{DateTime, Utc};
use cronvoy_core::builder::flags::{Flag, Input, Prominence};
use cronvoy_core::builder::jobs_file::{PAUSED, expands, keys};
use cronvoy_core::builder::{Builder, Built, Form, build, list_items};
use cronvoy_core::job::{Field, Text, Value};
use cronvoy_core::rules::{Remedy, Rule};
use cronvoy_core::schedule::words;

use super::variables::Variables;
use super::{Files, report, report_unknown};
use crate::jobs::Scan;
use crate::jobs::partial::PartialJob;
use crate::readers::built;
use crate::text::{Traced, Tree};

pub(super) struct Reader<'a> {
    pub defaults: &'a Tree,
    pub variables: Variables<'a>,
    pub files: Option<&'a dyn Files>,
    pub now: DateTime<Utc>,
}

/// As on the command line, a key may be an alias, and may have underscores.
pub(super) fn flag_of(kind: Builder, key: &str) -> Option<&'static Flag> {
    let key = key.replace('_', "-");
    keys(kind).find(|flag| flag.name == key || flag.aliases.contains(&key.as_str()))
}

fn switch(value: &Tree) -> Option<bool> {
    if let Tree::Atom(word) = value { word.parse().ok() } else { None }
}

impl Reader<'_> {
    pub(super) fn read(&self, kind: Builder, key: &Traced, table: &Tree, scan: &mut Scan) {
        let Some(place) = key.place() else { return };
        let name = self.variables.expand(key, scan);
        let mut form = Form::new(kind, name.to_text());
        let (mut written, mut pairs) = (vec![(Field::Name, name)], Vec::new());
        for (flag, key, value) in self.settings(kind, table, scan) {
            let texts = self.texts(flag, key, value, scan);
            written.push((
                flag.field,
                texts.first().filter(|_| flag.input != Input::Repeated).unwrap_or(key).clone(),
            ));
            for text in texts {
                if flag.input == Input::File {
                    form.file = self.contents(&text, scan).map(Into::into);
                }
                // No value holds a NUL, so as the separator it keeps a pair whole.
                let pattern = if flag.input == Input::Repeated { "^\0^{}" } else { "{}" };
                form.values.push((flag.name, Text::format(pattern, &[&text.to_text()])));
                pairs.extend((flag.input == Input::Repeated).then_some((flag.field, text)));
            }
        }
        let owner = if table.has(PAUSED) { table } else { self.defaults };
        let paused = switch(owner.get(PAUSED));
        if let (Some(key), None) = (owner.key(PAUSED), paused) {
            report(scan, key, format!("`{PAUSED}` is `true` or `false`"), None);
        }

        let mut made = build(&form, self.now);
        reword(&mut made, &form);
        if made.asked.name.is_absent() {
            made.asked.name = Value::Given(form.name.clone());
            made.asked.schedule = form.raw("schedule").map(Text::from).into();
        }
        built::add(made, &written, &place, scan, |partial| {
            partial.job.paused = paused.into();
            withhold(partial, &written, &pairs);
        });
    }

    /// The table's own keys, and the defaults that its builder takes.
    fn settings<'a>(
        &'a self,
        kind: Builder,
        table: &'a Tree,
        scan: &mut Scan,
    ) -> Vec<(&'static Flag, &'a Traced, &'a Tree)> {
        let mut settings: Vec<(&Flag, _, _)> = Vec::new();
        for (key, value) in table.entries().iter().filter(|(key, _)| key.as_str() != PAUSED) {
            match flag_of(kind, key) {
                Some(flag) if settings.iter().any(|(other, ..)| other.name == flag.name) => {
                    report(scan, key, format!("this sets `{}` a second time", flag.name), None)
                }
                Some(flag) => settings.push((flag, key, value)),
                None => {
                    let known = keys(kind)
                        .flat_map(|flag| flag.aliases.iter().copied().chain([flag.name]))
                        .chain([PAUSED]);
                    report_unknown(
                        scan,
                        key,
                        &format!("`{}` has no key", kind.subcommand()),
                        &known.collect::<Vec<_>>(),
                    );
                }
            }
        }
        for (key, value) in self.defaults.entries() {
            let is_open = |flag: &&Flag| {
                flag.prominence != Prominence::Hidden
                    && settings.iter().all(|(own, ..)| own.name != flag.name)
            };
            settings.extend(flag_of(kind, key).filter(is_open).map(|flag| (flag, key, value)));
        }
        settings
    }

    /// The values that the command line would give the flag. `false` gives none.
    fn texts(&self, flag: &Flag, key: &Traced, value: &Tree, scan: &mut Scan) -> Vec<Traced> {
        let pair = |(name, value): &(Traced, Tree)| Some(Traced::join([name, value.text()?], "="));
        let items =
            |list: &Traced| list_items(list).into_iter().map(|item| list.part(item)).collect::<Vec<_>>();
        let texts = match (flag.input, value, switch(value)) {
            (_, _, Some(false)) => Some(Vec::new()),
            (Input::Switch, _, Some(true)) => Some(vec![key.becomes("")]),
            (Input::Choice(sides), _, Some(true)) if flag.name == "approximate" => {
                Some(vec![key.becomes(sides[0])])
            }
            (Input::Switch, ..) | (_, _, Some(true)) => None,
            (Input::Repeated, Tree::Map(map), _) => map.entries().iter().map(pair).collect(),
            (Input::Repeated, Tree::List(list), _) => list.iter().map(|item| item.text().cloned()).collect(),
            (Input::Repeated, ..) => value.text().map(items),
            (Input::Choice(_), ..) => value.text().map(|word| vec![word.becomes(word.to_lowercase())]),
            _ => value.text().map(|text| vec![text.clone()]),
        };
        if texts.is_none() {
            let expected = match flag.input {
                Input::Switch => "`true` or `false`".into(),
                Input::Choice(choices) => {
                    words::join(choices.iter().map(|word| format!("`\"{word}\"`")), "or")
                }
                Input::Repeated => "a table of names and strings".into(),
                _ => format!("a string, such as `'{}'`", flag.example),
            };
            report(scan, key, format!("`{}` takes {expected}", key.as_str()), None);
        }
        let expand = |text: Traced| if expands(flag) { self.variables.expand(&text, scan) } else { text };
        texts.into_iter().flatten().map(expand).collect()
    }

    fn contents(&self, path: &Traced, scan: &mut Scan) -> Option<Vec<u8>> {
        let place = path.place()?;
        let read = self.files?.bytes(&place.path().parent()?.join(path.as_str()));
        read.inspect_err(|cause| {
            report(scan, path, format!("cannot read {}: {cause}", words::quoted(path.as_str())), None)
        })
        .ok()
        .filter(|bytes| self.variables.budget.spend(bytes.len()))
    }
}

/// The job may have been refused before it had these values, so they are noted here.
fn withhold(partial: &mut PartialJob, written: &[(Field, Traced)], pairs: &[(Field, Traced)]) {
    for (field, address) in written.iter().filter(|(field, _)| matches!(field, Field::Uri | Field::Audience))
    {
        partial.withhold(*field, None, address, true);
    }
    for (field, pair) in pairs {
        let (name, value) = pair.split_once(['=', ':']).unwrap_or(("", pair));
        partial.withhold(*field, Some(name), &pair.part(value), true);
    }
}

/// A builder names flags, and the file has keys.
fn reword(made: &mut Built, form: &Form) {
    let as_key = |name: &str, value: &str| {
        if value.is_empty() { format!("`{name} = true`") } else { format!("`{name} = \"{value}\"`") }
    };
    let one_step = made
        .choices
        .iter()
        .filter(|choice| choice.form.kind == form.kind && !choice.form.has("as") && !choice.form.has("vars"));
    let ways = one_step.filter_map(|choice| {
        let added: Vec<_> =
            choice.form.values.iter().filter(|setting| !form.values.contains(setting)).collect();
        let keys = words::join(added.iter().map(|(name, value)| as_key(name, value.shown())), "and");
        added.iter().all(|(name, _)| *name != "sql").then(|| format!("set {keys}: {}", choice.description))
    });
    let mut ways = Some(ways.collect::<Vec<_>>().join("\nor ")).filter(|ways| !ways.is_empty());
    for finding in &mut made.findings {
        finding.help = match finding.remedy {
            _ if finding.is_error() && finding.fix.is_none() && ways.is_some() => ways.take(),
            Some(Remedy::Give(["vars"])) => Some("a variable is written `${NAME}`".into()),
            Some(Remedy::Give(flags)) => {
                Some(format!("set {}", words::join(flags.iter().map(words::quoted), "or")))
            }
            Some(Remedy::Terraform) => Some("only Terraform can create such a job".into()),
            _ if finding.rule == Rule::InexactCommand && finding.help.is_none() && made.guard.is_some() => {
                made.guard.take().map(|guard| format!("the guard is:\n{guard}"))
            }
            _ => finding.help.take(),
        };
    }
}
