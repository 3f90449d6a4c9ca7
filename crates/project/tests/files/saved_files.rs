//! Files as editors save them, and with comments that silence a rule.

use super::*;

#[test]
fn line_ends_marks_and_accents_do_not_move_a_finding() {
    for (name, template) in templates() {
        let clean = template.replace("SCHEDULE", "0 77 * * *");
        let (line, text) = clean.lines().enumerate().find(|(_, line)| line.contains("77")).unwrap();
        let expected = (line + 1, text[..text.find("77").unwrap()].chars().count() + 1, "77");
        for saved in [
            clean.clone(),
            clean.replace('\n', "\r\n"),
            format!("\u{feff}{clean}"),
            clean.trim_end().to_owned(),
        ] {
            let report = report(&[(name, &saved)]);
            // To cron itself, line ends do matter.
            let of_schedule = report
                .diagnostics
                .iter()
                .filter(|diagnostic| diagnostic.finding.rule.id() != "ignored-crontab");
            let places = of_schedule.map(|diagnostic| diagnostic.place.as_ref().unwrap());
            let found: Vec<_> =
                places.map(|place| (place.start().line, place.start().column, place.text())).collect();
            assert_eq!(found, [expected], "{name}: {saved:?}");
        }
    }
}

#[test]
fn line_ends_that_no_shell_or_cron_reads_are_named() {
    for (name, text) in
        [("a.sh", format!("# a\r{CREATE} --schedule=x\r")), ("crontab", "# a\r0 9 * * * a\r".to_owned())]
    {
        assert!(report(&[(name, &text)]).diagnostics[0].finding.message.contains("carriage return"));
    }
}

#[test]
fn an_ignore_comment_covers_its_line_the_next_line_or_the_job() {
    let ignore = "cronvoy: ignore[never-runs, wrapped-range] on purpose";
    let (line, command) =
        ("schedule = \"0 22-2 * * *\"", format!("{CREATE} \\\n --schedule='0 22-2 * * *' \\\n --quiet"));
    let files = [
        ("a.tf", resource(&format!("{line} # {ignore}"))),
        ("a.tf", resource(&format!("// {ignore}\n  # more\n  {line}"))),
        ("a.tf", format!("/* {ignore} */\n{}", resource(line))),
        ("a.sh", format!("# {ignore}\n{command}\n")),
        ("a.sh", format!("{command} # {ignore}\n")),
        ("a.sh", format!("{command}\n# cronvoy: ignore-file[wrapped-range] on purpose\n")),
        ("a.md", format!("<!-- {ignore} -->\n```sh\n{command}\n```\n")),
        ("a.md", format!("<!-- {ignore} -->\n```sh\ncd app\n{command}\n```\n")),
    ];
    for (name, text) in files {
        assert_eq!(findings(name, &text), NONE, "{text}");
        assert_eq!(fixed(name, &text), text);
    }
    assert_eq!(findings("a.sh", &format!("# {ignore}\ntrue\n{command}\n")), ["error wrapped-range: 22-2"]);
}

#[test]
fn an_ignore_comment_that_names_no_rule_is_reported() {
    for (comment, cause) in
        [("ignore", "has to name its rule"), ("ignore[wraped-range]", "did you mean `wrapped-range`")]
    {
        let report = report(&[("a.sh", &format!("{CREATE} --schedule='0 9 * * *' # cronvoy: {comment}"))]);
        assert!(report.diagnostics[0].finding.message.contains(cause), "{report:?}");
    }
}
