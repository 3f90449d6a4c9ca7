//! Jobs declared in YAML: App Engine, Kubernetes, Config Connector and GitHub's `on.schedule`.

use cronvoy_core::job::{Field, Target, Text, Value};
use cronvoy_core::schedule::Service;

use crate::jobs::Scan;
use crate::jobs::partial::{PartialJob, Reading};
use crate::jobs::problems::ignored_key;
use crate::readers::resource;
use crate::readers::resource::Style;
use crate::text::{Place, Tree};

/// The keys of an entry in App Engine's `cron.yaml`.
const CRON_ENTRY: [(Field, &str); 10] = [
    (Field::Uri, "url"),
    (Field::AppService, "target"),
    (Field::Description, "description"),
    (Field::Schedule, "schedule"),
    (Field::TimeZone, "timezone"),
    (Field::RetryCount, "retry_parameters.job_retry_limit"),
    (Field::RetryDuration, "retry_parameters.job_age_limit"),
    (Field::MinBackoff, "retry_parameters.min_backoff_seconds"),
    (Field::MaxBackoff, "retry_parameters.max_backoff_seconds"),
    (Field::MaxDoublings, "retry_parameters.max_doublings"),
];

/// The first key of a map, as it is written.
fn start_of(entry: &Tree) -> Option<Place> {
    entry.entries().iter().filter_map(|(key, _)| key.place()).min_by_key(|place| place.span.start)
}

pub fn app_engine(document: &Tree, scan: &mut Scan) {
    // Elastic Beanstalk's file of the same name has a version, and takes cron.
    if document.has("version") {
        return;
    }
    for entry in document.get("cron").items().iter().filter(|entry| entry.has("url") && !entry.has("name")) {
        let Some(place) = start_of(entry) else { continue };
        let mut partial = PartialJob::new(scan, place, Service::AppEngine, Target::AppEngine);
        partial.job.method = "GET".into();
        for (field, path) in CRON_ENTRY {
            let value = entry.at(path);
            if path.ends_with("seconds") || field == Field::RetryDuration && value.number().is_some() {
                partial.read_seconds(field, value);
            } else {
                partial.read(field, value);
            }
        }
        for key in ["time_zone", "timeZone", "time-zone"].into_iter().filter_map(|key| entry.key(key)) {
            ignored_key::problem(key, "App Engine has no such key", "write `timezone`")
                .into_iter()
                .for_each(|problem| partial.report(problem));
        }
        partial.add_unread(entry, "", &|path| Reading::of(path, CRON_ENTRY.map(|(_, path)| path)));
        partial.finish().label =
            entry.get("url").known().and_then(|url| url.split(['?', '#']).next()).map(str::to_owned);
    }
}

pub fn github(document: &Tree, scan: &mut Scan) {
    let entries = document.at("on.schedule").items().iter().filter(|entry| entry.has("cron"));
    let mut is_compared = None;
    for (entry, place) in entries.filter_map(|entry| Some((entry, start_of(entry)?))) {
        if *is_compared.get_or_insert_with(|| place.source.text.contains("event.schedule")) {
            scan.protect(
                place.clone(),
                "the workflow reads `github.event.schedule`, which is this very text",
            );
        }
        let mut partial = PartialJob::new(scan, place, Service::GithubActions, Target::Unknown);
        partial.read(Field::Name, document.get("name"));
        partial.read(Field::Schedule, entry.get("cron"));
        partial.read(Field::TimeZone, entry.get("timezone"));
        partial.finish();
    }
}

pub fn kubernetes(document: &Tree, scan: &mut Scan) {
    document
        .get("items")
        .items()
        .iter()
        .chain([document])
        .for_each(|object| _ = kubernetes_object(object, scan));
}

fn kubernetes_object(object: &Tree, scan: &mut Scan) -> Option<()> {
    let (metadata, spec) = (object.get("metadata"), object.get("spec"));
    // Without either it is a patch to an object that is defined elsewhere.
    let place = spec.key("schedule").or(spec.key("dataSourceID"))?.place()?;
    let group = object.get("apiVersion").known().and_then(|version| version.split('/').next());
    let mut partial = match (object.get("kind").known()?, group) {
        ("CronJob", Some("batch") | None) => {
            let mut partial = PartialJob::new(scan, place, Service::Kubernetes, Target::Unknown);
            partial.read(Field::Schedule, spec.get("schedule"));
            partial.read(Field::TimeZone, spec.get("timeZone"));
            partial.read(Field::Paused, spec.get("suspend"));
            let (job, pod) = (spec.at("jobTemplate.spec"), spec.at("jobTemplate.spec.template.spec"));
            let of_cron_job = [
                "concurrencyPolicy",
                "timeZone",
                "startingDeadlineSeconds",
                "successfulJobsHistoryLimit",
                "failedJobsHistoryLimit",
            ];
            let misplaced = of_cron_job
                .into_iter()
                .flat_map(|key| [job.key(key), pod.key(key)])
                .chain([pod.key("suspend")])
                .flatten();
            let problems = misplaced.filter_map(|key| {
                ignored_key::problem(key, "Kubernetes does not know it here", "move it beside `schedule`")
            });
            let misspelt = ["timezone", "time_zone"].into_iter().filter_map(|key| {
                ignored_key::problem(spec.key(key)?, "a CronJob has no such key", "write `timeZone`")
            });
            problems.chain(misspelt).for_each(|problem| partial.report(problem));
            // A patch leaves out what its base sets.
            if partial.job.time_zone.is_absent() && !spec.has("jobTemplate") {
                partial.job.time_zone = Value::Unresolved;
            }
            partial
        }
        ("CloudSchedulerJob", _) => {
            let mut partial = resource::read(spec, Service::Scheduler, Style::ConfigConnector, place, scan);
            partial.read(Field::Project, metadata.get("annotations").get("cnrm.cloud.google.com/project-id"));
            partial
        }
        ("BigQueryDataTransferConfig", _) => {
            resource::read(spec, Service::BigQuery, Style::ConfigConnector, place, scan)
        }
        _ => return None,
    };
    if !partial.job.is_transfer() {
        partial.read(
            Field::Name,
            if spec.has("resourceID") { spec.get("resourceID") } else { metadata.get("name") },
        );
    }
    if partial.job.name.is_absent() && partial.job.service != Service::Kubernetes {
        partial.job.name = Value::Given(Text::unknown());
    }
    partial.finish();
    Some(())
}
