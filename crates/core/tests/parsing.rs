//! What is read, and what an error says about what is not.

mod support;

use cronvoy_core::schedule::Service;
use cronvoy_core::schedule::parse::{Format, Stance, parse, parse_as};
use proptest::prelude::*;
use support::*;

#[test]
fn forms_that_google_documents_or_accepts_on_record() {
    let everywhere = [
        "every 24 hours",
        "every 5 minutes",
        "every 48 hours",
        "every 336 hours",
        "every day 09:00",
        "every mon,wed 9:00",
        "1st,3rd monday of month 15:30",
        "1 of month 05:00",
        "first sunday of quarter 00:00",
        "every monday of 3rd month of quarter 18:30",
        "every 20 minutes synchronized",
        "every 5 mins from 10:00 to 14:00",
    ];
    let cases =
        everywhere.into_iter().flat_map(|text| Service::GOOGLE.map(|service| (text, service))).chain([
            ("every minute", Service::Scheduler),
            ("every 60 minutes on mon,wed", Service::Scheduler),
            ("every hour", Service::BigQuery),
            ("every hour on mon,tue,wed,thu,fri", Service::BigQuery),
            ("0 9 * jan-mar mon-fri", Service::Scheduler),
            ("0 0 * * 7", Service::Scheduler),
        ]);
    for (text, service) in cases {
        assert_eq!(parse(text, service).unwrap().stance(service), Stance::Accepted, "{text} on {service}");
    }
}

#[test]
fn pasted_text_reads_like_clean_text() {
    let pasted = [
        "  0  9\t* * 1-5\r\n",
        "\u{feff}0 9 * * 1-5",
        "0\u{a0}9 * * 1–5",
        "“0 9 * * 1-5”",
        "'0 9 * * MON-fri'",
        "00 09 * * 1, 2,3-5",
    ];
    for text in pasted {
        assert_eq!(read(text).schedule, read("0 9 * * 1-5").schedule, "{text}");
    }
}

#[test]
fn other_dialects() {
    let table = [
        ("0 0 9 * * ?", Format::Quartz, "0 9 * * *"),
        ("0 0/15 9 ? * 2-6 *", Format::Quartz, "*/15 9 * * 1-5"),
        ("0 0 22-2 ? * 7-1", Format::Quartz, "0 22,23,0-2 * * 6,0"),
        ("0 0 9 ? * 2#1", Format::Quartz, "1st monday 09:00"),
        ("0 30 9 * * MON", Format::Quartz, "30 9 * * 1"),
        ("10 01 * * ? *", Format::EventBridge, "10 1 * * *"),
        ("cron(0 12 ? * 1 *)", Format::EventBridge, "0 12 * * 0"),
        ("0 9 ? * MON", Format::Cron, "0 9 * * 1"),
        ("CRON_TZ=Asia/Tokyo @weekly", Format::Cron, "0 0 * * 0"),
        ("@every 1h30m", Format::Cron, "every 90 minutes"),
    ];
    for (text, format, same) in table {
        assert_eq!((read(text).format, read(text).schedule), (format, read(same).schedule), "{text}");
    }
    for (dialect, same) in [(Format::Quartz, "0 9 * * *"), (Format::EventBridge, "0 0 9 * *")] {
        assert_eq!(
            parse_as("0 0 9 * * *", Service::Scheduler, Some(dialect)).unwrap().schedule,
            read(same).schedule
        );
    }
}

