use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;

use crate::jobs::Problem;
use crate::text::Traced;

pub fn problem(key: &Traced, cause: &str, help: &str) -> Option<Problem> {
    let finding =
        Rule::IgnoredKey.finding(Field::Target, format!("`{}` has no effect: {cause}", key.as_str()));
    Some(Problem::new(finding.help(help), key.place()?))
}
