//! What a person should know before running a command.

use std::time::Duration;

use super::{Builder, Form};
use crate::job::Job;
use crate::job::formats::{Command, gcloud, grant};
use crate::job::retry::{MAX_COUNT, Policy};
use crate::job::table_template::Template;
use crate::rules::Context;
use crate::rules::explain::{ListedRun, list_runs, rfc3339_utc};
use crate::schedule::convert::{Delivery, Fidelity};
use crate::schedule::duration::compact;
use crate::schedule::few::Few;
use crate::schedule::parse::parse;
use crate::schedule::{Schedule, Timing, Zone, sentence};

const RUNS_SHOWN: usize = 3;
pub const TWICE_MAKES_TWO: &str = "Running this command twice makes two schedules.";

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub sentence: String,
    /// The zone of the sentence.
    pub time_zone: &'static str,
    /// The first runs of what is printed, in the zone that was asked for.
    pub runs: Vec<ListedRun>,
    /// The table that each of those runs writes, if the name varies.
    pub tables: Vec<String>,
    pub retries: Option<Timeline>,
    /// Whole sentences.
    pub remarks: Vec<String>,
    /// The command that gives the job's account the role that its target needs.
    pub grant: Option<String>,
    /// The command that runs the job now.
    pub try_once: Option<String>,
}

/// Times are counted from the run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    pub policy: Policy,
    pub worst_case: Duration,
    /// The shortest gap to the next run.
    pub next_run: Duration,
}

impl Timeline {
    pub fn in_words(&self) -> Vec<String> {
        let each = match self.policy.deadline {
            Duration::ZERO => String::new(),
            deadline => format!(", with each attempt lasting its {} deadline", compact(deadline)),
        };
        let mut lines = vec![
            format!("after {}, if each attempt fails at once", self.policy.starts_in_words()),
            format!(
                "worst case {}{each}; the next run can come after {}",
                compact(self.worst_case),
                compact(self.next_run)
            ),
        ];
        if self.policy.count == 0 && self.policy.starts(Duration::ZERO).len() == MAX_COUNT as usize {
            lines.push(
                "the docs stop a retry duration at 5 retries, which nobody has been recorded to test".into(),
            );
        }
        if self.policy.departs_from_recordings() {
            lines.push("these are the documented waits; once they stop doubling, recordings show them growing by only 2s".into());
        }
        lines
    }
}

pub(super) fn of(form: &Form, context: &Context<'_>, delivery: Option<&Delivery>, jobs: &[Job]) -> Summary {
    let mut summary =
        Summary { sentence: "Only when started by hand".into(), time_zone: "UTC", ..Summary::default() };
    if let Some(delivery) = delivery.filter(|_| !context.job.manual_only.is_on()) {
        add_runs(&mut summary, context, delivery);
        summary.remarks.extend(guard_remark(form, delivery));
    }
    let policy = if form.kind.is_scheduler() { Policy::of(context.job) } else { None };
    summary.retries = policy
        .filter(|policy| !policy.starts(Duration::ZERO).is_empty())
        .zip(context.cadence())
        .map(|(policy, cadence)| Timeline {
            policy,
            worst_case: policy.worst_case(),
            next_run: Duration::from_secs(u64::from(cadence.gap_minutes.min) * 60),
        });
    if policy.is_some()
        && summary.retries.is_none()
        && ["min-backoff", "max-backoff", "max-doublings", "max-retry-duration"]
            .iter()
            .any(|flag| form.has(flag))
    {
        summary
            .remarks
            .push("With these settings a failed run is not retried; give a number of retries.".into());
    }
    summary.remarks.extend(remarks(form, context.job).into_iter().map(String::from));
    summary.grant = grant::command(context.job).map(|command| command.to_line());
    summary.try_once = jobs.first().map(|job| try_once(job, context.now));
    summary
}

