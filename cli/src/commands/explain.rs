//! `cronvoy explain`

use chrono::{DateTime, Utc};
use cronvoy_core::rules::explain::{Explanation, ListedRun, OtherFormat, Status, Verdict, explain};
use cronvoy_core::rules::{Context, Finding, Rule};
use cronvoy_core::schedule::convert::{Fidelity, To};
use cronvoy_core::schedule::words::capitalized;
use cronvoy_core::schedule::{Service, Zone, on_day, words};

use super::Outcome;
use super::schedule::{Input, other_zone};
use super::suggesting::ZONES;
use super::time::Time;
use crate::output::terminal::{BOLD, DIM, Format, GREEN, RED, YELLOW, fold, printable, section};
use crate::output::{findings, terminal};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy explain '*/15 9-17 * * 1-5' --time-zone Europe/Berlin
  cronvoy explain 'every 4 minutes' --for bigquery
  cronvoy explain 'mondays and thursdays at 6:30 pm' --format json
  cronvoy explain '0 6 1 * *' --on 2026-12-24
  cronvoy explain 'every day 08:00' --local-zone Europe/Berlin";

const WIDTH: usize = 87;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub input: Input,
    /// Your own zone, to see the runs on your clock
    #[arg(long, value_name = "ZONE", value_parser = ZONES, hide_possible_values = true)]
    local_zone: Option<String>,
    /// Say only whether it runs on this day and, if not, why
    #[arg(long, value_name = "DATE")]
    on: Option<Time>,
    /// How many runs to list
    #[arg(short = 'n', long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> anyhow::Result<Outcome> {
    let job = args.input.job()?;
    let local_zone = match args.local_zone.as_deref().map(other_zone) {
        Some(None) => return Ok(Outcome::Failed),
        zone => zone.flatten(),
    };
    let context = Context::with_dialect(&job, now, args.input.dialect());
    let report = explain(&context, args.count.into(), local_zone.as_ref());
    let findings = findings::render(&findings_to_add(&report), &job);
    if let Some((on, timing)) = args.on.as_ref().zip(context.timing_or_utc()) {
        let day = on_day::ask(timing, timing.zone.at(on.first(timing.zone)?.timestamp()).date());
        if args.format == Format::Json {
            let mut json = serde_json::to_value(&report)?;
            json["on"] = serde_json::to_value(day)?;
            terminal::print_exact(&format!("{json:#}\n"))?;
        } else {
            let gap = if findings.is_empty() { "" } else { "\n" };
            terminal::print(&format!(
                "{}\n{}\n{gap}{findings}",
                heading(&report),
                fold(&day.answer, WIDTH + 13)
            ))?;
        }
        return Ok(Outcome::Done);
    }
    if args.format == Format::Json {
        terminal::print_exact(&(serde_json::to_string_pretty(&report)? + "\n"))?;
    } else if report.next_runs.is_empty() {
        terminal::remark(&findings);
    } else {
        let gap = if findings.is_empty() { "" } else { "\n" };
        terminal::print(&format!("{}{gap}{findings}", render(&report, local_zone.as_ref())))?;
    }
    Ok(if report.next_runs.is_empty() { Outcome::Failed } else { Outcome::Done })
}

/// The findings, without what the report says already: the zone, and the line to use.
fn findings_to_add(report: &Explanation) -> Vec<Finding> {
    let answer = report.answer.iter().flat_map(|answer| &answer.write);
    let mut findings = report.findings.clone();
    findings.retain(|finding| finding.rule != Rule::DefaultZone);
    for finding in findings.iter_mut().filter(|finding| finding.rule.is_about_spelling()) {
        let is_given =
            finding.fix.as_ref().is_none_or(|fix| fix.time_zone.is_none() && answer.clone().eq([&fix.value]));
        finding.help.take_if(|_| is_given && answer.clone().next().is_some());
    }
    findings
}

fn heading(report: &Explanation) -> String {
    let zone = report.time_zone.unwrap_or(if report.service == Service::Crontab {
        "the host's zone, shown as UTC"
    } else {
        "the default zone, shown as UTC"
    });
    format!("{BOLD}{}{BOLD:#} {DIM}({zone}){DIM:#}\n", report.sentence.as_deref().unwrap_or_default())
}

