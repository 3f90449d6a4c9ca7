//! Plain English takes the half of the day from the text, or asks.

mod support;

use cronvoy_core::schedule::Service;
use cronvoy_core::schedule::parse::parse;
use proptest::prelude::*;
use support::*;

fn runs(text: &str) -> cronvoy_core::schedule::Schedule {
    parse(text, Service::Scheduler).unwrap_or_else(|error| panic!("{text}: {error}")).schedule
}

#[test]
fn what_settles_a_time_is_never_overridden() {
    let table = [
        ("nightly at 06:00", "0 6 * * *"),
        ("nightly at 6am", "0 6 * * *"),
        ("nightly at 08", "0 8 * * *"),
        ("every night at 0:30", "30 0 * * *"),
        ("nightly at noon", "0 12 * * *"),
        ("every evening at 07:00", "0 7 * * *"),
        ("every morning at 3pm", "0 15 * * *"),
        ("at 18:00 in the evening", "0 18 * * *"),
        ("at 06:30 pm", "30 18 * * *"),
        ("every evening at 7", "0 19 * * *"),
        ("every evening at 6:30 and 9:30", "30 18,21 * * *"),
        ("nightly at 11 and 2", "0 2,23 * * *"),
        ("every night at 12", "0 0 * * *"),
        ("at 7 in the evening", "0 19 * * *"),
        ("at 6:30", "30 6 * * *"),
        ("at 9 and 17", "0 9,17 * * *"),
        ("at 9, 10 and noon", "0 9,10,12 * * *"),
        ("every hour between 22:00 and 10:00", "0 0-10,22,23 * * *"),
        ("every day 1:30", "30 1 * * *"),
        ("every 30 minutes from 9:00 to 5:30", "every 30 minutes from 09:00 to 05:30"),
    ];
    for (text, meaning) in table {
        assert_eq!(runs(text), runs(meaning), "{text}");
    }
}

#[test]
fn a_doubtful_time_is_refused_with_both_readings() {
    let table = [
        ("every 30 minutes from 9am to 5:30", "from 9am to 5:30am`", "from 9am to 5:30pm`"),
        ("every hour between 1:00 and 5:00pm", "1am and 5:00pm", "1pm and 5:00pm"),
        ("at 1:30 and 4:30pm", "`at 1:30am and 4:30pm`", "`at 1:30pm and 4:30pm`"),
        ("at 10 and 2 on weekdays", "10am and 2am on", "10am and 2pm on"),
        ("at 9, 12 and 3", "9am, 12pm and 3am", "9am, 12pm and 3pm"),
        ("at 9, 1 and 3", "9am, 1am and 3am", "9am, 1pm and 3pm"),
        ("mondays at 9 and fridays at 5", "fridays at 5am", "fridays at 5pm"),
        ("at 10 and at 2", "at 2am", "at 2pm"),
        ("at noon and 5", "noon and 5am", "noon and 5pm"),
        ("at 11:00 and 10:30", "10:30am", "10:30pm"),
        ("mondays at 9am and fridays at 5", "fridays at 5am", "fridays at 5pm"),
        ("every hour from 9 to 12 and from 1 to 5", "from 1am to 5am", "from 1pm to 5pm"),
        ("every hour from 10 to 02:00", "10am to 02:00", "10pm to 02:00"),
        ("nightly at 6", "6am", "6pm"),
        ("every morning at 12", "12am", "12pm"),
    ];
    for (text, early, late) in table {
        let help = parse(text, Service::Scheduler).expect_err(text).help.unwrap();
        assert!(help.contains(early) && help.contains(late), "{text}: {help}");
        let readings: Vec<_> = help.split('`').skip(1).step_by(2).map(runs).collect();
        assert_ne!(readings[0], readings[1], "{text}");
    }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn a_settled_time_means_the_same_in_any_part_of_the_day(
        hour in 0..24u32,
        minute in 0..60u32,
        with_meridiem: bool,
        part in "nightly|every (night|morning|afternoon|evening)",
    ) {
        prop_assume!(with_meridiem || !(10..=12).contains(&hour));
        let time = if with_meridiem {
            format!("{}:{minute:02}{}", (hour + 11) % 12 + 1, if hour < 12 { "am" } else { "pm" })
        } else {
            format!("{hour:02}:{minute:02}")
        };
        prop_assert_eq!(runs(&format!("{part} at {time}")), runs(&format!("{minute} {hour} * * *")));
    }
}
