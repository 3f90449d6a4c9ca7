#![no_main]

use cronvoy_core::job::table_template::Template;
use cronvoy_core::job::{Job, Target, google, sql};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Template::parse(text) {
        Ok(template) => drop((template.render(cronvoy_fuzz::now()), template.with_added_offset(text, 3600))),
        Err(error) => assert!(text.get(error.span).is_some()),
    }
    let _ = (sql::kind(text), sql::only_inserts(text));
    let query = Job {
        service: cronvoy_core::Service::BigQuery,
        target: Target::Transfer,
        data_source: google::SCHEDULED_QUERY.into(),
        sql: text.into(),
        ..Job::default()
    };
    let spans =
        cronvoy_core::check(&query, cronvoy_fuzz::now()).into_iter().filter_map(|finding| finding.span);
    assert!(spans.into_iter().all(|span| text.get(span).is_some()));
});
