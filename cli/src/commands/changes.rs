//! `cronvoy changes`: what a branch does to the schedules.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use cronvoy_project::changes::snapshot::{self, Snapshot};
use cronvoy_project::changes::{Changes, Version};
use cronvoy_project::files::absolute;
use cronvoy_project::workspace::Workspace;
use cronvoy_scan::Scan;

use super::Outcome;
use super::sources::Variables;
use crate::clients::git::Repository;
use crate::output::{changes, terminal, write_array, write_out};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy changes --base main
  cronvoy changes --base origin/main --format markdown >> \"$GITHUB_STEP_SUMMARY\"

Compares the work tree with the commit at which this branch left REV. Exits 0 whatever has changed.";

#[derive(clap::Args)]
pub struct Args {
    /// The branch, tag or commit to compare with
    #[arg(long, value_name = "REV")]
    base: String,
    /// Only the jobs that these files and folders define or feed [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Evaluate Terraform with this .tfvars file, rather than with each in turn (repeatable)
    #[arg(long, value_name = "FILE")]
    var_file: Vec<PathBuf>,
    #[command(flatten)]
    variables: Variables,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    /// For a pull request or a job summary
    Markdown,
    Json,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    let repository = Repository::around(Path::new("."))?;
    let root = &repository.root;
    let (commit, is_fork_point) = repository.fork_point(&args.base)?;
    if !is_fork_point {
        terminal::note(
            "git shows no commit that the two share, as in a shallow clone, so this compares with the base's own",
        );
    }
    let mut old_files = repository.changed_since(&commit)?;
    for untracked in repository.files("--others")? {
        old_files.entry(untracked).or_default();
    }
    let changed: BTreeSet<PathBuf> = old_files.keys().cloned().collect();
    let all: BTreeSet<PathBuf> = repository.files("--cached")?.into_iter().chain(changed.clone()).collect();

    let given = if args.paths.is_empty() { &[PathBuf::from(".")][..] } else { &args.paths };
    let within = |path: &PathBuf| -> Result<PathBuf> {
        let inner = absolute(path)
            .strip_prefix(root)
            .with_context(|| format!("{} is outside this repository", path.display()))?
            .to_owned();
        ensure!(
            path.exists() || all.iter().any(|file| file.starts_with(&inner)),
            "{} is in neither version",
            path.display()
        );
        Ok(inner)
    };
    let paths = given.iter().map(within).collect::<Result<Vec<_>>>()?;

    let (mut old, mut new, mut blobs) = (Snapshot::new()?, Snapshot::new()?, Vec::new());
    // Today's settings say what is excluded from both versions.
    [&mut old, &mut new]
        .into_iter()
        .try_for_each(|snapshot| snapshot.copy(root, Path::new("cronvoy.toml")))?;
    for path in snapshot::choose(root, &changed, &all) {
        let failure = || format!("cannot read {}", path.display());
        new.copy(root, path).with_context(failure)?;
        match old_files.get(path) {
            None => old.copy(root, path).with_context(failure)?,
            Some(blob) => blobs.extend(blob.as_ref().map(|blob| (path, blob))),
        }
    }
    repository.read(&blobs, |path, blob, contents| old.add(path, contents, blob.is_link))?;

    let [old, new] = [&mut old, &mut new].map(|snapshot| read(snapshot.finish(), root, &paths, args, now));
    let found = Changes::between([&old?, &new?], now);
    write_out(|out| match args.format {
        Format::Text => out.write_all(changes::text(&found).as_bytes()),
        Format::Markdown => out.write_all(changes::markdown(&found).as_bytes()),
        Format::Json => write_array(out, found.rows.iter()),
    })?;
    if !matches!(args.format, Format::Markdown) {
        terminal::remark(&changes::summary(&found));
    }
    Ok(Outcome::Done)
}

/// `copy` stands for the repository's `root`.
fn read(copy: &Path, root: &Path, paths: &[PathBuf], args: &Args, now: DateTime<Utc>) -> Result<Version> {
    let paths: Vec<PathBuf> = paths.iter().map(|path| copy.join(path)).filter(|path| path.exists()).collect();
    let copied = |path: &PathBuf| {
        Some(copy.join(absolute(path).strip_prefix(root).ok()?)).filter(|path| path.exists())
    };
    let var_files: Vec<PathBuf> =
        args.var_file.iter().map(|path| copied(path).unwrap_or(path.clone())).collect();
    let mut scan = Scan::default();
    if !paths.is_empty() {
        scan = Workspace::open(&paths, &var_files, None)?
            .choosing(args.variables.choice())
            .jobs_and_unclaimed(now);
    }
    Ok(Version { root: copy.into(), scan: scan.end_state() })
}
