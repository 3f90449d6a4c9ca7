//! `cronvoy convert`

use anyhow::ensure;
use chrono::{DateTime, Utc};
use cronvoy_core::job::formats::Command;
use cronvoy_core::rules::{Context, Finding, Rule, Severity};
use cronvoy_core::schedule::convert::{Delivery, Fidelity, Order, Side, To, Way};
use cronvoy_core::schedule::guard::Language;
use cronvoy_core::schedule::{Zone, convert};
use serde_json::json;

use super::Outcome;
use super::schedule::{Input, other_zone};
use super::suggesting::ZONES;
use crate::output::terminal::Format;
use crate::output::{findings, terminal};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy convert '0 9,17 * * *' --to english
  cronvoy convert 'every 90 minutes synchronized' --to cron
  cronvoy convert '0 8 * * 1' --to english --time-zone Asia/Tokyo --to-zone UTC
  cronvoy convert '0 6 * * *' --to english --time-zone Europe/Berlin --for bigquery --approximate=later
  cronvoy convert '0 0 9 ? * 2-6' --to cron
  cronvoy convert 'last business day of the month at 18:00' --guard python

Prints one schedule a line; one that needs another zone ends with it. With no equivalent it prints nothing, says why, and exits 1.";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub input: Input,
    /// The format to print; `english` is Google's [default: the other one, or the same one with --to-zone]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,
    /// Move the schedule to this zone [default: UTC for BigQuery, else no move]
    #[arg(long, value_name = "ZONE", value_parser = ZONES, hide_possible_values = true)]
    to_zone: Option<String>,
    /// Where there is no equivalent, print the nearest schedule and the first run that differs
    #[arg(long, value_name = "SIDE", num_args = 0..=1, require_equals = true, default_missing_value = "nearest")]
    approximate: Option<Approximate>,
    /// Where no one schedule fits, print a wider one and a test that lets through only the wanted runs
    #[arg(long, value_name = "LANGUAGE", value_parser = Language::IDS, conflicts_with = "approximate")]
    guard: Option<String>,
    #[arg(long, default_value = "text")]
    format: Format,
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

impl From<Approximate> for Side {
    fn from(side: Approximate) -> Self {
        [Self::Nearest, Self::Earlier, Self::Later][side as usize]
    }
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

    ensure!(
        context.zone.is_some() || args.guard.is_none(),
        "a guard reads one zone's clock; give `--time-zone`"
    );

    let (usual, formats) = (Order::for_service(source, job.service, to, context.now), [to]);
    let order = Order {
        // A guard goes with the closest schedule that the service takes, unless a format was asked for.
        formats: if args.guard.is_some() && args.to.is_none() { usual.formats } else { &formats },
        zone: to_zone,
        takes_other_zones: usual.takes_other_zones && args.to_zone.is_none() && context.zone.is_some(),
        ..usual
    };
    let result = match (order.unguarded(), args.approximate) {
        _ if args.guard.is_some() => order.guarded(),
        (Err(_), Some(side)) => {
            convert::approximate(order.request(to), side.into()).map(|nearest| nearest.in_zone(to_zone))
        }
        (result, _) => result,
    };
    match result {
        Ok(delivery) => print(args, &context, order, &delivery),
        Err(failure) => {
            terminal::error(&format!("no equivalent: {}", failure.reason));
            terminal::choices(
                order
                    .ways()
                    .into_iter()
                    .map(|(way, description)| (description, command_for(&way, args, &context, to))),
            );
            Ok(Outcome::Failed)
        }
    }
}

fn print(
    args: &Args,
    context: &Context<'_>,
    order: Order<'_>,
    delivery: &Delivery,
) -> anyhow::Result<Outcome> {
    let language = args.guard.as_deref().and_then(Language::from_id);
    let guard = delivery.guard.as_ref().zip(language).map(|(guard, language)| guard.write(language));
    let zone = order.zone.name();
    let text = if args.format == Format::Json {
        let lines = delivery.lines.iter().map(|line| json!({ "schedule": line.schedule, "time_zone": context.zone.as_ref().and(Some(line.time_zone)) }));
        let lines: Vec<_> = lines.collect();
        serde_json::to_string_pretty(
            &json!({ "lines": lines, "guard": guard, "fidelity": delivery.fidelity, "difference": delivery.difference }),
        )?
    } else {
        let lines = delivery.lines.iter().map(|line| line.shown_in(zone));
        lines.chain(guard.as_ref().map(|guard| format!("\n{guard}"))).collect::<Vec<_>>().join("\n")
    };
    terminal::print_exact(&(text + "\n"))?;

    match (delivery.fidelity, &delivery.difference) {
        (Fidelity::SameCadence, Some(difference)) => {
            terminal::note(&format!("same cadence, other times: {difference}"))
        }
        (_, Some(difference)) => terminal::warning(&format!("not exact: {difference}")),
        _ => {}
    }
    if args.to_zone.is_none() && (context.zone_in_text().is_some() || zone != order.source.zone.name()) {
        terminal::note(&format!("the result is in {zone}"));
    }
    if let Some(other) = delivery.lines.iter().find(|line| line.time_zone != zone) {
        terminal::note(&format!("give the job for `{}` the time zone {}", other.schedule, other.time_zone));
    }
    match (&guard, language) {
        (Some(_), _) => {
            terminal::note("without the guard this runs too often; give the guard each run's scheduled time")
        }
        (None, Some(_)) => terminal::note("no guard is needed"),
        (None, None) if delivery.lines.len() > 1 && zone == order.source.zone.name() => {
            order
                .without_closing_run()
                .inspect(|(line, description)| terminal::note(&format!("`{line}` is {description}")));
        }
        _ => {}
    }
    Ok(Outcome::Done)
}

/// This command again, changed in one way.
fn command_for(way: &Way, args: &Args, context: &Context<'_>, to: To) -> String {
    let schedule = if let Way::Schedule(other) = way { other } else { context.text };
    let mut command = Command::new("cronvoy convert").named(schedule);
    args.input.add_flags(&mut command);
    if let (Way::Schedule(_), Some((zone, _))) = (way, context.zone_in_text()) {
        command.flag("time-zone", zone);
    }
    let to = if let Way::Format(other) = way { *other } else { to };
    command.flag("to", if to == To::Cron { "cron" } else { "english" });
    args.to_zone.iter().for_each(|zone| command.flag("to-zone", zone.as_str()));
    match way {
        Way::Guard => command.flag("guard", if context.service.is_utc_only() { "sql" } else { "python" }),
        Way::Approximate(Side::Nearest) => command.switch("approximate"),
        Way::Approximate(side) => {
            command.flag("approximate", if *side == Side::Later { "later" } else { "earlier" })
        }
        Way::Schedule(_) | Way::Format(_) => {}
    }
    command.to_line()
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
