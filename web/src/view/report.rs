//! Next runs, verdicts, other formats and cadence.

use cronvoy_core::rules::explain::{Explanation, Status};
use cronvoy_core::schedule::convert::{Fidelity, To};
use cronvoy_core::schedule::{DAY, Run, Zone, words};
use maud::{Markup, html};

use super::{copyable, lines, prose};
use crate::answer::Answer;

pub fn runs(report: &Explanation, answer: &Answer, zone: &Zone, own_zone: Option<&Zone>, now: i64) -> Markup {
    let utc = Zone::utc();
    let differs = |other: &Zone| {
        report.time_zone.is_some()
            && report.next_runs.iter().any(|listed| other.at(listed.run.timestamp) != listed.run)
    };
    let own_differs = own_zone.is_some_and(differs);
    let second = if own_differs { own_zone } else { Some(&utc).filter(|utc| differs(utc)) };
    html! {
        table.runs {
            thead { tr {
                th {
                    @if report.time_zone.is_some() { (zone.name()) } @else { "The host's clock" }
                    @if report.time_zone.is_some() && own_zone.is_some() && !own_differs { small { " same as yours" } }
                }
                @if let Some(second) = second { th { (second.name()) @if own_differs { small { " yours" } } } }
                @if report.time_zone.is_some() { th.wait { "From now" } }
            } }
            tbody {
                @for listed in &report.next_runs {
                    tr {
                        td {
                            (stamp(listed.run))
                            @if listed.undocumented { small.caution { "repeated hour; undocumented" } }
                        }
                        @if let Some(second) = second { td { (stamp(second.at(listed.run.timestamp))) } }
                        @if report.time_zone.is_some() { td.wait { (wait(listed.run, now)) } }
                    }
                }
            }
        }
        @if answer.delivery.as_ref().is_some_and(|jobs| jobs.fidelity == Fidelity::Approximate) {
            p.aside.caution { "These are the runs that were asked for. The way that you chose has others." }
        }
        @for text in &report.run_dates { p.aside { (prose(text)) } }
        @if report.depends_on_creation_time { p.aside { "As if the job were created now" } }
    }
}

/// The date, and the time in bold.
pub fn stamp(run: Run) -> Markup {
    let stamp = words::stamp(run);
    let (date, time) = stamp.rsplit_once(' ').unwrap_or_default();
    html! { span.stamp title={ "UTC" (words::offset(run.offset)) } { (date) " " b { (time) } } }
}

/// `in 1 day 16 hours`: the two largest units.
pub fn wait(run: Run, now: i64) -> String {
    let minutes = (run.timestamp - now + 59) / 60;
    let unit = match minutes * 60 {
        ..DAY => 1,
        seconds if seconds < 7 * DAY => 60,
        _ => 24 * 60,
    };
    format!("in {}", words::minutes((minutes - minutes % unit) as u64))
}

/// Their lines are not for the chosen service, so they have no copy button.
pub fn verdicts(report: &Explanation) -> Markup {
    html! {
        @for verdict in report.verdicts.iter().filter(|verdict| verdict.service != report.service) {
            @let service = verdict.service.to_string();
            li {
                div.verdict {
                    button.link data-action="service" data-value=(verdict.service.id()) aria-label={ "Switch to " (service) } { (service) }
                    " " span class={ "badge " (if verdict.status == Status::Accepted { "good" } else { "note" }) } { (verdict.status.in_words()) }
                }
                @for line in &verdict.write { p { code { (line) } } }
                @if let Some(remark) = &verdict.remark { p.aside { (prose(remark)) } }
            }
        }
    }
}

/// Only where the service takes the other format too, and one line of it has the same runs.
pub fn other_formats(report: &Explanation, answer: &Answer) -> Markup {
    let others = report
        .conversions
        .iter()
        .filter(|other| report.service.takes(other.to) && !report.service.is_utc_only());
    let exact = others.filter_map(|other| {
        Some((other.to, other.conversion.as_ref().filter(|it| it.fidelity == Fidelity::Exact)?))
    });
    html! {
        @for (to, conversion) in exact.filter(|_| !answer.has_error()) {
            @if let [line] = &conversion.lines[..] && answer.line().is_none_or(|given| given.schedule != *line) {
                li {
                    div.verdict { b { "In " (to.title()) } " " span.badge.good { "exact in " (report.time_zone.unwrap_or("the host's zone")) } }
                    (copyable(if to == To::Cron { "cron" } else { "english" }, line))
                }
            }
        }
    }
}

pub fn cadence(report: &Explanation) -> Markup {
    let facts = report.cadence.iter().flat_map(|cadence| {
        [Some(cadence.gaps_in_words()), Some(cadence.counts_in_words()), cadence.skipped_months_in_words()]
    });
    lines(&facts.flatten().collect::<Vec<_>>())
}

pub fn clocks(report: &Explanation) -> Markup {
    html! {
        @for change in &report.clock_changes {
            li class=(super::pictures::class_of(change)) { (prose(&change.text)) }
        }
        @if let Some(text) = &report.local_time { li { (text) } }
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn a_wait_keeps_its_two_largest_units() {
        let table = [
            (1, "in 1 minute"),
            (3660, "in 1 hour 1 minute"),
            (DAY + 3660, "in 1 day 1 hour"),
            (9 * DAY + 3600, "in 9 days"),
        ];
        for (timestamp, words) in table {
            assert_eq!(wait(Run { timestamp, offset: 0 }, 0), words);
        }
    }
}
