//! What users stored with the first release still opens, whole. `tests/stored` is never edited, only added to.

use crate::support::Sandbox;

#[test]
fn settings_and_ignore_comments() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0");
    let found = Sandbox::new().cronvoy("lint --format json", &[folder]).json();
    let describe = |item: &serde_json::Value| {
        let file = item["file"].as_str().unwrap().rsplit('/').next().unwrap();
        format!(
            "{file}:{} {} {}\n",
            item["line"],
            item["severity"].as_str().unwrap(),
            item["rule"].as_str().unwrap()
        )
    };
    assert_eq!(
        found.as_array().unwrap().iter().map(describe).collect::<String>(),
        include_str!("../stored/0.1.0/findings.txt")
    );
}
