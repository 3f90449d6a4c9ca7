//! The line to paste, and the ways where there is none.

use cronvoy_core::rules::explain::Explanation;
use cronvoy_core::schedule::convert::{Delivery, Fidelity};
use cronvoy_core::schedule::guard::Language;
use maud::{Markup, html};

use super::{copyable, prose};
use crate::answer::Answer;
use crate::state::{State, Step};

const LANGUAGES: [(&str, &str); 4] =
    [("python", "Python"), ("js", "JavaScript"), ("sh", "Shell"), ("sql", "SQL")];

fn zone(name: &'static str, report: &Explanation) -> &'static str {
    report.time_zone.map_or("the host's clock", |_| name)
}

pub fn line(answer: &Answer, report: &Explanation) -> Markup {
    let service = report.service.to_string();
    let (Some(delivery), Some(line)) = (&answer.delivery, answer.line()) else {
        let text = match &answer.delivery {
            Some(delivery) => format!("{} jobs for {service}, listed below", delivery.lines.len()),
            None if answer.obstacle.is_some() && !answer.ways.is_empty() => {
                "No single line: choose a way below".into()
            }
            None if answer.obstacle.is_some() => format!("{service} cannot run this"),
            None => "Nothing to paste yet".into(),
        };
        return html! { span.waiting { (text) } };
    };
    let caveat = match delivery.fidelity {
        _ if delivery.guard.is_some() => Some("only with its guard"),
        Fidelity::Exact => answer.other_zone(report).map(|_| "only in this zone"),
        Fidelity::SameCadence => Some("pinned to the clock"),
        Fidelity::Approximate => Some("not exact"),
    };
    html! {
        code #line.long[line.schedule.len() > 24] { (line.schedule) }
        small {
            (service) " · " b #line-zone { (zone(line.time_zone, report)) }
            @if let Some(caveat) = caveat { " · " b.caveat { (caveat) } }
        }
    }
}

/// `place` keeps the ids apart where the buttons stand twice.
pub fn ways(answer: &Answer, state: &State, place: &str) -> Markup {
    html! {
        div.ways role="group" aria-label="Ways that work" {
            @for (index, way) in answer.ways.iter().enumerate() {
                @let is_chosen = way.step == Step::Leeway(state.request.leeway);
                button id={ (place) "-" (index) } data-action="offer" data-value=(way.title)
                    aria-pressed=[matches!(way.step, Step::Leeway(_)).then_some(is_chosen)] {
                    b { (way.title) } " " small { (prose(&way.promise)) }
                }
            }
        }
    }
}

/// What the chosen way takes, beyond the one line.
pub fn chosen(delivery: &Delivery, state: &State, report: &Explanation) -> Markup {
    let language = state.guard_language();
    html! {
        @for (index, line) in delivery.lines.iter().enumerate().filter(|_| delivery.lines.len() > 1) {
            p.aside { "Job " (index + 1) ", in " (zone(line.time_zone, report)) }
            (copyable(&format!("job-{index}"), &line.schedule))
        }
        @if let Some((guard, known)) = delivery.guard.as_ref().zip(Language::from_id(language)) {
            @if report.service.is_utc_only() {
                p.aside { "The command below wraps your SQL in this test" }
            } @else {
                p.aside { "Put this test first in what the job runs, and stop when it says no" }
                div.tabs role="radiogroup" aria-label="The guard's language" {
                    @for (id, title) in LANGUAGES {
                        label { input type="radio" name="language" id={ "language-" (id) } value=(id) checked[id == language]; (title) }
                    }
                }
            }
            div.guard { (copyable("guard", &guard.write(known))) }
        }
    }
}
