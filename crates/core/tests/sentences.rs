//! Sentences and plain English, which are each other's inverse.

mod support;

use cronvoy_core::schedule::parse::{CronField, Format, parse};
use cronvoy_core::schedule::sentence::{describe, describe_with_marks};
use cronvoy_core::schedule::{Schedule, Service};
use proptest::prelude::*;
use support::*;

fn table(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.trim()
        .lines()
        .map(|line| line.split_once(" => ").map(|(left, right)| (left.trim(), right.trim())).unwrap())
}

#[test]
fn sentences() {
    let rows = "
        * * * * *                => Every minute
        */5 * * * *              => Every 5 minutes, starting on the hour
        every 5 minutes          => Every 5 minutes, counted from when the job is created
        2-59/5 * * * *           => Every 5 minutes, starting at :02
        */45 * * * *             => At :00 and :45 of every hour
        */7 * * * *              => Every 7 minutes from :00 to :56 of every hour
        @hourly                  => Every hour, on the hour
        15 */3 * * *             => Every 3 hours, starting at 00:15
        0 0,6,12,18,23 * * *     => At 00:00, 06:00, 12:00, 18:00 and 23:00 every day
        0 */7 * * *              => At 00:00, 07:00, 14:00 and 21:00 every day
        */15 9-17 * * 1-5        => Every 15 minutes from 09:00 to 17:45, Monday through Friday
        0,15,30,45 0,1,2,3,4,5 * * 1,2,3,4,5 => Every 15 minutes from 00:00 to 05:45, Monday through Friday
        */15 22-23,0-2 * * *     => Every 15 minutes from 22:00 to 02:45, every day
        */15 22-23,0-2 * * 5     => Every 15 minutes from 00:00 to 02:45 and from 22:00 to 23:45 on Fridays
        * */3 * * *              => Every minute during hours 00, 03, 06, 09, 12, 15, 18 and 21, every day
        0 0 1-7 * 1              => At 00:00 on the 1st through 7th of every month, and also on every Monday
        0 0 1 3,6 1              => At 00:00 on the 1st of March and June, and also on every Monday in those months
        0 0 1-31 * 1             => At 00:00 every day
        0 9 31 * *               => At 09:00 on the 31st of every month that has one
        0 9 */2 * *              => At 09:00 on odd-numbered days of every month
        0 9 * * 0,1              => At 09:00 on Sundays and Mondays
        0 9 * * 0,2,3,5,6        => At 09:00 on Tuesdays, Wednesdays, Fridays, Saturdays and Sundays
        0 9 * 11,12,1,2 5-7      => At 09:00, Friday through Sunday from November through February
        0 9 1 4-10 *             => At 09:00 on the 1st of every month from April through October
        0 9 * * MON#2            => At 09:00 on the second Monday of every month
        1st,3rd mon,wed 9:00     => At 09:00 on the first and third Monday and Wednesday of every month
        every day of quarter 9:00 => At 09:00 every day in January, April, July and October
        every 90 minutes synchronized => Every 90 minutes, counted from midnight each day
        every 2 hours from 22:00 to 03:00 => Every 2 hours from 22:00 until 03:00, restarting each day
        every 48 hours from 09:00 to 10:00 => Once a day at 09:00 (a window until 10:00, in steps of 48 hours)
        every 60 minutes on mon,wed => Every hour, counted from when the job is created, only on Mondays and Wednesdays
        every 336 hours          => Every 14 days, counted from when the job is created
        friday the 13th at noon  => At 12:00 on the 13th when it is a Friday
        mondays at 9am and fridays at 5pm => At 09:00 on Mondays; at 17:00 on Fridays
    ";
    for (text, sentence) in table(rows) {
        assert_eq!(describe(&read(text).schedule), sentence, "{text}");
        assert_eq!(read(sentence).schedule, read(text).schedule, "{sentence}");
    }
}

#[test]
fn marks_tie_words_to_fields() {
    let (sentence, marks) = describe_with_marks(&read("30 9 1 3 1").schedule);
    let words = |field| {
        marks
            .iter()
            .filter(|mark| mark.field == field)
            .map(|mark| &sentence[mark.span.clone()])
            .collect::<Vec<_>>()
            .join("|")
    };
    assert_eq!(CronField::ALL.map(words), ["30", "09", "the 1st", "March|those months", "Monday"]);
}

