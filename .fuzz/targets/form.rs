#![no_main]

use cronvoy_core::builder::flags::{Input, Prominence};
use cronvoy_core::builder::{Builder, Form, build};
use cronvoy_fuzz::now;

// The first byte picks a builder. Each further line is a byte that picks a flag, and then its value.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(kind) = text.bytes().next().map(|byte| Builder::ALL[usize::from(byte) % Builder::ALL.len()])
    else {
        return;
    };
    let flags: Vec<_> = kind.flags().collect();
    let mut form = Form::new(kind, "job");
    let usual = flags
        .iter()
        .filter(|flag| flag.prominence == Prominence::Required || matches!(flag.name, "schedule" | "sql"));
    form.values.extend(usual.map(|flag| {
        (flag.name, if flag.name == "at" { "2027-01-09T00:00:00Z" } else { flag.example }.into())
    }));
    for mut line in text.lines().map(str::chars) {
        form.values.extend(
            line.next().map(|first| (flags[first as usize % flags.len()].name, line.as_str().into())),
        );
    }
    form.file = Some(text.as_bytes().to_vec().into())
        .filter(|_| kind.flags().any(|flag| flag.input == Input::File && form.has(flag.name)));
    let built = build(&form, now());
    assert_eq!(built.text.is_none(), built.findings.iter().any(|finding| finding.is_error()));
    assert!(
        built
            .summary
            .and_then(|summary| summary.retries)
            .is_none_or(|timeline| !timeline.in_words().is_empty())
    );
});
