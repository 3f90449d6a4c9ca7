use crate::job::table_template::Template;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The destination table's template is wrong",
    details: "A template holds `{run_date}` or `{run_time-1h|\"%Y%m%d\"}`. The offset counts hours, minutes and \
        seconds, never days. A partition is named with `$` and the format `%Y%m%d`, and cannot be combined \
        with a partitioning column.",
    bad: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  --replace --destination_table='sales.day_{run_time-1d|"%Y%m%d"}' "SELECT 1""#,
    good: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  --replace --destination_table='sales.day_{run_time-24h|"%Y%m%d"}' "SELECT 1""#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    match Template::parse(context.of_query(&context.job.table)?) {
        Err(error) => Some(Rule::TableTemplate.finding(Field::Table, error.message).at(error.span)),
        Ok(template) => (template.names_a_partition()
            && context.of_query(&context.job.partition_column).is_some())
        .then(|| {
            Rule::TableTemplate
                .finding(
                    Field::PartitionColumn,
                    "a table partitioned by a column cannot also name a partition with `$`",
                )
                .help("keep the column, or the `$` suffix for partitioning by ingestion time")
        }),
    }
}
