//! `cronvoy agenda`: every job's runs on one timeline.

use std::collections::HashMap;

use anyhow::{Result, anyhow, ensure};
use chrono::{DateTime, Utc};
use cronvoy_core::schedule::{DAY, Run, Service, Zone, clock, duration, words};
use cronvoy_project::agenda::{self, Entry};

use super::Outcome;
use super::schedule::other_zone;
use super::sources::Sources;
use super::suggesting::ZONES;
use crate::output::terminal::{BOLD, DIM, section};
use crate::output::{name_skipped, terminal};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy agenda --time-zone Europe/Berlin
  cronvoy agenda --deployed --location us-central1 --period 7d";

const LONGEST_PERIOD: i64 = 366 * DAY;
const COLUMNS: i64 = 48;
const COLUMNS_A_LABEL: usize = 12;
const NAME_WIDTH: usize = 24;
const BUSIEST_SHOWN: usize = 5;
const NAMES_SHOWN: usize = 4;
const FREE_JOBS: usize = 3;
const CENTS_A_JOB: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// Show the times in this zone
    #[arg(long, value_name = "ZONE", default_value = "UTC", value_parser = ZONES, hide_possible_values = true)]
    time_zone: String,
    /// How far to look ahead from now, such as 6h or 7d
    #[arg(long, value_name = "DURATION", default_value = "24h")]
    period: String,
    /// Look ahead to this time instead (RFC 3339)
    #[arg(long, value_name = "TIME", value_parser = super::parse_time, conflicts_with = "period")]
    until: Option<DateTime<Utc>>,
}

/// The runs of one schedule in the period. Many jobs may share them.
struct Track {
    cells: String,
    count: u64,
    first: Option<i64>,
    jobs: u32,
}

/// The period, cut into columns that begin on round times.
struct Axis {
    now: i64,
    until: i64,
    start: i64,
    column: i64,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    let Some(zone) = other_zone(&args.time_zone) else {
        return Ok(Outcome::Failed);
    };
    let period = duration::parse(&args.period).map_err(|cause| anyhow!(cause))?.as_secs() as i64;
    let until = args.until.map_or(now.timestamp() + period, |until| until.timestamp());
    ensure!(
        (60..=LONGEST_PERIOD).contains(&(until - now.timestamp())),
        "the period must be from a minute to 366 days ahead"
    );
    let axis = Axis::new(now.timestamp(), until, &zone);

    let loaded = args.sources.load_checked()?;
    let scan = loaded.scan(now)?.end_state();
    let entries = agenda::entries(&scan, loaded.deployed());
    name_skipped(&scan.skipped);
    if entries.is_empty() {
        terminal::remark("No jobs found.\n");
    } else {
        terminal::print(&render(&entries, &axis, &zone, now))?;
    }
    Ok(Outcome::Done)
}

impl Axis {
    fn new(now: i64, until: i64, zone: &Zone) -> Self {
        let widths = [1, 5, 10, 20, 30, 60, 120, 240, 720, 1440, 2880, 10_080].map(|minutes| minutes * 60);
        let column = widths.into_iter().find(|width| width * COLUMNS >= until - now).unwrap_or(7 * DAY);
        let start = now - zone.at(now).wall().rem_euclid(column.min(DAY));
        Self { now, until, start, column }
    }

    fn columns(&self) -> usize {
        ((self.until - self.start) / self.column) as usize + 1
    }

    /// Within a week, the weekday is enough.
    fn short_stamp(&self, run: Run) -> String {
        let stamp = words::stamp(run);
        if self.until - self.now < 7 * DAY {
            format!("{} {}", &stamp[..3], clock(run.minute_of_day()))
        } else {
            stamp
        }
    }

    fn labels(&self, zone: &Zone) -> String {
        let at = |index: usize| zone.at(self.start + index as i64 * self.column);
        let every = self.column * COLUMNS_A_LABEL as i64;
        let first = (0..COLUMNS_A_LABEL)
            .find(|index| at(*index).wall().rem_euclid(every.min(DAY)) < self.column)
            .unwrap_or(0);
        let label = |run: Run| {
            if every < DAY && run.minute_of_day() != 0 {
                clock(run.minute_of_day())
            } else {
                words::stamp(run)[..3].to_owned() + " " + &words::stamp(run)[9..14]
            }
        };
        let labels = (first..self.columns())
            .step_by(COLUMNS_A_LABEL)
            .map(|index| format!("|{:1$}", label(at(index)), COLUMNS_A_LABEL - 1));
        (" ".repeat(first) + &labels.collect::<String>()).trim_end().into()
    }
}

