//! Commands in Markdown's code blocks. A variable set in one block holds in the next.

use cronvoy_core::job::Value;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::{Dialect, Shell};
use crate::found::Scan;
use crate::limits::Budget;
use crate::text::Text;

pub fn read(text: &Text, budget: &Budget, scan: &mut Scan) {
    let mut shell = Shell::new(Dialect::Bash, budget, scan);
    let mut block: Option<(Dialect, Text)> = None;
    for (event, span) in Parser::new(text).into_offset_iter() {
        match (event, &mut block) {
            (Event::Start(Tag::CodeBlock(kind)), _) => {
                block = dialect(&kind).map(|dialect| (dialect, Text::default()))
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
    for found in &mut scan.jobs {
        found.example = true;
        // A page that shows how to pause a job does not say that it is paused.
        found.job.paused = Value::Unresolved;
    }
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
