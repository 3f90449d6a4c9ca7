#![no_main]

use cronvoy_core::job::sql;
use cronvoy_core::job::table_template::Template;
use cronvoy_core::rules::bigquery::unrendered_template::check_sql;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Template::parse(text) {
        Ok(template) => drop((template.render(cronvoy_fuzz::now()), template.with_added_offset(text, 3600))),
        Err(error) => assert!(text.get(error.span).is_some()),
    }
    let _ = (sql::kind(text), sql::only_inserts(text));
    assert!(check_sql(text).and_then(|finding| finding.span).is_none_or(|span| text.get(span).is_some()));
});
