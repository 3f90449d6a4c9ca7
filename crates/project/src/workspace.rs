//! Turns paths into units: walks the folders, and gathers the Terraform that the files depend on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use chrono::{DateTime, Utc};
use cronvoy_core::schedule::Span;
use cronvoy_scan::limits::STACK_BYTES;
use cronvoy_scan::terraform::{self, Files, Group, Outline};
use cronvoy_scan::{FileKind, Place, Scan, Source, Unit, decode, unclaimed};
use ignore::{WalkBuilder, WalkState};
use rayon::prelude::*;

use crate::data_files::{DataFiles, may_be_terraform_data};
use crate::files::{self, absolute};
use crate::lint::Selection;
use crate::settings::{Config, Settings};

/// Folders of version control and of other people's code.
const NEVER_WALKED: [&str; 7] =
    [".git", ".hg", ".terraform", ".terragrunt-cache", "node_modules", "site-packages", "__pycache__"];

pub struct Workspace {
    paths: HashSet<PathBuf>,
    config: Config,
    units: Vec<Unit>,
    /// The files that may hold a schedule which none of the units claims.
    others: Vec<Arc<Source>>,
    /// The real paths of the Terraform files that a link leads to.
    linked: HashSet<PathBuf>,
}

#[derive(Default)]
struct Walked {
    units: Vec<Unit>,
    outlines: Vec<Outline>,
    others: Vec<Arc<Source>>,
}