fn add_runs(summary: &mut Summary, context: &Context<'_>, delivery: &Delivery) -> Option<()> {
    let (meant, utc) = (context.timing()?, Zone::utc());
    let zone = if context.service.is_utc_only() { &utc } else { meant.zone };
    let printed: Vec<Schedule> = delivery
        .lines
        .iter()
        .filter_map(|line| Some(parse(&line.schedule, context.service).ok()?.schedule))
        .collect();
    let whole = Schedule::union(&printed);
    let described = if delivery.fidelity == Fidelity::Exact { meant } else { whole.in_zone(zone) };
    let timings: Vec<Timing> = match delivery.fidelity {
        Fidelity::Exact => vec![meant],
        _ => printed.iter().map(|schedule| schedule.in_zone(zone)).collect(),
    };
    (summary.sentence, summary.time_zone) = (sentence::describe(described.schedule), described.zone.name());

    let [start, end] = context.job.period().map(|time| time.map(|time| time.timestamp()));
    let (start, end) = (start.filter(|start| *start > context.now), end.unwrap_or(i64::MAX));
    let is_interval = matches!(whole, Schedule::Interval(_));
    if is_interval && start.is_some() {
        summary.remarks.push(
            "When an interval first runs after a start time is not documented; it is not before the start."
                .into(),
        );
    } else {
        let runs = timings
            .iter()
            .flat_map(|timing| list_runs(*timing, start.map_or(context.now, |start| start - 1), RUNS_SHOWN));
        summary.runs = runs
            .filter(|listed| listed.run.timestamp < end)
            .map(|listed| ListedRun { run: meant.zone.at(listed.run.timestamp), ..listed })
            .collect();
        summary.runs.order_by(|listed| listed.run);
        summary.runs.truncate(RUNS_SHOWN);
    }
    if is_interval && start.is_none() {
        summary.remarks.push("The runs are listed as if the job were created now.".into());
    }
    let template = context
        .of_query(&context.job.table)
        .and_then(|table| Template::parse(table).ok())
        .filter(Template::varies);
    if let Some(template) = template {
        summary.tables = summary.runs.iter().map_while(|listed| template.render(listed.run.utc())).collect();
    }

    let spelled = delivery.spelled(zone.name());
    let in_utc = if context.service.is_utc_only() && !context.is_in_utc() { " in UTC" } else { "" };
    match (&delivery.difference, delivery.fidelity) {
        _ if delivery.guard.is_some() => summary
            .remarks
            .push(format!("Written as {spelled}{in_utc}, with a guard that lets through only these runs.")),
        (Some(difference), Fidelity::SameCadence) => {
            summary.remarks.push(format!("Written as {spelled}{in_utc}: {difference}."))
        }
        (None, _) if delivery.lines[0].schedule != context.text.trim() => {
            summary.remarks.push(format!("Written as {spelled}{in_utc}, with the same runs."))
        }
        _ => {}
    }
    Some(())
}

fn guard_remark(form: &Form, delivery: &Delivery) -> Option<String> {
    let remark = match (&delivery.guard, form.kind) {
        (None, _) => return form.has("guard").then(|| "No guard is needed.".into()),
        (_, Builder::Query) => {
            "The other runs succeed and write nothing. A run that is started by hand, or a backfill, passes the guard only for a time that is due."
        }
        (_, Builder::Http | Builder::AppEngine) => {
            "Give the guard the time in the `X-CloudScheduler-ScheduleTime` header, so that a late run or a retry is judged rightly, and answer 2xx when it says no."
        }
        (Some(guard), _) if guard.checks_time_of_day() => {
            "This target is not sent the scheduled time. The guard checks the minute, so it turns down a run that starts late. One job for each time of day avoids that."
        }
        _ => {
            "This target is not sent the scheduled time, so give the guard the time at which the work starts. It checks only the day."
        }
    };
    Some(remark.into())
}

fn remarks(form: &Form, job: &Job) -> Vec<&'static str> {
    const STARTED: &str = "Success means only that the work was started. Retries cover no more than that, and a run can be delivered twice.";
    let is_terraform = form.raw("as") == Some("terraform");
    let mut remarks = match form.kind {
        Builder::Http | Builder::AppEngine => {
            vec!["Success means a 2xx reply within the deadline. A run can be delivered twice."]
        }
        Builder::PubSub => {
            vec![
                "Success means only that a message was published. Retries cover no more than that, and a run can be delivered twice.",
            ]
        }
        Builder::RunJob | Builder::Workflow => vec![STARTED],
        Builder::SchedulerQuery => {
            vec![STARTED, "The account also needs roles on the data, such as roles/bigquery.dataEditor."]
        }
        Builder::Copy => {
            vec!["A copy runs at most once in 12 hours, and leaves out views, routines and external tables."]
        }
        Builder::Query | Builder::Task => Vec::new(),
    };

    let applicable = [
        (
            job.has_token(),
            "Whoever creates the job must be able to act as the account (roles/iam.serviceAccountUser).",
        ),
        (job.is_transfer() && !is_terraform, TWICE_MAKES_TWO),
        (
            job.is_transfer() && job.account.is_absent(),
            "Without a service account it runs as its creator, who may be asked for consent.",
        ),
        (
            job.is_transfer() && is_terraform && job.location.is_absent(),
            "Without a location, Terraform puts it in US.",
        ),
        (
            form.has("upsert") && job.is_request(),
            "Whether an update removes headers that are no longer given is not documented.",
        ),
    ];
    remarks.extend(applicable.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark));
    remarks
}

fn try_once(job: &Job, now: i64) -> String {
    if !job.is_transfer() {
        return gcloud::act_on(job, "run").to_line();
    }
    let mut command = Command::new("bq mk").ending_with("CONFIG_NAME");
    command.switch("transfer_run");
    command.flag("run_time", rfc3339_utc(Zone::utc().at(now).utc()));
    command.to_line() + "  # with the name that creating it prints"
}
