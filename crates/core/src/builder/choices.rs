//! The ways forward when BigQuery cannot run a schedule. Each is built first, so none would be refused.

use chrono::{DateTime, Utc};

use super::{Builder, Choice, Form, attempt, google_api, transfer_job};
use crate::job::google::REGIONS;
use crate::schedule::clock_changes::seen_from;
use crate::schedule::parse::parse;
use crate::schedule::{Schedule, Service, Zone};

/// Only those that keep the days and the gaps, and so are off by no more than the clocks.
pub(super) fn approximations(form: &Form, zone: &Zone, now: DateTime<Utc>) -> Vec<Choice> {
    if form.has("approximate") {
        return Vec::new();
    }
    let mut choices: Vec<Choice> = Vec::new();
    let mut schedules_offered = Vec::new();
    for side in ["later", "earlier"] {
        let whole = form.clone().with("approximate", side);
        let split = whole.clone().with("split", "");
        let Some((form, built)) = [whole, split]
            .into_iter()
            .map(|form| (form.clone(), attempt(&form, now)))
            .find(|(_, built)| built.text.is_some() && !built.is_reshaped)
        else {
            continue;
        };
        let lines: Vec<String> =
            built.jobs.iter().filter_map(|job| job.schedule.text().map(String::from)).collect();
        if !schedules_offered.contains(&lines) {
            choices.push(Choice { description: describe(&lines, zone, now), form });
            schedules_offered.push(lines);
        }
    }

    choices
}

fn describe(lines: &[String], zone: &Zone, now: DateTime<Utc>) -> String {
    let utc = Zone::utc();
    let spelled = format!(
        "{} in UTC",
        crate::schedule::words::join(lines.iter().map(crate::schedule::words::quoted), "and")
    );
    let whole = Schedule::union(
        &lines
            .iter()
            .filter_map(|line| Some(parse(line, Service::BigQuery).ok()?.schedule))
            .collect::<Vec<_>>(),
    );
    match seen_from(whole.in_zone(&utc), zone, now.timestamp()) {
        Some((times, _)) => format!("{spelled}, which in {} is {times}", zone.name()),
        None => spelled,
    }
}

/// The same query started by Cloud Scheduler, or what keeps that from carrying everything asked for.
pub(super) fn through_scheduler(form: &Form, now: DateTime<Utc>) -> Result<Choice, String> {
    let name = form.name.shown().trim().replace(
        |c: char| !c.is_ascii_alphanumeric() && c != '_' && !(form.has("vars") && "${}".contains(c)),
        "-",
    );
    let mut other = Form { file: form.file.clone(), ..Form::new(Builder::SchedulerQuery, name) };
    for (flag, value) in form.values.iter().filter(|(flag, _)| !matches!(*flag, "approximate" | "split")) {
        let flag = match *flag {
            "location" => "query-location",
            "project-id" => "project",
            "service-account-name" => "oauth-service-account-email",
            same => same,
        };
        let flag = Builder::SchedulerQuery.flag(flag).ok_or(format!("it has no `--{flag}`"))?;
        other = other.with(flag.name, value.clone());
    }
    let data_location = form.raw("location").unwrap_or_default().to_ascii_lowercase();
    let nearby = if data_location.starts_with("eu") { "europe-west1" } else { "us-central1" };
    other =
        other.with("location", REGIONS.into_iter().find(|region| *region == data_location).unwrap_or(nearby));
    let mut placeholders = Vec::new();
    for (flag, placeholder) in [("project", "PROJECT"), ("oauth-service-account-email", "SERVICE_ACCOUNT")] {
        if !other.has(flag) {
            other = other.with(flag, placeholder);
            placeholders.push(placeholder);
        }
    }
    let mut description =
        "Cloud Scheduler starts the query, at the times that were asked for all year".to_owned();
    let mut query = transfer_job::read_sql(form)
        .map_err(|refusal| refusal.message)?
        .shown()
        .unwrap_or_default()
        .to_owned();
    while let Some((parameter, replacement)) = google_api::run_parameter(&query, form.raw("time-zone")) {
        let uses: Vec<_> = crate::job::sql::tokens(&query)
            .filter(|(token, _)| token.eq_ignore_ascii_case(parameter))
            .map(|(_, span)| span)
            .collect();
        uses.into_iter().rev().for_each(|span| query.replace_range(span, &replacement));
        description += &format!("; `{parameter}` becomes `{replacement}`");
        other.values.retain(|(flag, _)| *flag != "sql-file");
        other = other.with("sql", query.as_str());
    }
    if !placeholders.is_empty() {
        description += &format!(" (fill in {})", placeholders.join(" and "));
    }
    let split = other.clone().with("split", "");
    if let Some(error) = attempt(&split, now).findings.into_iter().find(|finding| finding.is_error()) {
        return Err(error.message);
    }
    let other = if attempt(&other, now).text.is_some() { other } else { split };
    Ok(Choice { description, form: other })
}
