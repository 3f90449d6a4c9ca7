//! Commands in the steps of GitHub workflows and Cloud Build.

use std::sync::LazyLock;

use regex::Regex;

use crate::clients::{self, Argument, Invocation};
use crate::data::Data;
use crate::found::Scan;
use crate::limits::Budget;
use crate::shell::{self, Dialect};
use crate::text::Text;

static EXPRESSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\$\{\{(.*?)\}\}").expect("a valid pattern"));
static SUBSTITUTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$(?:(\$)|([A-Z_][A-Z0-9_]*)|\{([A-Z_][A-Z0-9_]*)\})").expect("a valid pattern")
});

/// A workflow's jobs, or a composite action.
pub fn github(document: &Data, budget: &Budget, scan: &mut Scan) {
    let jobs = document.get("jobs").entries().iter().map(|(_, job)| job).chain([document.get("runs")]);
    for job in jobs {
        // A step can set variables for later ones by writing to a file.
        let exports: Vec<&Text> = job
            .get("steps")
            .items()
            .iter()
            .filter_map(|step| step.get("run").text())
            .filter(|run| run.contains("GITHUB_ENV"))
            .collect();
        for step in job.get("steps").items() {
            let Some(run) = step.get("run").text().filter(|run| clients::is_mentioned(run.as_bytes())) else {
                continue;
            };
            let mut environment: Vec<(Text, Text)> = Vec::new();
            for (name, value) in
                [document, job, step].into_iter().flat_map(|scope| scope.get("env").entries())
            {
                let overwritten = exports
                    .iter()
                    .any(|run| budget.spend(run.len() / 16) && run.contains(&format!("{}=", name.as_str())));
                let value = value.text().filter(|value| !overwritten && budget.spend(value.weight()));
                let value = value.map_or_else(
                    || Text::hole(name.place()),
                    |value| expressions(value, &environment, budget),
                );
                environment.push((name.clone(), value));
            }
            let shells = [step, job.get("defaults").get("run"), document.get("defaults").get("run")];
            let on_windows = job.get("runs-on").known().is_some_and(|runner| runner.starts_with("windows"));
            let dialect = match shells.iter().find_map(|scope| scope.get("shell").known()) {
                Some("pwsh" | "powershell") => Dialect::PowerShell,
                None if on_windows => Dialect::PowerShell,
                Some("python" | "cmd") => continue,
                _ => Dialect::Bash,
            };
            shell::read(expressions(run, &environment, budget), dialect, &environment, budget, scan);
        }
    }
}

/// Fills in `${{ env.NAME }}`. Any other expression is a hole.
fn expressions(text: &Text, environment: &[(Text, Text)], budget: &Budget) -> Text {
    if !text.contains("${{") {
        return text.clone();
    }
    text.substitute(&EXPRESSION, |captures| {
        let name = captures[1].trim().strip_prefix("env.").filter(|_| budget.spend(environment.len()));
        let value = name.and_then(|name| environment.iter().rev().find(|(key, _)| key.as_str() == name));
        let value = value.map(|(_, value)| value).filter(|value| budget.spend(value.weight()));
        Some(value.cloned().unwrap_or_else(|| Text::hole(text.place_of(captures.get_match().range()))))
    })
}

pub fn cloud_build(document: &Data, budget: &Budget, scan: &mut Scan) {
    let substitute = |text: &Text| substitutions(text, document.get("substitutions"), budget);
    for step in document.get("steps").items() {
        let Some(image) = step.get("name").text() else { continue };
        let variables =
            [document.get("options"), step].into_iter().flat_map(|scope| scope.get("env").items());
        let environment: Vec<(Text, Text)> = variables
            .filter_map(|variable| {
                let variable = substitute(variable.text().filter(|text| budget.spend(text.weight()))?);
                variable.split_once('=').map(|(name, value)| (variable.part(name), variable.part(value)))
            })
            .collect();
        if let Some(script) = step.get("script").text() {
            // A script sees substitutions only as variables, and only if asked.
            let is_mapped = [document.get("options"), step]
                .iter()
                .any(|scope| scope.get("automapSubstitutions").truth() == Some(true));
            let mapped = document.get("substitutions").entries().iter().filter(|_| is_mapped);
            let mapped = mapped.filter_map(|(name, value)| Some((name.clone(), substitute(value.text()?))));
            shell::read(
                script.clone(),
                Dialect::Bash,
                &mapped.chain(environment).collect::<Vec<_>>(),
                budget,
                scan,
            );
            continue;
        }
        // The `gcloud` builder image has gcloud as its entry point.
        let program = step
            .get("entrypoint")
            .text()
            .cloned()
            .or_else(|| image.contains("/gcloud").then(|| image.becomes("gcloud")));
        let words = step.get("args").items().iter().map(|word| substitute(&word.text_or_hole(image.place())));
        let arguments: Vec<Argument> = program.into_iter().chain(words).map(Argument::new).collect();
        match (clients::inline_script(&arguments), step.key("args")) {
            (Some(script), _) => shell::read(script.clone(), Dialect::Bash, &environment, budget, scan),
            (None, Some(key)) => {
                clients::read(
                    &Invocation { arguments: &arguments, script: key, span: 0..key.len(), flaws: &[] },
                    scan,
                );
            }
            (None, None) => {}
        }
    }
}

/// Fills in `$_NAME` and `$$`. Cloud Build's own substitutions are holes; other names are the shell's.
fn substitutions(text: &Text, values: &Data, budget: &Budget) -> Text {
    if !text.contains('$') {
        return text.clone();
    }
    text.substitute(&SUBSTITUTION, |captures| {
        let name = captures.iter().skip(1).flatten().next()?;
        let value = match name.as_str() {
            "$" => return Some(text.slice(name.range())),
            "PROJECT_ID" | "PROJECT_NUMBER" | "LOCATION" | "BRANCH_NAME" | "REPO_NAME" | "SHORT_SHA" => None,
            own if own.starts_with('_') => values.get(own).text(),
            _ => return None,
        };
        let value =
            value.filter(|value| !value.is_empty() && !value.contains('$') && budget.spend(value.weight()));
        Some(value.cloned().unwrap_or_else(|| Text::hole(text.place_of(captures.get_match().range()))))
    })
}
