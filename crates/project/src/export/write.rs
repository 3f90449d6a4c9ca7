//! The exported jobs as text, with variables in place of their secrets.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use cronvoy_core::job::formats::{Command, Unwritable, bq, gcloud, terraform};
use cronvoy_core::job::secrets::{Variable, Variables};
use cronvoy_core::job::{Field, Job};
use cronvoy_core::schedule::words;

use super::{Export, Format, Item, jobs_file};

impl Export {
    /// Jobs that cannot be written become losses.
    pub(super) fn write(
        &mut self,
        format: Format,
        mut variables: Option<Variables<'_>>,
        now: DateTime<Utc>,
    ) -> String {
        let mut file = terraform::File::default();
        let mut commands: Vec<String> = Vec::new();
        let mut headings = HashSet::new();
        for mut item in std::mem::take(&mut self.items) {
            let losses =
                if format == Format::Jobs { jobs_file::prepare(&mut item.job, now) } else { Ok(Vec::new()) };
            let Ok(losses) =
                losses.inspect_err(|cause| self.lose(&item.origin, format!("the whole job: {cause}")))
            else {
                continue;
            };
            losses.into_iter().for_each(|loss| self.lose(&item.origin, loss));
            let replaced =
                variables.as_mut().map_or(Ok(Vec::new()), |variables| variables.replace_in(&mut item.job));
            let written = replaced.and_then(|used| {
                match format {
                    Format::Gcloud => commands.push(guarded(&used, &to_commands(&item.job, now)?)),
                    Format::Terraform => self.add_resource(&mut file, &item, &used)?,
                    Format::Jobs => commands.push(jobs_file::table(&item.job, &mut headings)?),
                }
                Ok(used)
            });
            match written {
                Ok(used) => {
                    self.variables.extend(used.into_iter().map(|variable| (variable.name.clone(), variable)));
                    self.items.push(item);
                }
                Err(refusal) => {
                    let way_out = match format {
                        _ if refusal.suits_terraform => "; `--as terraform` can carry it",
                        Format::Jobs if refusal.field != Field::Name => {
                            ", which may hold a secret; `--keep-secrets` prints it as it is"
                        }
                        _ => "",
                    };
                    self.lose(&item.origin, format!("the whole job: {refusal}{way_out}"));
                }
            }
        }
        match format {
            _ if self.items.is_empty() => String::new(),
            Format::Gcloud | Format::Jobs => commands.join("\n\n") + "\n",
            Format::Terraform => file.render() + "\n",
        }
    }

    fn add_resource(
        &mut self,
        file: &mut terraform::File,
        item: &Item,
        used: &[Variable],
    ) -> Result<(), Unwritable> {
        match &item.import_id {
            Some(id) => file.import(&item.job, id)?,
            None => file.add(&item.job)?,
        }
        if item.import_id.is_some() && !used.is_empty() {
            self.advice.insert("`nonsensitive()` lets the import plan no change, and lets a plan show the secret; remove it once the jobs are imported".into());
        }
        used.iter().for_each(|variable| file.mark_sensitive(&variable.name));
        let numbers = item
            .job
            .params
            .entries()
            .iter()
            .filter(|param| param.is_json && param.value.shown().parse::<f64>().is_ok());
        for param in numbers {
            self.lose(
                &item.origin,
                format!(
                    "the type of the parameter {}: Terraform sends a number as a string",
                    words::quoted(&param.key)
                ),
            );
        }
        Ok(())
    }
}

fn to_commands(job: &Job, now: DateTime<Utc>) -> Result<String, Unwritable> {
    let commands: Vec<Command> = match job.paused.is_on() {
        _ if job.is_transfer() => vec![bq::create(job)?],
        true => gcloud::create_paused(job, None, now)?.into(),
        false => vec![gcloud::create(job, None)?],
    };
    let lines = |(index, command): (usize, &Command)| {
        if index == 0 { command.to_lines("") } else { command.to_line() }
    };
    Ok(commands.iter().enumerate().map(lines).collect::<Vec<_>>().join(" &&\n"))
}

/// Keeps a command from running with an empty secret, also when it is pasted into a terminal.
fn guarded(variables: &[Variable], command: &str) -> String {
    variables
        .iter()
        .map(|variable| format!(": \"${{{}:?}}\" &&\n", variable.name))
        .chain([command.into()])
        .collect()
}
