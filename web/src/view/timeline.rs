//! A failed run's attempts, one a row, beside the next scheduled run.

use std::time::Duration;

use cronvoy_core::builder::Timeline;
use cronvoy_core::schedule::duration::compact;
use maud::{Markup, html};

use super::lines;

/// The width of a bar's drawing, in its own units.
const WIDTH: u64 = 1000;
const MOST_ROWS: usize = 8;

pub fn draw(timeline: &Timeline) -> Markup {
    let Timeline { policy, worst_case, next_run } = *timeline;
    let place = |time: Duration| {
        time.min(worst_case).as_millis() as u64 * WIDTH / (worst_case.as_millis() as u64).max(1)
    };
    let starts = |attempt: Duration| [vec![Duration::ZERO], policy.starts(attempt)].concat();
    let (quick, slow) = (starts(Duration::ZERO), starts(policy.deadline));
    html! {
        table.timeline {
            thead { tr {
                th { "Starts after" }
                @if !policy.deadline.is_zero() { th { "If each fails at once" } }
                th colspan="2" { @if policy.deadline.is_zero() { "If each fails at once" } @else { "If each times out" } }
            } }
            tbody {
                @for (index, start) in quick.iter().enumerate().take(MOST_ROWS) {
                    @let end = slow.get(index).map(|start| *start + policy.deadline);
                    tr.attempt.late[end.is_some_and(|end| end > next_run)] {
                        th { @if index == 0 { "First attempt" } @else { "Retry " (index) } }
                        @if !policy.deadline.is_zero() { td { (compact(*start)) } }
                        @if let Some((start, end)) = slow.get(index).zip(end) {
                            td { (compact(*start)) }
                            td { svg viewBox={ "0 0 " (WIDTH) " 2" } preserveAspectRatio="none" aria-hidden="true" {
                                path.length d={ "M" (place(*start)) " 1H" (place(end)) } {}
                                @if next_run <= worst_case { path.next d={ "M" (place(next_run)) " 0v2" } {} }
                            } }
                        } @else { td colspan="2" { "Not made" } }
                    }
                }
            }
        }
        @if quick.len() > MOST_ROWS { p.aside { "More retries follow" } }
        @if worst_case > next_run { p.aside { "The upright line is the next run, and amber attempts reach it" } }
        (lines(&timeline.in_words()[1..]))
    }
}
