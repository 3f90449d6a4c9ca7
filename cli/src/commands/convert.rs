//! `cronvoy convert`

use anyhow::ensure;
use chrono::{DateTime, Utc};
use cronvoy_core::rules::{Context, Finding, Rule, Severity};
use cronvoy_core::schedule::convert::{Fidelity, Request, Side, To};
use cronvoy_core::schedule::{Zone, convert};

use super::Outcome;
use super::schedule::{Input, other_zone};
use super::suggesting::ZONES;
use crate::output::{findings, terminal};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy convert '0 9,17 * * *' --to english
  cronvoy convert 'every 90 minutes synchronized' --to cron
  cronvoy convert '0 8 * * 1' --to english --time-zone Asia/Tokyo --to-zone UTC
  cronvoy convert '0 6 * * *' --to english --time-zone Europe/Berlin --for bigquery --approximate=later
  cronvoy convert '0 0 9 ? * 2-6' --to cron

Prints one schedule a line. With no equivalent it prints nothing, says why, and exits 1.";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The format to print; `english` is Google's [default: the other one, or the same one with --to-zone]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,
    /// Move the schedule to this zone [default: UTC for BigQuery, else no move]
    #[arg(long, value_name = "ZONE", value_parser = ZONES, hide_possible_values = true)]
    to_zone: Option<String>,
    /// Where there is no equivalent, print the nearest schedule and the first run that differs
    #[arg(long, value_name = "SIDE", num_args = 0..=1, require_equals = true, default_missing_value = "nearest")]
    approximate: Option<Approximate>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Cron,
    English,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Approximate {
    Nearest,
    Earlier,
    Later,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> anyhow::Result<Outcome> {
    let job = args.input.job()?;
    let context = Context::with_dialect(&job, now, args.input.dialect());
    let is_words = context.parsed().is_some_and(|parsed| parsed.format.is_words());
    let to = match args.to {
        Some(Target::Cron) => To::Cron,
        Some(Target::English) => To::Groc,
        None if !job.service.takes(To::Cron)
            || job.service.takes(To::Groc) && is_words == args.to_zone.is_some() =>
        {
            To::Groc
        }
        None => To::Cron,
    };
    let is_for_bigquery = job.service.is_utc_only() && to == To::Groc;
    let findings = relevant_findings(&context, to);
    terminal::remark(&findings::render(&findings, &job));
    let has_no_result = |finding: &Finding| finding.is_error() || finding.rule == Rule::NeverRuns;
    let (Some(source), false) = (context.timing_or_utc(), findings.iter().any(has_no_result)) else {
        return Ok(Outcome::Failed);
    };
    let to_zone = match &args.to_zone {
        Some(name) => other_zone(name),
        None => Some(if is_for_bigquery { Zone::utc() } else { source.zone.clone() }),
    };
    let Some(to_zone) = &to_zone else {
        return Ok(Outcome::Failed);
    };
    ensure!(
        !is_for_bigquery || to_zone.is_utc(context.now),
        "BigQuery runs in UTC, so `--to-zone` cannot be {}",
        to_zone.name()
    );
    ensure!(
        context.zone.is_some() || args.to_zone.is_none(),
        "{} has no default zone; give `--time-zone`",
        job.service
    );

    let request = Request { source, to, to_zone, service: job.service, now: context.now };
    let result = match args.approximate {
        None => convert::convert(request),
        Some(Approximate::Nearest) => convert::approximate(request, Side::Nearest),
        Some(Approximate::Earlier) => convert::approximate(request, Side::Earlier),
        Some(Approximate::Later) => convert::approximate(request, Side::Later),
    };
    let conversion = match result {
        Ok(conversion) => conversion,
        Err(failure) => {
            terminal::error(&format!("no equivalent: {}", failure.reason));
            if failure.drifts {
                terminal::note(
                    "`--approximate=earlier` never runs late, and `--approximate=later` never runs early",
                );
            } else if args.approximate.is_none() {
                terminal::note("`--approximate` prints the nearest schedule");
            }
            return Ok(Outcome::Failed);
        }
    };
    terminal::print_exact(&(conversion.lines.join("\n") + "\n"))?;
    match (conversion.fidelity, &conversion.difference) {
        (Fidelity::SameCadence, Some(difference)) => {
            terminal::note(&format!("same cadence, other times: {difference}"))
        }
        (_, Some(difference)) => terminal::warning(&format!("not exact: {difference}")),
        _ => {}
    }
    if args.to_zone.is_none() && (context.zone_in_text().is_some() || to_zone.name() != source.zone.name()) {
        terminal::note(&format!("the result is in {}", to_zone.name()));
    }
    Ok(Outcome::Done)
}

/// What bears on the result. The source's spelling does not, unless it leaves the meaning in doubt.
fn relevant_findings(context: &Context<'_>, to: To) -> Vec<Finding> {
    let is_in_doubt = context.is_ambiguous() || context.zone_is_wrong;
    let mut findings = context.findings();
    findings.retain(|finding| match finding.rule {
        Rule::FilledGap | Rule::NoListedRuns => true,
        Rule::TooFrequent if !context.service.takes(to) => false,
        _ => finding.severity > Severity::Note && (is_in_doubt || !finding.rule.is_about_spelling()),
    });
    findings
}
