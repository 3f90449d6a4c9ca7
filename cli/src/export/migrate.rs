//! App Engine's cron entries and crontab lines as Cloud Scheduler jobs.

use std::collections::HashMap;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::clock_changes::{Effect, in_coming_year};
use cronvoy_core::command::google_api::{oauth_post, path_part, run_job_uri};
use cronvoy_core::command::{fit, one_job_a_line};
use cronvoy_core::convert::{self, To};
use cronvoy_core::job::{Field, Job, PubSub, Target, Value};
use cronvoy_core::rules::Context;
use cronvoy_core::rules::job::literal_credential::is_credential_header;
use cronvoy_core::schedule::ClockPolicy;
use cronvoy_core::service::Service;
use cronvoy_scan::Found;
use serde_json::json;

use super::{Args, Export, complete};

const LONGEST_STEM: usize = 40;

/// A name for each job, which stays the same when other entries are added, removed or reordered.
pub fn names(found: &[&Found]) -> Vec<String> {
    let base = |job: &Job| match &job.target {
        Target::Command { line, .. } => format!("{}-{}", slug(program(line)), digest(line)),
        _ => {
            slug(job.request().and_then(|request| request.uri.text()?.split('?').next()).unwrap_or_default())
        }
    };
    let mut uses: HashMap<String, usize> = HashMap::new();
    found.iter().for_each(|found| *uses.entry(base(&found.job)).or_default() += 1);
    let name = |job: &Job| match base(job) {
        base if uses[&base] == 1 => base,
        base => {
            let target =
                job.request().map(|request| [&request.uri, &request.app_service]).into_iter().flatten();
            let settings = [&job.schedule, &job.time_zone].into_iter().chain(target).filter_map(Value::text);
            format!("{base}-{}", digest(&settings.collect::<Vec<_>>().join("\n")))
        }
    };
    found.iter().map(|found| name(&found.job)).collect()
}

/// The file name of the first script in a command, or else its first word.
fn program(line: &str) -> &str {
    let words =
        || line.split_whitespace().take_while(|word| !word.contains('>')).filter(|word| !word.contains('='));
    let script = words().find(|word| {
        [".sh", ".py", ".php", ".js", ".rb", ".pl"].iter().any(|extension| word.ends_with(extension))
    });
    script.or(words().next()).and_then(|word| word.rsplit('/').next()).unwrap_or_default()
}

fn slug(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug = words.join("-").to_ascii_lowercase();
    if slug.is_empty() {
        "cron".into()
    } else {
        slug[..slug.len().min(LONGEST_STEM)].trim_end_matches('-').into()
    }
}

/// FNV-1a, written out because job names must not change with a library's version.
fn digest(text: &str) -> String {
    format!(
        "{:08x}",
        text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    )
}