fn render(report: &Explanation, local_zone: Option<&Zone>) -> String {
    let mut runs: Vec<String> = report.next_runs.iter().map(|run| run_line(run, local_zone)).collect();
    if report.depends_on_creation_time {
        runs.push(format!("{DIM}if the job were created now{DIM:#}"));
    }
    let cadence = report.cadence.iter().flat_map(|cadence| {
        [Some(cadence.gaps_in_words()), Some(cadence.counts_in_words()), cadence.skipped_months_in_words()]
    });
    let is_in_finding =
        |text: &String| report.findings.iter().any(|finding| capitalized(&finding.message).starts_with(text));
    let changes = report
        .clock_changes_in_words()
        .into_iter()
        .filter(|text| !is_in_finding(text))
        .chain(report.local_time.clone());
    let mut said: Vec<&str> = report.answer.iter().filter_map(|answer| answer.remark.as_deref()).collect();
    let others = report.verdicts.iter().filter(|other| other.service != report.service);
    let others: Vec<String> = others.map(|other| verdict(other, &mut said)).collect();
    let is_new = |other: &&OtherFormat| {
        let mut verdicts = report.verdicts.iter().chain(&report.answer);
        other
            .conversion
            .as_ref()
            .is_some_and(|conversion| verdicts.all(|verdict| verdict.write != conversion.lines))
    };
    let sections = [
        heading(report),
        section("Use", report.answer.iter().flat_map(|answer| lines_to_use(answer, &report.schedule))),
        section("Next runs", runs),
        section("Cadence", cadence.flatten().map(|line| capitalized(&line))),
        section("Clocks", changes.map(|text| fold(&text, WIDTH))),
        section("Run dates", report.run_dates.iter().map(|text| fold(text, WIDTH))),
        section("Elsewhere", others),
        report.conversions.iter().filter(is_new).filter_map(other_format).collect(),
    ];
    sections.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A run in its own zone, in UTC and in the reader's.
pub fn run_line(listed: &ListedRun, local_zone: Option<&Zone>) -> String {
    let run = listed.run;
    let mut line = format!("{} {}", words::stamp(run), words::offset(run.offset));
    for zone in (run.offset != 0).then(Zone::utc).iter().chain(local_zone) {
        line += &format!("   {DIM}{} {}{DIM:#}", words::stamp(zone.at(run.timestamp)), zone.name());
    }
    if listed.undocumented {
        line += &format!("   {YELLOW}repeated hour; undocumented{YELLOW:#}");
    }
    line
}

fn lines_to_use(answer: &Verdict, schedule: &str) -> Vec<String> {
    let (service, status) = (answer.service, answer.status.in_words());
    let remark = answer.remark.as_ref().map(|remark| format!(", {remark}")).unwrap_or_default();
    let language = if service.is_utc_only() { "sql" } else { "python" };
    let aside = match answer.status {
        Status::Impossible => {
            return vec![fold(
                &format!("{service} {status}: {}", answer.remark.as_deref().unwrap_or_default()),
                WIDTH,
            )];
        }
        Status::Accepted => format!("{service} {status}"),
        Status::Undocumented if answer.write.is_empty() => format!("{status} for {service}"),
        Status::Undocumented | Status::Rewrite => format!("for {service}{remark}"),
        Status::Guarded => {
            format!("only with a guard{remark}; `cronvoy convert --guard {language}` prints it for {service}")
        }
    };
    let lines = if answer.write.is_empty() {
        vec![printable(schedule.trim()).into_owned()]
    } else {
        answer.write.clone()
    };
    let aside = fold(&aside, WIDTH).lines().map(|line| format!("{DIM}{line}{DIM:#}")).collect::<Vec<_>>();
    lines.into_iter().map(|line| format!("{BOLD}{line}{BOLD:#}")).chain(aside).collect()
}

/// `said` holds the remarks that have been made.
fn verdict<'a>(verdict: &'a Verdict, said: &mut Vec<&'a str>) -> String {
    const NAME_WIDTH: usize = 17;
    let style = match verdict.status {
        Status::Accepted => GREEN,
        Status::Undocumented | Status::Rewrite | Status::Guarded => YELLOW,
        Status::Impossible => RED,
    };
    let lines = words::join(verdict.write.iter().map(words::quoted), "and");
    let is_reason = matches!(verdict.status, Status::Guarded | Status::Impossible);
    let remark = verdict.remark.as_deref().filter(|remark| !is_reason || !said.contains(remark));
    said.extend(remark);
    let detail = match (remark, lines.is_empty()) {
        (Some(remark), true) => format!(": {remark}"),
        (Some(remark), false) => format!("; write {lines} ({remark})"),
        (None, false) => format!("; write {lines}"),
        (None, true) => String::new(),
    };
    let status = verdict.status.in_words();
    let text = fold(&format!("{status}{detail}"), WIDTH - NAME_WIDTH)
        .replace('\n', &format!("\n{:NAME_WIDTH$}", ""));
    format!("{:NAME_WIDTH$}{style}{status}{style:#}{}", verdict.service.to_string(), &text[status.len()..])
}

fn other_format(other: &OtherFormat) -> Option<String> {
    let label = if other.to == To::Cron { "As cron" } else { "As Google's" };
    let conversion = other.conversion.as_ref()?;
    let remark =
        if conversion.fidelity == Fidelity::Exact { "exact" } else { "same cadence, pinned to the clock" };
    let mut lines = conversion.lines.clone();
    lines[0] += &format!("   {DIM}({remark}){DIM:#}");
    Some(section(label, lines))
}
