use cronvoy_core::finding::{RuleDoc, Severity};
use cronvoy_core::job::Field;

use crate::found::Problem;
use crate::source::Place;

pub static DOC: RuleDoc = RuleDoc {
    id: "bad-value",
    severity: Severity::Error,
    summary: "A setting is not in the form that its client or API reads",
    details: "gcloud's durations need a unit; Terraform's and Config Connector's are seconds with an `s`, and \
        their bodies are base64. gcloud's headers and attributes are `KEY=VALUE` pairs between commas. bq's \
        `--params` is JSON, and `--destination_table` is split at its last dot.",
    bad: "attempt_deadline = \"5m\"",
    good: "attempt_deadline = \"300s\"",
};

pub fn problem(field: Field, place: Place, cause: String) -> Problem {
    Problem::new(DOC.finding(field, cause), place)
}

pub fn pair(field: Field, place: Place) -> Problem {
    let finding = DOC.finding(field, "this is not a `KEY=VALUE` pair, so gcloud refuses the command");
    let help =
        "join key and value with `=`; if a value has a comma, pick another separator, as in `^;^A=1,2;B=3`";
    Problem::new(finding.help(help), place)
}

pub fn dot_in_template(place: Place) -> Problem {
    let finding = DOC.finding(
        Field::Table,
        "bq splits the destination at this dot, so both dataset and table come out wrong",
    );
    Problem::new(
        finding.help("use `bq mk --transfer_config`, whose `--params` carries the template whole"),
        place,
    )
}