/// The outer error is a flag that has to be given; the inner one is why this job cannot move.
pub fn to_scheduler(
    export: &mut Export,
    origin: &str,
    mut job: Job,
    args: &Args,
    now: DateTime<Utc>,
) -> Result<Result<Vec<Job>, String>> {
    ensure!(job.location.known().is_some(), "give `--location`: the Cloud Scheduler region for {origin}");
    if let Target::Command { line, environment } = job.target.clone() {
        if job.time_zone.is_absent() {
            let zone = args.time_zone.clone().with_context(|| {
                format!("{origin} runs in its host's zone; give `--time-zone`, or set CRON_TZ")
            })?;
            job.time_zone = Value::Known(zone);
        }
        job.target = command_target(export, origin, &job, &line, &environment, args)?;
        export.farewells.insert("Once the new jobs work, switch the crontab off, or both will run.");
    } else {
        // YAML's folded text ends in a line break, and Cloud Scheduler takes one line.
        job.description = job.description.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        export.advice.insert("an App Engine job belongs in its app's region; run each once, in case its handler checks who calls it".into());
        export.farewells.insert("Once the new jobs work, switch App Engine cron off by deploying an empty cron.yaml, or both will run.");
    }
    let context = Context::new(&job, now);
    let lines = match (&context.parse_result, context.timing()) {
        (Some(Err(error)), _) => Err(error.message.clone()),
        (_, None) => Err("its schedule or its time zone is unknown or wrong".into()),
        (_, Some(_)) if job.service == Service::AppEngine => {
            match context.findings().into_iter().find(|finding| finding.is_error()) {
                Some(error) => Err(error.message),
                // gcloud deploys an entry as a Cloud Scheduler job with this very text.
                None => Ok(fit(&context)
                    .ok()
                    .map(|conversion| conversion.lines)
                    .filter(|lines| lines.len() == 1)
                    .unwrap_or(vec![context.text.to_owned()])),
            }
        }
        (_, Some(timing)) => {
            let on_scheduler = timing.schedule.in_zone(timing.zone);
            let changes = in_coming_year(on_scheduler, context.now)
                .into_iter()
                .filter(|_| timing.policy != ClockPolicy::default());
            for change in changes.filter(|change| change.effect != Effect::None) {
                export.lose(
                    origin,
                    format!("cron's care when the clocks change; with Cloud Scheduler, {}", change.text),
                );
            }
            convert::for_service(on_scheduler, Service::Scheduler, To::Cron, context.now)
                .map(|conversion| conversion.lines)
                .map_err(|failure| failure.reason)
        }
    };
    let moved = Job { service: Service::Scheduler, ..job.clone() };
    Ok(lines.and_then(|lines| {
        one_job_a_line(&moved, &context, &lines).into_iter().map(|job| complete(job, now)).collect()
    }))
}

fn command_target(
    export: &mut Export,
    origin: &str,
    job: &Job,
    line: &str,
    environment: &[(String, String)],
    args: &Args,
) -> Result<Target> {
    let mut shell = "/bin/sh";
    let mut variables = Vec::new();
    for (name, value) in environment {
        match name.as_str() {
            "SHELL" if args.run_job.is_some() => shell = value,
            "MAILTO" if !value.is_empty() => export.lose(origin, "the mail to MAILTO"),
            "MAILTO" | "MAILFROM" => {}
            _ if is_credential_header(name) => export.lose(
                origin,
                format!("`{name}`, which looks like a credential; give it to the receiver as a secret"),
            ),
            _ => variables.push((name.clone(), value.clone())),
        }
    }
    match (&args.run_job, &args.topic) {
        (Some(run_job), _) => {
            let part = |value: Option<&str>| {
                path_part(value.map(String::from).into(), Field::Uri)
                    .map_err(|refusal| anyhow!(refusal.message))
            };
            let uri = run_job_uri(
                &part(job.project.text())?,
                &part(args.region.as_deref().or(job.location.text()))?,
                &part(Some(run_job))?,
            );
            let mut container = json!({ "args": [shell, "-c", line] });
            if !variables.is_empty() {
                container["env"] =
                    variables.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
            }
            export.advice.insert(format!(
                "`{run_job}` gets each command as its arguments, so its image needs the commands' files, a shell and no entrypoint; \
                 the account needs the permission run.jobs.runWithOverrides on it"
            ));
            let body = json!({ "overrides": { "containerOverrides": [container] } }).to_string();
            Ok(Target::Http(Box::new(oauth_post(
                uri,
                Some(body),
                args.oauth_service_account_email.clone().into(),
            ))))
        }
        (None, Some(topic)) => {
            export.advice.insert(format!("each command is only published to `{topic}`: nothing runs until the topic has a subscriber that runs it"));
            let attributes = (!variables.is_empty())
                .then(|| variables.into_iter().map(|(name, value)| (name, Value::Known(value))).collect());
            Ok(Target::PubSub(Box::new(PubSub {
                topic: topic.as_str().into(),
                body: Value::Known(line.into()),
                attributes: attributes.into(),
            })))
        }
        (None, None) => bail!(
            "Cloud Scheduler runs no commands itself; give `--run-job` or `--topic` to say where those of {origin} go"
        ),
    }
}