#[test]
fn a_pasted_line_gives_its_schedule_and_says_what_was_left_out() {
    let table = [
        (r#"schedule: "0 5 * * *""#, "the key"),
        ("  - cron: '0 5 * * *' # nightly", "the key"),
        (r#"schedule = "0 5 * * *""#, "the key"),
        (r#""schedule": "0 5 * * *","#, "the key"),
        (r#"--schedule="0 5 * * *" \"#, "the key"),
        ("--schedule ‘every day 05:00’", "the key"),
        ("schedule: 0 5 * * *", "the key"),
        ("# 0 5 * * * /bin/x", "the command"),
        ("0 5 * * * run-parts /etc/cron.daily", "the command"),
        ("0 5 * * * monitor.sh", "the command"),
        ("0 5 * * * scripts/backup.sh", "the command"),
        ("0 5 * * * date -d now UTC", "the command"),
        ("0 5 * * * # nightly", "the comment"),
    ];
    for (line, left_out) in table {
        let parsed = read(line);
        assert_eq!((&parsed.schedule, &parsed.zone), (&read("0 5 * * *").schedule, &None), "{line}");
        assert!(parsed.assumptions[0].contains(left_out), "{line}: {:?}", parsed.assumptions);
    }
    assert_eq!(read("@daily /usr/bin/backup.sh").schedule, read("0 0 * * *").schedule);
}

#[test]
fn everyday_wording_has_the_runs_of_its_cron() {
    let table = [
        ("once a minute", "* * * * *"),
        ("top of the hour", "0 * * * *"),
        ("every weeknight at 2am", "0 2 * * 1-5"),
        ("friday night at 11", "0 23 * * 5"),
        ("nightly on weekdays at 11", "0 23 * * 1-5"),
        ("every morning at 8 and every evening at 6", "0 8,18 * * *"),
        ("every day but sunday at 6am", "0 6 * * 1-6"),
        ("every hour except between 1am and 3am", "0 0,4-23 * * *"),
        ("every 4 hours from 2am", "0 2-23/4 * * *"),
        ("MWF at 6pm", "0 18 * * 1,3,5"),
        ("mon/wed/fri 06:00", "0 6 * * 1,3,5"),
        ("quarter to midnight on fridays", "45 23 * * 5"),
        ("every christmas", "0 0 25 12 *"),
        ("daily at 9am except dec 1 to jan 31", "0 9 * 2-11 *"),
        ("daily from march 5 to march 10 at 9am", "0 9 5-10 3 *"),
        ("mondays at 9am and fridays at 9am; except in december", "0 9 * 1-11 1,5"),
        ("rate(5 minutes)", "every 5 minutes"),
        ("every 1h30m", "every 90 minutes"),
        ("At minute 0 past every 2nd hour.", "0 */2 * * *"),
        ("At 00:00 on day-of-month 1 and on Monday.", "0 0 1 * 1"),
        (
            "At minute 5 past every hour from 9 through 17 on every day-of-week from Friday through Sunday.",
            "5 9-17 * * 5-7",
        ),
        (
            "At every minute past hour 1, 2, and 3 on every 2nd day-of-month in every 2nd month.",
            "* 1-3 */2 */2 *",
        ),
        ("month end at 18:00", "0 18 L * *"),
        ("3 days before the last day of the month", "0 0 L-3 * *"),
        ("last friday of the month", "0 0 * * 5L"),
        ("last business day of the month", "0 0 LW * *"),
        ("on the weekday nearest the 15th", "0 0 15W * *"),
    ];
    for (phrase, cron) in table {
        assert_eq!(read(phrase).schedule, read(cron).schedule, "{phrase}");
    }
}

#[test]
fn errors_underline_the_fault_and_name_the_cause() {
    let table = [
        ("60 * * * *", "60", "expected 0-59"),
        ("0 9 0 * *", "0", "expected 1-31"),
        ("0\u{a0}9 * * MOM", "MOM", "SUN-SAT"),
        ("*/0 * * * *", "0", "cannot be 0"),
        ("*/* 24 * * *", "*", "a number after `/`"),
        ("0 9 * *", "0 9 * *", "found 4 fields"),
        ("--schedule='0 9 * * *' --time-zone=UTC", "--time-zone=UTC", "nothing after"),
        ("0 0 9 * * *", "0 0 9 * * *", "write `0 9 * * *` or `0 0 9 * *`"),
        ("0 30 9 * * 1", "0 30 9 * * 1", "Sunday is 1 in Quartz"),
        ("@reboot", "@reboot", "machine starts"),
        ("every 0 minutes", "0 minutes", "cannot be 0"),
        ("every 7 minutes synchronized", "every 7 minutes synchronized", "divides 24 hours"),
        ("32 of month 09:00", "32", "1 to 31"),
        ("every mond 09:00", "mond", "did you mean"),
        ("every day 24:00", "24:00", "00:00 to 23:59"),
        ("6th monday of month 09:00", "6th", "at most five"),
        ("every 30 seconds", "30 seconds", "at most once a minute"),
        ("every weekday at 9am ish", "ish", "unknown word"),
        ("every day at 9am CST", "CST", "America/Chicago or Asia/Shanghai"),
        ("every day at 9am +0200", "+", "unexpected"),
        ("every 2 weeks on monday", "every 2 weeks", "a date to count from"),
        ("every other tuesday", "every other tuesday", "a date to count from"),
        ("every other monday at 9am starting 2027-01-13", "every other monday", "day of the first run"),
        (
            "every other monday and every friday at 9am starting 2027-01-11",
            "every other monday",
            "which days",
        ),
        ("daily starting Tuesday 11 Jan 2027", "Tuesday 11 Jan 2027", "is a Monday"),
        ("every friday at 9am except the last", "the last", "one of the weekdays"),
        ("every business day except the first at 9am", "the first", "one of the weekdays"),
        ("daily at 9am AEST", "AEST", "Brisbane"),
        ("twice a month", "twice a month", "1st and 15th"),
        ("twice a week on monday at 9am", "twice a week", "not how often"),
        ("every easter", "easter", "holidays are not known"),
        ("first day of the week", "week", "`the month`"),
        ("last week of the month", "week", "last 7 days"),
        ("15th and last business day", "15th and last business day", "a date or a count"),
        ("the 1st and the last friday", "1st and the last friday", "a date or a count"),
        ("friday night at 1am", "night", "on the next"),
        ("hourly except sundays from 1am to 3am", "except sundays", "how far"),
        ("mondays at 9am and fridays at 5pm except in may", "except in may", "how far"),
        ("daily at 9am until 2027-06-01", "until", "no last day"),
        ("every year on 03/04", "03/04", "different countries"),
        ("run the backup biannually", "biannually", "every 6 months"),
        ("every second monday", "every second monday", "two readings"),
        ("every hour between 9 and 5", "5", "05:00 or 17:00"),
        ("on mondays on the 1st", "on the 1st", "narrow them down"),
        ("at 9am on mondays and fridays at 5pm", "5pm", "which days"),
        ("every day at 13pm", "13pm", "1 to 12"),
        ("", "", "empty"),
    ];
    for (text, fault, cause) in table {
        let error = parse(text, Service::Scheduler).unwrap_err();
        let said = format!("{} {}", error.message, error.help.unwrap_or_default());
        assert!(
            &text[error.span.clone()] == fault && said.contains(cause),
            "{text}: `{}` {said}",
            &text[error.span]
        );
    }
}

#[test]
fn four_kilobytes_is_the_limit() {
    let list = |length: usize| format!("{}1 * * * *", "0,".repeat((length - 9) / 2));
    assert!(parse(&list(4095), Service::Scheduler).is_ok());
    assert!(parse(&list(4097), Service::Scheduler).unwrap_err().message.contains("4 KB"));
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn any_jumble_of_words_is_read_or_refused_with_a_span(words in prop::collection::vec(prop::sample::select(&[
        "every", "at", "on", "of", "the", "and", "from", "to", "between", "day", "minutes", "hours", "month", "mon", "jan", "1st",
        "last", "other", "2", "15", "0", "9am", "09:00", ":30", "*", "*/5", "1-5", "?", ",", ";", "(", "UTC", "é", "\u{a0}", "“", "#",
    ][..]), 0..9)) {
        let text = words.join(" ");
        let spans = match parse(&text, Service::Scheduler) {
            Ok(parsed) => parsed.departures.into_iter().map(|departure| departure.span).chain([parsed.body]).collect(),
            Err(error) => vec![error.span],
        };
        prop_assert!(spans.into_iter().all(|span| text.get(span).is_some()));
    }
}
