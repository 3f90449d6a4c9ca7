//! What each rule really prints for its bad example, and that it is silent on its good one.

use cronvoy_core::Rule;

use crate::support::{Ran, Sandbox, create, listed_job};

fn run(rule: Rule, example: &str) -> Ran {
    let sandbox = Sandbox::new();
    let file = match (rule, example.split(' ').next().unwrap()) {
        (_, "cronvoy") => {
            sandbox.write("two-megabytes.json", vec![b'0'; 2 << 20]);
            let flags = "--schedule=hourly --location=us-central1 --uri=https://example.com";
            return sandbox.sh(&example.replace('…', flags));
        }
        (Rule::UnquotedSchedule, _) => ("example.sh", format!("SCHEDULE='0 9 * * *'\n{example}\n")),
        (_, "gcloud" | "bq") => ("example.sh", format!("{example}\n")),
        (Rule::BadIgnore, _) => {
            ("example.sh", format!("{example}\n{}", create("a", "--schedule='0 9 * * *'")))
        }
        (Rule::UnescapedPercent, _) => ("crontab", format!("{example}\n")),
        (Rule::IgnoredCrontab, _) => ("cron.d/backup", format!("{example}\n")),
        (Rule::JobsFile, _) => ("jobs.cronvoy.toml", format!("{example}\n")),
        (Rule::FailingJob | Rule::OverdueJob | Rule::StoppedJob, _) => {
            let job =
                listed_job("sync", "0 9 * * *", serde_json::from_str(&format!("{{{example}}}")).unwrap());
            return sandbox.run(&["cronvoy", "lint", "-"], &format!("[{job}]"));
        }
        (_, "resource") => ("main.tf", format!("{example}\n")),
        (Rule::IgnoredKey | Rule::StartDate, _) => {
            ("dag.py", format!("from airflow import DAG\n{example}\n"))
        }
        (Rule::PolicyInterval, _) => ("crontab", format!("{example} /bin/a\n")),
        (Rule::BadValue | Rule::UnparsedFile | Rule::PastLimit, _) => {
            ("main.tf", format!("resource \"google_cloud_scheduler_job\" \"a\" {{\n  {example}\n}}\n"))
        }
        _ => (
            "example.js",
            format!(
                "import {{ onSchedule }} from 'firebase-functions/v2/scheduler';\nexport const job = {example}"
            ),
        ),
    };
    if rule.id().starts_with("policy") {
        sandbox.write("cronvoy.toml", "[policy]\nrequire-time-zone = true\nminimum-interval = '15m'\n");
    }
    sandbox.write(file.0, file.1);
    sandbox.sh("cronvoy lint --notes")
}

/// From the line that names the rule to the next finding, or the next part of the output.
fn finding_of(rule: Rule, example: &str) -> Option<String> {
    // The terminal's `explain` shows this one as the zone beside its sentence.
    if rule == Rule::DefaultZone {
        let findings = run(rule, &format!("{example} --format json")).json()["findings"].take();
        return findings
            .as_array()
            .unwrap()
            .iter()
            .find(|found| found["rule"] == rule.id())
            .map(|found| format!("{found}\n"));
    }
    let ran = run(rule, example);
    assert!(ran.code < 2, "{example}: {}", ran.err);
    let (output, mark) = (ran.out + "\n" + &ran.err, format!("[{}]:", rule.id()));
    let mut lines = output.lines().skip_while(|line| !line.contains(&mark));
    let title = lines.next()?;
    let details = lines.take_while(|line| line.starts_with(|c: char| c == ' ' || c.is_ascii_digit()));
    Some([title].into_iter().chain(details).map(|line| line.trim_end().to_owned() + "\n").collect())
}

#[test]
fn each_rule_s_output() {
    let each = Rule::ALL.iter().map(|&rule| {
        assert_eq!(finding_of(rule, rule.doc().good), None, "{}", rule.id());
        finding_of(rule, rule.doc().bad)
            .unwrap_or_else(|| panic!("{} is silent: {:#?}", rule.id(), run(rule, rule.doc().bad)))
    });
    insta::assert_snapshot!(each.collect::<Vec<_>>().join("\n"));
}
