//! What differs between the jobs of two versions of a repository.

mod matching;
mod row;
pub mod snapshot;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use cronvoy_core::job::Job;
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::schedule::Service;
use cronvoy_scan::{Environment, FileKind, PlacedJob, Scan};
pub use row::{Change, FirstRun, Row, Setting, Side};

/// The jobs of one version, and the folder that it was read from.
pub struct Version {
    pub root: PathBuf,
    pub scan: Scan,
}

#[derive(Default)]
pub struct Changes {
    pub rows: Vec<Row>,
    /// The file and line of each job whose schedule the source does not give, before and after.
    pub not_compared: BTreeSet<(String, usize)>,
    /// The files that could not be read in one of the versions, each with the reason.
    pub unread: BTreeSet<(String, String)>,
}

/// One job as its author sees it, in one environment.
struct Item<'a> {
    placed: &'a PlacedJob,
    job: Job,
    /// A crontab's line is known by its command.
    name: Option<&'a str>,
    environment: Option<String>,
    /// The file whose deployment creates it.
    scope: &'a Path,
    root: &'a Path,
}

fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// GitHub runs only the YAML files of one folder.
fn is_idle_workflow(placed: &PlacedJob) -> bool {
    let path = placed.place.path();
    let is_live = path.parent().is_some_and(|folder| folder.ends_with(".github/workflows"))
        && path.extension().is_some_and(|extension| extension == "yml" || extension == "yaml");
    placed.job.service == Service::GithubActions && !is_live
}

impl Version {
    fn items<'a>(&'a self, unread: &HashSet<&Path>) -> Vec<Item<'a>> {
        let (root, mut seen, mut items) = (self.root.as_path(), HashSet::new(), Vec::new());
        let within = |path: &'a Path| path.strip_prefix(root).unwrap_or(path);
        // The variables of a module that cannot be read are claimed by nothing.
        let is_orphan = |placed: &'a PlacedJob| {
            let (path, is_module) =
                (within(placed.place.path()), |path: &&&Path| path.extension().is_some_and(|it| it == "tf"));
            placed.unclaimed
                && unread
                    .iter()
                    .filter(is_module)
                    .filter_map(|file| file.parent())
                    .any(|folder| path.starts_with(folder))
                && FileKind::of_path(path) == Some(FileKind::Terraform)
        };
        let is_read = |placed: &&'a PlacedJob| {
            !placed.sources().any(|source| unread.contains(within(&source.path)))
                && !is_orphan(placed)
                && !is_idle_workflow(placed)
        };
        for placed in self.scan.jobs.iter().filter(is_read) {
            let whole = placed.asked.as_deref().filter(|_| !placed.approximate);
            let names = placed.environments.iter().map(|environment| match environment {
                Environment::File(source) => Some(relative(&source.path, root)),
                Environment::Named(name) => Some(name.to_string()),
            });
            for environment in names.chain(placed.environments.is_empty().then_some(None)) {
                if whole.is_some() && !seen.insert((placed.place.key(), whole, environment.clone())) {
                    continue;
                }
                let name = whole
                    .and_then(|whole| whole.name.text())
                    .or(placed.name())
                    .or(placed.job.command.shown());
                let job = Job { paused: placed.job.paused.clone(), ..whole.unwrap_or(&placed.job).clone() };
                items.push(Item { placed, job, name, environment, scope: within(placed.root_file()), root });
            }
        }
        items
    }
}

impl Changes {
    /// Both scans are in their end state.
    pub fn between(versions: [&Version; 2], now: DateTime<Utc>) -> Self {
        let (mut changes, mut secrets, mut unread) = (Self::default(), Secrets::default(), HashSet::new());
        for Version { root, scan } in versions {
            secrets.absorb(scan.secrets.clone());
            unread.extend(scan.skipped.iter().filter_map(|file| file.path.strip_prefix(root).ok()));
            changes
                .unread
                .extend(scan.skipped.iter().map(|file| (relative(&file.path, root), file.reason.clone())));
        }
        let [old, new] = versions.map(|version| version.items(&unread));
        for (old, new) in matching::pairs(&old, &new, now) {
            let is_unknown = |item: Option<&Item>| item.is_some_and(|item| item.placed.is_unchecked());
            let unknown = new.filter(|_| is_unknown(old) && is_unknown(new));
            changes.not_compared.extend(
                unknown.map(|item| {
                    (relative(item.placed.place.path(), item.root), item.placed.place.start().line)
                }),
            );
            changes.rows.extend(Row::new(old, new, &secrets, now));
        }
        changes
            .rows
            .sort_by(|a, b| (&a.file, a.line, &a.environment).cmp(&(&b.file, b.line, &b.environment)));
        changes
    }
}
