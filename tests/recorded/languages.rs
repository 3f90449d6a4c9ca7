//! The values that Terraform, make and PowerShell compute. cronvoy gives the same value, or none.

use std::collections::BTreeMap;

use cronvoy_project::workspace::Workspace;

use crate::{assert_agreement, recording};

#[derive(Debug, serde::Deserialize)]
struct Case {
    files: BTreeMap<String, String>,
    expression: Option<String>,
    #[serde(default)]
    must_resolve: bool,
    /// Each description that a job is given.
    values: Vec<String>,
}

impl Case {
    /// Each job's description, or `None` where that is not known.
    fn descriptions(&self) -> Vec<Option<String>> {
        let folder = tempfile::tempdir().unwrap();
        let job = self.expression.iter().map(|expression| {
            format!("resource \"google_cloud_scheduler_job\" \"j\" {{\n  description = jsonencode({expression})\n}}\n")
        });
        for (name, text) in self.files.clone().into_iter().chain(job.map(|text| ("job.tf".into(), text))) {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let workspace = Workspace::open(&[folder.path().into()], &[], None).unwrap();
        let jobs = workspace.jobs("2027-01-02T00:00:00Z".parse().unwrap()).jobs;
        let known = |description: &cronvoy_core::job::Value<_>| {
            description.text().map(String::from).or(description.is_absent().then(String::new))
        };
        jobs.iter().map(|placed| known(&placed.job.description)).collect()
    }
}

fn compare(name: &str, least_percent_resolved: usize) {
    let cases: Vec<Case> = recording(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (mut resolved, mut disagreements) = (0, Vec::new());
    for case in &cases {
        let ours = case.descriptions();
        let is_resolved = ours.iter().all(Option::is_some);
        let is_true = ours.iter().flatten().all(|value| case.values.contains(value));
        let is_whole = case.values.iter().all(|value| ours.contains(&Some(value.clone())));
        if !is_true || if is_resolved { !is_whole } else { case.must_resolve } {
            disagreements.push(format!("{case:?}\n  cronvoy: {ours:?}"));
        }
        resolved += usize::from(is_resolved);
    }
    println!("{resolved} of {} resolved", cases.len());
    assert_agreement(cases.len(), &disagreements);
    assert!(resolved * 100 >= cases.len() * least_percent_resolved);
}

#[test]
fn terraform() {
    compare("terraform.jsonl", 75);
}

#[test]
fn make() {
    compare("make.jsonl", 25);
}

#[test]
fn powershell() {
    compare("powershell.jsonl", 20);
}
