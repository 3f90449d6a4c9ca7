//! `gcloud scheduler jobs` commands.

use chrono::{DateTime, Datelike, Days, Utc};

use super::{Command, Unwritable, check_known, no_target, quote};
use crate::job::{Body, Field, Job, Pair, Row, Setting, Target, Text, Type, Value};

/// The flags that `update` has a `--clear-…` for.
pub const CLEARABLE: [&str; 11] = [
    "time-zone",
    "max-retry-attempts",
    "max-retry-duration",
    "min-backoff",
    "max-backoff",
    "max-doublings",
    "headers",
    "attributes",
    "message-body",
    "relative-url",
    "service",
];

/// The command that creates a job. gcloud reads the body from `body_file`, if that is where it came from.
pub fn create(job: &Job, body_file: Option<&str>) -> Result<Command, Unwritable> {
    Writer { job, body_file, updates: false }.command()
}

/// One call that sets or clears every field, since gcloud leaves alone those that it is not given.
pub fn update(job: &Job, body_file: Option<&str>) -> Result<Command, Unwritable> {
    Writer { job, body_file, updates: true }.command()
}

/// A command such as `run`, `pause` or `describe`.
pub fn act_on(job: &Job, action: &str) -> Command {
    let name = job.name.given().cloned().unwrap_or_default();
    let mut command = Command::new(format!("gcloud scheduler jobs {action}")).named(name);
    command.optional("project", &job.project);
    command.optional("location", &job.location);
    command
}

/// The command that shows a job's latest attempts.
pub fn read_logs(job: &Job) -> Command {
    let [name, location] =
        [&job.name, &job.location].map(|part| part.given().cloned().unwrap_or_default().to_json());
    let filter =
        "resource.type=\"cloud_scheduler_job\" AND resource.labels.job_id={} AND resource.labels.location={}";
    let mut command = Command::new("gcloud logging read").named(Text::format(filter, &[&name, &location]));
    command.optional("project", &job.project);
    command.flag("freshness", "30d");
    command.flag("limit", "10");
    command
}

/// The commands that create a paused job. No flag does that, so it is created for a distant date, and gets
/// its own schedule once it is paused.
pub fn create_paused(
    job: &Job,
    body_file: Option<&str>,
    now: DateTime<Utc>,
) -> Result<[Command; 3], Unwritable> {
    let is_leap_day_near =
        (0..366).map(|days| now + Days::new(days)).any(|day| (day.month(), day.day()) == (2, 29));
    let just_passed = now - Days::new(2);
    let (date, month) = if is_leap_day_near { (just_passed.day(), just_passed.month()) } else { (29, 2) };
    let parked = Job { schedule: format!("0 12 {date} {month} *").as_str().into(), ..job.clone() };
    let mut reschedule = act_on(job, &format!("update {}", target_word(job)?));
    reschedule.optional("schedule", &job.schedule);
    Ok([create(&parked, body_file)?, act_on(job, "pause"), reschedule])
}

/// A script that creates the job or updates it. It has no `exit`, which would close a terminal.
pub fn upsert(job: &Job, body_file: Option<&str>) -> Result<String, Unwritable> {
    let method = job.method();
    let (kind, key, marker) = match job.target {
        Target::PubSub => ("a Pub/Sub job".into(), "pubsubTarget", "pubsubTarget:".into()),
        // `update app-engine` leaves the method out of its update mask, so that has to match already.
        Target::AppEngine => (
            format!("an App Engine job that uses {method}"),
            "appEngineHttpTarget.httpMethod",
            format!("httpMethod: {method}"),
        ),
        _ => ("an HTTP job".into(), "httpTarget", "httpTarget:".to_owned()),
    };
    let mut describe = act_on(job, "describe");
    describe.flag("format", format!("yaml({key})"));
    describe.switch("quiet");
    let pattern = format!("{{}} exists but is not {kind}, and gcloud cannot change that");
    let mismatch = Text::format(&pattern, &Vec::from_iter(job.name.given()));
    Ok(format!(
        "if existing=$({} 2>&1); then
  case $existing in
    *'{marker}'*)
      {}
      ;;
    *)
      printf '%s\\n' {} >&2
      false
      ;;
  esac
else
  case $existing in
    *') NOT_FOUND'*)
      {}
      ;;
    *)
      printf '%s\\n' \"$existing\" >&2
      false
      ;;
  esac
fi",
        describe.to_line(),
        update(job, body_file)?.to_lines("      "),
        quote(&mismatch),
        create(&with_default_deadline(job), body_file)?.to_lines("      "),
    ))
}

fn target_word(job: &Job) -> Result<&'static str, Unwritable> {
    Target::OF_SCHEDULER
        .iter()
        .find(|(target, ..)| *target == job.target)
        .map(|(_, word, _)| *word)
        .ok_or_else(no_target)
}

/// gcloud has no flag that clears a deadline, so an update sets the default, which for App Engine is 0.
fn with_default_deadline(job: &Job) -> Job {
    let deadline = match (&job.deadline, job.target) {
        (Value::Absent, Target::Http) => Value::Given(crate::job::retry::DEFAULT_HTTP_DEADLINE),
        (Value::Absent, Target::AppEngine) => Value::Given(Default::default()),
        (deadline, _) => deadline.clone(),
    };
    Job { deadline, ..job.clone() }
}

