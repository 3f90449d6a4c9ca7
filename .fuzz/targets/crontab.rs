#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| cronvoy_fuzz::lint(&["crontab", "cron.d/jobs"], text));
