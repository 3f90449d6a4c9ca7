//! `cronvoy export`

use anyhow::Result;
use chrono::{DateTime, Utc};
use cronvoy_core::job::Field;
use cronvoy_core::job::secrets::{Secrets, Variable};
use cronvoy_core::schedule::words;
use cronvoy_project::deployed::assign_project;
use cronvoy_project::export::{self, Export, Options, Receiver};

use super::Outcome;
use super::schedule::other_zone;
use super::sources::Sources;
use super::suggesting::ZONES;
use crate::output::require_all_read;
use crate::output::terminal::{self, RED, escaped};

pub const EXAMPLES: &str = "\
Examples:
  cronvoy export cron.yaml --as gcloud --location us-central1
  cronvoy export deploy.sh --as jobs > jobs.cronvoy.toml
  cronvoy export --deployed --location us-central1 --as terraform
  cronvoy export crontab --as gcloud --location us-central1 --time-zone Europe/Berlin --topic commands

Whatever cannot be carried over is named, and the exit status is then 1. It is 2 if a file could not be read.";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// What to print
    #[arg(long = "as", value_name = "FORMAT")]
    format: Format,
    /// Print secrets as they are, rather than as variables
    #[arg(long)]
    keep_secrets: bool,
    /// The zone of a crontab that does not set CRON_TZ
    #[arg(long, value_name = "ZONE", value_parser = ZONES, hide_possible_values = true)]
    time_zone: Option<String>,
    /// Pass each crontab command to this Cloud Run job
    #[arg(long, value_name = "JOB", requires_all = ["project", "oauth_service_account_email"], conflicts_with = "topic")]
    run_job: Option<String>,
    /// The Cloud Run job's region [default: --location]
    #[arg(long, value_name = "REGION", requires = "run_job")]
    region: Option<String>,
    /// The account that starts the Cloud Run job
    #[arg(long, visible_alias = "service-account", value_name = "EMAIL", requires = "run_job")]
    oauth_service_account_email: Option<String>,
    /// Publish each crontab command to this Pub/Sub topic
    #[arg(long, value_name = "TOPIC")]
    topic: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// gcloud and bq commands
    Gcloud,
    Terraform,
    /// A jobs file, for `cronvoy apply`
    Jobs,
}

pub fn run(args: &Args, now: DateTime<Utc>) -> Result<Outcome> {
    if args.time_zone.as_deref().is_some_and(|name| other_zone(name).is_none()) {
        return Ok(Outcome::Failed);
    }
    let run_job = args.run_job.as_deref().zip(args.oauth_service_account_email.as_deref());
    let run_job =
        run_job.map(|(name, account)| Receiver::RunJob { name, region: args.region.as_deref(), account });
    let options = Options {
        format: match args.format {
            Format::Gcloud => export::Format::Gcloud,
            Format::Terraform => export::Format::Terraform,
            Format::Jobs => export::Format::Jobs,
        },
        keep_secrets: args.keep_secrets,
        scope: &args.sources.places.scope(),
        time_zone: args.time_zone.as_deref(),
        receiver: run_job.or(args.topic.as_deref().map(Receiver::Topic)),
    };
    let mut loaded = args.sources.load()?;
    if args.format == Format::Jobs {
        assign_project(loaded.deployed.as_deref_mut().unwrap_or_default(), options.scope.project.as_deref());
    }
    let scan = loaded.scan(now)?.end_state();
    let export = Export::new(&scan, loaded.deployed(), &options, now)?;
    let printed = terminal::print_exact(&export.text);
    report(&export, &scan.secrets, args.format);
    require_all_read(&scan.skipped)?;
    if !export.losses.is_empty() {
        return Ok(Outcome::Failed);
    }
    Ok(printed.map(|()| Outcome::Done)?)
}

fn report(export: &Export, secrets: &Secrets, format: Format) {
    let shown = |text: &str| escaped(&secrets.hide(text));
    for (origin, loss) in &export.losses {
        terminal::remark(&format!("{RED}not carried over{RED:#}: {}: {}\n", shown(origin), shown(loss)));
    }
    if !export.variables.is_empty() {
        let lines = export
            .variables
            .iter()
            .map(|(name, variable)| format!("\n  {name}: {}", shown(&describe(variable))));
        terminal::note(&format!(
            "what may be secret has become variables (`--keep-secrets` prints it); set these {}:{}",
            if format == Format::Jobs { "with `--var NAME=VALUE`" } else { "first" },
            lines.collect::<String>()
        ));
    }
    export.advice.iter().for_each(|advice| terminal::note(advice));
    terminal::remark(&format!("{} exported.\n", words::count(export.job_count() as u64, "job")));
    if export.job_count() > 0 {
        export.next_steps.iter().for_each(|step| terminal::remark(&format!("{step}\n")));
    }
}

/// What to set a variable to.
fn describe(variable: &Variable) -> String {
    let escaping = if variable.needs_escaping || variable.field == Field::Body {
        ", spelled as it is there"
    } else {
        ""
    };
    format!("{} in the {}{escaping}", words::quoted(&variable.label), variable.field.label())
}
