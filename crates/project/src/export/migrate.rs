//! App Engine's cron entries and crontab lines as Cloud Scheduler jobs.

use std::collections::HashMap;

use anyhow::{Context as _, Result, bail, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::builder::{Builder, Form, build, fit, one_job_a_line};
use cronvoy_core::job::secrets::Secrets;
use cronvoy_core::job::{Body, Job, Pair, Target, Value};
use cronvoy_core::rules::Context;
use cronvoy_core::schedule::clock_changes::{ClockChange, Effect, in_coming_year};
use cronvoy_core::schedule::convert::{Line, To};
use cronvoy_core::schedule::{ClockPolicy, Service, convert};
use cronvoy_scan::PlacedJob;
use serde_json::json;

use super::{Export, Options, Receiver, complete};

const LONGEST_STEM: usize = 40;

/// A name for each job, which stays the same when other entries are added, removed or reordered.
pub fn names(placed: &[&PlacedJob], secrets: &Secrets) -> Vec<String> {
    let base = |job: &Job| match job.command.shown() {
        Some(line) => format!("{}-{}", slug(program(&secrets.hide(line))), digest(line)),
        None => slug(secrets.hide(job.uri.text().unwrap_or_default()).split('?').next().unwrap_or_default()),
    };
    let mut uses: HashMap<String, usize> = HashMap::new();
    placed.iter().for_each(|placed| *uses.entry(base(&placed.job)).or_default() += 1);
    let name = |job: &Job| match base(job) {
        base if uses[&base] == 1 => base,
        base => {
            let settings = [&job.schedule, &job.time_zone, &job.uri, &job.app_service]
                .into_iter()
                .filter_map(Value::text);
            format!("{base}-{}", digest(&settings.collect::<Vec<_>>().join("\n")))
        }
    };
    placed.iter().map(|placed| name(&placed.job)).collect()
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
    options: &Options,
    now: DateTime<Utc>,
) -> Result<Result<Vec<Job>, String>> {
    ensure!(job.location.given().is_some(), "give `--location`: the Cloud Scheduler region for {origin}");
    let is_in_hosts_zone = job.time_zone.is_absent();
    if job.target == Target::Command {
        if is_in_hosts_zone {
            let zone = options.time_zone.with_context(|| {
                format!("{origin} runs in its host's zone; give `--time-zone`, or set CRON_TZ")
            })?;
            job.time_zone = zone.into();
        } else {
            export.advice.insert("the jobs keep their `CRON_TZ`; if the host ran Debian's or Ubuntu's cron, which ignore it, they have run in the host's zone until now".into());
        }
        if let Err(refusal) = cronvoy_core::job::formats::check_known(&job) {
            return Ok(Err(refusal.message));
        }
        job = hand_over_command(export, origin, job, options, now)?;
        export.next_steps.insert("Once the new jobs work, switch the crontab off, or both will run.");
    } else {
        // YAML's folded text ends in a line break, and Cloud Scheduler takes one line.
        job.description = job
            .description
            .map(|text| text.map_literals(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")));
        export.advice.insert("an App Engine job belongs in its app's region; run each once, in case its handler checks who calls it".into());
        export.next_steps.insert("Once the new jobs work, switch App Engine cron off by deploying an empty cron.yaml, or both will run.");
    }
    let context = Context::new(&job, now);
    let lines = match (&context.parse_result, context.timing()) {
        (Some(Err(error)), _) => Err(error.message.clone()),
        (_, None) => Err("its schedule or its time zone is unknown or wrong".into()),
        (_, Some(timing)) if job.service == Service::AppEngine => {
            match context.findings().into_iter().find(|finding| finding.is_error()) {
                Some(error) => Err(error.message),
                // gcloud deploys an entry as a Cloud Scheduler job with this very text.
                None => match fit(&context) {
                    Ok(delivery) if delivery.lines.len() == 1 => Ok(delivery.lines),
                    _ => Ok(vec![Line { schedule: context.text.into(), time_zone: timing.zone.name() }]),
                },
            }
        }
        (_, Some(timing)) => {
            let on_scheduler = timing.schedule.in_zone(timing.zone);
            let is_lost = |change: &ClockChange| {
                change.effect != Effect::None && is_in_hosts_zone && timing.policy != ClockPolicy::default()
            };
            for change in in_coming_year(on_scheduler, context.now).into_iter().filter(is_lost) {
                export.lose(
                    origin,
                    format!("cron's care when the clocks change; with Cloud Scheduler, {}", change.text),
                );
            }
            convert::for_service(on_scheduler, Service::Scheduler, To::Cron, context.now)
                .map(|conversion| conversion.in_zone(timing.zone).lines)
                .map_err(|failure| failure.reason)
        }
    };
    let moved = Job { service: Service::Scheduler, ..job.clone() };
    Ok(lines.and_then(|lines| {
        one_job_a_line(&moved, &context, &lines).into_iter().map(|job| complete(job, now)).collect()
    }))
}

/// The command's shell, and the variables that it is to see.
fn environment(export: &mut Export, origin: &str, job: &Job, options: &Options) -> (String, Vec<Pair>) {
    let (mut shell, mut variables) = ("/bin/sh", Vec::new());
    for pair in job.environment.entries() {
        match pair.key.as_str() {
            "SHELL" if matches!(options.receiver, Some(Receiver::RunJob { .. })) => {
                shell = pair.value.shown()
            }
            "MAILTO" if !pair.value.shown().is_empty() => export.lose(origin, "the mail to MAILTO"),
            "MAILTO" | "MAILFROM" => {}
            _ => variables.push(pair.clone()),
        }
    }
    // `date` in the command gives the host's day, and a container's zone is UTC.
    let zone = options.time_zone.or(job.time_zone.text()).filter(|zone| !matches!(*zone, "UTC" | "Etc/UTC"));
    if job.environment.get("TZ").is_absent() {
        variables.extend(zone.map(|zone| Pair::new("TZ", zone)));
    }
    (shell.into(), variables)
}

/// The job that passes a crontab's command to something that can run it.
fn hand_over_command(
    export: &mut Export,
    origin: &str,
    job: Job,
    options: &Options,
    now: DateTime<Utc>,
) -> Result<Job> {
    let (shell, variables) = environment(export, origin, &job, options);
    let line = job.command.shown().unwrap_or_default().to_owned();
    let job = Job { command: Value::Absent, environment: Value::Absent, ..job };
    match options.receiver {
        Some(Receiver::RunJob { name: run_job, region, account }) => {
            let mut container = json!({ "args": [shell, "-c", line] });
            if !variables.is_empty() {
                container["env"] = variables
                    .iter()
                    .map(|pair| json!({ "name": pair.key, "value": pair.value.shown() }))
                    .collect();
            }
            export.advice.insert(format!(
                "`{run_job}` gets each command as its arguments, so its image needs the commands' files, a shell and no entrypoint; \
                 the account needs the permission run.jobs.runWithOverrides on it"
            ));
            let body = json!({ "overrides": { "containerOverrides": [container] } }).to_string();
            let Job { uri, method, oauth_account, .. } =
                run_job_request(run_job, region, account, &job, now)?;
            let headers = Value::Given(vec![Pair::new("Content-Type", "application/json")]);
            Ok(Job {
                target: Target::Http,
                uri,
                method,
                headers,
                oauth_account,
                body: Value::Given(Body::Text(body.into())),
                ..job
            })
        }
        Some(Receiver::Topic(topic)) => {
            export.advice.insert(format!("each command is only published to `{topic}`: nothing runs until the topic has a subscriber that runs it"));
            let (body, attributes) =
                (Value::Given(Body::Text(line.into())), (!variables.is_empty()).then_some(variables).into());
            Ok(Job { target: Target::PubSub, topic: topic.into(), body, attributes, ..job })
        }
        None => bail!(
            "Cloud Scheduler runs no commands itself; give `--run-job` or `--topic` to say where those of {origin} go"
        ),
    }
}

/// The request that `cronvoy scheduler run-job` makes.
fn run_job_request(
    run_job: &str,
    region: Option<&str>,
    account: &str,
    job: &Job,
    now: DateTime<Utc>,
) -> Result<Job> {
    let flags = [
        ("job", Some(run_job)),
        ("schedule", Some("0 0 1 1 *")),
        ("project", job.project.text()),
        ("location", job.location.text()),
        ("region", region),
        ("oauth-service-account-email", Some(account)),
    ];
    let form = flags
        .into_iter()
        .filter_map(|(flag, value)| Some((flag, value?)))
        .fold(Form::new(Builder::RunJob, "job"), |form, (flag, value)| form.with(flag, value));
    let mut built = build(&form, now);
    match built.findings.into_iter().find(|finding| finding.is_error()) {
        Some(error) => bail!(error.message),
        None => built.jobs.pop().context("cannot build the request that starts the Cloud Run job"),
    }
}
