use super::*;

#[test]
fn walks_hidden_folders_and_honours_gitignore() {
    let bad = script("0 22-2 * * *");
    let repo = Repo::new(&[
        (".gitignore", "build/\n"),
        (".ci/a.sh", &bad),
        ("build/a.sh", &bad),
        ("node_modules/a.sh", &bad),
        (".git/a.sh", &bad),
    ]);
    assert_eq!(repo.findings("lint"), [".ci/a.sh:1 error wrapped-range"]);
    assert_eq!(
        repo.findings("lint build/a.sh . .ci"),
        [".ci/a.sh:1 error wrapped-range", "build/a.sh:1 error wrapped-range"]
    );
}

#[test]
fn any_one_file_of_a_terraform_job_brings_its_finding() {
    let repo = terraform_repo();
    repo.write("other/main.tf", "locals {}\n");
    for path in [".", "prod", "prod/terraform.tfvars", "prod/main.tf", "modules/job/main.tf"] {
        assert_eq!(
            repo.findings(&format!("lint {path}")),
            ["prod/terraform.tfvars:1 error wrapped-range"],
            "{path}"
        );
    }
    assert_eq!(repo.findings("lint other/main.tf"), NONE);
}

#[test]
fn follows_a_module_call_out_of_the_folder_that_was_named() {
    let repo = terraform_repo();
    fs::remove_dir(repo.path(".git")).unwrap();
    let run = Run::from(repo.command("lint").current_dir(repo.path("prod")).output().unwrap());
    assert!(run.status == 1 && run.out.contains("--> terraform.tfvars:1:11"), "{}", run.out);
}

#[test]
fn a_var_file_picks_the_environment() {
    let repo = terraform_repo();
    repo.write("prod/terraform.tfvars", "");
    repo.write("prod/env/good.tfvars", "when = \"0 9 * * *\"\n");
    repo.write("prod/env/bad.tfvars", "when = \"0 25 * * *\"\n");
    assert_eq!(repo.findings("lint"), ["prod/env/bad.tfvars:1 error invalid-schedule"]);
    assert_eq!(repo.findings("lint prod/env/good.tfvars"), NONE);
    assert_eq!(repo.findings("lint --var-file prod/env/good.tfvars"), NONE);
    assert_eq!(repo.run("lint --var-file prod/env/bad.tfvars").status, 1);
    assert_eq!(repo.run("lint --var-file missing.tfvars").status, 2);
}

#[test]
fn a_file_that_cannot_be_read_does_not_stop_the_others() {
    let repo = Repo::new(&[("good.sh", &script("0 9 * * *"))]);
    repo.write("latin1.sh", [b"# caf\xe9\n", script("bad").as_bytes()].concat());
    repo.write("unrelated.sh", b"# caf\xe9\n");
    repo.write("utf16.ps1", utf16(&script("bad")));
    repo.write("unrelated.ts", utf16("export {}"));
    repo.write("huge.yaml", "#".repeat((16 << 20) + 1));
    assert_eq!(
        repo.findings("lint"),
        [
            "huge.yaml:1 warning past-limit",
            "latin1.sh:2 error invalid-schedule",
            "utf16.ps1:1 error invalid-schedule"
        ]
    );
    let err = repo.run("lint").err;
    assert!(
        ["huge.yaml, as it is larger than 16 MB", "Checked 3 schedules", "1 file not checked"]
            .iter()
            .all(|words| err.contains(words)),
        "{err}"
    );
}

#[cfg(unix)]
#[test]
fn a_variables_file_that_cannot_be_read_leaves_its_values_unresolved() {
    let job = "variable \"at\" { default = \"0 9 * * *\" }\nresource \"google_cloud_scheduler_job\" \"job\" {\n  name = \"job\"\n  schedule = var.at\n}\n";
    let (dangling, broken) =
        (Repo::new(&[("main.tf", job)]), Repo::new(&[("main.tf", job), ("terraform.tfvars", "at = \"")]));
    std::os::unix::fs::symlink("gone", dangling.path("terraform.tfvars")).unwrap();
    for repo in [dangling, broken] {
        repo.write("jobs.json", "[]");
        assert_eq!(repo.json("list main.tf")[1]["unresolved"], true);
        assert!(repo.run("lint main.tf").err.contains("Not checked: terraform.tfvars"));
        assert_eq!(
            ["diff main.tf jobs.json", "export main.tf --as gcloud"].map(|command| repo.run(command).status),
            [2, 2]
        );
    }
}

#[test]
fn reads_examples_intervals_and_terraform_in_json() {
    let job = r#"{"variable": {"at": {"type": "string", "default": "61 * * * *"}}, "resource": {"google_cloud_scheduler_job": {"job":
        {"name": "job", "schedule": "${var.at}", "retry_config": [{"retry_count": 2}], "http_target": {"uri": "https://example.com"}}}}}"#;
    let dag = "from airflow import DAG\nDAG('a', schedule=timedelta(hours=6))\n";
    let repo =
        Repo::new(&[("cron.d/a.example", "61 * * * * root a\n"), ("dag.py", dag), ("main.tf.json", job)]);
    assert_eq!(
        repo.findings("lint"),
        ["cron.d/a.example:1 error invalid-schedule", "main.tf.json:1 error invalid-schedule"]
    );
    assert!(repo.run("list dag.py").out.contains("Every 6 hours"));
}

#[test]
fn a_missing_path_is_an_error() {
    let run = Repo::new(&[]).run("lint nowhere");
    assert!(run.status == 2 && run.err.contains("cannot read nowhere"), "{}", run.err);
}

#[cfg(unix)]
#[test]
fn links_in_a_circle_end() {
    use std::os::unix::fs::symlink;
    let repo = Repo::new(&[("a/a.sh", &script("0 9 * * *"))]);
    symlink("..", repo.path("a/up")).unwrap();
    symlink("self.tf", repo.path("self.tf")).unwrap();
    repo.write("main.tf", "module \"m\" { source = \"./a/up\" }\n");
    assert_eq!(repo.json("list").len(), 1);
}

#[cfg(unix)]
#[test]
fn a_file_without_read_permission_is_named() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let repo = Repo::new(&[("closed.sh", &script("bad")), ("open.sh", &script("0 9 * * *"))]);
    fs::set_permissions(repo.path("closed.sh"), fs::Permissions::from_mode(0o000)).unwrap();
    fs::set_permissions(repo.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = repo.command("lint");
    // Root can read anything, so it runs a copy that an ordinary user can reach.
    if fs::metadata(repo.path("")).unwrap().uid() == 0 {
        assert!(Command::new("cp").arg(CRONVOY).arg(repo.path("cronvoy")).status().unwrap().success());
        command = Command::new(repo.path("cronvoy"));
        command.arg("lint").current_dir(repo.path("")).uid(65534);
    }
    let run = Run::from(command.output().unwrap());
    assert!(
        run.err.contains("closed.sh, as it cannot be read") && run.err.contains("Checked 1 schedule"),
        "{}",
        run.err
    );
}
