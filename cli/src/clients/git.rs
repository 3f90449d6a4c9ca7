//! Reads a revision through the user's git, with commands that write nothing.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

pub struct Repository {
    pub root: PathBuf,
}

/// A file at a revision.
pub struct Blob {
    id: String,
    pub is_link: bool,
}

fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).args(arguments);
    command
}

fn output_of(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = git(folder, arguments).output().context("cannot start `git`")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let root =
            output_of(folder, &["rev-parse", "--show-toplevel"]).context("this needs a git repository")?;
        Ok(Self { root: root.trim_end_matches(['\r', '\n']).into() })
    }

    /// The commit at which this branch left a revision. A shallow clone may not show that, and then it is the revision.
    pub fn fork_point(&self, revision: &str) -> Result<(String, bool)> {
        let commit = output_of(
            &self.root,
            &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")],
        )
        .map_err(|_| anyhow!("git has no revision `{revision}` here; in a shallow clone, fetch it first"))?;
        let shared = output_of(&self.root, &["merge-base", commit.trim(), "HEAD"]).ok();
        Ok((shared.as_ref().unwrap_or(&commit).trim().into(), shared.is_some()))
    }

    /// `which` is `--cached` for the tracked files, or `--others` for the rest that are not ignored.
    pub fn files(&self, which: &str) -> Result<Vec<PathBuf>> {
        let names = output_of(&self.root, &["ls-files", "-z", which, "--exclude-standard"])?;
        Ok(names.split_terminator('\0').map(PathBuf::from).collect())
    }

    /// Each file that may differ in the work tree, with what it was at a commit if it was there.
    pub fn changed_since(&self, commit: &str) -> Result<BTreeMap<PathBuf, Option<Blob>>> {
        let listing = output_of(&self.root, &["diff-index", "-z", "--raw", "--no-renames", commit, "--"])?;
        let fields: Vec<&str> = listing.split_terminator('\0').collect();
        let blob = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
            [mode, _, id, ..] if mode.starts_with(":10") || mode == ":120000" => {
                Some(Blob { id: id.into(), is_link: mode == ":120000" })
            }
            _ => None,
        };
        Ok(fields.as_chunks().0.iter().map(|[line, path]| (PathBuf::from(path), blob(line))).collect())
    }

    /// Gives each blob's contents to `take`, in turn.
    pub fn read(
        &self,
        blobs: &[(&Path, &Blob)],
        mut take: impl FnMut(&Path, &Blob, &mut dyn Read) -> std::io::Result<()>,
    ) -> Result<()> {
        let mut child =
            git(&self.root, &["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut requests, replies) =
            child.stdin.take().zip(child.stdout.take()).context("cannot talk to git")?;
        let mut replies = BufReader::new(replies);
        for (path, blob) in blobs {
            writeln!(requests, "{}", blob.id)?;
            let mut head = String::new();
            replies.read_line(&mut head)?;
            let size = head.split_whitespace().nth(2).and_then(|size| size.parse().ok());
            let size =
                size.with_context(|| format!("git does not have the old version of {}", path.display()))?;
            take(path, blob, &mut replies.by_ref().take(size))?;
            replies.skip_until(b'\n')?;
        }
        drop(requests);
        child.wait().map(drop).map_err(Into::into)
    }
}
