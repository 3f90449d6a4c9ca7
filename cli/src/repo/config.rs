//! `cronvoy.toml`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use cronvoy_core::finding::Severity;
use cronvoy_core::zone::Zone;
use cronvoy_core::{duration, words};
use cronvoy_scan::{Policy, Settings, rules};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::{Table, Value};

use super::files::shown;

const FILE_NAME: &str = "cronvoy.toml";

pub struct Config {
    pub settings: Settings,
    excludes: Gitignore,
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
        let mut settings = Settings::default();
        let mut excludes = GitignoreBuilder::new(folder);
        for (key, value) in &text.parse::<Table>()? {
            match key.as_str() {
                "exclude" => {
                    for pattern in strings(key, value)? {
                        excludes.add_line(None, &pattern)?;
                    }
                }
                "rules" => {
                    for (id, level) in table(key, value)? {
                        rules::check_id(id).map_err(|cause| anyhow!(cause))?;
                        settings.severities.insert(id.clone(), severity(id, level)?);
                    }
                }
                "policy" => settings.policy = policy(table(key, value)?)?,
                _ => return Err(unknown_key(key, &["exclude", "rules", "policy"])),
            }
        }
        Ok(Self { settings, excludes: excludes.build()? })
    }

    pub fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        !self.excludes.is_empty()
            && path.starts_with(self.excludes.path())
            && self.excludes.matched_path_or_any_parents(path, is_folder).is_ignore()
    }
}

fn policy(table: &Table) -> Result<Policy> {
    let mut policy = Policy::default();
    for (key, value) in table {
        match key.as_str() {
            "require-time-zone" => {
                policy.require_time_zone =
                    value.as_bool().with_context(|| format!("`{key}` must be true or false"))?
            }
            "time-zones" => {
                policy.time_zones = strings(key, value)?;
                if let Some(unknown) = policy.time_zones.iter().find(|name| Zone::get(name).is_none()) {
                    bail!(
                        "`{key}` has `{unknown}`, which is not a time zone; expected a name such as `Europe/Paris`"
                    );
                }
            }
            "minimum-interval" => {
                let text = value
                    .as_str()
                    .with_context(|| format!("`{key}` must be a duration in quotes, such as \"15m\""))?;
                policy.minimum_interval =
                    Some(duration::parse(text).map_err(|cause| anyhow!("`{key}`: {cause}"))?);
            }
            _ => return Err(unknown_key(key, &["require-time-zone", "time-zones", "minimum-interval"])),
        }
    }
    Ok(policy)
}

fn severity(id: &str, level: &Value) -> Result<Option<Severity>> {
    let named = [Severity::Error, Severity::Warning, Severity::Note]
        .into_iter()
        .find(|known| level.as_str() == Some(known.id()));
    if named.is_none() && level.as_str() != Some("off") {
        bail!("`{id}` must be \"error\", \"warning\", \"note\" or \"off\"");
    }
    Ok(named)
}

fn table<'a>(key: &str, value: &'a Value) -> Result<&'a Table> {
    value.as_table().with_context(|| format!("`{key}` must be a table, headed `[{key}]`"))
}

fn strings(key: &str, value: &Value) -> Result<Vec<String>> {
    let items = value
        .as_array()
        .and_then(|items| items.iter().map(|item| item.as_str().map(str::to_owned)).collect());
    items.with_context(|| format!("`{key}` must be a list of strings"))
}

fn unknown_key(key: &str, known: &[&str]) -> anyhow::Error {
    match words::nearest(key, known.iter().copied()) {
        Some(meant) => anyhow!("unknown key `{key}`; did you mean `{meant}`?"),
        None => anyhow!("unknown key `{key}`; expected one of `{}`", known.join("`, `")),
    }
}
