//! `gcloud scheduler jobs create` and `update`.

use cronvoy_core::duration;
use cronvoy_core::job::{Field, Http, Job, Pairs, PubSub, Retry, Target, Token, Value};

use super::flags::{self, Names, Table};
use super::{Argument, Invocation};
use crate::data::Data;
use crate::draft::{Draft, split_full_name};
use crate::found::Scan;
use crate::placeholder::has_markup;
use crate::rules;
use crate::source::Place;
use crate::text::Text;

const GLOBAL: Names = "access-token-file account billing-project configuration flags-file flatten format help! h! \
    impersonate-service-account log-http! project quiet! q! trace-token user-output-enabled! verbosity";
const COMMON: Names = "schedule time-zone location description message-body message-body-from-file \
    max-retry-attempts max-retry-duration min-backoff max-backoff max-doublings";
const UPDATE: Names = "clear-time-zone! clear-max-retry-attempts! clear-max-retry-duration! clear-min-backoff! \
    clear-max-backoff! clear-max-doublings!";
const HTTP: Names = "uri http-method attempt-deadline oidc-service-account-email oidc-token-audience \
    oauth-service-account-email oauth-token-scope";
const APP_ENGINE: Names = "relative-url http-method attempt-deadline service version";
const UPDATE_REQUEST: Names = "update-headers remove-headers clear-headers! clear-message-body!";
const UPDATE_HTTP: Names = "clear-auth-token!";
const UPDATE_APP_ENGINE: Names = "clear-relative-url! clear-service!";
const UPDATE_PUBSUB: Names = "update-attributes remove-attributes clear-attributes!";
const ALL: &[Names] = &[
    COMMON,
    HTTP,
    GLOBAL,
    "headers topic attributes",
    APP_ENGINE,
    UPDATE,
    UPDATE_REQUEST,
    UPDATE_HTTP,
    UPDATE_APP_ENGINE,
    UPDATE_PUBSUB,
];

fn own_flags(verb: &str, kind: &str) -> &'static [Names] {
    match (verb, kind) {
        ("create", "http") => &[COMMON, HTTP, GLOBAL, "headers"],
        ("create", "app-engine") => &[COMMON, APP_ENGINE, GLOBAL, "headers"],
        ("create", "pubsub") => &[COMMON, GLOBAL, "topic attributes"],
        ("update", "http") => &[COMMON, HTTP, GLOBAL, UPDATE, UPDATE_REQUEST, UPDATE_HTTP],
        ("update", "app-engine") => &[COMMON, APP_ENGINE, GLOBAL, UPDATE, UPDATE_REQUEST, UPDATE_APP_ENGINE],
        ("update", "pubsub") => &[COMMON, GLOBAL, "topic", UPDATE, UPDATE_PUBSUB],
        _ => ALL,
    }
}

/// The job that `gcloud scheduler jobs pause` or `resume` names, and whether it is paused after that.
pub fn pause(arguments: &[Argument]) -> Option<(&str, bool)> {
    let (_, arguments) = arguments.split_first().filter(|(first, _)| super::program(first) == "gcloud")?;
    let [group, _, verb, name] = flags::subcommand(arguments, &[GLOBAL, "location"], 4)[..] else {
        return None;
    };
    let applies = group.as_str() == "scheduler" && matches!(verb.as_str(), "pause" | "resume");
    applies.then(|| (name.as_str(), verb.as_str() == "pause"))
}

pub fn read(arguments: &[Argument], invocation: &Invocation, place: &Place, scan: &mut Scan) {
    let words = flags::subcommand(arguments, &[GLOBAL], 4);
    let [group, jobs, verb, kind] = words[..] else { return };
    let is_write = matches!(verb.as_str(), "create" | "update") || !verb.is_known();
    if (group.as_str(), jobs.as_str()) != ("scheduler", "jobs") || !is_write {
        return;
    }
    let command = format!("gcloud scheduler jobs {} {}", verb.as_str(), kind.as_str());
    let table = Table { command, own: own_flags(verb, kind), all: ALL, negation: "no-" };
    let parsed = flags::parse(arguments, &table, invocation);
    let mut positionals = parsed.positionals.iter().skip_while(|word| word.as_str() != "jobs").skip(3);
    let name: Data = positionals.next().cloned().map_or(Data::Unknown, Data::from);
    let has = |flag| parsed.named(flag).next().is_some();
    let update = verb.as_str() == "update";
    let hidden = positionals.any(|word| !word.is_known()) || has("flags-file");
    let unseen = parsed.open || hidden;
    // With neither a schedule nor a target, it only mentions the command.
    let is_mention = !update && !hidden && !["schedule", "uri", "topic", "relative-url"].into_iter().any(has);
    if has("help") || has("h") || is_mention {
        return;
    }
    let mut draft = Draft::new(scan, place.clone());
    for name in ["headers", "update-headers", "attributes", "update-attributes"] {
        rules::dropped_flag::repeated(parsed.named(name))
            .into_iter()
            .for_each(|problem| draft.report(problem));
    }
    if let Some(problem) = parsed
        .named("clear-message-body")
        .filter(|_| kind.as_str() == "http")
        .find_map(rules::dropped_flag::clear_body)
    {
        draft.report(problem);
    }
    let keeps_schedule = update && !hidden && !has("schedule");
    let flags = Data::map(with_cleared(parsed.flags), unseen || verb.as_str() != "create");
    parsed.problems.into_iter().for_each(|problem| draft.report(problem));
    let mut job = Job {
        name: draft.text(Field::Name, &name),
        project: draft.optional(Field::Project, flags.get("project")),
        location: draft.optional(Field::Location, flags.get("location")),
        description: draft.optional(Field::Description, flags.get("description")),
        schedule: draft.text(Field::Schedule, flags.get("schedule")),
        time_zone: draft.optional(Field::TimeZone, flags.get("time-zone")),
        paused: if update { Value::Unresolved } else { Value::Absent },
        deadline: match kind.as_str() {
            "pubsub" => Value::Absent,
            _ => draft.duration(Field::Deadline, flags.get("attempt-deadline"), duration::parse),
        },
        retry: Retry {
            count: draft.count(Field::RetryCount, flags.get("max-retry-attempts")),
            duration: draft.duration(Field::RetryDuration, flags.get("max-retry-duration"), duration::parse),
            min_backoff: draft.duration(Field::MinBackoff, flags.get("min-backoff"), duration::parse),
            max_backoff: draft.duration(Field::MaxBackoff, flags.get("max-backoff"), duration::parse),
            max_doublings: draft.count(Field::MaxDoublings, flags.get("max-doublings")),
        },
        target: target(kind, &flags, &mut draft),
        ..Job::default()
    };
    split_full_name(&mut job);
    let found = draft.finish(job);
    (found.update, found.keeps_schedule) = (update, keeps_schedule);
}

