use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;

use crate::jobs::Problem;
use crate::text::Place;

pub fn problem(place: Place, reason: &str) -> Problem {
    Problem::new(
        Rule::UnparsedFile.finding(Field::Schedule, format!("this file was not fully checked: {reason}")),
        place,
    )
}
