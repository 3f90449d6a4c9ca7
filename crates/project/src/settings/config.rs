//! `cronvoy.toml`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use cronvoy_core::rules::{Rule, Severity};
use cronvoy_core::schedule::{Zone, duration};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use serde::de::{Deserializer, Error};

use super::{Policy, Settings};
use crate::files::shown;

const FILE_NAME: &str = "cronvoy.toml";

pub struct Config {
    pub settings: Settings,
    excludes: Gitignore,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    exclude: Vec<String>,
    rules: HashMap<Rule, Level>,
    policy: Policy,
}

#[derive(Deserialize)]
#[serde(variant_identifier, rename_all = "lowercase", expecting = r#""error", "warning", "note" or "off""#)]
enum Level {
    Error,
    Warning,
    Note,
    Off,
}

impl Config {
    /// The nearest file in or above `start`, within its repository.
    pub fn find(start: &Path) -> Result<Self> {
        for folder in start.ancestors() {
            if folder.join(FILE_NAME).is_file() {
                return Self::load(&folder.join(FILE_NAME));
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        Ok(Self { settings: Settings::default(), excludes: Gitignore::empty() })
    }

    pub fn load(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", shown(path)))?;
        let text = cronvoy_scan::decode(&bytes);
        Self::parse(&text, path.parent().unwrap_or(path)).with_context(|| shown(path))
    }

    fn parse(text: &str, folder: &Path) -> Result<Self> {
        let Written { exclude, rules, policy } = toml::from_str(text)?;
        let mut excludes = GitignoreBuilder::new(folder);
        exclude.iter().try_for_each(|pattern| excludes.add_line(None, pattern).map(drop))?;
        let severity = |level| match level {
            Level::Error => Some(Severity::Error),
            Level::Warning => Some(Severity::Warning),
            Level::Note => Some(Severity::Note),
            Level::Off => None,
        };
        let severities = rules.into_iter().map(|(rule, level)| (rule, severity(level))).collect();
        Ok(Self { settings: Settings { severities, policy, notes: false }, excludes: excludes.build()? })
    }

    pub fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        !self.excludes.is_empty()
            && path.starts_with(self.excludes.path())
            && self.excludes.matched_path_or_any_parents(path, is_folder).is_ignore()
    }
}

pub(super) fn zones<'de, D: Deserializer<'de>>(written: D) -> Result<Vec<String>, D::Error> {
    let names = Vec::<String>::deserialize(written)?;
    match names.iter().find(|name| Zone::get(name).is_none()) {
        Some(name) => {
            Err(Error::custom(format!("`{name}` is not a time zone; expected a name such as `Europe/Paris`")))
        }
        None => Ok(names),
    }
}

pub(super) fn interval<'de, D: Deserializer<'de>>(written: D) -> Result<Option<Duration>, D::Error> {
    duration::parse(&String::deserialize(written)?).map(Some).map_err(Error::custom)
}
