//! Each builder's flags: first those that it words or ranks in its own way, then the rest of its target's rows.

use std::sync::LazyLock;

use super::Builder;
use super::flags::{Flag, Input, flag};
use crate::job::Field::{self, *};
use crate::job::Target;
use crate::schedule::guard::Language;

/// What to print instead of the plain command.
pub(super) const AS: Flag =
    flag("as", Field::Target, ["Format", "terraform", "Print a Terraform resource instead"])
        .input(Input::Choice(&["command", "terraform"]));
pub(super) const UPSERT: Flag = flag(
    "upsert",
    Field::Target,
    ["Create or update", "", "Print a script that creates the job, or updates it if it exists"],
);

/// The settings in which `--vars` keeps a `$NAME`, wherever they are offered.
const WITH_VARIABLES: [Field; 12] = [
    Project,
    Location,
    Uri,
    Headers,
    Topic,
    OidcAccount,
    Audience,
    OauthAccount,
    Account,
    NotificationTopic,
    TargetLocation,
    Queue,
];

pub(super) fn settings(kind: Builder) -> &'static [Flag] {
    static TABLES: LazyLock<[Vec<Flag>; 9]> = LazyLock::new(|| Builder::ALL.map(table));
    &TABLES[kind as usize]
}

fn table(kind: Builder) -> Vec<Flag> {
    let (target, mut flags) = own_flags(kind);
    for row in
        target.into_iter().flat_map(|target| target.rows().filter_map(move |row| Flag::of(row.field, target)))
    {
        if flags.iter().all(|own| own.name != row.name) {
            flags.push(if row.field == RetryCount { row.usual() } else { row });
        }
    }
    let split = [
        "Split into several jobs if needed",
        "",
        "If the schedule needs several jobs, print NAME-1, NAME-2, …",
    ];
    let vars = [
        "Keep $NAME as a variable",
        "",
        "Keep $NAME as a variable in names, places, addresses, accounts and headers",
    ];
    flags.extend(target.map(|_| flag("split", Schedule, split)));
    flags.extend(match kind {
        Builder::Query => Some(flag(
            "guard",
            Schedule,
            [
                "Guard the SQL if needed",
                "",
                "Keep local time, or days that BigQuery cannot name, by wrapping the SQL in a test",
            ],
        )),
        Builder::SchedulerQuery | Builder::Copy | Builder::Task => None,
        _ => Some(
            flag(
                "guard",
                Schedule,
                [
                    "Guard in",
                    "python",
                    "If no one schedule fits, run more often, and print a test in this language",
                ],
            )
            .input(Input::Choice(&Language::IDS)),
        ),
    });
    flags.push(flag("vars", Field::Target, vars));
    flags.iter_mut().for_each(|flag| flag.takes_variables |= WITH_VARIABLES.contains(&flag.field));
    flags
}

