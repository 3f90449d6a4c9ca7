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
