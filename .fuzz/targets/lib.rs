//! What the targets share.

use chrono::{DateTime, Utc};
use cronvoy_project::lint::{Everything, Linter};
use cronvoy_project::settings::Settings;
use cronvoy_scan::Unit;

pub fn now() -> DateTime<Utc> {
    DateTime::from_timestamp(1_798_848_000, 0).unwrap()
}

/// One of some choices, picked by the input so that each is reached.
pub fn pick<'a, T>(choices: &'a [T], text: &str) -> &'a T {
    &choices[text.bytes().map(usize::from).sum::<usize>() % choices.len()]
}

/// Lints the text under each file name, and checks that every finding points into it.
pub fn lint(file_names: &[&str], text: &str) {
    // The same stack as the command line gives its readers.
    std::thread::scope(|threads| {
        let thread = std::thread::Builder::new().stack_size(cronvoy_scan::limits::STACK_BYTES);
        thread.spawn_scoped(threads, || lint_here(file_names, text)).unwrap().join().unwrap();
    });
}

fn lint_here(file_names: &[&str], text: &str) {
    let linter = Linter { settings: &Settings::default(), selection: &Everything, now: now() };
    for unit in file_names.iter().filter_map(|name| Unit::of_text(name, text)) {
        for place in linter.lint(&unit).diagnostics.iter().filter_map(|diagnostic| diagnostic.place.as_ref())
        {
            assert!(place.start().line <= place.end().line && place.text().len() <= text.len());
        }
    }
}
