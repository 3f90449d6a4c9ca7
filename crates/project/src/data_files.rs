//! The files that a jobs file names, and that Terraform's `file`, `templatefile` and `fileset` read.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use cronvoy_scan::Source;
use cronvoy_scan::limits::MAX_FILE_BYTES;
use cronvoy_scan::terraform::{Files, normalize};
use globset::GlobBuilder;

/// `fileset` is unresolved in a folder with more entries than this.
const MOST_ENTRIES: usize = 100_000;

/// Whether a file is of a kind that teams keep a job's settings or SQL in.
pub fn may_be_data(path: &Path) -> bool {
    let kinds = ["yaml", "yml", "json", "sql", "tftpl", "tpl", "tmpl", "txt"];
    path.extension().is_some_and(|extension| kinds.iter().any(|kind| extension.eq_ignore_ascii_case(kind)))
}

pub struct DataFiles {
    /// The real path of the repository.
    boundary: Option<PathBuf>,
    read: Mutex<HashMap<PathBuf, Option<Arc<Source>>>>,
}

impl DataFiles {
    pub fn within(repository: &Path) -> Self {
        Self { boundary: fs::canonicalize(repository).ok(), read: Mutex::default() }
    }

    /// Links are followed, since one may lead out. Git's own folder may hold credentials.
    fn is_inside(&self, path: &Path) -> bool {
        let (Ok(real), Some(boundary)) = (fs::canonicalize(path), &self.boundary) else { return false };
        real.strip_prefix(boundary).is_ok_and(|inner| inner.iter().all(|step| step != ".git"))
    }

    fn load(&self, path: &Path) -> Option<Arc<Source>> {
        let fits = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MAX_FILE_BYTES as u64);
        // Terraform takes only UTF-8, and keeps a byte-order mark.
        (fits && self.is_inside(path)).then(|| Some(Source::new(path, fs::read_to_string(path).ok()?)))?
    }
}

impl Files for DataFiles {
    fn read(&self, path: &Path) -> Option<Arc<Source>> {
        let mut read = self.read.lock().ok()?;
        read.entry(normalize(path)).or_insert_with_key(|path| self.load(path)).clone()
    }

    fn bytes(&self, path: &Path) -> Result<Vec<u8>, String> {
        match fs::metadata(path).map_err(|error| error.kind().to_string())? {
            _ if !self.is_inside(path) => Err("it is outside the repository".into()),
            file if !file.is_file() => Err("it is not a file".into()),
            file if file.len() > MAX_FILE_BYTES as u64 => {
                Err("it is far larger than the 1 MB that a job holds".into())
            }
            _ => fs::read(path).map_err(|error| error.kind().to_string()),
        }
    }

    fn list(&self, folder: &Path, pattern: &str) -> Option<Vec<String>> {
        let folder = normalize(folder);
        let pattern = Some(pattern.trim_start_matches("./")).filter(|pattern| !pattern.contains(".."))?;
        let glob = GlobBuilder::new(pattern).literal_separator(true).build().ok()?.compile_matcher();
        let depth = (!pattern.contains("**")).then(|| pattern.matches('/').count() + 1);
        let walk = ignore::WalkBuilder::new(&folder).standard_filters(false).max_depth(depth).build();
        let mut names = Vec::new();
        for (index, entry) in walk.enumerate() {
            let entry = entry.ok()?;
            let leads_elsewhere = (index == 0 || entry.path_is_symlink()) && !self.is_inside(entry.path());
            if index > MOST_ENTRIES || leads_elsewhere || entry.path_is_symlink() && entry.path().is_dir() {
                return None;
            }
            let name = entry.path().strip_prefix(&folder).ok()?;
            if glob.is_match(name) && entry.path().is_file() {
                names.push(name.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"));
            }
        }
        Some(names)
    }
}
