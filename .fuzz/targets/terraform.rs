#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| cronvoy_fuzz::lint(&["main.tf", "main.tf.json"], text));
