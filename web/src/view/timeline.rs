//! A failed run's retries, drawn beside the next scheduled run.

use std::time::Duration;

use cronvoy_core::builder::Timeline;
use cronvoy_core::schedule::duration::compact;
use maud::{Markup, html};

use super::lines;

/// The width of the drawing, in its own units.
const WIDTH: u64 = 1000;
/// A next run further off than this many worst cases would squeeze the retries into a dot.
const FARTHEST_TO_SCALE: u32 = 4;

pub fn draw(timeline: &Timeline) -> Markup {
    let Timeline { policy, worst_case, next_run } = *timeline;
    let is_to_scale = next_run <= worst_case.saturating_mul(FARTHEST_TO_SCALE);
    let span = if is_to_scale { worst_case.max(next_run) } else { worst_case + worst_case / 4 };
    let place = |time: Duration| time.min(span).as_millis() as u64 * WIDTH / (span.as_millis() as u64).max(1);
    let row = |title: &str, attempt: Duration| {
        let mut starts = policy.starts(attempt);
        starts.insert(0, Duration::ZERO);
        html! {
            small { (title) }
            svg viewBox={ "0 0 " (WIDTH) " 2" } preserveAspectRatio="none" {
                path.axis d={ "M0 1H" (WIDTH) } {}
                @if !is_to_scale { path.gap d="M860 1h90" {} }
                @for start in starts {
                    g.attempt.late[start + attempt > next_run] {
                        path.length d={ "M" (place(start)) " 1H" (place(start + attempt)) } {}
                        path.start d={ "M" (place(start)) " 1h0" } {}
                    }
                }
                path.next d={ "M" (place(next_run)) " 0v2" } {}
            }
        }
    };
    html! {
        div.timeline role="img" aria-label="The attempts and the next run on a line of time, as described below" {
            (row("If each attempt fails at once", Duration::ZERO))
            @if !policy.deadline.is_zero() { (row("If each lasts until its deadline", policy.deadline)) }
            div.key {
                small.attempt { "Attempt" }
                @if worst_case > next_run { small.late { "Reaches the next run" } }
                small.next { "Next run, after " (compact(next_run)) @if !is_to_scale { " (not to scale)" } }
            }
        }
        (lines(&timeline.in_words()))
    }
}
