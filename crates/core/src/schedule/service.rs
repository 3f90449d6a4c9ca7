//! The schedulers that cronvoy knows, and the facts in which they differ.

use serde::{Deserialize, Serialize};

use super::convert::To;
use super::parse::DepartureKind::{self, *};
use super::parse::Stance::{self, *};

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
    formats: &'static [To],
    zoning: Zoning,
    /// The shortest gap between runs, in minutes.
    pub minimum_gap: u32,
    /// A time that the clocks skip runs when they have jumped.
    pub moves_skipped: bool,
    /// `5/15` is read as `5`.
    pub ignores_step_after_value: bool,
    /// A day field that starts with `*` has to match together with the other, not instead of it.
    pub joins_starred_days: bool,
    /// Where it departs from [`DepartureKind::usual_stance`]. Only the kind counts, not what it holds.
    pub stances: &'static [(Stance, &'static [DepartureKind])],
}

#[derive(PartialEq)]
enum Zoning {
    /// Without a zone of its own, a job runs in the host's or in a configured one.
    Host,
    UtcByDefault,
    UtcOnly,
}

const ANY_CRON: Dialect = Dialect {
    id: "",
    title: "",
    formats: &[To::Cron],
    zoning: Zoning::Host,
    minimum_gap: 1,
    moves_skipped: false,
    ignores_step_after_value: false,
    joins_starred_days: false,
    stances: &[],
};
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
                    (Unknown, &[OddRange, Daily]),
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
                id: "composer", title: "Cloud Composer",
                stances: &[(Accepted, &[
                    QuestionMark, NthWeekday, WrappedRange { stepped: false }, RangeToSunday, StepFromValue, OVERSIZE,
                ])],
                ..ANY_CRON
            },
            Self::Crontab => &Dialect {
                id: "crontab", title: "crontab", joins_starred_days: true,
                stances: &[(Accepted, &[ZonePrefix, OVERSIZE]), (Unknown, &[LongName, StepFromValue])],
                ..ANY_CRON
            },
            Self::Kubernetes => &Dialect {
                id: "kubernetes", title: "Kubernetes",
                stances: &[
                    (Accepted, &[QuestionMark, StepFromValue, OVERSIZE]),
                    (Excluded, &[Seven, RangeToSunday]),
                    (Refused, &[ZonePrefix]),
                ],
                ..ANY_CRON
            },
            Self::GithubActions => &Dialect {
                id: "github-actions", title: "GitHub Actions", zoning: Zoning::UtcByDefault, minimum_gap: 5,
                moves_skipped: true,
                stances: &[(Accepted, &[StepFromValue, OVERSIZE]), (Unknown, &[Seven])],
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
        self.dialect().zoning != Zoning::Host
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
