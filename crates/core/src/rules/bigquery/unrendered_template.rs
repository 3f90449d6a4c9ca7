use crate::job::sql;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The SQL holds a `{{ }}` placeholder",
    details: "Airflow and dbt fill these in; a scheduled query does not. Outside a string the query cannot run. \
        Inside one it runs with the braces as text, which is a warning.",
    bad: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  "DELETE FROM sales.orders WHERE day = {{ ds }}""#,
    good: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  "DELETE FROM sales.orders WHERE day = @run_date""#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    check_sql(context.of_query(&context.job.sql)?)
}

pub(crate) fn check_sql(query: &str) -> Option<Finding> {
    let last_close = query.rfind("}}")?;
    let is_placeholder = |start: &usize| {
        *start < last_close
            && query[start + 2..].trim_start_matches(['-', ' ']).starts_with(char::is_alphabetic)
    };
    let is_at_placeholder = |start: &usize| query[*start..].starts_with("{{") && is_placeholder(start);
    let mut bare = sql::tokens(query).map(|(_, span)| span.start);
    let in_quotes = |quotes: &[char]| {
        let quoted = sql::lexemes(query).filter(|(lexeme, _)| lexeme.starts_with(quotes));
        quoted
            .flat_map(|(lexeme, span)| lexeme.match_indices("{{").map(move |(at, _)| span.start + at))
            .find(is_placeholder)
    };
    let in_code = bare.find(is_at_placeholder).or_else(|| in_quotes(&['`']));
    let start = in_code.or_else(|| in_quotes(&['\'', '"']))?;
    let end = start + query[start..].find("}}")? + 2;
    let finding = Rule::UnrenderedTemplate
        .finding(Field::Sql, "nothing fills in this placeholder: BigQuery gets the braces as they are")
        .at(start..end);
    let finding = finding.help("render the SQL first; a scheduled query has `@run_date` and `@run_time`");
    Some(if in_code.is_some() { finding } else { finding.severity(Severity::Warning) })
}
