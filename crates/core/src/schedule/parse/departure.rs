//! The ways in which a schedule can depart from the plain forms, and what each service makes of them.

use std::mem::discriminant;

use crate::schedule::service::Wildcard;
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
    /// A key, a comment or a command beside the schedule.
    ExtraText,
    /// `CRON_TZ=Asia/Tokyo 0 9 * * *`
    ZonePrefix,
    /// `0 9 * * * Asia/Tokyo`
    ZoneSuffix,
    /// `@daily`, with the services that know it.
    Macro(&'static [Service]),
    /// `@DAILY`
    MacroCapitals,
    /// A tab between fields, or a space around them.
    Padding,
    /// Quartz or EventBridge.
    ExtraFields,
    /// Airflow's seventh field.
    YearField,
    /// `?` as a whole day field.
    QuestionMark,
    /// `?` anywhere else.
    OddQuestionMark,
    /// `MON#2`
    NthWeekday,
    /// `L` or `21-L` as a date, `L5` as a weekday.
    Last,
    /// `LW`, `L-3`, `5L`, and `W` in a list.
    QuartzDay,
    /// `15W`
    NearestWeekday,
    /// `MON#2,FRI`
    NthInPlainList,
    /// `MON#2` while the dates are restricted.
    NthBesideDate,
    /// `1,,2`
    EmptyItem,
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
    /// `SAT-SUN`, `6-0`
    RangeToSunday {
        named: bool,
    },
    /// `5-5`
    SameEnds,
    /// `1-7`
    RangeToSeven,
    /// `5/15`
    StepFromValue,
    /// `59/15`
    StepFromTop,
    /// `1/2` as a weekday, whose steps reach 7.
    StepToSeven,
    /// `*/7` as a weekday.
    StepOfSeven,
    /// `*/90`; `*/60` is exactly one turn of the minutes.
    OversizeStep {
        one_turn: bool,
    },
    /// `*/2` in one day field while the other is restricted.
    DayStep,
    /// The same, where the other names every day, as `0-6` does.
    DayStepBesideAll,
    /// `1,31`: from February, the next date lies past an early one of March.
    DatesAroundFebruary,
    /// `30` in February, beside a weekday that still has runs.
    NoSuchDate,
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
    /// Its releases or implementations differ.
    Disputed,
    /// The service's docs or grammar rule it out.
    Excluded,
    /// A refusal is on record.
    Refused,
}

impl DepartureKind {
    pub fn stance(self, service: Service) -> Stance {
        let own =
            service.dialect().stances.iter().find(|(_, kinds)| kinds.iter().any(|kind| self.is_like(*kind)));
        match own {
            _ if self.dispute(service).is_some() => Stance::Disputed,
            Some((stance, _)) => *stance,
            None => self.usual_stance(service),
        }
    }

    /// How the service's releases or implementations differ on it.
    pub(crate) fn dispute(self, service: Service) -> Option<&'static str> {
        service.dialect().disputes.iter().find(|(kind, _)| self.is_like(*kind)).map(|(_, how)| *how)
    }

    fn is_like(self, other: Self) -> bool {
        discriminant(&self) == discriminant(&other)
    }

    fn usual_stance(self, service: Service) -> Stance {
        use DepartureKind::*;
        match self {
            Macro(known_to) if known_to.contains(&service) => Stance::Accepted,
            Seven | DayStep | SameEnds | RangeToSeven | Padding => Stance::Accepted,
            // These come with a wider kind, or are plain cron; only single services stumble on them.
            StepFromTop | StepToSeven | StepOfSeven | NthInPlainList | NthBesideDate | DayStepBesideAll
            | DatesAroundFebruary | NoSuchDate => Stance::Accepted,
            RangeToSunday { named: true }
            | Capitals
            | EveryHour
            | EveryMinute
            | OnDays
            | AcrossMidnight
            | LargeOrdinal => Stance::Unknown,
            _ => Stance::Excluded,
        }
    }

    /// Whether the author may have meant something other than what cronvoy reads.
    pub fn is_ambiguous(self, service: Service) -> bool {
        match self {
            Self::StepFromValue => service.is_google(),
            Self::WrappedRange { stepped } => stepped,
            Self::OversizeStep { one_turn } => !one_turn,
            Self::DayStep => service.dialect().wildcard == Wildcard::Undocumented,
            _ => false,
        }
    }
}
