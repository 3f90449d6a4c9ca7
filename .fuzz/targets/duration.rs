#![no_main]

use cronvoy_core::schedule::duration::{compact, parse, to_seconds};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(duration) = parse(text) {
        assert_eq!(parse(&to_seconds(duration)), Ok(duration));
        assert!(!compact(duration).is_empty());
    }
});
