use cronvoy_core::job::Field;
use cronvoy_core::rules::Rule;

use crate::jobs::Problem;
use crate::text::Traced;

/// Names from the API, or from gcloud's own help text, that gcloud does not take.
const RENAMED: [(&str, &str); 3] = [
    ("retry-count", "max-retry-attempts"),
    ("min-backoff-duration", "min-backoff"),
    ("max-backoff-duration", "max-backoff"),
];

/// The one known flag that `name` is a slip for.
pub fn check<'a>(name: &Traced, known: impl Iterator<Item = &'a str>) -> Option<(&'a str, Problem)> {
    let letters = |flag: &str| flag.replace(['-', '_'], "").to_lowercase();
    let written =
        Some(letters(name)).filter(|written| name.is_known() && (3..60).contains(&written.len()))?;
    let written = RENAMED
        .iter()
        .find(|(wrong, _)| letters(wrong) == written)
        .map_or(written, |(_, right)| letters(right));
    let allowed = if written.len() < 12 { 1 } else { 2 };
    let distances = known.map(|flag| (strsim::damerau_levenshtein(&written, &letters(flag)), flag));
    let mut near: Vec<_> = distances.filter(|(distance, _)| *distance <= allowed).collect();
    near.sort_unstable();
    let (distance, meant) = *near.first()?;
    let finding = Rule::MisspeltFlag
        .finding(Field::Target, format!("there is no flag `--{}`, so the command fails", name.as_str()));
    let place = name.place()?;
    let is_sure = near.get(1).is_none_or(|second| second.0 > distance) && place.text() == name.as_str();
    let problem = Problem::new(finding.help(format!("did you mean `--{meant}`?")), place);
    Some((meant, Problem { replacement: is_sure.then(|| meant.to_owned()), ..problem }))
}
