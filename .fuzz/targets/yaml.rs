#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| cronvoy_fuzz::lint(
    &["cron.yaml", ".github/workflows/ci.yml"],
    text
));
