//! To the rules, a value that holds a variable is unresolved.

use crate::job::{Http, Job, Target, Token, Value};
use crate::write::variables;

fn hide(value: &mut Value<String>) {
    if value.text().is_some_and(variables::has_any) {
        *value = Value::Unresolved;
    }
}

pub fn in_job(job: &Job) -> Job {
    let mut job = job.clone();
    [&mut job.name, &mut job.project, &mut job.location].into_iter().for_each(hide);
    match &mut job.target {
        Target::Http(request) | Target::AppEngine(request) => **request = in_request(request),
        Target::PubSub(message) => hide(&mut message.topic),
        _ => {}
    }
    job
}

pub fn in_request(request: &Http) -> Http {
    let mut request = request.clone();
    // A variable in the path leaves the scheme and the host to be judged.
    let has_literal_host = |uri: &str| {
        uri.splitn(4, '/').take(3).all(|part| !variables::has_any(part)) || uri.starts_with("http://")
    };
    if !request.uri.text().is_some_and(has_literal_host) {
        hide(&mut request.uri);
    }
    if let Value::Known(headers) = &mut request.headers {
        headers.iter_mut().for_each(|(_, value)| hide(value));
    }
    if let Value::Known(Token::Oidc { audience, .. }) = &mut request.token {
        hide(audience);
    }
    request
}
