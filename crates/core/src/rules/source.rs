//! The rules about a file's text and a team's policy, which the scanner and the linter check.

use super::{RuleDoc, Severity};

pub(super) static UNQUOTED_SCHEDULE: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A schedule needs quotes in the shell or in YAML",
    details: "A shell splits an unquoted schedule at its spaces and turns each `*` into file names, also when \
        it comes from a variable. YAML reads a value that starts with `*` as an alias, and refuses one that \
        starts with `@`. Where the variable's value is not known, this is a warning.",
    bad: "gcloud scheduler jobs create http report --schedule=$SCHEDULE",
    good: "gcloud scheduler jobs create http report --schedule=\"$SCHEDULE\"",
};

pub(super) static START_DATE: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A DAG's start date loses runs, or queues many",
    details: "Airflow 2 makes a run when its interval ends, and only if the interval began after the start date. \
        A start that moves with the clock passes the beginning of any longer interval, such as a weekend. \
        With an old, fixed start and no `catchup`, it queues every run since; that is a note, as the \
        environment may turn catching up off.",
    bad: "DAG('report', schedule='0 5 * * 1-5', start_date=datetime.now() - timedelta(days=1))",
    good: "DAG('report', schedule='0 5 * * 1-5', start_date=datetime(2027, 1, 1), catchup=False)",
};

pub(super) static DUPLICATE_NAME: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "One name is given to two jobs",
    details: "A Cloud Scheduler job's name is unique in its project and region. Terraform plans both resources \
        without a word, and the apply fails at the second. Two cases are warnings: a workflow that runs a \
        bare `create` on every push, and one DAG id in two files of a folder, of which Airflow keeps one.",
    bad: "resource \"google_cloud_scheduler_job\" \"early\" {\n  name     = \"sync\"\n  schedule = \"0 6 * * *\"\n}\n\
        resource \"google_cloud_scheduler_job\" \"late\" {\n  name     = \"sync\"\n  schedule = \"0 18 * * *\"\n}",
    good: "resource \"google_cloud_scheduler_job\" \"both\" {\n  name     = \"sync\"\n  schedule = \"0 6,18 * * *\"\n}",
};

pub(super) static OVERLAPPING_RUNS: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A Cloud Run job can still be running when it is started again",
    details: "The request that starts a Cloud Run job returns at once, so Cloud Scheduler does not wait for the \
        work. This is reported where the same script or Terraform gives the job a timeout of more than twice \
        the gap between two runs.",
    bad: r#"gcloud run jobs deploy etl --image=etl --task-timeout=3m
gcloud scheduler jobs create http etl --schedule='* * * * *' \
  --uri=https://run.googleapis.com/v2/projects/shop/locations/us-central1/jobs/etl:run"#,
    good: r#"gcloud run jobs deploy etl --image=etl --task-timeout=3m
gcloud scheduler jobs create http etl --schedule='*/5 * * * *' \
  --uri=https://run.googleapis.com/v2/projects/shop/locations/us-central1/jobs/etl:run"#,
};

pub(super) static MISSING_TOKEN: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A job calls a private function with no token",
    details: "A function that is deployed with `--no-allow-unauthenticated` turns down a call that carries no \
        token. This is a warning, since access may be opened somewhere else.",
    bad: r#"gcloud functions deploy sync --no-allow-unauthenticated
gcloud scheduler jobs create http sync --schedule='0 9 * * *' --uri=https://us-central1-shop.cloudfunctions.net/sync"#,
    good: r#"gcloud functions deploy sync --no-allow-unauthenticated
gcloud scheduler jobs create http sync --schedule='0 9 * * *' --uri=https://us-central1-shop.cloudfunctions.net/sync \
  --oidc-service-account-email=caller@shop.iam.gserviceaccount.com"#,
};

pub(super) static IGNORED_CRONTAB: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "cron will pass over this file or line",
    details: "cron does not run a last line that has no line break, and keeps the carriage return of a Windows \
        line end in the command. In `cron.d`, each line names a user before its command, and Debian's cron skips \
        a file with a dot in its name. Most of these are warnings, since a file may be changed on its way \
        to the host.",
    bad: "0 5 * * * /bin/backup",
    good: "0 5 * * * root /bin/backup",
};

pub(super) static IGNORED_KEY: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A key is misspelt, or stands where it has no effect",
    details: "App Engine's `cron.yaml` has `timezone`, not `time_zone`. A CronJob's `concurrencyPolicy`, \
        `timeZone` and `suspend` belong beside its `schedule`. Airflow does not take a DAG's schedule or \
        `catchup` from `default_args`. A transfer's `service_account_name` inside `params` is refused, \
        which is an error.",
    bad: "DAG('report', schedule='0 5 * * *', default_args={'catchup': False})",
    good: "DAG('report', schedule='0 5 * * *', catchup=False)",
};

pub(super) static CONTRADICTS_COMMENT: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "The text beside a schedule says something else",
    details: "cronvoy reads the comment on or above a schedule's line or above its Terraform resource, the description of its job or variable, a \
        DAG's docstring and a workflow's name. It warns if they name a frequency, days or a time that the runs \
        do not have. It is silent on near misses, bounds, sentences about something else, a time that is \
        right in a zone that the text names, and a time where no zone is stated. Either side may be the wrong one, \
        so `--fix` changes neither.",
    bad: "gcloud scheduler jobs update http invoice --schedule='0 6 * * *' # on the first day of the month",
    good: "gcloud scheduler jobs update http invoice --schedule='0 6 1 * *' # on the first day of the month",
};

