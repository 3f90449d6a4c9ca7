use crate::job::formats::bq::WRITE_MODES;
use crate::job::sql::QueryShape;
use crate::job::{Text, Value, sql};
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The destination and the write mode do not go together",
    details: "A query with a destination table has to replace or append; without either, runs after the first \
        can fail, which is a warning in files that exist and an error when cronvoy writes the command. A \
        DDL or DML statement takes no write mode. A query with no destination keeps its rows nowhere.",
    bad: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  --destination_table=sales.daily "SELECT 1""#,
    good: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  --destination_table=sales.daily --replace "SELECT 1""#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    fn setting(value: &Value<Text>) -> Value<&str> {
        match value.text() {
            None if value.is_unresolved() => Value::Unresolved,
            text => text.filter(|text| !text.is_empty()).into(),
        }
    }
    let job = Some(context.job).filter(|job| job.is_query())?;
    let (table, mode, kind) = (setting(&job.table), setting(&job.write_mode), job.sql.text().map(sql::kind));
    let warning = |field, message: &str| Rule::WriteMode.finding(field, message).severity(Severity::Warning);
    match (kind, table, mode) {
        (_, _, Value::Given(mode)) if WRITE_MODES.iter().all(|(_, known)| *known != mode) => {
            Some(Rule::WriteMode.finding(
                Field::WriteMode,
                format!("`{mode}` is not a write mode; expected `WRITE_TRUNCATE` or `WRITE_APPEND`"),
            ))
        }
        (Some(QueryShape::Statement), _, Value::Given(_)) => Some(on_statement()),
        (Some(QueryShape::Query) | None, Value::Given(_), Value::Absent) => Some(
            warning(Field::Table, "the destination has no write mode, so runs after the first can fail")
                .help("set it to `WRITE_TRUNCATE` (`--replace`) or `WRITE_APPEND` (`--append_table`)"),
        ),
        (Some(QueryShape::Query), Value::Absent, _) => Some(
            warning(Field::Sql, "the query has no destination table, so its rows are kept nowhere")
                .severity(Severity::Note),
        ),
        _ => None,
    }
}

pub(crate) fn on_statement() -> Finding {
    Rule::WriteMode
        .finding(Field::WriteMode, "a DDL or DML statement names its own table, and takes no write mode")
        .help("remove the destination table and the write mode")
}
