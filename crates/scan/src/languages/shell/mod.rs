//! The syntax of sh, bash and zsh, and a little of PowerShell.

pub mod parser;
pub mod powershell;
pub mod syntax;
mod words;

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
