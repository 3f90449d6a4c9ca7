//! `gcloud scheduler jobs` commands.

use super::{Command, Refusal, USE_TERRAFORM, quote, refuse, variables};
use crate::duration::to_seconds;
use crate::job::{Field, Http, Job, Pairs, Target, Token, Value};
use crate::retry::DEFAULT_HTTP_DEADLINE;

/// A job, and the file that its body came from, if gcloud is to read that itself.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub job: &'a Job,
    pub body_file: Option<&'a str>,
}

/// An update names every field, since gcloud leaves alone those that it is not given.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Create,
    Update,
}

pub fn create(source: Source<'_>) -> Result<Command, Refusal> {
    write(source, Verb::Create)
}

/// One call that sets or clears every field.
pub fn update(source: Source<'_>) -> Result<Command, Refusal> {
    write(source, Verb::Update)
}

/// `run`, `pause` or `describe`.
pub fn act_on(job: &Job, action: &str) -> Command {
    let mut command =
        Command::new(format!("gcloud scheduler jobs {action}")).named(job.name.text().unwrap_or_default());
    command.optional("project", &job.project);
    command.optional("location", &job.location);
    command
}

/// A script that creates the job or updates it. It has no `exit`, which would close a terminal.
pub fn upsert(source: Source<'_>) -> Result<String, Refusal> {
    let job = source.job;
    let (key, kind) = match &job.target {
        Target::PubSub(_) => ("pubsubTarget", "a Pub/Sub job".into()),
        Target::AppEngine(request) => {
            ("appEngineHttpTarget", format!("an App Engine job that uses {}", method(request)))
        }
        _ => ("httpTarget", "an HTTP job".to_owned()),
    };
    // `update app-engine` leaves the method out of its update mask, so that has to match already.
    let (format, marker) = match &job.target {
        Target::AppEngine(request) => {
            (format!("yaml({key}.httpMethod)"), format!("httpMethod: {}", method(request)))
        }
        _ => (format!("yaml({key})"), format!("{key}:")),
    };
    let mut describe = act_on(job, "describe");
    describe.flag("format", format);
    describe.switch("quiet");
    let mismatch = format!(
        "{} exists but is not {kind}, and gcloud cannot change that",
        job.name.text().unwrap_or_default()
    );
    Ok(format!(
        "if existing=$({} 2>&1); then
  case $existing in
    *'{marker}'*)
      {}
      ;;
    *)
      printf '%s\\n' {} >&2
      false
      ;;
  esac
else
  case $existing in
    *') NOT_FOUND'*)
      {}
      ;;
    *)
      printf '%s\\n' \"$existing\" >&2
      false
      ;;
  esac
fi",
        describe.to_line(),
        update(source)?.to_lines("      "),
        quote(&mismatch),
        create(Source { job: &with_default_deadline(job), ..source })?.to_lines("      "),
    ))
}

pub fn method(request: &Http) -> &str {
    request.method.text().unwrap_or("POST")
}

/// gcloud has no flag that clears a deadline, so an update sets the default, which for App Engine is 0.
fn with_default_deadline(job: &Job) -> Job {
    let deadline = match (&job.deadline, &job.target) {
        (Value::Absent, Target::Http(_)) => Value::Known(DEFAULT_HTTP_DEADLINE),
        (Value::Absent, Target::AppEngine(_)) => Value::Known(Default::default()),
        (deadline, _) => deadline.clone(),
    };
    Job { deadline, ..job.clone() }
}

fn write(source: Source<'_>, verb: Verb) -> Result<Command, Refusal> {
    let job = &if verb == Verb::Update { with_default_deadline(source.job) } else { source.job.clone() };
    let kind = match job.target {
        Target::Http(_) => "http",
        Target::AppEngine(_) => "app-engine",
        Target::PubSub(_) => "pubsub",
        _ => return refuse(Field::Target, "the job has no target that Cloud Scheduler can call", ""),
    };
    let action = format!("{} {kind}", if verb == Verb::Create { "create" } else { "update" });
    let mut out = Writer { command: act_on(job, &action), verb };
    out.command.optional("schedule", &job.schedule);
    out.command.flag("time-zone", job.time_zone.text().unwrap_or("Etc/UTC"));
    out.set_or_empty("description", &job.description);
    match &job.target {
        Target::PubSub(message) => {
            out.command.optional("topic", &message.topic);
            // For Pub/Sub gcloud reads the file as text, which drops carriage returns.
            let file =
                source.body_file.filter(|_| !message.body.known().is_some_and(|body| body.contains(&b'\r')));
            out.body(&message.body, file, false)?;
            out.pairs(["attributes", "update-attributes", "clear-attributes"], &message.attributes);
        }
        Target::Http(request) => out.request(request, source.body_file, false)?,
        Target::AppEngine(request) => out.request(request, source.body_file, true)?,
        _ => {}
    }
    if !matches!(job.target, Target::PubSub(_)) {
        out.command.optional("attempt-deadline", &job.deadline.clone().map(to_seconds));
    }
    let retry = job.retry.clone();
    out.set_or_clear(
        ["max-retry-attempts", "clear-max-retry-attempts"],
        retry.count.map(|count| count.to_string()),
    );
    out.set_or_clear(["max-retry-duration", "clear-max-retry-duration"], retry.duration.map(to_seconds));
    out.set_or_clear(["min-backoff", "clear-min-backoff"], retry.min_backoff.map(to_seconds));
    out.set_or_clear(["max-backoff", "clear-max-backoff"], retry.max_backoff.map(to_seconds));
    out.set_or_clear(
        ["max-doublings", "clear-max-doublings"],
        retry.max_doublings.map(|count| count.to_string()),
    );
    out.command.checked(|flag| match flag {
        "message-body" => (Field::Body, "use `--message-body-from-file`, or `--as terraform`"),
        "attributes" | "update-attributes" => (Field::Attributes, USE_TERRAFORM),
        _ => (Field::Target, USE_TERRAFORM),
    })
}

