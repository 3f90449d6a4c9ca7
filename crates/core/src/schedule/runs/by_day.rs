//! Runs a day at a time, for counting very many of them.

use crate::schedule::{DAY, Month, Refinement, Times, Timing};

impl<'a> Timing<'a> {
    /// The runs after one Unix time and up to another, in order, as sets of minutes after a Unix time.
    pub fn by_day(self, mut after: i64, until: i64) -> impl Iterator<Item = (i64, Times)> + 'a {
        let has_seconds = self.schedule.refinement().is_some_and(Refinement::has_seconds);
        let calendars = self.schedule.widened();
        std::iter::from_fn(move || {
            let first = self.next_after(after).filter(|run| run.timestamp <= until)?;
            if has_seconds {
                after = first.timestamp;
                return Some((after, Times::from_iter([0])));
            }
            let midnight = first.timestamp - first.wall().rem_euclid(DAY);
            let (last, period) = (until.min(midnight + DAY - 1), self.zone.period_at(first.timestamp));
            let is_whole = after < midnight && midnight + DAY <= until;
            let is_far_from_change =
                period.start + 2 * DAY < midnight && midnight + DAY + DAY / 8 < period.end;
            if let Some(calendars) = calendars.as_ref().filter(|_| is_whole && is_far_from_change) {
                let day = first.wall().div_euclid(DAY);
                let month = Month::containing(day)?;
                after = last;
                return Some((
                    midnight,
                    calendars[month.owner((day - month.first_day) as u32, calendars)].times.clone(),
                ));
            }
            let runs = self.runs_after(after).take_while(|run| run.timestamp <= last);
            let times =
                runs.inspect(|run| after = run.timestamp).map(|run| ((run.timestamp - midnight) / 60) as u32);
            Some((midnight, times.collect()))
        })
    }
}
