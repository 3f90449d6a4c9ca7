//! Turns paths into units: walks the folders, and gathers the Terraform that the files depend on.

mod walk;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, Utc};
use cronvoy_core::schedule::Span;
use cronvoy_scan::jobs_file::Choice;
use cronvoy_scan::limits::STACK_BYTES;
use cronvoy_scan::terraform::{self, Files, Group};
use cronvoy_scan::{FileKind, Place, Scan, Source, Unit};
use rayon::prelude::*;
pub(crate) use walk::{NEVER_WALKED, project_root};
use walk::{Walked, follow_calls, terraform_files, walk};

use crate::data_files::{DataFiles, may_be_data};
use crate::files::{self, absolute};
use crate::lint::Selection;
use crate::settings::{Config, Settings};

pub struct Workspace {
    paths: HashSet<PathBuf>,
    config: Config,
    units: Vec<Unit>,
    /// The files that may hold a schedule which none of the units claims.
    others: Vec<Arc<Source>>,
    /// The real paths of the Terraform files that a link leads to.
    linked: HashSet<PathBuf>,
}

impl Workspace {
    pub fn open(paths: &[PathBuf], var_files: &[PathBuf], config: Option<&Path>) -> Result<Self> {
        Self::open_some(paths, var_files, config, false)
    }

    fn open_some(
        paths: &[PathBuf],
        var_files: &[PathBuf],
        config: Option<&Path>,
        only_readers: bool,
    ) -> Result<Self> {
        let given = if paths.is_empty() { &[PathBuf::from(".")] } else { paths };
        for path in given {
            let opened = fs::metadata(path)
                .and_then(|file| if file.is_file() { fs::File::open(path).map(drop) } else { Ok(()) });
            opened.with_context(|| format!("cannot read {}", path.display()))?;
        }
        let config = settings_for(config, &given[0])?;
        let mut paths: HashSet<PathBuf> = given.iter().map(|path| absolute(path)).collect();
        let outermost: Vec<&Path> = paths
            .iter()
            .map(PathBuf::as_path)
            .filter(|path| path.is_file() || !path.ancestors().skip(1).any(|above| paths.contains(above)))
            .collect();
        let Walked { mut units, mut outlines, others } = walk(&outermost, &config, only_readers);
        // A job's values and callers can be anywhere in its repository.
        let names_data_file = paths.iter().any(|path| may_be_data(path));
        if !outlines.is_empty() || names_data_file {
            let roots: BTreeSet<PathBuf> = outermost
                .iter()
                .map(|path| project_root(path))
                .filter(|root| !paths.contains(root))
                .collect();
            let around = walk(&roots.iter().map(PathBuf::as_path).collect::<Vec<_>>(), &config, true);
            outlines.extend(around.outlines);
            let is_fed = |jobs: &Unit| {
                let mut names = paths
                    .iter()
                    .filter(|path| may_be_data(path))
                    .filter_map(|path| path.file_name()?.to_str());
                names.any(|name| jobs.sources[0].text.contains(name))
            };
            let fed: Vec<Unit> = around.units.into_iter().filter(is_fed).collect();
            paths.extend(fed.iter().map(|jobs| jobs.sources[0].path.clone()));
            units.extend(fed);
        }
        units.sort_by(|a, b| a.sources[0].path.cmp(&b.sources[0].path));
        units.dedup_by(|a, b| a.sources[0].path == b.sources[0].path);
        for unit in units.iter_mut().filter(|unit| unit.kind == FileKind::Jobs) {
            unit.data_files = Some(Arc::new(DataFiles::within(&project_root(&unit.sources[0].path))));
        }
        follow_calls(&mut outlines);
        let chosen: Vec<Arc<Source>> =
            var_files.iter().map(|path| files::terraform_source(&absolute(path))).collect();
        if let Some((path, cause)) =
            var_files.iter().zip(&chosen).find_map(|(path, source)| Some((path, source.unread()?)))
        {
            bail!("cannot use {}: {cause}", path.display());
        }
        let links = outlines.iter().map(|file| &file.path).filter(|path| path.is_symlink());
        let linked = links.filter_map(|path| fs::canonicalize(path).ok()).collect();
        let mut groups = terraform::groups(&outlines);
        let is_selected = |path: &PathBuf| path.ancestors().any(|above| paths.contains(above));
        let selected_folders: HashSet<&Path> = paths.iter().filter_map(|path| path.parent()).collect();
        let readers = outlines.iter().filter(|file| file.reads_files);
        let readers: HashSet<&Path> = readers.filter_map(|file| file.path.parent()).collect();
        let is_touched = |folder: &PathBuf| {
            is_selected(folder)
                || selected_folders.contains(folder.as_path())
                || names_data_file && readers.contains(folder.as_path())
        };
        groups.retain(|group| {
            group.folders.iter().any(is_touched) || group.variable_files.iter().any(is_selected)
        });
        // A chosen file feeds every group, so a fix in it has to see them all.
        if !chosen.is_empty() {
            let (folders, variable_files): (Vec<_>, Vec<_>) =
                groups.into_iter().map(|group| (group.folders, group.variable_files)).unzip();
            groups = vec![Group { folders: folders.concat(), variable_files: variable_files.concat() }];
        }
        units.append(&mut in_pool(|| groups.par_iter().map(|group| load(group, &chosen)).collect()));
        Ok(Self { paths, config, units, others, linked })
    }

