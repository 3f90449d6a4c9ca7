//! `gcloud scheduler jobs`, `bq` and `cronvoy` commands, given their arguments.

mod bq;
mod cronvoy;
mod flags;
mod gcloud;

use chrono::{DateTime, Utc};
use cronvoy_core::schedule::Span;

use super::end_state::Effect;
use crate::jobs::{Problem, Scan, problems};
use crate::languages::shell::syntax::Flaw;
use crate::text::{Place, Traced, Tree};

pub struct Argument {
    pub text: Traced,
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
    After(Traced),
    /// It holds an unquoted variable whose value is not known.
    Possible,
}

impl Argument {
    pub fn new(text: Traced) -> Self {
        Self { text, written: 0..0, quoted: true, split: Split::None }
    }
}

pub struct Invocation<'a> {
    pub arguments: &'a [Argument],
    pub script: &'a Traced,
    /// The whole command.
    pub place: Place,
    pub flaws: &'a [(Flaw, Span)],
    /// The project that the script has made the clients' default.
    pub project: &'a Tree,
    pub now: DateTime<Utc>,
}

/// Programs that pass their arguments on as they are.
const PLAIN_WRAPPERS: [&str; 9] =
    ["sudo", "env", "time", "timeout", "nohup", "nice", "exec", "command", "uvx"];

/// Whether a text may hold a command that this module reads.
pub fn is_mentioned(text: &[u8]) -> bool {
    let has = |word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
    has("scheduler") && (has("jobs") || has("cronvoy") || has("CRONVOY"))
        || has("bq") && (has("-sch") || has("transfer_config") || has("no_auto_sch"))
}

/// Whether a text bears on such commands: it may hold one, set their project, or deploy what they call.
pub fn is_relevant(text: &str) -> bool {
    is_mentioned(text.as_bytes())
        || text.contains("gcloud") && ["config", "functions", "jobs"].iter().any(|word| text.contains(word))
}

pub fn program(argument: &Argument) -> &str {
    let name = argument.text.rsplit(['/', '\\']).next().unwrap_or_default();
    name.strip_suffix(".cmd").or(name.strip_suffix(".exe")).unwrap_or(name)
}

/// The script of `bash -c '…'`.
pub fn inline_script(arguments: &[Argument]) -> Option<&Traced> {
    let (shell, rest) = arguments.split_first()?;
    let takes_script = |flag: &Argument| {
        flag.text.starts_with('-') && !flag.text.starts_with("--") && flag.text.contains('c')
    };
    let flag = matches!(program(shell), "bash" | "sh").then(|| rest.iter().position(takes_script))??;
    rest.get(flag + 1).map(|script| &script.text)
}

/// Reads a client's command, also behind a wrapper such as `sudo`, and says what it does.
pub fn read(invocation: &Invocation, scan: &mut Scan) -> Option<Effect> {
    let arguments = invocation.arguments;
    let first = arguments.first()?;
    let printers =
        ["echo", "print", "log", "write-", "info", "warn", "error", "debug", "say", "msg", "die", ":", "rem"];
    if printers.iter().any(|printer| program(first).to_ascii_lowercase().starts_with(printer)) {
        return None;
    }
    let is_cronvoy = |argument: &Argument| {
        let names_it = || {
            argument.text.place().is_some_and(|place| place.text().to_ascii_lowercase().contains("cronvoy"))
        };
        program(argument) == "cronvoy" || !argument.text.is_known() && names_it()
    };
    let client = arguments
        .iter()
        .position(|argument| matches!(program(argument), "gcloud" | "bq") || is_cronvoy(argument));
    // `$GCLOUD scheduler jobs create`
    let client = client.or((!first.text.is_known()).then_some(0))?;
    let read = match program(&arguments[client]) {
        "bq" => bq::read,
        _ if is_cronvoy(&arguments[client]) => cronvoy::read,
        _ => gcloud::read,
    };
    let jobs_before = scan.jobs.len();
    let effect = read(&arguments[client + 1..], invocation, scan);
    if scan.jobs.len() > jobs_before {
        let flaws = invocation
            .flaws
            .iter()
            .filter_map(|(flaw, span)| problems::broken_command::problem(*flaw, invocation.script, span));
        scan.problems
            .extend(flaws.map(|problem| Problem { within: Some(invocation.place.clone()), ..problem }));
        let is_plain = PLAIN_WRAPPERS.contains(&program(first))
            && arguments[..client].iter().all(|word| program(word) != "ssh");
        if client > 0 && !is_plain {
            scan.protect(
                invocation.place.clone(),
                "the command runs through another program, which may read its arguments again",
            );
        }
    }
    effect
}
