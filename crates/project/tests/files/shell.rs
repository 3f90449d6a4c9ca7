use super::*;

#[test]
fn follows_what_bash_alone_cannot_decide() {
    let table: &[(&str, &[&str])] = &[
        ("if [ \"$1\" = prod ]; then S='0 1 * * *'; else S='0 2 * * *'; fi", &["0 1 * * *", "0 2 * * *"]),
        ("case $1 in\n  a|b) S='0 1 * * *' ;;\n  *) exit 1 ;;\nesac", &["0 1 * * *"]),
        ("[[ -z $S ]] && S='0 1 * * *'", &["?", "0 1 * * *"]),
        ("S=${1:-\"0 1 * * *\"}", &["0 1 * * *"]),
        (": \"${S:=0 1 * * *}\"", &["0 1 * * *"]),
        ("S=$(yq .schedule config.yaml)", &["?"]),
        ("S='0 1 * * *'; read -p 'When? ' S", &["?"]),
        ("S=''", &["?"]),
        ("S=\"0 $HOUR * * *\"", &["?"]),
        ("S='<unix cron>'", &["?"]),
        ("S=YOUR_SCHEDULE", &["?"]),
    ];
    for (setup, expected) in table {
        assert_eq!(
            schedules("a.sh", &format!("{setup}\n{CREATE} --schedule=\"$S\"\n")),
            *expected,
            "{setup}"
        );
    }
}

#[test]
fn finds_commands_behind_wrappers_and_in_functions_that_nothing_calls() {
    let flags = "scheduler jobs create http j --schedule='0 1 * * *'";
    let scripts = [
        format!("sudo -E /opt/sdk/bin/gcloud --project p beta {flags}"),
        format!("$GCLOUD {flags}"),
        format!("deploy() {{ gcloud {flags}; }}"),
        format!("again() {{ again; gcloud {flags}; }}; again"),
        format!("ID=$(gcloud {flags} | tail -1)"),
    ];
    for script in scripts {
        assert_eq!(schedules("a.sh", &script), ["0 1 * * *"], "{script}");
    }
    assert_eq!(schedules("deploy", &format!("#!/usr/bin/env bash\ngcloud {flags}")), ["0 1 * * *"]);
}

#[test]
fn leaves_alone_what_does_not_run_or_is_not_a_job() {
    let command = format!("{CREATE} --schedule=bad");
    let scripts = [
        format!("# {command}"),
        format!("echo {command}"),
        format!("echo \"{command}\""),
        format!("cat <<'EOF'\nit's\n{command}\nEOF"),
        "gcloud scheduler jobs create http --help".to_owned(),
        "gcloud scheduler jobs create http job ...".to_owned(),
        "velero schedule create scheduler-jobs --schedule='bad'".to_owned(),
        "bq query --schema=x 'SELECT 1'".to_owned(),
    ];
    for script in scripts {
        assert_eq!(schedules("a.sh", &script), NONE, "{script}");
    }
}

#[test]
fn an_open_quote_spoils_only_what_follows_it() {
    let script = format!("{CREATE} --schedule='0 1 * * *'\necho \"oops\n{CREATE} --schedule='0 2 * * *'\n");
    assert_eq!(schedules("a.sh", &script), ["0 1 * * *"]);
    assert_eq!(findings("a.sh", &script), ["warning unparsed-file: \""]);
}

#[test]
fn reads_makefiles() {
    let makefile = format!(
        "HOUR := 1\nS = 0 $(HOUR) * * *\nQUOTED = \"0 2 * * *\" # why\nA = $(B)\nB = $(A)\n\
         define job\n\t{CREATE} --schedule=\"$(1)\"\nendef\n\
         one:\n\t@{CREATE} \\\n\t  --schedule=\"$(S)\"\n\
         two:\n\t-{CREATE} --schedule=${{QUOTED}}\n\
         three: HOUR = 3\nthree:\n\tAT='$(S)'; {CREATE} --schedule=\"$$AT\"\n\
         four:\n\t$(call job,0 4 * * *)\n\
         five:\n\t{CREATE} --schedule=$(shell cat s) --description='$(A)'\n"
    );
    assert_eq!(schedules("Makefile", &makefile), ["0 1 * * *", "0 2 * * *", "0 3 * * *", "0 4 * * *", "?"]);
    assert_eq!(findings("Makefile", &makefile), NONE);
}

#[test]
fn reads_markdown_code_blocks_as_examples() {
    let page = format!(
        "It's easy. Run `{CREATE} --schedule=bad`.\n\n```console\n$ export S='0 1 * * *'\nit's set\n```\n\n\
         1. Then:\n\n   ```bash\n   $ {CREATE} \\\n     --schedule=\"$S\"\n   ```\n\n\
         ```python\n{CREATE} --schedule=bad\n```\n\n\
         ```\n{CREATE} --schedule=[SCHEDULE] --time-zone=TIME_ZONE --location=<your region>\n```\n"
    );
    assert_eq!(schedules("README.md", &page), ["0 1 * * *", "?"]);
    assert_eq!(findings("README.md", &page), NONE);
    assert!(scan("README.md", &page).jobs.iter().all(|found| found.example));
}

#[test]
fn an_example_fails_only_for_its_schedule_or_flags() {
    let page = format!("```sh\n{CREATE} \\ # first\n  --schedule='0 22-2 * * *'\n```\n");
    assert_eq!(
        findings("README.md", &page),
        ["error wrapped-range: 22-2", "warning broken-command:  # first"]
    );
}

#[test]
fn reads_powershell() {
    let script = format!(
        "param(\n  [Parameter(Mandatory = $true)][string]$Name,\n  [string]$Schedule = \"*/5 * * * *\",\n  [string]$Zone = 'UTC'\n)\n\
         if ($exists) {{\n  {CREATE} `\n    --schedule $schedule `\n    --time-zone $Zone\n}} else {{\n  \
         $out = {CREATE} --schedule=$job.Schedule\n}}\n"
    );
    assert_eq!(schedules("deploy.ps1", &script), ["*/5 * * * *", "?"]);
    assert_eq!(findings("deploy.ps1", &script), NONE);
}

#[test]
fn a_word_that_switches_the_job_off_is_no_schedule() {
    let script = "S=${SCHEDULE:-off}\n[ \"$S\" = off ] && exit 0\ngcloud scheduler jobs update http a --schedule=\"$S\"\n";
    assert!(only_job("deploy.sh", script).schedule.is_unresolved());
}
