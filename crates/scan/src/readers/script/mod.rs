//! Shell scripts, wherever they stand: in files of their own, Makefiles, Markdown and YAML.

mod assign;
mod client;
mod expand;
mod interpreter;
pub mod make;
pub mod markdown;
mod variables;

use interpreter::{Environment, Shell};

use super::end_state::Script;
use crate::jobs::Scan;
use crate::languages::shell::syntax::Dialect;
use crate::text::Traced;

/// Reads a whole script that starts with the given environment variables.
pub fn read(
    text: Traced,
    dialect: Dialect,
    environment: Environment<'_>,
    script: &mut Script<'_>,
    scan: &mut Scan,
) {
    let (jobs_before, place) = (scan.jobs.len(), text.place());
    let may_hide_job = dialect == Dialect::PowerShell
        && text.lines().any(|line| line.contains("--schedule") && !line.trim_start().starts_with('#'));
    let mut shell = Shell::new(dialect, environment, script, scan);
    shell.run_script(text);
    shell.finish();
    if let (true, Some(place)) = (may_hide_job && scan.jobs.len() == jobs_before, place) {
        scan.skip(
            &place.source,
            "its `--schedule` stands in a PowerShell construct that cronvoy does not follow",
        );
    }
}
