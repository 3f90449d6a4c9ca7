//! A scheduled query whose SQL runs only when a guard lets it.

use super::refusal::{Refusal, refuse};
use crate::job::sql::{self, QueryShape};
use crate::job::{Field, Job, Text, Value};
use crate::schedule::guard::{Guard, Language};

/// The job's SQL inside the guard. That makes it a script, which cannot have a destination.
pub(super) fn wrapped_sql(job: &Job, guard: &Guard) -> Result<Value<Text>, Refusal> {
    const CAUSE: &str =
        "a guard makes the query a script, so that a skipped run writes nothing, and a script cannot have";
    if !job.table.is_absent() {
        let help = match (writing_statement(job), job.partition_column.is_absent() && job.partition_size.is_absent()) {
            (Some(statement), _) => format!("name the table in the SQL instead:\n{statement}"),
            (None, false) => "create the partitioned table once, and have the SQL `INSERT INTO` it".into(),
            (None, true) => "name the table in the SQL, with `CREATE OR REPLACE TABLE` or `INSERT INTO`; for a name that varies, use `EXECUTE IMMEDIATE`".into(),
        };
        return refuse(Field::Table, format!("{CAUSE} a destination"), help);
    }
    if !job.dataset.is_absent() {
        return refuse(
            Field::Dataset,
            format!("{CAUSE} a target dataset"),
            "leave it out, and name each table's dataset in the SQL",
        );
    }
    let Some(query) = job.sql.text() else { return Ok(Value::Unresolved) };
    // On a line of its own, since the SQL may end in a comment.
    let end = if sql::lexemes(query).last().is_some_and(|(last, _)| last == ";") { "" } else { "\n;" };
    // `DECLARE` has to open a block. The SQL is not indented, which would change its strings.
    let script = format!(
        "-- {}\nIF {} THEN\nBEGIN\n{}{end}\nEND;\nEND IF;\n",
        guard.meaning(),
        guard.write(Language::Sql),
        query.trim_end()
    );
    Ok(script.as_str().into())
}

/// The statement that writes a query's rows to its destination, where one plain statement can.
pub(super) fn writing_statement(job: &Job) -> Option<String> {
    let (query, dataset, table) = (job.sql.text()?, job.dataset.text()?, job.table.text()?);
    let is_plain = !table.contains(['{', '$', '`'])
        && job.partition_column.is_absent()
        && job.partition_size.is_absent();
    if !is_plain || sql::kind(query) != QueryShape::Query {
        return None;
    }
    let project = job.dataset_project.text().map(|project| format!("{project}.")).unwrap_or_default();
    let head = match job.write_mode.text()? {
        "WRITE_APPEND" => format!("INSERT INTO `{project}{dataset}.{table}`"),
        _ => format!("CREATE OR REPLACE TABLE `{project}{dataset}.{table}` AS"),
    };
    // Temporary functions stay in front.
    let lexemes: Vec<_> = sql::lexemes(query).collect();
    let start = lexemes
        .windows(2)
        .rfind(|pair| pair[0].0 == ";" && pair[1].0 != ";")
        .map_or(0, |pair| pair[1].1.start);
    Some(format!("{}{head}\n{}", &query[..start], query[start..].trim_end()))
}
