//! A one-off Cloud Task.

use chrono::{DateTime, TimeDelta, Utc};

use super::refusal::{Refusal, refuse};
use super::scheduler_job::{check_body, complete_request};
use super::{Built, Form, Summary, identifiers};
use crate::job::formats::{Command, grant};
use crate::job::{Body, Field, Job, Target, Text, Value};
use crate::rules::Context;
use crate::rules::explain::{ListedRun, rfc3339_utc};
use crate::rules::job::{auth_token, http_method, job_name, job_size, literal_credential, target_uri};
use crate::rules::zone::unknown_zone;
use crate::schedule::Zone;

const FURTHEST: TimeDelta = TimeDelta::days(30);

pub(super) fn build(form: &Form, now: DateTime<Utc>, built: &mut Built) -> Result<(), Refusal> {
    let zone = match form.line("time-zone").text() {
        Some(name) => Zone::get(name).ok_or_else(|| unknown_zone::describe(name, Field::TimeZone).0)?,
        None => Zone::utc(),
    };
    let at = form.time("at")?.or_default_to(now).unwrap_or(now);
    if at <= now {
        return refuse(Field::Schedule, format!("{} has passed", rfc3339_utc(at)), "");
    }
    if at - now > FURTHEST {
        return refuse(
            Field::Schedule,
            "Cloud Tasks takes a time at most 30 days ahead",
            "create the task nearer the time",
        );
    }
    let mut job = Job {
        uri: form.line("url"),
        method: form.line("method").map(|method| method.map_literals(str::to_ascii_uppercase)),
        headers: form.pairs("header")?,
        body: form.body("body-content", "body-file")?,
        ..form.job(Target::Http)?
    };
    check_body(form, &job)?;
    complete_request(&mut job)?;
    let checks = [
        job_name::check,
        target_uri::check,
        http_method::check,
        auth_token::check,
        literal_credential::check,
    ];
    built.findings.extend(checks.into_iter().filter_map(|check| check(&Context::new(&job, now))));
    built.findings.extend(identifiers::check(&job)?);

    let addressed = |head: &str| {
        let mut command = Command::new(head).named(form.job_name());
        ["project", "location", "queue"]
            .into_iter()
            .for_each(|flag| command.optional(flag, &form.line(flag)));
        command
    };
    let mut command = addressed("gcloud tasks create-http-task");
    command.flag("schedule-time", rfc3339_utc(at));
    command.optional("url", &job.uri);
    command.flag("method", job.method());
    for header in job.headers.entries() {
        command.flag("header", Text::format("{}: {}", &[&header.key.as_str().into(), &header.value]));
    }
    match (job.body.given(), form.line("body-file")) {
        (None, _) => {}
        (Some(Body::Binary(_)), _) => {
            return refuse(Field::Body, "the body is not UTF-8, and gcloud reads a task's body as text", "");
        }
        (Some(Body::Text(text)), _) if text.shown().len() > job_size::LARGEST_BODY => {
            return refuse(Field::Body, "a task holds at most 1 MB", "");
        }
        // Reading the file as text would drop its carriage returns.
        (Some(Body::Text(text)), Value::Given(path)) if !text.shown().contains('\r') => {
            command.flag("body-file", path)
        }
        (Some(Body::Text(text)), _) => command.flag("body-content", text.clone()),
    }
    for field in [Field::OidcAccount, Field::Audience, Field::OauthAccount, Field::Scope] {
        command.optional(
            field.row().spelling(Target::Http).flag,
            &job.get(field).and_then(|value| value.to_text().into()),
        );
    }
    let command = command
        .checked(Field::Body)
        .or_else(|fault| refuse(Field::Body, fault.message, "use `--body-file`"))?;

    built.text = Some(command.to_lines(""));
    built.commands = vec![command];
    built.summary = Some(Summary {
        sentence: "Once".into(),
        time_zone: zone.name(),
        runs: vec![ListedRun { run: zone.at(at.timestamp()), undocumented: false }],
        remarks: vec!["The queue must exist, and its settings decide the retries.".into()],
        grant: grant::command(&job).map(|command| command.to_line()),
        try_once: Some(addressed("gcloud tasks run").to_line()),
        ..Summary::default()
    });
    Ok(())
}
