//! Commands in Markdown's code blocks. A variable set in one block holds in the next.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::Shell;
use crate::jobs::Scan;
use crate::languages::shell::syntax::Dialect;
use crate::readers::end_state::Script;
use crate::text::Traced;

pub fn read(text: &Traced, script: &mut Script<'_>, scan: &mut Scan) {
    let mut shell = Shell::new(Dialect::Bash, &|_| None, script, scan);
    let mut block: Option<(Dialect, Traced)> = None;
    for (event, span) in Parser::new(text).into_offset_iter() {
        match (event, &mut block) {
            (Event::Start(Tag::CodeBlock(kind)), _) => {
                block = dialect(&kind).map(|dialect| (dialect, Traced::default()))
            }
            (Event::Text(_), Some((_, script))) => script.push_slice(text, span),
            (Event::End(TagEnd::CodeBlock), _) => {
                if let Some((dialect, script)) = block.take() {
                    let continues_with_backticks = script.lines().any(|line| line.trim_end().ends_with(" `"));
                    shell.dialect = if continues_with_backticks { Dialect::PowerShell } else { dialect };
                    shell.run_script(script);
                }
            }
            _ => {}
        }
    }
    shell.finish();
    scan.jobs.iter_mut().for_each(|placed| placed.example = true);
}

fn dialect(kind: &CodeBlockKind) -> Option<Dialect> {
    let CodeBlockKind::Fenced(info) = kind else { return Some(Dialect::Bash) };
    let language = info.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    match language.unwrap_or("sh").to_lowercase().as_str() {
        "sh" | "bash" | "shell" | "shellscript" | "console" | "terminal" | "gcloud" | "bq" | "text"
        | "txt" | "cli" => Some(Dialect::Bash),
        "zsh" => Some(Dialect::Zsh),
        "powershell" | "pwsh" | "ps1" | "ps" => Some(Dialect::PowerShell),
        _ => None,
    }
}
