//! Month ends, business days and counts from a date, against the `rrule` crate.

mod support;

use cronvoy_core::schedule::sentence::describe;
use proptest::prelude::*;
use support::wishes::wish;
use support::{config, read, recurrence, runs, time};

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn the_runs_of_28_years_are_those_of_the_rule(wish in wish()) {
        let (from, until) = (time("2027-01-01T00:00:00Z"), time("2055-01-01T00:00:00Z"));
        let expected: Vec<i64> = recurrence::times(&wish.rules, until.naive_utc(), u16::MAX).iter().map(|run| run.and_utc().timestamp()).collect();
        prop_assert!(runs(&wish.text, "UTC", from.timestamp() - 1, until.timestamp()) == expected);
    }

    #[test]
    fn the_sentence_reads_back(wish in wish()) {
        let schedule = read(&wish.text).schedule;
        prop_assume!(!schedule.never_runs());
        prop_assert!(read(&describe(&schedule)).schedule == schedule, "{}", describe(&schedule));
    }
}
