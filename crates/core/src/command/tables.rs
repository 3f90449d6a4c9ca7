//! Each builder's settings.

use super::flags::{Flag, Input, flag, switch};
use crate::job::Field;

const ACCOUNT: &str = "scheduler@my-project.iam.gserviceaccount.com";

const SCHEDULE: Flag =
    flag("schedule", Field::Schedule, "Schedule", "0 9 * * 1-5", "Cron, Google's format or plain English")
        .required();
const TIME_ZONE: Flag = flag(
    "time-zone",
    Field::TimeZone,
    "Time zone",
    "Europe/Berlin",
    "The zone that the times are in [default: UTC]",
)
.usual();
const LOCATION: Flag =
    flag("location", Field::Location, "Location", "us-central1", "The Cloud Scheduler region")
        .required()
        .variables();
const PROJECT: Flag =
    flag("project", Field::Project, "Project", "my-project", "The project [default: the client's]")
        .variables();
const DESCRIPTION: Flag =
    flag("description", Field::Description, "Description", "Nightly sync", "One line about the job");
const DEADLINE: Flag =
    flag("attempt-deadline", Field::Deadline, "Attempt deadline", "3m", "How long one attempt may take");
const RETRY_COUNT: Flag = flag(
    "max-retry-attempts",
    Field::RetryCount,
    "Retries",
    "3",
    "Retries after a failed run, 0 to 5 [default: 0]",
);
const RETRY_TIMES: &[Flag] = &[
    flag("max-retry-duration", Field::RetryDuration, "Retry duration", "10m", "Keep retrying for this long"),
    flag(
        "min-backoff",
        Field::MinBackoff,
        "Shortest backoff",
        "5s",
        "The wait before the first retry [default: 5s]",
    ),
    flag(
        "max-backoff",
        Field::MaxBackoff,
        "Longest backoff",
        "1h",
        "The longest wait between retries [default: 1h]",
    ),
    flag(
        "max-doublings",
        Field::MaxDoublings,
        "Doublings",
        "5",
        "How many times the wait doubles [default: 5]",
    ),
];
const SCHEDULER: &[Flag] = &[SCHEDULE, TIME_ZONE, LOCATION];
const RETRIES: &[Flag] =
    &[RETRY_COUNT.usual(), RETRY_TIMES[0], RETRY_TIMES[1], RETRY_TIMES[2], RETRY_TIMES[3]];
const NO_RETRIES: &[Flag] = &[
    RETRY_COUNT.hidden(),
    RETRY_TIMES[0].hidden(),
    RETRY_TIMES[1].hidden(),
    RETRY_TIMES[2].hidden(),
    RETRY_TIMES[3].hidden(),
];

const METHODS: &[&str] = &["post", "get", "head", "put", "delete", "patch", "options"];
const METHOD: Flag = flag("http-method", Field::Method, "Method", "post", "The HTTP method [default: post]")
    .input(Input::Choice(METHODS));
const HEADERS: Flag = flag(
    "headers",
    Field::Headers,
    "Headers",
    "X-Source=scheduler",
    "KEY=VALUE pairs, separated by commas or given one by one",
)
.input(Input::Repeated)
.variables();
const BODY: Flag =
    flag("message-body", Field::Body, "Body", "{\"full\":true}", "The body; JSON gets its Content-Type")
        .input(Input::Text);
const BODY_FILE: Flag =
    flag("message-body-from-file", Field::Body, "Body file", "body.json", "A file that holds the body")
        .input(Input::File);
const OAUTH_ACCOUNT: Flag = flag(
    "oauth-service-account-email",
    Field::OauthAccount,
    "OAuth service account",
    ACCOUNT,
    "Send an OAuth token for this account: for Google's APIs",
)
.variables();
const TOKENS: &[Flag] = &[
    flag(
        "oidc-service-account-email",
        Field::OidcAccount,
        "OIDC service account",
        ACCOUNT,
        "Send an OIDC token for this account: for Cloud Run and functions",
    )
    .usual()
    .variables(),
    flag(
        "oidc-token-audience",
        Field::Audience,
        "OIDC audience",
        "https://example.com",
        "The token's audience [default: the address without its query]",
    )
    .variables(),
    OAUTH_ACCOUNT,
    flag(
        "oauth-token-scope",
        Field::Scope,
        "OAuth scope",
        "https://www.googleapis.com/auth/cloud-platform",
        "The token's scope",
    ),
];
const GOOGLE_API: &[Flag] = &[
    PROJECT.required().help("The project of the job and of what it starts"),
    Flag {
        label: "Service account",
        ..OAUTH_ACCOUNT.required().aliases(&["service-account"]).help("The account that makes the call")
    },
];
const REGION: Flag = flag(
    "region",
    Field::TargetLocation,
    "Its region",
    "europe-north1",
    "The target's own region [default: --location]",
)
.variables();

