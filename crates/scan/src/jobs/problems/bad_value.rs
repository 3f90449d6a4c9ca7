use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;
use cronvoy_core::schedule::duration;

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

pub fn firebase_duration(field: Field, place: Place, written: &str, seconds: Option<f64>) -> Problem {
    let outcome =
        seconds.map_or("is no number".into(), |seconds| format!("is deployed as {seconds} seconds"));
    let finding =
        Rule::BadValue.finding(field, format!("Firebase ignores the unit, so `{written}` {outcome}"));
    let meant = duration::parse(written).map_or("600s".into(), duration::to_seconds);
    Problem::new(finding.help(format!("give seconds, as in `{meant}`")), place)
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
