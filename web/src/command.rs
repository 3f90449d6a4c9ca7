//! The command for the form as it stands, and what stands in its way.

use chrono::{DateTime, Utc};
use cronvoy_core::builder::flags::{Flag, Input};
use cronvoy_core::builder::{Built, Form, build, jobs_file};
use cronvoy_core::job::Field;
use cronvoy_core::rules::{Finding, Rule, Severity};
use cronvoy_core::schedule::words;

use crate::answer::{Answer, Offer};
use crate::forms::{Forms, Output};
use crate::state::{State, Step};

#[derive(Default)]
pub struct Command {
    pub built: Built,
    /// The schedule has to be settled first.
    pub awaits_schedule: bool,
    /// Each with the field that it is about, and its fix.
    pub findings: Vec<(Option<&'static Flag>, Finding, Option<Offer>)>,
    pub choices: Vec<Offer>,
}

impl Command {
    pub fn new(state: &State, answer: &Answer, now: DateTime<Utc>) -> Self {
        if !state.has_form() || answer.delivery.is_none() && !state.forms.is_by_hand() {
            return Self { awaits_schedule: state.has_form(), ..Self::default() };
        }
        let (form, forms) = (state.form(), &state.forms);
        let mut built = match wrong_row(forms) {
            Some(finding) => Built::refused(finding),
            None => build(&form, now),
        };
        if forms.output == Output::JobsFile && built.text.is_some() {
            match jobs_file::table(&with_zone_spelled_out(form.clone()), false) {
                Ok(table) => built.text = Some(table),
                Err(fault) => built = Built::refused(Rule::Unwritable.finding(fault.field, fault.message)),
            }
        }

        let is_shown_above =
            |finding: &Finding| answer.findings.iter().any(|(above, _)| above.message == finding.message);
        let findings = built.findings.iter().filter(|finding| {
            finding.is_error() || !is_shown_above(finding) && finding.rule != Rule::DefaultZone
        });
        let placed =
            |finding: &Finding| (forms.flag_for(finding.field), finding.clone(), fix(finding, forms));
        let mut findings: Vec<_> = findings.map(placed).collect();
        // A fix has its button at its field already, and so has each way to the schedule.
        let has_buttons =
            findings.first().is_some_and(|(_, first, fix)| fix.is_some() || first.field == Field::Schedule);
        let choices = built.choices.iter().filter(|_| !has_buttons).map(|choice| Offer {
            title: words::capitalized(&choice.description),
            promise: String::new(),
            step: Step::Choice(choice.form.clone()),
        });
        findings.extend(plain_dollars(forms).filter(|_| !form.has("vars")));
        Self { choices: choices.collect(), findings, built, awaits_schedule: false }
    }

    pub fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.choices.iter().chain(self.findings.iter().filter_map(|(.., fix)| fix.as_ref()))
    }
}

/// The file that a table goes into may have another zone among its defaults.
fn with_zone_spelled_out(form: Form) -> Form {
    if form.zone_name().is_some() { form } else { form.with("time-zone", "Etc/UTC") }
}

fn fix(finding: &Finding, forms: &Forms) -> Option<Offer> {
    let fix = finding.fix.as_ref()?;
    let step = match finding.field {
        Field::Schedule => Step::Schedule(fix.value.clone(), fix.time_zone.clone()),
        field => Step::Setting(forms.flag_for(field)?.name, fix.value.clone()),
    };
    Some(Offer { title: format!("Use {}", words::quoted(&fix.value)), promise: String::new(), step })
}

/// In the other fields that take variables, a `$` is an error of the core's.
fn plain_dollars(forms: &Forms) -> impl Iterator<Item = (Option<&'static Flag>, Finding, Option<Offer>)> {
    let has_variable = |flag: &&Flag| {
        let mut after_dollars = forms.value(flag).split('$').skip(1);
        matches!(flag.field, Field::Name | Field::Uri | Field::Headers)
            && flag.takes_variables
            && after_dollars
                .any(|rest| rest.starts_with(|first: char| first.is_ascii_uppercase() || first == '{'))
    };
    forms.flags().filter(has_variable).map(|flag| {
        let note = Rule::InexactCommand
            .finding(flag.field, "the `$` is sent as it is, and not filled in")
            .severity(Severity::Note);
        let step = Step::Setting("vars", "on".into());
        (
            Some(flag),
            note,
            Some(Offer { title: "Keep it as a variable".into(), promise: String::new(), step }),
        )
    })
}

/// The core reads a pair as `NAME=VALUE`, so it would misread these.
fn wrong_row(forms: &Forms) -> Option<Finding> {
    forms.flags().filter(|flag| flag.input == Input::Repeated).find_map(|flag| {
        let message = forms.rows(flag).into_iter().find_map(|[name, value]| match name.trim() {
            "" if !value.trim().is_empty() => Some("a value has no name"),
            name if name.contains('=') || flag.field == Field::Headers && name.contains([':', ' ']) => {
                Some("a name stands alone in the first box, and its value goes in the second")
            }
            _ => None,
        })?;
        Some(Rule::Unwritable.finding(flag.field, message))
    })
}
