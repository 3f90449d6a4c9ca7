//! `gcloud scheduler jobs` and `gcloud config set project`.

use std::sync::LazyLock;

use cronvoy_core::job::formats::gcloud::{CLEARABLE, split_separator};
use cronvoy_core::job::{Field, Setting, Target, Type, Value};
use cronvoy_core::schedule::Service;

use super::flags::{Flags, Parsed, Table};
use super::{Argument, Invocation, flags};
use crate::jobs::draft::Draft;
use crate::jobs::placeholder::has_markup;
use crate::jobs::{Action, Scan, problems};
use crate::readers::end_state::Effect;
use crate::text::{Data, Traced};

/// Those of every command, which say nothing about a job.
static GLOBAL: LazyLock<Flags> = LazyLock::new(|| {
    Flags::default()
        .with_values("access-token-file account billing-project configuration flags-file flatten format")
        .with_values("impersonate-service-account project location trace-token verbosity")
        .with_switches("help h log-http quiet q user-output-enabled")
});

/// For each target, the flags of `create` and of `update`.
static OWN: LazyLock<[[Flags; 2]; 3]> = LazyLock::new(|| {
    Target::OF_SCHEDULER.map(|(target, ..)| [false, true].map(|updates| flags_of(target, updates)))
});

static ALL: LazyLock<Flags> = LazyLock::new(|| Flags::union(OWN.iter().flatten()));

fn flags_of(target: Target, updates: bool) -> Flags {
    let mut flags = GLOBAL.clone().with_values("message-body-from-file");
    for row in target.rows() {
        let flag = row.spelling(target).flag;
        flags = match row.holds {
            Type::Pairs if updates => flags.with_values(&format!("update-{flag} remove-{flag}")),
            _ => flags.with_values(flag),
        };
        if updates && CLEARABLE.contains(&flag) && !(row.field == Field::Body && target == Target::PubSub) {
            flags = flags.with_switches(&format!("clear-{flag}"));
        }
    }
    if updates && target == Target::Http { flags.with_switches("clear-auth-token") } else { flags }
}

pub fn read(arguments: &[Argument], invocation: &Invocation, scan: &mut Scan) -> Option<Effect> {
    let words = flags::subcommand(arguments, &GLOBAL, 4);
    let is_project = |property: &str| matches!(property, "project" | "core/project");
    match words.iter().map(|word| word.as_str()).collect::<Vec<_>>()[..] {
        ["config", "set", property, _] if is_project(property) => {
            Some(Effect::SetsProject(words[3].clone().into()))
        }
        ["config", "unset", property, ..] if is_project(property) => Some(Effect::SetsProject(Data::Null)),
        ["config", "configurations", "activate", _] => Some(Effect::SetsProject(Data::Unknown)),
        ["scheduler", "jobs", "describe" | "list", ..] => Some(Effect::Looks),
        ["scheduler", "jobs", verb @ ("pause" | "resume" | "delete"), ..] => {
            act(verb, arguments, invocation, scan)
        }
        ["scheduler", "jobs", verb, kind] if matches!(verb, "create" | "update") || !words[2].is_known() => {
            write(verb, kind, arguments, invocation, scan)
        }
        _ => None,
    }
}

fn act(verb: &str, arguments: &[Argument], invocation: &Invocation, scan: &mut Scan) -> Option<Effect> {
    let table = Table { command: "", own: &GLOBAL, all: &GLOBAL, negation: "no-" };
    let parsed = flags::parse(arguments, &table, invocation);
    if parsed.has("help") || parsed.has("h") {
        return None;
    }
    // With `xargs`, the name is not among the arguments.
    let name = parsed.positionals_after("jobs").nth(1).cloned().map_or(Data::Unknown, Data::from);
    let mut draft = Draft::new(scan, invocation.place.clone(), Service::Scheduler, Target::Unknown);
    Target::Unknown.rows().for_each(|row| draft.job.set(row.field, Value::Unresolved));
    read_identity(&name, &parsed, invocation, &mut draft);
    if verb == "delete" {
        return Some(Effect::Deletes(Box::new(draft.job)));
    }
    draft.job.paused = Value::Given(verb == "pause");
    draft.finish().action = Action::Pauses;
    Some(Effect::Updates([(Field::Paused, Value::Given(Setting::Switch(verb == "pause")))].into()))
}

fn read_identity(name: &Data, parsed: &Parsed, invocation: &Invocation, draft: &mut Draft) {
    draft.read(Field::Name, name);
    draft.read(Field::Project, &parsed.project("project", invocation));
    draft.read(Field::Location, &parsed.value("location"));
    draft.job.split_full_name();
}

