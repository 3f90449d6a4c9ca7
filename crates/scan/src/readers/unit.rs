//! Which reader a file goes to, and the files that have to be read together.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use cronvoy_core::schedule::Span;

use super::end_state::Script;
use super::{clients, code, crontab, jobs_file, script, terraform, unclaimed, yaml};
use crate::jobs::problems::callee;
use crate::jobs::{Environment, PlacedJob, Scan};
use crate::languages::program::Language;
use crate::languages::shell::syntax::Dialect;
use crate::text::limits::Budget;
use crate::text::{Place, Source, Traced, Unread};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Terraform,
    Shell(Dialect),
    Make,
    Markdown,
    Yaml,
    Code(Language),
    Crontab,
    /// A `*.cronvoy.toml`.
    Jobs,
    /// The name doesn't say. It may be a script or a crontab.
    Unnamed,
    /// Any source or configuration, for the schedules that no other reader claims.
    Any,
}

impl FileKind {
    /// `None` for a file that is not worth opening.
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let is_in = |folder: &str| path.parent().is_some_and(|parent| parent.ends_with(folder));
        Some(match extension {
            // Terraform would not load such a file, so it must not join its module.
            "example" | "sample" | "dist" | "template" | "tmpl" | "tpl" | "j2" => {
                return Self::of_path(&path.with_file_name(stem))
                    .filter(|kind| !matches!(kind, Self::Terraform | Self::Jobs | Self::Unnamed));
            }
            "tf" | "tofu" | "tfvars" => Self::Terraform,
            "json" if [".tfvars", ".tf", ".tofu"].iter().any(|end| stem.ends_with(end)) => Self::Terraform,
            "sh" | "bash" | "ksh" => Self::Shell(Dialect::Bash),
            "zsh" => Self::Shell(Dialect::Zsh),
            "ps1" => Self::Shell(Dialect::PowerShell),
            "mk" | "make" => Self::Make,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "yaml" | "yml" => Self::Yaml,
            "js" | "mjs" | "cjs" | "jsx" | "tsx" => Self::Code(Language::Tsx),
            "ts" | "mts" | "cts" => Self::Code(Language::TypeScript),
            "toml" if stem.ends_with(".cronvoy") => Self::Jobs,
            "py" => Self::Code(Language::Python),
            "cron" | "crontab" => Self::Crontab,
            _ if matches!(stem, "makefile" | "gnumakefile") => Self::Make,
            "" | "txt" | "conf" | "tab" | "prod" | "production" | "staging" | "dev"
                if stem.contains("crontab") =>
            {
                Self::Crontab
            }
            "" if is_in("crontabs") => Self::Crontab,
            _ if is_in("cron.d") => Self::Crontab,
            "" => Self::Unnamed,
            "txt" | "conf" | "tab" if stem.contains("cron") => Self::Unnamed,
            _ => return None,
        })
    }

    /// Settles what an unnamed file is, from its first lines.
    pub fn given_start(self, start: &str) -> Option<Self> {
        if !matches!(self, Self::Unnamed | Self::Crontab) {
            return Some(self);
        }

        let start = start.trim_start_matches('\u{feff}');
        let interpreter = start.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
        let runs = |shell: &str| interpreter.split(['/', ' ']).any(|word| word == shell);
        let whole_lines = start
            .rsplit_once('\n')
            .filter(|_| start.len() >= Self::START / 2)
            .map_or(start, |(lines, _)| lines);
        if ["sh", "bash", "dash", "ksh"].into_iter().any(runs) {
            Some(Self::Shell(Dialect::Bash))
        } else if runs("zsh") {
            Some(Self::Shell(Dialect::Zsh))
        } else {
            (self == Self::Crontab || crontab::is_crontab(whole_lines, false)).then_some(Self::Crontab)
        }
    }

    /// How much of a file `given_start` needs.
    pub const START: usize = 8192;

    /// A quick test that no file with a job fails. Terraform's files are judged by `terraform::groups`.
    pub fn is_promising(self, text: &str) -> bool {
        let bytes = text.as_bytes();
        match self {
            Self::Shell(_) | Self::Make | Self::Markdown => clients::is_mentioned(bytes),
            Self::Yaml => yaml::is_promising(bytes),
            Self::Code(language) => code::is_promising(bytes, language),
            Self::Crontab => crontab::is_crontab(text.trim_start_matches('\u{feff}'), true),
            Self::Terraform | Self::Jobs => true,
            Self::Unnamed => false,
            Self::Any => unclaimed::is_promising(text),
        }
    }
}

/// One file, or all the Terraform files that can affect one another.
#[derive(Clone)]
pub struct Unit {
    pub kind: FileKind,
    pub sources: Vec<Arc<Source>>,
    /// The files named by `--var-file`.
    pub chosen: Vec<Arc<Source>>,
    /// For a jobs file, `--env` and `--var`.
    pub choice: Arc<jobs_file::Choice>,
    /// What a jobs file, or Terraform's `file` and its like, can read.
    pub data_files: Option<Arc<dyn terraform::Files>>,
    /// For [`FileKind::Any`], the parts of the file that are other units' schedules, in order.
    pub claimed: Vec<Span>,
}

