//! Commands in the steps of GitHub workflows and Cloud Build.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use chrono::{DateTime, Utc};
use regex::Regex;

use crate::jobs::Scan;
use crate::jobs::problems::repeated_create;
use crate::languages::shell::syntax::Dialect;
use crate::readers::clients::{Argument, Invocation};
use crate::readers::end_state::Script;
use crate::readers::{clients, script};
use crate::text::limits::Budget;
use crate::text::{Traced, Tree};

static EXPRESSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\$\{\{(.*?)\}\}").expect("a valid pattern"));
static SUBSTITUTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$(?:(\$)|([A-Z_][A-Z0-9_]*)|\{([A-Z_][A-Z0-9_]*)\})").expect("a valid pattern")
});

/// The substitutions that Cloud Build fills in itself.
const BUILT_IN: &str = "PROJECT_ID PROJECT_NUMBER BUILD_ID LOCATION TRIGGER_NAME TRIGGER_BUILD_CONFIG_PATH COMMIT_SHA \
    REVISION_ID SHORT_SHA REPO_NAME REPO_FULL_NAME BRANCH_NAME TAG_NAME REF_NAME SERVICE_ACCOUNT SERVICE_ACCOUNT_EMAIL";

const IN_ENVIRONMENT: &str = "it is in the environment, where other programs can read it";

/// A workflow's jobs, or a composite action.
pub fn github(document: &Tree, budget: &Budget, now: DateTime<Utc>, scan: &mut Scan) {
    protect_environment(document.get("env"), scan);
    for job in document.get("jobs").entries().iter().map(|(_, job)| job).chain([document.get("runs")]) {
        protect_environment(job.get("env"), scan);
        let steps = job.get("steps").items();
        // A step can set variables for later ones by writing to a file.
        let writers =
            steps.iter().filter_map(|step| step.get("run").text()).filter(|run| run.contains("GITHUB_ENV"));
        let assigned = writers.flat_map(|run| {
            run.split(['=', '<'])
                .filter_map(|before| before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next())
        });
        let overwritten: HashSet<&str> = assigned.collect();

        let repeats = is_on_every_push(document) && !allows_for_existing_jobs(job);
        let mut script = Script::new(budget, now);
        for step in steps {
            let Some(run) = step.get("run").text().filter(|run| clients::is_relevant(run)) else { continue };
            protect_environment(step.get("env"), scan);
            let shells = [step, job.at("defaults.run"), document.at("defaults.run")];
            let on_windows = job.get("runs-on").known().is_some_and(|runner| runner.starts_with("windows"));
            let dialect = match shells.iter().find_map(|scope| scope.get("shell").known()) {
                Some("pwsh" | "powershell") => Dialect::PowerShell,
                None if on_windows => Dialect::PowerShell,
                Some("python" | "cmd") => continue,
                _ => Dialect::Bash,
            };
            let variables = Variables { scopes: &[step, job, document], overwritten: &overwritten, budget };
            let first = scan.jobs.len();
            script.open_branch();
            script::read(variables.fill(run), dialect, &|name| variables.get(name), &mut script, scan);
            if repeats && is_unconditional(step) {
                scan.problems.extend(scan.jobs[first..].iter().filter_map(repeated_create::problem));
            }
            let outcome = script.close_branch();
            if step.has("if") {
                script.merge_optional(outcome, &scan.jobs);
            } else {
                script.merge(vec![outcome], &scan.jobs);
            }
        }
        script.finish(scan);
    }
}

fn is_on_every_push(workflow: &Tree) -> bool {
    let events = workflow.get("on");
    events.has("push")
        || [events].into_iter().chain(events.items()).any(|event| event.known() == Some("push"))
}

/// Whether a workflow's job may be skipped, or looks for, changes or removes what an earlier run created.
fn allows_for_existing_jobs(job: &Tree) -> bool {
    let signs = ["jobs delete", "jobs describe", "jobs list", "jobs update", "bq ls", "bq rm", "bq update"];
    let mut scripts = job.get("steps").items().iter().filter_map(|step| step.get("run").text());
    job.has("if")
        || job.has("continue-on-error")
        || scripts.any(|run| signs.iter().any(|sign| run.contains(sign)))
}

/// Whether each of a step's commands runs, and fails the step if it fails.
fn is_unconditional(step: &Tree) -> bool {
    let softens = |word: &str| matches!(word, "||" | "if" | "case" | "+e" | "trap");
    !step.has("if")
        && !step.has("continue-on-error")
        && step.get("run").text().is_some_and(|run| !run.split_whitespace().any(softens))
}

fn protect_environment(variables: &Tree, scan: &mut Scan) {
    let values = variables.entries().iter().map(|(_, value)| value).chain(variables.items());
    values.filter_map(|value| value.text()?.place()).for_each(|place| scan.protect(place, IN_ENVIRONMENT));
}

