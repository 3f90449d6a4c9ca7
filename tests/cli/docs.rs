//! The manual's examples. In a `console` block each `$ ` line is run and must print what follows it, where
//! a line `...` stands for any lines. A block whose language is followed by a file name is saved first.
//! `CRONVOY_BLESS=1` rewrites the generated pages and the outputs that have no `...`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Sandbox, sh};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn assert_current(path: &Path, current: &str) {
    if std::env::var_os("CRONVOY_BLESS").is_some() {
        fs::write(path, current).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    let first_change = stored.lines().zip(current.lines()).find(|(stored, current)| stored != current);
    assert!(
        stored == current,
        "{} is out of date; run the tests with CRONVOY_BLESS=1\n{first_change:#?}",
        path.display()
    );
}

fn matches(expected: &str, actual: &str) -> bool {
    let mut pieces = expected.split("...\n").collect::<Vec<_>>().into_iter();
    let mut rest = actual.strip_prefix(pieces.next().unwrap());
    let last = pieces.next_back();
    for piece in pieces {
        rest = rest.and_then(|rest| Some(rest.split_once(piece)?.1));
    }
    rest.is_some_and(|rest| last.map_or(rest.is_empty(), |last| rest.ends_with(last)))
}

fn rerun(sandbox: &Sandbox, session: &str) -> String {
    let rerun_one = |entry: &str| {
        let entry = entry.to_owned() + if entry.ends_with('\n') { "" } else { "\n" };
        let command_lines = entry.lines().take_while(|line| line.ends_with('\\')).count() + 1;
        let (command, expected) =
            entry.split_at(entry.split_inclusive('\n').take(command_lines).map(str::len).sum());
        let actual: String = sandbox
            .sh(&format!("exec 2>&1\n{command}"))
            .out
            .lines()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect();
        let actual = actual.trim_end().to_owned() + if actual.trim().is_empty() { "" } else { "\n" };
        assert!(!expected.contains("...\n") || matches(expected, &actual), "$ {command}{actual}");
        format!("$ {command}{}", if expected.contains("...\n") { expected } else { &actual })
    };
    format!("\n{session}").split("\n$ ").skip(1).map(rerun_one).collect()
}

#[test]
fn examples_print_what_the_docs_show() {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = pages
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([root().join("README.md")])
        .collect();
    let mut sessions = 0;
    for page in pages {
        let sandbox = Sandbox::new();
        let text = fs::read_to_string(&page).unwrap();
        let mut parts: Vec<String> = text.split("```").map(String::from).collect();
        for block in parts.iter_mut().skip(1).step_by(2) {
            let (info, body) = block.split_once('\n').unwrap();
            if let Some((_, file)) = info.split_once(' ') {
                sandbox.write(file, body);
            } else if info == "console" {
                sessions += 1;
                *block = format!("console\n{}", rerun(&sandbox, body));
            }
        }
        assert_current(&page, &parts.join("```"));
    }
    assert!(sessions > 10);
}

#[test]
#[ignore = "needs actionlint; scripts/test runs it"]
fn the_workflow_for_a_team_passes_actionlint() {
    let page = fs::read_to_string(root().join("docs/jobs.md")).unwrap();
    let workflow =
        page.split("```").find_map(|block| block.strip_prefix("yaml .github/workflows/jobs.yml\n"));
    Sandbox::new().run(&["actionlint", "-"], workflow.unwrap()).ok();
}

#[test]
fn the_rules_page_is_generated_from_the_rules() {
    assert_current(&root().join("docs/rules.md"), &sh("cronvoy rule --markdown").ok().out);
}
