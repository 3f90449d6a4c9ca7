//! Jobs declared in YAML: App Engine, Kubernetes, Config Connector and GitHub's `on.schedule`.

use cronvoy_core::duration;
use cronvoy_core::job::{Field, Http, Job, Retry, Target, Value};
use cronvoy_core::service::Service;

use crate::data::Data;
use crate::draft::Draft;
use crate::found::Scan;
use crate::resource::{Resource, Style};
use crate::source::Place;

/// The first key of a map, as it is written.
fn start_of(entry: &Data) -> Option<Place> {
    entry.entries().iter().filter_map(|(key, _)| key.place()).min_by_key(|place| place.span.start)
}

pub fn app_engine(document: &Data, scan: &mut Scan) {
    // Elastic Beanstalk's file of the same name has a version, and takes cron.
    if document.has("version") {
        return;
    }
    for entry in document.get("cron").items().iter().filter(|entry| entry.has("url") && !entry.has("name")) {
        let Some(place) = start_of(entry) else { continue };
        let retry = entry.get("retry_parameters");
        let mut draft = Draft::new(scan, place);
        let request = Http {
            uri: draft.text(Field::Uri, entry.get("url")),
            method: "GET".into(),
            app_service: draft.optional(Field::AppService, entry.get("target")),
            ..Http::default()
        };
        let job = Job {
            service: Service::AppEngine,
            description: draft.optional(Field::Description, entry.get("description")),
            schedule: draft.text(Field::Schedule, entry.get("schedule")),
            time_zone: draft.optional(Field::TimeZone, entry.get("timezone")),
            retry: Retry {
                count: draft.count(Field::RetryCount, retry.get("job_retry_limit")),
                duration: draft.duration(Field::RetryDuration, retry.get("job_age_limit"), |text| {
                    duration::parse(text)
                        .or_else(|cause| duration::parse(&format!("{text}s")).map_err(|_| cause))
                }),
                min_backoff: draft.seconds(Field::MinBackoff, retry.get("min_backoff_seconds")),
                max_backoff: draft.seconds(Field::MaxBackoff, retry.get("max_backoff_seconds")),
                max_doublings: draft.count(Field::MaxDoublings, retry.get("max_doublings")),
            },
            target: Target::AppEngine(Box::new(request)),
            ..Job::default()
        };
        draft.finish(job).label =
            entry.get("url").known().map(|url| url.split('?').next().unwrap_or(url).to_owned());
    }
}

pub fn github(document: &Data, scan: &mut Scan) {
    for entry in document.get("on").get("schedule").items().iter().filter(|entry| entry.has("cron")) {
        let Some(place) = start_of(entry) else { continue };
        let mut draft = Draft::new(scan, place);
        let job = Job {
            service: Service::GithubActions,
            name: draft.optional(Field::Name, document.get("name")),
            schedule: draft.text(Field::Schedule, entry.get("cron")),
            time_zone: draft.optional(Field::TimeZone, entry.get("timezone")),
            ..Job::default()
        };
        draft.finish(job);
    }
}

pub fn kubernetes(document: &Data, scan: &mut Scan) {
    document.get("items").items().iter().chain([document]).for_each(|object| kubernetes_object(object, scan));
}

fn kubernetes_object(object: &Data, scan: &mut Scan) {
    let (metadata, spec) = (object.get("metadata"), object.get("spec"));
    // Without a schedule it is a patch to an object that is defined elsewhere.
    let Some(place) = spec.key("schedule").and_then(|key| key.place()) else { return };
    let group = object.get("apiVersion").known().map(|version| version.split('/').next().unwrap_or(version));
    let resource = Resource { data: spec, style: Style::ConfigConnector };
    let mut draft = Draft::new(scan, place);
    let job = match (object.get("kind").known(), group) {
        (Some("CronJob"), Some("batch") | None) => Job {
            service: Service::Kubernetes,
            name: draft.text(Field::Name, metadata.get("name")),
            schedule: draft.text(Field::Schedule, spec.get("schedule")),
            // A patch leaves out what its base sets.
            time_zone: match draft.optional(Field::TimeZone, spec.get("timeZone")) {
                Value::Absent if !spec.has("jobTemplate") => Value::Unresolved,
                zone => zone,
            },
            paused: draft.flag(Field::Paused, spec.get("suspend")),
            ..Job::default()
        },
        (Some("CloudSchedulerJob"), _) => Job {
            name: draft.text(
                Field::Name,
                if spec.has("resourceID") { spec.get("resourceID") } else { metadata.get("name") },
            ),
            project: draft.optional(
                Field::Project,
                metadata.get("annotations").get("cnrm.cloud.google.com/project-id"),
            ),
            location: draft.optional(Field::Location, spec.get("location")),
            ..resource.scheduler_job(&mut draft)
        },
        (Some("BigQueryDataTransferConfig"), _) => resource.transfer_config(&mut draft),
        _ => return,
    };
    draft.finish(job);
}