impl Workspace {
    pub fn open(paths: &[PathBuf], var_files: &[PathBuf], config: Option<&Path>) -> Result<Self> {
        let given = if paths.is_empty() { &[PathBuf::from(".")] } else { paths };
        for path in given {
            let opened = fs::metadata(path)
                .and_then(|file| if file.is_file() { fs::File::open(path).map(drop) } else { Ok(()) });
            opened.with_context(|| format!("cannot read {}", path.display()))?;
        }
        let config = settings_for(config, &given[0])?;
        let paths: HashSet<PathBuf> = given.iter().map(|path| absolute(path)).collect();
        let outermost: Vec<&Path> = paths
            .iter()
            .map(PathBuf::as_path)
            .filter(|path| path.is_file() || !path.ancestors().skip(1).any(|above| paths.contains(above)))
            .collect();
        let Walked { mut units, mut outlines, others } = walk(&outermost, &config, false);
        units.sort_by(|a, b| a.sources[0].path.cmp(&b.sources[0].path));
        units.dedup_by(|a, b| a.sources[0].path == b.sources[0].path);
        // A job's values and callers can be anywhere in its repository.
        let names_data_file = paths.iter().any(|path| may_be_terraform_data(path));
        if !outlines.is_empty() || names_data_file {
            let roots: BTreeSet<PathBuf> = outermost
                .iter()
                .map(|path| project_root(path))
                .filter(|root| !paths.contains(root))
                .collect();
            outlines.extend(
                walk(&roots.iter().map(PathBuf::as_path).collect::<Vec<_>>(), &config, true).outlines,
            );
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

/// The repository that a path is in or, outside one, the folder that it was named from.
fn project_root(path: &Path) -> PathBuf {
    let here = absolute(Path::new("."));
    let own_folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let outside = if path.starts_with(&here) && here.parent().is_some() { &here } else { own_folder };
    path.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(outside).to_owned()
}

fn walk(roots: &[&Path], config: &Config, only_terraform: bool) -> Walked {
    let walked = Mutex::new(Walked::default());
    // A folder's name says that it holds tests only within the repository.
    let tops: BTreeSet<PathBuf> = roots.iter().map(|root| project_root(root)).collect();
    let found = || walked.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let visit = |path: &Path, is_link: bool, buffer: &mut Vec<u8>| {
        // A linked file is checked where it really is, but Terraform reads it where it is linked.
        let is_wanted = |kind: &FileKind| match kind {
            FileKind::Terraform => !is_link || is_terraform_file(path),
            _ => !only_terraform && !is_link && !config.excludes(path, false),
        };
        let own_kind = FileKind::of_path(path).filter(is_wanted);
        let root = tops.iter().find_map(|top| path.strip_prefix(top).ok());
        let is_source = own_kind != Some(FileKind::Crontab)
            && unclaimed::is_source(root.unwrap_or(path))
            && is_wanted(&FileKind::Any);
        let Some(kind) = own_kind.or(is_source.then_some(FileKind::Any)) else { return };
        let outcome = files::read(path, kind, buffer);
        if is_source && matches!(outcome, Ok(read) if read != Some(FileKind::Crontab)) {
            let text = Some(decode(buffer)).filter(|text| FileKind::Any.is_promising(text));
            text.into_iter().for_each(|text| found().others.push(Source::new(path, text)));
        }
        match (outcome, kind) {
            (Ok(None), _) | (_, FileKind::Any) => {}
            (Ok(_), FileKind::Terraform) => {
                let outline = Outline::new(path.to_owned(), decode(buffer).as_bytes());
                found().outlines.push(outline);
            }
            (Ok(Some(kind)), _) => {
                let source = Some(decode(buffer))
                    .filter(|text| kind.is_promising(text))
                    .map(|text| Source::new(path, text));
                source.into_iter().for_each(|source| found().units.push(Unit::file(kind, source)));
            }
            (Err(_), FileKind::Terraform) => found().outlines.push(Outline::unread(path.to_owned())),
            (Err(cause), _) => found().units.push(Unit::file(kind, Source::without_text(path, cause))),
        }
    };
    let (folders, named_files): (Vec<&Path>, Vec<&Path>) = roots.iter().partition(|root| root.is_dir());
    let mut buffer = Vec::new();
    named_files.into_iter().filter(|file| file.is_file()).for_each(|file| visit(file, false, &mut buffer));
    if let Some((first, others)) = folders.split_first() {
        let mut builder = WalkBuilder::new(first);
        for folder in others {
            builder.add(folder);
        }
        builder.hidden(false).ignore(false).require_git(false).build_parallel().run(|| {
            let mut buffer = Vec::with_capacity(1 << 16);
            Box::new(move |entry| {
                match entry.as_ref().map(|entry| (entry, entry.file_type())) {
                    Ok((entry, _))
                        if entry.depth() > 0
                            && NEVER_WALKED.iter().any(|name| entry.file_name() == *name) =>
                    {
                        return WalkState::Skip;
                    }
                    Ok((entry, Some(kind))) if kind.is_file() || kind.is_symlink() => {
                        visit(entry.path(), kind.is_symlink(), &mut buffer)
                    }
                    Err(error @ ignore::Error::WithPath { path, .. }) if !only_terraform => {
                        let cause = error.io_error().map(|cause| files::failure(&cause.kind().into()));
                        found().units.extend(
                            cause.map(|cause| {
                                Unit::file(FileKind::Unnamed, Source::without_text(path, cause))
                            }),
                        );
                    }
                    _ => {}
                }
                WalkState::Continue
            })
        });
    }
    walked.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// Terraform loads all of these that are in a folder, even those that git ignores.
fn terraform_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| {
        FileKind::of_path(path) == Some(FileKind::Terraform)
            && terraform::loads_by_itself(path)
            && is_terraform_file(path)
    })
}

/// A link to nowhere or a folder counts, as a file that cannot be read. Emacs's lock files and pipes do not.
fn is_terraform_file(path: &Path) -> bool {
    let is_lock = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".#"));
    !is_lock
        && fs::metadata(path)
            .map_or(true, |file| file.is_file() || file.is_dir() && terraform::is_variables_file(path))
}

/// Adds the modules that are called from the folders walked, but lie outside them.
fn follow_calls(outlines: &mut Vec<Outline>) {
    let mut pending: Vec<PathBuf> = outlines.iter().flat_map(|file| file.calls.clone()).collect();
    let walked: HashSet<PathBuf> =
        outlines.iter().filter_map(|file| Some(file.path.parent()?.to_owned())).collect();
    // By their real paths, since a link can give one folder endless names.
    let mut followed = HashSet::new();
    while let Some(folder) = pending.pop() {
        if walked.contains(&folder) || !fs::canonicalize(&folder).is_ok_and(|real| followed.insert(real)) {
            continue;
        }
        for path in terraform_files(&folder) {
            let source = files::terraform_source(&path);
            let outline = if source.unread().is_some() {
                Outline::unread(path)
            } else {
                Outline::new(path, source.text.as_bytes())
            };
            pending.extend(outline.calls.clone());
            outlines.push(outline);
        }
    }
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
        data_files,
        claimed: Vec::new(),
    }
}
