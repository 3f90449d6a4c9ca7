//! `cronvoy explain`

use chrono::{DateTime, Utc};
use cronvoy_core::rules::explain::{Explanation, ListedRun, OtherFormat, Status, Verdict, explain};
use cronvoy_core::rules::{Context, Rule};
use cronvoy_core::schedule::convert::{Fidelity, To};
use cronvoy_core::schedule::words::capitalized;
use cronvoy_core::schedule::{Zone, words};

use super::Outcome;
use super::schedule::{Input, other_zone};
use super::suggesting::ZONES;
use crate::output::terminal::{BOLD, DIM, Format, GREEN, RED, YELLOW, fold, section};
use crate::output::{findings, terminal};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy explain '*/15 9-17 * * 1-5' --time-zone Europe/Berlin
  cronvoy explain 'every 4 minutes' --for bigquery
  cronvoy explain 'mondays and thursdays at 6:30 pm' --format json
  cronvoy explain 'every day 08:00' --local-zone Europe/Berlin";

const WIDTH: usize = 87;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Your own zone, to see the runs on your clock
    #[arg(long, value_name = "ZONE", value_parser = ZONES, hide_possible_values = true)]
    local_zone: Option<String>,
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
    let report = explain(
        &Context::with_dialect(&job, now, args.input.dialect()),
        args.count.into(),
        local_zone.as_ref(),
    );
    // The runs already say which zone they are in.
    let findings =
        findings::render(report.findings.iter().filter(|finding| finding.rule != Rule::DefaultZone), &job);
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

fn render(report: &Explanation, local_zone: Option<&Zone>) -> String {
    let zone = report.time_zone.map_or("the host's zone, shown as UTC", |zone| zone);
    let mut runs: Vec<String> = report.next_runs.iter().map(|run| run_line(run, local_zone)).collect();
    if report.depends_on_creation_time {
        runs.push(format!("{DIM}if the job were created now{DIM:#}"));
    }
    let cadence = report.cadence.iter().flat_map(|cadence| {
        [Some(cadence.gaps_in_words()), Some(cadence.counts_in_words()), cadence.skipped_months_in_words()]
    });
    let changes = report.clock_changes_in_words().into_iter().chain(report.local_time.clone());
    let sections = [
        format!("{BOLD}{}{BOLD:#} {DIM}({zone}){DIM:#}\n", report.sentence.as_deref().unwrap_or_default()),
        section("Next runs", runs),
        section("Cadence", cadence.flatten().map(|line| capitalized(&line))),
        section("Clocks", changes.map(|text| fold(&text, WIDTH))),
        section("Run dates", report.run_dates.iter().map(|text| fold(text, WIDTH))),
        section("Services", report.verdicts.iter().map(verdict)),
        report.conversions.iter().map(other_format).collect(),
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

fn verdict(verdict: &Verdict) -> String {
    const NAME_WIDTH: usize = 17;
    let style = match verdict.status {
        Status::Accepted => GREEN,
        Status::Undocumented | Status::Rewrite => YELLOW,
        Status::Impossible => RED,
    };
    let lines = words::join(verdict.write.iter().map(words::quoted), "and");
    let detail = match (&verdict.remark, lines.is_empty()) {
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

fn other_format(other: &OtherFormat) -> String {
    let label = if other.to == To::Cron { "As cron" } else { "As Google's" };
    let Some(conversion) = &other.conversion else {
        return section(
            label,
            [fold(&format!("No equivalent: {}", other.reason.as_deref().unwrap_or_default()), WIDTH)],
        );
    };
    let remark =
        if conversion.fidelity == Fidelity::Exact { "exact" } else { "same cadence, pinned to the clock" };
    let mut lines = conversion.lines.clone();
    lines[0] += &format!("   {DIM}({remark}){DIM:#}");
    section(label, lines)
}
