//! The files that Terraform reads its jobs from.

use super::*;

const JOBS: &str = r#"resource "google_cloud_scheduler_job" "job" {
  for_each  = yamldecode(file("${path.module}/PATH"))
  name      = each.key
  schedule  = each.value.schedule
  time_zone = "UTC"
}
"#;
const WRAPPED: &str = "sync:\n  schedule: 0 22-2 * * *\n";

#[test]
fn a_finding_points_into_the_file_that_has_to_change() {
    let main = JOBS.replace("PATH", "../config/jobs.yaml");
    let repo = Repo::new(&[("infra/main.tf", &main), ("config/jobs.yaml", WRAPPED)]);
    for path in [".", "infra/main.tf", "config/jobs.yaml"] {
        let run = repo.run(&format!("lint --fix {path}"));
        assert!(
            run.status == 1 && run.out.contains("config/jobs.yaml:2:15") && run.out.contains("as data"),
            "{path}: {}",
            run.out
        );
    }
    assert_eq!(repo.read("config/jobs.yaml"), WRAPPED);

    repo.write("config/jobs.yaml", WRAPPED.replace("* *\n", "* * # cronvoy: ignore[wrapped-range]\n"));
    assert_eq!(repo.run("lint").status, 0);
}

#[test]
fn a_finding_points_into_a_query() {
    let main = r#"resource "google_bigquery_data_transfer_config" "q" {
  display_name   = "q"
  data_source_id = "scheduled_query"
  schedule       = "every day 06:03"
  params         = { query = templatefile("q.sql", { table = "t" }) }
}
"#;
    let repo = Repo::new(&[("main.tf", main), ("q.sql", "DELETE FROM d.${table}\nWHERE day = '{{ ds }}'\n")]);
    let run = repo.run("lint q.sql");
    assert!(run.out.contains("unrendered-template") && run.out.contains("q.sql:2:14"), "{}", run.out);
}

#[test]
fn nothing_is_read_outside_the_repository_or_past_the_size_limit() {
    let outside = TempDir::new().unwrap();
    let secret = outside.path().join("jobs.yaml");
    fs::write(&secret, WRAPPED).unwrap();
    let relative = format!("../{}/jobs.yaml", outside.path().file_name().unwrap().display());
    let repo = Repo::new(&[
        (".git/jobs.yaml", WRAPPED),
        ("large.yaml", &(WRAPPED.to_owned() + &"\n".repeat(16 << 20))),
    ]);
    std::os::unix::fs::symlink(&secret, repo.path("link.yaml")).unwrap();
    for path in [&relative, "link.yaml", ".git/jobs.yaml", "large.yaml", "missing.yaml"] {
        repo.write("main.tf", JOBS.replace("PATH", path));
        let run = repo.run("lint main.tf");
        assert!(run.status == 0 && run.err.contains("not checked"), "{path}: {}{}", run.out, run.err);
    }
}
