//! The library's way in to the schedule engine.

use chrono::{DateTime, FixedOffset, Utc};

use crate::schedule::convert::{self, Order, Request};
use crate::schedule::parse::{self, Parsed};
use crate::schedule::{Run, Zone, sentence};
use crate::{Conversion, Delivery, NoEquivalent, ParseError, Service, To};

/// When something runs: a schedule as a service reads it, in a time zone.
#[derive(Clone, Debug)]
pub struct Schedule {
    parsed: Parsed,
    zone: Zone,
    service: Service,
}

/// A name that the tz database does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a time zone")]
pub struct UnknownZone(String);

impl Schedule {
    /// Reads a schedule in any format, in the zone that it names or else in UTC. The service settles what
    /// schedulers disagree on; whether it would accept the text is for [`check`](crate::check) to say.
    /// [`str::parse`] does the same for Cloud Scheduler.
    ///
    /// ```
    /// use cronvoy_core::{Schedule, Service};
    ///
    /// assert!(Schedule::parse("0 9 * * 1-5", Service::Crontab).is_ok());
    /// assert_eq!(Schedule::parse("0 25 * * *", Service::Crontab).unwrap_err().span, 2..4);
    /// ```
    pub fn parse(text: &str, service: Service) -> Result<Self, ParseError> {
        let parsed = parse::parse(text, service)?;
        let (name, span) = (parsed.zone_name(text), parsed.zone.clone().unwrap_or_default());
        let schedule = Self { parsed, zone: Zone::utc(), service };
        let Some(name) = name else { return Ok(schedule) };
        schedule.in_zone(name).map_err(|error| ParseError::new(span, error.to_string()))
    }

    /// The same wall-clock times in a zone of the bundled tz data, such as `Asia/Tokyo`.
    pub fn in_zone(self, name: &str) -> Result<Self, UnknownZone> {
        Ok(Self { zone: Zone::get(name).ok_or_else(|| UnknownZone(name.into()))?, ..self })
    }

    /// The runs strictly after a time, with the zone's offset. The time is to be in the years 1970 to 9999.
    /// An interval such as `every 5 minutes` is counted from that time.
    ///
    /// ```
    /// let schedule = "30 2 * * *".parse::<cronvoy_core::Schedule>()?.in_zone("America/New_York")?;
    /// let mut runs = schedule.runs_after("2027-03-13T00:00:00Z".parse()?).map(|run| run.to_rfc3339());
    /// assert_eq!(runs.next().unwrap(), "2027-03-13T02:30:00-05:00");
    /// // The clocks skip 02:30 on the 14th.
    /// assert_eq!(runs.next().unwrap(), "2027-03-15T02:30:00-04:00");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn runs_after(&self, time: DateTime<Utc>) -> impl Iterator<Item = DateTime<FixedOffset>> {
        self.parsed.timing(&self.zone).runs_after(time.timestamp()).map(Run::local)
    }

    /// The first of [`Self::runs_after`].
    #[inline]
    pub fn next_after(&self, time: DateTime<Utc>) -> Option<DateTime<FixedOffset>> {
        self.parsed.timing(&self.zone).next_after(time.timestamp()).map(Run::local)
    }

    /// The runs in English. Two spellings of one schedule get one sentence.
    ///
    /// ```
    /// let schedule: cronvoy_core::Schedule = "0 9 * * MON".parse()?;
    /// assert_eq!(schedule.sentence(), "every monday 09:00".parse::<cronvoy_core::Schedule>()?.sentence());
    /// # Ok::<(), cronvoy_core::ParseError>(())
    /// ```
    pub fn sentence(&self) -> String {
        sentence::describe(&self.parsed.schedule)
    }

    /// The same runs in a format and in the same zone, from `now` on. That may take several lines.
    ///
    /// ```
    /// use cronvoy_core::{Schedule, To};
    ///
    /// let now = "2027-01-02T00:00:00Z".parse()?;
    /// let lines = "every 90 minutes synchronized".parse::<Schedule>()?.convert(To::Cron, now)?.lines;
    /// assert_eq!(lines, ["0 */3 * * *", "30 1-22/3 * * *"]);
    /// assert!("1st monday of month 09:00".parse::<Schedule>()?.convert(To::Cron, now).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn convert(&self, to: To, now: DateTime<Utc>) -> Result<Conversion, NoEquivalent> {
        let source = self.parsed.timing(&self.zone);
        convert::convert(Request {
            source,
            to,
            to_zone: &self.zone,
            service: self.service,
            now: now.timestamp(),
        })
    }

    /// The jobs that give its service exactly these runs: one or several if that can be, and else a wider
    /// schedule with a guard.
    ///
    /// ```
    /// use cronvoy_core::{Language, Schedule};
    ///
    /// let schedule: Schedule = "last friday of the month at 18:00".parse()?;
    /// let delivery = schedule.deliver("2027-01-02T00:00:00Z".parse()?)?;
    /// assert_eq!(delivery.lines[0].schedule, "4th,5th friday of month 18:00");
    /// assert!(delivery.guard.unwrap().write(Language::Python).contains("def is_due(when):"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn deliver(&self, now: DateTime<Utc>) -> Result<Delivery, NoEquivalent> {
        let order =
            Order::for_service(self.parsed.timing(&self.zone), self.service, To::Cron, now.timestamp());
        order.unguarded().or_else(|_| order.guarded())
    }
}

impl std::str::FromStr for Schedule {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text, Service::Scheduler)
    }
}
