//! `cronvoy scheduler`, `cronvoy bq` and `cronvoy task`. Their flags come from the core's tables.

use std::fs::File;
use std::io;
use std::io::{IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use chrono::{DateTime, Utc};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, ValueHint};
use cronvoy_core::builder::flags::{Flag, Input, Prominence};
use cronvoy_core::builder::{Builder, Form, Summary, TWICE_MAKES_TWO, build};
use cronvoy_core::rules::Severity;

use super::Outcome;
use super::explain::run_line;
use super::suggesting::ZONES;
use super::{apply, backfill};
use crate::output::terminal::{BOLD, DIM, fold, printable, section};
use crate::output::{findings, terminal};

/// Well above the 1 MB that a body or a query may have, so that the core names the real limit.
const LARGEST_FILE: u64 = 16 << 20;
const WIDTH: usize = 87;

pub enum Command {
    Build(Request),
    /// It shares the word `bq` with two builders.
    Backfill(backfill::Args),
}

impl Command {
    pub fn time_zone(&self) -> Option<&str> {
        match self {
            Self::Build(request) => request.form.raw("time-zone"),
            Self::Backfill(args) => Some(&args.time_zone),
        }
    }
}

pub struct Request {
    form: Form,
    quiet: bool,
    run: bool,
    yes: bool,
}

/// A builder's summary line, and an example.
fn about(kind: Builder) -> (&'static str, &'static str) {
    match kind {
        Builder::Http => (
            "Call a URL, such as a Cloud Run service or a function",
            "sync --schedule 'every weekday at 9am' --time-zone Europe/Berlin \\
    --location europe-west1 --uri https://example.com/sync --message-body '{\"full\":true}' \\
    --max-retry-attempts 3",
        ),
        Builder::PubSub => (
            "Publish a Pub/Sub message",
            "tick --schedule '*/15 * * * *' --location us-central1 \\\n    --topic ticks --message-body tick",
        ),
        Builder::AppEngine => (
            "Call an App Engine handler",
            "cleanup --schedule 'every day 03:30' --location us-central1 \\\n    --relative-url /tasks/cleanup --http-method get",
        ),
        Builder::RunJob => (
            "Start a Cloud Run job",
            "import --schedule '30 4 * * *' --location us-central1 \\
    --project my-project --oauth-service-account-email scheduler@my-project.iam.gserviceaccount.com",
        ),
        Builder::Workflow => (
            "Start a workflow",
            "pipeline --schedule hourly --location us-central1 --argument '{\"full\":true}' \\
    --project my-project --oauth-service-account-email scheduler@my-project.iam.gserviceaccount.com",
        ),
        Builder::SchedulerQuery => (
            "Run a query in local time, more often than every 5 minutes, or with retries",
            "rollup --schedule '0 6 * * *' --time-zone Europe/Berlin \\
    --location europe-west1 --sql 'CALL reports.rollup()' \\
    --project my-project --oauth-service-account-email scheduler@my-project.iam.gserviceaccount.com",
        ),
        Builder::Query => (
            "Schedule a query",
            "rollup --schedule 'every day 06:03' --sql 'SELECT COUNT(*) n FROM sales.orders' \\
    --destination-table 'reports.orders_{run_date}' --replace",
        ),
        Builder::Copy => (
            "Schedule a dataset copy",
            "backup --schedule 'every day 02:03' --source-dataset my-project:sales \\\n    --target-dataset sales_backup --overwrite",
        ),
        Builder::Task => (
            "Print a gcloud command that runs one request once, through Cloud Tasks",
            "reminder --at '2027-01-15 09:00' --time-zone Europe/Berlin --queue default \\
    --location europe-west1 --url https://example.com/remind",
        ),
    }
}

fn builder(kind: Builder) -> clap::Command {
    let (summary, example) = about(kind);
    let name = kind.subcommand().rsplit(' ').next().unwrap_or_default();
    clap::Command::new(name)
        .about(summary)
        .after_help(format!("Example:\n  cronvoy {} {example}", kind.subcommand()))
        .arg(Arg::new("name").value_name("NAME").required(true).help("The job's name"))
        .args(kind.flags().map(argument))
        .arg(
            Arg::new("quiet")
                .long("quiet")
                .short('q')
                .action(ArgAction::SetTrue)
                .help("Leave out the summary and the notes"),
        )
        .arg(
            Arg::new("run")
                .long("run")
                .action(ArgAction::SetTrue)
                .conflicts_with_all(
                    ["vars", "upsert", "as"].into_iter().filter(|flag| kind.flag(flag).is_some()),
                )
                .help("Run the command with your own client; a job of this name is updated"),
        )
        .arg(
            Arg::new("yes")
                .long("yes")
                .short('y')
                .action(ArgAction::SetTrue)
                .requires("run")
                .help("With --run, replace an existing job without asking"),
        )
}

