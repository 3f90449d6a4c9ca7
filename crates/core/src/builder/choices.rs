//! The ways forward from a refusal, simplest first. Each is built first, so none would be refused.

use chrono::{DateTime, Utc};

use super::flags::Input;
use super::identifiers::PLACEHOLDERS;
use super::{Builder, Built, Choice, Form, attempt, google_api, guarded_query, transfer_job};
use crate::job::google::REGIONS;
use crate::job::{Field, sql};
use crate::rules::{Context, Finding, Remedy};
use crate::schedule::clock_changes::seen_from;
use crate::schedule::parse::parse;
use crate::schedule::{Schedule, Service, Zone, words};

pub(super) fn add_to(built: &mut Built, form: &Form, now: DateTime<Utc>) {
    let context = Context::new(&built.asked, now);
    let Some(error) = built.findings.iter_mut().find(|finding| finding.is_error()) else { return };
    let is_about_timing = error.field == Field::Schedule;
    let mut candidates = mendings(error, &context, form);
    if is_about_timing || form.has("guard") {
        candidates.extend(exact_deliveries(&context, form));
    }
    candidates.extend(built.redated.take());
    built.choices = candidates.into_iter().filter_map(|choice| Some(working(choice, now)?.0)).collect();

    let Some(timing) = context.timing().filter(|_| is_about_timing && built.asked.is_transfer()) else {
        return;
    };
    built.choices.extend(approximations(form, timing.zone, now));
    match through_scheduler(form, now) {
        Ok(mut choice) => {
            let is_left = |placeholder: &&str| {
                choice.form.values.iter().any(|(_, value)| value.shown() == *placeholder)
            };
            let left: Vec<&str> = PLACEHOLDERS.into_iter().filter(is_left).collect();
            if !left.is_empty() {
                choice.description += &format!(" (fill in {})", left.join(" and "));
            }
            built.choices.push(choice);
        }
        Err(obstacle) if form.kind == Builder::Query && built.choices.is_empty() => {
            if error.help.is_none() || matches!(error.remedy, Some(Remedy::ThroughScheduler(_))) {
                *error = error.clone().help(format!(
                    "`cronvoy scheduler bigquery` has no such limit on its schedule, but {obstacle}"
                ));
            }
        }
        Err(_) => {}
    }
}

/// The choice and what it builds, with its dates put right if it needs that.
fn working(choice: Choice, now: DateTime<Utc>) -> Option<(Choice, Built)> {
    let built = attempt(&choice.form, now);
    let (choice, built) = match built.redated {
        Some(Choice { description, form }) => {
            let built = attempt(&form, now);
            (Choice { description: format!("{}; {description}", choice.description), form }, built)
        }
        None => (choice, built),
    };
    built.text.is_some().then_some((choice, built))
}

/// The changes that the error itself names.
fn mendings(error: &Finding, context: &Context<'_>, form: &Form) -> Vec<Choice> {
    let choice =
        |description: String, flag, value: &str| Choice { description, form: form.clone().with(flag, value) };
    let readings = context
        .parse_result
        .iter()
        .filter_map(|result| result.as_ref().err())
        .flat_map(|error| &error.readings);
    let values =
        readings.chain(error.fix.as_ref().filter(|fix| fix.time_zone.is_none()).map(|fix| &fix.value));
    let flag = form
        .kind
        .flags()
        .find(|flag| flag.field == error.field && flag.input == Input::Line && form.has(flag.name));
    let mut choices = Vec::new();
    for (flag, value) in flag.into_iter().flat_map(|flag| values.clone().map(move |value| (flag, value))) {
        let mended =
            choice(format!("with the {} {}", flag.field.label(), words::quoted(value)), flag.name, value);
        // A schedule that can now be read may still need a guard.
        let now = DateTime::from_timestamp(context.now, 0).unwrap_or_default();
        let needs_more = error.field == Field::Schedule && attempt(&mended.form, now).text.is_none();
        choices.push(if needs_more {
            Choice { description: mended.description + ", and a guard", form: with_guard(mended.form) }
        } else {
            mended
        });
    }
    match error.remedy {
        Some(Remedy::Terraform) => choices.push(choice("as a Terraform resource".into(), "as", "terraform")),
        Some(Remedy::Give(flags)) if error.field != Field::Schedule => {
            let switches = flags
                .iter()
                .filter_map(|name| form.kind.flag(name))
                .filter(|flag| flag.input == Input::Switch);
            choices.extend(switches.map(|flag| choice(flag.help.into(), flag.name, "")));
        }
        _ => {}
    }
    choices
}

fn with_guard(form: Form) -> Form {
    match form.kind {
        _ if form.has("guard") => form,
        Builder::Query => form.with("guard", ""),
        _ => form.with("guard", "python"),
    }
}

/// One job that is nearly the same, several jobs, and a guard.
fn exact_deliveries(context: &Context<'_>, form: &Form) -> Vec<Choice> {
    let Some(order) = context.order(context.service) else { return Vec::new() };
    let zone = order.source.zone.name();
    let mut choices = Vec::new();
    if let Some((line, description)) = order.without_closing_run() {
        let form = form.clone().with("schedule", line.as_str());
        choices.push(Choice {
            description,
            form: if context.zone_in_text().is_some() { form.with("time-zone", zone) } else { form },
        });
    }
    if let Ok(split) = order.unguarded()
        && split.lines.len() > 1
    {
        let description = format!("{} jobs, which together have exactly these runs", split.lines.len());
        choices.push(Choice { description, form: form.clone().with("split", "") });
    }
    if let Ok(guarded) = order.guarded()
        && guarded.guard.is_some()
    {
        let (mut description, mut form) = (guarded.describe_guarded(zone), with_guard(form.clone()));
        if guarded.lines.len() > 1 {
            form = form.with("split", "");
        }
        if let Some(statement) = guarded_query::writing_statement(context.job) {
            form.values.retain(|(flag, _)| {
                !["destination-table", "target-dataset", "replace", "append-table"].contains(flag)
            });
            form = form.with_sql(&statement);
            description += if statement.contains("INSERT INTO `") {
                "; the SQL adds to the table, which has to exist"
            } else {
                "; the SQL replaces the table"
            };
        }
        choices.push(Choice { description, form });
    }
    choices
}

