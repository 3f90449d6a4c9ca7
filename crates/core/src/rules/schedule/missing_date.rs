use crate::rules::prelude::*;
use crate::schedule::{bits, dates_in};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Warning,
    summary: "Some months do not have the date",
    details: "A month without the date is passed over; the run is never moved to its last day. A job on the 31st \
        runs seven times a year. 29 February, which is a way to park a job, is only a note.",
    bad: "cronvoy explain '0 9 31 * *'",
    good: "cronvoy explain '0 9 1 * *'",
};

/// More dates than this are a range or a step, whose ends nobody counts on.
const FEW_DATES: u32 = 3;

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let parsed = context.parsed().filter(|parsed| !parsed.schedule.never_runs())?;
    let written = parsed
        .dates
        .as_ref()
        .filter(|written| written.dates >> 28 != 0 && written.dates.count_ones() <= FEW_DATES)?;
    let months_without = |wanted: &dyn Fn(u32) -> bool| {
        let in_common_year = |month: u32| dates_in(month as usize) & if month == 1 { !(1 << 28) } else { !0 };
        bits::members(written.months)
            .filter(|month| wanted(in_common_year(*month)))
            .fold(0, |mask, month| mask | 1 << month)
    };
    let lacking_some: u16 = months_without(&|dates| written.dates & !dates != 0);
    let lacking_all = months_without(&|dates| written.dates & dates == 0);
    let (months, date) = match (lacking_all, lacking_some) {
        (0, 0) => return None,
        (0, months) => (months, written.dates.ilog2() + 1),
        (months, _) => (months, written.dates.trailing_zeros() + 1),
    };
    let message = match (date, months.count_ones()) {
        (29, _) => "February has a 29th only in leap years, and is passed over in the others".into(),
        (_, 1) => {
            format!("{} has no {}, so that run does not happen", words::months(months), words::ordinal(date))
        }
        _ => {
            format!("{} have no {}, so those runs do not happen", words::months(months), words::ordinal(date))
        }
    };
    let finding = Rule::MissingDate.finding(Field::Schedule, message).at(written.span.clone());
    let is_parked = written.months == 0b10 && date == 29;
    Some(if lacking_all == 0 || is_parked {
        finding.severity(Severity::Note)
    } else {
        finding.help("for the end of every month, write `last day of the month` and the time")
    })
}
