//! The schedulers that cronvoy knows, and the facts in which they differ.

use serde::{Deserialize, Serialize};

use super::convert::To;
use super::parse::DepartureKind::{self, *};
use super::parse::Stance::{self, *};
use super::{ClockPolicy, Repeated, Skipped};

/// A scheduler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Service {
    /// Cloud Scheduler.
    #[default]
    Scheduler,
    /// BigQuery's scheduled queries and other transfers.
    #[serde(rename = "bigquery")]
    BigQuery,
    /// App Engine's `cron.yaml`.
    AppEngine,
    /// Cloud Composer, which is Airflow.
    Composer,
    /// Vixie cron and its heirs.
    Crontab,
    /// A Kubernetes CronJob.
    Kubernetes,
    /// A GitHub Actions workflow's `on.schedule`.
    GithubActions,
}

/// All that sets one service's schedules apart.
pub(crate) struct Dialect {
    id: &'static str,
    title: &'static str,
    pub formats: &'static [To],
    zoning: Zoning,
    /// The shortest gap between runs, in minutes.
    pub minimum_gap: u32,
    /// What happens at a clock change, and whether that spares some schedules.
    pub clocks: (ClockPolicy, Spared),
    /// A repeated time that runs twice has been seen to.
    pub is_known_to_repeat: bool,
    /// What it gets wrong where the clocks change by less than an hour.
    pub half_hour_fault: Option<&'static str>,
    /// `5/15` is read as `5`.
    pub ignores_step_after_value: bool,
    /// A sixth field is the seconds, and a seventh the year.
    pub has_seconds_last: bool,
    pub wildcard: Wildcard,
    /// Where it departs from the usual stance. Only the kind counts, not what it holds.
    pub stances: &'static [(Stance, &'static [DepartureKind])],
    /// The forms on which its releases or implementations differ, and how.
    pub disputes: &'static [(DepartureKind, &'static str)],
}

/// The schedules that simply follow the wall clock.
#[derive(Clone, Copy)]
pub(crate) enum Spared {
    None,
    /// Those whose minute or hour starts with `*`.
    Starred,
    /// Those that run in every hour.
    EveryHour,
}

/// What leaves a day field unrestricted, so that a day has to match both fields instead of either.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wildcard {
    /// `*` alone does; of anything else that has a star nothing is known.
    Undocumented,
    /// Any field that starts with `*`.
    FirstCharacter,
    /// `*` anywhere in a list.
    Item,
    /// `*` or `*/1` anywhere in a list.
    ItemOrStepOfOne,
}

#[derive(PartialEq)]
enum Zoning {
    /// Every job runs in the host's zone.
    Host,
    /// Without a zone of its own, a job runs in a configured one.
    Configured,
    UtcByDefault,
    UtcOnly,
}

const ANY_CRON: Dialect = Dialect {
    id: "",
    title: "",
    formats: &[To::Cron],
    zoning: Zoning::Configured,
    minimum_gap: 1,
    clocks: (ClockPolicy { skipped: Skipped::Dropped, repeated: Repeated::Both }, Spared::None),
    is_known_to_repeat: false,
    half_hour_fault: None,
    ignores_step_after_value: false,
    has_seconds_last: false,
    wildcard: Wildcard::Undocumented,
    stances: &[],
    disputes: &[],
};
const TO_SUNDAY: DepartureKind = RangeToSunday { named: false };
const WRAPPED: DepartureKind = WrappedRange { stepped: false };
const EDITOR_OBJECTS: &str = "GitHub's workflow editor refuses it, and whether its server does is not known";
const OVERSIZE: DepartureKind = OversizeStep { one_turn: false };

impl Service {
    /// Every service.
    pub const ALL: [Self; 7] = [
        Self::Scheduler,
        Self::BigQuery,
        Self::AppEngine,
        Self::Composer,
        Self::Crontab,
        Self::Kubernetes,
        Self::GithubActions,
    ];
    /// Those that Google itself runs, and that take its English-like format.
    pub const GOOGLE: [Self; 3] = [Self::Scheduler, Self::BigQuery, Self::AppEngine];

