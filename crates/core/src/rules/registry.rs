//! Every rule, in the order in which they are checked and documented.

use serde::{Deserialize, Serialize};

use super::{Context, Finding, RuleDoc, Severity, bigquery, commands, deployed, job, schedule, source, zone};
use crate::schedule::words;

type Check = fn(&Context<'_>) -> Option<Finding>;

macro_rules! rules {
    (of_jobs { $($rule:ident $group:ident::$file:ident,)* } of_others { $($other:ident $doc:path,)* }) => {
        /// A rule. Its id, as in `cronvoy.toml`, is its name in kebab case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr)]
        #[serde(rename_all = "kebab-case", try_from = "String")]
        #[strum(serialize_all = "kebab-case")]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "`Rule::doc` describes each")]
        pub enum Rule {
            $($rule,)*
            $($other,)*
        }

        pub(super) static CHECKS: &[Check] = &[$($group::$file::check),*];

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$rule,)* $(Self::$other,)*];

            /// Worked out at compile time, so that the page carries none of the rules' documentation.
            pub(super) fn highest_severity(self) -> Severity {
                match self {
                    $(Self::$rule => const { $group::$file::DOC.severity },)*
                    $(Self::$other => const { $doc.severity },)*
                }
            }

            /// What it finds, with examples.
            pub fn doc(self) -> &'static RuleDoc {
                match self {
                    $(Self::$rule => &$group::$file::DOC,)*
                    $(Self::$other => &$doc,)*
                }
            }
        }
    };
}

rules! {
    of_jobs {
        InvalidSchedule schedule::invalid_schedule,
        UnknownZone zone::unknown_zone,
        WrongFormat schedule::wrong_format,
        GoogleGrammar schedule::google_grammar,
        ForeignCron schedule::foreign_cron,
        WrappedRange schedule::wrapped_range,
        SpaceInList schedule::space_in_list,
        StrayCharacter schedule::stray_character,
        ExtraText schedule::extra_text,
        StepWithoutRange schedule::step_without_range,
        OversizeStep schedule::oversize_step,
        ImplementationsDiffer schedule::implementations_differ,
        UndocumentedForm schedule::undocumented_form,
        NoListedRuns schedule::no_listed_runs,
        FilledGap schedule::filled_gap,
        NeverRuns schedule::never_runs,
        MissingDate schedule::missing_date,
        EveryMinute schedule::every_minute,
        DateOrWeekday schedule::date_or_weekday,
        DayStepWithWeekday schedule::day_step_with_weekday,
        UnevenStep schedule::uneven_step,
        TooFrequent schedule::too_frequent,
        LongInterval schedule::long_interval,
        QuarterMonths schedule::quarter_months,
        MisleadingZone zone::misleading_zone,
        ZoneInSchedule zone::zone_in_schedule,
        IgnoredZone zone::ignored_zone,
        UtcOnly zone::utc_only,
        DefaultZone zone::default_zone,
        SkippedByDst zone::skipped_by_dst,
        RepeatedByDst zone::repeated_by_dst,
        ShiftedByDst zone::shifted_by_dst,
        MissingSchedule job::missing_schedule,
        JobName job::job_name,
        Description job::description,
        UnknownRegion job::unknown_region,
        AttemptDeadline job::attempt_deadline,
        HandlerOutlivesDeadline job::handler_outlives_deadline,
        RetryLimits job::retry_limits,
        RetriesReachNextRun job::retries_reach_next_run,
        RetryCountAndDuration job::retry_count_and_duration,
        TargetUri job::target_uri,
        HttpMethod job::http_method,
        JsonContentType job::json_content_type,
        AuthToken job::auth_token,
        OidcAudience job::oidc_audience,
        ApiRequest job::api_request,
        LiteralCredential job::literal_credential,
        ReservedHeader job::reserved_header,
        JobSize job::job_size,
        PubsubMessage job::pubsub_message,
        FrozenRunTime job::frozen_run_time,
        RunPeriod bigquery::run_period,
        TableTemplate bigquery::table_template,
        UnrenderedTemplate bigquery::unrendered_template,
        WriteMode bigquery::write_mode,
        ScriptDestination bigquery::script_destination,
        DestinationProject bigquery::destination_project,
        OnTheHour bigquery::on_the_hour,
    }
    of_others {
        RunDateMoves commands::RUN_DATE_MOVES,
        Unwritable commands::UNWRITABLE,
        InexactCommand commands::INEXACT_COMMAND,
        UnquotedSchedule source::UNQUOTED_SCHEDULE,
        BrokenCommand source::BROKEN_COMMAND,
        MisspeltFlag source::MISSPELT_FLAG,
        WrongFlag source::WRONG_FLAG,
        DroppedFlag source::DROPPED_FLAG,
        BadValue source::BAD_VALUE,
        UnescapedPercent source::UNESCAPED_PERCENT,
        StartDate source::START_DATE,
        DuplicateName source::DUPLICATE_NAME,
        OverlappingRuns source::OVERLAPPING_RUNS,
        MissingToken source::MISSING_TOKEN,
        IgnoredCrontab source::IGNORED_CRONTAB,
        IgnoredKey source::IGNORED_KEY,
        ContradictsComment source::CONTRADICTS_COMMENT,
        JobsFile source::JOBS_FILE,
        FailingJob deployed::FAILING_JOB,
        OverdueJob deployed::OVERDUE_JOB,
        StoppedJob deployed::STOPPED_JOB,
        UnparsedFile source::UNPARSED_FILE,
        PastLimit source::PAST_LIMIT,
        BadIgnore source::BAD_IGNORE,
        PolicyTimeZone source::POLICY_TIME_ZONE,
        PolicyInterval source::POLICY_INTERVAL,
    }
}

/// An id that no rule has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no rule `{id}`; {}", nearest.map_or("`cronvoy rule` lists them".into(), |id| format!("did you mean `{id}`?")))]
pub struct UnknownRule {
    id: String,
    nearest: Option<&'static str>,
}

impl Rule {
    /// Such as `wrapped-range`.
    pub fn id(self) -> &'static str {
        self.into()
    }

    /// Whether it is only about how a schedule or zone is written, so that respelling that settles the matter.
    pub fn is_about_spelling(self) -> bool {
        use Rule::*;
        [
            WrongFormat,
            GoogleGrammar,
            ForeignCron,
            WrappedRange,
            SpaceInList,
            StrayCharacter,
            ExtraText,
            OversizeStep,
            UndocumentedForm,
            ZoneInSchedule,
            UtcOnly,
        ]
        .contains(&self)
    }
}

impl TryFrom<String> for Rule {
    type Error = UnknownRule;

    fn try_from(id: String) -> Result<Self, UnknownRule> {
        let rules = Self::ALL.iter().copied();
        rules
            .clone()
            .find(|rule| rule.id() == id)
            .ok_or_else(|| UnknownRule { nearest: words::nearest(&id, rules.map(Self::id)), id })
    }
}
