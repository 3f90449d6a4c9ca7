//! Runs scripts in the real bash, with a function in gcloud's place, and compares what it is given.

use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const STUB: &str = r#"gcloud() { for a; do case $a in --description=*) printf '%s\0' "${a#*=}" >&3;; esac; done; }
export -f gcloud; exec 3>&1 >/dev/null; set -f
"#;

/// `JOB` in the script stands for a command that ends with `--description=`.
fn compare(script: &str) {
    let script = script.replace("JOB", "gcloud scheduler jobs update http j --description=");
    let output = Command::new("bash")
        .env_clear()
        .arg("-c")
        .arg(format!("{STUB}{script}"))
        .output()
        .expect("bash is needed");
    let by_bash = String::from_utf8(output.stdout).unwrap();
    let jobs = super::scan("a.sh", &script).jobs;
    let by_us: Vec<_> =
        jobs.iter().map(|found| found.job.description.text().unwrap_or("(unresolved)")).collect();
    assert!(!by_us.is_empty(), "{script}");
    assert_eq!(by_us, by_bash.split_terminator('\0').collect::<Vec<_>>(), "{script}");
}

#[test]
#[ignore = "needs bash; scripts/test runs it"]
fn scripts_give_gcloud_the_same_arguments() {
    let scripts = [
        r#"A='x  y'; JOB"$A"; JOB$A; B="<$A>"; A=z; JOB"$B${A}""#,
        r#"IFS=$'\n\t'; A='x y'; JOB$A; unset IFS; JOB$A"#,
        r#"A=1; A+=2; export B="$A 3"; readonly C=${D:-"$B"}; JOB"$C""#,
        r#"f() { local A=$1; shift; JOB"$A/$1/${2:-none}"; }; A=outer; f a b; f c d e; JOB$A"#,
        r#"function run { echo "+ $*"; "$@"; }; run JOB"a b""#,
        r#"flags=(--location x); flags+=(--description="a b"); gcloud scheduler jobs update http j "${flags[@]}""#,
        r#"all=(JOB"a b" # why
           --quiet); "${all[@]}""#,
        r#"declare -A m=([k]="a|b c"); for key in "${!m[@]}"; do IFS='|' read -r x y <<< "${m[$key]}"; JOB"$key $y $x"; done"#,
        r#"for e in "a:1 2:x" 'b:3:y'; do rest=${e#*:}; JOB"${e%%:*} ${rest%:*} ${e##*:}"; done"#,
        r#"read -r a b <<< "  1  2  3 "; JOB"$b-$a"; l=(p q); for i in "${!l[@]}"; do JOB"${l[$i]}"; done"#,
        r#"true | JOBa 2>&1 | cat; false || JOBb >/dev/null && { JOBc; }; (JOBd); x=`JOBe`"#,
        "cat <<-END\n\tit's $(true)\n\tJOBnever\n\tEND\nJOB\\\na\\ b # it's\nJOBa#b",
        r#"C="JOB'a  b'"; eval "$C"; bash -ec 'JOB"c d"'"#,
        r#"n=$((1 << 2)); if [[ a < b && -n "]" ]]; then JOBa; fi; case x in (x) JOBb;; esac"#,
        r#"JOB'{"a": "it'\''s"}'; JOB"{\"a\": \"\$1 \d\"}"; JOB$'a\tb\'c'"#,
    ];
    scripts.into_iter().for_each(compare);
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    #[ignore = "needs bash; scripts/test runs it"]
    fn any_mix_of_quotes_gives_the_same_word(
        parts in prop::collection::vec(
            prop_oneof![
                "[a-z*,/:=é#-]{1,3}",
                "'[a-z \"$\\\\#;é\n]{0,4}'",
                r#""([a-z '#;(é\n]|\\[\\"$a\n]|\$\{V\}){0,4}""#,
                r#"\\[a-z '"$;\n]"#,
                r#"\$\{V\}|"\$\{U:-[a-z *]{1,3}\}"|\$\{U:-'[a-z *]{1,3}'\}"#,
            ],
            1..6,
        ),
    ) {
        compare(&format!("V='1  2'\nJOBx{}\n", parts.concat()));
    }
}
