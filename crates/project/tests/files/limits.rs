use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn refuses_by_name_what_nests_or_grows_too_far() {
    let nested = |open: &str, close: &str| open.repeat(5000) + &close.repeat(5000);
    let doubling = |line: fn(usize, usize) -> String| (0..60).map(|n| line(n, n + 1)).collect::<String>();
    let command = format!("\n{CREATE} --schedule=\"$V60\"\n");

    let table = [
        ("a.tf", resource(&format!("schedule = {}", nested("[", "]"))), "nests"),
        ("a.yaml", format!("cron:\n- schedule: {}", nested("[", "]")), "nests"),
        ("a.sh", nested("$(", ")") + &command, "nests"),
        ("a.sh", nested("if a; then ", "fi; ") + &command, "nests"),
        ("a.sh", nested("${a:-", "}") + &command, "nests"),
        ("a.sh", format!("E='eval $E'; eval $E{command}"), "nests"),
        ("a.py", format!("import airflow\nDAG(schedule={})", nested("[", "]")), "nests"),
        ("cron.yaml", format!("cron: [{}]", "a,".repeat(1_100_000)), "1,000,000 values"),
        ("cron.yaml", format!("# cron:\n[{}]", "a,".repeat(300_000)), "inside one pair of brackets"),
        ("a.sh", format!("{command}{}", "#\n".repeat(9 << 20)), "larger than 16 MB"),
        (
            "a.sh",
            "V0=abcdefgh\n".repeat(2) + &doubling(|a, b| format!("V{b}=\"$V{a}$V{a}\"\n")) + &command,
            "expand",
        ),
        (
            "a.yaml",
            "cron: &v0 [a]\n".to_owned() + &doubling(|a, b| format!("k{b}: &v{b} [*v{a}, *v{a}]\n")),
            "expand",
        ),
    ];
    for (name, text, cause) in table {
        // The stack that the command line gives its readers.
        let lint = move || report(&[(name, &text)]);
        let report = std::thread::Builder::new()
            .stack_size(cronvoy_scan::limits::STACK_BYTES)
            .spawn(lint)
            .unwrap()
            .join()
            .unwrap();
        let [diagnostic] = &report.diagnostics[..] else { panic!("{name}, {cause}: {report:?}") };
        assert!(
            diagnostic.finding.rule.id() == "past-limit" && diagnostic.finding.message.contains(cause),
            "{diagnostic:?}"
        );
    }
}

#[test]
fn long_chains_and_broken_brackets_cost_only_their_length() {
    let unclosed = resource(&format!("schedule = {}\"", "(a+a+".repeat(24)));
    assert_eq!(report(&[("a.tf", &unclosed)]).diagnostics[0].finding.rule.id(), "unparsed-file");

    let either = format!("schedule = {} ? \"0 1 * * *\" : \"0 2 * * *\"", ["var.a"; 300].join(" || "));
    assert_eq!(schedules("a.tf", &resource(&either)), ["0 1 * * *", "0 2 * * *"]);
    let chain: String =
        (0..300).map(|n| format!("var.a == {n} ? \"{} {} * * *\" : ", n % 60, n / 60)).collect();
    let chained = report(&[("a.tf", &resource(&format!("schedule = {chain}\"0 9 * * *\"")))]);
    assert_eq!((chained.checked, chained.unchecked, chained.skipped.len()), (256, 1, 0));

    let substitutions: String = (0..10_000).map(|n| format!("  _V{n}: a\n")).collect();
    let steps = "- name: a\n  args: [b]\n".repeat(10_000);
    let build = format!(
        "substitutions:\n{substitutions}steps:\n{steps}- name: a\n  script: {CREATE} --schedule='0 9 * * *'\n"
    );
    assert_eq!(schedules("cloudbuild.yaml", &build), ["0 9 * * *"]);
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_gives_places_inside_itself(
        (name, template) in prop::sample::select(templates()),
        damage in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..3_usize, r#"['"`\\$(){}\[\]<>|&;#*%=:,é“”\r\n\t -]{0,3}|\$\{|\{\{|\}\}|<<E"#),
            1..5,
        ),
    ) {
        let mut characters: Vec<char> = template.replace("SCHEDULE", "0 22-2 * * *").chars().collect();
        for (at, removed, inserted) in damage {
            let at = at.index(characters.len());
            characters.splice(at..characters.len().min(at + removed), inserted.chars());
        }
        let text: String = characters.into_iter().collect();
        if let Some(unit) = Unit::of_text(name, &text) {
            for diagnostic in with_linter(|linter| linter.fix(&unit)).report.diagnostics {
                let place = diagnostic.place.unwrap();
                prop_assert!(place.source.text.get(place.span.clone()).is_some() && place.start() <= place.end());
            }
        }
    }
}
