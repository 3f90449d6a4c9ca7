//! The rules that the builders check as they write a command.

use super::{RuleDoc, Severity};

pub(super) static RUN_DATE_MOVES: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "In UTC the run falls on another date",
    details: "`@run_date` and the date in a table's name are in UTC. A run at 06:00 in Tokyo is at 21:00 UTC on the \
        day before, so it would read and write the wrong day. Name the zone in the SQL, and the offset in the template.",
    bad: "cronvoy bq query daily --schedule='every day 06:03' --time-zone=Asia/Tokyo \\\n  \
        --sql='DELETE FROM sales.orders WHERE day < @run_date'",
    good: "cronvoy bq query daily --schedule='every day 06:03' --time-zone=Asia/Tokyo \\\n  \
        --sql=\"DELETE FROM sales.orders WHERE day < DATE(@run_time, 'Asia/Tokyo')\"",
};

pub(super) static UNWRITABLE: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "No command would create exactly this job",
    details: "A value is missing or malformed, two settings exclude each other, or the client would drop or mangle \
        something. cronvoy then prints no command. Terraform can carry some things that gcloud and bq cannot.",
    bad: "cronvoy scheduler http sync --schedule='0 9 * * *' --location=us-central1 \\\n  \
        --uri=https://example.com/sync --http-method=patch",
    good: "cronvoy scheduler http sync --schedule='0 9 * * *' --location=us-central1 \\\n  \
        --uri=https://example.com/sync --http-method=patch --as=terraform",
};

pub(super) static INEXACT_COMMAND: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "The command is split or approximate, or has a placeholder",
    details: "Cloud Scheduler has one attempt of a job in flight at a time, but the jobs that `--split` prints know nothing \
        of each other. `--approximate` prints a schedule that is right for only part of the year. `PROJECT` and \
        `SERVICE_ACCOUNT` have to be replaced.",
    bad: "cronvoy bq query daily --schedule='every day 06:03' --time-zone=Europe/Berlin --approximate=later \\\n  \
        --sql='CALL sales.refresh()'",
    good: "cronvoy bq query daily --schedule='every day 05:03' --sql='CALL sales.refresh()'",
};
