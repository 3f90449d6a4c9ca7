//! Jobs written in the shape of Google's APIs, as Terraform and Config Connector both have them.

use cronvoy_core::job::{Field, Setting, Target, Text, Type, Value, google};
use cronvoy_core::rules::Severity;
use cronvoy_core::schedule::{Service, duration, words};

use crate::jobs::partial::{PartialJob, Reading};
use crate::jobs::placeholder::has_markup;
use crate::jobs::{Problem, Scan, problems};
use crate::text::{Place, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Terraform,
    /// Keys in camel case, and other resources named by references.
    ConfigConnector,
}

/// Where Config Connector departs from Terraform's names in camel case.
const CONNECTOR_PATHS: [(Field, &str); 10] = [
    (Field::Location, "location"),
    (Field::Project, "projectRef"),
    (Field::DataSource, "dataSourceID"),
    (Field::Dataset, "datasetRef"),
    (Field::Account, "serviceAccountRef"),
    (Field::KmsKey, "encryptionConfiguration.kmsKeyRef"),
    (Field::NotificationTopic, "pubSubTopicRef"),
    (Field::Topic, "pubsubTarget.topicRef"),
    (Field::OidcAccount, "httpTarget.oidcToken.serviceAccountRef"),
    (Field::OauthAccount, "httpTarget.oauthToken.serviceAccountRef"),
];

/// Keys that are about the resource's life in the tool, and not about the job.
const NOT_SETTINGS: [&str; 4] = ["timeouts", "deletion_policy", "provisioner", "resourceID"];

impl Style {
    fn path(self, field: Field, terraform: &str) -> String {
        match CONNECTOR_PATHS.iter().find(|(own, _)| *own == field) {
            _ if self == Self::Terraform || field.row().param().is_some() => terraform.into(),
            Some((_, path)) => (*path).into(),
            None => words::camel_case(terraform),
        }
    }
}

/// Reads a Cloud Scheduler job's or a transfer's settings.
pub fn read<'a>(
    tree: &Tree,
    service: Service,
    style: Style,
    place: Place,
    scan: &'a mut Scan,
) -> PartialJob<'a> {
    let is_there = |block: &str| matches!(tree.get(&style.path(Field::Target, block)), Tree::Map(_));
    let target = match Target::OF_SCHEDULER.into_iter().find(|(_, _, block)| is_there(block)) {
        _ if service == Service::BigQuery => Target::Transfer,
        placed => placed.map_or(Target::Unknown, |(target, ..)| target),
    };
    let mut partial = PartialJob::new(scan, place, service, target);
    let mut paths = Vec::new();
    for row in target.rows().filter(|row| !row.spelling(target).terraform.is_empty()) {
        let path = style.path(row.field, row.spelling(target).terraform);
        let value =
            if path.ends_with("Ref") { external(row.field, tree.at(&path)) } else { tree.at(&path).clone() };
        match row.holds {
            Type::Duration => partial.read_with(row.field, &value, api_duration),
            Type::Body => partial.read_with(row.field, &value, |text| base64_body(text, style)),
            _ => partial.read(row.field, &value),
        }
        // A token that is certainly there has an account, whichever that is.
        let is_account = matches!(row.field, Field::OidcAccount | Field::OauthAccount);
        let has_token =
            || path.rsplit_once('.').is_some_and(|(token, _)| matches!(tree.at(token), Tree::Map(_)));
        if is_account && value.text().is_none() && has_token() {
            partial.job.set(row.field, Value::Given(Setting::Text(Text::unknown())));
        }
        paths.push(path);
    }
    partial.add_unread(tree, "", &|path| {
        Reading::of(path, paths.iter().map(String::as_str).chain(NOT_SETTINGS))
    });
    if target == Target::Transfer && style == Style::Terraform {
        finish_terraform_transfer(&mut partial);
    }
    if style == Style::Terraform {
        terraform_traps(tree).for_each(|problem| partial.report(problem));
    }
    partial.job.split_full_name();
    partial
}

/// What the provider plans without a word, and the API refuses.
fn terraform_traps(tree: &Tree) -> impl Iterator<Item = Problem> {
    let topic = tree
        .at("pubsub_target.topic_name")
        .text()
        .filter(|topic| topic.is_known() && !topic.is_empty() && !topic.contains(['/', '<', '{']));
    let bare_topic = topic.and_then(|topic| {
        let cause =
            "`topic_name` is the whole path, `projects/PROJECT/topics/TOPIC`, which a topic has as its `.id`"
                .to_owned();
        let written = topic.pieces().first()?.references().next().cloned().or(topic.place())?;
        Some(problems::bad_value::problem(Field::Topic, written, cause))
    });
    let account = tree.get("params").key("service_account_name").and_then(|key| {
        let problem = problems::ignored_key::problem(
            key,
            "the API refuses it inside `params`",
            "move it up, beside `params`",
        )?;
        Some(Problem { finding: problem.finding.severity(Severity::Error), ..problem })
    });
    bare_topic.into_iter().chain(account)
}

/// The value of a reference, unless it names another object. A project and a dataset come with their path.
fn external(field: Field, reference: &Tree) -> Tree {
    match reference.get("external") {
        Tree::Null if !reference.is_null() => Tree::Unknown,
        Tree::Text(path) if matches!(field, Field::Project | Field::Dataset | Field::Account) => {
            path.part(path.rsplit('/').next().unwrap_or(path)).into()
        }
        other => other.clone(),
    }
}

/// The provider's own default location, and its way to send a parameter that is not a string.
fn finish_terraform_transfer(partial: &mut PartialJob) {
    if partial.job.location.is_absent() {
        partial.job.location = "US".into();
    }
    if let Value::Given(params) = &mut partial.job.params {
        for param in params {
            let json =
                param.value.literal().and_then(|text| serde_json::from_str::<serde_json::Value>(text).ok());
            param.is_json = json.is_some_and(|json| !json.is_number());
        }
    }
}

fn base64_body(text: &Text, style: Style) -> Result<Value<Setting>, String> {
    let Some(text) = text.literal().filter(|text| !has_markup(text) || text.contains('"')) else {
        return Ok(Value::Unresolved);
    };
    let bytes =
        google::decode_base64(text).ok_or("the body is not in base64, which is how the API takes it")?;
    let is_standard = text.replace(['\r', '\n'], "").len().is_multiple_of(4) && !text.contains(['-', '_']);
    if style == Style::Terraform && !is_standard {
        return Err("the provider takes only standard base64, padded with `=`; for plain text, write `base64encode(\"…\")`".into());
    }
    Ok(Value::Given(Setting::Body(bytes.into())))
}

/// The APIs take seconds with an `s`, and no other unit.
fn api_duration(text: &Text) -> Result<Value<Setting>, String> {
    let Some(text) = text.literal() else { return Ok(Value::Unresolved) };
    let seconds =
        text.strip_suffix('s').and_then(|number| number.parse().ok()).and_then(duration::from_seconds);
    seconds.map(|seconds| Value::Given(Setting::Duration(seconds))).ok_or_else(|| {
        let meant = duration::parse(text).or_else(|_| duration::parse(&format!("{text}s")));
        let example = meant.map_or("30s".to_owned(), duration::to_seconds);
        format!("`{text}` is not a number of seconds followed by `s`, such as `{example}`")
    })
}
