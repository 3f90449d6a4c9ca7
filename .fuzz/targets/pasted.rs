#![no_main]

use cronvoy_core::builder::{build, read_command};
use cronvoy_fuzz::now;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for start in ["", "gcloud scheduler jobs create http ", "bq query --schedule "] {
        if let Some(Ok(pasted)) = read_command(&format!("{start}{text}"), now()) {
            build(&pasted.form, now());
        }
    }
});
