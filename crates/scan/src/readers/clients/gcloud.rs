//! `gcloud scheduler jobs` and the other gcloud commands that bear on its jobs.

use std::sync::LazyLock;
use std::time::Duration;

use cronvoy_core::job::formats::gcloud::{CLEARABLE, split_separator};
use cronvoy_core::job::{Field, Setting, Target, Type, Value};
use cronvoy_core::schedule::{Service, duration};

use super::flags::{Flags, Parsed, Table};
use super::{Argument, Invocation, flags};
use crate::jobs::partial::PartialJob;
use crate::jobs::placeholder::has_markup;
use crate::jobs::problems::callee::{Callee, Kind};
use crate::jobs::{Action, Scan, problems};
use crate::readers::end_state::Effect;
use crate::text::{Traced, Tree};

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
        ["config", "unset", property, ..] if is_project(property) => Some(Effect::SetsProject(Tree::Null)),
        ["config", "configurations", "activate", _] => Some(Effect::SetsProject(Tree::Unknown)),
        ["run", "jobs", "create" | "deploy" | "update", _]
        | ["functions", "deploy" | "add-iam-policy-binding" | "add-invoker-policy-binding", _, ..] => {
            scan.callees.extend(callee(&words, arguments, invocation));
            None
        }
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

/// `words` are those of a command that deploys a Cloud Run job or a function, or lets someone call a function.
fn callee(words: &[&Traced], arguments: &[Argument], invocation: &Invocation) -> Option<Callee> {
    let own =
        GLOBAL.clone().with_values("task-timeout member region").with_switches("allow-unauthenticated gen2");
    let parsed =
        flags::parse(arguments, &Table { command: "", own: &own, all: &own, negation: "no-" }, invocation);
    let (name, kind) = match words[1].as_str() {
        "jobs" => {
            let written = parsed.last("task-timeout")?;
            // This flag takes bare seconds too.
            let timeout = written.parse().ok().map(Duration::from_secs).or(duration::parse(written).ok());
            (parsed.positionals_after("jobs").nth(1)?, Kind::RunJob(timeout))
        }
        verb => {
            let is_private = parsed.value("allow-unauthenticated").truth() == Some(false);
            let is_opened = parsed.value("member").known() == Some("allUsers");
            (verb == "deploy" || is_opened)
                .then_some((parsed.positionals_after(verb).next()?, Kind::Function { is_private }))?
        }
    };
    Some(Callee { name: name.to_text(), kind })
}

fn act(verb: &str, arguments: &[Argument], invocation: &Invocation, scan: &mut Scan) -> Option<Effect> {
    let table = Table { command: "", own: &GLOBAL, all: &GLOBAL, negation: "no-" };
    let parsed = flags::parse(arguments, &table, invocation);
    if parsed.has("help") || parsed.has("h") {
        return None;
    }
    // With `xargs`, the name is not among the arguments.
    let name = parsed.positionals_after("jobs").nth(1).cloned().map_or(Tree::Unknown, Tree::from);
    let mut partial = PartialJob::new(scan, invocation.place.clone(), Service::Scheduler, Target::Unknown);
    Target::Unknown.rows().for_each(|row| partial.job.set(row.field, Value::Unresolved));
    read_identity(&name, &parsed, invocation, &mut partial);
    if verb == "delete" {
        return Some(Effect::Deletes(Box::new(partial.job)));
    }
    partial.job.paused = Value::Given(verb == "pause");
    partial.finish().action = Action::Pauses;
    Some(Effect::Updates([(Field::Paused, Value::Given(Setting::Switch(verb == "pause")))].into()))
}

fn read_identity(name: &Tree, parsed: &Parsed, invocation: &Invocation, partial: &mut PartialJob) {
    partial.read(Field::Name, name);
    partial.read(Field::Project, &parsed.project("project", invocation));
    partial.read(Field::Location, &parsed.value("location"));
    partial.job.split_full_name();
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

    let name = parsed.positionals_after("jobs").nth(2).cloned().map_or(Tree::Unknown, Tree::from);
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

    let mut partial = PartialJob::new(scan, invocation.place.clone(), Service::Scheduler, target);
    read_identity(&name, &parsed, invocation, &mut partial);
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
            Type::Body if parsed.has("message-body-from-file") => Some(Tree::Unknown),
            Type::Pairs if parsed.has(&format!("remove-{flag}")) => {
                pairs(field, flag, &parsed, &mut partial).map(|_| Tree::Unknown).or(Some(Tree::Unknown))
            }
            Type::Pairs => pairs(field, flag, &parsed, &mut partial),
            _ => parsed.last(flag).cloned().map(Tree::from),
        };
        let value = value
            .or(is_cleared.then_some(Tree::Null))
            .or((parsed.open && !flag.is_empty()).then_some(Tree::Unknown));
        partial.read(field, value.as_ref().unwrap_or(if creates { &Tree::Null } else { &Tree::Unknown }));
        // `update app-engine` leaves the method out of its update mask.
        if value.is_some() && !(field == Field::Method && target == Target::AppEngine) {
            patch.push((field, partial.job.get(field)));
        }
        if !creates && row.holds == Type::Pairs {
            partial.job.set(field, Value::Unresolved);
        }
    }
    if parsed.has("message-body-from-file") {
        parsed.last("message-body").inspect(|body| partial.mark(Field::Body, body));
    }
    if let Some(problem) = parsed.name("clear-message-body").and_then(problems::dropped_flag::clear_body) {
        partial.report(problem);
    }
    parsed.report(&mut partial);
    let placed = partial.finish();
    if !updates {
        return Some(Effect::Creates);
    }
    placed.action = Action::Updates { keeps_schedule: !is_hidden && !parsed.has("schedule") };
    Some(Effect::Updates(patch.into()))
}

/// The last use of a flag such as `--headers`, which is the only one that gcloud sends.
fn pairs(field: Field, flag: &str, parsed: &Parsed, partial: &mut PartialJob) -> Option<Tree> {
    let update_flag = format!("update-{flag}");
    let mut uses: Vec<_> =
        parsed.flags.iter().filter(|(name, _)| [flag, &update_flag].contains(&name.as_str())).collect();
    let (_, text) = uses.pop()?;
    uses.iter()
        .filter_map(|(name, _)| problems::dropped_flag::repeated(name))
        .for_each(|problem| partial.report(problem));

    let (separator, list) = split_separator(text);
    let (mut entries, mut strays) = (Vec::new(), Vec::new());
    for pair in list.split(separator).filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some((key, value)) => entries.push((text.part(key), text.part(value).into())),
            None => strays.push(text.part(pair)),
        }
    }
    strays.iter().for_each(|stray| partial.withhold(field, None, stray, true));
    let is_literal = text.is_known() && !has_markup(text) && !text.contains(['{', '[', '"', '\'']);
    if is_literal && let Some(place) = strays.first().and_then(Traced::place) {
        partial.report(problems::bad_value::pair(field, place));
    }
    Some(Tree::map(entries, !strays.is_empty()))
}