struct Writer<'a> {
    job: &'a Job,
    body_file: Option<&'a str>,
    updates: bool,
}

impl Writer<'_> {
    fn command(&self) -> Result<Command, Unwritable> {
        let job = &if self.updates { with_default_deadline(self.job) } else { self.job.clone() };
        check_known(job)?;
        if matches!(job.method(), "PATCH" | "OPTIONS") {
            return Err(Unwritable::by_client(
                Field::Method,
                format!("gcloud cannot create a job that uses {}", job.method()),
            ));
        }
        let verb = if self.updates { "update" } else { "create" };
        let mut command = act_on(job, &format!("{verb} {}", target_word(job)?));
        for row in job.target.rows() {
            let flag = row.spelling(job.target).flag;
            let is_blank = |setting: &Setting| {
                *setting == Setting::Pairs(Vec::new())
                    || setting.to_text().is_some_and(|text| text.shown().is_empty())
            };
            match (row.field, job.get(row.field).given().filter(|setting| !is_blank(setting))) {
                (Field::Name | Field::Project | Field::Location | Field::Paused | Field::Fault, _) => {}
                (Field::Deadline, _) if job.target == Target::PubSub => {}
                (_, None) if flag.is_empty() => {}
                (field, Some(_)) if flag.is_empty() => {
                    return Err(Unwritable::by_client(
                        field,
                        format!("gcloud has no flag for the {}", row.label),
                    ));
                }
                (Field::Method, _) => command.flag(flag, job.method().to_ascii_lowercase()),
                (Field::TimeZone | Field::Uri, None) => command.flag(flag, row.default),
                (_, Some(setting)) => self.set(&mut command, flag, setting)?,
                (_, None) if self.updates => self.clear(&mut command, row, flag),
                (_, None) => {}
            }
        }
        command.checked(Field::Body)
    }

    fn set(&self, command: &mut Command, flag: &str, setting: &Setting) -> Result<(), Unwritable> {
        // Only `create` of a request reads a file as bytes; as text, it loses its carriage returns.
        let is_pubsub = self.job.target == Target::PubSub;
        let survives_file = |body: &Body| match body {
            Body::Text(text) => !(is_pubsub && text.shown().contains('\r')),
            Body::Binary(_) => !is_pubsub && !self.updates,
        };
        match (setting, self.body_file) {
            (Setting::Body(body), Some(path)) if survives_file(body) => {
                command.flag("message-body-from-file", path)
            }
            (Setting::Pairs(pairs), _) if self.updates => {
                command.flag(&format!("update-{flag}"), join_pairs(pairs))
            }
            (Setting::Pairs(pairs), _) => command.flag(flag, join_pairs(pairs)),
            _ => {
                let binary = || {
                    Unwritable::by_client(
                        Field::Body,
                        "the body is not UTF-8, and gcloud would change its bytes here",
                    )
                };
                command.flag(flag, setting.to_text().ok_or_else(binary)?);
            }
        }
        Ok(())
    }

    fn clear(&self, command: &mut Command, row: &Row, flag: &str) {
        match row.field {
            Field::OidcAccount if !self.job.has_token() => command.switch("clear-auth-token"),
            Field::OidcAccount | Field::OauthAccount => {}
            Field::Audience if self.job.oidc_account.is_absent() => {}
            Field::Scope if self.job.oauth_account.is_absent() => {}
            // `--clear-message-body` does nothing, so text is cleared by an empty value.
            _ if matches!(row.holds, Type::Text | Type::Body) => command.flag(flag, ""),
            _ if CLEARABLE.contains(&flag) => command.switch(&format!("clear-{flag}")),
            _ => command.flag(flag, row.default),
        }
    }
}

/// gcloud keeps only the last of a repeated flag, so all pairs go in one. They are joined with commas or, as
/// `gcloud topic escaping` describes, with a separator that none holds.
pub fn join_pairs(pairs: &[Pair]) -> Text {
    let items: Vec<Text> =
        pairs.iter().map(|pair| Text::format("{}={}", &[&pair.key.as_str().into(), &pair.value])).collect();
    let is_free = |separator: &String| !items.iter().any(|item| item.shown().contains(separator.as_str()));
    // A variable's value is not known, so it gets a separator that no value is likely to hold.
    let short: &[&str] =
        if items.iter().all(|item| item.literal().is_some()) { &[",", ";", "|", "#"] } else { &[] };
    let mut separators =
        short.iter().map(|mark| (*mark).to_owned()).chain((0..).map(|number| format!("<sep{number}>")));
    match separators.find(is_free).unwrap_or_default().as_str() {
        "," if !items[0].shown().starts_with('^') => Text::join(&items, ","),
        separator => Text::format("^{}^{}", &[&separator.into(), &Text::join(&items, separator)]),
    }
}

/// The separator of gcloud's `a=1,b=2` or `^;^a=1;b=2`, and the list after it.
pub fn split_separator(argument: &str) -> (&str, &str) {
    let named = argument.strip_prefix('^').and_then(|rest| rest.split_once('^'));
    named.filter(|(separator, _)| !separator.is_empty()).unwrap_or((",", argument))
}
