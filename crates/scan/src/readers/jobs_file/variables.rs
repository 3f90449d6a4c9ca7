//! `${NAME}` in a jobs file.

use std::sync::LazyLock;

use regex::Regex;

use super::report;
use crate::jobs::Scan;
use crate::text::limits::Budget;
use crate::text::{Traced, Tree};

static USE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\$\{|\$\{([^{}]*)\}|\$(\w+)").expect("the pattern is valid"));

pub(super) struct Variables<'a> {
    /// On the command line.
    pub given: &'a [(String, String)],
    /// The environment's table.
    pub own: &'a Tree,
    pub environment: Option<&'a str>,
    pub budget: &'a Budget,
}

impl Variables<'_> {
    /// A variable that is not set is reported, and leaves a hole.
    pub(super) fn expand(&self, text: &Traced, scan: &mut Scan) -> Traced {
        if !text.contains('$') {
            return text.clone();
        }
        text.substitute(&USE, |found| {
            let written = text.slice(found.get_match().range());
            if let Some(bare) = found.get(2).map(|name| name.as_str()) {
                if self.own.has(bare) || self.given.iter().any(|(name, _)| name == bare) {
                    report(
                        scan,
                        &written,
                        format!("`${bare}` would not be filled in"),
                        Some(format!("write `${{{bare}}}`")),
                    );
                }
                return Some(written);
            }
            let Some(name) = found.get(1).map(|name| name.as_str().trim()) else {
                return Some(written.becomes("${"));
            };
            let given =
                self.given.iter().rfind(|(other, _)| other == name).map(|(_, value)| written.becomes(value));
            let value = given.or_else(|| Some(self.own.get(name).text()?.clone().through(&written.place()?)));
            if value.is_none() {
                let table = format!("`[env.{}]`", self.environment.unwrap_or("NAME"));
                let within = self.environment.map(|name| format!(" in `{name}`")).unwrap_or_default();
                let help = format!("set it under {table}, or give `--var {name}=VALUE`");
                report(scan, &written, format!("the variable `{name}` is not set{within}"), Some(help));
            }
            Some(
                value
                    .filter(|value| self.budget.spend(value.weight()))
                    .unwrap_or_else(|| Traced::hole(written.place())),
            )
        })
    }
}
