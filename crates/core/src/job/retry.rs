//! When Cloud Scheduler retries a failed run, by its documented formula.

use std::time::Duration;

use crate::job::{Job, Target};

pub const MAX_COUNT: i64 = 5;
pub const DEFAULT_MIN_BACKOFF: Duration = Duration::from_secs(5);
pub const DEFAULT_MAX_BACKOFF: Duration = Duration::from_secs(3600);
pub const DEFAULT_DOUBLINGS: i64 = 5;
pub const SHORTEST_DEADLINE: Duration = Duration::from_secs(15);
pub const DEFAULT_HTTP_DEADLINE: Duration = Duration::from_secs(180);
/// For the standard environment with automatic scaling.
const DEFAULT_APP_ENGINE_DEADLINE: Duration = Duration::from_secs(600);
/// A long window with short waits is listed only this far.
const MOST_LISTED: usize = 1000;

/// A job's retry settings, with the defaults filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    pub count: u32,
    /// Zero for none.
    pub window: Duration,
    pub min_backoff: Duration,
    pub max_backoff: Duration,
    pub doublings: u32,
    /// How long one attempt may take. Zero for Pub/Sub, which has no deadline.
    pub deadline: Duration,
}

impl Policy {
    /// `None` if a setting is unresolved or out of range.
    pub fn of(job: &Job) -> Option<Self> {
        let retry = job.clone();
        let backoffs = (
            retry.min_backoff.or_default_to(DEFAULT_MIN_BACKOFF)?,
            retry.max_backoff.or_default_to(DEFAULT_MAX_BACKOFF)?,
        );
        // The service stores zeros as its defaults.
        let (min_backoff, max_backoff) = if backoffs == (Duration::ZERO, Duration::ZERO) {
            (DEFAULT_MIN_BACKOFF, DEFAULT_MAX_BACKOFF)
        } else {
            backoffs
        };
        let doublings = Some(retry.max_doublings.or_default_to(0)?)
            .filter(|doublings| *doublings != 0)
            .unwrap_or(DEFAULT_DOUBLINGS);
        let deadline = match job.target {
            Target::PubSub => Duration::ZERO,
            Target::AppEngine => job.deadline.clone().or_default_to(DEFAULT_APP_ENGINE_DEADLINE)?,
            _ => job.deadline.clone().or_default_to(DEFAULT_HTTP_DEADLINE)?,
        };
        let count =
            Some(retry.retry_count.or_default_to(0)?).filter(|count| *count <= MAX_COUNT)?.try_into().ok()?;
        let window = retry.retry_duration.or_default_to(Duration::ZERO)?;
        (min_backoff <= max_backoff).then_some(Self {
            count,
            window,
            min_backoff,
            max_backoff,
            doublings: doublings.try_into().ok()?,
            deadline,
        })
    }

    pub fn retries(self) -> bool {
        self.count > 0 || !self.window.is_zero()
    }

    /// The wait before a retry, counted from 1: it doubles, then grows by its last value.
    pub fn wait(self, retry: u32) -> Duration {
        let doubled = 2u32.saturating_pow((retry - 1).min(self.doublings));
        let factor = doubled.saturating_mul(retry.saturating_sub(self.doublings).max(1));
        self.min_backoff.saturating_mul(factor).min(self.max_backoff)
    }

    /// Whether a wait falls in the linear phase, where recordings show steps of 2 seconds instead.
    pub fn departs_from_recordings(self) -> bool {
        let retries = self.starts(Duration::ZERO).len() as u32;
        retries > self.doublings.saturating_add(1) && self.wait(self.doublings + 1) < self.max_backoff
    }

    /// When each retry starts, counted from the run, if every attempt fails after `attempt`.
    /// With a count and a window, retries go on until both are used up.
    pub fn starts(self, attempt: Duration) -> Vec<Duration> {
        let mut start = Duration::ZERO;
        let most = if self.count == 0 { MAX_COUNT as usize } else { MOST_LISTED };
        let next = |retry: u32| {
            start += attempt + self.wait(retry);
            (retry <= self.count || !self.window.is_zero() && start <= self.window).then_some(start)
        };
        (1..).map_while(next).take(most).collect()
    }

    /// The latest that a run's last attempt can end, counted from the run.
    pub fn worst_case(self) -> Duration {
        let last_start = |attempt| match &self.starts(attempt)[..] {
            starts if starts.len() == MOST_LISTED => self.window,
            starts => starts.last().copied().unwrap_or_default(),
        };
        last_start(self.deadline).max(last_start(Duration::ZERO)) + self.deadline
    }

    /// The longest whole-second deadline with which the retries end before `gap`.
    pub fn fitting_deadline(self, gap: Duration) -> Option<Duration> {
        let fits = |seconds: u64| Self { deadline: Duration::from_secs(seconds), ..self }.worst_case() < gap;
        let (mut low, mut high) = (SHORTEST_DEADLINE.as_secs(), self.deadline.as_secs());
        if high <= low || !fits(low) {
            return None;
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *if fits(middle) { &mut low } else { &mut high } = middle;
        }
        Some(Duration::from_secs(low))
    }

    /// The most retries that end before `gap`, with no window.
    pub fn fitting_count(self, gap: Duration) -> u32 {
        let most = if self.window.is_zero() { self.count } else { MAX_COUNT as u32 };
        (1..=most)
            .rev()
            .find(|count| Self { count: *count, window: Duration::ZERO, ..self }.worst_case() < gap)
            .unwrap_or(0)
    }

    /// `5s, 15s and 35s`: when the retries come if each attempt fails at once.
    pub fn starts_in_words(self) -> String {
        let starts: Vec<String> =
            self.starts(Duration::ZERO).into_iter().map(crate::schedule::duration::compact).collect();
        match &starts[..] {
            [first @ .., last] if starts.len() > 8 => {
                format!("{}, and so on to {last}", first[..5].join(", "))
            }
            _ => crate::schedule::words::join(&starts, "and"),
        }
    }
}
