//! What the commands print.

pub mod annotations;
pub mod changes;
pub mod findings;
pub mod plan;
pub mod snippets;
pub mod terminal;

use std::collections::BTreeSet;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::Result;
use cronvoy_project::files::shown;
use cronvoy_scan::Skipped;

/// Streams a long result to standard output. A closed pipe ends it without hiding the outcome.
pub fn write_out(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes a JSON array with one item a line.
pub fn write_array(
    out: &mut dyn Write,
    items: impl Iterator<Item = impl serde::Serialize>,
) -> io::Result<()> {
    let mut is_empty = true;
    for item in items {
        out.write_all(if std::mem::take(&mut is_empty) { b"[\n" } else { b",\n" })?;
        out.write_all(terminal::safe_json(&serde_json::to_string(&item)?).as_bytes())?;
    }
    out.write_all(if is_empty { b"[]\n" } else { b"\n]\n" })
}

/// Users' text, unable to act on a terminal or to start a line that a CI runner would obey.
pub fn one_line(text: &str) -> String {
    terminal::printable(text).replace(['\n', '\t'], " ")
}

pub fn count(number: usize, noun: &str) -> String {
    cronvoy_core::schedule::words::count(number as u64, noun)
}

pub fn name_skipped(skipped: &[Skipped]) {
    let lines: BTreeSet<String> = skipped
        .iter()
        .map(|file| format!("Not checked: {}, as {}.", shown(&file.path), file.reason))
        .collect();
    lines.iter().for_each(|line| terminal::remark(&format!("{}\n", one_line(line))));
}

/// For a result that would pass for whole without the jobs of a file.
pub fn require_all_read(skipped: &[Skipped]) -> Result<()> {
    name_skipped(skipped);
    anyhow::ensure!(
        skipped.is_empty(),
        "not every file could be read, so this is not the whole picture; mend it, or exclude it in cronvoy.toml"
    );
    Ok(())
}