/// Only those that keep the days and the gaps, and so are off by no more than the clocks.
fn approximations(form: &Form, zone: &Zone, now: DateTime<Utc>) -> Vec<Choice> {
    if form.has("approximate") {
        return Vec::new();
    }
    let mut choices: Vec<Choice> = Vec::new();
    let mut schedules_offered = Vec::new();
    for side in ["later", "earlier"] {
        let whole = form.clone().with("approximate", side);
        let split = whole.clone().with("split", "");
        let Some((Choice { description: changes, form }, built)) = [whole, split]
            .into_iter()
            .filter_map(|form| working(Choice { description: String::new(), form }, now))
            .find(|(_, built)| !built.is_reshaped)
        else {
            continue;
        };
        let lines: Vec<String> =
            built.jobs.iter().filter_map(|job| job.schedule.text().map(String::from)).collect();
        if !schedules_offered.contains(&lines) {
            choices.push(Choice { description: describe_in_utc(&lines, zone, now) + &changes, form });
            schedules_offered.push(lines);
        }
    }

    choices
}

/// The one schedule that some jobs' lines make together.
pub fn all_runs_of(lines: &[String], service: Service) -> Schedule {
    let parts = lines.iter().filter_map(|line| Some(parse(line, service).ok()?.schedule));
    Schedule::union(&parts.collect::<Vec<_>>())
}

/// What some lines for BigQuery are on a local clock.
pub fn describe_in_utc(lines: &[String], zone: &Zone, now: DateTime<Utc>) -> String {
    let utc = Zone::utc();
    let spelled = format!("{} in UTC", words::join(lines.iter().map(words::quoted), "and"));
    let whole = all_runs_of(lines, Service::BigQuery);
    match seen_from(whole.in_zone(&utc), zone, now.timestamp()) {
        Some((times, _)) => format!("{spelled}, which in {} is {times}", zone.name()),
        None => spelled,
    }
}

/// The same query started by Cloud Scheduler, or what keeps that from carrying everything asked for.
fn through_scheduler(form: &Form, now: DateTime<Utc>) -> Result<Choice, String> {
    let (choice, lost) = for_scheduler(form);
    if let Some(flag) = lost.first() {
        return Err(format!("it has no `--{flag}`"));
    }
    let split = choice.form.clone().with("split", "");
    if let Some(error) = attempt(&split, now).findings.into_iter().find(|finding| finding.is_error()) {
        return Err(error.message);
    }
    Ok(if attempt(&choice.form, now).text.is_some() { choice } else { Choice { form: split, ..choice } })
}

/// A scheduled query's form as that of a Cloud Scheduler job, and the flags that have no place there.
pub fn for_scheduler(form: &Form) -> (Choice, Vec<&'static str>) {
    let name = form.name.shown().trim().replace(
        |c: char| !c.is_ascii_alphanumeric() && c != '_' && !(form.has("vars") && "${}".contains(c)),
        "-",
    );
    let mut lost = Vec::new();
    let mut other = Form { file: form.file.clone(), ..Form::new(Builder::SchedulerQuery, name) };
    for (flag, value) in
        form.values.iter().filter(|(flag, _)| !matches!(*flag, "approximate" | "split" | "guard"))
    {
        let flag = match *flag {
            "location" => "query-location",
            "project-id" => "project",
            "service-account-name" => "oauth-service-account-email",
            same => same,
        };
        match (Builder::SchedulerQuery.flag(flag), form.raw("destination-table")) {
            (Some(_), _) => other = other.with(flag, value.clone()),
            (None, Some(_)) if flag == "target-dataset" => {}
            (None, _) => lost.push(flag),
        }
    }
    if let (Some(dataset), Some(table)) = (form.raw("target-dataset"), form.raw("destination-table"))
        && !table.contains('.')
    {
        other = other.with("destination-table", format!("{}.{}", dataset.trim(), table.trim()));
    }
    let data_location = form.raw("location").unwrap_or_default().to_ascii_lowercase();
    let nearby = if data_location.starts_with("eu") { "europe-west1" } else { "us-central1" };
    other =
        other.with("location", REGIONS.into_iter().find(|region| *region == data_location).unwrap_or(nearby));
    for (flag, placeholder) in ["project", "oauth-service-account-email"].into_iter().zip(PLACEHOLDERS) {
        if !other.has(flag) {
            other = other.with(flag, placeholder);
        }
    }
    let mut description =
        "Cloud Scheduler starts the query, at the times that were asked for all year".to_owned();
    let written = transfer_job::read_sql(form).unwrap_or_default();
    let mut query = written.shown().unwrap_or_default().to_owned();
    while let Some((parameter, replacement)) = google_api::run_parameter(&query, form.zone_name()) {
        query = sql::replace_parameter(&query, parameter, &replacement);
        description += &format!("; `{parameter}` becomes `{replacement}`");
        other = other.with_sql(&query);
    }
    (Choice { description, form: other }, lost)
}
