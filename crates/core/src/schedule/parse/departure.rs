//! The ways in which a schedule can depart from the plain forms, and what each service makes of them.

use std::mem::discriminant;

use crate::schedule::{Service, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Departure {
    pub kind: DepartureKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepartureKind {
    /// A quote around the schedule, a no-break space, a typographic dash or a byte-order mark.
    StrayCharacter,
    /// `CRON_TZ=Asia/Tokyo 0 9 * * *`
    ZonePrefix,
    /// `0 9 * * * Asia/Tokyo`
    ZoneSuffix,
    /// `@daily`, with the services that know it.
    Macro(&'static [Service]),
    /// Quartz or EventBridge.
    ExtraFields,
    QuestionMark,
    /// `MON#2`
    NthWeekday,
    /// `MONDAY`
    LongName,
    /// 7 for Sunday.
    Seven,
    /// `4, 34`
    SpaceInList,
    /// `22-2`
    WrappedRange {
        stepped: bool,
    },
    /// `SAT-SUN`
    RangeToSunday,
    /// `5-5`, `1-7`
    OddRange,
    /// `5/15`
    StepFromValue,
    /// `*/90`; `*/60` is exactly one turn of the minutes.
    OversizeStep {
        one_turn: bool,
    },
    /// `*/2` in one day field while the other is restricted.
    DayStep,
    Capitals,
    /// `every hour`
    EveryHour,
    /// `every minute`
    EveryMinute,
    /// `every 1 minute`
    SingularUnit,
    /// `every 60 minutes on mon,wed`
    OnDays,
    /// `from 22:00 to 03:00`
    AcrossMidnight,
    /// `15th day of month`
    LargeOrdinal,
    /// `daily 00:00`
    Daily,
    /// Words outside Google's grammar, with what the grammar expects there.
    PlainEnglish {
        expected: &'static str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    Accepted,
    /// Neither documented nor recorded.
    Unknown,
    /// The service's docs or grammar rule it out.
    Excluded,
    /// A refusal is on record.
    Refused,
}

impl DepartureKind {
    pub fn stance(self, service: Service) -> Stance {
        let is_listed = |kinds: &[Self]| kinds.iter().any(|kind| discriminant(kind) == discriminant(&self));
        let own = service.dialect().stances.iter().find(|(_, kinds)| is_listed(kinds));
        own.map_or_else(|| self.usual_stance(service), |(stance, _)| *stance)
    }

    pub(crate) fn usual_stance(self, service: Service) -> Stance {
        use DepartureKind::*;
        match self {
            Macro(known_to) if known_to.contains(&service) => Stance::Accepted,
            Seven | DayStep | OddRange => Stance::Accepted,
            RangeToSunday | Capitals | EveryHour | EveryMinute | OnDays | AcrossMidnight | LargeOrdinal => {
                Stance::Unknown
            }
            _ => Stance::Excluded,
        }
    }

    /// Whether the author may have meant something other than what cronvoy reads.
    pub fn is_ambiguous(self, service: Service) -> bool {
        match self {
            Self::StepFromValue => service.is_google(),
            Self::WrappedRange { stepped } => stepped,
            Self::OversizeStep { one_turn } => !one_turn,
            Self::DayStep => service.is_google() || service == Service::GithubActions,
            _ => false,
        }
    }
}
