use super::*;

#[test]
fn fixes_across_files_and_then_passes() {
    let repo = terraform_repo();
    let run = repo.run("lint --fix modules/job/main.tf");
    assert_eq!(repo.read("prod/terraform.tfvars"), "when = \"0 0-2,22-23 * * *\"\n");
    assert_eq!(
        (run.status, &*run.err),
        (0, "Made 1 edit in prod/terraform.tfvars.\nChecked 1 schedule: no problems.\n")
    );
}

#[test]
fn a_fix_has_to_suit_jobs_outside_the_paths_too() {
    let repo = terraform_repo();
    let shared = "variable \"at\" { default = \"3 19 * * *\" }\noutput \"at\" { value = var.at }\n";
    repo.write("both/variables.tf", shared);
    repo.write(
        "both/query.tf",
        "resource \"google_bigquery_data_transfer_config\" \"q\" {\n  schedule = var.at\n}\n",
    );
    repo.write("both/job.tf", "resource \"google_cloud_scheduler_job\" \"j\" {\n  schedule = var.at\n}\n");
    assert_eq!(repo.run("lint --fix both/query.tf").status, 1);
    assert_eq!(repo.read("both/variables.tf"), shared);
}

#[cfg(unix)]
#[test]
fn keeps_the_mode_and_leaves_links_alone() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let repo = Repo::new(&[("a.sh", &script("every 1 minute"))]);
    fs::set_permissions(repo.path("a.sh"), fs::Permissions::from_mode(0o751)).unwrap();
    symlink("a.sh", repo.path("link.sh")).unwrap();
    assert_eq!(repo.run("lint --fix link.sh").status, 1);
    assert_eq!(repo.run("lint --fix").status, 0);
    assert_eq!(repo.read("link.sh"), script("every 1 minutes"));
    assert!(repo.path("link.sh").is_symlink());
    assert_eq!(fs::metadata(repo.path("a.sh")).unwrap().permissions().mode() & 0o777, 0o751);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_file_as_it_was() {
    let before = script("every 1 minute") + &"# more\n".repeat(1000);
    let repo = Repo::new(&[("a.sh", &before)]);
    // A limit on file size fails the write as a full disk would.
    let limited = ["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" lint --fix", CRONVOY];
    let run = Run::from(Command::new("sh").args(limited).current_dir(repo.path("")).output().unwrap());
    assert!(run.status == 2 && run.err.contains("cannot fix a.sh, so it is left as it was"), "{}", run.err);
    assert_eq!(repo.read("a.sh"), before);
    assert_eq!(fs::read_dir(repo.path("")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn says_why_it_leaves_a_file_alone() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let wrong = script("every 1 minute");
    let job = "resource \"google_cloud_scheduler_job\" \"job\" {\n  schedule = \"every 1 minute\"\n}\n";
    let caller = "module \"job\" {\n  source = \"./linked\"\n}\n";
    let repo = Repo::new(&[
        ("hard.sh", &wrong),
        ("locked.sh", &wrong),
        ("elsewhere/main.tf", job),
        ("app/main.tf", caller),
    ]);
    repo.write("latin1.sh", [b"# caf\xe9\n", wrong.as_bytes()].concat());
    repo.write("utf16.sh", utf16(&wrong));
    fs::hard_link(repo.path("hard.sh"), repo.path("twin")).unwrap();
    fs::set_permissions(repo.path("locked.sh"), fs::Permissions::from_mode(0o444)).unwrap();
    symlink("../elsewhere", repo.path("app/linked")).unwrap();
    let table = [
        ("hard.sh", "hard link"),
        ("locked.sh", "read-only"),
        ("latin1.sh", "not in UTF-8"),
        ("utf16.sh", "not in UTF-8"),
        ("app", "symbolic link"),
    ];
    for (path, reason) in table {
        for command in ["lint", "lint --fix"] {
            let run = repo.run(&format!("{command} {path}"));
            assert!(
                run.status == 1
                    && run.out.contains(reason)
                    && !run.err.contains("mend")
                    && !run.err.contains("edit"),
                "{}{}",
                run.out,
                run.err
            );
        }
    }
    assert_eq!(repo.read("elsewhere/main.tf"), job);
}

#[test]
fn keeps_a_byte_order_mark() {
    let repo = Repo::new(&[("a.sh", &format!("\u{feff}{}", script("every 1 minute")))]);
    repo.run("lint --fix");
    assert_eq!(repo.read("a.sh"), format!("\u{feff}{}", script("every 1 minutes")));
}