pub(super) static JOBS_FILE: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A jobs file cannot be applied as it is",
    details: "It is not TOML, has a table or a key that no builder has, gives a key the wrong kind of value, uses \
        a variable that is not set, or names a file that cannot be read.",
    bad: "[scheduler.http.sync]\nschedule = 'daily'\nlocation = 'us-central1'\nuri = 'https://example.com'\ntimezone = 'UTC'",
    good: "[scheduler.http.sync]\nschedule = 'daily'\nlocation = 'us-central1'\nuri = 'https://example.com'\ntime-zone = 'UTC'",
};

pub(super) static BROKEN_COMMAND: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The shell will not read a command as it looks",
    details: "A line continues only if the backslash is its very last character. After a space, a comment or \
        a missing backslash the command ends early, and the job is created without its remaining flags, or \
        not at all. Typographic quotes and no-break spaces, as copied from a document, are ordinary \
        letters to a shell.",
    bad: "gcloud scheduler jobs create http report --schedule='0 9 * * *'\n  --time-zone=Europe/Paris",
    good: "gcloud scheduler jobs create http report --schedule='0 9 * * *' \\\n  --time-zone=Europe/Paris",
};

pub(super) static MISSPELT_FLAG: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A flag is a near miss of one that gcloud or bq has",
    details: "Both clients refuse a flag that they don't know. gcloud joins words with hyphens and bq with \
        underscores. A flag that is close to no known one is left alone, since it may be new.",
    bad: "gcloud scheduler jobs create http report --schedule='0 9 * * *' --timezone=Europe/Paris",
    good: "gcloud scheduler jobs create http report --schedule='0 9 * * *' --time-zone=Europe/Paris",
};

pub(super) static WRONG_FLAG: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A flag belongs to another subcommand",
    details: "The client refuses the command. This often hides in a script that gives one list of flags to \
        both `create` and `update`: the first deploy works, and every later one fails.",
    bad: "gcloud scheduler jobs update http report --headers=Accept=text/csv",
    good: "gcloud scheduler jobs update http report --update-headers=Accept=text/csv",
};

pub(super) static DROPPED_FLAG: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "The client accepts a flag and leaves it out of the job",
    details: "With `--schedule`, `bq query` sends only the query, its destination, write mode, partitioning \
        field and key; labels, cost limits and the like are lost without a word. gcloud keeps only the last \
        of several `--headers` or `--attributes`, and `update http --clear-message-body` does nothing.",
    bad: "gcloud scheduler jobs create http report --schedule='0 9 * * *' --headers=A=1 --headers=B=2",
    good: "gcloud scheduler jobs create http report --schedule='0 9 * * *' --headers=A=1,B=2",
};

pub(super) static BAD_VALUE: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A setting is not in the form that its client or API reads",
    details: "gcloud's durations need a unit; Terraform's and Config Connector's are seconds with an `s`, and \
        their bodies are base64. gcloud's headers and attributes are `KEY=VALUE` pairs between commas. bq's \
        `--params` is JSON, and `--destination_table` is split at its last dot.",
    bad: "attempt_deadline = \"5m\"",
    good: "attempt_deadline = \"300s\"",
};

pub(super) static UNESCAPED_PERCENT: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "cron cuts a command off at `%`",
    details: "In a crontab, the first `%` without a backslash ends the command, even inside quotes, and the \
        rest becomes its standard input. This is an error where that leaves a quote or a substitution open, \
        and a warning elsewhere. Some crons for containers pass `%` through; turn the rule off for those.",
    bad: "0 3 * * * backup > /var/log/backup-$(date +%F).log",
    good: "0 3 * * * backup > /var/log/backup-$(date +\\%F).log",
};

pub(super) static UNPARSED_FILE: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A file seems to hold a schedule, and cannot be read",
    details: "It has a syntax error or cannot be opened, so its schedules were not \
        checked. Other files are checked as usual.",
    bad: "schedule = \"0 9 * * *",
    good: "schedule = \"0 9 * * *\"",
};

pub(super) static PAST_LIMIT: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "A file is larger, or nests or expands further, than cronvoy follows",
    details: "A file may have 16 MB, and a YAML document a million values. Nesting is followed 64 levels deep, \
        and variables, loops and aliases may expand to 64 MB plus 32 times the size of their source. Past \
        that, the file's schedules are not checked.",
    bad: "count = 100000000",
    good: "count = 3",
};

pub(super) static BAD_IGNORE: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "An ignore comment silences nothing",
    details: "The comment is `cronvoy: ignore[RULE] reason`, or `ignore-file` for a whole file. It has to name \
        at least one rule, with commas between several.",
    bad: "# cronvoy: ignore",
    good: "# cronvoy: ignore[dropped-flag] the label is only for readers",
};

pub(super) static POLICY_TIME_ZONE: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A job's time zone goes against the team's policy",
    details: "Runs only if `cronvoy.toml` sets `require-time-zone` or `time-zones` under `[policy]`. BigQuery \
        has no zone setting, so it is exempt.",
    bad: "gcloud scheduler jobs create http report --schedule='0 9 * * *'",
    good: "gcloud scheduler jobs create http report --schedule='0 9 * * *' --time-zone=Europe/Paris",
};

pub(super) static POLICY_INTERVAL: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A job runs more often than the team's policy allows",
    details: "Runs only if `cronvoy.toml` sets `minimum-interval` under `[policy]`. The shortest gap between \
        two runs counts, not the usual one.",
    bad: "0,5 * * * *",
    good: "0,30 * * * *",
};