const SQL: &[Flag] = &[
    flag("sql", Field::Sql, "SQL", "SELECT 1", "The query, in GoogleSQL").input(Input::Text).usual(),
    flag(
        "sql-file",
        Field::Sql,
        "SQL file",
        "rollup.sql",
        "A file that holds the query; - for standard input",
    )
    .input(Input::File),
    flag(
        "destination-table",
        Field::Table,
        "Destination table",
        "reports.daily",
        "DATASET.TABLE for the query's rows",
    )
    .usual(),
    switch("replace", Field::WriteMode, "Replace its rows", "Each run replaces the destination's rows")
        .usual(),
    switch("append-table", Field::WriteMode, "Append to it", "Each run adds to the destination's rows")
        .usual(),
];
const TRANSFER_WHEN: &[Flag] = &[
    SCHEDULE.usual(),
    TIME_ZONE.help("The zone that the times are in; they are moved to UTC [default: UTC]"),
];
const TRANSFER: &[Flag] = &[
    flag("location", Field::Location, "Location", "EU", "The location of the data").usual().variables(),
    Flag { name: "project-id", ..PROJECT.aliases(&["project"]) },
    flag(
        "service-account-name",
        Field::Account,
        "Service account",
        ACCOUNT,
        "Run as this account, not as you",
    )
    .aliases(&["service-account"])
    .variables(),
    flag(
        "schedule-start-time",
        Field::StartTime,
        "Start time",
        "2027-03-01T00:00:00Z",
        "No run before this time; needs an offset or --time-zone",
    )
    .aliases(&["start-time"]),
    flag(
        "schedule-end-time",
        Field::EndTime,
        "End time",
        "2028-01-01T00:00:00Z",
        "No run at or after this time",
    )
    .aliases(&["end-time"]),
    flag(
        "notification-pubsub-topic",
        Field::NotificationTopic,
        "Notification topic",
        "projects/my-project/topics/runs",
        "Publish the outcome of each run here",
    )
    .variables(),
    flag(
        "destination-kms-key",
        Field::KmsKey,
        "Encryption key",
        "projects/…/cryptoKeys/key",
        "A Cloud KMS key for the destination",
    ),
    switch(
        "failure-email",
        Field::FailureEmail,
        "Email the owner on failure",
        "Email the owner when a run fails (Terraform only)",
    ),
    switch("no-auto-scheduling", Field::ManualOnly, "Run only by hand", "Run only when started by hand"),
    flag(
        "approximate",
        Field::Schedule,
        "If UTC has no equivalent",
        "later",
        "Take the nearest UTC schedule where none is exact",
    )
    .input(Input::Choice(&["nearest", "earlier", "later"])),
];

const VARS: Flag = switch(
    "vars",
    Field::Target,
    "Keep $NAME as a variable",
    "Keep $NAME as a variable in names, places, addresses, accounts and headers",
);
const OUTPUT: &[Flag] = &[
    switch(
        "split",
        Field::Schedule,
        "Split into several jobs if needed",
        "If the schedule needs several jobs, print NAME-1, NAME-2, …",
    ),
    VARS,
];

/// What to print instead of the plain command.
pub const AS: Flag = flag("as", Field::Target, "Format", "terraform", "Print a Terraform resource instead")
    .input(Input::Choice(&["command", "terraform"]));
pub const UPSERT: Flag = switch(
    "upsert",
    Field::Target,
    "Create or update",
    "Print a script that creates the job, or updates it if it exists",
);

