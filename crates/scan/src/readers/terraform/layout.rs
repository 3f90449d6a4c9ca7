//! Works out which Terraform files belong together, from a quick look at each.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::{folder_of, module_folder};
use crate::languages::hcl::{JOB_RESOURCES, is_variables_file};

/// What one file says about where jobs are.
pub struct Outline {
    pub path: PathBuf,
    has_jobs: bool,
    /// It calls `file` or one of its like.
    pub reads_files: bool,
    /// The folders of the local modules that it calls.
    pub calls: Vec<PathBuf>,
}

impl Outline {
    /// For a file that cannot be read, and so may hold anything.
    pub fn unread(path: PathBuf) -> Self {
        Self { path, has_jobs: true, reads_files: false, calls: Vec::new() }
    }
    /// `path` must be absolute, so that `../` can be followed.
    pub fn new(path: PathBuf, bytes: &[u8]) -> Self {
        let find = |word: &'static str| memchr::memmem::find_iter(bytes, word);
        let has_jobs = JOB_RESOURCES.iter().any(|kind| find(kind).next().is_some());
        let sources = find("source").filter_map(|at| {
            let rest = bytes[at + "source".len()..].trim_ascii_start();
            let value = rest
                .strip_prefix(b"=")
                .or_else(|| rest.strip_prefix(b"\"")?.trim_ascii_start().strip_prefix(b":"))?;
            let value = value.trim_ascii_start().strip_prefix(b"\"")?;
            module_folder(&path, str::from_utf8(&value[..memchr::memchr(b'"', value)?]).ok()?)
        });
        let reads_files = ["file(", "filebase64("].into_iter().any(|call| find(call).next().is_some());
        Self { calls: sources.collect(), path, has_jobs, reads_files }
    }
}

/// Modules that reach a job and are tied by calls or by a `.tfvars` file.
#[derive(Default)]
pub struct Group {
    pub folders: Vec<PathBuf>,
    /// The `.tfvars` files that may be for one of them.
    pub variable_files: Vec<PathBuf>,
}

pub fn groups(outlines: &[Outline]) -> Vec<Group> {
    let (variable_files, modules): (Vec<_>, Vec<_>) =
        outlines.iter().partition(|file| is_variables_file(&file.path));
    let mut callers: HashMap<&Path, Vec<&Path>> = HashMap::new();
    for file in &modules {
        file.calls.iter().for_each(|callee| callers.entry(callee).or_default().push(folder_of(&file.path)));
    }
    let mut links: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    let mut link = |a, b| {
        links.entry(a).or_default().push(b);
        links.entry(b).or_default().push(a);
    };
    let mut relevant = BTreeSet::new();
    let mut pending: Vec<&Path> =
        modules.iter().filter(|file| file.has_jobs).map(|file| folder_of(&file.path)).collect();
    while let Some(folder) = pending.pop() {
        if relevant.insert(folder) {
            link(folder, folder);
            for &caller in callers.get(folder).into_iter().flatten() {
                link(folder, caller);
                pending.push(caller);
            }
        }
    }
    let all: BTreeSet<&Path> = modules.iter().map(|file| folder_of(&file.path)).collect();
    for file in variable_files {
        owners(&file.path, &all)
            .into_iter()
            .filter(|owner| relevant.contains(owner))
            .for_each(|owner| link(owner, &file.path));
    }
    let mut groups = Vec::new();
    while let Some(&first) = links.keys().next() {
        let mut group = Group::default();
        let mut pending = vec![first];
        while let Some(path) = pending.pop() {
            if let Some(neighbours) = links.remove(path) {
                if relevant.contains(path) { &mut group.folders } else { &mut group.variable_files }
                    .push(path.to_owned());
                pending.extend(neighbours);
            }
        }
        groups.push(group);
    }
    groups
}

/// The modules that a `.tfvars` file may be for: the nearest one above it or, failing that, those beside
/// the folders above it.
pub fn owners<'a>(variables_file: &Path, folders: &BTreeSet<&'a Path>) -> Vec<&'a Path> {
    let above = || variables_file.ancestors().skip(1);
    if let Some(folder) = above().find_map(|folder| folders.get(folder)) {
        return vec![folder];
    }
    let below = |top: &Path| -> Vec<&'a Path> {
        let from = (std::ops::Bound::Included(top), std::ops::Bound::Unbounded);
        folders.range::<Path, _>(from).take_while(|folder| folder.starts_with(top)).copied().collect()
    };
    above().map(below).find(|placed| !placed.is_empty()).unwrap_or_default()
}
