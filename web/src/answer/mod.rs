//! What to paste for the chosen service or, where no one line will do, the ways that work.

#[cfg(test)]
mod tests;
mod ways;

use cronvoy_core::builder::{Leeway, fit};
use cronvoy_core::job::Field;
use cronvoy_core::rules::explain::{Explanation, is_only_translation};
use cronvoy_core::rules::{Context, Finding, Rule, Severity};
use cronvoy_core::schedule::convert::{Delivery, Line};
use cronvoy_core::schedule::parse::{DepartureKind, parse};
use cronvoy_core::schedule::zone::names;
use cronvoy_core::schedule::{sentence, words};

use crate::link::Link;
use crate::state::{State, Step};

/// A button.
#[derive(Clone, Debug)]
pub struct Offer {
    pub title: String,
    /// The runs that it leads to, where the title does not say.
    pub promise: String,
    pub step: Step,
}

#[derive(Default)]
pub struct Answer {
    /// The jobs that have the runs, in the way that was chosen. `None` until there are such.
    pub delivery: Option<Delivery>,
    /// Why one line will not do.
    pub obstacle: Option<String>,
    pub ways: Vec<Offer>,
    /// Only what cannot work is an error here.
    pub findings: Vec<(Finding, Vec<Offer>)>,
    /// What may go into the address. Text that is no schedule could be anything, even a secret.
    pub link: Option<Link>,
}

impl Answer {
    /// `findings` are the context's.
    pub fn new(state: &State, context: &Context<'_>, findings: &[Finding]) -> Self {
        let findings = findings.iter().filter(|_| !context.text.trim().is_empty());
        let findings = findings.filter_map(|finding| weighed(finding, state, context));
        let with_fixes = |finding: Finding| {
            let fixes = fixes(&finding, context);
            (finding, fixes)
        };
        let mut answer = Self {
            findings: findings.map(with_fixes).collect(),
            link: linkable(state.link(), context),
            ..Self::default()
        };
        if context.timing_or_utc().and_then(|timing| timing.next_after(context.now)).is_none() {
            return answer;
        }
        if answer.has_error() {
            answer.ways.extend(ways::to_scheduler(state, context).filter(|_| !context.is_ambiguous()));
            return answer;
        }
        match fit(context) {
            Ok(delivery) if delivery.lines.len() == 1 => answer.delivery = Some(delivery),
            exact => {
                answer.obstacle =
                    Some(exact.as_ref().err().map(|failure| failure.reason.clone()).unwrap_or_default());
                answer.ways = ways::all(state, context, exact);
                let chosen = Some(state.request.leeway).filter(|leeway| *leeway != Leeway::default());
                answer.delivery = chosen.and_then(|leeway| leeway.deliver(context).ok());
            }
        }
        answer
    }

    pub fn has_error(&self) -> bool {
        self.findings.iter().any(|(finding, _)| finding.is_error())
    }

    pub fn line(&self) -> Option<&Line> {
        self.delivery.as_ref().filter(|delivery| delivery.lines.len() == 1)?.lines.first()
    }

    /// The zone that the line needs, where that is neither the one asked for nor BigQuery's own.
    pub fn other_zone(&self, report: &Explanation) -> Option<&'static str> {
        let zone = self.line()?.time_zone;
        (!report.service.is_utc_only() && report.time_zone.is_some_and(|asked| asked != zone)).then_some(zone)
    }

    pub fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.ways.iter().chain(self.findings.iter().flat_map(|(_, fixes)| fixes))
    }
}

/// The answer is written as the service takes it, so how the input is spelled is a remark at most.
fn weighed(finding: &Finding, state: &State, context: &Context<'_>) -> Option<Finding> {
    let is_respelled =
        finding.rule.is_about_spelling() && !context.is_ambiguous() && !context.has_two_zones();
    let is_moved_to_utc = context.service.is_utc_only() && !state.request.leeway.guard;
    match finding.rule {
        Rule::DefaultZone | Rule::WrongFormat | Rule::UtcOnly => None,
        Rule::SkippedByDst | Rule::RepeatedByDst | Rule::ShiftedByDst if is_moved_to_utc => None,
        _ if is_only_translation(finding, context) => None,
        _ if is_respelled => {
            let help = finding.help.clone().filter(|_| finding.fix.is_some());
            Some(Finding { severity: Severity::Note, help, ..finding.clone() })
        }
        _ => Some(finding.clone()),
    }
}

/// A button for the fix, or for each reading of what has several.
fn fixes(finding: &Finding, context: &Context<'_>) -> Vec<Offer> {
    let schedule = |text: &String, zone: Option<String>| Offer {
        title: format!(
            "Use {}{}",
            words::quoted(text),
            zone.as_ref().map(|zone| format!(" in {zone}")).unwrap_or_default()
        ),
        promise: String::new(),
        step: Step::Schedule(text.clone(), zone),
    };
    let zone = |name: &str| Offer {
        title: format!("Use `{name}`"),
        promise: String::new(),
        step: Step::Zone(name.into()),
    };
    let reading = |text: &String| {
        let meaning = parse(text, context.service).map(|parsed| sentence::describe(&parsed.schedule));
        Offer {
            promise: meaning.ok().filter(|meaning| meaning != text).unwrap_or_default(),
            ..schedule(text, None)
        }
    };
    match (&finding.fix, finding.field, &context.parse_result) {
        (Some(fix), Field::TimeZone, _) => vec![zone(&fix.value)],
        (Some(fix), ..) => vec![schedule(&fix.value, fix.time_zone.clone())],
        (None, Field::TimeZone, _) if finding.rule == Rule::UnknownZone => {
            names::suggest(context.zone_setting().unwrap_or_default()).into_iter().map(zone).collect()
        }
        (None, _, Some(Err(error))) if finding.rule == Rule::InvalidSchedule => {
            error.readings.iter().map(reading).collect()
        }
        _ if finding.rule == Rule::ZoneInSchedule && context.has_two_zones() => {
            let written = context.zone_in_text().map(|(name, _)| name).unwrap_or_default();
            let body = context
                .parsed()
                .map(|parsed| context.text[parsed.body.clone()].to_owned())
                .unwrap_or_default();
            let keep = |name: &str| format!("Keep {}", words::quoted(name));
            let setting = context.zone_setting().unwrap_or_default();
            vec![
                Offer { title: keep(written), ..zone("") },
                Offer { title: keep(setting), ..schedule(&body, None) },
            ]
        }
        _ => Vec::new(),
    }
}

/// Of a pasted line, only the schedule and its zone.
fn linkable(link: &Link, context: &Context<'_>) -> Option<Link> {
    let is_numeric = |text: &str| {
        (1..=100).contains(&text.trim().len())
            && text.bytes().all(|byte| byte.is_ascii_digit() || b" */,-?#LW".contains(&byte))
    };
    match context.parsed() {
        _ if context.zone_is_wrong => None,
        Some(parsed) if parsed.find(DepartureKind::ExtraText).is_some() => Some(Link {
            schedule: link.schedule[parsed.body.clone()].into(),
            zone: context.zone_in_text().map_or(link.zone.as_str(), |(name, _)| name).into(),
            service: link.service,
        }),
        Some(_) => Some(link.clone()),
        None => is_numeric(&link.schedule).then(|| link.clone()),
    }
}