pub const HTTP: &[&[Flag]] = &[
    SCHEDULER,
    &[flag("uri", Field::Uri, "URL", "https://example.com/sync", "The address to call")
        .required()
        .variables()],
    &[METHOD.usual(), HEADERS, BODY.usual(), BODY_FILE],
    TOKENS,
    &[DEADLINE, PROJECT, DESCRIPTION],
    RETRIES,
    OUTPUT,
];
pub const PUBSUB: &[&[Flag]] = &[
    SCHEDULER,
    &[
        flag("topic", Field::Topic, "Topic", "ticks", "A topic in the job's project").required().variables(),
        Flag { example: "tick", ..BODY.usual().help("The message's data") },
        BODY_FILE,
        Flag {
            name: "attributes",
            label: "Attributes",
            example: "source=scheduler",
            field: Field::Attributes,
            takes_variables: false,
            ..HEADERS
        },
    ],
    &[DEADLINE.hidden(), PROJECT, DESCRIPTION],
    RETRIES,
    OUTPUT,
];
pub const APP_ENGINE: &[&[Flag]] = &[
    SCHEDULER,
    &[
        flag("relative-url", Field::Uri, "Path", "/tasks/sync", "The path to call [default: /]")
            .usual()
            .variables(),
        flag("service", Field::AppService, "Service", "worker", "The App Engine service").usual(),
        flag("version", Field::AppVersion, "Version", "v2", "The service's version"),
    ],
    &[METHOD.usual(), HEADERS, BODY, BODY_FILE, DEADLINE, PROJECT, DESCRIPTION],
    RETRIES,
    OUTPUT,
];
pub const RUN_JOB: &[&[Flag]] = &[
    SCHEDULER,
    GOOGLE_API,
    &[
        flag("job", Field::Uri, "Cloud Run job", "import", "The Cloud Run job to start [default: NAME]")
            .usual()
            .variables(),
        REGION,
    ],
    &[DEADLINE, DESCRIPTION],
    RETRIES,
    OUTPUT,
];
pub const WORKFLOW: &[&[Flag]] = &[
    SCHEDULER,
    GOOGLE_API,
    &[
        flag("workflow", Field::Uri, "Workflow", "pipeline", "The workflow to start [default: NAME]")
            .usual()
            .variables(),
        REGION,
        flag("argument", Field::Body, "Argument", "{\"full\":true}", "JSON for the workflow, up to 32 KB")
            .input(Input::Text)
            .aliases(&["data"]),
    ],
    &[DEADLINE, DESCRIPTION],
    RETRIES,
    OUTPUT,
];
pub const SCHEDULER_QUERY: &[&[Flag]] = &[
    SCHEDULER,
    GOOGLE_API,
    SQL,
    &[
        flag(
            "query-location",
            Field::TargetLocation,
            "Location of the data",
            "EU",
            "Where the query runs [default: where its tables are]",
        )
        .aliases(&["bq-location"])
        .variables(),
        DEADLINE,
        DESCRIPTION,
    ],
    RETRIES,
    OUTPUT,
];
const TARGET_DATASET: Flag = flag(
    "target-dataset",
    Field::Dataset,
    "Target dataset",
    "reports",
    "The dataset of a DDL or DML statement",
);
pub const QUERY: &[&[Flag]] = &[
    TRANSFER_WHEN,
    &[
        SQL[0],
        SQL[1],
        SQL[2].help("DATASET.TABLE, which may hold {run_date} or {run_time|\"%Y%m%d\"}"),
        SQL[3],
        SQL[4],
    ],
    &[
        TARGET_DATASET,
        flag(
            "time-partitioning-field",
            Field::PartitionColumn,
            "Partition column",
            "day",
            "Partition the destination by this column",
        ),
        flag(
            "time-partitioning-type",
            Field::PartitionColumn,
            "Partition size",
            "DAY",
            "The size of a partition",
        )
        .input(Input::Choice(&["DAY", "HOUR", "MONTH", "YEAR"])),
    ],
    TRANSFER,
    NO_RETRIES,
    OUTPUT,
];
pub const COPY: &[&[Flag]] = &[
    TRANSFER_WHEN,
    &[
        flag(
            "source-dataset",
            Field::Params,
            "Source dataset",
            "my-project:sales",
            "The dataset to copy, as PROJECT:DATASET or DATASET",
        )
        .required(),
        flag(
            "source-project",
            Field::Params,
            "Source project",
            "my-project",
            "The source's project [default: --project-id]",
        )
        .variables(),
        TARGET_DATASET.required().help("The dataset to copy into"),
        switch(
            "overwrite",
            Field::WriteMode,
            "Overwrite tables",
            "Overwrite tables that the target has already",
        )
        .usual(),
    ],
    TRANSFER,
    NO_RETRIES,
    OUTPUT,
];
pub const TASK: &[&[Flag]] = &[
    &[
        flag(
            "at",
            Field::Schedule,
            "Time",
            "2027-03-01T09:00:00Z",
            "When to run, within 30 days; needs an offset or --time-zone",
        )
        .required()
        .aliases(&["schedule-time"]),
        TIME_ZONE.help("The zone of a time that has no offset"),
        flag("queue", Field::Queue, "Queue", "default", "The Cloud Tasks queue").required().variables(),
        LOCATION.help("The queue's region"),
        flag("url", Field::Uri, "URL", "https://example.com/send", "The address to call")
            .required()
            .variables(),
        Flag { name: "method", ..METHOD },
        Flag {
            name: "header",
            example: "X-Source: cronvoy",
            ..HEADERS.help("One header, as `KEY: VALUE`; can be repeated")
        },
        Flag { name: "body-content", ..BODY },
        Flag { name: "body-file", ..BODY_FILE },
    ],
    TOKENS,
    &[PROJECT, VARS],
];
