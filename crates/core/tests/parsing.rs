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
fn errors_underline_the_fault_and_name_the_cause() {
    let table = [
        ("60 * * * *", "60", "expected 0-59"),
        ("0 9 0 * *", "0", "expected 1-31"),
        ("0\u{a0}9 * * MOM", "MOM", "SUN-SAT"),
        ("*/0 * * * *", "0", "cannot be 0"),
        ("*/* 24 * * *", "*", "a number after `/`"),
        ("0 9 * *", "0 9 * *", "found 4 fields"),
        ("0 9 * * * /usr/bin/backup", "/usr/bin/backup", "without a command"),
        ("0 0 9 * * *", "0 0 9 * * *", "--from quartz"),
        ("0 30 9 * * 1", "0 30 9 * * 1", "Sunday is 1 in Quartz"),
        ("30 0 9 * * ?", "30", "no equivalent"),
        ("0 9 * * ? 2030", "2030", "no equivalent"),
        ("0 0 L * *", "L", "days 28-31"),
        ("0 0 0 15W * ?", "15W", "nearest"),
        ("0 0 * * 5L", "5L", "last of that weekday"),
        ("@reboot", "@reboot", "machine starts"),
        ("every 0 minutes", "0 minutes", "cannot be 0"),
        ("every 7 minutes synchronized", "every 7 minutes synchronized", "divides 24 hours"),
        ("32 of month 09:00", "32", "1 to 31"),
        ("every mond 09:00", "mond", "did you mean"),
        ("every day 24:00", "24:00", "00:00 to 23:59"),
        ("6th monday of month 09:00", "6th", "at most five"),
        ("every 30 seconds", "30 seconds", "at most once a minute"),
        ("every weekday at 9am sharp", "sharp", "unknown word"),
        ("every day at 9am Berlin time", "Berlin", "Europe/Berlin"),
        ("every 2 weeks on monday", "every 2 weeks", "no equivalent"),
        ("every 3 days at 9am", "every 3 days", "no equivalent"),
        ("every other tuesday", "every other tuesday", "alternate weeks"),
        ("every second monday", "every second monday", "two readings"),
        ("every hour between 9 and 5", "5", "05:00 or 17:00"),
        ("last day of the month", "last", "days 28-31"),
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