#[test]
fn plain_english() {
    let rows = "
        every weekday at 9am                    => 0 9 * * 1-5
        Mondays and Thursdays at 6:30 PM        => 30 18 * * 1,4
        first monday of the month at 10:30      => 1st monday of month 10:30
        the 2nd and 4th tues of each month, 8 a.m. => 2nd,4th tue 08:00
        every 15 minutes between 9am and 5pm on weekdays => 9:00, 9:15 and every 15 minutes from 09:30 to 17:00, Monday through Friday
        every hour between 9am and 5pm          => 0 9-17 * * *
        every 30 mins mon-fri 9am-10am          => at 9:00, 9:30 and 10:00 on weekdays
        every half hour from 9am to 9:30am      => 0,30 9 * * *
        on the 1st and 15th at noon             => 0 12 1,15 * *
        1, 15 of the month at 12am              => 0 0 1,15 * *
        each morning at 8                       => 0 8 * * *
        monday evenings at 6:30 and 8           => at 18:30 and 20:00 on mondays
        every night at 11 and 2am               => 0 2,23 * * *
        every night at 12                       => @daily
        nightly                                 => @daily
        weekdays at 8.30am                      => 30 8 * * 1-5
        hourly on the half hour                 => 30 * * * *
        every quarter hour                      => every 15 minutes
        hourly                                  => @hourly
        hourly at :15 on weekends               => 15 * * * 0,6
        at 5 minutes past every hour            => 5 * * * *
        every 2 hours at half past the hour     => 30 */2 * * *
        daily                                   => @daily
        daily 00:00                             => @daily
        weekly                                  => @weekly
        weekly monday,friday 09:45              => 45 9 * * 1,5
        every week on sunday at 12 noon         => 0 12 * * 0
        monthly                                 => @monthly
        every month on the 5th at 17:00         => 0 17 5 * *
        quarterly                               => 0 0 1 1,4,7,10 *
        every 6 months                          => 0 0 1 1,7 *
        annually                                => @yearly
        1 of January 00:00                      => @yearly
        every year on March 3rd at 9 in the evening => 0 21 3 3 *
        25 december 8am                         => 0 8 25 12 *
        every 2 weeks                           => every 336 hours
        every 7 days                            => every 168 hours
        every other day                         => every 48 hours
        every 3600 seconds                      => every 1 hours
        every five minutes                      => every 5 minutes
        every 5 minutes on weekdays             => every 5 minutes on mon,tue,wed,thu,fri
        every 10 minutes in December            => */10 * * 12 *
        every day at 9 o'clock except Sundays   => 0 9 * * 1-6
        every day at 7am Europe/Berlin          => 0 7 * * *
        at midnight in UTC.                     => 0 0 * * *
        every hour between 11pm and 1am on Fridays => fridays at 23:00 and saturdays at 00:00 and 01:00
        january 1 and july 4 at 09:00           => at 9am on the 1st of january, and also on the 4th of july
    ";
    for (text, same) in table(rows) {
        assert_eq!(read(text).schedule, read(same).schedule, "{text}");
    }
}

#[test]
fn text_in_googles_grammar_has_googles_meaning() {
    for text in [
        "Every 2 Hours from 09:00 to 17:00",
        "EVERY HOUR",
        "every5minutes",
        "second monday 09:00",
        "every mon , tue 9:00",
    ] {
        assert_eq!(read(text).format, Format::Groc, "{text}");
    }
    assert!(matches!(read("every 2 hours from 09:00 to 17:00").schedule, Schedule::Window(_)));
    assert!(matches!(read("every 2 hours between 09:00 and 17:00").schedule, Schedule::Calendars(_)));
}

#[test]
fn filled_gaps_are_named() {
    let rows = "
        on mondays      => no time was given
        at 9am          => no day was given
        monthly at noon => on the 1st
        daily at 5      => read as 05:00
        every 3 months  => counted from January
    ";
    for (text, said) in table(rows) {
        assert!(read(text).assumptions.join(" ").contains(said), "{text}");
    }
}

fn assert_reads_back(schedule: &Schedule) -> Result<(), TestCaseError> {
    let sentence = describe(schedule);
    let parsed = parse(&sentence, Service::Scheduler)
        .map_err(|error| TestCaseError::fail(format!("{sentence}: {error}")))?;
    prop_assert!(parsed.schedule == *schedule, "{sentence}\nreads as\n{}", describe(&parsed.schedule));
    Ok(())
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn every_sentence_reads_back(sample in anchored(), service in prop::sample::select(&[Service::Scheduler, Service::Crontab][..])) {
        let schedule = parse(&sample.text, service).unwrap().schedule;
        prop_assume!(!schedule.never_runs());
        assert_reads_back(&schedule)?;
    }

    #[test]
    fn an_intervals_sentence_reads_back(count in prop_oneof![1..200u32, 1..99_999u32], hours: bool, days in prop::sample::select(&["", " on mon,wed", " on sat,sun,mon"][..])) {
        assert_reads_back(&read(&format!("every {count} {}{days}", if hours { "hours" } else { "minutes" })).schedule)?;
    }
}

proptest! {
    #![proptest_config(config(300))]

    /// Plain English can say more than one line of either format can.
    #[test]
    fn the_sentence_of_a_union_reads_back(one in cron(), other in groc_calendar()) {
        let union = Schedule::union(&[read(&one.text).schedule, read(&other.text).schedule]);
        prop_assume!(!union.never_runs() && describe(&union).len() <= 4096);
        assert_reads_back(&union)?;
    }
}
