//! `cronvoy next`

use std::io;
use std::io::{BufWriter, Write};

use chrono::{DateTime, Utc};
use cronvoy_core::rules::explain::{is_only_translation, rfc3339};
use cronvoy_core::rules::{Context, Finding, Rule, Severity};
use cronvoy_core::schedule::Schedule;

use super::Outcome;
use super::schedule::Input;
use super::time::Time;
use crate::output::{findings, terminal};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy next '0 9 * * 1-5' --time-zone Europe/Berlin -n 3
  cronvoy next 'first monday of the month at 10:30' --until 2029-12-31";

const USUAL_COUNT: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub input: Input,
    /// How many runs to list [default: 5, or all up to --until]
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<usize>,
    /// List no run after this time or date
    #[arg(long, value_name = "TIME")]
    until: Option<Time>,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> anyhow::Result<Outcome> {
    let job = args.input.job()?;
    let context = Context::with_dialect(&job, now, args.input.dialect());
    let is_shown = |finding: &&Finding| {
        (finding.severity > Severity::Note || matches!(finding.rule, Rule::FilledGap | Rule::NoListedRuns))
            && !is_only_translation(finding, &context)
    };
    terminal::remark(&findings::render(context.findings().iter().filter(is_shown), &job));
    let Some(timing) = context.timing_or_utc().filter(|timing| timing.next_after(context.now).is_some())
    else {
        return Ok(Outcome::Failed);
    };
    if matches!(timing.schedule, Schedule::Interval(_)) {
        terminal::note("these times depend on when the job is created; they are counted from now");
    } else if context.zone.is_none() {
        terminal::note(&format!(
            "{} takes its zone from where it runs; these times are as if that were UTC",
            context.service
        ));
    }
    let count = args.count.unwrap_or(if args.until.is_some() { usize::MAX } else { USUAL_COUNT });
    let until = args
        .until
        .as_ref()
        .map_or(Ok(i64::MAX), |until| until.last(timing.zone).map(|time| time.timestamp()))?;
    let mut out = BufWriter::new(io::stdout().lock());
    for run in timing.runs_after(context.now).take(count).take_while(|run| run.timestamp <= until) {
        writeln!(out, "{}", rfc3339(run))?;
    }
    out.flush()?;
    Ok(Outcome::Done)
}
