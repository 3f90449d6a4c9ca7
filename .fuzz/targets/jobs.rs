#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| cronvoy_fuzz::lint(&["a.cronvoy.toml"], text));
