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
fn a_file_that_does_not_decode_is_named() {
    let repo = Repo::new(&[
        ("main.tf", &JOBS.replace("PATH", "jobs.yaml")),
        ("jobs.yaml", "sync:\n  schedule: */5 * * * *\n"),
    ]);
    assert_eq!(repo.findings("lint jobs.yaml"), ["jobs.yaml:2 warning unparsed-file"]);
}

#[test]
fn a_credential_in_a_file_is_not_followed() {
    let job = |value: &str| {
        let settings = format!(
            "region = \"us-east1\"\n  http_target {{ uri = \"https://example.com/${{{value}}}\" }}\n  name "
        );
        JOBS.replace("PATH", "jobs.yaml").replace("name ", &settings)
    };
    let jobs = "sync: { schedule: 0 1 * * *, db_password: opensesame, path: plain }\n";
    let repo = Repo::new(&[("jobs.yaml", jobs), ("token.txt", "opensesame"), ("secrets/hook", "opensesame")]);
    for value in
        ["each.value.path", "each.value.db_password", "file(\"token.txt\")", "file(\"secrets/hook\")"]
    {
        repo.write("main.tf", job(value));
        let run = repo.run("export main.tf --as gcloud");
        assert!(
            !(run.out.clone() + &run.err).contains("opensesame")
                && run.out.contains("/plain") == value.ends_with("path"),
            "{}{}",
            run.out,
            run.err
        );
    }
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