fn argument(flag: &Flag) -> Arg {
    let with_underscores =
        [flag.name].into_iter().chain(flag.aliases.iter().copied()).filter(|name| name.contains('-'));
    let arg = Arg::new(flag.name)
        .long(flag.name)
        .visible_aliases(flag.aliases)
        .aliases(with_underscores.map(|name| name.replace('-', "_")))
        .help(flag.help)
        .required(flag.prominence == Prominence::Required)
        .hide(flag.prominence == Prominence::Hidden);
    let valued = |name: &'static str| arg.clone().value_name(name).allow_hyphen_values(true);
    match flag.input {
        Input::Switch => arg.action(ArgAction::SetTrue),
        Input::Choice(choices) if flag.name == "approximate" => arg
            .value_name("SIDE")
            .value_parser(PossibleValuesParser::new(choices))
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value(choices[0]),
        Input::Choice(choices) => {
            arg.value_name("CHOICE").value_parser(PossibleValuesParser::new(choices)).ignore_case(true)
        }
        Input::Repeated => valued("PAIRS").action(ArgAction::Append),
        Input::File => valued("FILE").value_hint(ValueHint::FilePath),
        Input::Text => valued("TEXT"),
        Input::Line if flag.name == "time-zone" => {
            arg.value_name("ZONE").value_parser(ZONES).hide_possible_values(true)
        }
        Input::Line => arg.value_name("VALUE").allow_negative_numbers(true),
    }
}

fn group(command: clap::Command) -> clap::Command {
    let prefix = format!("{} ", command.get_name());
    let kinds = Builder::ALL.into_iter().filter(|kind| kind.subcommand().starts_with(&prefix));
    let examples: String = kinds
        .clone()
        .take(2)
        .map(|kind| format!("\n  cronvoy {} {}", kind.subcommand(), about(kind).1))
        .collect();
    command
        .subcommand_required(true)
        .arg_required_else_help(true)
        .after_help(format!("Examples:{examples}"))
        .subcommands(kinds.map(builder))
}

impl clap::Subcommand for Command {
    fn augment_subcommands(command: clap::Command) -> clap::Command {
        // Deferred, so that the other commands do not pay for building these.
        command.subcommands([
            clap::Command::new("scheduler")
                .about("Print a gcloud command that creates a Cloud Scheduler job")
                .defer(group),
            clap::Command::new("bq")
                .about("Print a bq command that schedules a query or a dataset copy, or backfills one")
                .defer(|command| group(command).subcommand(backfill::command())),
            clap::Command::new("task").about(about(Builder::Task).0).defer(|command| {
                let task = builder(Builder::Task);
                command
                    .args(task.get_arguments())
                    .after_help(task.get_after_help().cloned().unwrap_or_default())
            }),
        ])
    }

    fn augment_subcommands_for_update(command: clap::Command) -> clap::Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        matches!(name, "scheduler" | "bq" | "task")
    }
}

impl clap::FromArgMatches for Command {
    fn from_arg_matches(mut matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut words = Vec::new();
        while let Some((word, inner)) = matches.subcommand() {
            words.push(word);
            matches = inner;
        }
        if words == ["bq", "backfill"] {
            return backfill::Args::from_arg_matches(matches).map(Self::Backfill);
        }
        let kind = Builder::ALL.into_iter().find(|kind| kind.subcommand() == words.join(" "));
        let kind = kind.ok_or_else(|| clap::Error::new(clap::error::ErrorKind::InvalidSubcommand))?;
        let mut form = Form::new(kind, matches.get_one::<String>("name").map_or("", String::as_str));
        for flag in kind.flags() {
            let values: Vec<String> = match flag.input {
                Input::Switch => matches.get_flag(flag.name).then(String::new).into_iter().collect(),
                Input::Choice(_) => matches
                    .get_one::<String>(flag.name)
                    .map(|choice| choice.to_lowercase())
                    .into_iter()
                    .collect(),
                _ => matches.get_many(flag.name).into_iter().flatten().cloned().collect(),
            };
            form.values.extend(values.into_iter().map(|value| (flag.name, value.into())));
        }
        Ok(Self::Build(Request {
            form,
            quiet: matches.get_flag("quiet"),
            run: matches.get_flag("run"),
            yes: matches.get_flag("yes"),
        }))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|command| *self = command)
    }
}

