//! cronvoy against the answers of real programs, which `scripts/record` writes beside this file.

mod languages;
mod schedulers;

fn recording(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/recorded/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn assert_agreement(cases: usize, disagreements: &[String]) {
    assert!(cases > 50);
    assert!(
        disagreements.is_empty(),
        "{}\n{} of {cases} disagree",
        disagreements.join("\n"),
        disagreements.len()
    );
}
