use cronvoy_core::job::Pair;

use super::*;

#[test]
fn reads_variables_zones_and_users() {
    let text = "MAILTO=\"\"\n0 1 * * * root /bin/a\nCRON_TZ = Asia/Tokyo\nA='b c'\n@daily\tapp  date +\\%F\n";
    let jobs = scan("etc/cron.d/app", text).jobs;
    assert_eq!([&jobs[0], &jobs[1]].map(|found| found.job.time_zone.text()), [None, Some("Asia/Tokyo")]);
    assert_eq!(jobs[1].job.environment.entries(), [Pair::new("MAILTO", ""), Pair::new("A", "b c")]);
    assert_eq!(jobs[1].job.command.text(), Some("date +%F"));
    assert_eq!(jobs[1].job.extras, ["the user `app`"]);
}

#[test]
fn knows_a_crontab_by_its_name_or_its_lines() {
    assert_eq!(schedules("deploy/jobs", "# nightly\n0 1 * * * /bin/a\n"), ["0 1 * * *"]);
    assert_eq!(schedules("backup.cron", "$(MINUTE) 1 * * * /bin/a\n@reboot /bin/b\n"), ["?", "@reboot"]);
    for text in ["1 2 3 4 5 6\n", "* one of the things to do\n", "Notes\n0 1 * * * /bin/a\n", "* @owner\n"] {
        assert_eq!(schedules("NOTES", text), NONE, "{text}");
    }
    assert_eq!(schedules("bin/crontab", "#!/bin/sh\n2>&1 echo a b c d e\n"), NONE);
}

#[test]
fn reports_a_percent_sign_that_cuts_the_command() {
    let table: &[(&str, &[&str])] = &[
        ("backup > $(date +%F).log", &["error unescaped-percent: %"]),
        ("date +%F", &["warning unescaped-percent: %"]),
        ("date +\\%F # 100% safe", &[]),
    ];
    for (command, expected) in table {
        assert_eq!(findings("crontab", &format!("0 4 * * * {command}\n")), *expected, "{command}");
    }
}
