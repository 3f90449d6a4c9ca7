//! Commands as people paste them, back into forms.

use chrono::DateTime;
use cronvoy_core::builder::{Pasted, read_command};

fn read(text: &str) -> Result<Pasted, String> {
    read_command(text, DateTime::from_timestamp(1_800_000_000, 0).unwrap()).unwrap()
}

/// The form's name and values, and its differences, each on one line.
fn summary(text: &str) -> [String; 2] {
    let Pasted { form, differences } = read(text).unwrap();
    let values = form.values.iter().map(|(flag, value)| format!("|{flag}={value}"));
    [form.name.shown().to_owned() + &values.collect::<String>(), differences.join("|")]
}

#[test]
fn a_command_gives_what_the_shell_would_give_the_client() {
    let table = [
        (
            "\u{feff}$ gcloud --quiet beta scheduler jobs create pubsub  a \\ \r\n --topic t --message-body=\"it's \\\"\\$5\\\"\" # note",
            "a|topic=t|message-body=it's \"$5\"",
        ),
        (
            "```sh\n# deploy\ngcloud scheduler jobs create http --http-method GET projects/p/locations/l/jobs/a --format json\n```",
            "a|http-method=get|project=p|location=l",
        ),
        ("gcloud scheduler jobs create http a-$ENV --uri \"${URL}/a\"", "a-${ENV}|uri=${URL}/a|vars="),
        (
            "bq --location EU query --nouse_legacy_sql --display_name 'My query' --schedule='every 6 hours' --replace=true --noappend_table 'SELECT 1'",
            "My query|location=EU|schedule=every 6 hours|replace=|sql=SELECT 1",
        ),
        (
            "bq query --no_auto_scheduling --use_legacy_sql=false --replace 'SELECT 1'",
            "|no-auto-scheduling=|replace=|sql=SELECT 1",
        ),
    ];
    for (command, form) in table {
        assert_eq!(summary(command), [form, ""]);
    }
}

#[test]
fn each_difference_is_named_without_its_value() {
    let table = [
        ("--uri `cat x9`", "`--uri` (the shell fills it in)"),
        ("--uri ${A:-x9}", "`--uri` (the shell fills it in)"),
        ("--message-body \"$x9\"", "the variables in `--message-body`"),
        ("--message-body $'x9\\n'", "`--message-body` (the shell fills it in)"),
        ("--headers A=x9 --headers B=2", "an earlier `--headers`"),
        ("--impersonate-service-account x9", "`--impersonate-service-account`"),
        ("--schedule 0 9 x9", "words that belong to no flag"),
        ("|| echo x9", "what follows the command"),
        ("--schedule 'every weekday at 9am'", "would not work as pasted"),
        ("--message-body '{\"a\":\"x9\"}'", "adds the `Content-Type`"),
        ("--uri 'https://example.com?a=x9' --oidc-service-account-email a@p", "the audience"),
    ];
    for (flags, named) in table {
        let [_, differences] = summary(&format!("gcloud scheduler jobs create http a {flags}"));
        assert!(differences.contains(named) && !differences.contains("x9"), "{flags}: {differences}");
    }
    let [form, differences] =
        summary("bq query --nouse_legacy_sql --schedule 'every 6 hours' --service_account_name a@p < x9.sql");
    assert_eq!(
        [form, differences],
        [
            "|schedule=every 6 hours",
            "not carried over: `--service_account_name` and what follows the command"
        ]
    );
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (text, cause) in [
        ("bq query 'SELECT", "not closed"),
        ("bq query --schedule “daily”", "curly"),
        ("bq ls", "only `gcloud"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{text}");
    }
    assert!(read(&format!("bq {}", " a".repeat(1 << 20))).unwrap_err().contains("longer"));
}

#[test]
fn a_command_is_found_in_a_script_but_not_in_a_crontab() {
    let [form, differences] =
        summary("A=1\ngcloud scheduler jobs describe a ||\n gcloud scheduler jobs create http a");
    assert_eq!([form, differences], ["a", "not carried over: what comes before the command"]);
    assert!(summary("bq query --schedule 'every 6 hours' 'SELECT 1'")[1].contains("GoogleSQL"));
    assert!(read_command("0 3 * * * cd a && bq query 'SELECT 1'", DateTime::UNIX_EPOCH).is_none());
}
