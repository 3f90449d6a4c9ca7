use crate::job::google::is_same_project;
use crate::rules::prelude::*;

pub(crate) static DOC: RuleDoc = RuleDoc {
    severity: Severity::Error,
    summary: "The destination is in another project",
    details: "A scheduled query writes to a dataset in its own project. `bq query --schedule` drops the project \
        from the destination without a word, so the table lands in the wrong place.",
    bad: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  --project_id=etl --replace --destination_table=reports:sales.daily "SELECT 1""#,
    good: r#"bq query --use_legacy_sql=false --display_name=daily --schedule='every day 06:03' \
  --project_id=reports --replace --destination_table=sales.daily "SELECT 1""#,
};

pub(crate) fn check(context: &Context<'_>) -> Option<Finding> {
    let written = context.job.dataset_project.text()?;
    let help = format!("create the scheduled query in `{written}`");
    match context.job.project.text() {
        Some(project) => (is_same_project(project, written) == Some(false)).then(|| {
            let message = format!("the destination is in `{written}`, but the table would be written in the query's project, `{project}`");
            Rule::DestinationProject.finding(Field::Table, message).help(help)
        }),
        None => context.job.project.is_absent().then(|| {
            let message = format!("bq drops `{written}` from the destination, and writes to whichever project is its default");
            Rule::DestinationProject.finding(Field::Table, message).severity(Severity::Warning).help(help)
        }),
    }
}
