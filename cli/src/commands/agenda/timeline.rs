//! The agenda as a picture, with the busiest minutes and the cost.

use cronvoy_core::schedule::{DAY, Run, Service, Zone, clock, words};
use cronvoy_project::agenda::{Columns, Entry, Period, Tally, Track};

use crate::output::terminal::{BOLD, DIM, escaped, section};

const COLUMNS: i64 = 48;
const COLUMNS_A_LABEL: usize = 12;
const NAME_WIDTH: usize = 24;
const BUSIEST_SHOWN: usize = 5;
const NAMES_SHOWN: usize = 4;
const FREE_JOBS: usize = 3;
const CENTS_A_JOB: usize = 10;

/// The period, cut into columns that begin on round times.
struct Axis {
    from: i64,
    until: i64,
    start: i64,
    column: i64,
}

impl Axis {
    fn new(period: &Period, zone: &Zone) -> Self {
        let (from, until) = period.clone().into_inner();
        let widths = [1, 5, 10, 20, 30, 60, 120, 240, 720, 1440, 2880, 10_080].map(|minutes| minutes * 60);
        let column = widths.into_iter().find(|width| width * COLUMNS >= until - from).unwrap_or(7 * DAY);
        let start = from - zone.at(from).wall().rem_euclid(column.min(DAY));
        Self { from, until, start, column }
    }

    fn columns(&self) -> usize {
        ((self.until - self.start) / self.column) as usize + 1
    }

    /// Within a week, the weekday is enough.
    fn short_stamp(&self, run: Run) -> String {
        let stamp = words::stamp(run);
        if self.until - self.from < 7 * DAY {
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

pub(super) fn render(entries: &[Entry<'_>], period: &Period, zone: &Zone) -> String {
    let axis = Axis::new(period, zone);
    let tally =
        Tally::new(entries, period, Columns { start: axis.start, width: axis.column, count: axis.columns() });
    let mut rows: Vec<(&Entry<'_>, &Result<Track, String>)> = entries.iter().zip(&tally.tracks).collect();
    rows.sort_by_key(|(entry, track)| {
        (track.as_ref().map_or(i64::MAX, |track| track.first.unwrap_or(i64::MAX - 1)), &entry.name)
    });

    let stamp = |instant: i64| words::stamp(zone.at(instant));
    let heading = format!(
        "{BOLD}{} of {} from {} to {}{BOLD:#} {DIM}({}){DIM:#}\n\n{:NAME_WIDTH$} {DIM}{}{DIM:#}\n",
        words::count(tally.tracks.iter().flatten().map(Track::count).sum::<u64>(), "run"),
        words::count(entries.len() as u64, "job"),
        stamp(axis.from),
        stamp(axis.until + 1),
        zone.name(),
        "",
        axis.labels(zone),
    );
    let lines: String = rows.iter().map(|(entry, track)| line(entry, track, &axis, zone)).collect();
    let key = format!(
        "{:NAME_WIDTH$} {DIM}each column is {}: ▪ one run, █ several{DIM:#}\n\n",
        "",
        words::minutes(axis.column as u64 / 60)
    );
    let busy_minute = |(jobs, instant): (u32, i64)| {
        let runs_then = |entry: &&Entry<'_>| {
            entry.runs(&(instant..=instant + 59)).is_ok_and(|runs| runs.each().next().is_some())
        };
        let names = rows
            .iter()
            .map(|(entry, _)| *entry)
            .filter(runs_then)
            .take(NAMES_SHOWN)
            .map(|entry| escaped(&entry.label()));
        let more = (jobs as usize > NAMES_SHOWN)
            .then(|| format!("{} more", words::grouped(u64::from(jobs) - NAMES_SHOWN as u64)));
        format!(
            "{}   {}: {}",
            stamp(instant),
            words::count(jobs, "job"),
            words::join(names.chain(more), "and")
        )
    };
    let mut busiest: Vec<String> = tally.busiest(BUSIEST_SHOWN).into_iter().map(busy_minute).collect();
    busiest.extend(busiest.is_empty().then(|| "No two jobs start in the same minute".into()));
    [heading, lines, key, section("Busiest", busiest), section("Cost", cost(entries))].concat()
}

fn line(entry: &Entry<'_>, track: &Result<Track, String>, axis: &Axis, zone: &Zone) -> String {
    let cells = |track: &Track| {
        track.in_column.iter().map(|runs| ['·', '▪', '█'][(*runs).min(2) as usize]).collect::<String>()
    };
    let detail = match track {
        Ok(track @ Track { first: Some(first), .. }) => {
            format!(
                "{} {} from {}",
                cells(track),
                words::count(track.count(), "run"),
                axis.short_stamp(zone.at(*first))
            )
        }
        Ok(track) => format!("{DIM}{} no runs{DIM:#}", cells(track)),
        Err(reason) => format!("{DIM}({reason}){DIM:#}"),
    };
    let environments = escaped(&entry.label()[entry.name.len()..]);
    format!("{:NAME_WIDTH$} {detail}{environments}\n", shortened(&escaped(&entry.name)))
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
    let jobs = Some(entries.iter().filter(|entry| entry.context.service == Service::Scheduler).count())
        .filter(|jobs| *jobs > 0)?;
    let dollars = |jobs: usize| format!("${}.{:02}", jobs * CENTS_A_JOB / 100, jobs * CENTS_A_JOB % 100);
    Some(format!(
        "{} a month for {}, paused ones included;\n{} if the billing account's {FREE_JOBS} free jobs are unused",
        dollars(jobs),
        words::count(jobs as u64, "Cloud Scheduler job"),
        dollars(jobs.saturating_sub(FREE_JOBS)),
    ))
}
