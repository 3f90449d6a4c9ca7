//! Which reader a file goes to, and the files that have to be read together.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::code::{self, Language};
use crate::found::{Found, Scan};
use crate::limits::{Budget, Limit, MAX_FILE_BYTES};
use crate::shell::{self, Dialect};
use crate::source::Source;
use crate::text::Text;
use crate::{clients, crontab, terraform, yaml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Terraform,
    Shell(Dialect),
    Make,
    Markdown,
    Yaml,
    Code(Language),
    Crontab,
    /// The name doesn't say. It may be a script or a crontab.
    Unnamed,
}

impl Kind {
    /// `None` for a file that is not worth opening.
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        Some(match extension {
            "tf" | "tofu" | "tfvars" => Self::Terraform,
            "json" if stem.ends_with(".tfvars") => Self::Terraform,
            "sh" | "bash" | "ksh" => Self::Shell(Dialect::Bash),
            "zsh" => Self::Shell(Dialect::Zsh),
            "ps1" => Self::Shell(Dialect::PowerShell),
            "mk" | "make" => Self::Make,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "yaml" | "yml" => Self::Yaml,
            "js" | "mjs" | "cjs" | "jsx" | "tsx" => Self::Code(Language::Tsx),
            "ts" | "mts" | "cts" => Self::Code(Language::TypeScript),
            "py" => Self::Code(Language::Python),
            "cron" | "crontab" => Self::Crontab,
            _ if matches!(stem, "makefile" | "gnumakefile") => Self::Make,
            "" | "txt" | "conf" | "tab" | "prod" | "production" | "staging" | "dev"
                if stem.contains("crontab") =>
            {
                Self::Crontab
            }
            "" if path
                .parent()
                .is_some_and(|folder| folder.ends_with("cron.d") || folder.ends_with("crontabs")) =>
            {
                Self::Crontab
            }
            "" => Self::Unnamed,
            "txt" | "conf" | "tab" if stem.contains("cron") => Self::Unnamed,
            _ => return None,
        })
    }

    /// Settles what an unnamed file is, from its first lines.
    pub fn given_start(self, start: &[u8]) -> Option<Self> {
        if !matches!(self, Self::Unnamed | Self::Crontab) {
            return Some(self);
        }
        let start = String::from_utf8_lossy(start);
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
    pub fn is_promising(self, bytes: &[u8]) -> bool {
        match self {
            Self::Shell(_) | Self::Make | Self::Markdown => clients::is_mentioned(bytes),
            Self::Yaml => yaml::is_promising(bytes),
            Self::Code(language) => code::is_promising(bytes, language),
            Self::Crontab => {
                crontab::is_crontab(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}'), true)
            }
            Self::Terraform => true,
            Self::Unnamed => false,
        }
    }
}

/// One file, or all the Terraform files that can affect one another.
#[derive(Clone)]
pub struct Unit {
    pub kind: Kind,
    pub sources: Vec<Arc<Source>>,
    /// The files named by `--var-file`.
    pub chosen: Vec<Arc<Source>>,
}

impl Unit {
    pub fn file(kind: Kind, source: Arc<Source>) -> Self {
        Self { kind, sources: vec![source], chosen: Vec::new() }
    }

    /// A file that is already in memory, if it is of a kind that can hold jobs.
    pub fn of_text(path: impl AsRef<Path>, text: &str) -> Option<Self> {
        let start = &text.as_bytes()[..text.len().min(Kind::START)];
        let kind = Kind::of_path(path.as_ref())?
            .given_start(start)
            .filter(|kind| kind.is_promising(text.as_bytes()))?;
        Some(Self::file(kind, Source::new(path.as_ref(), text)))
    }

    pub fn scan(&self) -> Scan {
        let mut scan = Scan::default();
        let Some(source) = self.sources.first() else { return scan };
        if let Some(large) = self.sources.iter().find(|source| source.text.len() > MAX_FILE_BYTES) {
            scan.skip(large, Limit::FileSize);
            return scan;
        }
        let splits_at_line_feeds =
            matches!(self.kind, Kind::Shell(_) | Kind::Make | Kind::Markdown | Kind::Crontab);
        if splits_at_line_feeds && source.text.trim_end().contains('\r') && !source.text.contains('\n') {
            scan.unreadable(source.path.clone(), "its lines end in a carriage return alone");
            return scan;
        }
        let budget = Budget::new(source.text.len());
        match self.kind {
            Kind::Terraform => terraform::read(&self.sources, &self.chosen, &mut scan),
            Kind::Shell(dialect) => shell::read(Text::whole(source), dialect, &[], &budget, &mut scan),
            Kind::Make => shell::make::read(&Text::whole(source), &budget, &mut scan),
            Kind::Markdown => shell::markdown::read(&Text::whole(source), &budget, &mut scan),
            Kind::Yaml => yaml::read(source, &budget, &mut scan),
            Kind::Code(language) => code::read(source, language, &budget, &mut scan),
            Kind::Crontab => crontab::read(source, &budget, &mut scan),
            Kind::Unnamed => {}
        }
        if let Some(limit) = budget.passed() {
            scan = Scan::default();
            scan.refuse(source, limit);
        }
        drop_repeats(&mut scan.jobs);
        scan
    }

    /// The scan, and how many jobs it has, followed by those of the environments that `--var-file` left
    /// out: a fix has to be right for them too.
    pub(crate) fn scan_all_environments(&self) -> (Scan, usize) {
        let mut scan = self.scan();
        let asked_about = scan.jobs.len();
        if !self.chosen.is_empty() {
            scan.jobs.extend(Self { chosen: Vec::new(), ..self.clone() }.scan().jobs);
        }
        (scan, asked_about)
    }
}

/// A loop or several environments can yield the same job from the same literals.
fn drop_repeats(jobs: &mut Vec<Found>) {
    let mut first_seen = HashMap::with_capacity(jobs.len());
    let firsts: Vec<usize> = jobs
        .iter()
        .enumerate()
        .map(|(index, found)| *first_seen.entry(found.identity()).or_insert(index))
        .collect();
    drop(first_seen);
    for (index, &first) in firsts.iter().enumerate() {
        if first != index
            && jobs[first].environment.as_ref().map(Arc::as_ptr)
                != jobs[index].environment.as_ref().map(Arc::as_ptr)
        {
            jobs[first].environment = None;
        }
    }
    let mut is_first = firsts.into_iter().enumerate().map(|(index, first)| index == first);
    jobs.retain(|_| is_first.next().unwrap_or(true));
}
