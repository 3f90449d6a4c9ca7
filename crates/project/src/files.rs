//! Reading, naming and rewriting single files.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use cronvoy_scan::limits::MAX_FILE_BYTES;
use cronvoy_scan::{Environment, FileKind, PlacedJob, Source, Unread, decode};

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

/// `file:line`
pub fn source_of(placed: &PlacedJob) -> String {
    format!("{}:{}", shown(placed.place.path()), placed.place.start().line)
}

pub fn is_in_jobs_file(placed: &PlacedJob) -> bool {
    FileKind::of_path(placed.place.path()) == Some(FileKind::Jobs)
}

pub fn environment_name(environment: &Environment) -> String {
    match environment {
        Environment::File(source) => shown(&source.path),
        Environment::Named(name) => name.to_string(),
    }
}

pub fn failure(error: &io::Error) -> Unread {
    Unread::Failed(format!("it cannot be read: {error}"))
}

/// Fills `buffer` with a file, unless its start shows that it is of no kind that holds jobs.
pub fn read(path: &Path, kind: FileKind, buffer: &mut Vec<u8>) -> Result<Option<FileKind>, Unread> {
    buffer.clear();
    let file = File::open(path).map_err(|error| failure(&error))?;
    let read = |limit: usize, buffer: &mut Vec<u8>| {
        (&file).take(limit as u64).read_to_end(buffer).map_err(|error| failure(&error))
    };
    let has_more = read(FileKind::START, buffer)? == FileKind::START;
    let Some(kind) = kind.given_start(&decode(buffer)) else { return Ok(None) };
    if has_more && read(MAX_FILE_BYTES + 1 - FileKind::START, buffer)? + FileKind::START > MAX_FILE_BYTES {
        return Err(Unread::TooLarge);
    }
    Ok(Some(kind))
}

pub fn terraform_source(path: &Path) -> Arc<Source> {
    let mut buffer = Vec::with_capacity(FileKind::START);
    match read(path, FileKind::Terraform, &mut buffer) {
        Ok(_) => Source::new(path, decode(&buffer)),
        Err(cause) => Source::without_text(path, cause),
    }
}

/// What a file has before its text, which is at most a byte-order mark. `None` if its bytes are not that text.
fn mark_before(source: &Source) -> Option<Vec<u8>> {
    let mark = fs::read(&source.path).ok()?.strip_suffix(source.text.as_bytes())?.to_vec();
    decode(&mark).is_empty().then_some(mark)
}

/// Why a file is not to be rewritten, whatever path leads to it.
pub fn forbids_change(path: &Path) -> Option<&'static str> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
        return Some("the file has a hard link, which an edit would split from it");
    }
    if metadata.permissions().readonly() {
        return Some("the file is read-only");
    }
    str::from_utf8(&fs::read(path).ok()?).is_err().then_some("the file is not in UTF-8")
}

/// Replaces a file in one step, so that a failure leaves it as it was.
pub fn rewrite(old: &Source, new_text: &str) -> Result<()> {
    let path = &old.path;
    let write = || -> Result<()> {
        let metadata = fs::metadata(path)?;
        let mut temporary = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        let changed = "it changed while it was being checked";
        temporary.write_all(&[&mark_before(old).context(changed)?, new_text.as_bytes()].concat())?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can give a file away, and only root needs to.
            let _ = fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        temporary.as_file().set_permissions(metadata.permissions())?;
        temporary.as_file().sync_data()?;
        ensure!(mark_before(old).is_some(), changed);
        temporary.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot fix {}, so it is left as it was", shown(path)))
}
