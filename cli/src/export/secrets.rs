//! Exported text gets committed, so a credential in a header becomes a variable.

use std::collections::HashSet;

use cronvoy_core::job::{Job, Target, Value};
use cronvoy_core::rules::job::literal_credential::is_credential_header;
use cronvoy_core::write::variables;

/// Returns the variables' names.
pub fn replace_with_variables<'a>(jobs: impl Iterator<Item = &'a mut Job>) -> Vec<String> {
    let (mut names, mut taken) = (Vec::new(), HashSet::new());
    for job in jobs {
        let (Target::Http(request) | Target::AppEngine(request)) = &mut job.target else {
            continue;
        };
        let Value::Known(headers) = &mut request.headers else {
            continue;
        };
        let has_scheme = |value: &str| {
            value.split_once(' ').is_some_and(|(scheme, _)| {
                ["bearer", "basic"].contains(&scheme.to_ascii_lowercase().as_str())
            })
        };
        for (header, value) in headers
            .iter_mut()
            .filter(|(header, value)| is_credential_header(header) || value.text().is_some_and(has_scheme))
        {
            let stem = format!("{}_{header}", job.name.text().unwrap_or_default())
                .to_ascii_uppercase()
                .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let stem = if stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
                stem
            } else {
                format!("JOB_{stem}")
            };
            let mut candidates =
                std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            let name = candidates.find(|name| taken.insert(name.clone())).unwrap_or_default();
            *value = Value::Known(variables::reference(&name));
            names.push(name);
        }
    }
    names
}