    /// Sets the environment and the variables of its jobs files.
    pub fn choosing(mut self, choice: Choice) -> Self {
        let choice = Arc::new(choice);
        self.units.iter_mut().for_each(|unit| unit.choice = choice.clone());
        self
    }

    /// Keeps the files that were named and, of those in folders, the jobs files.
    pub fn only_deployable(mut self) -> Self {
        self.units.retain(|unit| match unit.kind {
            FileKind::Terraform => false,
            kind => kind == FileKind::Jobs || self.paths.contains(&unit.sources[0].path),
        });
        Self { others: Vec::new(), ..self }
    }

    /// All the Terraform in the repositories that its paths are in.
    pub fn terraform_around(&self, config: Option<&Path>) -> Result<Self> {
        let roots: BTreeSet<PathBuf> = self.paths.iter().map(|path| project_root(path)).collect();
        let mut around = Self::open_some(&Vec::from_iter(roots), &[], config, true)?;
        around.units.retain(|unit| unit.kind == FileKind::Terraform);
        Ok(around)
    }

    /// Only the settings, for jobs that are in no file.
    pub fn without_files(config: Option<&Path>) -> Result<Self> {
        Ok(Self {
            paths: HashSet::new(),
            config: settings_for(config, Path::new("."))?,
            units: Vec::new(),
            others: Vec::new(),
            linked: HashSet::new(),
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.config.settings
    }

    /// Works on every unit, in parallel.
    pub fn each_unit<T: Send>(&self, work: impl Fn(&Unit) -> T + Sync) -> Vec<T> {
        in_pool(|| self.units.par_iter().map(&work).collect())
    }

    /// Works on what the general reader makes of each file, less the places that are `claimed` as schedules.
    /// `rewritten` are the files that have changed since they were read.
    pub fn each_other_unit<T: Send>(
        &self,
        claimed: impl Iterator<Item = Place>,
        rewritten: &[Arc<Source>],
        work: impl Fn(&Unit) -> T + Sync,
    ) -> Vec<T> {
        let mut spans: HashMap<&Path, Vec<Span>> =
            self.others.iter().map(|source| (source.path.as_path(), Vec::new())).collect();
        for place in claimed {
            spans.get_mut(place.path()).into_iter().for_each(|spans| spans.push(place.span.clone()));
        }
        let rewritten: HashMap<&Path, &Arc<Source>> =
            rewritten.iter().map(|new| (new.path.as_path(), new)).collect();
        let unit = |source: &Arc<Source>| {
            let source = rewritten.get(source.path.as_path()).copied().unwrap_or(source);
            let mut claimed = spans[source.path.as_path()].clone();
            claimed.sort_by_key(|span| span.end);
            work(&Unit { claimed, ..Unit::file(FileKind::Any, source.clone()) })
        };
        in_pool(|| self.others.par_iter().map(unit).collect())
    }

    /// The jobs, and among them the schedules that no reader claims.
    pub fn jobs_and_unclaimed(&self, now: DateTime<Utc>) -> Scan {
        let mut scan = self.jobs(now);
        let others = self.each_other_unit(scan.claimed(), &[], |unit| unit.scan(now));
        others.into_iter().for_each(|other| scan.absorb(other));
        scan.jobs.sort_by_cached_key(|found| (found.place.path().to_owned(), found.place.span.start));
        scan
    }

    /// Every job that the paths define or feed, in the order of their files and lines.
    pub fn jobs(&self, now: DateTime<Utc>) -> Scan {
        let mut all = Scan::default();
        self.each_unit(|unit| unit.scan(now)).into_iter().for_each(|scan| all.absorb(scan));
        all.jobs.retain(|found| self.wants(found));
        all.jobs.sort_by_cached_key(|found| (found.place.path().to_owned(), found.place.span.start));
        all.problems.retain(|problem| self.includes(problem.place.path()));
        all.skipped.retain(|file| !self.excludes(&file.path));
        all
    }
}

impl Selection for Workspace {
    fn includes(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.paths.contains(above)) && !self.excludes(path)
    }

    fn excludes(&self, path: &Path) -> bool {
        self.config.excludes(path, false)
    }

    fn forbids_change(&self, source: &Source) -> Option<String> {
        let path = &source.path;
        // A link above the place that the user works in is only how the system names that.
        let is_given = |folder: &Path| {
            absolute(Path::new(".")).starts_with(folder)
                || self.paths.iter().any(|given| given != folder && given.starts_with(folder))
        };
        let reason = match () {
            () if self.excludes(path) => "the file is excluded",
            () if path.ancestors().any(|step| step.is_symlink() && !is_given(step)) => {
                "the file is reached through a symbolic link"
            }
            () if fs::canonicalize(path).is_ok_and(|real| self.linked.contains(&real)) => {
                "a symbolic link shares the file with another module"
            }
            () => files::forbids_change(path)?,
        };
        Some(reason.into())
    }
}

/// Whether the settings that apply to a file exclude it.
pub fn is_excluded(path: &Path, config: Option<&Path>) -> Result<bool> {
    Ok(path.is_file() && settings_for(config, path)?.excludes(&absolute(path), false))
}

fn settings_for(chosen: Option<&Path>, first_path: &Path) -> Result<Config> {
    match chosen {
        Some(path) => Config::load(&absolute(path)),
        None => Config::find(&absolute(first_path)),
    }
}

fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // If the pool exists already, it is this same one.
    let _ = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global();
    rayon::scope(|_| work())
}

fn load(group: &Group, chosen: &[Arc<Source>]) -> Unit {
    let automatic = group.folders.iter().flat_map(|folder| terraform_files(folder));
    let paths: BTreeSet<PathBuf> = automatic.chain(group.variable_files.iter().cloned()).collect();
    let read = |path: &PathBuf| {
        chosen
            .iter()
            .find(|source| source.path == *path)
            .cloned()
            .unwrap_or_else(|| files::terraform_source(path))
    };
    let data_files = group
        .folders
        .first()
        .map(|folder| Arc::new(DataFiles::within(&project_root(folder))) as Arc<dyn Files>);
    Unit {
        kind: FileKind::Terraform,
        sources: paths.iter().map(read).collect(),
        chosen: chosen.to_vec(),
        choice: Arc::default(),
        data_files,
        claimed: Vec::new(),
    }
}
