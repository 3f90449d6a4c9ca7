//! Hands a script's commands to the readers of gcloud, bq and cronvoy.

use std::rc::Rc;

use super::interpreter::Shell;
use super::variables::Binding;
use crate::jobs::{PlacedJob, Scan};
use crate::languages::shell::syntax::{Command, Word};
use crate::readers::clients;
use crate::readers::clients::{Argument, Invocation};
use crate::readers::end_state::Effect;
use crate::text::limits::JOB_WEIGHT;
use crate::text::{Place, Traced, Tree};

const PROJECT_VARIABLE: &str = "CLOUDSDK_CORE_PROJECT";

/// One way in which a command may run.
struct Reading {
    effect: Option<Effect>,
    scan: Scan,
}

impl Reading {
    fn is_unchecked(&self) -> bool {
        self.scan.jobs.iter().any(PlacedJob::is_unchecked)
    }
}

/// A command that opens with one of make's variables stands where that is used, not where it is set.
fn place_of(command: &Traced) -> Option<Place> {
    let mut written = command.pieces().iter().filter(|piece| piece.references().next().is_none());
    match (command.pieces().first()?.references().next(), written.next_back()) {
        (Some(name), Some(last)) if name.span.start < last.span().end => {
            Some(Place::new(&name.source, name.span.start..last.span().end))
        }
        _ => command.place(),
    }
}

impl Shell<'_, '_> {
    /// Reads a client's command. Where a branch picks its schedule or its verb, that gives one job for each.
    pub(super) fn client(
        &mut self,
        text: &Rc<Traced>,
        command: &Command,
        assignments: &[Word],
        words: &[Word],
        arguments: &[Argument],
    ) {
        let undecided = std::mem::take(&mut self.undecided);
        let project = self.project(text, assignments);
        let plain = self.read_client(text, command, arguments, &project);
        let mut readings = vec![plain];
        for name in undecided {
            let Some(Binding::Either(alternatives)) = self.lookup(&name) else { continue };
            let is_verb = |one: &Option<Binding>| matches!(one, Some(Binding::Scalar(word)) if ["create", "update"].contains(&word.as_str()));
            if !readings[0].is_unchecked() && !alternatives.iter().all(is_verb) {
                continue;
            }
            let read_with = |alternative: &Option<Binding>| {
                self.variables.open_branch();
                self.variables.replace(name.as_str(), alternative.clone());
                let arguments = self.arguments(text, words);
                self.variables.close_branch();
                self.read_client(text, command, &arguments, &project)
            };
            let decided: Vec<Reading> = alternatives.iter().map(read_with).collect();
            if decided.iter().any(|reading| !reading.is_unchecked() && !reading.scan.jobs.is_empty()) {
                readings = decided;
                break;
            }
        }

        let (mut outcomes, may_have_ended) = (Vec::new(), self.script.may_have_ended);
        self.script.may_have_ended |= self.may_have_skipped == Some(true);
        for Reading { effect, scan } in readings {
            let first = self.scan.jobs.len();
            self.scan.absorb(scan);
            self.script.open_branch();
            effect.inspect(|effect| self.script.apply(effect, &mut self.scan.jobs, first));
            outcomes.push(self.script.close_branch());
        }
        self.script.merge(outcomes, &self.scan.jobs);
        self.script.may_have_ended = may_have_ended;
    }

    /// gcloud's variable wins over its configuration.
    fn project(&mut self, text: &Rc<Traced>, assignments: &[Word]) -> Tree {
        if let Some(word) =
            assignments.iter().rfind(|word| text[word.span.clone()].starts_with(PROJECT_VARIABLE))
        {
            let assignment = self.joined(text, word);
            return assignment
                .split_once('=')
                .map_or(Tree::Unknown, |(_, value)| assignment.part(value).into());
        }
        match self
            .lookup(&self.variable_name(PROJECT_VARIABLE))
            .or_else(|| self.lookup("env:cloudsdk_core_project"))
        {
            Some(Binding::Scalar(project)) if !project.is_empty() => (*project).clone().into(),
            None | Some(Binding::Scalar(_)) => self.script.project().clone(),
            Some(_) => Tree::Unknown,
        }
    }

    fn read_client(
        &self,
        text: &Traced,
        command: &Command,
        arguments: &[Argument],
        project: &Tree,
    ) -> Reading {
        let mut scan = Scan::default();
        let read = |place| {
            let invocation = Invocation {
                arguments,
                script: text,
                place,
                flaws: &command.flaws,
                project,
                now: self.script.now,
            };
            clients::read(&invocation, &mut scan)
        };
        let effect = place_of(&text.slice(command.span.clone())).and_then(read);
        self.script.budget.spend(JOB_WEIGHT * scan.jobs.len());
        Reading { effect, scan }
    }
}
