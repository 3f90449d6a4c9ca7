#![no_main]

use cronvoy_core::job::{Field, Job};
use cronvoy_core::rules::Context;
use cronvoy_core::rules::explain::explain;
use cronvoy_core::schedule::convert::{Request, Side, To, approximate};
use cronvoy_core::schedule::parse::{MAX_LENGTH, parse};
use cronvoy_core::schedule::{Service, Zone};
use cronvoy_fuzz::{now, pick};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let zone = pick(
        &[None, Some("America/New_York"), Some("Australia/Lord_Howe"), Some("Asia/Tokyo"), Some(text)],
        text,
    )
    .to_owned();
    let job = Job::bare(text, zone, *pick(&Service::ALL, text));
    let context = Context::new(&job, now());
    let report = explain(&context, 5, None);
    let spans = report
        .findings
        .iter()
        .filter(|finding| finding.field == Field::Schedule)
        .filter_map(|finding| finding.span.clone());
    assert!(spans.into_iter().all(|span| text.get(span).is_some()));
    let (Some(sentence), Some(source), false) =
        (report.sentence, context.timing(), report.next_runs.is_empty())
    else {
        return;
    };
    if sentence.len() <= MAX_LENGTH {
        let read_back =
            parse(&sentence, Service::Scheduler).map(|parsed| parsed.schedule == *source.schedule);
        assert_eq!(read_back, Ok(true), "{sentence}");
    }
    let request = Request {
        source,
        to: *pick(&[To::Cron, To::Groc], text),
        to_zone: &Zone::utc(),
        service: job.service,
        now: context.now,
    };
    for line in approximate(request, *pick(&[Side::Nearest, Side::Earlier, Side::Later], text))
        .into_iter()
        .flat_map(|conversion| conversion.lines)
    {
        assert!(parse(&line, job.service).is_ok(), "{line}");
    }
});
