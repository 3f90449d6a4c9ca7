//! Shell scripts, wherever they stand: in files of their own, Makefiles, Markdown and YAML.

mod expand;
mod interpreter;
pub mod make;
pub mod markdown;
mod parser;
mod syntax;
mod variables;
mod words;

pub use interpreter::Shell;
pub use syntax::{Dialect, Flaw};

use crate::found::Scan;
use crate::limits::Budget;
use crate::text::Text;

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Reads a whole script that starts with the given environment variables.
pub fn read(script: Text, dialect: Dialect, environment: &[(Text, Text)], budget: &Budget, scan: &mut Scan) {
    let mut shell = Shell::new(dialect, budget, scan);
    for (name, value) in environment.iter().filter(|(_, value)| budget.spend(value.weight())) {
        shell.export(name, value.clone());
    }
    shell.run_script(script);
    shell.finish();
}
