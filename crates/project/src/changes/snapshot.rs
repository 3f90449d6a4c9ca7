//! Copies of two versions of the files that a change can affect, so that both are read in the same way.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use cronvoy_scan::terraform::Outline;
use cronvoy_scan::{FileKind, decode, unclaimed};
use tempfile::TempDir;

use crate::data_files::may_be_data;
use crate::workspace::NEVER_WALKED;

/// The files, by their paths from the repository's root, that are worth copying: the changed ones that may
/// hold a schedule, and all Terraform and jobs files with the data that they may read.
pub fn choose<'a>(root: &Path, changed: &BTreeSet<PathBuf>, all: &'a BTreeSet<PathBuf>) -> Vec<&'a Path> {
    let (mut reads_data, mut named) = (false, String::new());
    for path in all {
        let bytes = || fs::read(root.join(path)).unwrap_or_default();
        match FileKind::of_path(path) {
            // What the old version of a file read is not known yet.
            Some(FileKind::Terraform | FileKind::Jobs) if changed.contains(path) && !reads_data => {
                reads_data = true
            }
            Some(FileKind::Terraform) if !reads_data => {
                reads_data = Outline::new(path.clone(), &bytes()).reads_files
            }
            _ => {}
        }
        if FileKind::of_path(path) == Some(FileKind::Jobs) {
            named += &decode(&bytes());
        }
    }
    let is_wanted = |path: &&PathBuf| {
        let (kind, whole) = (FileKind::of_path(path), root.join(path));
        let is_inside = path.components().all(
            |step| matches!(step, Component::Normal(name) if NEVER_WALKED.iter().all(|never| name != *never)),
        );
        let is_data = reads_data && (may_be_data(path) || changed.contains(*path))
            || path.file_name().is_some_and(|name| named.contains(&*name.to_string_lossy()));
        let has_jobs = kind == Some(FileKind::Jobs)
            || changed.contains(*path) && (kind.is_some() || unclaimed::is_source(path));
        let is_needed = kind == Some(FileKind::Terraform) || is_data || has_jobs || whole.is_symlink();
        is_inside && is_needed && !path.ends_with("cronvoy.toml")
    };
    all.iter().filter(is_wanted).map(PathBuf::as_path).collect()
}

pub struct Snapshot {
    folder: TempDir,
    /// Made last, so that nothing is written through one.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Snapshot {
    pub fn new() -> Result<Self> {
        let folder = TempDir::new().context("cannot make a temporary folder")?;
        // This marks where the repository ends.
        fs::create_dir(folder.path().join(".git"))?;
        Ok(Self { folder, links: Vec::new() })
    }

    fn place(&self, path: &Path) -> io::Result<PathBuf> {
        let place = self.folder.path().join(path);
        fs::create_dir_all(place.parent().unwrap_or(&place)).map(|()| place)
    }

    pub fn add(&mut self, path: &Path, contents: &mut dyn io::Read, is_link: bool) -> io::Result<()> {
        if is_link {
            self.links.push((io::read_to_string(contents)?.into(), self.place(path)?));
            return Ok(());
        }
        io::copy(contents, &mut fs::File::create(self.place(path)?)?).map(drop)
    }

    /// Adds a file as it is in the work tree, if it is there.
    pub fn copy(&mut self, root: &Path, path: &Path) -> io::Result<()> {
        let original = root.join(path);
        match fs::read_link(&original) {
            Ok(target) => self.links.push((target, self.place(path)?)),
            Err(_) if original.is_file() => drop(fs::copy(original, self.place(path)?)?),
            Err(_) => {}
        }
        Ok(())
    }

    /// The folder that stands for the repository's root.
    pub fn finish(&mut self) -> &Path {
        #[cfg(unix)]
        for (target, place) in self.links.drain(..) {
            // It fails only where a folder stands in its place.
            let _ = std::os::unix::fs::symlink(target, place);
        }
        self.folder.path()
    }
}
