//! Errors, warnings and notes, each with its one-click fix.

use cronvoy_core::job::Field;
use cronvoy_core::rules::explain::{Explanation, Status, Verdict};
use cronvoy_core::rules::{Finding, Remedy};
use cronvoy_core::schedule::words;
use cronvoy_core::schedule::words::capitalized;
use maud::{Markup, html};

use super::{form, prose};
use crate::forms::{Forms, Output};

/// The line to use, for text that is no mistake and that the service does not take as it is.
fn translation(report: &Explanation) -> Option<&Verdict> {
    let is_mistake = report.findings.iter().any(|finding| finding.rule.is_about_spelling());
    report
        .answer
        .as_ref()
        .filter(|answer| !is_mistake && !matches!(answer.status, Status::Accepted | Status::Undocumented))
}

/// What a screen reader says after the sentence.
pub fn spoken(report: &Explanation) -> impl Iterator<Item = String> {
    let line = translation(report).filter(|answer| answer.status == Status::Rewrite);
    let line = line.map(|answer| format!("For the service, write {}", words::join(&answer.write, "and")));
    line.into_iter().chain(report.findings.iter().map(spoken_finding))
}

pub fn spoken_finding(finding: &Finding) -> String {
    format!("{}: {}", capitalized(finding.severity.id()), finding.message.replace('`', ""))
}

fn tip(answer: &Verdict, report: &Explanation) -> Markup {
    let (service, lines) = (answer.service, words::join(answer.write.iter().map(words::quoted), "and"));
    let remark = answer.remark.as_deref().map(prose);
    match (answer.status, &answer.lines[..]) {
        (Status::Rewrite, [line]) => {
            let is_zoned = report.time_zone.is_some_and(|zone| zone != "UTC" || line.time_zone != zone);
            let button = html! {
                button.fix data-action="schedule" data-value=(line.schedule) data-zone=[is_zoned.then_some(line.time_zone)] {
                    "Use " code { (line.schedule) } @if is_zoned { " in " (line.time_zone) }
                }
            };
            card("tip", &format!("write it this way for {service}"), remark, button)
        }
        (Status::Rewrite, _) => card("tip", &format!("for {service}, write {lines}"), remark, html! {}),
        (Status::Guarded, _) => card(
            "tip",
            &format!("{service} can run it with a guard, which the command below offers"),
            remark,
            html! {},
        ),
        _ => card("warning", &format!("{service} has no equivalent"), remark, html! {}),
    }
}

pub fn of_schedule(report: &Explanation, unknown_service: Option<&str>) -> Markup {
    let findings = if report.schedule.trim().is_empty() { &[] } else { &report.findings[..] };
    html! {
        @if let Some(name) = unknown_service {
            @let message = format!("the link names the service {}, which this page does not know", words::quoted(name));
            (card("warning", &message, Some(prose(&format!("this is how {} reads it", report.service))), html! {}))
        }
        @if let Some(answer) = translation(report) { (tip(answer, report)) }
        @for finding in findings { (card(finding.severity.id(), &finding.message, help(finding, None), fix_button(finding, None))) }
        @if report.findings.is_empty() && translation(report).is_none() && unknown_service.is_none() {
            p.all-clear { "No problems found for " (report.service.to_string()) }
        }
    }
}

pub fn in_form(finding: &Finding, forms: &Forms) -> Markup {
    let fix = fix_button(finding, Some(forms));
    card(finding.severity.id(), &finding.message, help(finding, Some(forms)), fix)
}

/// What to do, in terms of the page's own controls where it has them.
fn help(finding: &Finding, forms: Option<&Forms>) -> Option<Markup> {
    Some(match (finding.remedy, forms) {
        (Some(Remedy::Give(names)), Some(forms)) if names.iter().any(|name| forms.flag(name).is_some()) => {
            html! {
                @for (index, flag) in names.iter().filter_map(|name| forms.flag(name)).enumerate() {
                    (if index == 0 { "Set " } else { " or " }) (form::link_to(flag))
                }
            }
        }
        (Some(Remedy::Terraform), _) => html! {
            "Use " button.link data-action="output" data-value=(Output::Terraform.id()) { "Terraform" }
        },
        (Some(Remedy::ThroughScheduler(aim)), _) => {
            html! { "To " (aim) ", choose Cloud Scheduler's BigQuery job" }
        }
        _ => prose(finding.help.as_ref()?),
    })
}

fn card(tone: &str, message: &str, help: Option<Markup>, fix: Markup) -> Markup {
    html! {
        div class={ "finding " (tone) } {
            div {
                p { b.tone { (capitalized(tone)) } " " (prose(message)) }
                @if let Some(help) = help { p.help { (help) } }
            }
            (fix)
        }
    }
}

fn fix_button(finding: &Finding, forms: Option<&Forms>) -> Markup {
    let Some(fix) = &finding.fix else { return html! {} };
    let flag = forms.and_then(|forms| forms.flag_for(finding.field));
    let action = match (finding.field, flag) {
        (Field::Schedule, _) => "schedule",
        (Field::TimeZone, _) => "zone",
        (_, Some(_)) => "setting",
        _ => return html! {},
    };
    html! {
        button.fix data-action=(action) data-value=(fix.value) data-zone=[&fix.time_zone]
            data-name=[flag.map(|flag| flag.name)] {
            "Use " code { (fix.value) }
            @if let Some(zone) = &fix.time_zone { " in " (zone) }
        }
    }
}
