//! Imports run one way. Cargo sees to that between the crates, and this between the folders of each.

use std::fs;
use std::path::{Path, PathBuf};

/// Each crate's modules, the lowest first.
const LAYERS: [(&str, &[&str]); 4] = [
    ("crates/core/src", &["schedule", "job", "rules", "builder", "zoned"]),
    ("crates/scan/src", &["text", "languages", "jobs", "readers"]),
    (
        "crates/project/src",
        &[
            "files",
            "data_files",
            "settings",
            "deployed",
            "lint",
            "workspace",
            "check",
            "agenda",
            "export",
            "apply",
            "backfill",
            "changes",
        ],
    ),
    ("cli/src", &["output", "clients", "commands"]),
];

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    fs::read_dir(&path).map_or_else(
        |_| vec![path.clone()],
        |entries| entries.flat_map(|entry| files_in(entry.unwrap().path())).collect(),
    )
}

/// The first name of each path that starts at the crate's root, from a file that is `depth` modules below it.
fn named_at_root(code: &str, depth: usize) -> Vec<&str> {
    let climb = "super::".repeat(depth);
    let starts = code
        .match_indices("crate::")
        .chain(code.match_indices(&climb).filter(|(at, _)| !code[..*at].ends_with("::")));
    let paths =
        starts.map(|(at, start)| &code[at + start.len()..]).flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split("};").next().unwrap().split(',').map(str::trim).collect(),
            None => vec![rest],
        });
    paths
        .map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
        .filter(|name| !name.is_empty())
        .collect()
}

#[test]
fn no_folder_imports_one_above_it() {
    for (root, layers) in LAYERS {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(root);
        for file in files_in(root.clone()) {
            let path = file.strip_prefix(&root).unwrap().with_extension("");
            let modules: Vec<&str> = path
                .iter()
                .map(|part| part.to_str().unwrap())
                .filter(|part| !["mod", "lib", "main"].contains(part))
                .collect();
            let Some(own) = modules.first() else { continue };
            let level = layers
                .iter()
                .position(|layer| layer == own)
                .unwrap_or_else(|| panic!("`{own}` has no layer"));
            let text = fs::read_to_string(&file).unwrap();
            let code: Vec<&str> = text
                .split("#[cfg(test)]")
                .next()
                .unwrap()
                .lines()
                .filter(|line| !line.trim().starts_with("//"))
                .collect();
            for name in named_at_root(&code.join("\n"), modules.len()) {
                // What the root exports may come from any layer, so only the top one may use it.
                assert!(
                    layers[..=level].contains(&name) || level + 1 == layers.len(),
                    "{} imports `{name}`",
                    file.display()
                );
            }
        }
    }
}