fn render(entries: &[Entry<'_>], axis: &Axis, zone: &Zone, now: DateTime<Utc>) -> String {
    let mut groups = HashMap::new();
    for entry in entries {
        groups.entry(entry.key()).or_insert((entry, 0)).1 += 1;
    }
    let first_minute = axis.now / 60;
    let mut load = vec![0u32; (axis.until / 60 - first_minute + 1) as usize];
    let mut track = |entry: &Entry<'_>, jobs: u32| {
        let mut in_column = vec![0u32; axis.columns()];
        let (mut first, mut column) = (None, 0);
        entry.each_run(axis.now, axis.until, now, |run| {
            load[(run / 60 - first_minute) as usize] += jobs;
            // Runs come in order, and stepping on is far quicker than dividing.
            while run >= axis.start + (column as i64 + 1) * axis.column {
                column += 1;
            }
            in_column[column] += 1;
            first.get_or_insert(run);
        })?;
        let cells = in_column.iter().map(|runs| ['·', '▪', '█'][(*runs).min(2) as usize]).collect();
        Ok(Track { cells, count: in_column.iter().map(|runs| u64::from(*runs)).sum(), first, jobs })
    };
    let tracks: HashMap<_, Result<Track, String>> =
        groups.into_iter().map(|(key, (entry, jobs))| (key, track(entry, jobs))).collect();
    let mut rows: Vec<(&Entry<'_>, &Result<Track, String>)> =
        entries.iter().map(|entry| (entry, &tracks[&entry.key()])).collect();
    rows.sort_by_key(|(entry, track)| {
        (track.as_ref().map_or(i64::MAX, |track| track.first.unwrap_or(i64::MAX - 1)), &entry.name)
    });

    let total: u64 = tracks.values().flatten().map(|track| track.count * u64::from(track.jobs)).sum();
    let stamp = |instant: i64| words::stamp(zone.at(instant));
    let mut text = format!(
        "{BOLD}{} of {} from {} to {}{BOLD:#} {DIM}({}){DIM:#}\n\n{:NAME_WIDTH$} {DIM}{}{DIM:#}\n",
        words::count(total, "run"),
        words::count(entries.len() as u64, "job"),
        stamp(axis.now),
        stamp(axis.until),
        zone.name(),
        "",
        axis.labels(zone),
    );
    for (entry, track) in &rows {
        let detail = match track {
            Ok(Track { cells, count, first: Some(first), .. }) => {
                format!("{cells} {} from {}", words::count(*count, "run"), axis.short_stamp(zone.at(*first)))
            }
            Ok(Track { cells, .. }) => format!("{DIM}{cells} no runs{DIM:#}"),
            Err(reason) => format!("{DIM}({reason}){DIM:#}"),
        };
        text += &format!("{:NAME_WIDTH$} {detail}\n", shortened(&terminal::escaped(&entry.name)));
    }
    text += &format!(
        "{:NAME_WIDTH$} {DIM}each column is {}: ▪ one run, █ several{DIM:#}\n\n",
        "",
        words::minutes(axis.column as u64 / 60)
    );

    let mut busiest: Vec<(u32, i64)> = (first_minute..)
        .zip(load)
        .filter(|(_, jobs)| *jobs > 1)
        .map(|(minute, jobs)| (jobs, minute * 60))
        .collect();
    busiest.sort_by_key(|(jobs, instant)| (std::cmp::Reverse(*jobs), *instant));
    let line = |&(jobs, instant): &(u32, i64)| {
        let runs_then = |entry: &&Entry<'_>| {
            let mut runs = false;
            entry.each_run(instant - 1, instant, now, |_| runs = true).is_ok() && runs
        };
        let names = rows
            .iter()
            .map(|(entry, _)| *entry)
            .filter(runs_then)
            .take(NAMES_SHOWN)
            .map(|entry| terminal::escaped(&entry.name));
        let more = (jobs as usize)
            .checked_sub(NAMES_SHOWN)
            .filter(|more| *more > 0)
            .map(|more| format!("{} more", words::grouped(more as u64)));
        format!(
            "{}   {}: {}",
            stamp(instant),
            words::count(jobs, "job"),
            words::join(names.chain(more), "and")
        )
    };
    let lines: Vec<String> = busiest.iter().take(BUSIEST_SHOWN).map(line).collect();
    text += &section(
        "Busiest",
        if lines.is_empty() { vec!["No two jobs start in the same minute".into()] } else { lines },
    );
    text + &section("Cost", cost(entries))
}

/// Names tend to differ at their ends, so most of the room goes to that.
fn shortened(name: &str) -> String {
    const START: usize = 6;
    let name: Vec<char> = name.chars().collect();
    match name.len().checked_sub(NAME_WIDTH) {
        None | Some(0) => name.into_iter().collect(),
        Some(excess) => name[..START].iter().chain(&['…']).chain(&name[START + excess + 1..]).collect(),
    }
}

fn cost(entries: &[Entry<'_>]) -> Option<String> {
    let jobs = Some(entries.iter().filter(|entry| entry.job.service == Service::Scheduler).count())
        .filter(|jobs| *jobs > 0)?;
    let dollars = |jobs: usize| format!("${}.{:02}", jobs * CENTS_A_JOB / 100, jobs * CENTS_A_JOB % 100);
    Some(format!(
        "{} a month for {}, paused ones included;\n{} if the billing account's {FREE_JOBS} free jobs are unused",
        dollars(jobs),
        words::count(jobs as u64, "Cloud Scheduler job"),
        dollars(jobs.saturating_sub(FREE_JOBS)),
    ))
}