/// The `env` of a step, its job and its workflow.
#[derive(Clone, Copy)]
struct Variables<'a> {
    /// The innermost first.
    scopes: &'a [&'a Tree],
    overwritten: &'a HashSet<&'a str>,
    budget: &'a Budget,
}

impl Variables<'_> {
    fn get(&self, name: &str) -> Option<Traced> {
        let level = self.scopes.iter().position(|scope| scope.get("env").has(name))?;
        let variables = self.scopes[level].get("env");
        let value = variables
            .get(name)
            .text()
            .filter(|value| !self.overwritten.contains(name) && self.budget.spend(value.weight()));
        let outer = Self { scopes: &self.scopes[level + 1..], ..*self };
        Some(value.map_or_else(
            || Traced::hole(variables.key(name).and_then(Traced::place)),
            |value| outer.fill(value),
        ))
    }

    /// Fills in `${{ env.NAME }}`. Any other expression is a hole.
    fn fill(&self, text: &Traced) -> Traced {
        if !text.contains("${{") {
            return text.clone();
        }
        text.substitute(&EXPRESSION, |captures| {
            let value = captures[1].trim().strip_prefix("env.").and_then(|name| self.get(name));
            Some(value.unwrap_or_else(|| Traced::hole(text.place_of(captures.get_match().range()))))
        })
    }
}

pub fn cloud_build(document: &Tree, budget: &Budget, now: DateTime<Utc>, scan: &mut Scan) {
    let substitutions = document.get("substitutions");
    let substitute = |text: &Traced, has_shell: bool| substitute(text, substitutions, has_shell, budget);
    let variables = |scope: &Tree, scan: &mut Scan| -> HashMap<String, Traced> {
        protect_environment(scope.get("env"), scan);
        let assignments =
            scope.get("env").items().iter().filter_map(Tree::text).map(|text| substitute(text, false));
        assignments
            .filter_map(|text| text.split_once('=').map(|(name, value)| (name.to_owned(), text.part(value))))
            .collect()
    };
    let shared = variables(document.get("options"), scan);

    let mut script = Script::new(budget, now);
    for step in document.get("steps").items() {
        let Some(image) = step.get("name").text() else { continue };
        let own = variables(step, scan);
        // A script sees substitutions only as variables, and only if asked.
        let is_mapped = [document.get("options"), step]
            .iter()
            .any(|scope| scope.get("automapSubstitutions").truth() == Some(true));
        let environment = |name: &str| {
            let mapped =
                || substitutions.get(name).text().filter(|_| is_mapped).map(|value| substitute(value, false));
            own.get(name)
                .or(shared.get(name))
                .cloned()
                .or_else(mapped)
                .filter(|value| budget.spend(value.weight()))
        };
        if let Some(text) = step.get("script").text() {
            script::read(text.clone(), Dialect::Bash, &environment, &mut script, scan);
            continue;
        }
        // The `gcloud` builder image has gcloud as its entry point.
        let program = step
            .get("entrypoint")
            .text()
            .cloned()
            .or_else(|| image.contains("/gcloud").then(|| image.becomes("gcloud")));
        let arguments = |has_shell| -> Vec<Argument> {
            let words = step
                .get("args")
                .items()
                .iter()
                .map(|word| substitute(&word.text_or_hole(image.place()), has_shell));
            program.clone().into_iter().chain(words).map(Argument::new).collect()
        };
        if let Some(text) = clients::inline_script(&arguments(true)) {
            script::read(text.clone(), Dialect::Bash, &environment, &mut script, scan);
        } else if let Some((key, place)) = step.key("args").and_then(|key| Some((key, key.place()?))) {
            let (first, project) = (scan.jobs.len(), &script.project().clone());
            let effect = clients::read(
                &Invocation { arguments: &arguments(false), script: key, place, flaws: &[], project, now },
                scan,
            );
            effect.inspect(|effect| script.apply(effect, &mut scan.jobs, first));
        }
    }
    script.finish(scan);
}

/// Fills in `$_NAME` and `$$`. Any other name is Cloud Build's own, and so a hole, unless a shell may be meant.
fn substitute(text: &Traced, values: &Tree, has_shell: bool, budget: &Budget) -> Traced {
    if !text.contains('$') {
        return text.clone();
    }
    text.substitute(&SUBSTITUTION, |captures| {
        let name = captures.iter().skip(1).flatten().next()?;
        let value = match name.as_str() {
            "$" => return Some(text.slice(name.range())),
            own if own.starts_with('_') => values.get(own).text(),
            other if has_shell && !BUILT_IN.split(' ').any(|built_in| built_in == other) => return None,
            _ => None,
        };
        let value =
            value.filter(|value| !value.is_empty() && !value.contains('$') && budget.spend(value.weight()));
        let value = value
            .zip(text.place_of(name.range()))
            .map(|(value, reference)| value.clone().through(&reference));
        Some(value.unwrap_or_else(|| Traced::hole(text.place_of(captures.get_match().range()))))
    })
}
