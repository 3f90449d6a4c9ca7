//! Findings about a job that was given on the command line, with the part at fault underlined.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use cronvoy_core::job::{Field, Job};
use cronvoy_core::rules::{Finding, Severity};
use cronvoy_core::schedule::parse::MAX_LENGTH;

use super::terminal::printable;

pub fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    }
}

pub fn render<'a>(findings: impl IntoIterator<Item = &'a Finding>, job: &Job) -> String {
    findings.into_iter().map(|finding| render_one(finding, job) + "\n").collect()
}

fn render_one(finding: &Finding, job: &Job) -> String {
    let mut group = Group::with_title(
        level(finding.severity).primary_title(printable(&finding.message)).id(finding.rule.id()),
    );
    if let (Some(text), Some(span)) = (text_of(finding.field, job), finding.span.clone()) {
        // An empty span is the place where something is missing.
        let text = if span.is_empty() { format!("{text} ") } else { text.to_owned() };
        group = group.element(Snippet::source(text).annotation(AnnotationKind::Primary.span(span)));
    }
    if let Some(help) = &finding.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    Renderer::styled().render(&[group])
}

fn text_of(field: Field, job: &Job) -> Option<&str> {
    match field {
        Field::Schedule => job.schedule.text().filter(|text| text.len() <= MAX_LENGTH),
        Field::Name => job.name.text(),
        Field::Sql => job.sql.text(),
        Field::Table => job.table.text(),
        _ => None,
    }
}
