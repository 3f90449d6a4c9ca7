//! Reading, naming and rewriting single files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use cronvoy_scan::limits::{Limit, MAX_FILE_BYTES};
use cronvoy_scan::{Kind, Scan, Skipped, Source};

static CURRENT_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());

pub fn absolute(path: &Path) -> PathBuf {
    cronvoy_scan::terraform::normalize(&CURRENT_FOLDER.join(path))
}

/// A path as the user would type it from here, with forward slashes.
pub fn shown(path: &Path) -> String {
    let shown =
        path.strip_prefix(&*CURRENT_FOLDER).ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path);
    shown.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub enum Unread {
    TooLarge,
    NotUtf8,
    Failed(io::Error),
}

impl Unread {
    pub fn reason(&self) -> String {
        match self {
            Self::TooLarge => Limit::FileSize.to_string(),
            Self::NotUtf8 => "it is not in UTF-8".to_owned(),
            Self::Failed(error) => format!("it cannot be read: {error}"),
        }
    }

    pub fn record(&self, path: &Path, unread: &mut Scan) {
        match self {
            Self::TooLarge => unread.skipped.push(Skipped { path: path.to_owned(), reason: self.reason() }),
            _ => unread.unreadable(path.to_owned(), &self.reason()),
        }
    }
}

/// Fills `buffer` with a file that may hold jobs, and says what it is.
pub fn read_promising(path: &Path, kind: Kind, buffer: &mut Vec<u8>) -> Result<Option<Kind>, Unread> {
    buffer.clear();
    let file = File::open(path).map_err(Unread::Failed)?;
    let read = |limit: usize, buffer: &mut Vec<u8>| {
        (&file).take(limit as u64).read_to_end(buffer).map_err(Unread::Failed)
    };
    let has_more = read(Kind::START, buffer)? == Kind::START;
    let Some(kind) = kind.given_start(buffer) else { return Ok(None) };
    if has_more && read(MAX_FILE_BYTES + 1 - Kind::START, buffer)? + Kind::START > MAX_FILE_BYTES {
        return Err(Unread::TooLarge);
    }
    // UTF-16 is not read, but is worth a word if, with its zero bytes gone, it seems to hold a job.
    if buffer.starts_with(b"\xff\xfe") || buffer.starts_with(b"\xfe\xff") {
        buffer.retain(|&byte| byte != 0);
    }
    Ok(kind.is_promising(buffer).then_some(kind))
}

pub fn source(path: &Path, bytes: &[u8]) -> Result<Arc<Source>, Unread> {
    str::from_utf8(bytes).map(|text| Source::new(path, text)).map_err(|_| Unread::NotUtf8)
}

pub fn terraform_source(path: &Path) -> Result<Arc<Source>, Unread> {
    let mut buffer = Vec::with_capacity(Kind::START);
    read_promising(path, Kind::Terraform, &mut buffer)?;
    source(path, &buffer)
}

/// A link's target may feed jobs elsewhere, and a read-only file is meant to stay as it is.
pub fn may_change(source: &Source) -> bool {
    fs::symlink_metadata(&source.path).is_ok_and(|file| file.is_file() && !file.permissions().readonly())
}

/// Replaces a file in one step, so that a failure leaves it as it was.
pub fn rewrite(old: &Source, new_text: &str) -> Result<()> {
    let path = &old.path;
    let write = || -> Result<()> {
        let metadata = fs::metadata(path)?;
        let mut temporary = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        temporary.as_file_mut().write_all(new_text.as_bytes())?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can give a file away, and only root needs to.
            let _ = fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        temporary.as_file().set_permissions(metadata.permissions())?;
        temporary.as_file().sync_data()?;
        ensure!(fs::read(path)? == old.text.as_bytes(), "it changed while it was being checked");
        temporary.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot fix {}, so it is left as it was", shown(path)))
}
