use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;

use crate::jobs::Problem;
use crate::text::Place;

pub fn problem(field: Field, place: Place, cause: String) -> Problem {
    Problem::new(Rule::BadValue.finding(field, cause), place)
}

pub fn pair(field: Field, place: Place) -> Problem {
    let finding =
        Rule::BadValue.finding(field, "this is not a `KEY=VALUE` pair, so gcloud refuses the command");
    let help =
        "join key and value with `=`; if a value has a comma, pick another separator, as in `^;^A=1,2;B=3`";
    Problem::new(finding.help(help), place)
}

pub fn dot_in_template(place: Place) -> Problem {
    let finding = Rule::BadValue.finding(
        Field::Table,
        "bq splits the destination at this dot, so both dataset and table come out wrong",
    );
    Problem::new(
        finding.help("use `bq mk --transfer_config`, whose `--params` carries the template whole"),
        place,
    )
}