    #[rustfmt::skip]
    pub(crate) const fn dialect(self) -> &'static Dialect {
        match self {
            Self::Scheduler => &Dialect {
                id: "scheduler", title: "Cloud Scheduler", formats: &[To::Cron, To::Groc], zoning: Zoning::UtcByDefault,
                ignores_step_after_value: true,
                stances: &[
                    (Accepted, &[EveryMinute, OnDays]),
                    (Unknown, &[SameEnds, RangeToSeven, NoSuchDate, Daily]),
                    (Refused, &[ExtraFields, SpaceInList, SingularUnit]),
                ],
                ..ANY_CRON
            },
            Self::BigQuery => &Dialect {
                id: "bigquery", title: "BigQuery", formats: &[To::Groc], zoning: Zoning::UtcOnly, minimum_gap: 5,
                stances: &[(Accepted, &[EveryHour, EveryMinute, OnDays]), (Unknown, &[Daily])],
                ..ANY_CRON
            },
            Self::AppEngine => &Dialect {
                id: "app-engine", title: "App Engine", formats: &[To::Groc], zoning: Zoning::UtcByDefault,
                stances: &[(Accepted, &[LargeOrdinal]), (Refused, &[SingularUnit])],
                ..ANY_CRON
            },
            Self::Composer => &Dialect {
                id: "composer", title: "Cloud Composer", has_seconds_last: true, wildcard: Wildcard::Item,
                clocks: (ClockPolicy { skipped: Skipped::AsMuchLater, repeated: Repeated::Second }, Spared::EveryHour),
                half_hour_fault: Some("Airflow 2 and 3 run it at different times around such a change; cronvoy lists Airflow 3's"),
                stances: &[
                    (Accepted, &[QuestionMark, NthWeekday, Last, TO_SUNDAY, StepFromValue, OVERSIZE, MacroCapitals]),
                    (Refused, &[OddQuestionMark, QuartzDay, NthInPlainList, EmptyItem, LongName, SpaceInList]),
                ],
                disputes: &[
                    (SameEnds, "Airflow with croniter 2 reads it as that one value, as cronvoy does, and from croniter 6 on as the whole field"),
                    (WRAPPED, "Airflow with croniter 2 refuses most such ranges; from croniter 6 on they wrap, with steps that vary by release"),
                    (StepFromTop, "Airflow with croniter 6 steps through the whole field; croniter 2 and 8 take the one value, as cronvoy does"),
                    (StepToSeven, "croniter 2 and later releases differ on whether its steps reach Sunday as 7"),
                    (NearestWeekday, "Airflow with croniter 2 or 6 refuses it; croniter 8 runs it on the nearest weekday"),
                    (NthBesideDate, "beside restricted dates, croniter's releases pick different days; cronvoy lists those that match both fields"),
                    (DayStepBesideAll, "Airflow with croniter 2 or 6 runs it on those days alone; croniter 8 runs it every day, as cronvoy lists it"),
                    (DatesAroundFebruary, "Airflow with croniter 2 or 6 loses the run at the start of March; croniter 8 makes it"),
                    (NoSuchDate, "Airflow with croniter 2 or 6 fails on a date that the months lack; croniter 8 runs it on the weekdays"),
                    (YearField, "Airflow with croniter 2 refuses a seventh field; from croniter 6 on it is the year"),
                ],
                ..ANY_CRON
            },
            Self::Crontab => &Dialect {
                id: "crontab", title: "crontab", is_known_to_repeat: true, zoning: Zoning::Host, wildcard: Wildcard::FirstCharacter,
                clocks: (ClockPolicy { skipped: Skipped::AtTheChange, repeated: Repeated::First }, Spared::Starred),
                stances: &[
                    (Accepted, &[ZonePrefix, OVERSIZE]),
                    (Refused, &[LongName, StepFromValue, MacroCapitals]),
                ],
                disputes: &[(TO_SUNDAY, "cronie runs it up to Sunday, as cronvoy does; to Debian's and Ubuntu's cron it matches no day")],
                ..ANY_CRON
            },
            Self::Kubernetes => &Dialect {
                id: "kubernetes", title: "Kubernetes", is_known_to_repeat: true, wildcard: Wildcard::ItemOrStepOfOne,
                half_hour_fault: Some("Kubernetes' cron library loses or moves runs on the day of such a change; cronvoy lists the wall clock's"),
                stances: &[
                    (Accepted, &[QuestionMark, OddQuestionMark, EmptyItem, StepFromValue, OVERSIZE]),
                    (Refused, &[Seven, RangeToSeven, TO_SUNDAY, WRAPPED, ZonePrefix, MacroCapitals]),
                ],
                ..ANY_CRON
            },
            Self::GithubActions => &Dialect {
                id: "github-actions", title: "GitHub Actions", zoning: Zoning::UtcByDefault, minimum_gap: 5,
                clocks: (ClockPolicy { skipped: Skipped::AtTheChange, repeated: Repeated::Both }, Spared::None),
                stances: &[(Accepted, &[StepFromValue]), (Refused, &[Seven])],
                disputes: &[
                    (RangeToSeven, EDITOR_OBJECTS), (TO_SUNDAY, EDITOR_OBJECTS), (OVERSIZE, EDITOR_OBJECTS),
                    (StepOfSeven, EDITOR_OBJECTS), (Padding, EDITOR_OBJECTS),
                ],
                ..ANY_CRON
            },
        }
    }

    /// The spelling in `--for`, JSON and page links.
    pub fn id(self) -> &'static str {
        self.dialect().id
    }

    /// The service of an id, in any letter case.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|service| service.id().eq_ignore_ascii_case(id))
    }

    /// Whether it takes schedules in a format.
    pub fn takes(self, format: To) -> bool {
        self.dialect().formats.contains(&format)
    }

    /// Whether a job with no zone of its own runs in UTC. Elsewhere a host or a setting decides.
    pub fn defaults_to_utc(self) -> bool {
        matches!(self.dialect().zoning, Zoning::UtcByDefault | Zoning::UtcOnly)
    }

    /// Whether each job can be given a zone of its own.
    pub(crate) fn takes_a_zone(self) -> bool {
        matches!(self.dialect().zoning, Zoning::UtcByDefault | Zoning::Configured)
    }

    /// Whether it has no zone setting at all.
    pub fn is_utc_only(self) -> bool {
        self.dialect().zoning == Zoning::UtcOnly
    }

    pub(crate) fn is_google(self) -> bool {
        Self::GOOGLE.contains(&self)
    }
}

impl std::fmt::Display for Service {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.dialect().title)
    }
}