/// The target whose other rows follow, and the builder's own flags.
#[rustfmt::skip]
fn own_flags(kind: Builder) -> (Option<Target>, Vec<Flag>) {
    let of = |field, target| Flag::of(field, target).expect("the row is offered for this target");
    let (http, transfer) = (|field| of(field, Target::Http), |field| of(field, Target::Transfer));
    let when = [http(Schedule).required(), http(TimeZone).usual(), http(Location).required()];
    let body_file = flag("message-body-from-file", Body, ["Body file", "body.json", "A file that holds the body"]).input(Input::File);
    let caller = http(OauthAccount).required().aliases(&["service-account"]).help("The account that makes the call");
    let google_api = [http(Project).required().help("The project of the job and of what it starts"), Flag { label: "Service account", ..caller }];
    let region = flag("region", TargetLocation, ["Its region", "europe-north1", "The target's own region [default: --location]"]);
    let sql = |table_help| [
        flag("sql", Sql, ["SQL", "SELECT 1", "The query, in GoogleSQL"]).input(Input::Text).usual(),
        flag("sql-file", Sql, ["SQL file", "rollup.sql", "A file that holds the query; - for standard input"]).input(Input::File),
        flag("destination-table", Table, ["Destination table", "reports.daily", table_help]).usual(),
        flag("replace", WriteMode, ["Replace its rows", "", "Each run replaces the destination's rows"]).usual(),
        flag("append-table", WriteMode, ["Append to it", "", "Each run adds to the destination's rows"]).usual(),
    ];
    let in_utc = [http(Schedule).usual(), when[1].help("The zone that the times are in; they are moved to UTC [default: UTC]")];
    let any_transfer = [
        Flag { example: "EU", ..transfer(Location).usual().help("The location of the data") },
        transfer(Project).aliases(&["project"]),
        transfer(Account).aliases(&["service-account"]),
        transfer(StartTime).aliases(&["start-time"]),
        transfer(EndTime).aliases(&["end-time"]),
        flag("failure-email", FailureEmail, ["Email the owner on failure", "", "Email the owner when a run fails (Terraform only)"]),
        flag("approximate", Schedule, ["If UTC has no equivalent", "later", "Take the nearest UTC schedule where none is exact"])
            .input(Input::Choice(&["nearest", "earlier", "later"])),
    ];
    let no_retries = [RetryCount, RetryDuration, MinBackoff, MaxBackoff, MaxDoublings].map(|field| http(field).hidden());

    let (target, groups): (_, &[&[Flag]]) = match kind {
        Builder::Http => (Target::Http, &[&when, &[
            http(Uri).required(), http(Method).usual(), http(Headers), http(Body).usual(), body_file, http(OidcAccount).usual(),
        ]]),
        Builder::PubSub => (Target::PubSub, &[&when, &[
            of(Topic, Target::PubSub).required(),
            Flag { example: "tick", ..http(Body).usual().help("The message's data") },
            body_file, http(Deadline).hidden(),
        ]]),
        Builder::AppEngine => (Target::AppEngine, &[&when, &[
            flag("relative-url", Uri, ["Path", "/tasks/sync", "The path to call [default: /]"]).usual(),
            of(AppService, Target::AppEngine).usual(), http(Method).usual(), http(Body), body_file,
        ]]),
        Builder::RunJob => (Target::Unknown, &[&when, &google_api, &[
            flag("job", Uri, ["Cloud Run job", "import", "The Cloud Run job to start [default: NAME]"]).usual(), region,
        ]]),
        Builder::Workflow => (Target::Unknown, &[&when, &google_api, &[
            flag("workflow", Uri, ["Workflow", "pipeline", "The workflow to start [default: NAME]"]).usual(), region,
            flag("argument", Body, ["Argument", "{\"full\":true}", "JSON for the workflow, up to 32 KB"]).input(Input::Text).aliases(&["data"]),
        ]]),
        Builder::SchedulerQuery => (Target::Unknown, &[&when, &google_api, &sql("DATASET.TABLE for the query's rows"), &[
            flag("query-location", TargetLocation, ["Location of the data", "EU", "Where the query runs [default: where its tables are]"])
                .aliases(&["bq-location"]),
        ]]),
        Builder::Query => (Target::Transfer, &[&in_utc, &sql("DATASET.TABLE, which may hold {run_date} or {run_time|\"%Y%m%d\"}"), &[
            transfer(Dataset),
            flag("time-partitioning-field", PartitionColumn, ["Partition column", "day", "Partition the destination by this column"]),
            flag("time-partitioning-type", PartitionColumn, ["Partition size", "DAY", "The size of a partition"])
                .input(Input::Choice(&["DAY", "HOUR", "MONTH", "YEAR"])),
        ], &any_transfer, &no_retries]),
        Builder::Copy => (Target::Transfer, &[&in_utc, &[
            flag("source-dataset", Params, ["Source dataset", "my-project:sales", "The dataset to copy, as PROJECT:DATASET or DATASET"]).required(),
            flag("source-project", Params, ["Source project", "my-project", "The source's project [default: --project-id]"]).variables(),
            transfer(Dataset).required().help("The dataset to copy into"),
            flag("overwrite", WriteMode, ["Overwrite tables", "", "Overwrite tables that the target has already"]).usual(),
        ], &any_transfer, &no_retries]),
        Builder::Task => return (None, vec![
            flag("at", Schedule, ["Time", "2027-03-01T09:00:00Z", "When to run, within 30 days; needs an offset or --time-zone"])
                .required().aliases(&["schedule-time"]),
            when[1].help("The zone of a time that has no offset"),
            flag("queue", Queue, ["Queue", "default", "The Cloud Tasks queue"]).required(),
            when[2].help("The queue's region"),
            flag("url", Uri, ["URL", "https://example.com/send", "The address to call"]).required(),
            Flag { name: "method", ..http(Method) },
            Flag { name: "header", example: "X-Source: cronvoy", ..http(Headers).help("One header, as `KEY: VALUE`; can be repeated") },
            Flag { name: "body-content", ..http(Body) },
            Flag { name: "body-file", ..body_file },
            http(OidcAccount).usual(), http(Audience), http(OauthAccount), http(Scope), http(Project),
        ]),
    };
    (Some(target), groups.concat())
}
