//! Every branch is checked, or counted as not checked.

use super::*;

#[test]
fn terraform_conditions_and_keys() {
    let table: &[(&str, &[&str])] = &[
        (
            r#"var.a ? "0 0 * * *" : (var.b ? "61 * * * *" : "0 4 * * *")"#,
            &["0 0 * * *", "61 * * * *", "0 4 * * *"],
        ),
        (r#"var.a ? (var.b ? "@daily" : var.c) : local.other"#, &["@daily", "0 1 * * *", "0 2 * * *", "?"]),
        (r#""${var.a ? 1 : 2} ${var.a ? 3 : 4} * * *""#, &["1 3 * * *", "2 4 * * *"]),
        (r#"{ a = "0 1 * * *", a = "0 2 * * *", b = "0 3 * * *" }[var.key]"#, &["0 2 * * *", "0 3 * * *"]),
    ];
    for (expression, expected) in table {
        let text = resource(&format!("schedule = {expression}"))
            + "locals { other = var.d ? \"0 1 * * *\" : \"0 2 * * *\" }\n";
        assert_eq!(schedules("a.tf", &text), *expected, "{expression}");
        let left = unit(&[("a.tf", &text)]).scan(now()).end_state().jobs;
        assert!(left.len() == 1 && left[0].is_unchecked(), "{expression}");
    }
}

#[test]
fn a_script_s_branch_that_is_not_known() {
    let script = format!(
        "if [ -n \"$A\" ]; then c=\"*/15 * * * *\"; else c=\"$skew 2 * * *\"; fi\n{CREATE} --schedule=\"$c\"\n"
    );
    let report = report(&[("a.sh", &script)]);
    assert_eq!((report.checked, report.unchecked), (1, 1));
}

#[test]
fn what_another_file_or_target_may_change() {
    let sourced = format!("S='0 1 * * *'\nsource prod.env\n{CREATE} --schedule=\"$S\"\n");
    assert_eq!(schedules("a.sh", &sourced), ["0 1 * * *", "?"]);
    let inherited =
        format!("S = 0 1 * * *\ndeploy:\n\t{CREATE} --schedule='$(S)'\nprod: S = 0 5 * * *\nprod: deploy\n");
    assert_eq!(schedules("Makefile", &inherited), ["?"]);
    let (main, later) = (resource("schedule = \"0 1 * * *\""), resource("schedule = \"0 7 * * *\""));
    assert_eq!(schedules_in(&[("a_override.tf", &later), ("main.tf", &main)]), ["0 7 * * *"]);
}

#[test]
fn commands_inside_make_s_functions() {
    let each = format!("H = 1 25\nall:\n\t$(foreach h,$(H),{CREATE} --schedule='0,30 $(h) * * *';)\n");
    assert_eq!(schedules("Makefile", &each), ["0,30 1 * * *", "0,30 25 * * *"]);
    assert_eq!(scan("Makefile", &format!("all:\n\t$(if $(A),{CREATE} --schedule=a)\n")).skipped.len(), 1);
}

#[test]
fn a_verb_in_a_variable_and_a_skipped_turn() {
    let left = |script: &str| unit(&[("a.sh", script)]).scan(now()).end_state().jobs;
    let either = "if gcloud scheduler jobs describe job; then verb=update; else verb=create; fi\n";
    let [found] =
        &left(&format!("{either}{} --schedule='0 1 * * *'\n", CREATE.replace("create", "$verb")))[..]
    else {
        panic!()
    };
    assert!(!found.conditional && found.job.unknown_fields().next().is_none(), "{found:?}");
    let skipping = format!("for n in a; do\n[ $n = b ] && continue\n{CREATE} --schedule='0 1 * * *'\ndone\n");
    assert!(left(&skipping)[0].conditional);
}
