//! Resources for Terraform's Google provider.

use std::collections::{BTreeSet, HashMap};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::hcl::{Body, Strings};
use super::{Unwritable, bq, check_known, no_target};
use crate::job;
use crate::job::{Field, Job, Setting, Target, Text, Value, google, secrets};

/// The type of a Cloud Scheduler job's resource.
pub const SCHEDULER_JOB: &str = "google_cloud_scheduler_job";
/// The type of a transfer's resource.
pub const TRANSFER_CONFIG: &str = "google_bigquery_data_transfer_config";

/// The provider compares durations as text, and the API writes 0, 3, 6 or 9 decimals.
fn as_the_api_writes(duration: std::time::Duration) -> String {
    let decimals = format!("{:09}", duration.subsec_nanos());
    match decimals.trim_end_matches("000") {
        "" => format!("{}s", duration.as_secs()),
        decimals => format!("{}.{decimals}s", duration.as_secs()),
    }
}

/// A Terraform file in the making.
#[derive(Default)]
pub struct File {
    body: Body,
    strings: Strings,
    sensitive: BTreeSet<String>,
    /// How many resources have asked for each label.
    labels: HashMap<String, usize>,
    needs_project: bool,
}

impl File {
    /// Adds a resource.
    pub fn add(&mut self, job: &Job) -> Result<(), Unwritable> {
        let (kind, resource) = self.resource(job)?;
        let label = self.new_label(job);
        self.body.add_block(format!("resource \"{kind}\" \"{label}\""), resource);
        Ok(())
    }

    /// Adds a resource that takes over the deployed job of a full name, and plans no change to it.
    /// Each variable in the job has to be one of [`Self::mark_sensitive`].
    pub fn import(&mut self, job: &Job, full_name: &str) -> Result<(), Unwritable> {
        // An imported value is not marked as sensitive, and Terraform would plan an update to mark it.
        self.strings.reveals = true;
        let written = self.resource(job);
        self.strings.reveals = false;
        let (kind, mut resource) = written?;
        let id = match [&job.project, &job.location, &job.name].map(Value::given) {
            // Without the project in front, the provider takes its own, and then replaces the transfer.
            [Some(project), ..] if job.is_transfer() => Text::format("{} {}", &[project, &full_name.into()]),
            [Some(project), Some(region), Some(name)] => {
                Text::format("projects/{}/locations/{}/jobs/{}", &[project, region, name])
            }
            _ => full_name.into(),
        };
        // The provider cannot read this back, so it would always be new.
        if job.account.given().is_some() {
            resource.set("lifecycle.ignore_changes", "[service_account_name]");
        }
        let (label, mut import) = (self.new_label(job), Body::default());
        import.set("to", format!("{kind}.{label}"));
        import.set("id", self.strings.quoted(&id));
        self.body.add_block("import".into(), import);
        self.body.add_block(format!("resource \"{kind}\" \"{label}\""), resource);
        Ok(())
    }

    /// Declares a variable as sensitive, whatever it is called.
    pub fn mark_sensitive(&mut self, variable: &str) {
        self.sensitive.insert(variable.into());
    }

    /// The text, after a declaration of each variable that the jobs use.
    pub fn render(&self) -> String {
        let mut preamble = Body::default();
        for name in &self.strings.variables {
            let mut variable = Body::default();
            variable.set("type", "string");
            if self.sensitive.contains(name) || secrets::names_credential(name) {
                variable.set("sensitive", true);
            }
            preamble.add_block(format!("variable \"{name}\""), variable);
        }
        if self.needs_project {
            preamble.add_block("data \"google_project\" \"current\"".into(), Body::default());
        }
        format!("{}\n{}", preamble.render(""), self.body.render("")).trim().into()
    }

    fn new_label(&mut self, job: &Job) -> String {
        let plain = job.name.shown().unwrap_or_default().replace(['$', '{', '}'], "").to_ascii_lowercase();
        let plain = plain.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let base =
            if plain.starts_with(|c: char| c.is_ascii_alphabetic()) { plain } else { format!("job_{plain}") };
        // No name gives a label with a hyphen.
        match *self.labels.entry(base.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => base,
            uses => format!("{base}-{uses}"),
        }
    }

    fn resource(&mut self, job: &Job) -> Result<(&'static str, Body), Unwritable> {
        check_known(job)?;
        if matches!(job.target, Target::Unknown | Target::Command) {
            return Err(no_target());
        }
        if let Some(header) =
            job.headers.entries().iter().find(|header| google::is_computed_header(&header.key))
        {
            let message = format!(
                "Terraform's provider refuses the `{}` header, which Cloud Scheduler sets",
                header.key
            );
            return Err(Unwritable::new(Field::Headers, message));
        }
        let mut out = Body::default();
        for row in job.target.rows().filter(|row| row.param().is_none()) {
            let path = row.spelling(job.target).terraform;
            let setting = match (row.field, job.get(row.field)) {
                _ if path.is_empty() => continue,
                (Field::Params, _) => Setting::Pairs(bq::all_params(job)),
                (Field::TimeZone | Field::Uri | Field::Method, Value::Absent) => {
                    Setting::Text(row.default.into())
                }
                (Field::Paused, Value::Given(Setting::Switch(false))) => continue,
                (Field::Deadline, _) if job.target == Target::PubSub => continue,
                (_, Value::Given(setting)) => setting,
                _ => continue,
            };
            match setting {
                Setting::Text(topic) if row.field == Field::Topic => {
                    out.set(path, self.full_topic(&topic, job))
                }
                Setting::Pairs(pairs) => pairs
                    .iter()
                    .for_each(|pair| out.set_entry(path, &pair.key, &pair.value, &mut self.strings)),
                Setting::Body(body) => out.set(path, self.base64(body)),
                Setting::Duration(duration) => out.set(path, format!("\"{}\"", as_the_api_writes(duration))),
                Setting::Count(count) => out.set(path, count),
                Setting::Switch(is_on) => out.set(path, is_on),
                other => out.set(path, self.strings.quoted(&other.to_text().unwrap_or_default())),
            }
        }
        Ok((if job.is_transfer() { TRANSFER_CONFIG } else { SCHEDULER_JOB }, out))
    }

    fn full_topic(&mut self, topic: &Text, job: &Job) -> String {
        match job.project.given() {
            _ if topic.shown().contains('/') => self.strings.quoted(topic),
            Some(project) => self.strings.quoted(&Text::format("projects/{}/topics/{}", &[project, topic])),
            None => {
                self.needs_project = true;
                let rest = self.strings.quoted(&Text::format("/topics/{}", &[topic]));
                format!("\"projects/${{data.google_project.current.project_id}}{}", &rest[1..])
            }
        }
    }

    /// Terraform normalises the Unicode in its strings, so only ASCII is left for it to encode.
    fn base64(&mut self, body: job::Body) -> String {
        match body {
            job::Body::Text(text)
                if text.literal().is_none_or(|text| text.is_ascii() && !text.contains('\0')) =>
            {
                format!("base64encode({})", self.strings.quoted(&text))
            }
            job::Body::Text(text) => format!("\"{}\"", BASE64_STANDARD.encode(text.shown())),
            job::Body::Binary(bytes) => format!("\"{}\"", BASE64_STANDARD.encode(bytes)),
        }
    }
}