/// Makes `--clear-x` an `x` that is absent.
fn with_cleared(flags: Vec<(Text, Data)>) -> Vec<(Text, Data)> {
    let cleared = |(name, value): (Text, Data)| match name
        .strip_prefix("clear-")
        .filter(|&flag| flag != "message-body")
    {
        Some(flag) => (name.part(flag), Data::Null),
        None => (name, value),
    };
    flags.into_iter().map(cleared).collect()
}

fn target(kind: &str, flags: &Data, draft: &mut Draft) -> Target {
    match kind {
        "http" => Target::Http(Box::new(Http { token: token(flags, draft), ..request("uri", flags, draft) })),
        "app-engine" => Target::AppEngine(Box::new(Http {
            app_service: draft.optional(Field::AppService, flags.get("service")),
            app_version: draft.optional(Field::AppVersion, flags.get("version")),
            ..request("relative-url", flags, draft)
        })),
        "pubsub" => Target::PubSub(Box::new(PubSub {
            topic: draft.text(Field::Topic, flags.get("topic")),
            body: body(flags, draft),
            attributes: pairs(Field::Attributes, "attributes", flags, draft),
        })),
        _ => Target::Unknown,
    }
}

fn request(uri: &str, flags: &Data, draft: &mut Draft) -> Http {
    Http {
        uri: match draft.text(Field::Uri, flags.get(uri)) {
            Value::Absent if uri == "relative-url" => "/".into(),
            given => given,
        },
        method: draft.optional(Field::Method, flags.get("http-method")).map(|method| method.to_uppercase()),
        headers: pairs(Field::Headers, "headers", flags, draft),
        body: body(flags, draft),
        ..Http::default()
    }
}

fn body(flags: &Data, draft: &mut Draft) -> Value<Vec<u8>> {
    if flags.has("message-body-from-file") {
        Value::Unresolved
    } else {
        draft.bytes(Field::Body, flags.get("message-body"))
    }
}

fn token(flags: &Data, draft: &mut Draft) -> Value<Token> {
    if flags.has("oidc-service-account-email") {
        Value::Known(Token::Oidc {
            account: draft.text(Field::Account, flags.get("oidc-service-account-email")),
            audience: draft.optional(Field::Audience, flags.get("oidc-token-audience")),
        })
    } else if flags.has("oauth-service-account-email") {
        Value::Known(Token::OAuth {
            account: draft.text(Field::Account, flags.get("oauth-service-account-email")),
            scope: draft.optional(Field::Scope, flags.get("oauth-token-scope")),
        })
    } else if flags.get("auth-token").is_null() {
        Value::Absent
    } else {
        Value::Unresolved
    }
}

/// gcloud's `a=1,b=2`, or `^;^a=1;b=2` with another separator. What an `update` does not name stays.
fn pairs(field: Field, flag: &str, flags: &Data, draft: &mut Draft) -> Pairs {
    let updated = flags.get(&format!("update-{flag}")).text();
    let Some(text) = updated.or(flags.get(flag).text()) else { return draft.pairs(field, flags.get(flag)) };
    let custom =
        text.strip_prefix('^').and_then(|rest| rest.split_once('^')).filter(|(mark, _)| !mark.is_empty());
    let (separator, list) = custom.unwrap_or((",", text));
    let mut entries = Vec::new();
    let mut open = updated.is_some();
    for pair in list.split(separator).filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some((key, value)) => entries.push((text.part(key), text.part(value).into())),
            None => open = true,
        }
    }
    let is_literal = text.is_known() && !has_markup(text) && !text.contains(['{', '[', '"', '\'']);
    let stray = list.split(separator).find(|pair| is_literal && !pair.is_empty() && !pair.contains('='));
    if let Some(place) = stray.and_then(|pair| text.place_of(text.span_of(pair))) {
        draft.report(rules::bad_value::pair(field, place));
    }
    draft.pairs(field, &Data::map(entries, open))
}
