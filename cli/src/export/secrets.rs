//! Exported text gets committed, so credentials become variables.

use std::collections::HashSet;

use cronvoy_core::job::{Job, Pairs, Target, Value};
use cronvoy_core::rules::job::literal_credential::is_credential_header;
use cronvoy_core::write::variables;

use crate::repo::redact;

struct Variables<'a> {
    job: String,
    names: Vec<String>,
    taken: &'a mut HashSet<String>,
}

/// Returns the variables' names, none of which is among those `taken` already.
pub fn replace_with_variables(job: &mut Job, taken: &mut HashSet<String>) -> Vec<String> {
    let mut variables =
        Variables { job: job.name.text().unwrap_or_default().into(), names: Vec::new(), taken };
    match &mut job.target {
        Target::Http(request) | Target::AppEngine(request) => {
            let has_scheme = |value: &str| {
                ["bearer ", "basic "].iter().any(|scheme| value.to_ascii_lowercase().starts_with(scheme))
            };
            variables.in_pairs(&mut request.headers, |name, value| {
                is_credential_header(name) || has_scheme(value)
            });
            if let Value::Known(uri) = &mut request.uri {
                *uri = variables.in_uri(uri);
            }
        }
        Target::PubSub(message) => {
            variables.in_pairs(&mut message.attributes, |name, _| names_a_secret(name))
        }
        Target::Transfer(transfer) => {
            variables.in_pairs(&mut transfer.params, |name, _| names_a_secret(name))
        }
        _ => {}
    }
    variables.names
}

/// Narrower than for headers, since an attribute may well be called `key` or `author`.
fn names_a_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['-', '_'], "");
    ["secret", "password", "token", "apikey", "credential"].iter().any(|word| name.contains(word))
}

impl Variables<'_> {
    fn add(&mut self, what: &str) -> String {
        let stem = format!("{}_{what}", self.job)
            .to_ascii_uppercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let stem =
            if stem.starts_with(|c: char| c.is_ascii_alphabetic()) { stem } else { format!("JOB_{stem}") };
        let mut candidates =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let name = candidates.find(|name| self.taken.insert(name.clone())).unwrap_or_default();
        self.names.push(name.clone());
        variables::reference(&name)
    }

    fn in_pairs(&mut self, pairs: &mut Pairs, is_secret: impl Fn(&str, &str) -> bool) {
        if let Value::Known(pairs) = pairs {
            for (name, value) in pairs
                .iter_mut()
                .filter(|(name, value)| value.text().is_some_and(|value| is_secret(name, value)))
            {
                *value = Value::Known(self.add(name));
            }
        }
    }

    fn in_uri(&mut self, uri: &str) -> String {
        let (address, query) =
            uri.split_once('?').map_or((uri, None), |(address, query)| (address, Some(query)));
        let login = address.split('/').nth(2).and_then(|authority| Some(authority.rsplit_once('@')?.0));
        let mut uri = match login {
            Some(login) => {
                address.replacen(&format!("//{login}@"), &format!("//{}@", self.add("credentials")), 1)
            }
            None => address.into(),
        };
        for (index, pair) in query.into_iter().flat_map(|query| query.split('&')).enumerate() {
            uri.push(if index == 0 { '?' } else { '&' });
            match pair.split_once('=') {
                Some((name, _)) if name == "key" || names_a_secret(name) => {
                    uri += &format!("{name}={}", self.add(name))
                }
                _ => uri += pair,
            }
        }
        uri
    }
}

/// Free text has no safe place to cut, so it can only be pointed out.
pub fn may_be_in_body(job: &Job) -> bool {
    let body = match &job.target {
        Target::PubSub(message) => message.body.known(),
        _ => job.request().and_then(|request| request.body.known()),
    };
    body.map(|body| String::from_utf8_lossy(body)).is_some_and(|body| redact(&body) != body)
}

/// Keeps a command from running with an empty credential, also when it is pasted into a terminal.
pub fn guarded(variables: &[String], command: &str) -> String {
    variables.iter().map(|name| format!(": \"${{{name}:?}}\" &&\n")).chain([command.into()]).collect()
}
