//! `gcloud scheduler jobs` and `bq` commands, given their arguments.

mod bq;
mod flags;
mod gcloud;

use cronvoy_core::finding::Span;
pub use gcloud::pause;

use crate::found::{Problem, Scan};
use crate::rules;
use crate::shell::Flaw;
use crate::source::Place;
use crate::text::Text;

pub struct Argument {
    pub text: Text,
    /// The word of the script that it came from.
    pub written: Span,
    /// Some part of it stood in quotes, or no shell reads it.
    pub quoted: bool,
    pub split: Split,
}

/// What the shell's splitting of unquoted variables did to an argument.
pub enum Split {
    None,
    /// It was cut off from the one before, at this white space.
    After(Text),
    /// It holds an unquoted variable whose value is not known.
    Possible,
}

impl Argument {
    pub fn new(text: Text) -> Self {
        Self { text, written: 0..0, quoted: true, split: Split::None }
    }
}

pub struct Invocation<'a> {
    pub arguments: &'a [Argument],
    pub script: &'a Text,
    /// The command, in `script`.
    pub span: Span,
    pub flaws: &'a [(Flaw, Span)],
}

/// Whether a text may hold a command that this module reads.
pub fn is_mentioned(text: &[u8]) -> bool {
    let has = |word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
    has("scheduler") && has("jobs")
        || has("bq") && (has("-sch") || has("transfer_config") || has("no_auto_sch"))
}

fn program(argument: &Argument) -> &str {
    let name = argument.text.rsplit(['/', '\\']).next().unwrap_or_default();
    name.strip_suffix(".cmd").unwrap_or(name)
}

/// The script of `bash -c '…'`.
pub fn inline_script(arguments: &[Argument]) -> Option<&Text> {
    let (shell, rest) = arguments.split_first()?;
    let takes_script = |flag: &Argument| {
        flag.text.starts_with('-') && !flag.text.starts_with("--") && flag.text.contains('c')
    };
    let flag = matches!(program(shell), "bash" | "sh").then(|| rest.iter().position(takes_script))??;
    rest.get(flag + 1).map(|script| &script.text)
}

/// Reads the command if it creates or updates a job, directly or behind a wrapper such as `sudo`.
pub fn read(invocation: &Invocation, scan: &mut Scan) {
    let arguments = invocation.arguments;
    let Some(first) = arguments.first().map(|first| program(first).to_ascii_lowercase()) else { return };
    let printers =
        ["echo", "print", "log", "write-", "info", "warn", "error", "debug", "say", "msg", "die", ":", "rem"];
    if printers.iter().any(|printer| first.starts_with(printer)) {
        return;
    }
    let Some(place) = invocation.script.place_of(invocation.span.clone()) else { return };
    let start = arguments.iter().position(|argument| matches!(program(argument), "gcloud" | "bq"));
    let jobs_before = scan.jobs.len();
    match start {
        Some(start) if program(&arguments[start]) == "bq" => {
            bq::read(&arguments[start + 1..], invocation, &place, scan)
        }
        Some(start) => gcloud::read(&arguments[start + 1..], invocation, &place, scan),
        // `$GCLOUD scheduler jobs create`
        None if !arguments[0].text.is_known() => gcloud::read(&arguments[1..], invocation, &place, scan),
        None => {}
    }
    if scan.jobs.len() > jobs_before {
        let flaws = invocation
            .flaws
            .iter()
            .filter_map(|(flaw, span)| rules::broken_command::problem(*flaw, invocation.script, span));
        scan.problems.extend(flaws.map(|problem| within(problem, &place)));
    }
}

fn within(problem: Problem, command: &Place) -> Problem {
    Problem { within: Some(command.clone()), ..problem }
}
