//! The keys of a jobs file, which are the builders' flags, and a form as one of its tables.

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::flags::{Flag, Input};
use super::{Builder, Form};
use crate::job::formats::Unwritable;
use crate::job::{Field, Part, Text, Type};

/// The one key that is no flag.
pub const PAUSED: &str = "paused";

/// The builders that a jobs file has tables for.
pub fn builders() -> impl Iterator<Item = Builder> {
    Builder::ALL.into_iter().filter(|kind| *kind != Builder::Task)
}

/// The flags that are keys of a builder's tables.
pub fn keys(kind: Builder) -> impl Iterator<Item = &'static Flag> {
    kind.settings().filter(|flag| flag.name != "vars")
}

/// Whether `${NAME}` in a key's value is a variable.
pub fn expands(flag: &Flag) -> bool {
    flag.takes_variables || flag.name == "schedule"
}

/// The table that asks for the same as the form.
pub fn table(form: &Form, is_paused: bool) -> Result<String, Unwritable> {
    let name = written(&form.job_name(), Field::Name, true)?;
    let mut lines =
        vec![format!("[{}.{}]", form.kind.subcommand().replace(' ', "."), name.as_str().to_toml_key())];
    for flag in keys(form.kind).filter(|flag| form.has(flag.name)) {
        let string = |text: &Text| Ok(toml_string(&written(text, flag.field, expands(flag))?));
        let typed = form.value(flag.name).cloned().unwrap_or_default();
        let value = match flag.input {
            Input::Switch => "true".into(),
            Input::Repeated => {
                let pairs =
                    form.pairs(flag.name).map_err(|refusal| Unwritable::new(flag.field, refusal.message))?;
                let pairs = pairs.entries().iter().map(|pair| {
                    Ok(format!("{} = {}", pair.key.as_str().to_toml_key(), string(&pair.value)?))
                });
                format!("{{ {} }}", pairs.collect::<Result<Vec<_>, Unwritable>>()?.join(", "))
            }
            Input::Line => match typed.shown().trim().parse::<i64>() {
                Ok(count) if flag.field.row().holds == Type::Count => count.to_string(),
                _ => string(form.line(flag.name).given().unwrap_or(&typed))?,
            },
            _ => string(&typed)?,
        };
        lines.push(format!("{} = {value}", flag.name));
    }
    lines.extend(is_paused.then(|| format!("{PAUSED} = true")));
    Ok(lines.join("\n"))
}

/// A file's line ends may be converted, so text with a carriage return stays on one line.
fn toml_string(text: &str) -> String {
    let styles = TomlStringBuilder::new(text);
    if text.contains('\r') { styles.as_basic() } else { styles.as_default() }.to_toml_value()
}

fn written(text: &Text, field: Field, expands: bool) -> Result<String, Unwritable> {
    let part = |part| match part {
        Part::Literal(literal) if expands => Ok(literal.replace("${", "$${")),
        Part::Literal(literal) => Ok(literal.to_owned()),
        Part::Variable(name) if expands => Ok(format!("${{{name}}}")),
        _ => Err(Unwritable::new(field, format!("a jobs file has no variables in its {}", field.label()))),
    };
    text.parts().map(part).collect()
}
