//! What would work where no one schedule has the runs, simplest first.

use super::{Fidelity, Order, Side, To, approximate};
use crate::schedule::{Calendar, Schedule, Timing, clock, words};

/// Something else to ask for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Way {
    /// A schedule that is nearly the same.
    Schedule(String),
    Format(To),
    Guard,
    Approximate(Side),
}

impl Order<'_> {
    /// The one job that leaves out the last time of a range, as `*/15 9-16` does of "9am to 5pm", and what it is.
    pub fn without_closing_run(self) -> Option<(String, String)> {
        let [Calendar { times, days }] = &self.source.schedule.wall_clock()?[..] else { return None };
        let stride = times.as_stride().filter(|stride| stride.count > 2)?;
        let shorter =
            Schedule::calendar(times.iter().filter(|time| *time != stride.last()).collect(), days.clone());
        let order =
            Order { source: Timing { schedule: &shorter, ..self.source }, zone: self.source.zone, ..self };
        let [line] = order.converted().ok()?.lines.try_into().ok()?;
        let description = format!(
            "one job that ends at {}, without the run at {}",
            clock(stride.last() - stride.step),
            clock(stride.last())
        );
        Some((line, description))
    }

    /// Each way, with what it would do.
    pub fn ways(self) -> Vec<(Way, String)> {
        let mut ways = Vec::new();
        let spelled = |lines: &[String]| words::join(lines.iter().map(words::quoted), "and");
        let other = [self.formats[0].other()];
        if self.service.takes(other[0])
            && let Ok(conversion) = (Order { formats: &other, ..self }).converted()
        {
            ways.push((
                Way::Format(other[0]),
                format!("in {} it is {}", other[0].title(), spelled(&conversion.lines)),
            ));
        }
        let is_moved = self.zone.name() != self.source.zone.name();
        if !is_moved && let Some((line, description)) = self.without_closing_run() {
            ways.push((Way::Schedule(line), description));
        }
        if let Ok(delivery) = self.guarded()
            && delivery.guard.is_some()
        {
            ways.push((Way::Guard, delivery.describe_guarded(self.source.zone.name())));
        }
        let drifts = self.converted().is_err_and(|failure| failure.drifts);
        let sides: &[_] = if drifts {
            &[(Side::Later, "never early"), (Side::Earlier, "never late")]
        } else {
            &[(Side::Nearest, "the nearest")]
        };
        for (side, quality) in sides {
            if let Ok(nearest) = approximate(self.request(self.formats[0]), *side)
                && nearest.fidelity == Fidelity::Approximate
            {
                ways.push((
                    Way::Approximate(*side),
                    format!("not exact, and {quality}: {}", spelled(&nearest.lines)),
                ));
            }
        }
        ways
    }
}