pub fn run(command: Command, now: DateTime<Utc>) -> anyhow::Result<Outcome> {
    match command {
        Command::Build(request) => run_builder(request, now),
        Command::Backfill(args) => backfill::run(&args, now),
    }
}

fn run_builder(command: Request, now: DateTime<Utc>) -> anyhow::Result<Outcome> {
    let form = with_file_contents(command.form)?;
    let mut built = build(&form, now);
    if command.run
        && let Some(summary) = built.summary.as_mut()
    {
        summary.remarks.retain(|remark| remark != TWICE_MAKES_TWO);
    }
    let shown = built
        .findings
        .iter()
        .filter(|finding| finding.severity > Severity::Note || !command.quiet && built.text.is_some());
    terminal::remark(&findings::render(shown, &built.asked));
    let Some(text) = &built.text else {
        terminal::choices(built.choices.iter().map(|choice| (choice.description.clone(), choice.command())));
        return Ok(Outcome::Failed);
    };
    if !command.quiet
        && let Some(summary) = built.summary.as_ref()
    {
        terminal::remark(&format!(
            "{}{}\n",
            if built.findings.is_empty() { "" } else { "\n" },
            render(summary)
        ));
    }
    if let Some(guard) = &built.guard {
        terminal::remark(&format!("{BOLD}The guard{BOLD:#}\n\n{guard}\n\n"));
    }
    if command.run {
        return apply::run_built(&built, command.yes, now);
    }
    terminal::print_exact(&format!("{text}\n"))?;
    Ok(Outcome::Done)
}

/// Reads the form's file. The client could not read a pipe again, so the text of one goes inline.
fn with_file_contents(mut form: Form) -> anyhow::Result<Form> {
    let Some(flag) = form.kind.flags().find(|flag| flag.input == Input::File) else {
        return Ok(form);
    };
    let inline = form
        .kind
        .flags()
        .find(|inline| inline.input == Input::Text && inline.field == flag.field)
        .map_or("", |inline| inline.name);
    let sql_is_piped = inline == "sql" && !form.has(inline) && !io::stdin().is_terminal();
    let Some(path) = form.raw(flag.name).or(sql_is_piped.then_some("-")).map(String::from) else {
        return Ok(form);
    };
    let (name, contents) = match path.as_str() {
        "-" => ("standard input", read_limited(io::stdin())),
        path => (path, File::open(path).map_err(Into::into).and_then(read_limited)),
    };
    let contents = contents.with_context(|| format!("cannot read {name}"))?;
    if Path::new(&path).is_file() && path != "-" && !path.starts_with("/dev/") {
        form.file = Some(contents.into());
    } else {
        ensure!(!form.has(inline), "give `--{inline}` or `--{}`, not both", flag.name);
        let text = String::from_utf8(contents).with_context(|| format!("{name} is not UTF-8 text"))?;
        form.values.retain(|(name, _)| *name != flag.name);
        form.values.push((inline, text.into()));
    }
    Ok(form)
}

fn read_limited(reader: impl Read) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST_FILE, "it is larger than 16 MB, and a body or a query holds 1 MB");
    Ok(bytes)
}

fn render(summary: &Summary) -> String {
    let table = |index: usize| {
        summary.tables.get(index).map(|table| format!("   {}", printable(table))).unwrap_or_default()
    };
    [
        format!("{BOLD}{}{BOLD:#} {DIM}({}){DIM:#}\n", summary.sentence, summary.time_zone),
        section(
            "First runs",
            summary.runs.iter().enumerate().map(|(index, run)| run_line(run, None) + &table(index)),
        ),
        section(
            "Retries",
            summary.retries.iter().flat_map(|timeline| timeline.in_words()).map(|line| fold(&line, WIDTH)),
        ),
        section("Know this", summary.remarks.iter().map(|remark| fold(&printable(remark), WIDTH))),
        section("Give access", summary.grant.iter().map(|command| printable(command))),
        section("Try it once", summary.try_once.iter().map(|command| printable(command))),
    ]
    .concat()
}
