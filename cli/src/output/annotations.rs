//! Findings for programs: JSON, GitHub's workflow commands and SARIF.

use std::collections::BTreeSet;
use std::io;
use std::io::Write;

use cronvoy_core::rules::{Rule, Severity};
use cronvoy_project::files::shown;
use cronvoy_project::lint::Diagnostic;
use cronvoy_scan::{Place, Position};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::snippets::advice;
use super::terminal::{printable, safe_json};
use super::write_array;

#[derive(Serialize)]
struct Record<'a> {
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
    rule: Rule,
    severity: Severity,
    message: &'a str,
    help: Option<&'a str>,
    job: Option<&'a str>,
    suggestion: Option<&'a str>,
    fixable: bool,
    /// Why `--fix` leaves a finding that has a safe fix.
    not_fixed: Option<&'a String>,
}

pub fn json(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let records = diagnostics.iter().map(|diagnostic| {
        let place = diagnostic.place.as_ref();
        let (start, end) = (place.map(Place::start), place.map(Place::end));
        Record {
            file: place.map(|place| shown(place.path())),
            line: start.map(|start| start.line),
            column: start.map(|start| start.column),
            end_line: end.map(|end| end.line),
            end_column: end.map(|end| end.column),
            rule: diagnostic.finding.rule,
            severity: diagnostic.finding.severity,
            message: &diagnostic.finding.message,
            help: diagnostic.finding.help.as_deref(),
            job: diagnostic.job.as_deref(),
            suggestion: diagnostic.finding.fix.as_ref().map(|fix| fix.value.as_str()),
            fixable: diagnostic.edit().is_some(),
            not_fixed: diagnostic.mending.as_ref().and_then(|mending| mending.as_ref().err()),
        }
    });
    write_array(out, records)
}

/// The message with its help and fix, for formats that have one field for all three.
fn full_text(diagnostic: &Diagnostic) -> String {
    let job =
        diagnostic.job.as_ref().filter(|_| diagnostic.place.is_none()).map(|name| format!("job: {name}"));
    let lines = [
        Some(diagnostic.finding.message.clone()),
        job,
        advice(diagnostic).map(|advice| format!("help: {advice}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

pub fn github(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let escape = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
    for diagnostic in diagnostics {
        let level = if diagnostic.finding.severity == Severity::Note {
            "notice"
        } else {
            diagnostic.finding.severity.id()
        };
        write!(out, "::{level} ")?;
        if let Some(place) = &diagnostic.place {
            let (start, end) = (place.start(), place.end());
            let file = escape(&shown(place.path())).replace(':', "%3A").replace(',', "%2C");
            write!(out, "file={file},line={},endLine={},", start.line, end.line)?;
            // GitHub takes columns only within one line.
            if start.line == end.line {
                write!(out, "col={},endColumn={},", start.column, end.column)?;
            }
        }
        writeln!(
            out,
            "title=cronvoy ({})::{}",
            diagnostic.finding.rule.id(),
            escape(&full_text(diagnostic))
        )?;
    }
    Ok(())
}

pub fn sarif(out: &mut dyn Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let used: BTreeSet<Rule> = diagnostics.iter().map(|diagnostic| diagnostic.finding.rule).collect();
    let rules = used.into_iter().map(|id| {
        let rule = id.doc();
        json!({
            "id": id,
            "shortDescription": { "text": rule.summary },
            "help": { "text": rule.details, "markdown": rule.details },
            "defaultConfiguration": { "level": rule.severity.id() },
        })
    });
    let rules: Value = rules.collect();
    let tool =
        json!({ "driver": { "name": "cronvoy", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
    let run = SarifRun { tool, column_kind: "unicodeCodePoints", results: diagnostics };
    writeln!(out, "{}", safe_json(&serde_json::to_string(&SarifLog { version: "2.1.0", runs: [run] })?))
}

#[derive(Serialize)]
struct SarifLog<'a> {
    version: &'a str,
    runs: [SarifRun<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifRun<'a> {
    tool: Value,
    column_kind: &'a str,
    #[serde(serialize_with = "one_at_a_time")]
    results: &'a [Diagnostic],
}

/// There can be very many.
fn one_at_a_time<S: Serializer>(diagnostics: &[Diagnostic], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(diagnostics.iter().map(sarif_result))
}

fn sarif_result(diagnostic: &Diagnostic) -> Value {
    // GitHub refuses a result that has no file, so a deployed job's name stands for one.
    let path = diagnostic
        .place
        .as_ref()
        .map(|place| shown(place.path()))
        .or(diagnostic.job.clone())
        .unwrap_or_default();
    let first = Position { line: 1, column: 1 };
    let (start, end) = diagnostic.place.as_ref().map_or((first, first), |place| (place.start(), place.end()));
    let region = json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column });
    json!({
        "ruleId": diagnostic.finding.rule,
        "level": diagnostic.finding.severity.id(),
        "message": { "text": full_text(diagnostic) },
        "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri(&path) }, "region": region } }],
    })
}

fn uri(path: &str) -> String {
    const ENCODED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    format!("{}{}", if path.starts_with('/') { "file://" } else { "" }, utf8_percent_encode(path, ENCODED))
}
