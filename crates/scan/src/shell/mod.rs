//! Shell scripts, wherever they stand: in files of their own, Makefiles, Markdown and YAML.

mod assign;
mod client;
mod expand;
mod interpreter;
pub mod make;
pub mod markdown;
mod parser;
mod syntax;
mod variables;
mod words;

use interpreter::{Environment, Shell};
pub use syntax::{Dialect, Flaw};

use crate::found::Scan;
use crate::script::Script;
use crate::traced::Traced;

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Reads a whole script that starts with the given environment variables.
pub fn read(
    text: Traced,
    dialect: Dialect,
    environment: Environment<'_>,
    script: &mut Script<'_>,
    scan: &mut Scan,
) {
    let mut shell = Shell::new(dialect, environment, script, scan);
    shell.run_script(text);
    shell.finish();
}
