use crate::rules::prelude::*;
use crate::schedule::{MINUTES_A_DAY, Schedule};

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Note,
    summary: "BigQuery documents no interval longer than 24 hours",
    details: "Cloud Scheduler takes `every 336 hours`. BigQuery states no longest interval, and shows none above \
        a day.",
    bad: "cronvoy explain 'every 168 hours' --for bigquery",
    good: "cronvoy explain 'every monday 06:03' --for bigquery",
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    (context.service == Service::BigQuery && applies(&context.parsed()?.schedule)).then(|| {
        Rule::LongInterval.finding(
            Field::Schedule,
            "whether BigQuery takes an interval longer than 24 hours is not documented",
        )
    })
}

pub(crate) fn applies(schedule: &Schedule) -> bool {
    matches!(schedule, Schedule::Interval(interval) if interval.minutes > MINUTES_A_DAY)
}
