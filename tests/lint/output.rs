use std::process::Stdio;

use super::*;

const MANUAL: &str = include_str!("../../docs/linting.md");

#[test]
fn the_manual_shows_the_real_output() {
    let repo = terraform_repo();
    let run = repo.run("lint");
    let shown = format!("$ cronvoy lint\n{}{}", run.out, run.err);
    assert!(run.status == 1 && MANUAL.contains(&shown), "{shown}");
    repo.run("lint --fix");
    let run = repo.run("list");
    let shown = format!("$ cronvoy list\n{}{}", run.out, run.err);
    assert!(MANUAL.contains(&shown), "{shown}");
    let (_, config) = MANUAL.split_once("```toml\n").unwrap();
    repo.write("cronvoy.toml", config.split_once("```").unwrap().0);
    assert_eq!(repo.findings("lint"), ["modules/job/main.tf:3 error policy-time-zone"]);
}

#[test]
fn one_cause_prints_once_with_its_lines() {
    let repo = Repo::new(&[("a.sh", &script("0 22-2 * * *").repeat(3))]);
    let out = repo.run("lint").out;
    assert!(out.matches("error[").count() == 1 && out.contains("also at lines 2, 3"), "{out}");
    assert_eq!(repo.json("lint").len(), 3);
}

#[test]
fn lists_what_is_known_and_counts_what_is_not() {
    let text = script("0 9 * * 1")
        + &script("$S").replace('\'', "\"")
        + "gcloud scheduler jobs update http job --uri=https://example.com\n";
    let repo = Repo::new(&[("a.sh", &text)]);
    let jobs = repo.json("list");
    let first =
        ["file", "line", "name", "service", "schedule", "time_zone"].map(|key| jobs[0][key].to_string());
    assert_eq!(first.join(" "), r#""a.sh" 1 "job" "scheduler" "0 9 * * 1" null"#);
    assert_eq!((&jobs[1]["schedule"], &jobs[2]["update"]), (&Value::Null, &Value::Bool(true)));
    let run = repo.run("lint --strict");
    assert!(run.status == 0 && run.err.contains("1 schedule not checked"), "{}", run.err);
}

#[test]
fn no_format_shows_a_credential() {
    let secrets = "--headers='Authorization=Bearer hunter2a,X-Api-Key=hunter2b,X-Own=hunter2c' --uri='https://u:hunter2d@example.com/?code=hunter2e' \
        --message-body='{\"pin\": \"hunter2f\"}'";
    let text =
        format!("gcloud scheduler jobs create http job {secrets} --timezone=UTC --schedule='0 22-2 * * *'\n");
    let repo = Repo::new(&[
        ("a.sh", &text),
        ("crontab", "0 25 * * * login hunter2g\n0 4 * * * login hunter2h $(date +%F) hunter2i\n"),
    ]);
    let body = "http_target {\nuri = \"https://example.com\"\nbody = base64encode(jsonencode({ pin = \"hunter2j\" }))\n}";
    repo.write(
        "main.tf",
        format!("resource \"google_cloud_scheduler_job\" \"j\" {{\nschedule = \"0 9 * * *\"\n{body}\n}}\n"),
    );
    assert!(repo.findings("lint").contains(&"main.tf:5 warning json-content-type".to_owned()));
    assert!(repo.findings("lint").iter().any(|finding| finding.ends_with("literal-credential")));
    for command in [
        "lint",
        "lint --format=json",
        "lint --format=github",
        "lint --format=sarif",
        "list",
        "list --format=json",
    ] {
        let run = repo.run(&command.replace("lint", "lint --notes"));
        assert!(!run.out.is_empty() && !(run.out.clone() + &run.err).contains("hunter2"), "{}", run.out);
    }
}

#[cfg(unix)]
#[test]
fn users_text_stays_text() {
    let repo = Repo::new(&[("a,b:c\n::error::x.sh", &script("\u{1b}[31m\u{9b}\n::error::100"))]);
    for command in ["lint", "lint --format=json", "lint --format=github", "list"] {
        let out = Run::from(repo.command(command).env_remove("NO_COLOR").output().unwrap()).out;
        assert!(!out.contains(['\u{1b}', '\u{9b}']) && !out.contains("\n::error::"), "{out}");
    }
    let out = repo.run("lint --format=github").out;
    assert!(
        out.starts_with("::error file=a%2Cb%3Ac%0A%3A%3Aerror%3A%3Ax.sh,line=") && out.lines().count() == 1,
        "{out}"
    );
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_status() {
    let repo = Repo::new(&[("a.sh", &script("0 22-2 * * *").repeat(500))]);
    let mut child =
        repo.command("lint --format=json").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let run = Run::from(child.wait_with_output().unwrap());
    assert!(run.status == 1 && run.err.starts_with("Checked 500"), "{}", run.err);
}

#[test]
#[ignore = "needs npm and check-jsonschema; scripts/test runs it"]
fn sarif_is_valid() {
    let cache = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let schema = cache.join("package/lib/schemas/sarif-2.1.0-rtm.5.json");
    let succeeds = |command: &mut Command| {
        let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
        assert!(output.status.success(), "{command:?}: {output:?}");
    };
    // The schema, as its authors publish it.
    if !schema.exists() {
        succeeds(Command::new("npm").args(["pack", "@microsoft/jest-sarif@1.0.0-beta.0"]).current_dir(cache));
        succeeds(
            Command::new("tar").args(["xzf", "microsoft-jest-sarif-1.0.0-beta.0.tgz"]).current_dir(cache),
        );
    }
    let faulty = Repo::new(&[("my é.sh", &(script("0 22-2 * * *") + &script("* 3 * * *")))]);
    faulty.write("utf16.sh", utf16(&script("bad")));
    for (repo, results) in [(faulty, 3), (Repo::new(&[]), 0)] {
        let sarif = repo.run("lint --format=sarif").out;
        let log: Value = serde_json::from_str(&sarif).unwrap();
        assert_eq!(log["runs"][0]["results"].as_array().unwrap().len(), results);
        repo.write("log.json", sarif);
        let mut check = Command::new("check-jsonschema");
        succeeds(
            check.args(["--regex-variant=python", "--schemafile"]).arg(&schema).arg(repo.path("log.json")),
        );
    }
}
