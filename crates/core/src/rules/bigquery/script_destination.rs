use crate::job::sql;
use crate::job::sql::QueryShape;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "A script has a destination",
    details: "With several statements, `CALL` or `DECLARE`, a destination dataset makes every run fail with a \
        message about an inconsistent dataset.",
    bad: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  --target_dataset=sales "CALL sales.refresh()""#,
    good: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  "CALL sales.refresh()""#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    context.job.dataset.text().filter(|dataset| !dataset.is_empty())?;
    (sql::kind(context.of_query(&context.job.sql)?) == QueryShape::Script).then(on_script)
}

pub(crate) fn on_script() -> Finding {
    Rule::ScriptDestination
        .finding(Field::Dataset, "the SQL is a script, and a script with a destination fails on every run")
        .help("remove the destination, and name the tables in the SQL")
}