impl Unit {
    pub fn file(kind: FileKind, source: Arc<Source>) -> Self {
        Self {
            kind,
            sources: vec![source],
            chosen: Vec::new(),
            choice: Arc::default(),
            data_files: None,
            claimed: Vec::new(),
        }
    }

    /// A file that is already in memory, if it is of a kind that can hold jobs.
    pub fn of_text(path: impl AsRef<Path>, text: &str) -> Option<Self> {
        let start = &text[..text.floor_char_boundary(FileKind::START)];
        let kind =
            FileKind::of_path(path.as_ref())?.given_start(start).filter(|kind| kind.is_promising(text))?;
        Some(Self::file(kind, Source::new(path.as_ref(), text)))
    }

    /// Every job, to be taken [`Scan::as_written`] or in its [`Scan::end_state`].
    pub fn scan(&self, now: DateTime<Utc>) -> Scan {
        let mut scan = Scan::default();
        match self.sources.first() {
            _ if self.kind == FileKind::Terraform => {
                terraform::read(&self.sources, &self.chosen, self.data_files.as_deref(), false, &mut scan)
            }
            Some(source) => self.read_file(source, now, &mut scan),
            None => {}
        }
        drop_repeats(&mut scan.jobs);
        if !scan.callees.is_empty() {
            scan.problems.extend(callee::problems(&scan.jobs, &scan.callees, now));
        }
        scan
    }

    fn read_file(&self, source: &Arc<Source>, now: DateTime<Utc>, scan: &mut Scan) {
        if let Some(cause) = source.unread() {
            return scan.unreadable(source, &cause);
        }
        let splits_at_line_feeds =
            matches!(self.kind, FileKind::Shell(_) | FileKind::Make | FileKind::Markdown | FileKind::Crontab);
        if splits_at_line_feeds && source.text.trim_end().contains('\r') && !source.text.contains('\n') {
            return scan
                .unreadable(source, &Unread::Failed("its lines end in a carriage return alone".into()));
        }
        let budget = Budget::new(source.text.len());
        let mut script = Script::new(&budget, now);
        match self.kind {
            FileKind::Shell(dialect) => {
                script::read(Traced::whole(source), dialect, &|_| None, &mut script, scan)
            }
            FileKind::Make => script::make::read(&Traced::whole(source), &budget, now, scan),
            FileKind::Markdown => script::markdown::read(&Traced::whole(source), &mut script, scan),
            FileKind::Yaml => yaml::read(source, &budget, now, scan),
            FileKind::Code(language) => code::read(source, language, &budget, now, scan),
            FileKind::Crontab => crontab::read(source, &budget, scan),
            FileKind::Jobs => {
                jobs_file::read(source, &self.choice, self.data_files.as_deref(), &budget, now, scan)
            }
            FileKind::Any => unclaimed::read(source, &self.claimed, scan),
            FileKind::Terraform | FileKind::Unnamed => {}
        }
        script.finish(scan);
        if let Some(limit) = budget.passed() {
            *scan = Scan::default();
            scan.refuse(source, limit);
        }
    }

    /// What else uses Terraform's values, in any environment. `None` if a file or a limit keeps that hidden.
    pub fn other_uses(&self) -> Option<Vec<(Place, String)>> {
        let mut scan = Scan::default();
        if self.kind == FileKind::Terraform {
            terraform::read(&self.sources, &self.chosen, self.data_files.as_deref(), true, &mut scan);
        }
        if !self.chosen.is_empty() {
            terraform::read(&self.sources, &[], self.data_files.as_deref(), true, &mut scan);
        }
        scan.skipped.is_empty().then_some(scan.protected)
    }

    /// The scan, and how many jobs it has, followed by those of the environments that `--var-file` or `--env` left
    /// out: a fix has to be right for them too.
    pub fn scan_all_environments(&self, now: DateTime<Utc>) -> (Scan, usize) {
        let mut scan = self.scan(now).as_written();
        let asked_about = scan.jobs.len();
        if !self.chosen.is_empty() || self.choice.environment.is_some() {
            let choice = Arc::new(jobs_file::Choice { environment: None, ..(*self.choice).clone() });
            scan.jobs.extend(Self { chosen: Vec::new(), choice, ..self.clone() }.scan(now).jobs);
        }
        (scan, asked_about)
    }
}

/// A loop or several environments can yield the same job from the same literals.
fn drop_repeats(jobs: &mut Vec<PlacedJob>) {
    let mut first_seen = HashMap::with_capacity(jobs.len());
    let firsts: Vec<usize> = jobs
        .iter()
        .enumerate()
        .map(|(index, placed)| *first_seen.entry(placed.identity()).or_insert(index))
        .collect();
    drop(first_seen);
    for (index, &first) in firsts.iter().enumerate().filter(|(index, first)| index != *first) {
        let environments = std::mem::take(&mut jobs[index].environments);
        let last_file = |environments: &[Environment]| environments.last()?.file().map(Arc::as_ptr);
        if last_file(&environments).is_none()
            || last_file(&environments) != last_file(&jobs[first].environments)
        {
            jobs[first].environments.extend(environments);
        }
    }
    let mut is_first = firsts.into_iter().enumerate().map(|(index, first)| index == first);
    jobs.retain(|_| is_first.next().unwrap_or(true));
}
