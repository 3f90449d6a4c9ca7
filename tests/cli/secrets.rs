//! A marker planted wherever a secret can be turns up in no command's output.

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::{Sandbox, create, listed_job, listed_query};

const ADDRESSES: [&str; 6] = [
    "https://example.com/run?NAME=MARK",
    "https://me:MARK@example.com/",
    "https://MARK@example.com/",
    "https://api.telegram.org/bot123456:MARK/sendMessage",
    "https://hooks.slack.com/services/T0/B0/MARK",
    "https://example.com/#NAME=MARK",
];
const BODIES: [&str; 4] = [
    r#"{"password":"MARK"}"#,
    "token=MARK&a=b",
    r#"{"url":"https://example.com/?NAME=MARK"}"#,
    "Bearer MARK",
];
const SQL: &str = r#"SELECT f("postgres://me:MARK@db/x")"#;
/// Every job has this fault, so that `lint` quotes its line.
const WRONG: &str = "0 22-2 * * *";

/// Each file, with its secret.
fn files(schedule: &str) -> Vec<(&'static str, String)> {
    let script = |flags: String| ("a.sh", create("a", &format!("--schedule='{schedule}' {flags}")));
    let terraform = |lines: String| {
        (
            "a.tf",
            format!(
                "resource \"google_cloud_scheduler_job\" \"a\" {{\n name = \"a\"\n schedule = \"{schedule}\"\n {lines}\n}}\n"
            ),
        )
    };
    let listing = |more: Value| ("a.json", json!([listed_job("a", schedule, more)]).to_string());
    let crontab = |before: &str, command: &str| ("crontab", format!("{before}\n{schedule} {command}\n"));
    let mut files = vec![
        script("--headers=NAME=MARK --headers=A=b".into()),
        script("--headers=NAME=MARK --description='uses MARK'".into()),
        script("--brand-new=MARK".into()),
        terraform("http_target {\n uri = \"https://example.com\"\n headers = { NAME = \"MARK\" }\n}".into()),
        listing(json!({ "httpTarget": { "uri": "https://example.com/", "headers": { "NAME": "MARK" } } })),
        listing(json!({ "httpTarget": null, "pubsubTarget": { "topicName": "projects/p/topics/t", "attributes": { "NAME": "MARK" } } })),
        listing(json!({ "httpTarget": null, "appEngineHttpTarget": { "relativeUri": "/run?NAME=MARK" } })),
        ("a.json", json!([listed_query("a", json!({ "params": { "query": SQL } }))]).to_string()),
        ("a.json", json!([listed_query("a", json!({ "dataSourceId": "db", "params": { "NAME": "MARK", "jdbc_url": "jdbc:mysql://db/x?password=MARK" } }))]).to_string()),
        ("a.sh", format!("bq query --display_name=a --schedule='every day 06:00' '{SQL}'\n")),
        ("cron.yaml", format!("cron:\n- {{url: '/run?NAME=MARK', schedule: '{}'}}\n", if schedule == WRONG { "every 1 minute" } else { "every day 09:00" })),
        crontab("NAME=MARK", "/bin/a"),
        crontab("DATABASE_URL=postgres://me:MARK@db/x", "/bin/a"),
        crontab("", "DB_PASS=MARK /bin/a"),
        crontab("", "mysqldump -pMARK db"),
        crontab("", "redis-cli -a MARK flushdb"),
        crontab("", "sqlplus etl/MARK@db"),
        ("crontab", "0 4 * * curl -u me:MARK example.com\n".into()),
        ("crontab", "0 4 * PASS=MARK /bin/a b\n".into()),
    ];
    for address in ADDRESSES {
        let token = json!({ "serviceAccountEmail": "a@p.iam.gserviceaccount.com", "audience": address });
        files.extend([
            script(format!("--uri='{address}'")),
            terraform(format!("http_target {{ uri = \"{address}\" }}")),
            listing(json!({ "httpTarget": { "uri": address, "oidcToken": token } })),
            crontab(&format!("HOOK={address}"), "/bin/a"),
            crontab("", &format!("curl '{address}'")),
        ]);
    }
    for body in BODIES {
        files.extend([
            script(format!("--message-body='{body}'")),
            terraform(format!(
                "http_target {{\n uri = \"https://example.com\"\n body = base64encode({body:?})\n}}"
            )),
            listing(json!({ "httpTarget": { "uri": "https://example.com/", "body": format!("<{body}>") } })),
        ]);
    }
    files
}

