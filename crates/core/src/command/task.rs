//! A one-off Cloud Task.

use chrono::{DateTime, TimeDelta, Utc};

use super::scheduler_job::{RequestFlags, read_request};
use super::{Built, Form, Summary, hide_variables};
use crate::explain::{ListedRun, rfc3339_utc};
use crate::job::{Field, Value};
use crate::rules::job::{auth_token, http_method, job_name, job_size, literal_credential, target_uri};
use crate::rules::zone::unknown_zone;
use crate::write::{Command, Refusal, gcloud, refuse, variables};
use crate::zone::Zone;

const FURTHEST: TimeDelta = TimeDelta::days(30);

pub fn build(form: &Form, now: DateTime<Utc>, built: &mut Built) -> Result<(), Refusal> {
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
    let flags =
        RequestFlags { method: "method", headers: "header", body: "body-content", body_file: "body-file" };
    let request = read_request(form, form.line("url"), &flags)?;
    let (name, checked) = (form.job_name(), hide_variables::in_request(&request));
    let findings = [
        job_name::check_id(&name).filter(|_| !variables::has_any(&name)),
        checked.uri.text().and_then(target_uri::check_absolute),
        http_method::check_request(&checked, false),
        auth_token::check_request(&checked),
        literal_credential::check_request(&checked),
    ];
    built.findings.extend(findings.into_iter().flatten());

    let addressed = |head: &str| {
        let mut command = Command::new(head).named(&name);
        ["project", "location", "queue"]
            .into_iter()
            .for_each(|flag| command.optional(flag, &form.line(flag)));
        command
    };
    let mut command = addressed("gcloud tasks create-http-task");
    command.flag("schedule-time", rfc3339_utc(at));
    command.optional("url", &request.uri);
    command.optional("method", &request.method);
    for (name, value) in request.headers.entries() {
        command.flag("header", format!("{name}: {}", value.text().unwrap_or_default()));
    }
    match (request.body.known().map(|body| std::str::from_utf8(body)), form.line("body-file")) {
        (None, _) => {}
        (Some(Err(_)), _) => {
            return refuse(Field::Body, "the body is not UTF-8, and gcloud reads a task's body as text", "");
        }
        (Some(Ok(text)), _) if text.len() > job_size::LARGEST_BODY => {
            return refuse(Field::Body, "a task holds at most 1 MB", "");
        }
        // Reading the file as text would drop its carriage returns.
        (Some(Ok(text)), Value::Known(path)) if !text.contains('\r') => command.flag("body-file", path),
        (Some(Ok(text)), _) => command.flag("body-content", text),
    }
    request
        .token
        .known()
        .into_iter()
        .flat_map(gcloud::token_flags)
        .for_each(|(flag, value)| command.optional(flag, value));
    let command = command.checked(|_| (Field::Body, "use `--body-file`"))?;

    built.text = Some(command.to_lines(""));
    built.commands = vec![command];
    built.summary = Some(Summary {
        sentence: "Once".into(),
        time_zone: zone.name(),
        runs: vec![ListedRun { run: zone.at(at.timestamp()), undocumented: false }],
        remarks: vec!["The queue must exist, and its settings decide the retries.".into()],
        try_once: Some(addressed("gcloud tasks run").to_line()),
        ..Summary::default()
    });
    Ok(())
}
