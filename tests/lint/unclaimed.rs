//! Schedules that no reader claims.

use crate::{NONE, Repo, script};

fn listed(repo: &Repo) -> Vec<String> {
    let describe = |job: &serde_json::Value| {
        format!("{} {} {} {}", job["service"], job["name"], job["schedule"], job["time_zone"])
            .replace('"', "")
    };
    repo.json("list").iter().map(describe).collect()
}

#[test]
fn any_source_or_configuration_is_read() {
    let table = [
        (
            "dags.yaml",
            "jobs:\n  - name: a\n    schedule: 0 5 * * *\n    timezone: Asia/Tokyo\n  - name: b\n",
            "a 0 5 * * * Asia/Tokyo",
        ),
        ("values.yaml", "\u{feff}backup:\r\n  schedule: '@daily' # why\r\n", "backup @daily null"),
        (
            "index.ts",
            "new Job('x', {\n  name: 'sync',\n  schedule: 'every 5 minutes',\n});\n",
            "sync every 5 minutes null",
        ),
        ("terragrunt.hcl", "inputs = {\n  export = \"0 5 * * MON\"\n}\n", "export 0 5 * * MON null"),
        ("jobs.cue", "sync: {\n\tcron: *\"*/5 * * * *\" | string\n}\n", "sync */5 * * * * null"),
        ("tables.py", "TABLES = [('orders', '30 2 * * *')]\n", "TABLES 30 2 * * * null"),
        (".env.staging", "POLL_EVERY='every 3 minutes'\n", "POLL_EVERY every 3 minutes null"),
        ("schedule", "0 4 * * 1\n", "null 0 4 * * 1 null"),
    ];
    for (name, text, expected) in table {
        assert_eq!(listed(&Repo::new(&[(name, text)])), [format!("unknown {expected}")], "{name}");
    }
}

#[test]
fn comments_prose_tests_and_sums_are_left_out() {
    let repo = Repo::new(&[
        (
            "a.py",
            "# '0 5 * * *'\nx = 1  # '0 5 * * *'\n\"\"\"\nschedule='0 5 * * *'\n\"\"\"\nsize = 5 * 60 * 60\nprint('use 0 5 * * * here')\n",
        ),
        ("tests/a.py", "x = '0 5 * * *'\n"),
        ("a_test.go", "x := \"0 5 * * *\"\n"),
        ("b.go", "// Code generated. DO NOT EDIT.\nx := \"0 5 * * *\"\n"),
        ("README.md", "Use `0 5 * * *`.\n"),
    ]);
    assert_eq!(listed(&repo), NONE);
}

#[test]
fn a_secret_on_the_same_line_is_not_shown() {
    let out = Repo::new(&[("jobs.json", r#"{"schedule": "0 0 31 2 *", "password": "hunter2hunter2"}"#)])
        .run("lint")
        .out;
    assert!(out.contains("never-runs") && !out.contains("hunter2"), "{out}");
}

#[test]
fn only_the_rules_of_every_dialect_apply_and_nothing_is_changed_or_exported() {
    let values =
        "a: '0 22-2 * * *'\nschedule: '0 25 * * *'\nc: '0 0 31 2 *'\nd: '0 0 12 * * ?'\ne: '0 25 * * *'\n";
    let repo = Repo::new(&[("values.yaml", values), ("deploy.sh", &script("0 9 * * *"))]);
    assert_eq!(
        repo.findings("lint --fix"),
        ["values.yaml:2 warning invalid-schedule", "values.yaml:3 warning never-runs"]
    );
    assert_eq!(repo.read("values.yaml"), values);
    assert!(repo.run("lint").err.contains("Checked 1 schedule fully, and 4 of an unknown service in part"));
    assert_eq!(repo.run("export --as terraform").out.matches("resource ").count(), 1);
}
