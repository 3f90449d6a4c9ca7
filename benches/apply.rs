//! `apply` beside `terraform plan`, on the same jobs with nothing to change, both against the tests' mock.

#![allow(dead_code, reason = "the tests use the rest of their helpers")]

#[path = "../tests/cli/mock.rs"]
mod mock;
#[path = "../tests/cli/support.rs"]
mod support;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

const JOBS: usize = 300;
const ROUNDS: usize = 7;

fn main() {
    let google = mock::Google::start();
    let job = |n: usize| {
        support::listed_job(&format!("j{n}"), &format!("{} {} * * 1-5", n % 60, n % 24), json!({}))
    };
    let jobs: Vec<Value> = (0..JOBS).map(job).collect();
    google
        .state()
        .resources
        .extend(jobs.iter().map(|job| (job["name"].as_str().unwrap().into(), job.clone())));
    google.write("listing.json", json!(jobs).to_string());
    google.write("jobs/all.cronvoy.toml", google.sh("cronvoy export listing.json --as jobs").ok().out);
    // Outside the folder that `apply` sees, since it refuses Terraform's jobs.
    let module = google.home.path().join("module");
    std::fs::create_dir(&module).unwrap();
    std::fs::write(module.join("main.tf"), google.sh("cronvoy export listing.json --as terraform").ok().out)
        .unwrap();
    let terraform = format!("terraform -chdir='{}'", module.display());
    let plugins = std::env::var("CRONVOY_TERRAFORM_PLUGINS").expect("scripts/bench sets it");
    google.sh(&format!("{terraform} init -plugin-dir='{plugins}' && {terraform} apply -auto-approve")).ok();

    let commands = ["cronvoy apply jobs --yes".into(), format!("{terraform} plan -detailed-exitcode")];
    let mut times: [Vec<Duration>; 2] = Default::default();
    for _ in 0..ROUNDS {
        for (command, times) in commands.iter().zip(&mut times) {
            let start = Instant::now();
            google.sh(command).ok();
            times.push(start.elapsed());
        }
    }
    assert_eq!(google.state().changes, [""; 0]);
    let [ours, theirs] = times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64()
    });
    println!(
        "{JOBS} jobs, nothing to change: apply {ours:.2} s, terraform plan {theirs:.2} s, {:.1}×",
        theirs / ours
    );
}