struct Writer {
    command: Command,
    verb: Verb,
}

impl Writer {
    fn set_or_empty(&mut self, flag: &'static str, value: &Value<String>) {
        match value.known() {
            Some(value) => self.command.flag(flag, value),
            None if self.verb == Verb::Update => self.command.flag(flag, ""),
            None => {}
        }
    }

    fn set_or_clear(&mut self, [set, clear]: [&'static str; 2], value: Value<String>) {
        match value {
            Value::Known(value) => self.command.flag(set, value),
            _ if self.verb == Verb::Update => self.command.switch(clear),
            _ => {}
        }
    }

    fn request(
        &mut self,
        request: &Http,
        body_file: Option<&str>,
        is_app_engine: bool,
    ) -> Result<(), Refusal> {
        let method = method(request);
        if matches!(method, "PATCH" | "OPTIONS") {
            return refuse(
                Field::Method,
                format!("gcloud cannot create a job that uses {method}"),
                USE_TERRAFORM,
            );
        }
        if request.app_instance.known().is_some() {
            return refuse(Field::AppService, "gcloud has no flag for an App Engine instance", USE_TERRAFORM);
        }
        if is_app_engine {
            self.command
                .flag("relative-url", request.uri.text().filter(|uri| !uri.is_empty()).unwrap_or("/"));
            self.set_or_empty("service", &request.app_service);
            self.set_or_empty("version", &request.app_version);
        } else {
            self.command.optional("uri", &request.uri);
        }
        self.command.flag("http-method", method.to_ascii_lowercase());
        self.pairs(["headers", "update-headers", "clear-headers"], &request.headers);
        self.body(&request.body, body_file, self.verb == Verb::Create)?;
        match request.token.known() {
            Some(token) => {
                token_flags(token).into_iter().for_each(|(flag, value)| self.set_or_empty(flag, value))
            }
            None if self.verb == Verb::Update && !is_app_engine => self.command.switch("clear-auth-token"),
            None => {}
        }
        Ok(())
    }

    /// `--clear-message-body` does nothing in gcloud, so an update sends an empty body instead.
    fn body(
        &mut self,
        body: &Value<Vec<u8>>,
        file: Option<&str>,
        file_may_be_binary: bool,
    ) -> Result<(), Refusal> {
        match (body.known().map(|body| std::str::from_utf8(body)), file) {
            (Some(text), Some(path)) if text.is_ok() || file_may_be_binary => {
                self.command.flag("message-body-from-file", path)
            }
            (Some(Err(_)), _) => {
                return refuse(
                    Field::Body,
                    "the body is not UTF-8, and gcloud would change its bytes here",
                    USE_TERRAFORM,
                );
            }
            (text, _) => {
                self.set_or_empty("message-body", &text.and_then(Result::ok).map(String::from).into())
            }
        }
        Ok(())
    }

    /// gcloud keeps only the last of a repeated flag, so all pairs go in one.
    fn pairs(&mut self, [create, update, clear]: [&'static str; 3], pairs: &Pairs) {
        let items: Vec<String> = pairs
            .entries()
            .iter()
            .map(|(key, value)| format!("{key}={}", value.text().unwrap_or_default()))
            .collect();
        let set = if self.verb == Verb::Create { create } else { update };
        self.set_or_clear([set, clear], (!items.is_empty()).then(|| list_argument(&items)).into());
    }
}

pub fn token_flags(token: &Token) -> [(&'static str, &Value<String>); 2] {
    match token {
        Token::Oidc { account, audience } => {
            [("oidc-service-account-email", account), ("oidc-token-audience", audience)]
        }
        Token::OAuth { account, scope } => {
            [("oauth-service-account-email", account), ("oauth-token-scope", scope)]
        }
    }
}

/// Joins items with commas or, as `gcloud topic escaping` describes, with a separator that none holds.
fn list_argument(items: &[String]) -> String {
    let has_variables = items.iter().any(|item| variables::has_any(item));
    let is_free = |separator: &String| !items.iter().any(|item| item.contains(separator.as_str()));
    if !has_variables && is_free(&",".into()) && !items[0].starts_with('^') {
        return items.join(",");
    }
    // A variable's value is not known, so it gets a separator that no value is likely to hold.
    let short = [";", "|", "#"].into_iter().filter(|_| !has_variables).map(String::from);
    let separator =
        short.chain((0..).map(|number| format!("<sep{number}>"))).find(is_free).unwrap_or_default();
    format!("^{separator}^{}", items.join(&separator))
}