const COMMANDS: &str = r#"
    for format in text json github sarif; do cronvoy lint $FILE --notes --format $format; done
    for format in text json; do cronvoy list $FILE --format $format; cronvoy diff $FILE $OTHER --format $format; done
    cronvoy agenda $FILE
    for format in gcloud terraform; do
      for way in '--topic t' '--run-job r --service-account a@p'; do
        cronvoy export $FILE --as $format --location us-central1 --project p --time-zone UTC $way
      done
    done"#;

/// A listing has its bodies in base64.
fn planted(text: &str, name: &str, marker: &str) -> String {
    let text = text.replace("NAME", name).replace("MARK", marker);
    match text.split_once("\"<").and_then(|(before, rest)| Some((before, rest.split_once(">\"")?))) {
        Some((before, (body, after))) => {
            format!("{before}\"{}\"{after}", BASE64_STANDARD.encode(body.replace("\\\"", "\"")))
        }
        None => text,
    }
}

proptest! {
    #![proptest_config(Config { cases: 1, rng_seed: RngSeed::Fixed(11), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn no_output_has_the_marker(seeds in prop::collection::vec(("[A-Z][a-z][0-9][A-Za-z0-9]{14,30}", "sig|code|pwd|KEY|t|[a-z]{3,8}"), 128)) {
        let mut leaks = Vec::new();
        for ((file, text), (marker, name)) in files("0 9 * * *").into_iter().chain(files(WRONG)).zip(&seeds) {
            let (sandbox, text) = (Sandbox::new(), planted(&text, name, marker));
            sandbox.write(file, &text);
            sandbox.write("plain/a.sh", create("a", "--schedule='0 8 * * *'"));
            sandbox.write("plain/jobs.json", json!([listed_job("a", "0 8 * * *", json!({}))]).to_string());
            let other = if file == "a.json" { "plain/a.sh" } else { "plain/jobs.json" };
            let out = sandbox.sh(&format!("exec 2>&1; FILE={file} OTHER={other}{COMMANDS}")).out;
            prop_assert!(out.contains("exported") && !out.contains("panicked"), "{}", out);
            let leak = out.lines().find(|line| line.to_lowercase().contains(&marker[3..14].to_lowercase()));
            leaks.extend(leak.map(|line| format!("{text} => {line}")));
        }
        prop_assert!(leaks.is_empty(), "{:#?}", leaks);
    }
}

#[test]
fn ordinary_values_stay_and_secrets_can_be_kept() {
    let sandbox = Sandbox::new();
    let flags = "--uri='https://example.com/v1/sync-orders?mode=full&sig=hunter2' --headers=Content-Type=application/json --message-body='{\"days\":3}'";
    sandbox.write("a.sh", create("a", &format!("--schedule='0 9 * * *' {flags}")));
    let ran = sandbox.cronvoy("export a.sh --as gcloud", &[]).ok();
    for words in
        ["/v1/sync-orders?mode=full&sig=", "${A_SIG}", "Content-Type=application/json", "{\"days\":3}"]
    {
        assert!(ran.out.contains(words) && ran.err.contains("A_SIG: `sig`"), "{words}: {ran:#?}");
    }
    assert!(sandbox.cronvoy("export a.sh --as gcloud --keep-secrets", &[]).ok().out.contains("sig=hunter2"));
}
