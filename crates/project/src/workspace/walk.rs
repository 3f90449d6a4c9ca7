//! Finds the files that may hold jobs.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use cronvoy_scan::terraform::{self, Outline};
use cronvoy_scan::{FileKind, Source, Unit, decode, unclaimed};
use ignore::{WalkBuilder, WalkState};

use crate::files::{self, absolute};
use crate::settings::Config;

/// Folders of version control and of other people's code.
pub const NEVER_WALKED: [&str; 7] =
    [".git", ".hg", ".terraform", ".terragrunt-cache", "node_modules", "site-packages", "__pycache__"];

#[derive(Default)]
pub(super) struct Walked {
    pub units: Vec<Unit>,
    pub outlines: Vec<Outline>,
    pub others: Vec<Arc<Source>>,
}

/// The repository that a path is in or, outside one, the folder that it was named from.
pub fn project_root(path: &Path) -> PathBuf {
    let here = absolute(Path::new("."));
    let own_folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let outside = if path.starts_with(&here) && here.parent().is_some() { &here } else { own_folder };
    path.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(outside).to_owned()
}

/// `only_readers` leaves out all but Terraform and jobs files, which read other files.
pub(super) fn walk(roots: &[&Path], config: &Config, only_readers: bool) -> Walked {
    let walked = Mutex::new(Walked::default());
    // A folder's name says that it holds tests only within the repository.
    let tops: BTreeSet<PathBuf> = roots.iter().map(|root| project_root(root)).collect();
    let found = || walked.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let visit = |path: &Path, is_link: bool, buffer: &mut Vec<u8>| {
        // A linked file is checked where it really is, but Terraform reads it where it is linked.
        let is_wanted = |kind: &FileKind| match kind {
            FileKind::Terraform => !is_link || is_terraform_file(path),
            kind => (!only_readers || *kind == FileKind::Jobs) && !is_link && !config.excludes(path, false),
        };
        let own_kind = FileKind::of_path(path).filter(is_wanted);
        let root = tops.iter().find_map(|top| path.strip_prefix(top).ok());
        let is_source = own_kind != Some(FileKind::Jobs)
            && own_kind != Some(FileKind::Crontab)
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
                    Err(error @ ignore::Error::WithPath { path, .. }) if !only_readers => {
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
pub(super) fn terraform_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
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
pub(super) fn follow_calls(outlines: &mut Vec<Outline>) {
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