fn write(
    verb: &str,
    kind: &str,
    arguments: &[Argument],
    invocation: &Invocation,
    scan: &mut Scan,
) -> Option<Effect> {
    let (creates, updates) = (verb == "create", verb == "update");
    let position = Target::OF_SCHEDULER.iter().position(|(_, word, _)| *word == kind);
    let target = position.map_or(Target::Unknown, |position| Target::OF_SCHEDULER[position].0);
    let own = position
        .filter(|_| creates || updates)
        .map_or(&*ALL, |position| &OWN[position][usize::from(updates)]);
    let table =
        Table { command: &format!("gcloud scheduler jobs {verb} {kind}"), own, all: &ALL, negation: "no-" };
    let mut parsed = flags::parse(arguments, &table, invocation);

    let name = parsed.positionals_after("jobs").nth(2).cloned().map_or(Data::Unknown, Data::from);
    let is_hidden =
        parsed.positionals_after("jobs").skip(3).any(|word| !word.is_known()) || parsed.has("flags-file");
    parsed.open |= is_hidden;
    // With neither a schedule nor a target, it only mentions the command.
    let is_mention = !updates
        && !is_hidden
        && !["schedule", "uri", "topic", "relative-url"].iter().any(|flag| parsed.has(flag));
    if parsed.has("help") || parsed.has("h") || is_mention {
        return None;
    }

    let mut draft = Draft::new(scan, invocation.place.clone(), Service::Scheduler, target);
    read_identity(&name, &parsed, invocation, &mut draft);
    let mut patch = Vec::new();
    for row in
        target.rows().filter(|row| !matches!(row.field, Field::Name | Field::Project | Field::Location))
    {
        let (field, flag) = (row.field, row.spelling(target).flag);
        let is_token =
            matches!(field, Field::OidcAccount | Field::Audience | Field::OauthAccount | Field::Scope);
        // A request has one token, so setting one kind clears the other.
        let other_token = if flag.starts_with("oidc") {
            "oauth-service-account-email"
        } else {
            "oidc-service-account-email"
        };
        let is_cleared = parsed.has(&format!("clear-{flag}")) && field != Field::Body
            || is_token && (parsed.has("clear-auth-token") || parsed.has(other_token));
        let value = match row.holds {
            _ if flag.is_empty() => None,
            Type::Body if parsed.has("message-body-from-file") => Some(Data::Unknown),
            Type::Pairs if parsed.has(&format!("remove-{flag}")) => {
                pairs(field, flag, &parsed, &mut draft).map(|_| Data::Unknown).or(Some(Data::Unknown))
            }
            Type::Pairs => pairs(field, flag, &parsed, &mut draft),
            _ => parsed.last(flag).cloned().map(Data::from),
        };
        let value = value
            .or(is_cleared.then_some(Data::Null))
            .or((parsed.open && !flag.is_empty()).then_some(Data::Unknown));
        draft.read(field, value.as_ref().unwrap_or(if creates { &Data::Null } else { &Data::Unknown }));
        // `update app-engine` leaves the method out of its update mask.
        if value.is_some() && !(field == Field::Method && target == Target::AppEngine) {
            patch.push((field, draft.job.get(field)));
        }
        if !creates && row.holds == Type::Pairs {
            draft.job.set(field, Value::Unresolved);
        }
    }
    if parsed.has("message-body-from-file") {
        parsed.last("message-body").inspect(|body| draft.mark(Field::Body, body));
    }
    if let Some(problem) = parsed.name("clear-message-body").and_then(problems::dropped_flag::clear_body) {
        draft.report(problem);
    }
    parsed.report(&mut draft);
    let found = draft.finish();
    if !updates {
        return Some(Effect::Creates);
    }
    found.action = Action::Updates { keeps_schedule: !is_hidden && !parsed.has("schedule") };
    Some(Effect::Updates(patch.into()))
}

/// The last use of a flag such as `--headers`, which is the only one that gcloud sends.
fn pairs(field: Field, flag: &str, parsed: &Parsed, draft: &mut Draft) -> Option<Data> {
    let update_flag = format!("update-{flag}");
    let mut uses: Vec<_> =
        parsed.flags.iter().filter(|(name, _)| [flag, &update_flag].contains(&name.as_str())).collect();
    let (_, text) = uses.pop()?;
    uses.iter()
        .filter_map(|(name, _)| problems::dropped_flag::repeated(name))
        .for_each(|problem| draft.report(problem));

    let (separator, list) = split_separator(text);
    let (mut entries, mut strays) = (Vec::new(), Vec::new());
    for pair in list.split(separator).filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some((key, value)) => entries.push((text.part(key), text.part(value).into())),
            None => strays.push(text.part(pair)),
        }
    }
    strays.iter().for_each(|stray| draft.withhold(field, None, stray, true));
    let is_literal = text.is_known() && !has_markup(text) && !text.contains(['{', '[', '"', '\'']);
    if is_literal && let Some(place) = strays.first().and_then(Traced::place) {
        draft.report(problems::bad_value::pair(field, place));
    }
    Some(Data::map(entries, !strays.is_empty()))
}
